"""pulsar:// against a real broker, with Pulsar's own client as the producer."""

import json
import logging
import random
import re
import signal
import subprocess
import time
import uuid

import jvm
import pulsar
import pytest
from product import BINARY
from pulsar.schema import AvroSchema, Integer, Record, String
from service import wait_until
from services.pulsar import Pulsar, token
from services.security import certificates
from web import must

TOPICS = "persistent/public/default"


@pytest.fixture(scope="module")
def broker(need):
    return need(Pulsar)


@pytest.fixture(scope="module")
def client(broker):
    client = pulsar.Client(broker.service_url, logger=logging.getLogger("pulsar"))
    yield client
    client.close()


@pytest.fixture
def topic():
    return f"t-{uuid.uuid4().hex[:12]}"


def send(client, topic, numbers, **options):
    """Sends {"n": N} with the key kN, and returns the IDs as Java's client would print them."""
    producer = client.create_producer(topic, block_if_queue_full=True, **options)
    ids = {}
    for n in numbers:

        def sent(_, id, n=n):
            parts = [id.ledger_id(), id.entry_id(), id.partition(), id.batch_index()]
            ids[n] = ":".join(map(str, parts if parts[3] >= 0 else parts[:3]))

        value = json.dumps({"n": n}).encode()
        producer.send_async(value, sent, partition_key=f"k{n}", properties={"from": "test"})
    producer.flush()
    wait_until(lambda: len(ids) == len(numbers), "the receipts")
    producer.close()
    return ids


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def numbers(done):
    return [row["n"] for row in rows(done)]


@pytest.mark.parametrize("codec", ["NONE", "LZ4", "ZLib", "ZSTD", "SNAPPY"])
def test_every_message_of_every_batch_and_partition_is_read_once(
    wirelens, broker, client, topic, codec
):
    broker.admin("PUT", f"{TOPICS}/{topic}/partitions", 3)
    compression = getattr(pulsar.CompressionType, codec)
    ids = send(client, topic, range(5000), batching_enabled=True, compression_type=compression)
    read = rows(wirelens("decode", "--meta", broker.url(topic)))
    assert len(read) == len(ids)
    assert {row["value"]["n"]: row["message_id"] for row in read} == ids
    assert all(row["key"] == f"k{row['value']['n']}" for row in read)
    assert read[0]["headers"] == [{"key": "from", "value": "test"}]
    second = [n for n in sorted(ids) if ids[n].split(":")[2] == "1"]
    assert numbers(wirelens("decode", broker.url(topic), "--partition", 1)) == second
    assert len(rows(wirelens("decode", broker.url(topic), "--count", 7))) == 7


def test_reading_moves_no_cursor_and_leaves_no_subscription(wirelens, broker, client, topic):
    client.subscribe(topic, "billing").close()
    send(client, topic, range(10))
    assert numbers(wirelens("decode", broker.url(topic), "--since", "1h")) == list(range(10))

    def backlogs():
        subscriptions = broker.admin("GET", f"{TOPICS}/{topic}/stats")["subscriptions"]
        return {name: it["msgBacklog"] for name, it in subscriptions.items()}

    wait_until(lambda: backlogs() == {"billing": 10}, "the reader to be forgotten", 20)


def test_a_missing_topic_is_named_and_not_created(wirelens, broker, topic):
    assert b"no such topic" in wirelens("scan", broker.url(topic), code=2).stderr
    assert not any(topic in name for name in broker.admin("GET", TOPICS))
    broker.admin("PUT", f"{TOPICS}/{topic}")
    assert b"no record to read" in wirelens("decode", broker.url(topic)).stderr


def test_chunks_are_joined(wirelens, broker, client, topic):
    values = [{"text": random.Random(size).randbytes(size).hex()} for size in [2_000_000, 9]]
    options = {"chunking_enabled": True, "compression_type": pulsar.CompressionType.LZ4}
    producer = client.create_producer(topic, **options)
    for value in values:
        producer.send(json.dumps(value).encode())
    assert broker.admin("GET", f"{TOPICS}/{topic}/internalStats")["numberOfEntries"] > 3
    read = rows(wirelens("decode", "--meta", broker.url(topic)))
    assert [row["value"] for row in read] == values
    assert rows(wirelens("decode", f"{broker.url(topic)}@{read[0]['message_id']}")) == values[:1]


def test_each_message_is_read_with_its_own_schema_version(wirelens, broker, client, topic):
    for fields in [{"name": "Ada"}, {"name": "Bo", "age": 7}]:
        types = {"name": String(), "age": Integer(required_default=True)}
        user = type("User", (Record,), {name: types[name] for name in fields})
        client.create_producer(topic, schema=AvroSchema(user)).send(user(**fields))
    read = rows(wirelens("decode", "--meta", "-r", broker.registry, broker.url(topic)))
    assert [(row["schema_version"], row["value"]) for row in read] == [
        (0, {"name": "Ada"}),
        (1, {"name": "Bo", "age": 7}),
    ]


def test_a_time_range_has_its_messages_and_no_others(wirelens, broker, client, topic):
    times = []
    for part in [range(3), range(3, 6), range(6, 9)]:
        send(client, topic, part)
        time.sleep(0.02)
        times.append(int(time.time() * 1000))
    within = wirelens("decode", broker.url(topic), "--since", times[0], "--until", times[1])
    assert numbers(within) == [3, 4, 5]
    assert numbers(wirelens("decode", broker.url(topic), "--since", times[2])) == []


def test_a_printed_position_leads_to_its_message(wirelens, broker, client, topic):
    producer = client.create_producer(topic, batching_enabled=True)
    for value in [b'{"n": 0}', b'{"n": oops}', b'{"n": 2}']:
        producer.send_async(value, lambda *_: None)
    producer.flush()
    error = wirelens("decode", "-f", "json", broker.url(topic), code=1).stderr.decode()
    position = error.split()[1].rstrip(":")
    shown = wirelens("annotate", "-f", "json", f"{broker.service_url}/{position}", code=1).stdout
    assert b"oops" in shown and shown.count(b"JSON") == 1
    gone = wirelens("decode", f"{broker.url(topic)}@0:999", code=2)
    assert b"there is no message 0:999" in gone.stderr


def test_following_goes_on_when_the_topic_is_unloaded(broker, client, topic):
    send(client, topic, range(3))
    command = [BINARY, "decode", "--follow", broker.url(topic)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as follower:
        try:
            read = [json.loads(follower.stdout.readline())["n"] for _ in range(3)]
            broker.admin("PUT", f"{TOPICS}/{topic}/unload")
            send(client, topic, range(3, 6))
            read += [json.loads(follower.stdout.readline())["n"] for _ in range(3)]
        finally:
            follower.send_signal(signal.SIGINT)
        assert (read, follower.stdout.read()) == (list(range(6)), b"")
    assert follower.returncode == 0


@pytest.mark.parametrize("is_compacted", [True, False])
def test_what_is_left_once_the_log_is_trimmed(wirelens, broker, client, topic, is_compacted):
    path = f"{TOPICS}/{topic}"
    send(client, topic, range(3000), batching_enabled=True)
    ids = send(client, topic, [1, 2])
    if is_compacted:
        broker.admin("PUT", f"{path}/compaction")
        wait_until(lambda: broker.admin("GET", f"{path}/compaction")["status"] == "SUCCESS", "it")
    assert numbers(wirelens("decode", broker.url(topic))) == [*range(3000), 1, 2]

    def is_trimmed():
        broker.admin("POST", f"{path}/trim")
        return broker.admin("GET", f"{path}/internalStats")["numberOfEntries"] == 0

    broker.admin("POST", f"{path}/retention", {"retentionTimeInMinutes": 0, "retentionSizeInMB": 0})
    broker.admin("PUT", f"{path}/unload")
    wait_until(is_trimmed, "the log to be trimmed", 60)
    kept = [0, *range(3, 3000), 1, 2] if is_compacted else []
    assert numbers(wirelens("decode", broker.url(topic))) == kept
    one = wirelens("decode", f"{broker.url(topic)}@{ids[1]}", code=0 if is_compacted else 2)
    assert numbers(one) == kept[-2:-1]
    send(client, topic, [7])
    assert numbers(wirelens("decode", broker.url(topic))) == [*kept, 7]


def test_transactions(start, broker, topic):
    fates = {
        "amid": ("none commit abort none", [0, 1, 3]),
        "committed": ("none commit", [0, 1]),
        "aborted": ("none abort", [0]),
        "nothing": ("abort", []),
        "held": ("none open none", [0, 2]),
        "all-held": ("open none", [1]),
    }
    words = " -- ".join(f"{topic}-{name} {it}" for name, (it, _) in fates.items()).split()
    program = [jvm.QUIET, "PulsarTransactions", broker.service_url, *words]
    said = subprocess.check_output(jvm.java("oracles", *program, program="transactions"), text=True)
    still_open = iter(re.findall(r"^\((\d+),(\d+)\)$", said, re.MULTILINE))
    for name, (fate, expected) in fates.items():
        reader = start("decode", broker.url(f"{topic}-{name}"))
        if "open" in fate:
            assert b"waiting for an open transaction" in reader.stderr.readline()
            route = "admin/v3/transactions/abortTransaction/{}/{}".format(*next(still_open))
            must("POST", f"http://{broker.address('admin')}/{route}")
        read, errors = reader.communicate()
        assert [json.loads(line)["n"] for line in read.splitlines()] == expected, name
        assert reader.returncode == 0 and b"waiting" not in errors, errors


def test_a_token_and_tls_come_from_pulsars_own_file(wirelens, broker, client, topic, tmp_path):
    send(client, topic, range(2))
    broker.admin("POST", f"{TOPICS}/{topic}/permissions/reader", ["consume"])
    service = f"pulsar+ssl://{broker.address('tls')}"
    url = f"{service}/public/default/{topic}"
    trust = f"tlsTrustCertsFilePath={certificates() / 'ca.pem'}"
    (tmp_path / "token").write_text(token("reader") + "\n")
    (tmp_path / "client.conf").write_text(
        f"brokerServiceUrl={service}/\n{trust}\nauthParams=file://{tmp_path}/token\n"
        "authPlugin=org.apache.pulsar.client.impl.auth.AuthenticationToken\n"
    )
    assert numbers(wirelens("decode", "-F", "client.conf", url)) == [0, 1]
    assert numbers(wirelens("decode", "-X", trust, "--token-command", "cat token", url)) == [0, 1]
    for secret, cause in [(token("guest"), "may not read"), ("a.b.c", "refused the login")]:
        error = wirelens("decode", "-X", trust, "-X", f"authParams=token:{secret}", url, code=2)
        assert cause in error.stderr.decode() and secret not in error.stderr.decode()
    assert b"certificate" in wirelens("decode", url, code=2).stderr


def test_offsets_are_refused(wirelens, broker, topic):
    assert b"no offsets" in wirelens("decode", broker.url(topic), "--last", 5, code=2).stderr
