"""Frames that pulsar-client sends."""

import json

import pulsar
import pytest
from product import ROOT
from pulsar.schema import AvroSchema
from pulsar_listener import SCHEMA_VERSION, listening, stored, stream

PERSON = ROOT / "fixtures/person.avsc"
SCHEMA = json.loads(PERSON.read_text())
TOPIC = "persistent://public/default/people"
PEOPLE = [{"userName": f"Zoë {n}", "favoriteNumber": n, "interests": ["a"] * n} for n in range(7)]


def capture(people=PEOPLE, **options):
    """All that a producer of `people` sends, frame by frame, each with its command's type."""
    with listening() as (url, frames):
        client = pulsar.Client(url, logger=pulsar.ConsoleLogger(pulsar.LoggerLevel.Error))
        schema = AvroSchema(None, schema_definition=SCHEMA)
        producer = client.create_producer(TOPIC, schema=schema, **options)
        for n, person in enumerate(people):
            producer.send_async(person, None, partition_key=f"key {n}", properties={"n": str(n)})
        producer.flush()
        client.close()
    return frames


def batching(size):
    options = {"batching_max_messages": size, "batching_max_publish_delay_ms": 60_000}
    return {"batching_enabled": size > 0, **options} if size else {}


def decode(wirelens, data, code=0):
    done = wirelens("decode", "--read", "pulsar", "-s", PERSON, "--meta", stdin=data, code=code)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


@pytest.mark.parametrize("batch", [0, 3])
@pytest.mark.parametrize("compression", ["NONE", "LZ4", "ZLib", "ZSTD", "SNAPPY"])
def test_captured_frames_decode(wirelens, compression, batch):
    codec = getattr(pulsar.CompressionType, compression)
    frames = capture(compression_type=codec, **batching(batch))
    assert len(stored(frames)) == (3 if batch else 7)
    expected = [
        (f"key {n}", [{"key": "n", "value": str(n)}], SCHEMA_VERSION, person)
        for n, person in enumerate(PEOPLE)
    ]
    for data, topic in [(stream(frames), TOPIC), (b"".join(stored(frames)), None)]:
        lines, _ = decode(wirelens, data)
        assert [
            (r["key"], r["headers"], r["schema_version"], r["value"]) for r in lines
        ] == expected
        assert {line["topic"] for line in lines} == {topic}


def test_annotate_explains_frame_and_payload(wirelens):
    data = stream(capture(**batching(3)))
    done = wirelens("annotate", "--read", "pulsar", "-s", PERSON, "--report", "json", stdin=data)
    spans = [span for line in done.stdout.splitlines() for span in json.loads(line)["spans"]]
    assert sum(span["length"] for span in spans) == len(data)
    named = {(span["path"], span["text"]) for span in spans}
    assert {("checksum", "CRC-32C, matches"), ("[2].payload.userName", '"Zoë 5"')} <= named


def test_a_damaged_frame_costs_no_other(wirelens):
    frames = capture()
    for data in [stream(frames), b"".join(stored(frames))]:
        lines, said = decode(wirelens, data.replace("Zoë 2".encode(), "Zoë X".encode()), code=1)
        assert [line["value"] for line in lines] == PEOPLE[:2] + PEOPLE[3:]
        assert "checksum" in said


def test_a_chunk_is_not_taken_for_a_message(wirelens):
    large = PEOPLE[0] | {"userName": "x" * 5000}
    lines, said = decode(wirelens, stream(capture([large], chunking_enabled=True)), code=1)
    assert lines == [] and "chunk 1 of 3" in said
