"""What a bad record costs beside a sound one: it is read, located, diagnosed and reported."""

import itertools
import json
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from measure import Bench, Check, Command, Row, race

from . import events
from .data import avro_files, len32, protobuf_encoder, thrift_files
from .events import Order
from .trials import DISTINCT_ORDERS, FORMATS

RECORDS = 200_000
DISHES_IN_A_LARGE_ORDER = 700_000
# These are within the last label, whichever the format.
BYTES_CUT = 4
CUT = rb"error: [^\n]* labels[^\n]* ends [^\n]*\n  hint \(truncated\): [^\n]*\n"
NOT_TEXT = rb"error: [^\n]* dishes\[0\]\.code: expected UTF-8 text, found the bytes ff\n"


def cut(payload: bytes) -> bytes:
    return payload[:-BYTES_CUT]


def garbled(payload: bytes) -> bytes:
    return payload.replace(b"DISH", b"D\xffSH", 1)


def rows(bench: Bench) -> Iterator[Row]:
    orders = events.orders(min(bench.scaled(RECORDS), DISTINCT_ORDERS))
    repeats = bench.scaled(RECORDS) // len(orders)
    dishes = itertools.cycle(orders[0]["dishes"])
    large = orders[0] | {
        "dishes": list(itertools.islice(dishes, bench.scaled(DISHES_IN_A_LARGE_ORDER)))
    }
    for name, [huge, *payloads] in encoded([large, *orders]).items():
        flags, plain = FORMATS[name]
        decode = decoder([bench.wirelens, "decode", *flags, "--read", "len32"])
        payloads *= repeats
        sound, all_cut, all_garbled = race(
            bench.rounds,
            decode("sound", payloads, prints(list(map(plain, orders)) * repeats), 0),
            decode("cut", map(cut, payloads), reports(CUT, len(payloads)), 1),
            decode("garbled", map(garbled, payloads), reports(NOT_TEXT, len(payloads)), 1),
        )
        yield Row(f"{name}: every record cut short / sound", all_cut.cpu, sound.cpu, most=4)
        yield Row(f"{name}: a wrong byte in each / sound", all_garbled.cpu, sound.cpu, most=4)
        whole, short = race(
            bench.rounds,
            decode("sound", [huge], prints([plain(large)]), 0),
            decode("cut", [cut(huge)], reports(CUT, 1), 1),
        )
        work = f"{name}: a record of {len(huge) / 1e6:.0f} MB, cut short / sound"
        yield Row(work, short.cpu, whole.cpu, most=4)


def encoded(orders: list[Order]) -> dict[str, list[bytes]]:
    thrift = thrift_files(Path.cwd(), orders)
    return {
        "avro": [framed[4:] for framed in avro_files(orders)["avro.len32"]],
        "protobuf": list(map(protobuf_encoder(Path.cwd()), map(events.as_protobuf, orders))),
        "thrift-binary": list(thrift["thrift-binary.concat"]),
        "thrift-compact": list(thrift["thrift-compact.concat"]),
    }


def decoder(args: list[str]) -> Callable[[str, Iterable[bytes], Check, int], Command]:
    """Errors go where the output goes, so that they are checked, and cost as much to write."""

    def command(file: str, payloads: Iterable[bytes], check: Check, exits: int) -> Command:
        Path(file).write_bytes(b"".join(map(len32, payloads)))
        line = f"exec {shlex.join([*args, file])} 2>&1"
        return Command(["sh", "-c", line], check, cores=1, exits=exits)

    return command


def prints(values: list[Order]) -> Check:
    return lambda lines: list(map(json.loads, lines)) == values


def reports(error: bytes, records: int) -> Check:
    """Each record must get this error, and nothing else may be said but their number."""

    def check(lines: Iterable[bytes]) -> bool:
        rest, errors = re.subn(error, b"", b"".join(lines))
        return errors == records and re.fullmatch(rb"(note: [^\n]*\n)?", rest) is not None

    return check
