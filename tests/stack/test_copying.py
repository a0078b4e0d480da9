"""Copies between two clusters, read back by Java's consumer."""

import json
import random
import signal
import time

import pytest
from admin import Admin
from clients import by_partition, events, framed, numbers, row, without_offsets
from services.security import token

COPY = ["prefix", "rewrite", "--id", "1=1"]
STAMPED = {"message.timestamp.type": "LogAppendTime"}


@pytest.fixture
def topics(kafka, second_kafka, new_topic, java):
    """Makes a topic of one name on both clusters, and fills the first."""

    def make(rows, partitions=1, target=None, source=None, **producer):
        name = new_topic(kafka, partitions, source)
        new_topic(second_kafka, partitions, target, name)
        java.produce(kafka, name, rows, **producer)
        return name, [*COPY, kafka.url(name), "-o", second_kafka.url(name)]

    return make


def first_codec(cluster, topic):
    """From the attributes of the first batch in the broker's file."""
    attributes = (cluster.data / f"{topic}-0" / f"{0:020}.log").read_bytes()[22]
    return ["none", "gzip", "snappy", "lz4", "zstd"][attributes & 7]


@pytest.mark.parametrize("codec", ["none", "gzip", "snappy", "lz4", "zstd"])
def test_a_copy_keeps_records_and_codec(wirelens, topics, kafka, second_kafka, java, codec):
    headers = [{"key": "trace", "value": value} for value in ["AP8=", None, ""]]
    odd = [row(None, b"gone"), row(b"", b""), row(framed(1), headers=headers, timestamp=1)]
    name, copy = topics(events(range(300), 3, text="la" * 200) + odd, 3, compression_type=codec)
    wirelens(*copy)
    assert java.consume(second_kafka, name) == java.consume(kafka, name)
    assert first_codec(second_kafka, name) == codec


@pytest.mark.parametrize("flag", ["--target-property", "-X"])
def test_the_user_may_choose_the_codec(wirelens, topics, second_kafka, flag):
    name, copy = topics(events(range(9), text="la" * 200), compression_type="gzip")
    wirelens(*copy, flag, "compression.type=zstd")
    assert first_codec(second_kafka, name) == "zstd"


def test_a_record_that_fits_only_when_compressed(wirelens, topics, kafka, second_kafka, java):
    rows = [*events([0]), *events([1], text="shipped " * 200_000), *events([2])]
    name, copy = topics(rows, compression_type="gzip", max_request_size=4 << 20)
    wirelens(*copy)
    assert java.consume(second_kafka, name) == java.consume(kafka, name)


@pytest.mark.parametrize("limit", [2000, 100_000])
def test_batches_fit_the_targets_limit(wirelens, topics, kafka, second_kafka, java, limit):
    rows = events(range(1000), text="x" * 500)
    name, copy = topics(rows, target={"max.message.bytes": str(limit)})
    wirelens(*copy)
    assert java.consume(second_kafka, name) == java.consume(kafka, name)


def test_nothing_is_written_behind_a_refused_record(wirelens, topics, second_kafka, java):
    rows = [*events([0]), *events([1], text="x" * 5000), *events(range(2, 2000))]
    name, copy = topics(rows, target={"max.message.bytes": "2000"})
    errors = wirelens(*copy, code=2).stderr
    assert b"record 2 (0@1)" in errors and b"max.message.bytes" in errors
    assert without_offsets(java.consume(second_kafka, name)) in ([], rows[:1])


def test_what_a_target_refuses_is_explained(wirelens, topics):
    _, copy = topics(events([0]), target={"cleanup.policy": "compact"})
    assert b"needs a key" in wirelens(*copy, code=2).stderr
    tomorrow = [row(framed(1), timestamp=int(time.time() + 86_400) * 1000)]
    _, copy = topics(tomorrow, source={"message.timestamp.after.max.ms": str(1 << 60)})
    assert b"message.timestamp.after.max.ms" in wirelens(*copy, code=2).stderr


@pytest.mark.parametrize("part", [[], ["--last=1"]], ids=["whole", "in part"])
def test_timestamps_are_replaced_only_with_consent(wirelens, topics, second_kafka, java, part):
    for name, copy in [topics(events([0]), target=STAMPED), topics([row(framed(1), timestamp=0)])]:
        assert b"--allow-loss timestamps" in wirelens(*copy, *part, code=2).stderr
        assert java.consume(second_kafka, name) == []
        wirelens(*copy, *part, "--allow-loss=timestamps")
        assert len(java.consume(second_kafka, name)) == 1


def test_a_target_that_hides_its_configs_shows_that_it_stamps(
    wirelens, kafka, second_kafka, new_topic, java
):
    name = new_topic(second_kafka)
    new_topic(kafka, config=STAMPED, name=name)
    java.produce(second_kafka, name, events([0]))
    login = ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=OAUTHBEARER"]
    login += [f"token.command=echo {token('admin', 600)}"]
    copy = [*COPY, second_kafka.url(name), "-o", kafka.url(name, "OAUTH")]
    copy += [f"--target-property={it}" for it in login]
    assert b"--allow-loss timestamps" in wirelens(*copy, code=2).stderr
    assert java.consume(kafka, name) == []


def test_idempotence_can_be_turned_off(wirelens, topics, second_kafka):
    name, copy = topics(events([0]))
    settings = ["--target-property=enable.idempotence=false", "--target-property=acks=0"]
    errors = wirelens(*copy, *settings).stderr
    assert b"can write records twice" in errors and b"acks is ignored" in errors
    producer_id = (second_kafka.data / f"{name}-0" / f"{0:020}.log").read_bytes()[43:51]
    assert int.from_bytes(producer_id, signed=True) == -1


def test_keys_go_where_java_puts_them(wirelens, kafka, java, new_topic):
    ours, theirs, noise = new_topic(kafka, 7), new_topic(kafka, 7), random.Random(1)
    rows = [row(framed(1), noise.randbytes(size), partition=None) for size in range(60)]
    java.produce(kafka, theirs, rows)
    lines = "\n".join(map(json.dumps, rows))
    wirelens(*COPY, "--read", "records", "-o", kafka.url(ours), stdin=lines)
    assert java.consume(kafka, ours) == java.consume(kafka, theirs)


@pytest.mark.parametrize("in_group", [False, True], ids=["alone", "in a group"])
def test_a_copy_brings_what_is_committed(start, topics, kafka, second_kafka, java, in_group):
    name, copy = topics(events([0, 1]))
    java.abort(java.begin(kafka, name, events([2])))
    still_open = java.begin(kafka, name, events([3]))
    java.produce(kafka, name, events(range(4, 100)))
    copier = start(*copy, *["--group", name] * in_group)
    assert b"open transaction" in copier.stderr.readline()
    java.abort(still_open)
    assert copier.wait(timeout=60) == 0
    assert without_offsets(java.consume(second_kafka, name)) == events([0, 1, *range(4, 100)])


def test_a_group_needs_consent_to_pass_deleted_records(wirelens, topics, kafka, second_kafka, java):
    name, copy = topics(events([0, 1]))
    copy += ["--group", name]
    wirelens(*copy)
    java.produce(kafka, name, events([2, 3, 4]))
    Admin(kafka).delete_before(name, 4)
    assert b"offsets 2 to 3 of partition 0 were deleted" in wirelens(*copy, code=1).stderr
    wirelens(*copy, "--on-error", "drop", "--rejects", "rejects", code=1)
    assert b"earlier runs dropped 2 records" in wirelens(*copy, code=1).stderr
    wirelens(*copy, "--allow-loss=dropped")
    assert without_offsets(java.consume(second_kafka, name)) == events([0, 1, 4])


def test_a_source_that_was_made_anew_is_refused(wirelens, topics, kafka, java):
    name, copy = topics(events([0, 1]))
    wirelens(*copy)
    Admin(kafka).make_anew(name)
    java.produce(kafka, name, events([2, 3, 4]))
    assert b"recreated" in wirelens(*copy, code=2).stderr


def test_a_broker_is_killed_under_readers_and_a_writer(
    start, topics, new_topic, kafka, second_kafka, java
):
    large = new_topic(second_kafka)
    java.produce(second_kafka, large, events(range(800), text="x" * 10_000))
    # This one stalls half-way, on its full pipe.
    stalled = start(
        "decode", "-f", "json", second_kafka.url(large), "-Xqueued.max.messages.kbytes=64"
    )
    first = stalled.stdout.readline()
    before, after = events(range(100), 2), events(range(100, 200), 2)
    name, copy = topics(before, 2)
    copier = start(*copy, "--follow")
    reader = start("decode", "-f", "json", second_kafka.url(name), "--follow")
    read = [reader.stdout.readline() for _ in before]
    second_kafka.stop(signal.SIGKILL)
    try:
        java.produce(kafka, name, after)
        assert b"retrying" in reader.stderr.readline()
    finally:
        second_kafka.start()
    read += [reader.stdout.readline() for _ in after]
    assert (numbers(first + stalled.communicate()[0]), stalled.returncode) == ([*range(800)], 0)
    for process in [copier, reader]:
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[0], process.returncode) == (b"", 0)
    assert sorted(numbers(b"".join(read))) == list(range(200))
    assert without_offsets(java.consume(second_kafka, name)) == by_partition(before + after)
