"""What it costs to select, count and show records with their keys, beside a plain `decode`."""

import base64
import json
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import Bench, Check, Command, Row, race

from . import changes, events
from .data import avro_files
from .trials import AVRO, Trials, prepared

PARTITIONS = 6


def rows(bench: Bench) -> Iterator[Row]:
    trials = prepared(bench)
    yield from counting(trials)
    yield from selecting(trials)
    yield from changes.rows(trials)


def counting(trials: Trials) -> Iterator[Row]:
    """On the cheapest form to read, where what is added weighs most."""
    source = ["-s", str(AVRO), "--read", "len32", "avro.len32"]
    scan = [trials.wirelens, "scan", "--report", "json", *source]
    values = list(map(events.as_avro, trials.orders)) * trials.repeats
    stages = Counter(value["stage"] for value in values)

    def has_all(lines: Iterable[bytes]) -> bool:
        report = json.loads(b"".join(lines))
        return [it["count"] for it in report["schemas"]] == [len(values)] and not report["bad"]

    def has_stages(lines: Iterable[bytes]) -> bool:
        groups = json.loads(b"".join(lines))["groups"]
        return {group["value"]: group["count"] for group in groups} == stages

    plain, meta, counted, grouped = race(
        trials.rounds,
        trials.decode("avro.len32", "len32"),
        Command([trials.wirelens, "decode", "--meta", *source], rows_of(values), cores=1),
        Command(scan, has_all, cores=1),
        Command([*scan, "--by", ".value.stage"], has_stages, cores=1),
    )
    yield Row("decode --meta / decode", meta.cpu, plain.cpu, most=1.5)
    yield Row("scan / decode", counted.cpu, plain.cpu, most=0.6)
    yield Row("scan --by / decode", grouped.cpu, plain.cpu, most=2)


def selecting(trials: Trials) -> Iterator[Row]:
    """On a dump that has keys, headers and positions."""
    write_records(trials)
    wanted = events.as_avro(trials.orders[len(trials.orders) // 2])
    found = rows_of([wanted] * trials.repeats)
    values = list(map(events.as_avro, trials.orders)) * trials.repeats
    decode = [trials.wirelens, "decode", "-s", str(AVRO), "--read", "records", "avro.records"]
    condition = f".value.revision == {wanted['revision']}"
    piped = f"{shlex.join([*decode, '--meta'])} | jq -c {shlex.quote(f'select({condition})')}"
    plain, meta, by_key, by_value, with_jq = race(
        trials.rounds,
        Command(decode, lambda lines: list(map(json.loads, lines)) == values, cores=1),
        Command([*decode, "--meta"], rows_of(values), cores=1),
        Command([*decode, "--meta", "--key", wanted["id"]], found, cores=1),
        Command([*decode, "--meta", "--where", condition], found, cores=1),
        Command(["bash", "-o", "pipefail", "-c", piped], found, cores=1),
    )
    yield Row("With keys: decode --meta / decode", meta.cpu, plain.cpu, most=1.5)
    yield Row("decode --key / decode", by_key.cpu, plain.cpu, most=1)
    yield Row("decode --where / decode --meta piped to jq", by_value.cpu, with_jq.cpu, most=0.2)


def rows_of(values: list[events.Order]) -> Check:
    return lambda lines: [json.loads(line)["value"] for line in lines] == values


def write_records(trials: Trials) -> None:
    def text(data: bytes) -> str:
        return base64.b64encode(data).decode()

    def line(number: int, order: events.Order, framed: bytes) -> str:
        offset, partition = divmod(number, PARTITIONS)
        place = {"topic": "orders", "partition": partition, "offset": offset}
        headers = [{"key": "client", "value": text(order["labels"]["client"].encode())}]
        content = {"headers": headers, "key": text(order["id"].encode()), "value": text(framed[4:])}
        return json.dumps(place | {"timestamp": order["placed_at"]} | content) + "\n"

    payloads = avro_files(trials.orders)["avro.len32"]
    lines = map(line, range(len(trials.orders)), trials.orders, payloads)
    Path("avro.records").write_text("".join(lines) * trials.repeats)
