"""One script of requests, whose answers must be the same from a fake and from the real server."""

import json
import uuid

from product import fake_registry
from services.apicurio import Apicurio
from services.pulsar import Pulsar
from web import call


def record(*names, **members):
    fields = [{"name": name, "type": "string", "default": ""} for name in names]
    schema = {"type": "record", "name": "R", "fields": [{"name": "n", "type": "long"}, *fields]}
    return json.dumps(schema | members, separators=(",", ":"))


def enum(**members):
    return json.dumps({"type": "enum", "name": "E", "symbols": ["A", "B"]} | members)


BREAKING = record(fields=[{"name": "other", "type": "string"}])


def answers(base, script, gist):
    lines = []
    for method, path, *body in script:
        status, reply = call(method, f"{base}/{path}", *body)
        lines.append(f"{len(lines)} {method} {path}: {status} {json.dumps(gist(status, reply))}")
    return lines


def test_pulsar(need):
    broker, name = need(Pulsar), f"t-{uuid.uuid4().hex[:12]}"
    broker.admin("PUT", f"persistent/public/default/{name}")
    topic, enums = (f"schemas/public/default/{name}{end}" for end in ["", "-enum"])
    level = f"persistent/public/default/{name}/schemaCompatibilityStrategy"

    def upload(schema, kind="AVRO", to=topic, **properties):
        return "POST", f"{to}/schema", {"type": kind, "schema": schema, "properties": properties}

    script = [
        ("GET", f"{topic}/schemas"),
        ("GET", f"{topic}/schema/0"),
        upload(record(), owner="billing"),
        upload(record(), owner="another"),
        upload(record(doc="A record.")),
        upload(record(aliases=["Q"])),
        upload(record(custom="kept")),
        upload(enum(), to=enums),
        upload(enum(default="A"), to=enums),
        upload(record("a")),
        upload(BREAKING),
        upload("{"),
        upload(record(), "JSON"),
        upload("", "STRING"),
        ("GET", "namespaces/public/default/schemaCompatibilityStrategy"),
        ("GET", "namespaces/public/default/schemaAutoUpdateCompatibilityStrategy"),
        ("GET", level),
        ("PUT", level, "ALWAYS_INCOMPATIBLE"),
        upload(record("a", "b")),
        upload(record("a")),
        ("PUT", level, "ALWAYS_COMPATIBLE"),
        ("GET", level),
        upload(BREAKING),
        upload("", "STRING"),
        ("DELETE", level),
        ("GET", level),
        ("GET", f"{topic}/schema/1"),
        ("GET", f"{topic}/schema/9"),
        ("GET", f"{topic}/schemas"),
        ("GET", "namespaces/public/missing/topics"),
    ]

    def gist(status, reply):
        if status >= 300 or not isinstance(reply, dict):
            return reply if status < 300 else None
        versions = reply.get("getSchemaResponses", [reply])
        return [
            [it.get(key) for key in ["version", "type", "data", "properties"]] for it in versions
        ]

    with fake_registry("--pulsar") as fake:
        real = f"http://{broker.address('admin')}"
        ours, theirs = (answers(f"{url}/admin/v2", script, gist) for url in [fake, real])
    assert ours == theirs


def test_apicurios_confluent_api(need):
    name = f"t-{uuid.uuid4().hex[:12]}"
    subject, level = f"subjects/{name}", f"config/{name}"

    def register(schema, to=subject, **members):
        return "POST", f"{to}/versions", {"schema": schema} | members

    uses = json.dumps(["null", "R"], separators=(",", ":"))
    reference = {"name": "R", "subject": name, "version": 1}
    script = [
        ("GET", "contexts"),
        ("GET", "config"),
        ("GET", f"{subject}/versions"),
        ("GET", f"{subject}/versions/1"),
        ("GET", "schemas/ids/999999"),
        register(record(), id=999999, version=7),
        register(record()),
        register(record(), f"{subject}-twin"),
        register(record("a"), metadata={"properties": {"owner": "billing"}}),
        register("{"),
        register(uses, f"{subject}-user", references=[reference]),
        ("GET", f"{subject}-user/versions/1"),
        ("GET", f"{subject}/versions"),
        ("GET", f"{subject}/versions/latest"),
        ("GET", f"{subject}/versions/9"),
        ("POST", subject, {"schema": record("a")}),
        ("POST", subject, {"schema": record("z")}),
        ("GET", level),
        ("GET", f"{level}?defaultToGlobal=true"),
        ("PUT", level, {"compatibility": "FULL"}),
        ("GET", level),
        register(BREAKING),
        ("PUT", level, {"compatibility": "NONE"}),
        ("GET", level),
        register(BREAKING),
        ("DELETE", f"{subject}/versions/2"),
        ("GET", f"{subject}/versions"),
        ("GET", f"{subject}/versions?deleted=true"),
        ("GET", f"{subject}/versions/2"),
        ("GET", f"{subject}/versions/2?deleted=true"),
        ("DELETE", f"{subject}/versions/1"),
        ("DELETE", f"{subject}-twin"),
        ("GET", f"{subject}-twin/versions"),
        ("GET", f"{subject}-twin/versions?deleted=true"),
        ("GET", f"{subject}-twin/versions/1?deleted=true"),
    ]

    def run(base):
        ids = []

        def gist(status, reply):
            if status >= 300:
                return reply["error_code"]
            if not isinstance(reply, dict):
                return reply
            # The real server has issued other IDs before.
            if "id" in reply:
                ids.append(reply["id"])
                reply["id"] = ids.index(reply["id"])
            return {
                key: reply[key] for key in sorted(reply) if reply[key] not in ([], None, "AVRO")
            }

        return answers(base, script, gist)

    with fake_registry("--manner", "apicurio") as fake:
        ours, theirs = run(f"{fake}/apis/ccompat/v7"), run(need(Apicurio).ccompat)
    assert ours == theirs
