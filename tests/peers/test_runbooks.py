"""The runbooks of docs/migrate.md, run as they are written, between real clients."""

import json
import os
import pty
import re
import subprocess

import pytest
from aws_schema_registry import KafkaDeserializer, KafkaSerializer
from aws_schema_registry import SchemaRegistryClient as GlueClient
from aws_schema_registry.avro import AvroSchema
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from conftest import GLUE
from product import BINARY, ROOT, fake_registry
from test_kafka import kcat, produce

CONTEXT = SerializationContext("orders", MessageField.VALUE)
CITY = {"type": "record", "name": "City", "fields": [{"name": "name", "type": "string"}]}
KEY = {"type": "record", "name": "Key", "fields": [{"name": "n", "type": "int"}]}


def runbook(title, folder, keyed=True, **variables):
    """Each step as a function that runs its commands, checks their exits and returns the output."""
    page = (ROOT / "docs/migrate.md").read_text()
    section = page.split(f"## Runbook: {title}\n")[1].split("\n## ")[0]
    if not keyed:
        section = re.sub(r".*# if keys have schemas\n", "", section)
    env = os.environ | variables | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}

    def step(script):
        done = subprocess.run(
            ["bash", "-euc", script],
            cwd=folder,
            env=env,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == int("# exits 1" in script), done.stdout + done.stderr
        return done.stdout + done.stderr

    scripts = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    return [lambda script=script: step(script) for script in scripts]


def order_schema(extras, city="City"):
    more = [{"name": f"extra{n}", "type": "int", "default": 0} for n in range(extras)]
    fields = [{"name": "to", "type": city}, *more]
    return json.dumps({"type": "record", "name": "Order", "fields": fields})


def order(extras):
    return {"to": {"name": "Łódź"}} | {f"extra{n}": n - 1 for n in range(extras)}


def send(broker, url, extras, keyed=True):
    """As a producer with Confluent's serializer does, which registers its schema."""
    client = SchemaRegistryClient({"url": url})
    client.register_schema("city", Schema(json.dumps(CITY), "AVRO"))
    schema = Schema(order_schema(extras), "AVRO", [SchemaReference("City", "city", 1)])
    value = AvroSerializer(client, schema)(order(extras), CONTEXT)
    key = b"plain"
    if keyed:
        context = SerializationContext("orders", MessageField.KEY)
        key = AvroSerializer(client, json.dumps(KEY))({"n": extras}, context)
    produce(broker, "orders", [{"partition": 0, "key": key, "value": value}])


def with_history(broker, url, keyed=True):
    """Two versions, of which the first is soft-deleted, and a record of each."""
    for extras in [0, 1]:
        send(broker, url, extras, keyed)
    SchemaRegistryClient({"url": url}).delete_version("orders-value", 1)


def values(broker, topic):
    data = kcat(broker, "-C", "-t", topic, "-e", "-f", "%R%s")
    while data:
        end = 4 + int.from_bytes(data[:4])
        yield data[4:end]
        data = data[end:]


def test_confluent_to_confluent(tmp_path, broker, registry):
    with_history(broker, registry)
    for side in ["old", "new"]:
        (tmp_path / f"{side}.properties").write_text(f"basic.auth.user.info={side}:dummy\n")
    with fake_registry() as new:
        title = "Confluent to Confluent, IDs kept"
        plan, copy, catch_up, check = runbook(title, tmp_path, OLD=registry, NEW=new, KAFKA=broker)
        client = SchemaRegistryClient({"url": new})
        assert "4 versions: 4 create" in plan() and client.get_subjects() == []
        assert "Applied: 4 versions created, 1 soft-deleted" in copy()
        send(broker, registry, 2)
        SchemaRegistryClient({"url": registry}).update_global_mode("READONLY")
        said = catch_up()
        assert "Applied: 1 version created" in said and "3 records the same, 0 different" in said
        assert check().count("3 records: 0 tombstones, 0 bad") == 2

        send(broker, new, 3)
        read = [AvroDeserializer(client)(value, CONTEXT) for value in values(broker, "orders")]
        assert read == [order(extras) for extras in range(4)]
        assert client.get_versions("orders-value") == [2, 3, 4]


@pytest.mark.parametrize("part", ["value", "both"])
def test_confluent_to_glue(tmp_path, broker, registry, glue, part):
    keyed = part == "both"
    with_history(broker, registry, keyed)
    variables = {"OLD": registry, "GLUE": GLUE, "KAFKA": broker, "PART": part}
    steps = runbook("Confluent to Glue", tmp_path, keyed, **variables)
    plan, migrate, read_both, rewrite, verify = steps
    assert f"{3 + keyed} create" in plan() and glue.list_registries()["Registries"] == []
    assert f"Verified: {3 + keyed} versions" in migrate()

    # One producer registers a version before it moves, and another has moved already.
    send(broker, registry, 2, keyed)
    client = GlueClient(glue, "events", wait_interval_seconds=0)

    def serialize(name, data, schema):
        serializer = KafkaSerializer(client, schema_naming_strategy=lambda *_: name)
        return serializer.serialize("orders", (data, AvroSchema(schema)))

    key = serialize("orders-key", {"n": 3}, json.dumps(KEY)) if keyed else b"plain"
    value = serialize("orders", order(3), order_schema(3, CITY))
    produce(broker, "orders", [{"partition": 0, "key": key, "value": value}])
    said = read_both()
    assert re.search(r"^confluent .*\n(.*\n)*glue .* orders ", said, re.MULTILINE), said
    assert "Applied: 1 version created" in said

    kcat(broker, "-L", "-t", "orders-glue")
    assert "4 records: 3 rewritten, 1 unmapped" in rewrite()
    assert "3 records the same, 0 different" in verify()
    deserializer = KafkaDeserializer(client)
    read = [deserializer.deserialize("orders", it).data for it in values(broker, "orders-glue")]
    assert read == [order(extras) for extras in range(4)]


def test_only_a_terminal_gets_a_progress_bar(wirelens, tmp_path):
    with fake_registry("--delay-ms", "20") as url:
        args = ["migrate", ROOT / "fixtures/registry/folder-v1", url, "--id-map", "ids.json"]
        assert b"reading" not in wirelens(*args).stderr
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb") as stderr:
            env = os.environ | {"TERM": "xterm"}
            command = [BINARY, *args]
            subprocess.run(
                command,
                cwd=tmp_path,
                stdout=subprocess.DEVNULL,
                stderr=stderr,
                env=env,
                check=True,
                timeout=60,
            )
            assert re.search(rb"reading the \w+ .*\d+/13", terminal.read(65536))
