"""Kafka Connect with Debezium on PostgreSQL. What wirelens prints is held against what SQL says."""

import contextlib
import json
import uuid
from itertools import pairwise
from typing import NamedTuple

import pytest
from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient
from debezium_tables import LARGE, TABLES, UNMARKED, create, history
from service import HOST, wait_until
from services.connect import Connect
from services.postgres import USER, Postgres

CONVERTERS = {
    "envelopes": {},
    "numeric": {"value.converter.decimal.format": "NUMERIC"},
    "bare": {"value.converter.schemas.enable": "false"},
}


class Capture(NamedTuple):
    prefix: str
    # For each table, its row before the first statement and after each.
    rows: dict[str, list]

    def topic(self, table, converter="envelopes"):
        return f"{self.prefix}{converter}.public.{table}"


def debezium(postgres, database, converter):
    return CONVERTERS[converter] | {
        "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "plugin.name": "pgoutput",
        "database.hostname": HOST,
        "database.port": str(postgres.port("sql")),
        "database.user": USER,
        "database.password": postgres.password,
        "database.dbname": database,
        "topic.prefix": database + converter,
        "slot.name": database + converter,
        "slot.drop.on.stop": "true",
        "publication.name": "everything",
        "skipped.operations": "none",
        "poll.interval.ms": "50",
        "topic.creation.default.partitions": "1",
        "topic.creation.default.replication.factor": "1",
    }


def size(kafka, topic):
    consumer = Consumer({"bootstrap.servers": kafka.bootstrap, "group.id": "-", "log_level": 0})
    exists = topic in consumer.list_topics(timeout=30).topics
    end = consumer.get_watermark_offsets(TopicPartition(topic, 0), timeout=30)[1] if exists else 0
    consumer.close()
    return end


@pytest.fixture(scope="module")
def capture(need, kafka):
    postgres, connect = need(Postgres), need(Connect)
    database = f"db{uuid.uuid4().hex[:8]}"
    postgres.sql(f"create database {database}")
    tables = "".join(create(name, table) for name, table in TABLES.items())
    postgres.sql(
        f"""create extension hstore; create type mood as enum ('sad', 'calm', 'glad'); {tables}
        create table progress (id integer primary key); insert into progress values (1);
        create table moved (id integer primary key, readings float8[], "none" float8[]);
        alter table moved alter readings set storage external;
        insert into moved values (1, array_fill(0.5, '{{600}}'), null);
        create publication everything for all tables;""",
        database,
    )
    captured = Capture(database, {})

    def wait_for(events):
        topics = [captured.topic("progress", converter) for converter in CONVERTERS]
        wait_until(lambda: all(size(kafka, it) >= events for it in topics), "Debezium", 120)

    with contextlib.ExitStack() as running:
        for converter in CONVERTERS:
            config = debezium(postgres, database, converter)
            running.enter_context(connect.connector(database + converter, config))
        wait_for(1)
        for name, table in TABLES.items():
            rows = postgres.sql(history(name, table), database)
            captured.rows[name] = [None, *map(json.loads, rows)]
        postgres.sql("update moved set id = 2; insert into progress values (2)", database)
        wait_for(2)
    yield captured
    admin = AdminClient({"bootstrap.servers": kafka.bootstrap, "log_level": 0})
    own = [it for it in admin.list_topics(timeout=30).topics if it.startswith(database)]
    for deletion in admin.delete_topics(own).values():
        deletion.result()


def comparable(row):
    """SQL has no word for a point's `wkb` and `srid`."""
    points = {
        name: {"x": it["x"], "y": it["y"]}
        for name, it in (row or {}).items()
        if isinstance(it, dict)
    }
    return row and row | points


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def changes(wirelens, topic, *flags):
    done = wirelens("decode", "--changes", "--report", "json", topic, *flags)
    return [it for it in lines(done) if it["operation"] != "tombstone"]


def side(change, name):
    """The values that the change gives for sure, before or after."""
    doubtful = change["doubtful"] if name == "before" else []
    columns = change["columns"].items()
    return comparable(
        {it: cells[name] for it, cells in columns if name in cells and it not in doubtful}
    )


@pytest.mark.parametrize("converter", ["envelopes", "numeric"])
@pytest.mark.parametrize("table", ["wide_full", "strict_full", "large_full"])
def test_decoded_rows_are_what_sql_says(wirelens, kafka, capture, table, converter):
    events = filter(None, lines(wirelens("decode", kafka.url(capture.topic(table, converter)))))
    for event, (before, after) in zip(events, pairwise(capture.rows[table]), strict=True):
        assert comparable(event["after"]) == after
        assert comparable(event["before"]) == (before if event["op"] != "t" else None)


def test_a_schema_file_gives_bare_events_their_meaning(wirelens, kafka, capture, tmp_path):
    wrapped, bare = (kafka.url(capture.topic("wide_key", it)) for it in ["envelopes", "bare"])
    (tmp_path / "schema.json").write_bytes(
        wirelens("decode", "--json", "spec", "--count", "1", wrapped).stdout
    )
    ours = changes(wirelens, bare, "-s", "schema.json")
    assert [it["columns"] for it in ours] == [it["columns"] for it in changes(wirelens, wrapped)]


@pytest.mark.parametrize("table", [it for it in TABLES if it != "index_without_key"])
def test_changes_give_no_value_that_was_not_in_the_row(wirelens, kafka, capture, table):
    found = changes(wirelens, kafka.url(capture.topic(table)))
    for change, (before, after) in zip(found, pairwise(capture.rows[table]), strict=True):
        old, new = side(change, "before"), side(change, "after")
        assert old == {name: before[name] for name in old}
        assert new == {name: after[name] for name in new}
        assert {name for name in after or {} if after[name] != (before or {}).get(name, ...)} <= {
            *new,
            *change["maybe_unavailable"],
        }
        if change["operation"] == "delete" and change["partial"] is False:
            assert old == before


@pytest.mark.parametrize(
    ("table", "flags"), [("large_full", []), ("wide_full", ["--replica-identity", "full"])]
)
def test_whole_old_rows_are_shown_whole(wirelens, kafka, capture, table, flags):
    found = changes(wirelens, kafka.url(capture.topic(table)), *flags)
    for change, (before, after) in zip(found, pairwise(capture.rows[table]), strict=True):
        if change["operation"] in ("update", "delete"):
            changed = {name: it for name, it in before.items() if not after or after[name] != it}
            assert (side(change, "before"), change["partial"]) == (changed, False)


def test_a_zero_in_a_column_that_may_be_null_is_real(wirelens, kafka, capture):
    from_zeros = changes(wirelens, kafka.url(capture.topic("wide_full")))[3]
    assert side(from_zeros, "before") | {"id": 1} == capture.rows["wide_full"][3]


@pytest.mark.parametrize("converter", CONVERTERS)
def test_a_delete_by_key_vouches_only_for_the_key(wirelens, kafka, capture, converter):
    found = changes(wirelens, kafka.url(capture.topic("wide_key", converter)))
    deletes = [it for it in found if it["operation"] == "delete"]
    assert [side(it, "before") for it in deletes] == [{"id": 1}, {"id": 2}]
    assert {it["partial"] for it in deletes} == {None if converter == "bare" else True}
    assert found[-1]["operation"] == "truncate"


def test_a_snapshot_is_told_from_an_insert(wirelens, kafka, capture):
    found = changes(wirelens, kafka.url(capture.topic("progress")))
    rows = [(it["operation"], it["table"], it["key"]) for it in found]
    assert rows == [
        ("snapshot", "public.progress", {"id": 1}),
        ("insert", "public.progress", {"id": 2}),
    ]


def test_a_key_that_debezium_made_up_is_doubted(wirelens, kafka, capture):
    topic = kafka.url(capture.topic("index_without_key"))
    delete = changes(wirelens, topic)[-1]
    assert (side(delete, "before"), delete["key"]) == ({"text": "b"}, {"id": 0})
    assert b"id=0 (?)" in wirelens("decode", "--changes", topic).stdout


@pytest.mark.parametrize("converter", CONVERTERS)
def test_large_values_that_were_not_sent_are_named(wirelens, kafka, capture, converter):
    update = changes(wirelens, kafka.url(capture.topic("large_key", converter)))[1]
    assert side(update, "after") == {"id": 1, "n": 2}
    assert (update["unavailable"], update["maybe_unavailable"]) == (list(LARGE), list(UNMARKED))


def test_a_row_with_a_new_key_lacks_its_large_values_too(wirelens, kafka, capture):
    first, _, moved = changes(wirelens, kafka.url(capture.topic("moved")))
    assert side(first, "after") == {"id": 1, "readings": [0.5] * 600, "none": None}
    assert (side(moved, "after"), moved["maybe_unavailable"]) == ({"id": 2}, ["readings", "none"])


def test_dead_letters_show_connects_reason_and_ours(wirelens, need, kafka, new_topic):
    """Connect sets aside just the records that we call bad."""
    source, letters = new_topic(kafka), new_topic(kafka)
    decimal = {"type": "bytes", "name": "org.apache.kafka.connect.data.Decimal"}
    scaled = decimal | {"parameters": {"scale": "2"}}

    def envelope(schema, payload):
        fields = [schema | {"field": "price"}]
        return json.dumps({"schema": {"type": "struct", "fields": fields}, "payload": payload})

    sound = envelope(scaled, {"price": "MDk="})
    broken = [
        envelope(decimal, {"price": "MDk="}),
        envelope(scaled, {"price": ""}),
        envelope(scaled, {}),
        sound[:-9],
    ]
    producer = Producer({"bootstrap.servers": kafka.bootstrap, "log_level": 0})
    for value in [sound, *broken]:
        producer.produce(source, value.encode())
    assert producer.flush(60) == 0
    config = {
        "connector.class": "DiscardSink",
        "topics": source,
        "errors.tolerance": "all",
        "errors.deadletterqueue.topic.name": letters,
        "errors.deadletterqueue.context.headers.enable": "true",
    }
    with need(Connect).connector(source, config):
        wait_until(lambda: size(kafka, letters) >= len(broken), "dead letters", 120)

    assert lines(wirelens("decode", kafka.url(source), code=1)) == [{"price": "123.45"}]
    said = wirelens("decode", kafka.url(letters), code=1).stderr.decode()
    assert all(cause in said for cause in ["no scale", "no bytes", "is missing"])
    whole = lines(wirelens("decode", "--meta", "--json", "spec", kafka.url(letters), code=1))
    headers = [{it["key"]: it["value"] for it in line["headers"]} for line in whole]
    origins = [(it["__connect.errors.topic"], it["__connect.errors.offset"]) for it in headers]
    assert origins == [(source, offset) for offset in "123"]
    assert "scale" in headers[0]["__connect.errors.exception.stacktrace"]
