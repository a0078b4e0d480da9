"""A migration between two fake registries that take 20 ms a request, with its verification."""

import contextlib
import http.client
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, Bench, Row

SUBJECTS = 2_000
VERSIONS_EACH = 5
DELAY_MS = 20
SHARED = "subject-0"


@dataclass
class Fake:
    process: "subprocess.Popen[str]"
    url: str

    def requests(self) -> int:
        """How many it has had since the last call."""
        assert self.process.stdin and self.process.stdout
        print(file=self.process.stdin, flush=True)
        return int(self.process.stdout.readline())

    def write(self, method: str, path: str, body: object = None) -> None:
        address = self.url.removeprefix("http://")
        with contextlib.closing(http.client.HTTPConnection(address)) as connection:
            connection.request(method, path, json.dumps(body))
            if (reply := connection.getresponse()).status != 200:
                sys.exit(f"{method} {path}: {reply.read().decode()}")


@dataclass
class Usage:
    seconds: float
    megabytes: float
    requests: int


def rows(bench: Bench) -> Iterator[Row]:
    subjects = max(10, bench.scaled(SUBJECTS))
    program = os.environ.get("FAKE_REGISTRY") or build_fake()
    (tenth,) = migrations(bench, program, subjects // 10, [[]])
    whole, serial = migrations(bench, program, subjects, [[], ["--concurrency", "1"]])
    work = f"`migrate --apply`, {subjects * VERSIONS_EACH:,} versions"
    yield Row(
        f"{work}: seconds, one request at a time / 16", serial.seconds, whole.seconds, least=8
    )
    yield Row(f"{work}: peak MB / 200", whole.megabytes, 200, most=1)
    growth = "ten times the versions / once"
    yield Row(f"`migrate`: seconds, {growth}", whole.seconds, tenth.seconds, most=12)
    yield Row(f"`migrate`: thousand requests, {growth}", *thousands(whole, tenth), most=10.5)
    yield Row(f"`migrate`: peak MB, {growth}", whole.megabytes, tenth.megabytes, most=10)


def thousands(one: Usage, other: Usage) -> tuple[float, float]:
    return one.requests / 1000, other.requests / 1000


def build_fake() -> str:
    command = ["cargo", "build", "--release", "--locked", "--example", "fake-registry"]
    subprocess.run([*command, "--target-dir", "target"], cwd=ROOT, check=True)
    return str(ROOT / "target/release/examples/fake-registry")


@contextlib.contextmanager
def fake(program: str) -> Iterator[Fake]:
    args = [program, "--delay-ms", str(DELAY_MS)]
    with subprocess.Popen(
        args, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout
        yield Fake(process, process.stdout.readline().strip())


def migrations(bench: Bench, program: str, subjects: int, ways: list[list[str]]) -> list[Usage]:
    """One source, migrated to an empty target with each list of flags."""
    usages = []
    with fake(program) as source:
        fill(source, 0)
        with ThreadPoolExecutor(32) as pool:
            list(pool.map(lambda number: fill(source, number), range(1, subjects)))
        source.requests()
        for flags in ways:
            with fake(program) as target:
                args = [bench.wirelens, "migrate", source.url, target.url, *flags]
                seconds, megabytes = apply(args, subjects * VERSIONS_EACH)
                usages.append(Usage(seconds, megabytes, source.requests() + target.requests()))
    return usages


def fill(source: Fake, number: int) -> None:
    """Avro of about 1 kB. Of twenty subjects, two have a reference, two a level, one a deletion."""
    subject = f"subject-{number}"
    shared = [{"name": "events.Event0", "subject": SHARED, "version": 1}]
    references = shared if number % 10 == 1 else []
    for version in range(VERSIONS_EACH):
        types = [it["name"] for it in references] + ["string"] * (12 + version)
        fields = [
            {"name": f"field_{at}", "type": ["null", kind], "default": None, "doc": "Some words."}
            for at, kind in enumerate(types)
        ]
        schema = {"type": "record", "name": f"events.Event{number}", "fields": fields}
        body = {"schema": json.dumps(schema), "references": references}
        source.write("POST", f"/subjects/{subject}/versions", body)
    if number % 10 == 2:
        source.write("PUT", f"/config/{subject}", {"compatibility": "FULL"})
    if number % 20 == 3:
        source.write("DELETE", f"/subjects/{subject}/versions/1")


def apply(args: list[str], versions: int) -> tuple[float, float]:
    """Wall seconds and peak megabytes of a run that must create and verify every version."""
    timed = ["/usr/bin/time", "-o", "usage", "-f", "%e %M", *args, "--apply", "--report", "json"]
    report = json.loads(subprocess.check_output(timed))
    if not report["applied"]["created"] == report["verification"]["versions"] == versions:
        sys.exit(f"`migrate` did not carry all {versions} versions: {report['applied']}")
    seconds, kilobytes = map(float, Path("usage").read_text().split())
    return seconds, kilobytes * 1024 / 1e6
