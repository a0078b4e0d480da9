"""Java's clients, as the other side of a test. A row is a line of the `records` form."""

import base64
import json
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from services.kafka import Cluster

Row = dict[str, Any]

EPOCH = 1_700_000_000_000


def encoded(data: bytes | None) -> str | None:
    return None if data is None else base64.b64encode(data).decode()


def row(value: bytes | None, key: bytes | None = None, **members: object) -> Row:
    defaults = {"partition": 0, "timestamp": EPOCH, "headers": []}
    return defaults | {"key": encoded(key), "value": encoded(value)} | members


def framed(schema_id: int, **members: object) -> bytes:
    """JSON behind a Confluent prefix."""
    return b"\0" + schema_id.to_bytes(4, "big") + json.dumps(members).encode()


def events(numbers: Iterable[int], partitions: int = 1, **members: object) -> list[Row]:
    """For each number n, the value {"n": n} at n seconds past EPOCH."""
    return [
        row(framed(1, n=n, **members), partition=n % partitions, timestamp=EPOCH + 1000 * n)
        for n in numbers
    ]


def numbers(lines: bytes) -> list[int]:
    """Of the events that `decode` printed."""
    return [json.loads(line)["n"] for line in lines.splitlines()]


def by_partition(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda each: int(each["partition"]))


def dumped(lines: bytes) -> list[Row]:
    """The rows of a dump, as `Java.consume` gives them."""
    rows = map(json.loads, lines.splitlines())
    return by_partition({k: v for k, v in each.items() if k != "topic"} for each in rows)


def without_offsets(rows: Iterable[Row]) -> list[Row]:
    return [{k: v for k, v in each.items() if k != "offset"} for each in rows]


class Java:
    """A keyword such as `compression_type` is the client property compression.type."""

    def __init__(self, ask: Callable[..., Any]) -> None:
        self._ask = ask

    def produce(self, cluster: Cluster, topic: str, rows: list[Row], **config: object) -> None:
        self._ask(action="produce", config=properties(cluster, config), topic=topic, rows=rows)

    def begin(self, cluster: Cluster, topic: str, rows: list[Row], **config: object) -> str:
        """Writes the rows in a transaction, which stays open."""
        name = uuid.uuid4().hex
        settings = properties(cluster, {"transaction_timeout_ms": 300_000} | config)
        self._ask(action="begin", config=settings, topic=topic, rows=rows, transaction=name)
        return name

    def commit(self, transaction: str) -> None:
        self._ask(action="commit", transaction=transaction)

    def abort(self, transaction: str) -> None:
        self._ask(action="abort", transaction=transaction)

    def consume(self, cluster: Cluster, topic: str, **config: object) -> list[Row]:
        """All that is committed, partition by partition."""
        defaults = {"isolation_level": "read_committed", "fetch_max_wait_ms": 10}
        settings = properties(cluster, defaults | config)
        return by_partition(self._ask(action="consume", config=settings, topic=topic))

    def process(self, cluster: Cluster, group: str, topic: str, most: int = 1 << 30) -> list[Row]:
        """As a member of `group`, takes so many records or all that are left, and commits them."""
        config: dict[str, object] = {
            "group_id": group,
            "isolation_level": "read_committed",
            "auto_offset_reset": "earliest",
            "enable_auto_commit": False,
            "max_poll_records": 1,
            "fetch_max_wait_ms": 10,
        }
        settings = properties(cluster, config)
        return by_partition(self._ask(action="process", config=settings, topic=topic, most=most))

    def count_by_minute(self, cluster: Cluster, topic: str, output: str, state: Path) -> None:
        """Runs Kafka Streams until it meets a tombstone. The application is named `output`."""
        config: dict[str, object] = {
            "application_id": output,
            "state_dir": str(state),
            "processing_guarantee": "exactly_once_v2",
            "statestore_cache_max_bytes": 0,
        }
        settings = properties(cluster, config)
        self._ask(action="count-by-minute", config=settings, topic=topic, output=output)


def properties(cluster: Cluster, config: dict[str, object]) -> dict[str, object]:
    dotted = {key.replace("_", "."): value for key, value in config.items()}
    return {"bootstrap.servers": cluster.bootstrap, "enable.metrics.push": False} | dotted
