"""Tests against real servers. stack.py says where those come from."""

import contextlib
import subprocess
import uuid

import jvm
import pytest
from admin import Admin
from clients import Java
from confluent_kafka.admin import AdminClient, NewTopic
from product import BINARY
from service import wait_until
from services.kafka import Kafka, SecondKafka
from stack import in_order


@pytest.fixture(scope="session")
def need():
    """Gives a running server of this class. One that had to be started is removed at the end."""
    with contextlib.ExitStack() as cleanup:

        def running(wanted):
            for kind in in_order([wanted]):
                if not kind().is_running():
                    cleanup.callback(kind().remove)
                kind().start()
            return wanted()

        yield running


@pytest.fixture(scope="session")
def kafka(need):
    return need(Kafka)


@pytest.fixture(scope="session")
def second_kafka(need):
    return need(SecondKafka)


@pytest.fixture
def new_topic():
    """Creates a topic on a cluster, for this test alone, and returns its name."""
    made = []

    def create(cluster, partitions=1, config=None, name=None):
        name = name or f"t-{uuid.uuid4().hex[:12]}"
        admin = AdminClient({"bootstrap.servers": cluster.bootstrap, "log_level": 0})
        admin.create_topics([NewTopic(name, partitions, 1, config=config or {})])[name].result()
        made.append((admin, name))
        last = cluster.data / f"{name}-{partitions - 1}"
        wait_until(lambda: last.exists() and name in admin.list_topics(timeout=30).topics, name)
        return name

    yield create
    for admin, name in made:
        admin.delete_topics([name])[name].result()


@pytest.fixture
def prefix(second_kafka):
    """A start for the names of this test's topics. What a copy creates under it is deleted."""
    prefix = f"t-{uuid.uuid4().hex[:12]}"
    yield prefix
    admin = Admin(second_kafka)
    for name in admin.topics():
        if name.startswith(prefix):
            admin.client.delete_topics([name])[name].result()


@pytest.fixture(scope="session")
def java():
    with jvm.conversation(jvm.java("kafka", jvm.QUIET, "Clients")) as ask:
        yield Java(ask)


@pytest.fixture
def start(tmp_path):
    """Starts the binary with its output on pipes, and kills it if the test leaves it running."""
    with contextlib.ExitStack() as cleanup:

        def started(*args):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
            command = [BINARY, *map(str, args)]
            process = cleanup.enter_context(subprocess.Popen(command, cwd=tmp_path, **pipes))
            cleanup.callback(process.kill)
            return process

        yield started


@pytest.fixture
def pair(kafka, second_kafka, new_topic, java, tmp_path):
    """Makes a topic of one name on both clusters, and fills the first."""
    (tmp_path / "ids.csv").write_text("1,7\n")

    def make(rows, partitions=1, source=None, target=None):
        name = new_topic(kafka, partitions, source)
        new_topic(second_kafka, partitions, target, name)
        java.produce(kafka, name, rows)
        return name, ["copy", kafka.url(name), second_kafka.url(name)]

    return make


@pytest.fixture
def group():
    return f"g-{uuid.uuid4().hex[:12]}"
