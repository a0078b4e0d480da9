"""`diff`: beside `buf breaking`, on folders of two sizes, and with thousands of breaks."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Bench, Check, Command, Row, race

# A start-up is short and noisy, so it gets more rounds than a slow command.
QUICK_ROUNDS = 10
BUF_CONFIG = json.dumps({"version": "v2", "breaking": {"use": ["WIRE"]}})
NOTES = [f"note{i}" for i in range(3, 13)]


@dataclass(frozen=True)
class Shape:
    """A type with an amount, perhaps a field of a shared type, and some strings."""

    name: str
    # In one type of each new side the amount is text, which every tool must find.
    is_broken: bool
    holds: str | None = None


def protobuf(shapes: list[Shape]) -> str:
    lines = ['syntax = "proto3";']
    lines += ['import "shared.proto";'] if shapes[0].holds else []
    for shape in shapes:
        lines += [f"message {shape.name} {{"]
        lines += [f"  {'string' if shape.is_broken else 'int64'} amount = 1;"]
        lines += [f"  {shape.holds} shared = 2;"] if shape.holds else []
        lines += [f"  string {name} = {number};" for number, name in enumerate(NOTES, 3)] + ["}"]
    return "\n".join(lines)


def thrift(shapes: list[Shape]) -> str:
    lines = ['include "shared.thrift"'] if shapes[0].holds else []
    for shape in shapes:
        lines += [f"struct {shape.name} {{"]
        lines += [f"  1: {'string' if shape.is_broken else 'i64'} amount"]
        lines += [f"  2: shared.{shape.holds} shared"] if shape.holds else []
        lines += [f"  {number}: string {name}" for number, name in enumerate(NOTES, 3)] + ["}"]
    return "\n".join(lines)


def avro(shapes: list[Shape]) -> str:
    def record(shape: Shape) -> dict[str, object]:
        types = {"amount": "string" if shape.is_broken else "long"}
        types |= {"shared": shape.holds} if shape.holds else {}
        types |= dict.fromkeys(NOTES, "string")
        fields = [{"name": name, "type": kind} for name, kind in types.items()]
        return {"type": "record", "name": shape.name, "fields": fields}

    return json.dumps(record(shapes[0]) if shapes[0].holds else list(map(record, shapes)), indent=1)


def json_schema(shapes: list[Shape]) -> str:
    def record(shape: Shape) -> dict[str, object]:
        members = {"amount": {"type": "string" if shape.is_broken else "integer"}}
        if shape.holds:
            members["shared"] = {"$ref": f"shared.json#/definitions/{shape.holds}"}
        members |= {name: {"type": "string"} for name in NOTES}
        return {"type": "object", "properties": members}

    if shapes[0].holds:
        return json.dumps(record(shapes[0]), indent=1)
    return json.dumps({"definitions": {shape.name: record(shape) for shape in shapes}}, indent=1)


LANGUAGES: dict[str, Callable[[list[Shape]], str]] = {
    "proto": protobuf,
    "thrift": thrift,
    "avsc": avro,
    "json": json_schema,
}


def folders(extension: str, files: int, broken: str) -> list[str]:
    """An old and a new folder, in which each file uses one of as many types in a shared one."""
    write = LANGUAGES[extension]
    sides = [Path(f"{extension}-{files}-{broken}", side) for side in ["old", "new"]]
    for side, name in zip(sides, [None, broken], strict=True):
        side.mkdir(parents=True, exist_ok=True)
        shared = [Shape(f"Shared{n}", f"Shared{n}" == name) for n in range(files)]
        (side / f"shared.{extension}").write_text(write(shared))
        for n in range(files):
            order = Shape(f"Order{n}", f"Order{n}" == name, f"Shared{n}")
            (side / f"order{n}.{extension}").write_text(write([order]))
    return list(map(str, sides))


# The layers of an API of the size of Temporal's: a name, its files, and the messages in each.
# A file imports up to IMPORTS files of each layer below, and the top one imports them all.
API_LAYERS = [("base", 16, 4), ("common", 1, 30), ("domain", 36, 8), ("requests", 1, 260)]
IMPORTS = 3
REMARK = "// What this is for, when it is set, and what a server does where it is left out.\n"


def api_file(name: str, messages: int, imports: list[str], is_broken: bool) -> str:
    text = f'syntax = "proto3";\npackage api.{name};\nimport "google/protobuf/timestamp.proto";\n'
    text += "".join(f'import "api/{other}.proto";\n' for other in imports)
    for n in range(messages):
        kinds = ["string" if is_broken and n == 0 else "int64", "string", "repeated string"]
        kinds += ["google.protobuf.Timestamp"]
        kinds += [f"api.{imports[(n + i) % len(imports)]}.M{n % 4}" for i in range(2) if imports]
        fields = (f"  {REMARK}  {REMARK}  {kind} f{i} = {i};\n" for i, kind in enumerate(kinds, 1))
        text += f"{REMARK}message M{n} {{\n{''.join(fields)}}}\n"
    return text


def api(broken: str) -> list[str]:
    sides = [Path(f"api-{broken}", side) for side in ["old", "new"]]
    for side, changed in zip(sides, [None, broken], strict=True):
        (side / "api").mkdir(parents=True, exist_ok=True)
        (side / "buf.yaml").write_text(BUF_CONFIG)
        below: list[list[str]] = []
        for layer, files, messages in API_LAYERS:
            names = [f"{layer}{n}" for n in range(files)]
            for n, name in enumerate(names):
                reach = max(map(len, below), default=0) if layer == API_LAYERS[-1][0] else IMPORTS
                imports = sorted({low[(n + i) % len(low)] for low in below for i in range(reach)})
                text = api_file(name, messages, imports, name == changed)
                (side / "api" / f"{name}.proto").write_text(text)
            below.append(names)
    return list(map(str, sides))


def wide(extension: str, fields: int, is_text: bool) -> str:
    """One type whose fields are all numbers, or all text. JSON Schema requires each."""
    numbers = range(1, fields + 1)
    if extension == "proto":
        lines = (f"  {'string' if is_text else 'int64'} f{n} = {n};\n" for n in numbers)
        return f'syntax = "proto3";\nmessage Wide {{\n{"".join(lines)}}}\n'
    if extension == "thrift":
        lines = (f"  {n}: {'string' if is_text else 'i64'} f{n}\n" for n in numbers)
        return f"struct Wide {{\n{''.join(lines)}}}\n"
    if extension == "avsc":
        listed = [{"name": f"f{n}", "type": "string" if is_text else "long"} for n in numbers]
        return json.dumps({"type": "record", "name": "Wide", "fields": listed}, indent=1)
    members = {f"f{n}": {"type": "string" if is_text else "integer"} for n in numbers}
    return json.dumps({"type": "object", "properties": members, "required": [*members]}, indent=1)


def all_broken(bench: Bench, extension: str) -> Iterator[Row]:
    fields = bench.scaled(5000)
    pair = [f"wide-{side}.{extension}" for side in ["old", "new"]]
    for name, is_text in zip(pair, [False, True], strict=True):
        Path(name).write_text(wide(extension, fields, is_text))
    # GNU time, since a child of this process would start out with our own peak. The JSON report
    # is the one that takes most.
    timed = ["/usr/bin/time", "--quiet", "-o", "peak", "-f", "%M"]
    args = [*timed, bench.wirelens, "diff", *pair, "--report", "json"]
    [spent] = race(bench.rounds, Command(args, finds(b'"type-mismatch"', fields), exits=1))
    work = f"`diff` of .{extension}, {fields:,} broken fields"
    yield Row(f"{work}: peak MB / 150", int(Path("peak").read_text()) * 1024 / 1e6, 150, most=1)
    yield Row(f"{work}: CPU seconds / 3", spent.cpu, 3, most=1)


def finds(finding: bytes, times: int = 1) -> Check:
    def check(lines: Iterable[bytes]) -> bool:
        return sum(line.count(finding) for line in lines) == times

    return check


def ours(bench: Bench, old: str, new: str) -> Command:
    return Command([bench.wirelens, "diff", old, new], finds(b"type-mismatch"), exits=1)


def buf(old: str, new: str) -> Command:
    args = ["buf", "breaking", new, "--against", old]
    return Command(args, finds(b"changed type"), exits=100)


def rows(bench: Bench) -> Iterator[Row]:
    sides = folders("proto", 1, "Order0")
    for side in sides:
        Path(side, "buf.yaml").write_text(BUF_CONFIG)
    files = [f"{side}/order0.proto" for side in sides]
    for what, pair in [("files", files), ("folders", sides)]:
        theirs, mine = race(bench.rounds * QUICK_ROUNDS, buf(*pair), ours(bench, *pair))
        work = f"`diff` of two small {what}, ms: `buf breaking` / wirelens"
        yield Row(work, theirs.wall * 1e3, mine.wall * 1e3, least=10)

    for what, broken in [("its largest file", "requests0"), ("a shared import", "common0")]:
        pair = api(broken)
        theirs, mine = race(bench.rounds, buf(*pair), ours(bench, *pair))
        work = f"`diff` of a large API, break in {what}, CPU ms: `buf breaking` / wirelens"
        yield Row(work, theirs.cpu * 1e3, mine.cpu * 1e3, least=10)

    few = bench.scaled(100)
    for extension in LANGUAGES:
        for what, broken in [("one file", "Order0"), ("the shared file", "Shared0")]:
            pairs = [folders(extension, count, broken) for count in [few * 10, few]]
            large, small = race(bench.rounds, *(ours(bench, *pair) for pair in pairs))
            work = f"`diff` of .{extension}, break in {what}, CPU ms: {few * 10:,} files / {few:,}"
            # Linear time gives 10, and quadratic time 100.
            yield Row(work, large.cpu * 1e3, small.cpu * 1e3, most=12)
        yield from all_broken(bench, extension)
