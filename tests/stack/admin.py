"""What an operator does to a cluster, and looks up in it."""

from confluent_kafka import TopicPartition
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    NewTopic,
    OffsetSpec,
    ResourcePatternType,
    ResourceType,
)
from service import wait_until
from services.kafka import Cluster


class Admin:
    def __init__(self, cluster: Cluster) -> None:
        self.client = AdminClient({"bootstrap.servers": cluster.bootstrap, "log_level": 0})

    def configure(self, topic: str, key: str, value: str) -> None:
        entry = ConfigEntry(key, value, incremental_operation=AlterConfigOpType.SET)
        resource = ConfigResource(ResourceType.TOPIC, topic, incremental_configs=[entry])
        self.client.incremental_alter_configs([resource])[resource].result()

    def allow(self, user: str, operation: str, prefix: str, kind: str = "TOPIC") -> None:
        binding = AclBinding(
            ResourceType[kind],
            prefix,
            ResourcePatternType.PREFIXED,
            f"User:{user}",
            "*",
            AclOperation[operation],
            AclPermissionType.ALLOW,
        )
        self.client.create_acls([binding])[binding].result()

    def delete_before(self, topic: str, offset: int) -> None:
        for answer in self.client.delete_records([TopicPartition(topic, 0, offset)]).values():
            answer.result()

    def first_offset(self, topic: str) -> int:
        question = {TopicPartition(topic, 0): OffsetSpec.earliest()}
        (answer,) = self.client.list_offsets(question).values()
        return int(answer.result().offset)

    def topics(self) -> dict[str, int]:
        """Each with its number of partitions."""
        found = self.client.list_topics(timeout=30).topics
        return {name: len(topic.partitions) for name, topic in found.items()}

    def config(self, topic: str) -> dict[str, str]:
        (answer,) = self.client.describe_configs(
            [ConfigResource(ResourceType.TOPIC, topic)]
        ).values()
        return {key: entry.value for key, entry in answer.result().items()}

    def size(self, topic: str) -> int:
        """The sum of its partitions' ends, with what is not committed."""
        question = {
            TopicPartition(topic, n): OffsetSpec.latest() for n in range(self.topics()[topic])
        }
        return sum(it.result().offset for it in self.client.list_offsets(question).values())

    def make_anew(self, topic: str) -> None:
        new = NewTopic(topic, self.topics()[topic], 1)
        self.client.delete_topics([topic])[topic].result()
        wait_until(lambda: topic not in self.topics(), f"{topic} to go")
        self.client.create_topics([new])[topic].result()
        wait_until(lambda: topic in self.topics(), topic)

    def delete_group(self, group: str) -> None:
        self.client.delete_consumer_groups([group])[group].result()

    def groups(self) -> set[str]:
        return {group.group_id for group in self.client.list_consumer_groups().result().valid}
