"""Tests against other implementations."""

import urllib.request

import boto3
import pytest
from confluent_kafka import Producer
from moto.server import ThreadedMotoServer

GLUE = "glue://us-east-1/events"


@pytest.fixture
def broker():
    """The address of a mock cluster on 127.0.0.1, which lives as long as its client."""
    host = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    (only,) = host.list_topics(timeout=30).brokers.values()
    yield f"{only.host}:{only.port}"
    host.close()


@pytest.fixture
def glue(monkeypatch):
    """A client of an empty moto server, at which AWS_ENDPOINT_URL points."""
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    url = "http://{}:{}".format(*server.get_host_and_port())
    urllib.request.urlopen(f"{url}/moto-api/reset", data=b"").close()
    monkeypatch.setenv("AWS_ENDPOINT_URL", url)
    yield boto3.client("glue", endpoint_url=url)
    server.stop()
