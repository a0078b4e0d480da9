"""Glue's Java serde, with moto as its registry."""

import base64
import json
import uuid

import pytest
import serdes
from serdes import MESSAGES, Serde, sample

GLUE = ("-r", "glue://us-east-1/events", "--read", "records")
PACKAGE = "com.amazonaws.services.schemaregistry"
CLASSES = (
    f"{PACKAGE}.serializers.GlueSchemaRegistryKafkaSerializer",
    f"{PACKAGE}.deserializers.GlueSchemaRegistryKafkaDeserializer",
)


@pytest.fixture(scope="module")
def ask():
    with serdes.running("glue") as ask:
        yield ask


@pytest.fixture
def serde(ask, glue):
    glue.create_registry(RegistryName="events")

    def make(datum, compression="NONE"):
        config = {
            "endpoint": glue.meta.endpoint_url,
            "region": "us-east-1",
            "registry.name": "events",
            "schemaAutoRegistrationEnabled": True,
            "dataFormat": datum.format,
            "compression": compression,
            "avroRecordType": "GENERIC_RECORD",
            "protobufMessageType": "DYNAMIC_MESSAGE",
        }
        return Serde(ask, CLASSES, config, "events")

    return make


def payload(record):
    return base64.b64decode(json.loads(record)["value"])


def version_id(record):
    return uuid.UUID(bytes=payload(record)[2:18])


@pytest.mark.parametrize("name", ["AVRO", "JSON", *MESSAGES])
def test_each_reads_what_the_other_writes(wirelens, serde, name):
    datum = sample(name)
    for compression, magic in [("NONE", b"\3\0"), ("ZLIB", b"\3\5")]:
        record = serde(datum, compression).write(datum)
        assert payload(record).startswith(magic)
        assert json.loads(wirelens("decode", *GLUE, stdin=record).stdout) == datum.value

    flags = (*GLUE[:2], "--id", version_id(record), "--prefix", "glue", *datum.type_flags)
    ours = wirelens("encode", *flags, "--write", "records", stdin=json.dumps(datum.value))
    assert serde(datum).read(ours.stdout) == datum.described


# Glue's serde registers the map's entry as a message of its own, so Confluent's readers count it.
@pytest.mark.parametrize(
    ("name", "indexes"),
    [("AVRO", ""), ("JSON", ""), ("Order", "00"), ("Audit", "0202"), ("Order.Tax", "040004")],
)
def test_a_record_goes_to_confluents_prefix_and_back(
    wirelens, serde, glue, tmp_path, name, indexes
):
    datum = sample(name)
    record = serde(datum, "ZLIB").write(datum)
    id = version_id(record)
    there = wirelens(
        "prefix", "rewrite", *GLUE, "--id", f"{id}=7", "--to", "confluent", stdin=record
    ).stdout
    assert payload(there).startswith(bytes.fromhex(f"0000000007{indexes}"))

    registered = glue.get_schema_version(SchemaVersionId=str(id))["SchemaDefinition"]
    assert ("message LabelsEntry" in registered) == bool(indexes)
    (tmp_path / "order.proto").write_text(registered)
    schema = ("-s", "order.proto") if indexes else ("-f", name.lower())
    flags = (*schema, "--read", "records", "--id", f"7={id}", "--to", "glue")
    back = wirelens("prefix", "rewrite", *flags, stdin=there).stdout
    assert serde(datum).read(back) == datum.described
