"""`decode` of a topic in a real Kafka cluster, beside kcat printing the bytes as they are."""

import itertools
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from decoding import events, registry
from decoding.trials import AVRO, ORDER_ID
from measure import ROOT, Bench, Command, Row, race
from topics import DISTINCT_ORDERS, PARTITIONS, fill, running, topic_on

sys.path.append(str(ROOT / "tests/stack"))

from services.kafka import Kafka

RECORDS = 1_000_000


def rows(bench: Bench) -> Iterator[Row]:
    records = bench.scaled(RECORDS)
    orders = {order["id"]: events.as_avro(order) for order in events.orders(DISTINCT_ORDERS)}
    # Partitions are read side by side, so only the counts are fixed.
    counts = Counter(itertools.islice(itertools.cycle(orders), records))

    def has_values(lines: Iterable[bytes]) -> bool:
        values = map(json.loads, lines)
        return Counter(it["id"] if it == orders[it["id"]] else None for it in values) == counts

    def has_ids(lines: Iterable[bytes]) -> bool:
        return Counter(it.decode() for line in lines for it in ORDER_ID.findall(line)) == counts

    with (
        running(Kafka()) as cluster,
        topic_on(cluster, PARTITIONS) as topic,
        registry.serving("AVRO", AVRO.read_text()) as address,
    ):
        fill(cluster, topic, PARTITIONS, records)
        decode = [bench.wirelens, "decode", "-r", address, cluster.url(topic)]
        raw = ["kcat", "-C", "-b", cluster.bootstrap, "-t", topic, "-e", "-q"]
        ours, kcat = race(
            bench.rounds, Command(decode, has_values, cores=1), Command(raw, has_ids, cores=1)
        )
    yield Row(f"A topic of {records:,} records: decode / kcat, raw", ours.cpu, kcat.cpu, most=2)
