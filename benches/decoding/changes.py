"""`decode --changes` on Debezium's updates of the orders, as PostgreSQL's connector shapes them."""

import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import fastavro
from measure import Command, Row, race

from . import events
from .data import avro_schema, len32
from .trials import Trials

SOURCE = {
    "version": "3.0.0.Final",
    "connector": "postgresql",
    "name": "kitchen",
    "snapshot": "false",
    "db": "kitchen",
    "schema": "public",
    "table": "orders",
}


def rows(trials: Trials) -> Iterator[Row]:
    write_events(trials)
    decode = [trials.wirelens, "decode", "-s", "changes.avsc", "--read", "len32", "changes.len32"]
    orders = trials.orders * trials.repeats

    def has_rows(lines: Iterable[bytes]) -> bool:
        return [json.loads(line)["before"] for line in lines] == list(map(events.as_avro, orders))

    def has_changes(lines: Iterable[bytes]) -> bool:
        revisions = (order["revision"] for order in orders)
        wanted = [f"  revision  {n} → {n + 1}\n".encode() for n in revisions]
        return [line for line in lines if line.startswith(b"  revision")] == wanted

    plain, changes = race(
        trials.rounds,
        Command(decode, has_rows, cores=1),
        Command([*decode, "--changes"], has_changes, cores=1),
    )
    yield Row("decode --changes / decode", changes.cpu, plain.cpu, most=2)


def write_events(trials: Trials) -> None:
    row = avro_schema()
    source_fields = [{"name": name, "type": "string"} for name in SOURCE]
    fields = {
        "before": ["null", row],
        "after": ["null", ".".join(str(row[it]) for it in ("namespace", "name") if it in row)],
        "source": {"type": "record", "name": "Source", "fields": source_fields},
        "op": "string",
        "ts_ms": "long",
    }
    members = [{"name": name, "type": kind} for name, kind in fields.items()]
    schema = {"type": "record", "name": "Envelope", "fields": members}
    Path("changes.avsc").write_text(json.dumps(schema))
    parsed = fastavro.parse_schema(schema)

    def event(order: events.Order) -> bytes:
        out, after = io.BytesIO(), order | {"revision": order["revision"] + 1}
        update = {"before": order, "after": after, "source": SOURCE, "op": "u"}
        fastavro.schemaless_writer(out, parsed, update | {"ts_ms": order["placed_at"]})
        return len32(out.getvalue())

    Path("changes.len32").write_bytes(b"".join(map(event, trials.orders)) * trials.repeats)
