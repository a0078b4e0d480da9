"""The runbooks of docs/runbooks.md, run as they are written, between two real clusters."""

import base64
import json
import os
import re
import subprocess

import pytest
from aws_schema_registry import KafkaDeserializer
from aws_schema_registry import SchemaRegistryClient as GlueClient
from clients import EPOCH, row
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from product import BINARY, ROOT, fake_registry
from service import wait_until

CITY = {"type": "record", "name": "City", "fields": [{"name": "name", "type": "string"}]}
KEY = {"type": "record", "name": "Key", "fields": [{"name": "n", "type": "int"}]}
COMPACTED = {"cleanup.policy": "compact", "min.cleanable.dirty.ratio": "0", "segment.ms": "60000"}


def order_schema(extras):
    more = [{"name": f"extra{n}", "type": "int", "default": 0} for n in range(extras)]
    fields = [{"name": "n", "type": "int"}, {"name": "to", "type": "City"}, *more]
    return json.dumps({"type": "record", "name": "Order", "fields": fields})


def order(n, extras):
    return {"n": n, "to": {"name": "Łódź"}} | {f"extra{it}": it - 1 for it in range(extras)}


class Shop:
    """Orders in transactions, a compacted topic with tombstones, and a log in plain text."""

    def __init__(self, java, cluster, registry, prefix, new_topic):
        self.java, self.cluster, self.prefix = java, cluster, prefix
        self.registry = SchemaRegistryClient({"url": registry})
        self.registry.register_schema("city", Schema(json.dumps(CITY), "AVRO"))
        self.orders = new_topic(cluster, 3, name=f"{prefix}.orders")
        self.latest = new_topic(cluster, 1, COMPACTED, f"{prefix}.latest")
        self.log = new_topic(cluster, 2, name=f"{prefix}.log")
        self.topics = [self.orders, self.latest, self.log]
        self.processed = {topic: [] for topic in self.topics}

    def avro(self, topic, n, extras, key):
        """As a producer with Confluent's serializer makes it, which registers its schema."""
        schema = Schema(order_schema(extras), "AVRO", [SchemaReference("City", "city", 1)])
        parts = [
            (schema, order(n, extras), MessageField.VALUE),
            (json.dumps(KEY), {"n": key}, MessageField.KEY),
        ]
        return [
            AvroSerializer(self.registry, schema)(data, SerializationContext(topic, part))
            for schema, data, part in parts
        ]

    def sell(self, numbers, extras):
        java, cluster = self.java, self.cluster
        orders = [row(*self.avro(self.orders, n, extras, n), partition=n % 3) for n in numbers]
        java.abort(java.begin(cluster, self.orders, orders[:4]))
        java.commit(java.begin(cluster, self.orders, orders))
        java.produce(cluster, self.log, [row(b"sold %d" % n, partition=n % 2) for n in numbers])

    def compact(self):
        """Leaves the last 5 of 15 records, a tombstone, and the record that ends their segment."""
        states = [row(*self.avro(self.latest, n, 0, n % 5)) for n in range(15)]
        gone = row(None, self.avro(self.latest, 0, 0, 9)[1])
        last = row(*self.avro(self.latest, 15, 0, 8), timestamp=EPOCH + 120_000)
        for rows in [[*states, gone], [last]]:
            self.java.produce(self.cluster, self.latest, rows)
        wait_until(lambda: len(self.java.consume(self.cluster, self.latest)) == 7, "compaction")

    def process(self, cluster, deserialize, **limit):
        for topic in self.topics:
            for found in self.java.process(cluster, f"{self.prefix}-billing", topic, **limit):
                key, value = (found[it] and base64.b64decode(found[it]) for it in ["key", "value"])
                if topic != self.log:
                    key = deserialize(key, SerializationContext(topic, MessageField.KEY))["n"]
                    context = SerializationContext(topic, MessageField.VALUE)
                    value = value and deserialize(value, context)
                self.processed[topic].append((key, value))

    def assert_each_was_processed_once(self):
        orders = sorted(self.processed[self.orders], key=lambda it: it[0])
        assert orders == [(n, order(n, n // 10)) for n in range(30)]
        states = [(n % 5, order(n, 0)) for n in range(10, 15)]
        assert self.processed[self.latest] == [*states, (9, None), (8, order(15, 0))]
        assert sorted(self.processed[self.log]) == sorted((None, b"sold %d" % n) for n in range(30))


@pytest.fixture
def shop(java, kafka, registry, prefix, new_topic):
    """With two versions of the orders' schema, of which the first is soft-deleted."""
    shop = Shop(java, kafka, registry, prefix, new_topic)
    shop.sell(range(10), 0)
    shop.sell(range(10, 20), 1)
    shop.registry.delete_version(f"{shop.orders}-value", 1)
    shop.compact()
    return shop


@pytest.fixture
def runbook(tmp_path, shop, registry, kafka, second_kafka):
    """Gives each step as a function that runs its commands, and returns what they print."""
    for side in ["old", "new"]:
        (tmp_path / f"{side}.properties").write_text(f"basic.auth.user.info={side}:dummy\n")

    def steps(title, new):
        env = os.environ | {
            "PATH": f"{BINARY.parent}:{os.environ['PATH']}",
            "OLD": registry,
            "NEW": new,
            "OLD_KAFKA": kafka.bootstrap,
            "NEW_KAFKA": second_kafka.bootstrap,
            "TOPICS": f"{shop.prefix}.*",
            "TOPIC": shop.orders,
            "CONSUMERS": f"{shop.prefix}-*",
        }
        page = (ROOT / "docs/runbooks.md").read_text()
        section = page.split(f"## {title}\n")[1].split("\n## ")[0]
        settings = "".join(re.findall(r"^ +[A-Z]+=.*\n", section, re.MULTILINE))

        def step(script):
            command = ["bash", "-euc", f"exec 2>&1\n{settings}{script}"]
            done = subprocess.run(
                command, cwd=tmp_path, env=env, capture_output=True, timeout=240, check=False
            )
            assert done.returncode == 0, done.stdout.decode()
            return done.stdout.decode()

        scripts = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
        return [lambda script=script: step(script) for script in scripts]

    return steps


def test_confluent_to_confluent(runbook, shop, kafka, second_kafka):
    with fake_registry() as url:
        new = SchemaRegistryClient({"url": url})
        plan, copy, cut_over, check = runbook("Confluent to Confluent, IDs kept", url)
        assert "47 records of 3 topics, exactly once" in plan() and new.get_subjects() == []
        said = copy()
        assert "1 soft-deleted" in said and "47 records copied, 3 topics created" in said

        shop.sell(range(20, 30), 2)
        shop.process(kafka, AvroDeserializer(shop.registry), most=4)
        shop.registry.update_global_mode("READONLY")
        said = cut_over()
        assert "Applied: 1 version created" in said and "20 records copied" in said
        said = check()
        assert "Verified: 67 records the same" in said
        assert said.count("30 records: 0 tombstones, 0 bad") == 2

        shop.process(second_kafka, AvroDeserializer(new))
        shop.assert_each_was_processed_once()
        assert new.get_versions(f"{shop.orders}-value") == [2, 3]


def test_confluent_to_glue(glue, runbook, shop, kafka, second_kafka):
    plan, copy, cut_over, check = runbook("Confluent to Glue", "glue://us-east-1/events")
    assert "6 create" in plan() and glue.list_registries()["Registries"] == []
    assert "47 records copied, 3 topics created" in copy()

    shop.sell(range(20, 30), 2)
    shop.process(kafka, AvroDeserializer(shop.registry), most=5)
    said = cut_over()
    assert "Applied: 1 version created" in said and "20 records copied" in said
    said = check()
    assert "67 records the same, 0 different; 73 rewritten payloads decoded" in said
    assert said.count("30 records: 0 tombstones, 0 bad") == 2

    reader = KafkaDeserializer(GlueClient(glue, "events", wait_interval_seconds=0))
    shop.process(second_kafka, lambda data, context: reader.deserialize(context.topic, data).data)
    shop.assert_each_was_processed_once()
