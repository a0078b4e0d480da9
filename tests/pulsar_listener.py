"""Just enough of a Pulsar broker, on 127.0.0.1, to capture the frames that a producer sends."""

import contextlib
import socket
import struct
import threading

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

SCHEMA_VERSION = 3

# In PulsarApi.proto, a command's type is also the number of the field that holds it.
CONNECT, CONNECTED, PRODUCER, SEND, SEND_RECEIPT, SUCCESS = 2, 3, 5, 6, 7, 13
CLOSE_PRODUCER, PRODUCER_SUCCESS = 15, 17
PARTITIONS, PARTITIONS_RESPONSE, LOOKUP, LOOKUP_RESPONSE = 21, 22, 23, 24
GET_OR_CREATE_SCHEMA, SCHEMA_RESPONSE = 39, 40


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
    if kind == GET_OR_CREATE_SCHEMA:
        return SCHEMA_RESPONSE, {1: asked[1], 4: struct.pack(">q", SCHEMA_VERSION)}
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


@contextlib.contextmanager
def listening():
    """Gives a URL for one connection, and the list of its frames, each with its command's type."""
    frames = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"pulsar://127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(target=serve, args=(listener, url, frames), daemon=True).start()
        yield url, frames


def stream(frames):
    return b"".join(frame for _, frame in frames)


def stored(frames):
    """As BookKeeper has them: only messages, without size and command."""
    return [frame[8 + int.from_bytes(frame[4:8]) :] for kind, frame in frames if kind == SEND]
