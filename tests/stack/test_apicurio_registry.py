"""`registry`, `diff -r` and `migrate` against a real Apicurio, through its Confluent API."""

import json
import urllib.request
import uuid

import pytest
from serdes import HOME, PERSON_JSON
from services.apicurio import Apicurio
from web import must

MONEY = 'syntax = "proto3";\npackage shop;\nmessage Money { int64 cents = 1; }\n'
PRICE = 'syntax = "proto3";\nimport "money.proto";\nmessage Price { shop.Money net = 1; }\n'


def person(*fields):
    fields = [{"name": "home", "type": "Home"}, *fields]
    return json.dumps({"type": "record", "name": "Person", "fields": fields})


AGE = {"name": "age", "type": "long", "default": 0}
NAME = {"name": "name", "type": "string", "default": ""}


@pytest.fixture(scope="module")
def apicurio(need):
    return need(Apicurio).ccompat


@pytest.fixture
def stem():
    return f"t{uuid.uuid4().hex[:12]}"


def fill(url, stem):
    """Three formats, references, a soft-deleted version and a level. Returns the last ID."""

    def register(name, schema, kind="AVRO", **references):
        uses = [
            {"name": key, "subject": f"{stem}-{it}", "version": 1} for key, it in references.items()
        ]
        body = {"schema": schema, "schemaType": kind, "references": uses}
        return must("POST", f"{url}/subjects/{stem}-{name}/versions", body)["id"]

    register("money", MONEY, "PROTOBUF")
    register("price", PRICE, "PROTOBUF", **{"money.proto": "money"})
    register("json", json.dumps(PERSON_JSON), "JSON")
    register("home", json.dumps(HOME))
    ids = [register("person", person(*it), Home="home") for it in [[], [NAME], [AGE]]]
    must("DELETE", f"{url}/subjects/{stem}-person/versions/2")
    must("PUT", f"{url}/config/{stem}-person", {"compatibility": "FULL"})
    return ids[-1]


def holdings(url, stem):
    found = {"level": must("GET", f"{url}/config/{stem}-person")["compatibilityLevel"]}
    for name in ["money", "price", "json", "home", "person"]:
        versions = f"{url}/subjects/{stem}-{name}/versions"
        for number in must("GET", f"{versions}?deleted=true"):
            version = must("GET", f"{versions}/{number}?deleted=true")
            is_live = number in must("GET", versions)
            text = "".join(version["schema"].split())
            found[name, number] = (text, version.get("references") or [], is_live)
    return found


def test_subjects_are_listed_and_shown(wirelens, apicurio, stem):
    id = fill(apicurio, stem)
    assert f"{stem}-price\n".encode() in wirelens("registry", "list", "-r", apicurio).stdout
    table = wirelens("registry", "list", "-r", apicurio, f"{stem}-person", "--deleted").stdout
    rows = [line.split() for line in table.decode().splitlines()[1:]]
    assert [(row[0], row[3]) for row in rows] == [("1", "live"), ("2", "deleted"), ("3", "live")]
    for which in [(f"{stem}-person",), ("--id", id)]:
        shown = wirelens("registry", "show", "-r", apicurio, *which, "--raw").stdout
        assert json.loads(shown) == json.loads(person(AGE))
    for missing in [(f"{stem}-nobody",), (f"{stem}-person@9",), ("--id", 999999)]:
        wirelens("registry", "show", "-r", apicurio, *missing, code=1)
    read = wirelens("decode", "-r", apicurio, "--hex", f"00{id:08x}084f736c6f0e").stdout
    assert json.loads(read) == {"home": {"city": "Oslo"}, "age": 7}


@pytest.mark.parametrize("field", [NAME, {"name": "name", "type": "string"}, AGE | {"type": "int"}])
def test_diff_says_what_the_server_does(wirelens, apicurio, stem, tmp_path, field):
    versions = f"{apicurio}/subjects/{stem}/versions"
    old, new = ({"type": "record", "name": "P", "fields": [it]} for it in [AGE, field])
    must("POST", versions, {"schema": json.dumps(old)})
    must("PUT", f"{apicurio}/config/{stem}", {"compatibility": "FULL"})
    (tmp_path / "new.avsc").write_text(json.dumps(new))
    check = f"{apicurio}/compatibility/subjects/{stem}/versions/latest"
    is_compatible = must("POST", check, {"schema": json.dumps(new)})["is_compatible"]
    assert is_compatible == (field == NAME)
    wirelens("diff", "-r", apicurio, stem, "new.avsc", code=0 if is_compatible else 1)


def test_subjects_move_out(wirelens, apicurio, registry, stem):
    id = fill(apicurio, stem)
    wirelens("migrate", apicurio, registry, "--subject", f"{stem}-*", "--apply")
    assert holdings(registry, stem) == holdings(apicurio, stem)
    assert must("GET", f"{registry}/subjects/{stem}-person/versions/3")["id"] == id


def test_a_soft_deleted_subject_moves_out_and_back(wirelens, apicurio, registry, stem):
    id = must("POST", f"{apicurio}/subjects/{stem}/versions", {"schema": json.dumps(HOME)})["id"]
    must("DELETE", f"{apicurio}/subjects/{stem}")
    wirelens("migrate", apicurio, registry, "--subject", stem, "--apply")
    assert must("GET", f"{registry}/subjects") == []
    assert json.loads(must("GET", f"{registry}/schemas/ids/{id}")["schema"]) == HOME
    back = ("--subject", stem, "--rename", f"{stem}={stem}-back", "--ids", "remap", "--apply")
    wirelens("migrate", registry, apicurio, *back)
    assert f"{stem}-back" not in must("GET", f"{apicurio}/subjects")
    assert must("GET", f"{apicurio}/subjects/{stem}-back/versions?deleted=true") == [1]


def test_subjects_move_in(wirelens, apicurio, registry, stem):
    id = fill(registry, stem)
    must("PUT", f"{registry}/config", {"compatibility": "NONE"})
    wirelens("migrate", registry, apicurio, "--apply", code=1)
    wirelens("migrate", registry, apicurio, "--ids", "remap", "--apply")
    assert holdings(apicurio, stem) == holdings(registry, stem)
    record = ("--hex", f"00{id:08x}084f736c6f0e", "--write", "raw")
    moved = wirelens("prefix", "rewrite", "--id-map", "wirelens-ids.json", *record).stdout
    assert json.loads(wirelens("decode", "-r", apicurio, stdin=moved).stdout)["age"] == 7
    again = wirelens("migrate", registry, apicurio, "--ids", "remap", "--apply").stdout
    assert b"0 versions created" in again


def add(server, group, artifact, version, schema):
    """A version by Apicurio's own API. Returns its URL."""
    artifacts = f"{server.native}/groups/{group}/artifacts"
    headers = {
        "Content-Type": "application/json",
        "X-Registry-ArtifactId": artifact,
        "X-Registry-ArtifactType": "AVRO",
        "X-Registry-Version": version,
    }
    request = urllib.request.Request(
        f"{artifacts}?ifExists=UPDATE", json.dumps(schema).encode(), headers
    )
    urllib.request.urlopen(request).close()
    return f"{artifacts}/{artifact}/versions/{version}"


def losses(done):
    return [(it["loss"], it["message"]) for it in json.loads(done.stdout)["plan"]["losses"]]


def test_what_its_confluent_api_hides_is_named(wirelens, need, apicurio, stem):
    server = need(Apicurio)
    add(server, stem, f"{stem}-grouped", "1", HOME)
    first = add(server, "default", stem, "1", HOME | {"doc": 'A "home".'})
    add(server, "default", stem, "7", HOME)
    move = ("migrate", apicurio, "backup", "--report", "json", "--subject")
    wirelens(*move, stem, "--apply")
    assert (
        json.loads(wirelens("registry", "show", "-r", "backup", f"{stem}@7", "--raw").stdout)
        == HOME
    )

    must("PUT", f"{first}/meta", {"labels": ["pii"]})
    must(
        "POST",
        f"{server.native}/groups/default/artifacts/{stem}/rules",
        {"type": "VALIDITY", "config": "FULL"},
    )
    *extras, (kind, why) = losses(wirelens(*move, f"{stem}*", code=1))
    assert extras == [
        ("extras", "its VALIDITY rule"),
        ("extras", "the title, description or labels of version 1"),
    ]
    assert kind == "unlisted" and f"in the group {stem}" in why


def test_more_subjects_than_its_confluent_api_lists(wirelens, need, apicurio, stem):
    server, names = need(Apicurio), {f"{stem}-{n}" for n in range(1001)}
    for name in names:
        add(server, "default", name, "1", "int")
    listed = wirelens("registry", "list", "-r", apicurio).stdout.decode().split()
    assert len(must("GET", f"{apicurio}/subjects")) <= 1000
    for name in names:
        must("DELETE", f"{server.native}/groups/default/artifacts/{name}")
    assert names <= set(listed)


def test_its_own_api_is_a_source_and_no_target(wirelens, need, apicurio, registry, stem):
    fill(apicurio, stem)
    own = f"apicurio+{need(Apicurio).native}"
    chosen = ("--subject", f"{stem}-*", "--allow-loss", "extras")
    wirelens("migrate", own, registry, *chosen, "--apply")
    assert holdings(registry, stem) == holdings(apicurio, stem)
    versions = must(
        "GET", f"{need(Apicurio).native}/groups/default/artifacts/{stem}-person/versions"
    )
    for version, fields in zip(versions["versions"], [[], [NAME], [AGE]], strict=True):
        for ids in ["global", "content"]:
            which = ("-r", f"{own}?ids={ids}", "--id", version[f"{ids}Id"], "--raw")
            assert json.loads(wirelens("registry", "show", *which).stdout) == json.loads(
                person(*fields)
            )
    assert b"/apis/ccompat/v7" in wirelens("migrate", registry, own, code=2).stderr
    root = f"apicurio+{need(Apicurio).url}"
    assert b"/apis/registry/v2" in wirelens("registry", "list", "-r", root, code=2).stderr
