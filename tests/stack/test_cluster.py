"""Finding a cluster and its topics."""

from confluent_kafka.admin import AdminClient


def test_reading_creates_no_topic(wirelens, kafka):
    done = wirelens("scan", kafka.url("never-created"), code=2)
    assert b"no such topic" in done.stderr
    admin = AdminClient({"bootstrap.servers": kafka.bootstrap})
    assert "never-created" not in admin.list_topics(timeout=30).topics
