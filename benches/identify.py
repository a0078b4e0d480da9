"""`identify` among a thousand schemas: how often it finds the writer, its ties, and its time."""

import json
import random
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median, quantiles

from measure import Bench, Command, Row, race

SCHEMAS = 1000
PAYLOADS = 300
MORE_RECORDS = 20
# A subject has up to this many versions, each of which adds an optional field.
MOST_VERSIONS = 4
LANGUAGES = ["avsc"] * 6 + ["proto"] * 3 + ["thrift"]
# Each kind of scalar in Avro, Protobuf and Thrift, with how common it is.
SCALARS = {
    "text": (("string", "string", "string"), 8),
    "int": (("int", "int32", "i32"), 3),
    "long": (("long", "int64", "i64"), 4),
    "double": (("double", "double", "double"), 2),
    "flag": (("boolean", "bool", "bool"), 2),
}
WORDS = ["order", "paid", "Ada Lovelace", "eu-west-1", "SKU-20419", "a@example.com", "EUR", "n/a"]


@dataclass(frozen=True)
class Field:
    name: str
    kind: "str | Record"
    # "one", "optional" or "list"
    count: str


@dataclass(frozen=True)
class Record:
    name: str
    fields: tuple[Field, ...]

    def nested(self) -> list["Record"]:
        return [field.kind for field in self.fields if isinstance(field.kind, Record)]


def scalar(rng: random.Random) -> str:
    return rng.choices(list(SCALARS), [weight for _, weight in SCALARS.values()])[0]


def record(rng: random.Random, name: str, is_root: bool) -> Record:
    def field(n: int) -> Field:
        nests = is_root and rng.random() < 0.12
        kind = record(rng, f"{name}Part{n}", False) if nests else scalar(rng)
        return Field(f"f{n}", kind, rng.choices(["one", "optional", "list"], [6, 3, 1])[0])

    return Record(name, tuple(map(field, range(rng.randint(*((3, 14) if is_root else (2, 5)))))))


def avro(shape: Record) -> dict[str, object]:
    def field(it: Field) -> dict[str, object]:
        kind = avro(it.kind) if isinstance(it.kind, Record) else SCALARS[it.kind][0][0]
        kinds = {"one": kind, "optional": ["null", kind], "list": {"type": "array", "items": kind}}
        return {"name": it.name, "type": kinds[it.count]}

    return {"type": "record", "name": shape.name, "fields": list(map(field, shape.fields))}


def tagged(shape: Record, language: str) -> str:
    lines = [tagged(part, language) for part in shape.nested()]
    lines += [f"{'message' if language == 'proto' else 'struct'} {shape.name} {{"]
    for number, it in enumerate(shape.fields, 1):
        column = 1 if language == "proto" else 2
        kind = it.kind.name if isinstance(it.kind, Record) else SCALARS[it.kind][0][column]
        if language == "proto":
            label = {"one": "", "optional": "optional", "list": "repeated"}[it.count]
            lines += [f"{label} {kind} {it.name} = {number};"]
        else:
            kinds = {"one": f"required {kind}", "optional": f"optional {kind}"}
            lines += [f"{number}: {kinds.get(it.count, f'list<{kind}>')} {it.name}"]
    return "\n".join([*lines, "}"])


def library(rng: random.Random, size: int) -> dict[Path, Record]:
    schemas: dict[Path, Record] = {}
    Path("library").mkdir(exist_ok=True)
    while len(schemas) < size:
        language, shape = rng.choice(LANGUAGES), record(rng, f"Event{len(schemas)}", True)
        for version in range(min(rng.randint(1, MOST_VERSIONS), size - len(schemas))):
            path = Path("library", f"{shape.name}-{version + 1}.{language}")
            head = 'syntax = "proto3";\n' if language == "proto" else ""
            is_avro = language == "avsc"
            path.write_text(json.dumps(avro(shape)) if is_avro else head + tagged(shape, language))
            schemas[path] = shape
            added = Field(f"f{len(shape.fields)}", scalar(rng), "optional")
            shape = replace(shape, fields=(*shape.fields, added))
    return schemas


def value(rng: random.Random, kind: str | Record) -> object:
    if isinstance(kind, str):
        return {
            "text": rng.choice(WORDS),
            "int": rng.randrange(10 ** rng.randint(1, 5)),
            "long": rng.randrange(10 ** rng.randint(1, 13)),
            "double": round(rng.uniform(0, 500), 2),
            "flag": rng.random() < 0.5,
        }[kind]

    def member(it: Field) -> object:
        if it.count == "list":
            return [value(rng, it.kind) for _ in range(rng.randint(0, 3))]
        return None if it.count == "optional" and rng.random() < 0.3 else value(rng, it.kind)

    return {it.name: member(it) for it in kind.fields}


def payloads(bench: Bench, rng: random.Random, path: Path, shape: Record) -> list[str]:
    """In hex. Half of the Avro and Protobuf writers put an ID first that leads nowhere."""
    args = [bench.wirelens, "encode", "-s", str(path), "-t", shape.name, "--write", "hex"]
    if path.suffix == ".thrift":
        args += ["-f", rng.choice(["thrift-binary", "thrift-compact"])]
    elif rng.random() < 0.5:
        args += ["--id", "4711"]
    lines = "\n".join(json.dumps(value(rng, shape)) for _ in range(MORE_RECORDS))
    return subprocess.check_output(args, input=lines, text=True).splitlines()


def rows(bench: Bench) -> Iterator[Row]:
    rng = random.Random(14)
    schemas = library(rng, bench.scaled(SCHEMAS))
    writers = rng.sample(list(schemas), min(len(schemas), bench.scaled(PAYLOADS)))
    dumps = [payloads(bench, rng, path, schemas[path]) for path in writers]
    args = [bench.wirelens, "identify", "-s", "library", "--read", "hex", "--report", "json"]
    among = f"`identify` among {len(schemas):,} schemas"

    for records in [1, MORE_RECORDS]:
        found, ties = 0, dict[str, list[int]]()
        for path, dump in zip(writers, dumps, strict=True):
            lines = "\n".join(dump[:records])
            done = subprocess.run(args, input=lines, capture_output=True, text=True, check=False)
            ranking = json.loads(done.stdout)["candidates"]
            best = [(it["schema"], it["type"]) for it in ranking if it["tied"]]
            best = best or [(it["schema"], it["type"]) for it in ranking[:1]]
            found += (str(path), schemas[path].name) in best
            ties.setdefault(path.suffix, []).append(len(best))
        work = f"{among}, {records} of the writer's records"
        yield Row(f"{work}: first or tied / all", found, len(writers), least=0.99)
        for suffix, sizes in sorted(ties.items()):
            yield Row(f"{work}, {suffix}: alone / all", sizes.count(1), len(sizes))
            yield Row(f"{work}, {suffix}: median types in the tie", median(sizes), 1)
            most = quantiles(sizes * 2, n=10, method="inclusive")[-1]
            yield Row(f"{work}, {suffix}: types in the tie, 90th percentile", most, 1)
            yield Row(f"{work}, {suffix}: types in the largest tie", max(sizes), 1)

    Path("one.hex").write_text(dumps[0][0])
    name = str(writers[0]).encode()
    command = Command([*args, "one.hex"], lambda lines: any(name in line for line in lines))
    [times] = race(bench.rounds, command)
    yield Row(f"{among}, one payload: CPU seconds", times.cpu, 1, most=2)
