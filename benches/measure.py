"""What all parts of the benchmark share: commands run in turns, checked, and timed."""

import math
import os
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import IO

ROOT = Path(__file__).resolve().parents[1]

# Says whether the lines of a command's output are right.
Check = Callable[[Iterable[bytes]], bool]


@dataclass(frozen=True)
class Bench:
    """What a part is given. It runs in a temporary folder, which all parts share."""

    wirelens: str
    scale: float
    rounds: int

    def scaled(self, full_size: int) -> int:
        return max(1, round(full_size * self.scale))


@dataclass
class Row:
    """What a part yields: `dividend / divisor` must be at least `least` and at most `most`."""

    work: str
    dividend: float
    divisor: float
    least: float = 0
    most: float = math.inf

    @property
    def holds(self) -> bool:
        return self.least <= self.dividend / self.divisor <= self.most


@dataclass
class Command:
    args: list[str]
    check: Check
    stdin: str = os.devnull
    # A file that it writes, which is removed before each run.
    writes: str | None = None
    # How many cores it may use; all by default.
    cores: int | None = None
    exits: int = 0

    def run(self, stdout: int | IO[bytes] = subprocess.DEVNULL) -> tuple[float, float]:
        """Seconds of CPU time, user and system, and of wall time."""
        if self.writes:
            Path(self.writes).unlink(missing_ok=True)
        all_cores = os.sched_getaffinity(0)
        with open(self.stdin, "rb") as stdin:
            os.sched_setaffinity(0, sorted(all_cores)[: self.cores])
            cpu, wall = children_cpu(), time.perf_counter()
            done = subprocess.run(
                self.args, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, check=False
            )
            spent = children_cpu() - cpu, time.perf_counter() - wall
            os.sched_setaffinity(0, all_cores)
        if done.returncode != self.exits:
            sys.exit(f"`{shlex.join(self.args)}` failed: {done.stderr.decode(errors='replace')}")
        return spent

    def verify(self) -> None:
        with open("output", "wb") as out:
            self.run(out)
        with open(self.writes or "output", "rb") as lines:
            if not self.check(lines):
                sys.exit(f"`{shlex.join(self.args)}` wrote something wrong")
        os.unlink("output")


@dataclass
class Times:
    """Medians. On a shared machine the least time favours runs that fit in a quiet spell."""

    cpu: float
    wall: float


def race(rounds: int, *commands: Command) -> list[Times]:
    for command in commands:
        command.verify()
    by_round = [[command.run() for command in commands] for _ in range(rounds)]
    return [Times(*map(median, zip(*runs, strict=True))) for runs in zip(*by_round, strict=True)]


def footprint(args: list[str], file: str, copies: int) -> tuple[float, float, int]:
    """Peak megabytes, CPU seconds and lines of output, for a pipe with copies of a file."""
    # GNU time, since a child of this process would start out with our own peak.
    timed = shlex.join(["/usr/bin/time", "-o", "usage", "-f", "%M %U %S", *args])
    pipeline = f"{shlex.join(['cat', *[file] * copies])} | {timed} | wc -l"
    lines = int(subprocess.check_output(["bash", "-o", "pipefail", "-c", pipeline]))
    kilobytes, user, system = map(float, Path("usage").read_text().split())
    return kilobytes * 1024 / 1e6, user + system, lines


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(crate: Path, name: str) -> str:
    """The path of a crate's binary, built for release."""
    target = crate / "target"
    command = ["cargo", "build", "--release", "--locked", "--target-dir", str(target)]
    subprocess.run(command, cwd=crate, check=True)
    return str(target / "release" / name)
