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
    OffsetSpec,
    ResourcePatternType,
    ResourceType,
)
from services.kafka import Cluster


class Admin:
    def __init__(self, cluster: Cluster) -> None:
        self.client = AdminClient({"bootstrap.servers": cluster.bootstrap, "log_level": 0})

    def configure(self, topic: str, key: str, value: str) -> None:
        entry = ConfigEntry(key, value, incremental_operation=AlterConfigOpType.SET)
        resource = ConfigResource(ResourceType.TOPIC, topic, incremental_configs=[entry])
        self.client.incremental_alter_configs([resource])[resource].result()

    def allow(self, user: str, operation: str, topic: str) -> None:
        binding = AclBinding(
            ResourceType.TOPIC,
            topic,
            ResourcePatternType.LITERAL,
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

    def groups(self) -> set[str]:
        return {group.group_id for group in self.client.list_consumer_groups().result().valid}
