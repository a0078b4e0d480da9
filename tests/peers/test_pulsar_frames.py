"""Frames that pulsar-client sends, captured on 127.0.0.1 by just enough of a broker."""

import json
import socket
import struct
import threading

import pulsar
import pytest
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from product import ROOT
from pulsar.schema import AvroSchema

PERSON = ROOT / "fixtures/person.avsc"
SCHEMA = json.loads(PERSON.read_text())
TOPIC = "persistent://public/default/people"
PEOPLE = [{"userName": f"Zoë {n}", "favoriteNumber": n, "interests": ["a"] * n} for n in range(7)]
SCHEMA_VERSION = 3

# In PulsarApi.proto, a command's type is also the number of the field that holds it.
CONNECT, CONNECTED, PRODUCER, SEND, SEND_RECEIPT, SUCCESS = 2, 3, 5, 6, 7, 13
CLOSE_PRODUCER, PRODUCER_SUCCESS = 15, 17
PARTITIONS, PARTITIONS_RESPONSE, LOOKUP, LOOKUP_RESPONSE = 21, 22, 23, 24


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(fields):
    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields.items()
    )


def fields_of(data):
    return {field.field_number: field.data for field in UnknownFieldSet(Empty.FromString(data))}


def reply(kind, asked, url):
    if kind == CONNECT:
        return CONNECTED, {1: b"test", 2: 19, 3: 2000}
    if kind == PARTITIONS:
        return PARTITIONS_RESPONSE, {1: 0, 2: asked[2], 3: 0}
    if kind == LOOKUP:
        return LOOKUP_RESPONSE, {1: url.encode(), 3: 1, 4: asked[2], 5: 1}
    if kind == PRODUCER:
        return PRODUCER_SUCCESS, {1: asked[3], 2: b"test", 4: struct.pack(">q", SCHEMA_VERSION)}
    if kind == SEND:
        return SEND_RECEIPT, {1: asked[1], 2: asked[2], 3: message({1: 1, 2: asked[2]})}
    assert kind == CLOSE_PRODUCER
    return SUCCESS, {1: asked[2]}


def serve(listener, url, frames):
    connection, _ = listener.accept()
    with connection, connection.makefile("rb") as stream:
        while size := stream.read(4):
            frame = stream.read(int.from_bytes(size))
            command = fields_of(frame[4 : 4 + int.from_bytes(frame[:4])])
            frames.append((command[1], size + frame))
            kind, answer = reply(command[1], fields_of(command[command[1]]), url)
            out = message({1: kind, kind: message(answer)})
            connection.sendall(struct.pack(">II", len(out) + 4, len(out)) + out)


def capture(people=PEOPLE, **options):
    """All that a producer of `people` sends, frame by frame, each with its command's type."""
    frames = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"pulsar://127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(target=serve, args=(listener, url, frames), daemon=True).start()
        client = pulsar.Client(url, logger=pulsar.ConsoleLogger(pulsar.LoggerLevel.Error))
        schema = AvroSchema(None, schema_definition=SCHEMA)
        producer = client.create_producer(TOPIC, schema=schema, **options)
        for n, person in enumerate(people):
            producer.send_async(person, None, partition_key=f"key {n}", properties={"n": str(n)})
        producer.flush()
        client.close()
    return frames


def stream(frames):
    return b"".join(frame for _, frame in frames)


def stored(frames):
    """As BookKeeper has them: only messages, without size and command."""
    return [frame[8 + int.from_bytes(frame[4:8]) :] for kind, frame in frames if kind == SEND]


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
