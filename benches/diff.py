"""`diff`: a small pair beside `buf breaking`, and folders of two sizes."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from measure import Bench, Check, Command, Row, race

# A start-up is short and noisy, so it gets more rounds than a slow command.
QUICK_ROUNDS = 10
# In one file of each folder the amount changes its type, which both tools must find.
NUMBER, TEXT = 0, 1
BUF_CONFIG = json.dumps({"version": "v2", "breaking": {"use": ["WIRE"]}})


def protobuf(n: int, amount: int) -> str:
    fields = "".join(f"  string note{i} = {i};\n" for i in range(3, 13))
    return (
        f'syntax = "proto3";\nimport "shared.proto";\nmessage Order{n} {{\n'
        f"  {['int64', 'string'][amount]} amount = 1;\n  Shared shared = 2;\n{fields}}}\n"
    )


def avro(n: int, amount: int) -> str:
    types = {"amount": ["long", "string"][amount], "shared": "Shared"}
    types |= {f"note{i}": "string" for i in range(3, 13)}
    fields = [{"name": name, "type": kind} for name, kind in types.items()]
    return json.dumps({"type": "record", "name": f"Order{n}", "fields": fields})


LANGUAGES: dict[str, tuple[Callable[[int, int], str], str]] = {
    "proto": (protobuf, 'syntax = "proto3";\nmessage Shared { string id = 1; }\n'),
    "avsc": (avro, '{"type": "fixed", "name": "Shared", "size": 16}'),
}


def folders(extension: str, files: int) -> list[str]:
    """An old and a new folder of schemas that all use one more."""
    schema, shared = LANGUAGES[extension]
    sides = [Path(f"{extension}-{files}", side) for side in ["old", "new"]]
    for side, first in zip(sides, [NUMBER, TEXT], strict=True):
        side.mkdir(parents=True, exist_ok=True)
        (side / f"shared.{extension}").write_text(shared)
        for n in range(files):
            (side / f"order{n}.{extension}").write_text(schema(n, NUMBER if n else first))
    return list(map(str, sides))


def finds_one(finding: bytes) -> Check:
    def check(lines: Iterable[bytes]) -> bool:
        return sum(finding in line for line in lines) == 1

    return check


def ours(bench: Bench, old: str, new: str) -> Command:
    return Command([bench.wirelens, "diff", old, new], finds_one(b"type-mismatch"), exits=1)


def buf(old: str, new: str) -> Command:
    args = ["buf", "breaking", new, "--against", old]
    return Command(args, finds_one(b"changed type"), exits=100)


def rows(bench: Bench) -> Iterator[Row]:
    sides = folders("proto", 1)
    for side in sides:
        Path(side, "buf.yaml").write_text(BUF_CONFIG)
    files = [f"{side}/order0.proto" for side in sides]
    for what, pair in [("files", files), ("folders", sides)]:
        theirs, mine = race(bench.rounds * QUICK_ROUNDS, buf(*pair), ours(bench, *pair))
        work = f"`diff` of two small {what}, ms: `buf breaking` / wirelens"
        yield Row(work, theirs.wall * 1e3, mine.wall * 1e3, least=10)

    few = bench.scaled(100)
    for extension in LANGUAGES:
        commands = [ours(bench, *folders(extension, count)) for count in [few * 10, few]]
        large, small = race(bench.rounds, *commands)
        work = f"`diff` of .{extension} folders, CPU ms: {few * 10:,} files / {few:,} files"
        # Linear time gives 10, and quadratic time 100.
        yield Row(work, large.cpu * 1e3, small.cpu * 1e3, most=15)
