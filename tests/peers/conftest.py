"""Tests against other implementations."""

import pytest
from confluent_kafka import Producer

GLUE = "glue://us-east-1/events"


@pytest.fixture
def broker():
    """The address of a mock cluster on 127.0.0.1, which lives as long as its client."""
    host = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    (only,) = host.list_topics(timeout=30).brokers.values()
    yield f"{only.host}:{only.port}"
    host.close()
