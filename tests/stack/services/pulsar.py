"""A standalone Pulsar broker."""

import urllib.request

from jvm import java
from service import HOST, Service

OPENS = ["java.io", "java.lang", "java.nio", "java.util.zip", "sun.net", "sun.nio.ch"]


class Pulsar(Service):
    name = "pulsar"

    def settings(self) -> dict[str, object]:
        return {
            "clusterName": "standalone",
            "bindAddress": HOST,
            "advertisedAddress": HOST,
            "brokerServicePort": self.port("binary"),
            "webServicePort": self.port("admin"),
            "managedLedgerDefaultEnsembleSize": 1,
            "managedLedgerDefaultWriteQuorum": 1,
            "managedLedgerDefaultAckQuorum": 1,
            # The bookie reads the same file.
            "listeningInterface": "lo",
            "allowLoopback": "true",
            "journalSyncData": "false",
        }

    def command(self) -> list[str]:
        file = self.folder / "standalone.conf"
        file.write_text("".join(f"{key}={value}\n" for key, value in self.settings().items()))
        opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENS]
        logging = "-Dslf4j.provider=org.slf4j.simple.SimpleServiceProvider"
        main = ["org.apache.pulsar.PulsarStandaloneStarter", "-c", file, "-nfw", "-nss", "-a", HOST]
        return java("pulsar-broker", *opens, logging, *main, heap="768m")

    def is_ready(self) -> bool:
        url = f"http://{self.address('admin')}/admin/v2/namespaces/public/default"
        try:
            urllib.request.urlopen(url, timeout=30).close()
        except OSError:
            return False
        return True
