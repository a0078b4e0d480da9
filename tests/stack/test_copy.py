"""`wirelens copy` between two clusters, with Java's producer and consumers on either side."""

import json
import random
import signal
import time

import pytest
from admin import Admin
from clients import EPOCH, events, framed, row, without_offsets
from confluent_kafka import Consumer, Producer, TopicPartition
from relay import relay
from service import wait_until
from services.kafka import SecondKafka
from services.security import PASSWORDS, token

COMPACTED = {"cleanup.policy": "compact", "min.cleanable.dirty.ratio": "0", "segment.ms": "100"}


def test_topics_are_created_with_their_partitions_and_configs(
    wirelens, kafka, second_kafka, new_topic, java, prefix
):
    config = {"cleanup.policy": "compact", "max.message.bytes": "5000000", "segment.ms": "99999"}
    stamped = {"message.timestamp.type": "LogAppendTime"}
    users = new_topic(kafka, 3, config, f"{prefix}.users")
    log = new_topic(kafka, 2, stamped, f"{prefix}.log")
    java.produce(kafka, users, [row(b"x" * 900, b"ann", partition=2), row(None, b"bob")])
    java.produce(kafka, log, [row(b"a line", partition=1)])
    copy = ["copy", kafka.url(f"{prefix}.*"), second_kafka.url("")]
    assert b"--create-topics" in wirelens(*copy, "--apply", code=1).stderr
    plan = wirelens(*copy, "--create-topics")
    assert b"exactly once" in plan.stdout and b"message.timestamp.type" in plan.stderr
    assert not {users, log} & Admin(second_kafka).topics().keys()

    wirelens(*copy, "--create-topics", "--apply")
    assert {users: 3, log: 2}.items() <= Admin(second_kafka).topics().items()
    assert config.items() <= Admin(second_kafka).config(users).items()
    for name in [users, log]:
        assert java.consume(second_kafka, name) == java.consume(kafka, name)


def test_the_plan_names_what_will_not_fit(wirelens, pair, second_kafka, java):
    tomorrow = int(time.time() + 86_400) * 1000
    rows = [row(b"x" * 5000, b"k"), row(b"keyless"), row(b"", b"k", timestamp=tomorrow)]
    lenient = {"message.timestamp.after.max.ms": str(1 << 60)}
    strict = {"max.message.bytes": "2000", "cleanup.policy": "compact,delete", "retention.ms": "99"}
    name, copy = pair([*rows, row(framed(9), b"k")], source=lenient, target=strict)
    errors = wirelens(*copy, "--id-map", "ids.csv", "--apply", code=1).stderr.decode()
    for misfit in ["too large", "no key", "the timestamp", "retention", "ID 9 is not in the map"]:
        assert misfit in errors
    assert java.consume(second_kafka, name, isolation_level="read_uncommitted") == []


def test_verify_names_the_first_difference(wirelens, pair, second_kafka, java):
    rows = events(range(9))
    name, copy = pair(rows)
    changed = rows[3] | {"timestamp": EPOCH}
    java.produce(second_kafka, name, [*rows[:3], changed, *rows[4:7], rows[8], rows[8]])
    report = json.loads(wirelens(*copy, "--verify", "--report=json", code=1).stdout)
    first = report["verification"]["differences"][0]
    assert first["target"] == f"{name}/0@3" and "timestamp" in first["message"]
    assert report["verification"]["different"] == 2


def test_a_rehearsal_does_not_count_for_another_target(wirelens, pair, kafka, new_topic, java):
    name, copy = pair(events(range(40)))
    wirelens(*copy, "--apply")
    other = new_topic(kafka)
    wirelens("copy", kafka.url(name), kafka.url(other), "--apply")
    assert java.consume(kafka, other) == java.consume(kafka, name)


def test_rewritten_keys_need_a_choice(wirelens, pair, kafka, second_kafka, new_topic, java):
    def keyed(schema_id):
        keys = [framed(schema_id, user=n % 40) for n in range(100)]
        return [row(b"%d" % n, key, partition=None) for n, key in enumerate(keys)]

    def by_key(rows):
        return sorted(without_offsets(rows), key=lambda each: each["key"])

    name, copy = pair(keyed(1), 5)
    copy += ["--id-map", "ids.csv", "--apply"]
    errors = wirelens(*copy, code=1).stderr
    assert b"--keep-partitions" in errors and b"--repartition" in errors
    wirelens(*copy, "--repartition")
    reference = new_topic(kafka, 5)
    java.produce(kafka, reference, keyed(7))
    assert by_key(java.consume(second_kafka, name)) == by_key(java.consume(kafka, reference))
    assert b"began with a different" in wirelens(*copy, "--keep-partitions", code=1).stderr


def test_headers_are_rewritten_and_dropped(wirelens, pair, second_kafka, java):
    def tombstone(schema_id, *more):
        header = {"key": "__value_schema_id", "value": row(framed(schema_id)[:5])["value"]}
        return row(None, b"k", headers=[header, *more])

    name, copy = pair([tombstone(1, {"key": "__connect.errors.topic", "value": ""})])
    wirelens(*copy, "--id-map", "ids.csv", "--drop-header", "__*", "--apply")
    assert without_offsets(java.consume(second_kafka, name)) == [tombstone(7)]


@pytest.mark.parametrize("read", [1, 10, 11, 25, 40])
def test_a_group_goes_on_at_its_first_unread_record(
    wirelens, pair, kafka, second_kafka, java, group, read
):
    """The records are alike, so only their number tells where a group stands."""
    same, stray = row(framed(1)), row(framed(9))
    name, copy = pair([same] * 10 + [stray] * 5)
    java.abort(java.begin(kafka, name, [same] * 7))
    java.commit(java.begin(kafka, name, [same] * 25))
    done = java.process(kafka, group, name, read)
    copy += ["--id-map=ids.csv", "--on-error=drop", "--groups", group]
    wirelens(*copy, "--apply", code=1)
    assert b"dropped 5 records" in wirelens(*copy, "--verify", code=1).stderr
    wirelens(*copy, "--verify", "--allow-loss=dropped")
    sound = [it for it in done if it["value"] == same["value"]]
    assert len(sound) + len(java.process(second_kafka, group, name)) == 35
    assert len(java.process(kafka, group, name)) == 40 - read


def test_a_group_is_never_moved_backwards_nor_while_active(
    wirelens, pair, kafka, second_kafka, java, group
):
    name, copy = pair(events(range(20)))
    copy += ["--groups", group, "--apply"]
    java.process(kafka, group, name, 5)
    wirelens(*copy)
    java.process(second_kafka, group, name, 5)
    assert b"is not moved" in wirelens(*copy).stderr
    assert without_offsets(java.process(second_kafka, group, name, 1)) == events([10])

    settings = {"group.id": group, "enable.auto.commit": False}
    member = Consumer(settings | {"bootstrap.servers": second_kafka.bootstrap})
    member.subscribe([name])
    wait_until(lambda: member.poll(0.1), "a record")
    assert b"active on the target" in wirelens(*copy, code=1).stderr
    member.close()


def test_compaction_since_the_copy_shifts_no_group(
    wirelens, pair, kafka, second_kafka, java, group
):
    rows = [row(b"%d" % n, b"%d" % (n if n % 2 else 0)) for n in range(30)]
    name, copy = pair(rows, source={"cleanup.policy": "compact"}, target=COMPACTED)
    java.process(kafka, group, name, 10)
    wirelens(*copy, "--apply")
    # A later timestamp ends the segment, which the cleaner then takes.
    rows.append(row(b"last", b"last", timestamp=EPOCH + 1000))
    java.produce(kafka, name, rows[-1:])
    wirelens(*copy, "--apply")
    wait_until(lambda: len(java.consume(second_kafka, name)) == 17, "compaction")
    assert b"14 only on the source" in wirelens(*copy, "--verify").stdout
    wirelens(*copy, "--groups", group, "--apply")
    kept = [it for n, it in enumerate(rows) if n >= 10 and (n % 2 or n >= 28)]
    assert without_offsets(java.process(second_kafka, group, name)) == kept


def test_verify_wants_a_tombstone_whose_value_is_there(wirelens, pair, kafka, java):
    compacted = {"cleanup.policy": "compact"}
    name, copy = pair([row(b"1", b"ann"), row(b"2", b"bob")], source=compacted, target=compacted)
    wirelens(*copy, "--apply")
    java.produce(kafka, name, [row(None, b"ann")])
    report = json.loads(wirelens(*copy, "--verify", "--report=json", code=1).stdout)
    assert report["verification"]["differences"][0]["source"] == f"{name}/0@2"
    wirelens(*copy, "--apply")
    wirelens(*copy, "--verify")


def test_retention_excuses_no_record_that_was_never_copied(
    wirelens, pair, kafka, second_kafka, java
):
    name, copy = pair(events(range(5)))
    wirelens(*copy, "--apply")
    Admin(second_kafka).delete_before(name, 5)
    verify = [*copy, "--verify", "--allow-loss=retention"]
    wirelens(*verify)
    java.produce(kafka, name, events([5, 6]))
    assert b"/0@5 is not on the target" in wirelens(*verify, code=1).stdout
    Admin(kafka).delete_before(name, 7)
    assert b"deleted before they were copied" in wirelens(*verify, code=1).stdout


@pytest.mark.parametrize("read", [0, 1])
def test_a_group_is_not_moved_past_what_the_target_has_deleted(
    wirelens, pair, kafka, second_kafka, java, group, read
):
    name, copy = pair(events(range(6)))
    reader = Consumer({"bootstrap.servers": kafka.bootstrap, "group.id": group})
    reader.commit(offsets=[TopicPartition(name, 0, read)], asynchronous=False)
    reader.close()
    wirelens(*copy, "--apply")
    Admin(second_kafka).delete_before(name, 3)
    copy += ["--groups", group, "--apply"]
    assert b"the group would skip it" in wirelens(*copy, code=1).stderr
    assert group not in Admin(second_kafka).groups()
    wirelens(*copy, "--allow-loss=retention")
    assert without_offsets(java.process(second_kafka, group, name)) == events([3, 4, 5])


def test_a_group_is_not_moved_past_the_start_of_a_copy(wirelens, pair, kafka, java, group):
    name, copy = pair(events(range(6)))
    java.process(kafka, group, name, 3)
    java.process(kafka, f"{group}-slow", name, 1)
    copy += ["--from-group", group, "--apply", "--groups"]
    assert b"before where this copy starts" in wirelens(*copy, f"{group}*", code=1).stderr
    wirelens(*copy, group)


def test_a_key_that_may_be_a_long_needs_its_prefix_named(wirelens, pair, second_kafka, java):
    name, copy = pair([row(b"text", framed(1)[:5] + b"abc")])
    copy += ["--id-map=ids.csv", "--apply"]
    assert b"may be a Kafka long" in wirelens(*copy, code=1).stderr
    wirelens(*copy, "--prefix=confluent")
    copied = without_offsets(java.consume(second_kafka, name))
    assert copied == [row(b"text", framed(7)[:5] + b"abc")]


def test_a_spread_group_waits_for_all_that_it_has_read(wirelens, pair, kafka, java, group):
    name, copy = pair(events(range(10), 2), 2)
    java.process(kafka, group, name)
    copy += ["--repartition", "--groups", group, "--apply"]
    assert b"is not copied yet" in wirelens(*copy, "--max=3", code=1).stderr
    wirelens(*copy)


def test_a_group_is_not_moved_past_records_from_elsewhere(
    wirelens, pair, kafka, second_kafka, java, group
):
    """A producer has gone over to the target while another still wrote to the source."""
    name, copy = pair(events(range(3)))
    wirelens(*copy, "--apply")
    java.produce(second_kafka, name, events([50]))
    java.produce(kafka, name, events([3, 4]))
    java.process(kafka, group, name, 4)
    copy += ["--append", "--groups", group, "--apply"]
    assert b"would skip" in wirelens(*copy, code=1).stderr
    assert without_offsets(java.process(second_kafka, group, name, 4))[-1:] == events([50])
    wirelens(*copy)
    assert without_offsets(java.process(second_kafka, group, name)) == events([4])


class Impostor(SecondKafka):
    """A cluster whose listeners lead to another's broker, as a slip in a compose file makes."""

    name = "impostor"

    def __init__(self, victim):
        self.victim = victim

    def listeners(self):
        return super().listeners() | {"SAME": "PLAINTEXT", "ALIAS": "PLAINTEXT"}

    def settings(self):
        alias = self.victim.bootstrap.replace("127.0.0.1", "localhost")
        wrong = f"PLAINTEXT://{self.bootstrap},SAME://{self.victim.bootstrap},ALIAS://{alias}"
        return super().settings() | {"advertised.listeners": wrong}

    def cluster_id(self):
        return Admin(self.victim).client.list_topics(timeout=30).cluster_id


def test_a_target_that_advertises_the_source_is_refused(wirelens, kafka, new_topic, java, prefix):
    name, impostor = new_topic(kafka), Impostor(kafka)
    java.produce(kafka, name, events([0]))
    try:
        impostor.start()
        for listener in ["SAME", "ALIAS"]:
            for topic in [name, prefix]:
                copy = ["copy", kafka.url(name), impostor.url(topic, listener), "--create-topics"]
                errors = wirelens(*copy, "--append", "--apply", code=2).stderr
                assert b"advertised.listeners" in errors or b"source topic itself" in errors
    finally:
        impostor.stop(signal.SIGKILL)
        impostor.remove()
    assert len(java.consume(kafka, name)) == 1 and prefix not in Admin(kafka).topics()


def test_one_cluster_under_two_names_is_no_target(wirelens, kafka, new_topic):
    name = new_topic(kafka)
    with relay(kafka.port("PLAINTEXT")) as alias:
        copy = ["copy", kafka.url(name), f"kafka://{alias.address}", "--append", "--apply"]
        assert b"the source topic itself" in wirelens(*copy, code=2).stderr


@pytest.mark.parametrize(("copiers", "seed"), [(1, 1), (2, 2)])
def test_killed_copiers_and_a_restarted_broker_leave_each_record_once(
    wirelens, start, pair, kafka, second_kafka, java, copiers, seed
):
    chance, written, target = random.Random(seed), 0, Admin(second_kafka)
    name, copy = pair([], 4)
    # Small batches make a slow copier, which a kill then meets in a transaction.
    slow = ["batch.num.messages=2", "max.in.flight=1", "linger.ms=0"]
    quick = ["session.timeout.ms=2000", "heartbeat.interval.ms=300", "transaction.timeout.ms=6000"]
    copy += [f"--target-property={it}" for it in quick]
    run = [*copy, "--apply", "--follow", *(f"--target-property={it}" for it in slow)]

    def copier():
        """One that has reached both clusters, and so waits for either."""
        process = start(*run)
        assert process.stdout.readline(), process.stderr.read()
        return process

    def trial(rounds):
        """Returns how many records were written in transactions that never committed."""
        nonlocal written
        running = [copier() for _ in range(copiers)]
        for event in chance.sample(rounds, len(rounds)):
            point = target.size(name) + chance.randint(1, 4000)
            java.produce(kafka, name, events(range(written, written + 4000), 4))
            written += 4000
            wait_until(lambda at=point: target.size(name) >= at, "a copier to write", 90, 0.01)
            if event == "restart":
                second_kafka.stop(signal.SIGKILL)
                second_kafka.start()
            else:
                victim = running.pop(chance.randrange(copiers))
                assert victim.poll() is None, victim.stderr.read()
                victim.kill()
                running.append(copier())
        for process in running:
            assert process.poll() is None, process.stderr.read()
            process.kill()
        for process in [start(*copy, "--apply") for _ in range(copiers)]:
            errors = process.communicate(timeout=120)[1]
            assert process.returncode == 0, errors
        assert f"{written} records the same".encode() in wirelens(*copy, "--verify").stdout
        copied = java.consume(second_kafka, name)
        assert without_offsets(copied) == without_offsets(java.consume(kafka, name))
        return len(java.consume(second_kafka, name, isolation_level="read_uncommitted")) - written

    # Whether a kill meets a transaction is up to the scheduler, so they go on until one has.
    trials = [["kill"] * 6 + ["restart"]] + [["kill"] * 3] * 8
    assert any(trial(rounds) > 0 for rounds in trials), "no kill met an open transaction"


def test_a_copy_is_finished_after_its_source_was_lost(start, kafka, second_kafka, new_topic, java):
    name = new_topic(second_kafka, 2)
    new_topic(kafka, 2, name=name)
    java.produce(second_kafka, name, events(range(3000), 2, text="x" * 2000))
    # Little is fetched ahead, and it is written slowly.
    slow, small = "--target-property=batch.num.messages=1", "-Xqueued.max.messages.kbytes=64"
    copy = ["copy", second_kafka.url(name), kafka.url(name), "--apply", "--report=json"]
    copier = start(*copy, slow, small, "-Xfetch.message.max.bytes=20000")
    wait_until(lambda: Admin(kafka).size(name) > 0, "the first record")
    second_kafka.stop(signal.SIGKILL)
    second_kafka.start()
    errors = copier.communicate(timeout=180)[1]
    assert copier.returncode == 0, errors
    copied = without_offsets(java.consume(kafka, name))
    assert copied == without_offsets(java.consume(second_kafka, name))


def test_a_token_login_copies_but_creates_no_topic(wirelens, kafka, second_kafka, new_topic, java):
    name = new_topic(second_kafka)
    java.produce(second_kafka, name, events(range(3)))
    login = ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=OAUTHBEARER"]
    login += [f"token.command=echo {token('admin', 600)}"]
    copy = ["copy", second_kafka.url(name), kafka.url(name, "OAUTH"), "--apply"]
    copy += [f"--target-property={it}" for it in login]
    assert b"create the topics first" in wirelens(*copy, "--create-topics", code=2).stderr
    new_topic(kafka, name=name)
    done = wirelens(*copy)
    assert b"exactly once" in done.stdout and b"limits are not checked" in done.stderr
    assert java.consume(kafka, name) == java.consume(second_kafka, name)


def test_the_guarantee_follows_the_acls(wirelens, kafka, second_kafka, new_topic, java):
    name, admin = new_topic(second_kafka), Admin(kafka)
    new_topic(kafka, name=name)
    copy = ["copy", second_kafka.url(name), kafka.url(name, "SASL"), "--group", name, "--apply"]
    login = ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN", "sasl.username=reader"]
    login += [f"sasl.password={PASSWORDS['reader']}"]
    copy += [f"--target-property={it}" for it in login]
    admin.allow("reader", "READ", name)
    steps = [
        ("WRITE", "TOPIC", b"at least once (cannot use the group"),
        ("READ", "GROUP", b"at least once (this user lacks the Write ACL on transactional IDs"),
        ("WRITE", "TRANSACTIONAL_ID", b"exactly once"),
    ]
    for n, (operation, kind, guarantee) in enumerate(steps):
        admin.allow("reader", operation, name, kind)
        java.produce(second_kafka, name, events([n]))
        assert guarantee in wirelens(*copy).stdout
    assert without_offsets(java.consume(kafka, name)) == events(range(3))


def test_a_glob_of_groups_needs_the_acl_for_all_of_them(wirelens, pair, kafka, java, group):
    name, (_, _, target) = pair(events(range(3)))
    admin = Admin(kafka)
    for member in ("a", "b"):
        java.process(kafka, f"{group}-{member}", name, 1)
    login = ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN", "sasl.username=reader"]
    login += [f"sasl.password={PASSWORDS['reader']}"]
    plan = ["copy", kafka.url(name, "SASL"), target, *(f"-X{it}" for it in login), "--groups"]
    admin.allow("reader", "READ", name)
    admin.allow("reader", "DESCRIBE", f"{group}-a", "GROUP")
    assert b"name each group" in wirelens(*plan, f"{group}-*", code=2).stderr
    assert f"{group}-a".encode() in wirelens(*plan, f"{group}-a").stdout
    admin.allow("reader", "DESCRIBE", group, "GROUP")
    assert f"{group}-a, {group}-b".encode() in wirelens(*plan, f"{group}-*").stdout


def test_a_timestamp_of_0_needs_consent(wirelens, pair, second_kafka, java):
    name, copy = pair([*events([0]), row(b"old", timestamp=0)])
    assert b"the timestamp 0" in wirelens(*copy, "--apply", code=1).stderr
    assert b"timestamp is 0" in wirelens(*copy, "--apply", "--unchecked", code=2).stderr
    assert java.consume(second_kafka, name) == []
    wirelens(*copy, "--apply", "--allow-loss=timestamps")
    assert len(java.consume(second_kafka, name)) == 2


def test_a_record_without_a_timestamp_gets_none(wirelens, pair, kafka, second_kafka, java):
    name, copy = pair(events([0]))
    # Java's producer refuses to write what its consumers read from Kafka's oldest format.
    producer = Producer({"bootstrap.servers": kafka.bootstrap})
    producer.produce(name, b"timeless", timestamp=-1)
    assert producer.flush(60) == 0
    wirelens(*copy, "--apply")
    assert [it["timestamp"] for it in java.consume(second_kafka, name)] == [EPOCH, -1]
