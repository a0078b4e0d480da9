"""Two Apache Kafka clusters, of one node each."""

import base64
import subprocess
import uuid
from pathlib import Path

from jvm import QUIET, java
from service import Service

from services import security

SETTINGS = {
    "process.roles": "broker,controller",
    "node.id": "1",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "offsets.topic.replication.factor": "1",
    "offsets.topic.num.partitions": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    "transaction.state.log.num.partitions": "1",
    "share.coordinator.state.topic.replication.factor": "1",
    "share.coordinator.state.topic.min.isr": "1",
    "group.initial.rebalance.delay.ms": "0",
    "group.min.session.timeout.ms": "1000",
    # Tests write old timestamps, and wait for retention and compaction where they ask for them.
    "log.retention.ms": "-1",
    "log.initial.task.delay.ms": "0",
    "log.retention.check.interval.ms": "1000",
    "log.cleaner.backoff.ms": "500",
    "log.cleaner.dedupe.buffer.size": str(8 << 20),
    "num.network.threads": "1",
    "num.io.threads": "2",
    # After a kill, the next start waits for the last one's session to end.
    "broker.heartbeat.interval.ms": "1000",
    "broker.session.timeout.ms": "6000",
}


class Cluster(Service):
    def listeners(self) -> dict[str, str]:
        """Each listener's security protocol. `address` takes a listener's name."""
        return {"PLAINTEXT": "PLAINTEXT"}

    def settings(self) -> dict[str, str]:
        public = self.listeners()
        every = public | {"CONTROLLER": "PLAINTEXT"}
        return SETTINGS | {
            "controller.quorum.voters": f"1@{self.address('CONTROLLER')}",
            "listeners": ",".join(f"{name}://{self.address(name)}" for name in every),
            "advertised.listeners": ",".join(f"{name}://{self.address(name)}" for name in public),
            "listener.security.protocol.map": ",".join(map(":".join, every.items())),
            "log.dirs": str(self.data),
        }

    def cluster_id(self) -> str:
        return base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")

    def format_options(self) -> list[str]:
        return []

    def jvm_options(self) -> list[str]:
        return []

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def bootstrap(self) -> str:
        return self.address("PLAINTEXT")

    def url(self, topic: str, listener: str = "PLAINTEXT") -> str:
        return f"kafka://{self.address(listener)}/{topic}"

    def command(self) -> list[str]:
        file = self.folder / "server.properties"
        file.write_text("".join(f"{key}={value}\n" for key, value in self.settings().items()))
        if not (self.data / "meta.properties").exists():
            options = [f"--cluster-id={self.cluster_id()}", "-c", file, *self.format_options()]
            tool = java("kafka", QUIET, "kafka.tools.StorageTool", "format", *options)
            subprocess.run(tool, stdout=subprocess.DEVNULL, check=True)
        return java("kafka", *self.jvm_options(), "kafka.Kafka", file, heap="768m")

    def is_ready(self) -> bool:
        with open(self.log, errors="replace") as log:
            return any("Kafka Server started" in line for line in log)


class Kafka(Cluster):
    """Has every kind of listener, and an authorizer. On PLAINTEXT, anyone may do anything."""

    name = "kafka"

    def listeners(self) -> dict[str, str]:
        return super().listeners() | security.LISTENERS

    def settings(self) -> dict[str, str]:
        return super().settings() | security.broker_settings()

    def format_options(self) -> list[str]:
        return security.scram_users()

    def jvm_options(self) -> list[str]:
        return security.broker_jvm_options()


class SecondKafka(Cluster):
    """The target of copies, and the one that tests may stop."""

    name = "second-kafka"
