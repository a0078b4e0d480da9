"""`wirelens copy` with a cluster of two brokers, one of which is killed."""

import signal
import uuid

import pytest
from admin import Admin
from clients import by_partition, events, without_offsets
from confluent_kafka import ConsumerGroupTopicPartitions, TopicPartition
from confluent_kafka.admin import NewTopic
from service import wait_until
from services.kafka import SecondKafka

GROUPS = {f"billing-{number}" for number in range(8)}


class First(SecondKafka):
    """A broker, and the controller."""

    name = "first-of-two"

    def cluster_id(self):
        return "dHdvLWJyb2tlcnMtaGVyZQ"

    def settings(self):
        return super().settings() | {
            "offsets.topic.num.partitions": "4",
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "allow.everyone.if.no.acl.found": "true",
        }


class Second(First):
    name = "second-of-two"

    def settings(self):
        return super().settings() | {
            "process.roles": "broker",
            "node.id": "2",
            "listeners": f"PLAINTEXT://{self.bootstrap}",
            "controller.quorum.voters": First().settings()["controller.quorum.voters"],
        }


@pytest.fixture(scope="module")
def brokers():
    nodes = First(), Second()
    try:
        for node in nodes:
            node.start()
        yield nodes
    finally:
        for node in reversed(nodes):
            node.stop(signal.SIGKILL)
            node.remove()


@pytest.fixture
def first(brokers):
    """With both brokers up."""
    brokers[1].start()
    admin = Admin(brokers[0]).client
    wait_until(lambda: len(admin.list_topics(timeout=30).brokers) == 2, "both brokers")
    return brokers[0]


def topic_on(cluster, replicas):
    """`replicas` has each partition's brokers, the leader first."""
    name, admin = f"t-{uuid.uuid4().hex[:12]}", Admin(cluster)
    new = NewTopic(name, len(replicas), replica_assignment=replicas)
    admin.client.create_topics([new])[name].result()
    wait_until(lambda: name in admin.topics(), name)
    return name


def commits(admin, group, topic):
    """False while the group's coordinator is starting."""
    offsets = ConsumerGroupTopicPartitions(group, [TopicPartition(topic, 0, 6)])
    answer = admin.alter_consumer_group_offsets([offsets], request_timeout=60)[group]
    return not answer.exception() and not answer.result().topic_partitions[0].error


def test_a_glob_is_refused_while_a_coordinator_is_down(wirelens, first, kafka, new_topic, java):
    name, admin = topic_on(first, [[1]]), Admin(first).client
    java.produce(first, name, events(range(10)))
    for group in GROUPS:
        wait_until(lambda group=group: commits(admin, group, name), f"{group} to commit")
    described = admin.describe_consumer_groups(list(GROUPS)).values()
    assert {it.result().coordinator.id for it in described} == {1, 2}
    new_topic(kafka, name=name)
    plan = ["copy", first.url(name), kafka.url(name), "--groups=billing-*"]
    assert ", ".join(sorted(GROUPS)).encode() in wirelens(*plan).stdout

    Second().stop(signal.SIGKILL)
    # At first the cluster takes the broker for alive.
    wirelens(*plan, code=2)
    wait_until(lambda: len(admin.list_topics(timeout=30).brokers) == 1, "the broker to be fenced")
    assert b"__consumer_offsets/" in wirelens(*plan, code=2).stderr

    # With an ACL for another, this user no longer sees which partitions are offline.
    Admin(first).allow("another", "DESCRIBE", "__consumer_offsets")
    wait_until(lambda: "__consumer_offsets" not in Admin(first).topics(), "the ACL")
    wirelens(*plan, code=2)


def test_a_copy_finds_the_successor_of_a_dead_leader(wirelens, first, kafka, new_topic, java):
    name = topic_on(first, [[1, 2], [2, 1]])
    new_topic(kafka, 2, name=name)
    java.produce(first, name, events(range(20), 2))
    Second().stop(signal.SIGKILL)
    wirelens("copy", first.url(name), kafka.url(name), "--apply")
    assert without_offsets(java.consume(kafka, name)) == by_partition(events(range(20), 2))


def test_an_offline_partition_is_named(wirelens, first):
    name, admin = topic_on(first, [[1], [2]]), Admin(first).client
    Second().stop(signal.SIGKILL)
    wait_until(lambda: len(admin.list_topics(timeout=30).brokers) == 1, "the broker to be fenced")
    plan = wirelens("copy", first.url(name), "backup.jsonl", code=2)
    assert f"{name}/1 has no leader".encode() in plan.stderr
