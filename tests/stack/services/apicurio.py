"""Apicurio Registry 2, which keeps its data in memory."""

import subprocess
import urllib.request
from pathlib import Path

import jvm
from service import HOST, Service
from state import HERE

POM = "apicurio-server"


def unpack(folder: Path) -> None:
    (archive,) = jvm.jars(POM).glob("*.tar.gz")
    subprocess.run(["tar", "xzf", archive], cwd=folder, check=True)


class Apicurio(Service):
    name = "apicurio"

    def command(self) -> list[str]:
        (runner,) = jvm.built(POM, [HERE / "poms" / f"{POM}.xml"], unpack).glob("*-runner.jar")
        settings = {
            "quarkus.http.host": HOST,
            "quarkus.http.port": self.port("http"),
            "registry.rest.artifact.deletion.enabled": "true",
        }
        options = [f"-D{key}={value}" for key, value in settings.items()]
        return ["java", *jvm.FLAGS, "-Xmx512m", *options, "-jar", str(runner)]

    def is_ready(self) -> bool:
        try:
            urllib.request.urlopen(f"{self.ccompat}/subjects", timeout=60).close()
        except OSError:
            return False
        return True

    @property
    def url(self) -> str:
        return f"http://{self.address('http')}"

    @property
    def native(self) -> str:
        return f"{self.url}/apis/registry/v2"

    @property
    def ccompat(self) -> str:
        return f"{self.url}/apis/ccompat/v7"
