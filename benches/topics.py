"""A copy between two real Kafka clusters, beside Java's consumer and transactional producer."""

import contextlib
import itertools
import subprocess
import sys
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from confluent_kafka import Producer
from confluent_kafka.admin import NewTopic
from decoding import data, events
from measure import ROOT, Bench, Row

sys.path.append(str(ROOT / "tests/stack"))

import jvm
from admin import Admin
from service import wait_until
from services.kafka import Cluster, Kafka, SecondKafka

RECORDS = 2_000_000
PARTITIONS = 12
MANY_PARTITIONS = 2_000
RECORDS_A_PARTITION = 100
DISTINCT_ORDERS = 10_000
# What the peer adds to each ID.
SHIFT = 100


@dataclass
class Usage:
    cpu: float
    wall: float
    megabytes: float


@dataclass
class Trial:
    """A filled topic of the source."""

    bench: Bench
    source: Cluster
    target: Cluster
    topic: str
    partitions: int
    records: int

    def wirelens(self, *flags: str) -> Usage:
        with topic_on(self.target, self.partitions) as copy:
            return self.measured([*self.command(copy), "--apply", *flags], copy)

    def java(self) -> Usage:
        # With the JVM's own choice of compiler, collector and heap.
        path = f"{jvm.classes('kafka', 'copier')}:{jvm.jars('kafka')}/*"
        with topic_on(self.target, self.partitions) as copy:
            sides = [self.source.bootstrap, self.topic, self.target.bootstrap, copy]
            return self.measured(
                ["java", jvm.QUIET, "-cp", path, "Copier", *sides, str(SHIFT)], copy
            )

    def command(self, copy: str) -> list[str]:
        sides = [self.source.url(self.topic), self.target.url(copy)]
        return [self.bench.wirelens, "copy", *sides, "--id-map", "ids.csv"]

    def measured(self, args: list[str], copy: str) -> Usage:
        timed = ["/usr/bin/time", "-o", "usage", "-f", "%U %S %e %M", *args]
        subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
        said = subprocess.check_output([*self.command(copy), "--verify"], text=True)
        if f"Verified: {self.records} records the same" not in said:
            sys.exit(f"{args[0]} did not copy all {self.records} records: {said}")
        user, system, wall, kilobytes = map(float, Path("usage").read_text().split())
        return Usage(user + system, wall, kilobytes * 1024 / 1e6)


def rows(bench: Bench) -> Iterator[Row]:
    Path("ids.csv").write_text("".join(f"{it},{it + SHIFT}\n" for it in data.SCHEMA_IDS))
    with running(Kafka()) as source, running(SecondKafka()) as target:

        @contextlib.contextmanager
        def trial(partitions: int, records: int) -> Iterator[Trial]:
            with topic_on(source, partitions) as topic:
                fill(source, topic, partitions, records)
                yield Trial(bench, source, target, topic, partitions, records)

        with trial(PARTITIONS, bench.scaled(RECORDS)) as it:
            runs = [
                (it.java(), it.wirelens("--unchecked"), it.wirelens()) for _ in range(bench.rounds)
            ]
        java, once, checked = map(typical, zip(*runs, strict=True))
        work = f"`copy`, {it.records:,} records"
        yield Row(f"{work}: CPU seconds, Java / `--unchecked`", java.cpu, once.cpu, least=3)
        yield Row(f"{work}: CPU seconds, Java / with plan and proof", java.cpu, checked.cpu)
        peak = max(once.megabytes, checked.megabytes)
        yield Row(f"{work}: peak MB / 150", peak, 150, most=1)

        many, usages = max(10, bench.scaled(MANY_PARTITIONS)), []
        for partitions in [many, many // 10]:
            with trial(partitions, partitions * RECORDS_A_PARTITION) as it:
                usages.append(it.wirelens())
        wide, narrow = usages
        growth = f"{many:,} partitions / {many // 10}"
        yield Row(f"`copy`: CPU seconds, {growth}", wide.cpu, narrow.cpu, most=10)
        yield Row(f"`copy`: seconds, {growth}", wide.wall, narrow.wall, most=10)
        yield Row(f"`copy`: peak MB, {growth}", wide.megabytes, narrow.megabytes, most=10)


def typical(runs: tuple[Usage, ...]) -> Usage:
    cpu, wall = median(it.cpu for it in runs), median(it.wall for it in runs)
    return Usage(cpu, wall, max(it.megabytes for it in runs))


@contextlib.contextmanager
def running(cluster: Cluster) -> Iterator[Cluster]:
    was_down = cluster.start()
    try:
        yield cluster
    finally:
        if was_down:
            cluster.remove()


@contextlib.contextmanager
def topic_on(cluster: Cluster, partitions: int) -> Iterator[str]:
    admin, name = Admin(cluster).client, f"bench-{uuid.uuid4().hex[:12]}"
    admin.create_topics([NewTopic(name, partitions, 1)])[name].result()
    try:
        wait_until(lambda: len(list(cluster.data.glob(f"{name}-*"))) == partitions, name)
        yield name
    finally:
        admin.delete_topics([name])[name].result()


def fill(cluster: Cluster, topic: str, partitions: int, records: int) -> None:
    """Orders in Avro behind the prefixes of ten IDs, with keys of text, in lz4."""
    orders = events.orders(DISTINCT_ORDERS)
    values = [framed[4:] for framed in data.avro_files(orders)["avro.prefixed"]]
    settings = {"compression.type": "lz4", "linger.ms": "50", "enable.idempotence": "true"}
    producer = Producer({"bootstrap.servers": cluster.bootstrap, "log_level": "0", **settings})
    for number, value in zip(range(records), itertools.cycle(values)):
        producer.produce(topic, value, b"order-%d" % number, number % partitions)
        if number % 50_000 == 0:
            producer.flush()
    producer.flush()
