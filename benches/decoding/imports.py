"""A dump whose every record has a Protobuf schema of its own, and all of them the same imports."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import Bench, Command, Row, footprint, race

from . import registry
from .data import len32

IDS = 5_000
SHARED_FILES = 10
MESSAGES_A_FILE = 20
FIELDS = "".join(f"  string note{number} = {number};\n" for number in range(1, 11))
SHARED = [f"shared{number}" for number in range(SHARED_FILES)]


def shared(package: str) -> registry.Reply:
    messages = (f"message M{number} {{\n{FIELDS}}}\n" for number in range(MESSAGES_A_FILE))
    text = f'syntax = "proto3";\npackage {package};\n{"".join(messages)}'
    found = {"subject": package, "version": 1, "id": IDS + 1 + SHARED.index(package)}
    return found | {"schemaType": "PROTOBUF", "schema": text}


def event(schema_id: int) -> registry.Reply:
    """It has a number that is named after its ID, and a message of each shared file."""
    text = 'syntax = "proto3";\n' + "".join(f'import "{name}.proto";\n' for name in SHARED)
    text += f"message Event{schema_id} {{\n  bool is{schema_id} = 1;\n"
    for number, name in enumerate(SHARED, 2):
        text += f"  {name}.M{schema_id % MESSAGES_A_FILE} part{number} = {number};\n"
    references = [{"name": f"{name}.proto", "subject": name, "version": 1} for name in SHARED]
    return {"schemaType": "PROTOBUF", "schema": text + "}\n", "references": references}


def rows(bench: Bench) -> Iterator[Row]:
    ids = range(1, bench.scaled(IDS) + 1)
    # The first message, with 1: true and 2: {1: "x"}.
    body = bytes.fromhex("00 0801 1203 0a0178")
    Path("many.len32").write_bytes(b"".join(len32(b"\0" + it.to_bytes(4) + body) for it in ids))

    def has_all(lines: Iterable[bytes]) -> bool:
        found = [(it[0], it[1][1]["note1"]) for it in (list(json.loads(x).items()) for x in lines)]
        return found == [((f"is{it}", True), "x") for it in ids]

    replies = {f"/schemas/ids/{it}": event(it) for it in ids}
    replies |= {f"/subjects/{name}/versions/1": shared(name) for name in SHARED}
    with registry.replying(replies) as address:
        args = [bench.wirelens, "decode", "-r", address, "--read", "len32"]
        [times] = race(bench.rounds, Command([*args, "many.len32"], has_all, cores=1))
        peak, _, lines = footprint(args, "many.len32", 1)
    if lines != len(ids):
        sys.exit("decoding many IDs from a pipe lost records")
    work = f"{len(ids):,} Protobuf IDs that share imports"
    yield Row(f"{work}: CPU seconds / 2", times.cpu, 2, most=1)
    yield Row(f"{work}: peak MB / 200", peak, 200, most=1)
