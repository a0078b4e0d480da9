"""MirrorMaker 2 as a peer, from the Kafka distribution that KAFKA_HOME names."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

HOME = os.environ.get("KAFKA_HOME")

# Its start script's heap.
HEAP = ["-Xms256M", "-Xmx2G"]
PATIENCE_SECONDS = 600

# One task that only copies, at least once, in batches like those of the other Java peer.
SETTINGS = """
clusters = {old}, {new}
{old}.bootstrap.servers = {source}
{new}.bootstrap.servers = {target}
{old}->{new}.enabled = true
{old}->{new}.topics = {topic}
{old}.consumer.max.poll.records = 5000
{new}.producer.compression.type = lz4
{new}.producer.batch.size = 262144
{new}.producer.linger.ms = 20
emit.heartbeats.enabled = false
emit.checkpoints.enabled = false
sync.topic.acls.enabled = false
sync.topic.configs.enabled = false
offset.storage.partitions = 1
status.storage.partitions = 1
replication.factor = 1
checkpoints.topic.replication.factor = 1
config.storage.replication.factor = 1
heartbeats.topic.replication.factor = 1
offset-syncs.topic.replication.factor = 1
offset.storage.replication.factor = 1
status.storage.replication.factor = 1
"""


def cpu_seconds(
    source: str, target: str, topic: str, alias: str, is_done: Callable[[], bool]
) -> float:
    """Copies `topic` to `alias.topic`. It is killed once that is done, so its end costs nothing."""
    names = {"old": alias, "new": f"{alias}-target", "topic": topic}
    Path("mm2.properties").write_text(SETTINGS.format(source=source, target=target, **names))
    main = ["org.apache.kafka.connect.mirror.MirrorMaker", "mm2.properties"]
    command = ["java", *HEAP, "-cp", f"{HOME}/libs/*", *main, "--clusters", names["new"]]
    with open("mm2.log", "wb") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_done():
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"MirrorMaker did not finish: {Path('mm2.log').read_text()[-2000:]}")
            time.sleep(0.2)
    finally:
        process.kill()
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime
