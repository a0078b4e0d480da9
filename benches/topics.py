"""A copy between two real Kafka clusters, beside MirrorMaker 2 and Java's own clients."""

import contextlib
import itertools
import subprocess
import sys
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import mirror_maker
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
REWRITE = ["--id-map", "ids.csv"]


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
            return self.measured(self.command(copy, *REWRITE, "--apply", *flags), copy)

    def java(self) -> Usage:
        # With the JVM's own choice of compiler, collector and heap.
        path = f"{jvm.classes('kafka', 'copier')}:{jvm.jars('kafka')}/*"
        with topic_on(self.target, self.partitions) as copy:
            sides = [self.source.bootstrap, self.topic, self.target.bootstrap, copy]
            return self.measured(
                ["java", jvm.QUIET, "-cp", path, "Copier", *sides, str(SHIFT)], copy
            )

    def mirror_maker(self) -> float:
        """Its CPU seconds. It cannot rewrite IDs."""
        alias, admin = new_name(), Admin(self.target)
        sides = (self.source.bootstrap, self.target.bootstrap)
        with topic_on(self.target, self.partitions, f"{alias}.{self.topic}") as copy:
            seconds = mirror_maker.cpu_seconds(
                *sides, self.topic, alias, lambda: admin.size(copy) >= self.records
            )
            self.verify(self.command(copy), "MirrorMaker")
        return seconds

    def command(self, copy: str, *flags: str) -> list[str]:
        sides = [self.source.url(self.topic), self.target.url(copy)]
        return [self.bench.wirelens, "copy", *sides, *flags]

    def verify(self, command: list[str], copier: str) -> None:
        said = subprocess.check_output([*command, "--verify"], text=True)
        if f"Verified: {self.records} records the same" not in said:
            sys.exit(f"{copier} did not copy all {self.records} records: {said}")

    def measured(self, args: list[str], copy: str) -> Usage:
        timed = ["/usr/bin/time", "-o", "usage", "-f", "%U %S %e %M", *args]
        subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
        self.verify(self.command(copy, *REWRITE), args[0])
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
            runs, mirrored = [], []
            for _ in range(bench.rounds):
                runs.append((it.java(), it.wirelens("--unchecked"), it.wirelens()))
                mirrored += [it.mirror_maker()] if mirror_maker.HOME else []
        java, once, checked = map(typical, zip(*runs, strict=True))
        work = f"`copy`, {it.records:,} records"
        # The target is for the first peer that is at hand.
        peers = {"MirrorMaker 2": median(mirrored)} if mirrored else {}
        for least, (peer, cpu) in zip([3, 0], (peers | {"Java": java.cpu}).items(), strict=False):
            yield Row(f"{work}: CPU seconds, {peer} / `--unchecked`", cpu, once.cpu, least=least)
            yield Row(f"{work}: CPU seconds, {peer} / with plan and proof", cpu, checked.cpu)
        if mirrored:
            with trial(PARTITIONS, PARTITIONS) as it:
                start = it.mirror_maker()
            yield Row(f"MirrorMaker 2, {PARTITIONS} records / all", start, median(mirrored))
        peak = max(once.megabytes, checked.megabytes)
        yield Row(f"{work}: peak MB / 150", peak, 150, most=1)

        many, usages = max(10, bench.scaled(MANY_PARTITIONS)), []
        for partitions, share in [(many, 1), (many // 10, 1), (many // 10, 10)]:
            with trial(partitions, partitions * share * RECORDS_A_PARTITION) as it:
                usages.append(it.wirelens())
        wide, narrow, deep = usages
        growth = f"{many:,} partitions / {many // 10}"
        yield Row(f"`copy`: CPU seconds, {growth}", wide.cpu, narrow.cpu, most=10)
        yield Row(f"`copy`: seconds, {growth}", wide.wall, narrow.wall, most=10)
        yield Row(f"`copy`: peak MB, {growth}", wide.megabytes, narrow.megabytes, most=10)
        yield Row(f"`copy`: CPU seconds, the same records in {growth}", wide.cpu, deep.cpu, most=10)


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
def topic_on(cluster: Cluster, partitions: int, name: str = "") -> Iterator[str]:
    admin, name = Admin(cluster).client, name or new_name()
    admin.create_topics([NewTopic(name, partitions, 1)])[name].result()
    try:
        wait_until(lambda: len(list(cluster.data.glob(f"{name}-*"))) == partitions, name)
        yield name
    finally:
        admin.delete_topics([name])[name].result()


def new_name() -> str:
    return f"bench-{uuid.uuid4().hex[:12]}"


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
