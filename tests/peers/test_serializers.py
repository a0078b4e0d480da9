"""Records pass both ways between wirelens and the serializers of Confluent and of Glue."""

import base64
import importlib
import json
import subprocess
import sys
import uuid

import pytest
from aws_schema_registry import KafkaDeserializer, KafkaSerializer
from aws_schema_registry import SchemaRegistryClient as GlueClient
from aws_schema_registry import codec as glue_codec
from aws_schema_registry.avro import AvroSchema
from aws_schema_registry.jsonschema import JsonSchema
from confluent_kafka.schema_registry import (
    Schema,
    SchemaReference,
    SchemaRegistryClient,
    header_schema_id_serializer,
)
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from conftest import GLUE
from google.protobuf import json_format
from product import ROOT

PERSON = json.loads((ROOT / "fixtures/person.json").read_text())
PERSON_AVRO = (ROOT / "fixtures/person.avsc").read_text()
PERSON_JSON = json.dumps({"title": "Person", "type": "object", "required": ["userName"]})

MONEY_PROTO = 'syntax = "proto3"; package shop; message Money { sint32 cents = 1; }'
ORDER_PROTO = """
syntax = "proto3";
package shop;
import "google/protobuf/timestamp.proto";
import "money.proto";
message First { string name = 1; }
message Order {
  map<string, string> labels = 1;
  message Line { Money price = 1; google.protobuf.Timestamp at = 2; }
  repeated Line lines = 2;
}
"""
LINE = {"price": {"cents": -250}, "at": "2024-01-02T03:04:05Z"}


def context(headers=()):
    return SerializationContext("orders", MessageField.VALUE, list(headers))


def text(data):
    return base64.b64encode(data).decode()


def both_ways(wirelens, url, value, serialize, deserialize, *flags):
    """`serialize` takes a serializer's config, and makes a record of `value` under a context."""
    prefixed = serialize({}, context())
    assert json.loads(wirelens("decode", "-r", url, stdin=prefixed).stdout) == value

    number = int.from_bytes(prefixed[1:5])
    ours = wirelens("encode", "-r", url, "--id", number, *flags, stdin=json.dumps(value)).stdout
    assert deserialize(ours, context()) == value

    with_guid = context()
    bare = serialize({"schema.id.serializer": header_schema_id_serializer}, with_guid)
    headers = [{"key": key, "value": text(data)} for key, data in with_guid.headers]
    assert [header["key"] for header in headers] == ["__value_schema_id"]
    record = json.dumps({"headers": headers, "value": text(bare)})
    decoded = wirelens("decode", "-r", url, "--read", "records", stdin=record).stdout
    assert json.loads(decoded) == value

    guid = uuid.UUID(bytes=with_guid.headers[0][1][1:17])
    rewrite = ("prefix", "rewrite", "-r", url, "--id", f"{number}={guid}", "--to", "confluent-guid")
    moved = wirelens(*rewrite, "--place", "header", "--write", "records", stdin=prefixed).stdout
    moved = json.loads(moved)
    headers = [(header["key"], base64.b64decode(header["value"])) for header in moved["headers"]]
    assert deserialize(base64.b64decode(moved["value"]), context(headers)) == value


def test_confluents_avro_with_a_reference(wirelens, registry):
    client = SchemaRegistryClient({"url": registry})
    client.register_schema("person", Schema(PERSON_AVRO, "AVRO"))
    order = {"type": "record", "name": "Order", "fields": [{"name": "by", "type": "Person"}]}
    schema = Schema(json.dumps(order), "AVRO", [SchemaReference("Person", "person", 1)])
    value = {"by": PERSON}

    def serialize(conf, context):
        return AvroSerializer(client, schema, conf=conf)(value, context)

    both_ways(wirelens, registry, value, serialize, AvroDeserializer(client))


def test_confluents_avro_bytes_have_no_length(wirelens, registry):
    client = SchemaRegistryClient({"url": registry})

    def serialize(conf, context):
        return AvroSerializer(client, '"bytes"', conf=conf)(b"\x0cabcdef", context)

    def deserialize(data, context):
        return text(AvroDeserializer(client)(data, context))

    both_ways(wirelens, registry, text(b"\x0cabcdef"), serialize, deserialize)


def test_confluents_json_schema(wirelens, registry):
    client = SchemaRegistryClient({"url": registry})

    def serialize(conf, context):
        return JSONSerializer(PERSON_JSON, client, conf=conf)(PERSON, context)

    deserialize = JSONDeserializer(None, schema_registry_client=client)
    both_ways(wirelens, registry, PERSON, serialize, deserialize)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "money.proto").write_text(MONEY_PROTO)
    (folder / "order.proto").write_text(ORDER_PROTO)
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--python_out=."]
    subprocess.run([*protoc, "money.proto", "order.proto"], cwd=folder, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return importlib.import_module("order_pb2")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("First", {"name": "é"}),
        ("Order", {"labels": {"a": "b"}, "lines": [LINE]}),
        ("Order.Line", LINE),
    ],
)
def test_confluents_protobuf_with_imports_and_indexes(wirelens, registry, shop, name, value):
    client = SchemaRegistryClient({"url": registry})
    kind = {"First": shop.First, "Order": shop.Order, "Order.Line": shop.Order.Line}[name]

    def serialize(conf, context):
        return ProtobufSerializer(kind, client, conf)(json_format.ParseDict(value, kind()), context)

    def deserialize(data, context):
        return json_format.MessageToDict(ProtobufDeserializer(kind, {}, client)(data, context))

    both_ways(wirelens, registry, value, serialize, deserialize, "-t", f"shop.{name}")


@pytest.mark.parametrize(
    "schema", [AvroSchema(PERSON_AVRO), JsonSchema(PERSON_JSON)], ids=["avro", "json"]
)
def test_glues_serializer(wirelens, glue, schema):
    glue.create_registry(RegistryName="events")
    client = GlueClient(glue, "events")
    theirs = KafkaSerializer(client).serialize("people", (PERSON, schema))
    body, version_id = glue_codec.decode(theirs)
    for record in [theirs, glue_codec.encode(body, version_id, compression=True)]:
        assert json.loads(wirelens("decode", "-r", GLUE, stdin=record).stdout) == PERSON

    encode = ("encode", "-r", GLUE, "--prefix", "glue", "--id", version_id)
    encoded = wirelens(*encode, stdin=json.dumps(PERSON))
    added = wirelens("prefix", "add", "--id", version_id, "--to", "glue", stdin=body)
    for ours in [encoded.stdout, added.stdout]:
        assert KafkaDeserializer(client).deserialize("people", ours).data == PERSON


def test_glues_records_move_to_confluent(wirelens, glue, registry):
    glue.create_registry(RegistryName="events")
    serializer = KafkaSerializer(GlueClient(glue, "events"))
    theirs = serializer.serialize("people", (PERSON, AvroSchema(PERSON_AVRO)))
    # moto can list neither schemas nor a version's metadata.
    flags = ("--subject", "people-value", "--allow-loss", "extras", "-X", "max.retries=0")
    wirelens("migrate", GLUE, registry, "--ids", "remap", "--apply", *flags)
    moved = wirelens("prefix", "rewrite", "--id-map", "wirelens-ids.json", stdin=theirs).stdout
    assert AvroDeserializer(SchemaRegistryClient({"url": registry}))(moved, context()) == PERSON
