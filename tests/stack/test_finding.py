"""Selecting records in real topics: at a consumer group's offsets, by glob, and in a copy."""

import json
import uuid

import pytest
from admin import Admin
from clients import events, framed, numbers, row, without_offsets
from confluent_kafka import Consumer, TopicPartition


@pytest.fixture
def group(kafka):
    """A consumer group that has no member."""

    class Group:
        name = f"g-{uuid.uuid4().hex[:12]}"
        consumer = Consumer({"bootstrap.servers": kafka.bootstrap, "group.id": name})

        def commit(self, topic, offsets):
            places = [TopicPartition(topic, n, offset) for n, offset in offsets.items()]
            self.consumer.commit(offsets=places, asynchronous=False)

        def committed(self, topic, partitions):
            found = self.consumer.committed([TopicPartition(topic, n) for n in range(partitions)])
            return {it.partition: it.offset for it in found if it.offset >= 0}

    yield Group()
    Group.consumer.close()


def order(*statuses):
    status = {"type": "enum", "name": "Status", "symbols": statuses}
    return {"type": "record", "name": "Order", "fields": [{"name": "status", "type": status}]}


def test_scan_says_why_a_consumer_is_stuck(wirelens, kafka, new_topic, java, group, tmp_path):
    (tmp_path / "new.avsc").write_text(json.dumps(order("PAID", "REFUNDED")))
    (tmp_path / "old.avsc").write_text(json.dumps(order("PAID")))
    paid, refunded, topic = b"\0\0\0\0\1\0", b"\0\0\0\0\1\2", new_topic(kafka, 4)
    values = [[paid, paid], [paid, paid, refunded], [paid, refunded, paid], [paid + b"junk"]]
    rows = [
        row(value, f"k{n}-{offset}".encode(), partition=n)
        for n, partition in enumerate(values)
        for offset, value in enumerate(partition)
    ]
    java.produce(kafka, topic, rows)
    group.commit(topic, {0: 2, 1: 1, 2: 1})
    scan = ["scan", kafka.url(topic), "-s", "new.avsc", "--reader-schema", "old.avsc"]

    def partitions(flag):
        report = json.loads(wirelens(*scan, flag, group.name, "--report", "json", code=1).stdout)
        found = report["partitions"]
        return [(it["committed"], it["lag"], it["bad"] and it["bad"]["key"]) for it in found]

    assert partitions("--at-group") == [
        (2, 0, None),
        (1, 2, None),
        (1, 2, "k2-1"),
        (None, 1, "k3-0"),
    ]
    assert partitions("--from-group")[1] == (1, 2, "k1-2")
    lines = wirelens(*scan, "--at-group", group.name, code=1).stdout.decode().splitlines()
    assert any(f"{topic}/2@1" in line and "REFUNDED" in line for line in lines)
    assert group.committed(topic, 4) == {0: 2, 1: 1, 2: 1}


def test_the_record_at_a_group_lies_behind_markers(wirelens, kafka, new_topic, java, group):
    topic = new_topic(kafka)
    java.commit(java.begin(kafka, topic, events([0])))
    java.abort(java.begin(kafka, topic, events([1])))
    java.commit(java.begin(kafka, topic, events([2, 3])))
    assert len(java.process(kafka, group.name, topic, most=1)) == 1
    assert numbers(wirelens("decode", kafka.url(topic), "--at-group", group.name).stdout) == [2]
    assert numbers(wirelens("decode", kafka.url(topic), "--from-group", group.name).stdout) == [
        2,
        3,
    ]


def test_offsets_deleted_under_a_group_are_reported(wirelens, kafka, new_topic, java, group):
    topic = new_topic(kafka)
    java.produce(kafka, topic, events(range(5)))
    group.commit(topic, {0: 1})
    Admin(kafka).delete_before(topic, 3)
    done = wirelens("decode", kafka.url(topic), "--at-group", group.name, code=1)
    assert numbers(done.stdout) == [3] and b"offsets 1 to 2" in done.stderr


def test_a_mistyped_group_is_an_error(wirelens, kafka, new_topic):
    topic, name = new_topic(kafka), f"g-{uuid.uuid4().hex[:12]}"
    for flag in ["--at-group", "--from-group"]:
        assert name.encode() in wirelens("scan", kafka.url(topic), flag, name, code=2).stderr
    assert name not in Admin(kafka).groups()


def test_a_glob_reads_each_topic_that_it_matches(wirelens, kafka, new_topic, java, group, prefix):
    for number, name in enumerate(["shop.a", "shop.b", "other"]):
        new_topic(kafka, name=f"{prefix}.{name}")
        java.produce(kafka, f"{prefix}.{name}", events([number, number + 10]))
    shop = kafka.url(f"{prefix}.shop.*")
    assert numbers(wirelens("decode", shop).stdout) == [0, 10, 1, 11]
    group.commit(f"{prefix}.shop.b", {0: 1})
    assert numbers(wirelens("decode", shop, "--from-group", group.name).stdout) == [11]
    assert b"shp.*" in wirelens("decode", kafka.url(f"{prefix}.shp.*"), code=2).stderr


@pytest.fixture
def copy(wirelens, kafka, second_kafka, new_topic, java):
    """Makes a topic with these rows and its empty target. Returns its name, and what copies it."""

    def make(rows, partitions=1):
        name = new_topic(kafka, partitions)
        new_topic(second_kafka, partitions, name=name)
        java.produce(kafka, name, rows)

        def run(*flags, code=0):
            done = wirelens("copy", kafka.url(name), second_kafka.url(name), *flags, code=code)
            return (done.stdout + done.stderr).decode(), java.consume(second_kafka, name)

        return name, run

    return make


def test_each_filter_of_a_copy_has_its_own_progress(copy, kafka, java):
    name, run = copy(events(range(6)))
    odd, even = (["--where", f".value.n % 2 == {rest}"] for rest in (1, 0))
    run(*odd, "--apply")
    java.produce(kafka, name, events([6, 7]))
    assert without_offsets(run(*odd, "--apply")[1]) == events([1, 3, 5, 7])
    run(*odd, "--verify")
    run("--verify", code=1)
    assert "--append" in run(*even, "--apply", code=1)[0]
    for _ in range(2):
        copied = run(*even, "--append", "--apply")[1]
        assert without_offsets(copied) == events([1, 3, 5, 7, 0, 2, 4, 6])


def test_max_counts_what_earlier_runs_have_copied(copy):
    _, run = copy(events(range(12), 2), 2)
    late = ["--where", ".value.n >= 2", "--repartition", "--append", "--apply"]
    assert [len(run(*late, "--max", most)[1]) for most in (3, 3, 7)] == [3, 3, 7]
    assert len({it["timestamp"] for it in run(*late)[1]}) == len(run(*late)[1]) == 10


def test_a_copy_does_not_pass_over_what_it_cannot_judge(copy):
    _, run = copy([*events([0]), row(framed(1)[:-1], b"torn"), *events([1])])
    flags = ["--where", ".value.n >= 0", "--apply"]
    said, copied = run(*flags, code=1)
    assert '"torn"' in said and copied == []
    assert without_offsets(run(*flags, "--on-error", "drop", code=1)[1]) == events([0, 1])


@pytest.mark.parametrize("flag, expected", [("--at-group", [2, 4]), ("--from-group", [2, 3, 4])])
def test_a_copy_starts_at_a_group(copy, group, flag, expected):
    name, run = copy(events(range(5)))
    for offset in [2, 2, 4]:
        group.commit(name, {0: offset})
        copied = run(flag, group.name, "--apply")[1]
    assert without_offsets(copied) == events(expected)
    run(flag, group.name, "--verify")
