"""A standalone Pulsar broker, with a plain and a TLS port.

Without a token a client is `admin`, who may do anything. A token's role needs a grant.
"""

import base64
import hmac
import json
import urllib.request
from typing import Any

from jvm import java
from service import HOST, Service

from services import security

OPENS = ["java.io", "java.lang", "java.nio", "java.util.zip", "sun.net", "sun.nio.ch"]
SIGNING_KEY = b"a key for tests, of 32 bytes or more"
PROVIDER = "org.apache.pulsar.broker.authentication.AuthenticationProviderToken"


def token(role: str) -> str:
    def part(data: bytes) -> bytes:
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    signed = b".".join(part(json.dumps(it).encode()) for it in [{"alg": "HS256"}, {"sub": role}])
    return (signed + b"." + part(hmac.digest(SIGNING_KEY, signed, "sha256"))).decode()


class Pulsar(Service):
    name = "pulsar"

    def settings(self) -> dict[str, object]:
        certificates = security.certificates()
        return {
            "clusterName": "standalone",
            "bindAddress": HOST,
            "advertisedAddress": HOST,
            "brokerServicePort": self.port("plain"),
            "brokerServicePortTls": self.port("tls"),
            "webServicePort": self.port("admin"),
            "webServicePortTls": self.port("admin-tls"),
            "tlsCertificateFilePath": certificates / "broker.pem",
            "tlsKeyFilePath": certificates / "broker.key",
            "authenticationEnabled": "true",
            "authorizationEnabled": "true",
            "authenticationProviders": PROVIDER,
            "tokenSecretKey": f"data:;base64,{base64.b64encode(SIGNING_KEY).decode()}",
            "anonymousUserRole": "admin",
            "superUserRoles": "admin",
            "transactionCoordinatorEnabled": "true",
            "maxMessageSize": 1 << 20,
            "defaultRetentionTimeInMinutes": -1,
            "defaultRetentionSizeInMB": -1,
            "brokerDeleteInactiveTopicsEnabled": "false",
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
        try:
            return "public/default" in self.admin("GET", "namespaces/public")
        except OSError:
            return False

    def admin(self, method: str, path: str, body: object = None) -> Any:
        """Calls the admin API, at a path below /admin/v2."""
        request = urllib.request.Request(
            f"http://{self.address('admin')}/admin/v2/{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Content-Type": "application/json"},
            method=method,
        )
        with urllib.request.urlopen(request, timeout=60) as reply:
            return json.loads(reply.read() or "null")

    @property
    def service_url(self) -> str:
        return f"pulsar://{self.address('plain')}"

    @property
    def registry(self) -> str:
        return f"pulsar+http://{self.address('admin')}/public/default"

    def url(self, topic: str) -> str:
        return f"{self.service_url}/public/default/{topic}"
