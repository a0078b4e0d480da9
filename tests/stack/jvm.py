"""Jars from the poms in poms/, and the small programs in java/ that are compiled against them."""

import contextlib
import hashlib
import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from state import HERE, STATE, locked

# For a quick start on few cores.
FLAGS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto", "-XX:-UsePerfData"]

QUIET = "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"


def built(name: str, sources: list[Path], build: Callable[[Path], object]) -> Path:
    """A folder that `build` fills once for each content of `sources`."""
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    folder = STATE / "built" / f"{name}-{digest[:12]}"
    with locked(folder.name):
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            build(draft)
            draft.rename(folder)
    return folder


def jars(pom: str) -> Path:
    """The folder of everything that poms/POM.xml depends on."""
    source = HERE / "poms" / f"{pom}.xml"

    def fetch(folder: Path) -> None:
        shutil.copy(source, folder / "pom.xml")
        command = ["mvn", "-B", "-q", "dependency:copy-dependencies", "-DoutputDirectory=."]
        environment = {"MAVEN_OPTS": " ".join(FLAGS)} | dict(os.environ)
        subprocess.run(command, cwd=folder, env=environment, check=True)

    return built(f"jars-{pom}", [source], fetch)


def classes(pom: str, program: str = "") -> Path:
    """Compiles java/PROGRAM, or else java/POM, against this pom's jars."""
    sources = sorted((HERE / "java" / (program or pom)).glob("*.java"))

    def compile_into(folder: Path) -> None:
        if sources:
            options = ["-proc:none", "-Xlint:all,-path,-classfile", "-Werror", "-encoding", "UTF-8"]
            paths = ["-cp", f"{jars(pom)}/*", "-d", str(folder), *map(str, sources)]
            subprocess.run(["javac", *(f"-J{f}" for f in FLAGS), *options, *paths], check=True)

    return built(f"classes-{pom}", [HERE / "poms" / f"{pom}.xml", *sources], compile_into)


def java(pom: str, *arguments: object, heap: str = "512m", program: str = "") -> list[str]:
    """The command that runs a main class of this pom's jars, or of java/PROGRAM or java/POM."""
    path = f"{classes(pom, program)}:{jars(pom)}/*"
    return ["java", *FLAGS, f"-Xmx{heap}", "-cp", path, *map(str, arguments)]


@contextlib.contextmanager
def conversation(command: list[str]) -> Iterator[Callable[..., Any]]:
    """Keeps a program running that answers each line of JSON with one, since a JVM starts slowly.

    The function sends its keywords as an object, and returns the answer's `result` or raises its
    `error`. The program ends when its input does.
    """
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:

        def ask(**request: object) -> Any:
            assert process.stdin and process.stdout
            print(json.dumps(request), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            if "error" in answer:
                raise RuntimeError(answer["error"])
            return answer.get("result")

        yield ask
