"""Avro's and Thrift's Java libraries and Pulsar's Java client as the judges of what we read."""

import copy
import json
import os
import random
import struct
import subprocess
from datetime import datetime, time

import jvm
import pytest
from peers.evolution import avro, thrift
from product import BINARY
from pulsar_listener import SCHEMA_VERSION, listening, stored, stream

PAIRS = int(os.environ.get("PAIRS", "60"))
# Each Thrift schema has to go through two compilers.
THRIFT_PAIRS = PAIRS // 5


@pytest.fixture(scope="module")
def java():
    with jvm.conversation(jvm.java("oracles", "Oracles")) as ask:
        yield ask


@pytest.fixture
def run(tmp_path):
    """Runs a command on payloads in hex, whether or not it finds fault, and gives its JSON."""

    def lines(*args, payloads=()):
        reads = ["--read", "hex", "--prefix", "none"] if payloads else []
        text = "".join(f"{payload}\n" for payload in payloads)
        done = subprocess.run(
            [BINARY, *args, *reads], input=text, capture_output=True, text=True, check=False
        )
        assert done.returncode in (0, 1), done.stderr
        return [json.loads(line) for line in done.stdout.split("\n")[:-1]]

    return lines


def changed_pair(language, seed, folder):
    rng = random.Random(seed)
    old = language.generate(rng)
    new = copy.deepcopy(old)
    for _ in range(rng.choice([1, 2, 3])):
        language.change(new, rng)
    files = [folder / f"{side}{seed}.{language.EXTENSION}" for side in ["old", "new"]]
    for file, schema in zip(files, [old, new], strict=True):
        file.write_text(language.spell(schema))
    return files


def witnesses(run, old, new):
    (report,) = run("diff", old, new, "--report", "json")
    breaking = (it for it in report["findings"] if it["severity"] == "breaking")
    return [it["witness"] for it in breaking if it["witness"]]


def rounded(value):
    """Java and we may print different digits for one 32-bit float."""
    match value:
        case dict():
            return {name: rounded(it) for name, it in value.items()}
        case list():
            return [rounded(it) for it in value]
        case float() if abs(value) < 3e38:
            return struct.unpack("f", struct.pack("f", value))[0]
    return value


def test_avro_resolves_as_java_does(java, run, tmp_path):
    read = refused = proven = 0
    for seed in range(PAIRS):
        old, new = changed_pair(avro, seed, tmp_path)
        shown = [it["hex"] for it in witnesses(run, old, new)]
        payloads = [*shown, *java(do="avro-random", schema=old.read_text(), count=8)]
        payloads = [payload for payload in payloads if payload]
        for reader in [old, new] if payloads else []:
            schemas = {"writer": old.read_text(), "reader": reader.read_text()}
            theirs = java(do="avro-read", payloads=payloads, **schemas)
            flags = ["-s", old, "--reader-schema", reader, "--json", "spec", "--meta"]
            ours = {it["record"]: it["value"] for it in run("decode", *flags, payloads=payloads)}
            for number, (payload, answer) in enumerate(zip(payloads, theirs, strict=True), 1):
                # Java replaces bytes that are not UTF-8, where we report them.
                if "refused" in answer or ("\ufffd" in answer["json"] and number not in ours):
                    assert number not in ours, (seed, payload, answer)
                    refused += 1
                    proven += payload in shown
                else:
                    expected = rounded(json.loads(answer["json"]))
                    assert rounded(ours.get(number, "refused")) == expected, (seed, payload)
                    assert reader == old or payload not in shown, (seed, "Java reads a witness")
                    read += 1
    assert read > 5 * PAIRS and refused > PAIRS and proven > PAIRS / 6


DECIMAL = {"type": "bytes", "logicalType": "decimal", "precision": 40, "scale": 4}


@pytest.mark.parametrize(
    ("schema", "payloads", "parse"),
    [
        (DECIMAL, ["0200", "04ff6a", "22" + "01" + "00" * 16], str),
        ({"type": "bytes", "logicalType": "big-decimal"}, ["0804303904"], str),
        ({"type": "fixed", "name": "U", "size": 16, "logicalType": "uuid"}, ["a1" * 16], str),
        ({"type": "int", "logicalType": "date"}, ["01", "98b402"], str),
        ({"type": "int", "logicalType": "time-millis"}, ["fe8f9b29"], time.fromisoformat),
        ({"type": "long", "logicalType": "time-micros"}, ["feffffff7f"], time.fromisoformat),
        *(
            ({"type": "long", "logicalType": name}, ["01", "dcec86829963"], datetime.fromisoformat)
            for zone in ["", "local-"]
            for name in [f"{zone}timestamp-millis", f"{zone}timestamp-micros"]
        ),
    ],
)
def test_logical_values_are_javas(java, run, tmp_path, schema, payloads, parse):
    (file := tmp_path / "a.avsc").write_text(json.dumps(schema))
    theirs = [java(do="avro-logical", schema=json.dumps(schema), payload=it) for it in payloads]
    ours = run("decode", "-s", file, payloads=payloads)
    assert list(map(parse, ours)) == list(map(parse, theirs))


def test_a_decimal_of_no_bytes_is_refused_by_both(java, wirelens, tmp_path):
    (tmp_path / "a.avsc").write_text(json.dumps(DECIMAL))
    with pytest.raises(RuntimeError, match="Zero length BigInteger"):
        java(do="avro-logical", schema=json.dumps(DECIMAL), payload="00")
    assert b"no bytes" in wirelens("decode", "-s", "a.avsc", "--hex", "00", code=1).stderr


def generated(file):
    (folder := file.with_suffix(".classes")).mkdir()
    options = "java:generated_annotations=suppress"
    subprocess.run(["thrift", "-nowarn", "--gen", options, "-out", folder, file], check=True)
    return str(folder)


def test_thrift_reads_and_refuses_as_java_does(java, run, tmp_path):
    read = harmed = 0
    for seed in range(THRIFT_PAIRS):
        old, new = changed_pair(thrift, seed, tmp_path)
        classes, rng, peer = [generated(old), generated(new)], random.Random(seed), thrift.Peer(old)
        cases = [(it["type"], it["hex"], True) for it in witnesses(run, old, new)]
        cases += [("Root", it.hex(), False) for it in {peer.payload(rng) for _ in range(5)}]
        for root, payload, is_witness in cases:
            asked = [{"folder": it, "type": root, "payload": payload} for it in classes]
            written, got = (java(do="thrift-read", **it) for it in asked)
            compact = java(do="thrift-compact", **asked[0])
            flags = ["-s", old, "-t", root]
            for protocol, theirs in [("binary", written | asked[0]), ("compact", compact)]:
                ours = run(
                    "decode", *flags, "-f", f"thrift-{protocol}", payloads=[theirs["payload"]]
                )
                assert ours == [theirs["value"]], (seed, protocol, theirs)
            flags += ["-f", "thrift-binary", "--reader-schema", new, "--report", "json"]
            (report,) = run("scan", *flags, payloads=[payload])
            if "refused" in got:
                assert report["unreadable"], (seed, payload, got)
            if is_witness or report["unreadable"] or report["altered"]:
                assert got != written, (seed, payload, "Java loses nothing")
                assert report["unreadable"] or report["altered"], (seed, payload, got)
                harmed += 1
            read += 1
    assert read > 2 * THRIFT_PAIRS and harmed > THRIFT_PAIRS / 3


def produced(java, wirelens, tmp_path, **request):
    """What we read of the Java client's frames, as sent and as stored."""
    with listening() as (url, frames):
        definition = java(do="pulsar-produce", url=url, count=5, **request)
    file = {"type": request["schema"], "schema": definition, "properties": {}}
    (tmp_path / "schema.json").write_text(json.dumps(file))
    for data in [stream(frames), b"".join(stored(frames))]:
        done = wirelens("decode", "--read", "pulsar", "-s", "schema.json", "--meta", stdin=data)
        yield [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("batch", [0, 4])
@pytest.mark.parametrize("codec", ["NONE", "LZ4", "ZLIB", "ZSTD", "SNAPPY"])
def test_frames_of_pulsars_java_client_decode(java, wirelens, tmp_path, codec, batch):
    expected = [(f"key {n}", {"id": n, "note": "Zoë " * n * 30}) for n in range(5)]
    for lines in produced(java, wirelens, tmp_path, schema="AVRO", codec=codec, batch=batch):
        assert [(it["key"], it["value"]) for it in lines] == [*expected, ("gone", None)]
        assert lines[1]["headers"] == [{"key": "n", "value": "1"}]
        assert lines[1]["schema_version"] == SCHEMA_VERSION and lines[-1]["tombstone"]


def test_what_jackson_writes_keeps_to_its_pulsar_json_schema(java, wirelens, tmp_path):
    for lines in produced(java, wirelens, tmp_path, schema="JSON", codec="NONE", batch=0):
        assert (lines[0]["value"]["price"], lines[0]["value"]["paid"]) == (12.5, True)
    wrong = json.dumps(lines[0]["value"] | {"id": "seven"})
    assert b"id: expected" in wirelens("decode", "-s", "schema.json", stdin=wrong, code=1).stderr
