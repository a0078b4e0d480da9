"""`encode` beside `decode` of the same records, and its memory for one large record."""

import itertools
import json
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from decoding.trials import FORMATS, Trials, prepared
from measure import Bench, Check, Command, Row, footprint, race

DISHES_IN_A_LARGE_ORDER = 700_000


def holds(file: str) -> Check:
    return lambda output: b"".join(output) == Path(file).read_bytes()


def encode(trials: Trials, name: str, form: str) -> list[str]:
    flags, _ = FORMATS[name]
    return [trials.wirelens, "encode", *flags, "-f", name, "--write", form]


def reads_back(trials: Trials, name: str, form: str) -> Check:
    """Python's Protobuf writes a map's entries in an order of its own, so bytes may differ."""

    def check(output: Iterable[bytes]) -> bool:
        Path(f"{name}.again").write_bytes(b"".join(output))
        again = trials.decode(f"{name}.again", form)
        return again.check(subprocess.check_output(again.args).splitlines(keepends=True))

    return check if name == "protobuf" else holds(f"{name}.{form}")


def rows(bench: Bench) -> Iterator[Row]:
    trials = prepared(bench)
    for name, (_, plain) in FORMATS.items():
        form = "len32" if name == "avro" else "delimited"
        decode, args = trials.decode(f"{name}.{form}", form), encode(trials, name, form)
        with open("orders.jsonl", "wb") as lines:
            decode.run(lines)
        check = reads_back(trials, name, form)
        alone, both = (Command([*args, "orders.jsonl"], check, cores=n) for n in (1, 2))
        read, one, two = race(bench.rounds, decode, alone, both)
        yield Row(f"{name}: encode / decode", one.cpu, read.cpu, most=3)
        yield Row(f"{name}: encode on one core / two, wall", one.wall, two.wall)

        order = plain(next(order for order in trials.orders if order["dishes"]))
        dishes = itertools.cycle(order["dishes"])
        order["dishes"] = list(itertools.islice(dishes, bench.scaled(DISHES_IN_A_LARGE_ORDER)))
        size = Path("large.json").write_text(json.dumps(order, separators=(",", ":"))) / 1e6
        peak, _, _ = footprint(args, "large.json", 1)
        yield Row(f"{name}: encode of one record, peak MB / its JSON", peak, size, most=5)
