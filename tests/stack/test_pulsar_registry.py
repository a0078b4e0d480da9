"""`registry`, `diff -r` and `migrate` against the schema API of a real Pulsar."""

import json
import uuid

import pytest
from services.pulsar import Pulsar, token
from services.security import certificates
from web import must

AGE = {"name": "age", "type": "long", "default": 0}
LEVEL = "schemaCompatibilityStrategy"


def record(*fields, **members):
    fields = [{"name": "name", "type": "string"}, *fields]
    return {"type": "record", "name": "User", "fields": fields} | members


KEY_VALUE = {
    "kv.encoding.type": "INLINE",
    "key.schema.name": "String",
    "key.schema.type": "STRING",
    "key.schema.properties": "{}",
    "value.schema.name": "User",
    "value.schema.type": "AVRO",
    "value.schema.properties": "{}",
}


class Namespace:
    def __init__(self, broker):
        self.admin, self.name = broker.admin, f"public/n-{uuid.uuid4().hex[:12]}"
        self.admin("PUT", f"namespaces/{self.name}")
        self.url = f"pulsar+http://{broker.address('admin')}/{self.name}"

    def make(self, *topics):
        for topic in topics:
            self.admin("PUT", f"persistent/{self.name}/{topic}")

    def upload(self, topic, schema, kind="AVRO", properties=None):
        text = json.dumps(schema) if schema else ""
        body = {"type": kind, "schema": text, "properties": properties or {}}
        return self.admin("POST", f"schemas/{self.name}/{topic}/schema", body)["version"]["version"]

    def history(self, topic):
        versions = self.admin("GET", f"schemas/{self.name}/{topic}/schemas")["getSchemaResponses"]
        return [(it["type"], json.loads(it["data"] or "0"), it["properties"]) for it in versions]

    def level(self, topic, *new):
        return self.admin("PUT" if new else "GET", f"persistent/{self.name}/{topic}/{LEVEL}", *new)


@pytest.fixture(scope="module")
def broker(need):
    return need(Pulsar)


TOPICS = ["avro", "json", "pairs", "text"]


@pytest.fixture(scope="module")
def source(broker):
    source = Namespace(broker)
    source.make(*TOPICS)
    source.level("avro", "ALWAYS_COMPATIBLE")
    for schema in [record(), record(AGE), record({"name": "id", "type": "long"})]:
        source.upload("avro", schema, properties={"owner": "billing"})
    source.level("avro", "BACKWARD")
    source.upload("json", record(), "JSON")
    source.upload("pairs", {"key": "", "value": record()}, "KEY_VALUE", KEY_VALUE)
    source.upload("text", None, "STRING")
    return source


@pytest.fixture(scope="module")
def scratch(broker):
    return Namespace(broker)


@pytest.fixture
def target(broker):
    return Namespace(broker)


def test_topics_are_listed_and_shown(wirelens, source):
    assert wirelens("registry", "list", "-r", source.url).stdout.decode().split()[1:] == TOPICS
    shown = wirelens("registry", "show", "-r", source.url, "avro@1", "--raw").stdout
    assert json.loads(shown) == record(AGE)
    for missing in ["avro@9", "nobody"]:
        wirelens("registry", "show", "-r", source.url, missing, code=1)


@pytest.mark.parametrize(
    ("topic", "payload", "value"),
    [
        ("avro", b"\x04Bo", {"name": "Bo"}),
        ("json", b'{"name":"Bo"}', {"name": "Bo"}),
        ("pairs", b"\0\0\0\1k\0\0\0\3\x04Bo", {"key": "k", "value": {"name": "Bo"}}),
        ("text", "Zoë".encode(), "Zoë"),
    ],
)
def test_each_type_is_read(wirelens, source, topic, payload, value):
    read = wirelens("decode", "-r", source.url, "-s", f"{topic}@0", stdin=payload).stdout
    assert json.loads(read) == value


@pytest.mark.parametrize(
    ("level", "code"), [(None, 1), ("BACKWARD", 1), ("FORWARD", 0), ("ALWAYS_INCOMPATIBLE", 2)]
)
def test_diff_says_what_the_broker_does(wirelens, scratch, tmp_path, level, code):
    space, topic = scratch, f"t-{uuid.uuid4().hex[:12]}"
    space.make(topic)
    space.upload(topic, record())
    if level:
        space.level(topic, level)
    new = record({"name": "id", "type": "long"})
    (tmp_path / "new.avsc").write_text(json.dumps(new))
    wirelens("diff", "-r", space.url, topic, "new.avsc", code=code)
    if code == 0:
        assert space.upload(topic, new) == 1
    else:
        with pytest.raises(OSError, match="409"):
            space.upload(topic, new)


def test_every_type_and_level_moves_through_a_folder(wirelens, source, target):
    target.make(*TOPICS)
    wirelens("migrate", source.url, "backup", "--apply")
    wirelens("migrate", "backup", target.url, "--ids", "remap", "--apply")
    assert [target.history(it) for it in TOPICS] == [source.history(it) for it in TOPICS]
    # A folder has each subject's level as its own.
    assert [target.level(it) for it in TOPICS] == ["BACKWARD", "FULL", "FULL", "FULL"]


def test_schemas_arrive_before_their_topics(wirelens, source, target):
    move = ("migrate", source.url, target.url, "--ids", "remap", "--exclude", "avro")
    wirelens(*move, "--apply")
    assert target.history("pairs") == source.history("pairs")
    assert b"0 versions created" in wirelens(*move, "--apply").stdout


def test_versions_that_differ_only_in_docs_are_a_loss(wirelens, registry, target):
    for schema in [record(), record(doc="Someone."), record(custom="kept")]:
        must("POST", f"{registry}/subjects/users/versions", {"schema": json.dumps(schema)})
    must("PUT", f"{registry}/config", {"compatibility": "FULL"})
    move = ("migrate", registry, target.url, "--ids", "remap", "--apply")
    assert b"--allow-loss extras" in wirelens(*move, code=1).stderr
    assert target.history("users") == []
    wirelens(*move, "--allow-loss", "extras")
    assert [schema.get("custom") for _, schema, _ in target.history("users")] == [None, "kept"]


def test_numbers_go_on_after_a_deletion(wirelens, target):
    target.make("users")
    target.upload("users", record())
    target.admin("DELETE", f"schemas/{target.name}/users/schema")
    wirelens("registry", "show", "-r", target.url, "users", code=1)
    number = target.upload("users", record(AGE))
    table = wirelens("registry", "list", "-r", target.url, "users").stdout.decode()
    assert [row.split()[0] for row in table.splitlines()[1:]] == [str(number)] == ["2"]
    wirelens("migrate", target.url, "backup", "--apply")
    shown = wirelens("registry", "show", "-r", "backup", "users@2", "--raw").stdout
    assert json.loads(shown) == record(AGE)


def test_the_plan_asks_the_broker_what_it_would_refuse(wirelens, registry, target):
    target.make("users")
    target.upload("users", record())
    breaking = record({"name": "id", "type": "long"})
    must("POST", f"{registry}/subjects/users/versions", {"schema": json.dumps(breaking)})
    must("PUT", f"{registry}/config", {"compatibility": "FULL"})
    move = ("migrate", registry, target.url, "--ids", "remap", "-Xretries.wait.ms=1")
    assert b"--allow-loss target-level" in wirelens(*move, code=1).stderr
    wirelens(*move, "--apply", "--allow-loss", "target-level")
    assert [schema for _, schema, _ in target.history("users")] == [record(), breaking]
    assert target.level("users") is None


def test_a_refusal_has_the_brokers_reason(wirelens, registry, target):
    """The second version is judged only once the first is there, and no level can be set."""
    must("PUT", f"{registry}/config", {"compatibility": "NONE"})
    for schema in [record(), record({"name": "id", "type": "long"})]:
        must("POST", f"{registry}/subjects/users/versions", {"schema": json.dumps(schema)})
    must("PUT", f"{registry}/config", {"compatibility": "FULL"})
    done = wirelens("migrate", registry, target.url, "--ids", "remap", "--apply", code=2)
    assert b"with strategy FULL" in done.stderr


def test_levels_that_no_namespace_sets(wirelens, broker, tmp_path):
    """The broker's, also for a user who may not read its configuration, and a non-persistent topic's."""
    tenant = f"t-{uuid.uuid4().hex[:12]}"
    broker.admin(
        "PUT", f"tenants/{tenant}", {"adminRoles": ["owner"], "allowedClusters": ["standalone"]}
    )
    broker.admin("PUT", f"namespaces/{tenant}/n")
    broker.admin("PUT", f"persistent/{tenant}/n/kept")
    broker.admin("PUT", f"non-persistent/{tenant}/n/fleeting/partitions", 1)
    broker.admin("PUT", f"non-persistent/{tenant}/n/fleeting/{LEVEL}", "FORWARD")
    for topic in ["kept", "fleeting"]:
        body = {"type": "AVRO", "schema": json.dumps(record()), "properties": {}}
        broker.admin("POST", f"schemas/{tenant}/n/{topic}/schema", body)
    (tmp_path / "new.avsc").write_text(json.dumps(record(AGE)))
    url = f"pulsar+http://{broker.address('admin')}/{tenant}/n"
    for login in [[], [f"-Xbearer.auth.token={token('owner')}"]]:
        for topic, mode in [("kept", "full"), ("fleeting", "forward")]:
            done = wirelens("diff", "-r", url, topic, "new.avsc", "--report", "json", *login)
            assert json.loads(done.stdout)["mode"] == mode


def test_a_wrong_namespace_is_no_new_subject(wirelens, source, tmp_path):
    (tmp_path / "new.avsc").write_text(json.dumps(record()))
    done = wirelens("diff", "-r", f"{source.url}x", "avro", "new.avsc", "--allow-new", code=2)
    assert b"Namespace does not exist" in done.stderr


def test_client_conf_logs_in_only_where_it_says(wirelens, broker, source, tmp_path):
    service = f"https://{broker.address('admin-tls')}"
    url = f"pulsar+{service}/{source.name}"

    def show(role, url=url, named=f"webServiceUrl={service}/", code=0):
        (tmp_path / "token").write_text(token(role) + "\n")
        (tmp_path / "client.conf").write_text(
            f"{named}\ntlsTrustCertsFilePath={certificates() / 'ca.pem'}\n"
            "authPlugin=org.apache.pulsar.client.impl.auth.AuthenticationToken\n"
            f"authParams=file://{tmp_path}/token\n"
        )
        return wirelens(
            "registry", "show", "-F", "client.conf", "-r", url, "avro@0", "--raw", code=code
        )

    assert json.loads(show("admin").stdout) == record()
    # The broker turns the guest away, and lets in those who send no token.
    assert b"check the token" in show("guest", code=2).stderr
    show("guest", url=source.url)
    show("guest", named=f"brokerServiceUrl={broker.service_url}")
    assert b"certificate" in wirelens("registry", "list", "-r", url, code=2).stderr
