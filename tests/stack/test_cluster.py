"""Finding a cluster and its topics."""

import socket

import pytest
from admin import Admin
from clients import events, numbers
from services.kafka import Cluster, Kafka, SecondKafka
from services.security import PASSWORDS


def test_reading_creates_no_topic(wirelens, kafka):
    done = wirelens("scan", kafka.url("never-created"), code=2)
    assert b"no such topic" in done.stderr
    assert "never-created" not in Admin(kafka).client.list_topics(timeout=30).topics


@pytest.mark.parametrize("is_silent", [False, True], ids=["refusing", "silent"])
def test_one_live_bootstrap_server_is_enough(wirelens, kafka, java, new_topic, is_silent):
    topic = new_topic(kafka)
    java.produce(kafka, topic, events(range(3)))
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if is_silent:
            dead.listen()
        address = f"kafka://127.0.0.1:{dead.getsockname()[1]},{kafka.bootstrap}/{topic}"
        # The client picks its first broker by chance.
        for _ in range(4):
            assert numbers(wirelens("decode", "-f", "json", address).stdout) == [0, 1, 2]


class Twin(Cluster):
    """As if from the same container image as the first, and with listeners that mislead."""

    name = "twin-kafka"

    def cluster_id(self):
        return Admin(Kafka()).client.list_topics(timeout=30).cluster_id

    def listeners(self):
        return super().listeners() | {"DEAD": "PLAINTEXT", "TAKEN": "PLAINTEXT"}

    def settings(self):
        dead, taken = self.address("unused"), SecondKafka().bootstrap
        advertised = f"PLAINTEXT://{self.bootstrap},DEAD://{dead},TAKEN://{taken}"
        return super().settings() | {"advertised.listeners": advertised}


def test_a_broker_that_advertises_a_dead_address_is_named(wirelens, need, new_topic):
    twin = need(Twin)
    done = wirelens("scan", twin.url(new_topic(twin), "DEAD"), code=2)
    assert b"advertised.listeners" in done.stderr
    assert twin.address("unused").encode() in done.stderr


def test_a_target_that_advertises_the_sources_broker_is_refused(
    wirelens, second_kafka, need, new_topic
):
    twin, topic = need(Twin), new_topic(second_kafka)
    source, target = second_kafka.url(topic), twin.url(new_topic(twin, name=topic), "TAKEN")
    done = wirelens("prefix", "rewrite", "--id", "1=1", source, "-o", target, code=2)
    assert b"advertised.listeners" in done.stderr


def test_two_clusters_with_one_id_are_told_apart(wirelens, kafka, need, java, new_topic):
    twin, topic = need(Twin), new_topic(kafka)
    new_topic(twin, name=topic)
    java.produce(kafka, topic, events(range(3)))
    wirelens("prefix", "rewrite", "--id", "1=1", kafka.url(topic), "-o", twin.url(topic))
    assert java.consume(twin, topic) == java.consume(kafka, topic)


def test_another_listener_does_not_make_a_topic_another(wirelens, kafka, java, new_topic):
    topic = new_topic(kafka)
    java.produce(kafka, topic, events(range(3)))
    login = [f"--target-property={pair}" for pair in plain_login("admin")]
    copy = ["prefix", "rewrite", "--id", "1=2", kafka.url(topic), "-o", kafka.url(topic, "SASL")]
    assert b"the source topic itself" in wirelens(*copy, *login, code=2).stderr
    assert len(java.consume(kafka, topic)) == 3


def plain_login(user):
    secret = [f"sasl.username={user}", f"sasl.password={PASSWORDS[user]}"]
    return ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN", *secret]


AS_READER = [f"-X{pair}" for pair in plain_login("reader")]


def test_the_read_acl_on_the_topic_is_all_that_reading_takes(wirelens, kafka, java, new_topic):
    topic, admin = new_topic(kafka, 2), Admin(kafka)
    java.produce(kafka, topic, events(range(6), 2))
    decode = ["decode", "-f", "json", kafka.url(topic, "SASL"), *AS_READER]
    assert b"may not see the topic" in wirelens(*decode, code=2).stderr
    admin.allow("reader", "DESCRIBE", topic)
    assert b"may not read the topic" in wirelens(*decode, code=2).stderr
    admin.allow("reader", "READ", topic)
    done = wirelens(*decode, "--since", "2023-01-01")
    assert (sorted(numbers(done.stdout)), done.stderr) == ([0, 1, 2, 3, 4, 5], b"")
    assert "wirelens" not in admin.groups()


def test_writing_takes_the_write_acl_and_no_other(wirelens, kafka, java, new_topic):
    topic, admin = new_topic(kafka), Admin(kafka)
    encode = ["encode", "-f", "json", "-o", kafka.url(topic, "SASL"), *AS_READER]
    admin.allow("reader", "READ", topic)
    assert b"Write ACL" in wirelens(*encode, stdin="{}", code=2).stderr
    assert java.consume(kafka, topic) == []
    admin.allow("reader", "WRITE", topic)
    wirelens(*encode, stdin="{}")
    assert len(java.consume(kafka, topic)) == 1
