"""The verdicts of `diff` against real readers, on the rules' fixtures and on random changes.

PAIRS sets how many random pairs each language gets.
"""

import copy
import json
import os
import random
import shutil
import subprocess
from decimal import Decimal
from pathlib import Path

import pytest
from evolution import avro, json_schema, protobuf, thrift
from product import BINARY

RULES = Path(__file__).resolve().parents[2] / "fixtures/rules"
LANGUAGES = {it.EXTENSION: it for it in [avro, protobuf, thrift, json_schema]}
PAIRS = int(os.environ.get("PAIRS", "150"))
VALUES = 40


def findings(old, new):
    command = [BINARY, "diff", old, new, "--mode", "full", "--report", "json"]
    command += ["--deny", "property-in-open-object"]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["findings"]


def fixture_pair(rule, folder):
    """The two peers, and the payload and type of the rule's backward witness."""
    old, new = (
        Path(shutil.copy(next(RULES.glob(f"{rule}/{it}.*")), folder)) for it in ["old", "new"]
    )
    (witness,) = (
        it["witness"]
        for it in findings(old, new)
        if (it["rule"], it["direction"]) == (rule, "backward")
    )
    language = LANGUAGES[old.suffix[1:]]
    return language.Peer(old), language.Peer(new), bytes.fromhex(witness["hex"]), witness["type"]


@pytest.mark.parametrize(
    "rule",
    [
        "bytes-to-text",
        "constraint-tightened",
        "encoding-changed",
        "enum-value-refused",
        "fixed-size",
        "integer-range",
        "map-keys-collide",
        "name-mismatch",
        "number-moved",
        "one-of-overlap",
        "oneof-merged",
        "property-in-open-object",
        "property-not-allowed",
        "repeated-to-single",
        "required-field-missing",
        "type-mismatch",
        "union-branch-missing",
    ],
)
def test_a_real_reader_breaks_on_the_witness_of(rule, tmp_path):
    old, new, payload, type_name = fixture_pair(rule, tmp_path)
    assert old.keeps(old, payload, type_name)
    assert not new.keeps(old, payload, type_name)


def test_the_same_bytes_mean_another_value_under_another_scale_or_unit(tmp_path):
    """fastavro resolves by the writer's logical type, so each side reads the bytes alone."""
    old, new, payload, _ = fixture_pair("decimal-scale", tmp_path)
    assert old.read(payload)["total"] == new.read(payload)["total"] * 100 != Decimal(0)
    old, new, payload, _ = fixture_pair("unit-changed", tmp_path)
    assert [it.read(payload)["placed"].year for it in (old, new)] == [2023, 1970]


def random_pair(language, rng, folder):
    old = language.generate(rng)
    new = copy.deepcopy(old)
    for _ in range(rng.choice([1, 1, 2, 3])):
        language.change(new, rng)
    folder.mkdir()
    files = [folder / f"{side}.{language.EXTENSION}" for side in ["old", "new"]]
    for file, schema in zip(files, [old, new], strict=True):
        file.write_text(language.spell(schema))
    return files


def is_provable(language, finding):
    """Python's Thrift has only an enum's numbers, so it cannot see that they changed meaning."""
    return finding["witness"] and not (language is thrift and finding["path"].startswith("Kind."))


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_values_survive_a_clean_pass_and_witnesses_do_not(language, tmp_path):
    wrong, passes, breaks, proven = [], 0, 0, 0
    for seed in range(PAIRS):
        rng = random.Random(seed)
        files = random_pair(language, rng, tmp_path / str(seed))
        found, (old, new) = findings(*files), map(language.Peer, files)
        for direction, writer, reader in [("backward", old, new), ("forward", new, old)]:
            ours = [it for it in found if it["direction"] in (direction, "both")]
            if all(it["severity"] == "safe" for it in ours):
                passes += 1
                payloads = {writer.payload(rng) for _ in range(VALUES)} - {None}
                lost = [it for it in payloads if not reader.keeps(writer, it)]
                wrong += [f"{seed} {direction}: passed, yet loses {it}" for it in lost[:1]]
            breaking = [it for it in ours if it["severity"] == "breaking"]
            breaks += any(it["rule"] != "not-judged" for it in breaking)
            proven += any(it["witness"] for it in breaking)
            for witness in [it["witness"] for it in breaking if is_provable(language, it)]:
                if reader.keeps(writer, bytes.fromhex(witness["hex"]), witness["type"]):
                    wrong.append(f"{seed} {direction}: survives, yet {witness['outcome']}")
    print(f"{passes} clean passes; {proven} of {breaks} breaks have a witness")
    assert not wrong, "\n".join([f"in {tmp_path}:", *wrong])
    assert passes > PAIRS / 5 and proven > PAIRS / 5 and proven > 0.85 * breaks
