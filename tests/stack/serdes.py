"""Values for Java's Kafka serializers to write, and a way to ask those."""

import base64
import contextlib
import io
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import fastavro
import jvm

Json = dict[str, Any]

PERSON: Json = {"name": "Zoë", "age": 36, "tags": ["a", "b"], "home": {"city": "Oslo"}}
HOME: Json = {"type": "record", "name": "Home", "fields": [{"name": "city", "type": "string"}]}
PERSON_AVRO: Json = {
    "type": "record",
    "name": "Person",
    "namespace": "shop",
    "fields": [
        {"name": "name", "type": "string"},
        {"name": "age", "type": ["null", "long"]},
        {"name": "tags", "type": {"type": "array", "items": "string"}},
        {"name": "home", "type": HOME},
    ],
}
PERSON_JSON: Json = {"type": "object", "properties": {"name": {"type": "string"}}}

# The order of declaration, the order of names and the place of the map's entry all differ.
ORDER_PROTO = """syntax = "proto3";
package shop;
import "google/protobuf/timestamp.proto";
message Order {
  map<string, string> labels = 1;
  message Line { string sku = 1; int32 count = 2; }
  message Tax { int32 rate = 1; }
  repeated Line lines = 2;
  google.protobuf.Timestamp placed = 3;
}
message Audit { string who = 1; }
"""

# Each message in protoc's text form, and in Protobuf's JSON.
MESSAGES: dict[str, tuple[str, Json]] = {
    "Order": (
        'labels { key: "a" value: "b" } lines { sku: "pen" count: 2 } placed { seconds: 60 }',
        {
            "labels": {"a": "b"},
            "lines": [{"sku": "pen", "count": 2}],
            "placed": "1970-01-01T00:01:00Z",
        },
    ),
    "Audit": ('who: "Zoë"', {"who": "Zoë"}),
    "Order.Line": ('sku: "pen" count: 2', {"sku": "pen", "count": 2}),
    "Order.Tax": ("rate: 25", {"rate": 25}),
}


@dataclass(frozen=True)
class Sample:
    format: str
    value: Json
    # What Serdes.java makes its object from, and how it describes that object.
    datum: Json
    described: Json
    type_flags: tuple[str, ...] = ()


def text(data: bytes) -> str:
    return base64.b64encode(data).decode()


@cache
def sample(name: str) -> Sample:
    """`AVRO`, `JSON`, or one of MESSAGES."""
    if name in MESSAGES:
        return protobuf_sample(name)
    schema, body = PERSON_JSON, io.BytesIO(json.dumps(PERSON).encode())
    if name == "AVRO":
        schema, body = PERSON_AVRO, io.BytesIO()
        fastavro.schemaless_writer(body, schema, PERSON)
    datum = {"format": name, "schema": json.dumps(schema), "body": text(body.getvalue())}
    return Sample(name, PERSON, datum, PERSON)


def protobuf_sample(name: str) -> Sample:
    source, value = MESSAGES[name]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "order.proto").write_text(ORDER_PROTO)
        protoc = ["protoc", "order.proto"]
        subprocess.run([*protoc, "--include_imports", "-oset"], cwd=folder, check=True)
        encode = [*protoc, f"--encode=shop.{name}"]
        body = text(subprocess.check_output(encode, cwd=folder, input=source.encode()))
        schema = text(Path(folder, "set").read_bytes())
    datum = {"format": "PROTOBUF", "schema": schema, "message": name, "body": body}
    described = {"message": f"shop.{name}", "body": body}
    return Sample("PROTOBUF", value, datum, described, ("-t", f"shop.{name}"))


@dataclass
class Serde:
    """A serializer's and a deserializer's class, with their settings, for one topic."""

    ask: Callable[..., Any]
    classes: tuple[str, str]
    config: Mapping[str, object]
    topic: str

    def write(self, sample: Sample) -> str:
        """A line in the `records` form."""
        return json.dumps(self._ask(self.classes[0], datum=sample.datum))

    def read(self, line: str | bytes) -> Any:
        return self._ask(self.classes[1], record=json.loads(line))

    def _ask(self, serde: str, **request: object) -> Any:
        return self.ask(serde=serde, config=self.config, topic=self.topic, **request)


@contextlib.contextmanager
def running(pom: str) -> Iterator[Callable[..., Any]]:
    with jvm.conversation(jvm.java(pom, "Serdes", program="serdes")) as ask:
        yield ask
