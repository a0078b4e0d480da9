"""Apicurio's Java serdes of both generations, with the real server as their registry."""

import json
import uuid

import pytest
import serdes
from serdes import Serde, sample
from services.apicurio import Apicurio

RECORDS = ("--read", "records")
PACKAGE = "io.apicurio.registry.serde"
HANDLERS = {
    (2, "short"): "Legacy4ByteIdHandler",
    (2, "long"): "DefaultIdHandler",
    (3, "short"): "Default4ByteIdHandler",
    (3, "long"): "Legacy8ByteIdHandler",
}
# Where a serde puts a content ID, and the flags that say the same.
PLACES = {
    "short": ("apicurio", "prefix"),
    "long": ("apicurio-long", "prefix"),
    "header": ("apicurio", "header"),
}


@pytest.fixture(scope="module")
def server(need):
    return need(Apicurio)


@pytest.fixture(scope="module", params=[2, 3])
def generation(request):
    with serdes.running(f"apicurio-{request.param}") as ask:
        yield request.param, ask


@pytest.fixture
def serde(server, generation):
    number, ask = generation
    topic = f"t-{uuid.uuid4().hex[:12]}"

    def make(sample, place, **settings):
        stem = f"{PACKAGE}.{sample.format.lower()}.{sample.format.title()}Kafka"
        config = {
            "url": server.native,
            "auto-register": True,
            "use-id": "contentId",
            "headers.enabled": place == "header",
            "id-handler": f"{PACKAGE}.{HANDLERS[number, 'long' if place == 'long' else 'short']}",
        }
        config = {f"apicurio.registry.{key}": it for key, it in (config | settings).items()}
        return Serde(ask, (f"{stem}Serializer", f"{stem}Deserializer"), config, topic)

    return make


@pytest.fixture
def decode(wirelens, server):
    def run(record):
        done = wirelens("decode", "-r", server.ccompat, *RECORDS, "--meta", stdin=record)
        assert done.stderr == b""
        return json.loads(done.stdout)

    return run


def without_class(record):
    """The header names the writer's class, and Apicurio 3 cannot load a DynamicMessage by it."""
    record = json.loads(record)
    headers = [it for it in record["headers"] if not it["key"].endswith(".msgType")]
    return json.dumps(record | {"headers": headers})


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", ["AVRO", "Order", "Audit"])
def test_each_reads_what_the_other_writes(wirelens, server, serde, decode, name, place):
    datum = sample(name)
    theirs = serde(datum, place)
    read = decode(theirs.write(datum))
    assert read["value"] == datum.value

    kind, where = PLACES[place]
    flags = ("--id", read["schema_id"], "--prefix", kind, "--place", where, *datum.type_flags)
    value = json.dumps(datum.value)
    ours = wirelens("encode", "-r", server.ccompat, *flags, "--write", "records", stdin=value)
    assert theirs.read(ours.stdout) == datum.described


@pytest.mark.parametrize(
    ("old", "new"), [(old, new) for old in PLACES for new in PLACES if old != new]
)
@pytest.mark.parametrize("name", ["AVRO", "Audit"])
def test_a_rewritten_record_is_read(wirelens, server, serde, decode, name, old, new):
    datum = sample(name)
    record = without_class(serde(datum, old).write(datum))
    id, (kind, where) = decode(record)["schema_id"], PLACES[new]
    flags = ("-r", server.ccompat, "--id", f"{id}={id}", "--to", kind, "--place", where)
    moved = wirelens("prefix", "rewrite", *RECORDS, *flags, stdin=record).stdout
    assert serde(datum, new).read(moved) == datum.described


@pytest.mark.parametrize("place", PLACES)
def test_avro_in_its_json_encoding_is_shown_as_written(wirelens, server, serde, place):
    datum = sample("AVRO")
    theirs = serde(datum, place, **{"avro.encoding": "JSON"})
    record = theirs.write(datum)
    flags = ("-r", server.ccompat, *RECORDS)
    # Only a header says that it is JSON.
    if place != "header":
        hint = wirelens("decode", *flags, stdin=record, code=1).stderr
        assert b"-f json, and no -s or -r" in hint
        flags = ("-f", "json", *RECORDS)
    read = json.loads(wirelens("decode", *flags, "--meta", stdin=record).stdout)
    assert read["value"] == datum.value | {"age": {"long": 36}}

    same = "{schema_id}={schema_id}".format(**read)
    moved = wirelens("prefix", "rewrite", *flags, "--id", same, stdin=record).stdout
    assert theirs.read(moved) == datum.described


@pytest.mark.parametrize("place", ["header", "long"])
@pytest.mark.parametrize("name", ["AVRO", "Audit"])
def test_global_ids_both_ways(wirelens, server, serde, name, place):
    datum = sample(name)
    theirs = serde(datum, place, **{"use-id": "globalId"})
    own = ("-r", f"apicurio+{server.native}?ids=global")
    done = wirelens("decode", *own, *RECORDS, "--meta", stdin=theirs.write(datum))
    read = json.loads(done.stdout)
    assert read["value"] == datum.value

    where = ("--prefix", "apicurio-long", "--place", PLACES[place][1], "--write", "records")
    flags = (*own, "--id", read["schema_id"], *where, *datum.type_flags)
    ours = wirelens("encode", *flags, stdin=json.dumps(datum.value))
    assert theirs.read(ours.stdout) == datum.described
