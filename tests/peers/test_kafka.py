"""Topics that confluent-kafka and kcat fill and read, on librdkafka's mock cluster."""

import base64
import io
import json
import subprocess

import fastavro
import pytest
from confluent_kafka import Producer
from product import ROOT

PERSON = ROOT / "fixtures/person.avsc"
COPY = ("prefix", "rewrite", "--id", "1=1")
PREFIX = b"\0\0\0\0\1"
EVERY_BYTE = bytes(range(256))


def produce(broker, topic, records, **properties):
    producer = Producer({"bootstrap.servers": broker, "enable.idempotence": True, **properties})
    for record in records:
        producer.produce(topic, **record)
    assert producer.flush(60) == 0


def kcat(broker, *args, stdin=b""):
    command = ["kcat", "-b", broker, "-q", *args]
    return subprocess.run(command, input=stdin, capture_output=True, check=True, timeout=60).stdout


def by_position(lines):
    records = [json.loads(line) for line in lines.splitlines()]
    return sorted(records, key=lambda record: (record["partition"], record["offset"]))


def awkward(prefix=PREFIX):
    """Every byte in every place, null beside empty, and repeated headers."""
    values = [prefix + EVERY_BYTE, None, b"", prefix + b'\\u0041\\"\xed\xa0\x80\r\n']
    keys = [None, b"", EVERY_BYTE]
    headers = [("é", EVERY_BYTE), ("é", None), ("é", b"")]
    return [
        {
            "partition": n // 6,
            "timestamp": 1_700_000_000_000 + n,
            "key": keys[n % 3],
            "value": values[n % 4],
            "headers": headers[: n % 5],
        }
        for n in range(24)
    ]


def as_dump(topic, records):
    def text(raw):
        return None if raw is None else base64.b64encode(raw).decode()

    return [
        record
        | {
            "topic": topic,
            "offset": n % 6,
            "key": text(record["key"]),
            "value": text(record["value"]),
            "headers": [{"key": key, "value": text(value)} for key, value in record["headers"]],
        }
        for n, record in enumerate(records)
    ]


@pytest.mark.parametrize("codec", ["none", "gzip", "snappy", "lz4", "zstd"])
def test_a_topic_filled_by_confluent_kafka_decodes(wirelens, broker, codec):
    people = [{"userName": f"Zoë {n}", "favoriteNumber": n, "interests": []} for n in range(300)]

    def record(person):
        body = io.BytesIO()
        fastavro.schemaless_writer(body, json.loads(PERSON.read_text()), person)
        return {"key": person["userName"], "value": PREFIX + body.getvalue()}

    produce(broker, "people", map(record, people), **{"compression.type": codec})
    done = wirelens("decode", "-s", PERSON, "--meta", f"kafka://{broker}/people")
    lines = sorted(by_position(done.stdout), key=lambda line: line["value"]["favoriteNumber"])
    assert [(line["key"], line["value"]) for line in lines] == [(p["userName"], p) for p in people]


def test_a_topic_filled_by_kcat_decodes_with_kcats_own_file(wirelens, broker, tmp_path):
    kcat(broker, "-P", "-t", "t", "-p", "0", "-K:", "-Z", "-H", "v=1", stdin=b'a:{"n":1}\nb:\n')
    (tmp_path / "kcat.conf").write_text(f"# ours\nmetadata.broker.list={broker}\nclient.id=me\n")
    lines = by_position(wirelens("decode", "--meta", "-F", "kcat.conf", "kafka:///t").stdout)
    assert [(line["key"], line["value"]) for line in lines] == [("a", {"n": 1}), ("b", None)]
    assert lines[0]["headers"] == [{"key": "v", "value": "1"}]


def test_a_header_name_that_is_not_text_costs_only_its_record(wirelens, broker):
    kcat(broker, "-P", "-t", "t", "-p", "0", "-H", b"\xff=1", stdin=b"{}\n")
    kcat(broker, "-P", "-t", "t", "-p", "0", stdin=b"[]\n")
    done = wirelens("decode", "-f", "json", f"kafka://{broker}/t", code=1)
    assert done.stdout == b"[]\n"
    assert b"t/0@0 has a header whose name is not UTF-8" in done.stderr


def test_kcats_dumps_read_back_exactly(wirelens, broker):
    produce(broker, "t", awkward())
    expected = as_dump("t", awkward())
    assert by_position(wirelens(*COPY, f"kafka://{broker}/t").stdout) == expected

    dump = kcat(broker, "-C", "-t", "t", "-e", "-J")
    assert by_position(wirelens(*COPY, "--read", "kcat", stdin=dump).stdout) == expected

    dump = kcat(broker, "-C", "-t", "t", "-p", "0", "-e", "-f", "%R%s")
    lines = wirelens(*COPY, "--read", "len32", "--write", "records", stdin=dump).stdout
    values = [json.loads(line)["value"] for line in lines.splitlines()]
    assert values == [record["value"] for record in expected[:6]]


def test_kcat_sees_a_copy_as_identical_but_for_the_ids(wirelens, broker):
    produce(broker, "old", awkward())
    produce(broker, "expected", awkward(b"\0\0\0\0\2"))
    kcat(broker, "-L", "-t", "new", "-X", "allow.auto.create.topics=true")
    old, new = f"kafka://{broker}/old", f"kafka://{broker}/new"
    wirelens("prefix", "rewrite", "--id", "1=2", old, "-o", new)

    def seen(topic):
        lines = kcat(broker, "-C", "-t", topic, "-e", "-J").split(b"\n")[:-1]
        return sorted(line.split(b",", 1)[1] for line in lines)

    assert len(seen("new")) == 24
    assert seen("new") == seen("expected")
