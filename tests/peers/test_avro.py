"""Avro against fastavro: each reads what the other writes, and both resolve schemas alike."""

import io
import json
import uuid
from datetime import UTC, date, datetime, time
from decimal import Decimal

import fastavro
import pytest


def record(name, /, **types):
    fields = [{"name": field, "type": kind} for field, kind in types.items()]
    return {"type": "record", "name": name, "fields": fields}


def logical(kind, name, **more):
    return {"type": kind, "logicalType": name, **more}


def enum(*symbols, **more):
    return {"type": "enum", "name": "Kind", "symbols": list(symbols), **more}


# For each field: its type, its value in Python, and its value in plain JSON.
FIELDS = {
    "low": ("long", -(2**63), -(2**63)),
    "ratio": ("float", 0.25, 0.25),
    "name": ("string", "東京\n", "東京\n"),
    "raw": ("bytes", b"\x00\xff", "AP8="),
    "kind": (enum("A", "B"), "B", "B"),
    "tags": ({"type": "map", "values": ["null", "int"]}, {"a": 1, "b": None}, {"a": 1, "b": None}),
    "parts": ({"type": "array", "items": record("Part", n="int")}, [{"n": 1}], [{"n": 1}]),
    "either": (["string", "bytes"], b"a", {"bytes": "YQ=="}),
    "price": (logical("bytes", "decimal", precision=30, scale=2), Decimal("-1.50"), "-1.50"),
    "day": (logical("int", "date"), date(1969, 7, 20), "1969-07-20"),
    "clock": (logical("long", "time-micros"), time(3, 4, 5, 6), "03:04:05.000006"),
    "at": (
        logical("long", "timestamp-millis"),
        datetime(2024, 1, 2, 3, 4, 5, 678000, UTC),
        "2024-01-02T03:04:05.678Z",
    ),
    "id": (logical("string", "uuid"), uuid.UUID(int=14), str(uuid.UUID(int=14))),
}
SCHEMA = record("shop.Event", **{name: row[0] for name, row in FIELDS.items()})
VALUE = {name: row[1] for name, row in FIELDS.items()}
PLAIN = {name: row[2] for name, row in FIELDS.items()}


@pytest.fixture
def save(tmp_path):
    def write(name, schema):
        (tmp_path / name).write_text(json.dumps(schema))
        return name

    return write


def serialize(schema, value):
    out = io.BytesIO()
    fastavro.schemaless_writer(out, schema, value)
    return out.getvalue()


def test_a_bare_record_is_the_same_bytes_both_ways(wirelens, save):
    schema, payload = save("event.avsc", SCHEMA), serialize(SCHEMA, VALUE)
    assert json.loads(wirelens("decode", "-s", schema, stdin=payload).stdout) == PLAIN
    assert wirelens("encode", "-s", schema, stdin=json.dumps(PLAIN)).stdout == payload


def test_spec_json_is_fastavros(wirelens, save):
    schema, payload, text = save("event.avsc", SCHEMA), serialize(SCHEMA, VALUE), io.StringIO()
    fastavro.json_writer(text, SCHEMA, [VALUE])
    ours = wirelens("decode", "-s", schema, "--json", "spec", stdin=payload).stdout
    assert json.loads(ours) == json.loads(text.getvalue())
    written = wirelens("encode", "-s", schema, "--json", "spec", stdin=text.getvalue()).stdout
    assert written == payload


def test_a_containers_header_holds_the_types_of_other_files(wirelens, save):
    save("event.avsc", SCHEMA)
    schema = save("batch.avsc", record("Batch", first="shop.Event", part="shop.Part"))
    line = json.dumps({"first": PLAIN, "part": {"n": 2}})
    container = wirelens("encode", "-s", schema, "--write", "container", stdin=line).stdout
    assert list(fastavro.reader(io.BytesIO(container))) == [{"first": VALUE, "part": {"n": 2}}]


def test_a_single_object_is_known_by_fastavros_fingerprint(wirelens, save):
    canonical = fastavro.schema.to_parsing_canonical_form(SCHEMA)
    fingerprint = bytes.fromhex(fastavro.schema.fingerprint(canonical, "CRC-64-AVRO"))
    payload = b"\xc3\x01" + fingerprint + serialize(SCHEMA, VALUE)
    done = wirelens("decode", "-s", save("event.avsc", SCHEMA), stdin=payload)
    assert (json.loads(done.stdout), done.stderr) == (PLAIN, b"")


def test_a_reader_schema_sees_what_fastavro_sees(wirelens, save):
    reader = record("shop.Event", kind=enum("A", "C", default="C"), ratio=["null", "double"])
    reader["fields"] += [
        {"name": "title", "aliases": ["name"], "type": "string"},
        {"name": "parts", "type": {"type": "array", "items": record("Part", n="long")}},
        {"name": "added", "type": {"type": "array", "items": "int"}, "default": [1, 2]},
    ]
    payload = serialize(SCHEMA, VALUE)
    schemas = ["-s", save("event.avsc", SCHEMA), "--reader-schema", save("reader.avsc", reader)]
    ours = json.loads(wirelens("decode", *schemas, stdin=payload).stdout)
    assert ours == fastavro.schemaless_reader(io.BytesIO(payload), SCHEMA, reader)
    assert list(ours) == [field["name"] for field in reader["fields"]]
