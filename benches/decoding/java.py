"""`decode` beside each format's own Java library, in a JVM that has warmed up."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from measure import ROOT, Bench, Command, Row, race

from .trials import PROTOC, THRIFT, prepared

sys.path.append(str(ROOT / "tests/stack"))

import jvm

FILES = ["avro.container", "protobuf.delimited", "thrift-binary.concat", "thrift-compact.concat"]
# Of CPU time, for each format. By then the compiler has long fallen silent.
WARM_UP_SECONDS = 15


@dataclass
class Request(Command):
    """One pass of the running JVM over the file in `args`. It counts its own CPU time."""

    ask: Callable[..., float] = field(kw_only=True)

    def run(self, stdout: int | IO[bytes] = subprocess.DEVNULL) -> tuple[float, float]:
        (file,) = self.args
        output = os.devnull if isinstance(stdout, int) else stdout.name
        seconds = self.ask(format=file.split(".")[0], file=file, output=output)
        return seconds, seconds


def rows(bench: Bench) -> Iterator[Row]:
    trials = prepared(bench)
    # On the core that wirelens gets, with the JVM's own choice of compiler, collector and heap.
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    path = f"{jvm.classes('readers')}:{generated_classes()}:{jvm.jars('readers')}/*"
    for file in FILES:
        name, form = file.split(".")
        with jvm.conversation([*one_core, "java", "-cp", path, "Readers"]) as ask:
            request, spent = Request([file], trials.peer().check, ask=ask), 0.0
            while spent < WARM_UP_SECONDS:
                spent += request.run()[0]
            decode = trials.decode(file, form, schema=[] if form == "container" else None)
            ours, java = race(bench.rounds, decode, request)
        yield Row(f"{name}: Java, warmed up / wirelens", java.cpu, ours.cpu)


def generated_classes() -> Path:
    folder = Path("generated")
    folder.mkdir()
    subprocess.run([*PROTOC, f"--java_out={folder}"], check=True)
    generator = "java:generated_annotations=suppress"
    subprocess.run(["thrift", "--gen", generator, "-out", folder, THRIFT], check=True)
    sources = map(str, folder.rglob("*.java"))
    subprocess.run(["javac", "-cp", f"{jvm.jars('readers')}/*", *sources], check=True)
    return folder
