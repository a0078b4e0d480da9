"""A Kafka Connect worker that has Debezium's PostgreSQL connector, and a sink that discards."""

import contextlib
import json
import urllib.request
from collections.abc import Iterator

import jvm
from service import Service

from services.kafka import Kafka

JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter"


class Connect(Service):
    name = "connect"
    needs = (Kafka,)

    def command(self) -> list[str]:
        settings = {
            "bootstrap.servers": Kafka().bootstrap,
            "listeners": f"http://{self.address('rest')}",
            "key.converter": JSON_CONVERTER,
            "value.converter": JSON_CONVERTER,
            "offset.storage.file.filename": self.folder / "offsets",
            # Searching every jar for plugins takes longer than all else.
            "plugin.discovery": "service_load",
        }
        file = self.folder / "worker.properties"
        file.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        manifests = self.folder / "META-INF/services"
        manifests.mkdir(parents=True, exist_ok=True)
        (manifests / "org.apache.kafka.connect.sink.SinkConnector").write_text("DiscardSink\n")
        path = f"{self.folder}:{jvm.classes('connect')}:{jvm.jars('connect')}/*"
        main = "org.apache.kafka.connect.cli.ConnectStandalone"
        return jvm.java("connect", "-cp", path, main, file)

    def is_ready(self) -> bool:
        return "Kafka Connect started" in self.log.read_text(errors="replace")

    @contextlib.contextmanager
    def connector(self, name: str, config: dict[str, str]) -> Iterator[None]:
        self._request("PUT", f"{name}/config", json.dumps(config).encode())
        try:
            yield
        finally:
            self._request("DELETE", name)

    def _request(self, method: str, path: str, body: bytes | None = None) -> None:
        url = f"http://{self.address('rest')}/connectors/{path}"
        request = urllib.request.Request(url, body, {"content-type": "application/json"})
        request.method = method
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(request, timeout=120).close()
