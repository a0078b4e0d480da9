"""Reading what Java's producer and Kafka Streams wrote, as Java's consumer does."""

import json
import signal
import time

import pytest
from admin import Admin
from clients import EPOCH, dumped, events, framed, numbers, row
from service import wait_until

DUMP = ["prefix", "rewrite", "--id", "1=1"]
DECODE = ["decode", "-f", "json"]
IMPATIENT = "-Xsocket.timeout.ms=3000"


def segments(cluster, topic):
    return sorted((cluster.data / f"{topic}-0").glob("*.log"))


def assert_reads_as_java(wirelens, java, cluster, topic, *flags, **config):
    """From the broker, and from its files. Returns the rows."""
    expected = java.consume(cluster, topic, **config)
    assert dumped(wirelens(*DUMP, cluster.url(topic), *flags).stdout) == expected
    files = ["--read", "segment", *segments(cluster, topic)]
    assert dumped(wirelens(*DUMP, *files, *flags).stdout) == expected
    return expected


@pytest.mark.parametrize("codec", ["none", "gzip", "snappy", "lz4", "zstd"])
def test_every_codec(wirelens, kafka, java, new_topic, codec):
    topic = new_topic(kafka)
    headers = [{"key": "é", "value": value} for value in ["AP8=", None, ""]]
    odd = [row(None, b"gone"), row(framed(1), b"", headers=headers, timestamp=1)]
    # One batch of several of snappy's and lz4's blocks.
    rows = events(range(500), text="la" * 200) + odd
    java.produce(kafka, topic, rows, compression_type=codec, batch_size=500_000, linger_ms=5000)
    assert len(assert_reads_as_java(wirelens, java, kafka, topic)) == 502


def test_the_brokers_own_timestamps(wirelens, kafka, java, new_topic):
    topic = new_topic(kafka, config={"message.timestamp.type": "LogAppendTime"})
    java.produce(kafka, topic, events(range(3)))
    java.produce(kafka, topic, events(range(3, 6)), compression_type="gzip")
    later = assert_reads_as_java(wirelens, java, kafka, topic)[3]["timestamp"]
    assert numbers(wirelens(*DECODE, kafka.url(topic), "--until", later).stdout) == [0, 1, 2]


def test_committed_and_aborted_transactions(wirelens, kafka, java, new_topic):
    # Segments roll by the records' times, so markers land in later ones.
    topic = new_topic(kafka, config={"segment.ms": "1000"})
    aborted = java.begin(kafka, topic, events([0, 1]))
    committed = java.begin(kafka, topic, events([4, 5]), compression_type="zstd")
    java.produce(kafka, topic, events([8]))
    java.abort(aborted)
    java.commit(committed)
    java.abort(java.begin(kafka, topic, events([12])))
    everything = {"isolation_level": "read_uncommitted"}
    wait_until(lambda: len(java.consume(kafka, topic)) == 3, "the markers")
    done = wirelens(*DECODE, kafka.url(topic), "-Xisolation.level=read_uncommitted")
    assert numbers(done.stdout) == [4, 5, 8]
    assert b"isolation.level is ignored" in done.stderr
    assert len(segments(kafka, topic)) > 1
    assert_reads_as_java(wirelens, java, kafka, topic)
    rows = assert_reads_as_java(wirelens, java, kafka, topic, "--uncommitted", **everything)
    assert len(rows) == 6
    for aborted_or_marker in [0, 5]:
        done = wirelens(*DECODE, kafka.url(f"{topic}/0@{aborted_or_marker}"), code=2)
        assert b"there is no record at offset" in done.stderr


@pytest.fixture
def held_back(kafka, java, new_topic):
    """A topic whose offset 2 is in an open transaction, with plain records around it."""
    topic = new_topic(kafka)
    java.produce(kafka, topic, events([0, 1]))
    transaction = java.begin(kafka, topic, events([2]))
    java.produce(kafka, topic, events([3, 4]))
    return kafka.url(topic), transaction


@pytest.mark.parametrize(("end", "rest"), [("commit", [2, 3, 4]), ("abort", [3, 4])])
def test_an_open_transaction_is_waited_for(start, java, held_back, end, rest):
    url, transaction = held_back
    reader = start(*DECODE, url)
    assert b"open transaction at offset 2 of partition 0" in reader.stderr.readline()
    getattr(java, end)(transaction)
    assert (numbers(reader.communicate()[0]), reader.returncode) == ([0, 1, *rest], 0)


def test_a_transaction_that_stays_open_fails_the_read(wirelens, java, held_back):
    url, transaction = held_back
    done = wirelens(*DECODE, url, IMPATIENT, code=1)
    assert numbers(done.stdout) == [0, 1]
    assert b"an open transaction holds back offsets 2 to 4 of partition 0" in done.stderr
    assert b"open transaction" in wirelens(*DECODE, url, IMPATIENT, "--last", 1, code=1).stderr
    assert numbers(wirelens(*DECODE, url, "--to-offset", 1).stdout) == [0, 1]
    assert numbers(wirelens(*DECODE, url, "--uncommitted").stdout) == [0, 1, 2, 3, 4]
    java.abort(transaction)


def test_a_compacted_topic(wirelens, kafka, java, new_topic):
    eager = {"segment.ms": "1000", "min.cleanable.dirty.ratio": "0"}
    topic = new_topic(kafka, config={"cleanup.policy": "compact"} | eager)
    rows = [row(framed(1, n=n), key) for n, key in enumerate([b"a", b"b", b"b", b"c"])]
    java.produce(kafka, topic, [*rows, row(None, b"c")], compression_type="lz4")
    java.produce(kafka, topic, [row(framed(1, n=5), b"d", timestamp=EPOCH + 5000)])
    wait_until(lambda: len(java.consume(kafka, topic)) == 4, "compaction")
    left = assert_reads_as_java(wirelens, java, kafka, topic)
    assert [each["offset"] for each in left] == [0, 2, 4, 5]
    url = kafka.url(topic)
    assert b"compaction" in wirelens(*DECODE, url, "--offset", 1, code=2).stderr
    assert numbers(wirelens(*DECODE, url, "--from-offset", 1, "--count", 1).stdout) == [2]
    assert numbers(wirelens(*DECODE, url, "--to-offset", 3).stdout) == [0, 2]


def test_retention_overtakes_a_read(start, kafka, java, new_topic):
    topic, admin = new_topic(kafka, config={"segment.bytes": str(1 << 20)}), Admin(kafka)
    java.produce(kafka, topic, events(range(1200), text="x" * 10_000))
    # The reader stalls on its full pipe.
    reader = start(*DECODE, kafka.url(topic), "-Xqueued.max.messages.kbytes=64")
    first = reader.stdout.readline()
    admin.configure(topic, "retention.bytes", "1")
    wait_until(lambda: admin.first_offset(topic) > 1000, "retention")
    kept = admin.first_offset(topic)
    rest, errors = reader.communicate()
    read = numbers(first + rest)
    lost = read.index(kept)
    assert (read, reader.returncode) == ([*range(lost), *range(kept, 1200)], 1)
    assert f"offsets {lost} to {kept - 1} of partition 0 were deleted".encode() in errors


def test_offsets_that_are_deleted_already(wirelens, kafka, java, new_topic):
    topic = new_topic(kafka)
    java.produce(kafka, topic, events(range(6)))
    Admin(kafka).delete_before(topic, 4)
    url = kafka.url(topic)
    assert numbers(wirelens(*DECODE, url, "--last", 5).stdout) == [4, 5]
    assert b"holds offsets 4 to 5" in wirelens(*DECODE, url, "--offset", 1, code=2).stderr
    done = wirelens(*DECODE, url, "--from-offset", 1, code=1)
    assert numbers(done.stdout) == [4, 5]
    assert b"offsets 1 to 3 of partition 0 were deleted" in done.stderr


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--since", EPOCH + 7000], [2, 7, 8, 9]),
        (["--until", EPOCH + 4000], [0, 1, 3, 6]),
        (["--since", EPOCH + 3000, "--until", EPOCH + 8000], [3, 4, 5, 7]),
        (["--until", EPOCH + 4000, "--follow"], [0, 1, 3, 6]),
        (["--since", "2024-01-01"], []),
    ],
)
def test_time_ranges_with_clocks_that_disagree(wirelens, kafka, java, new_topic, flags, expected):
    topic, rows = new_topic(kafka, 2), events(range(10), 2)
    rows[2]["timestamp"], rows[6]["timestamp"] = EPOCH + 8000, EPOCH - 1
    java.produce(kafka, topic, rows)
    assert sorted(numbers(wirelens(*DECODE, kafka.url(topic), *flags).stdout)) == expected


def test_follow_waits_for_an_offset_that_one_partition_has_yet_to_reach(
    start, kafka, java, new_topic
):
    topic = new_topic(kafka, 2)
    java.produce(kafka, topic, events([0, 2, 4, 1], 2))
    reader = start(*DECODE, kafka.url(topic), "--from-offset", 2, "--follow")
    assert numbers(reader.stdout.readline()) == [4]
    java.produce(kafka, topic, events([3, 5], 2))
    assert numbers(reader.stdout.readline()) == [5]
    reader.send_signal(signal.SIGINT)
    assert (reader.communicate()[0], reader.returncode) == (b"", 0)


def test_a_record_far_above_the_fetch_size(wirelens, kafka, java, new_topic):
    topic = new_topic(kafka, config={"max.message.bytes": str(16 << 20)})
    rows = [*events([0]), *events([1], text="x" * (10 << 20)), *events([2])]
    java.produce(kafka, topic, rows, max_request_size=16 << 20)
    assert numbers(wirelens(*DECODE, kafka.url(topic)).stdout) == [0, 1, 2]


def test_a_topic_that_is_deleted_during_a_read(start, kafka, java):
    topic = f"short-lived-{time.time_ns()}"
    java.produce(kafka, topic, events([0]))
    reader = start(*DECODE, kafka.url(topic), "--follow", "-Xtopic.metadata.propagation.max.ms=0")
    assert numbers(reader.stdout.readline()) == [0]
    admin = Admin(kafka)
    admin.client.delete_topics([topic])[topic].result()
    assert reader.wait(timeout=60) == 2
    assert b"no such topic" in reader.stderr.read()


def test_windowed_keys_of_kafka_streams(wirelens, kafka, java, new_topic, tmp_path):
    clicks, counts, minute = new_topic(kafka), new_topic(kafka), 1_700_000_040_000
    key = framed(1, user="ann")
    rows = [row(b"{}", key, timestamp=minute + 1000 * second) for second in [0, 59, 60]]
    java.produce(kafka, clicks, [*rows, row(None, key, timestamp=minute + 60_000)])
    java.count_by_minute(kafka, clicks, counts, tmp_path)
    wait_until(lambda: len(java.consume(kafka, counts)) == 3, "the last commit")
    assert_reads_as_java(wirelens, java, kafka, counts)
    done = wirelens(*DECODE, "--meta", kafka.url(counts))
    lines = map(json.loads, done.stdout.splitlines())
    seen = [(line["key"], line["window"]["start"], line["value"]["count"]) for line in lines]
    ann = {"user": "ann"}
    assert seen == [(ann, minute, 1), (ann, minute, 2), (ann, minute + 60_000, 1)]
