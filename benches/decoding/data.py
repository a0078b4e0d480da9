"""Writes the input files. Each format's own Python library encodes the records."""

import base64
import importlib
import io
import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import fastavro
from google.protobuf import descriptor_pb2, json_format, message_factory
from thrift.protocol.TBinaryProtocol import TBinaryProtocolAcceleratedFactory
from thrift.protocol.TCompactProtocol import TCompactProtocolAcceleratedFactory
from thrift.TSerialization import serialize

from . import events
from .events import Order

SCHEMAS = Path(__file__).with_name("schemas")
# Ten versions of one schema, as a registry numbers them.
SCHEMA_IDS = range(1, 11)


def write_all(folder: Path, orders: list[Order], repeats: int) -> None:
    """Every file holds `orders`, `repeats` times over."""
    files = avro_files(orders) | protobuf_files(folder, orders) | thrift_files(folder, orders)
    for name, records in files.items():
        (folder / name).write_bytes(b"".join(records) * repeats)
    for name, codec in [("avro.container", "null"), ("avro.deflate", "deflate")]:
        with (folder / name).open("wb") as out:
            fastavro.writer(out, avro_schema(), orders * repeats, codec, sync_interval=64_000)


def avro_schema() -> dict[str, object]:
    return dict(json.loads((SCHEMAS / "order.avsc").read_text()))


def avro_files(orders: list[Order]) -> dict[str, Iterable[bytes]]:
    schema = fastavro.parse_schema(avro_schema())

    def encode(order: Order) -> bytes:
        out = io.BytesIO()
        fastavro.schemaless_writer(out, schema, order)
        return out.getvalue()

    payloads = list(map(encode, orders))
    return {
        "avro.len32": map(len32, payloads),
        "avro.hex": (payload.hex().encode() + b"\n" for payload in payloads),
        "avro.base64": (base64.b64encode(payload) + b"\n" for payload in payloads),
        "avro.prefixed": map(len32, prefixed(payloads, b"")),
    }


def protobuf_encoder(folder: Path) -> Callable[[Order], bytes]:
    descriptors = folder / "order.binpb"
    protoc = ["protoc", f"-I{SCHEMAS}", "order.proto", "--include_imports", f"-o{descriptors}"]
    subprocess.run(protoc, check=True)
    files = descriptor_pb2.FileDescriptorSet.FromString(descriptors.read_bytes()).file
    message = message_factory.GetMessages(files)["kitchen.Order"]
    return lambda members: bytes(json_format.ParseDict(members, message()).SerializeToString())


def protobuf_files(folder: Path, orders: list[Order]) -> dict[str, Iterable[bytes]]:
    encode = protobuf_encoder(folder)

    def shuffled(members: Order) -> bytes:
        fields = [encode({name: value}) for name, value in members.items()]
        return b"".join(rng.sample(fields, len(fields)))

    def first_field_last(members: Order) -> bytes:
        return encode(members | {"id": ""}) + encode({"id": members["id"]})

    rng, values = random.Random(14), list(map(events.as_protobuf, orders))
    payloads = list(map(encode, values))
    (folder / "protobuf.one").write_bytes(payloads[0])
    return {
        "protobuf.delimited": map(delimited, payloads),
        "protobuf.single": (b"\x0a" + delimited(payload) for payload in payloads),
        "protobuf.shuffled": map(delimited, map(shuffled, values)),
        "protobuf.late": map(delimited, map(first_field_last, values)),
        "protobuf.prefixed": map(delimited, prefixed(payloads, b"\x00")),
    }


def thrift_files(folder: Path, orders: list[Order]) -> dict[str, Iterable[bytes]]:
    subprocess.run(["thrift", "--gen", "py", "-out", folder, SCHEMAS / "order.thrift"], check=True)
    sys.path.append(str(folder))
    types = importlib.import_module("kitchen.ttypes")

    def build(order: Order) -> object:
        stage, place = getattr(types.Stage, order["stage"]), types.Place(**order["drop_off"])
        dishes = [types.Dish(**dish) for dish in order["dishes"]]
        return types.Order(**order | {"stage": stage, "drop_off": place, "dishes": dishes})

    structs, files = list(map(build, orders)), dict[str, Iterable[bytes]]()
    for name, factory in [
        ("thrift-binary", TBinaryProtocolAcceleratedFactory()),
        ("thrift-compact", TCompactProtocolAcceleratedFactory()),
    ]:
        files[f"{name}.concat"] = [serialize(struct, factory) for struct in structs]
        files[f"{name}.delimited"] = map(delimited, files[f"{name}.concat"])
    return files


def prefixed(payloads: list[bytes], message_index: bytes) -> Iterable[bytes]:
    """Confluent's prefix, with the IDs mixed at random."""
    ids = random.Random(14).choices(SCHEMA_IDS, k=len(payloads))
    for schema_id, payload in zip(ids, payloads, strict=True):
        yield b"\x00" + schema_id.to_bytes(4) + message_index + payload


def len32(payload: bytes) -> bytes:
    return len(payload).to_bytes(4) + payload


def delimited(payload: bytes) -> bytes:
    high, low = divmod(len(payload), 0x80)
    return bytes([low | 0x80, high] if high else [low]) + payload
