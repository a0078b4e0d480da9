"""The guide in docs/repair.md, run as it is written, with a Java consumer on a real cluster."""

import io
import json
import os
import re
import subprocess

import fastavro
import jvm
from admin import Admin
from clients import row
from confluent_kafka import Consumer
from product import BINARY, ROOT
from service import wait_until

FIELDS = {"id": "long", "customer": "string", "status": "string"}
ORDER = {
    "type": "record",
    "name": "Order",
    "fields": [{"name": name, "type": kind} for name, kind in FIELDS.items()],
}
REPAIRED = {"id": 1290, "customer": "ada", "status": "shipped"}
HEADERS = [{"key": "trace", "value": "AP8="}]
QUIET = {"enable.auto.commit": False, "log_level": 0}


def order(value, cut=0, **members):
    """A row that Java's producer places by its key."""
    body = io.BytesIO()
    fastavro.schemaless_writer(body, ORDER, value)
    payload = b"\0\0\0\0\1" + body.getvalue()
    return row(payload[: len(payload) - cut], value["customer"].encode(), partition=None, **members)


def guide(folder, topic):
    """Each step as a function that runs its lines, checks their exits and returns the output."""
    page = (ROOT / "docs/repair.md").read_text().split("\n## ")[1]
    page = page.replace("/orders", f"/{topic}").replace("billing", f"billing-{topic}")
    env = os.environ | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    env["WIRELENS_CONFIG"] = str(folder / "config.toml")

    def run(line):
        options = {"cwd": folder, "env": env, "capture_output": True, "text": True, "timeout": 120}
        done = subprocess.run(["bash", "-c", line], check=False, **options)
        assert done.returncode == int("# exits 1" in line), line + done.stdout + done.stderr
        return done.stdout + done.stderr

    scripts = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    return [lambda it=script: "".join(map(run, it.splitlines())) for script in scripts]


def test_from_a_stuck_consumer_to_one_that_has_the_repaired_record(
    tmp_path, wirelens, kafka, java, new_topic, registry
):
    topic, admin = new_topic(kafka, 3), Admin(kafka)
    group = f"billing-{topic}"
    (tmp_path / "schemas").mkdir()
    (tmp_path / "schemas/orders-value.avsc").write_text(json.dumps(ORDER))
    wirelens("registry", "push", "schemas", "-r", registry, "--apply")
    servers = f'brokers = "{kafka.bootstrap}"\nregistry = "{registry}"\n'
    (tmp_path / "config.toml").write_text(
        f"[profiles.prod]\n{servers}read-only = true\n"
        f"[profiles.prod-write]\n{servers}read-only = false\n"
    )
    sound = [order({"id": n, "customer": "ada", "status": "new"}) for n in range(41)]
    behind = order({"id": 99, "customer": "ed", "status": "new"})
    java.produce(kafka, topic, [*sound, order(REPAIRED, cut=3, headers=HEADERS), behind])

    def consume():
        arguments = ["Billing", kafka.bootstrap, group, topic, json.dumps(ORDER)]
        command = jvm.java("apicurio-3", *arguments, program="billing")
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        return done.stdout.splitlines()

    def committed():
        found = wirelens("topics", f"kafka://{kafka.bootstrap}", "--group", group, "--report=json")
        return json.loads(found.stdout)["topics"][0]["partitions"][2]["committed"]

    assert consume()[-1] == "stuck at 2@41"
    find, look, repair, write, skip = guide(tmp_path, topic)
    found = find()
    assert "has a lag of 2" in found
    assert f"{topic}/2@41" in found
    assert "status" in look()
    repair()
    assert admin.size(topic) == 43
    write()
    assert consume() == ["stuck at 2@41"]
    assert "wirelens" not in admin.groups()

    member = Consumer({"bootstrap.servers": kafka.bootstrap, "group.id": group} | QUIET)
    member.subscribe([topic])
    wait_until(lambda: member.poll(0.1) and member.assignment(), "the member to join")
    position = f"kafka://{kafka.bootstrap}/{topic}/2@41"
    assert b"active" in wirelens("skip", position, "--group", group, "--apply", code=1).stderr
    member.close()
    assert committed() == 41

    skip()
    seen = [line.split(" ", 2) for line in consume()]
    assert [(at, key, json.loads(value)["id"]) for at, key, value in seen] == [
        ("2", "ed", 99),
        ("2", "ada", 1290),
    ]
    assert json.loads(seen[1][2]) == REPAIRED
    assert java.consume(kafka, topic)[-1]["headers"] == HEADERS
    admin.delete_group(group)


def test_from_a_file_nothing_is_written_that_the_topic_would_refuse_in_part(
    tmp_path, wirelens, kafka, new_topic
):
    config = {"cleanup.policy": "compact", "max.message.bytes": "1000"}
    config |= {f"message.timestamp.{side}.max.ms": "3600000" for side in ["before", "after"]}
    topic = new_topic(kafka, config=config)

    def encode(last, code):
        rows = [{"key": "a", "value": ""}, last]
        lines = (json.dumps(each | {"format": "text"}) + "\n" for each in rows)
        (tmp_path / "rows.jsonl").write_text("".join(lines))
        target = f"kafka://{kafka.bootstrap}/{topic}"
        return wirelens("encode", "--meta", "rows.jsonl", "-o", target, code=code).stderr

    assert b"compacted" in encode({"value": "x"}, 1)
    for side, timestamp in [(b"before", 1000), (b"after", 4_000_000_000_000)]:
        assert side + b".max.ms" in encode({"key": "k", "value": "", "timestamp": timestamp}, 1)
    assert b"1001 bytes" in encode({"key": "k", "value": "x" * 930}, 1)
    assert Admin(kafka).size(topic) == 0
    encode({"key": "k", "value": "x" * 929}, 0)
    assert Admin(kafka).size(topic) == 2
