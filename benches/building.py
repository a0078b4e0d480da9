"""The time of a cold release build, without any feature and with the default ones."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT, Bench, Command, Row


def rows(_: Bench) -> Iterator[Row]:
    subprocess.run(["cargo", "fetch", "--locked"], cwd=ROOT, check=True)
    slim, default = build("slim", "--no-default-features"), build("default")
    yield Row("Cold build, CPU: slim / default", slim[0], default[0], most=0.5)
    yield Row("Cold build, wall: slim / default", slim[1], default[1], most=0.5)
    yield Row("Binary, MB: slim / default", slim[2], default[2])


def build(name: str, *flags: str) -> tuple[float, float, float]:
    """CPU and wall seconds of a build in an empty folder, and its binary's megabytes."""
    where = ["--manifest-path", str(ROOT / "Cargo.toml"), "--target-dir", name]
    cpu, wall = Command(["cargo", "build", "--release", "--frozen", *where, *flags], any).run()
    binary = Path(name, "release/wirelens")
    person = [str(ROOT / "fixtures" / file) for file in ("person.avsc", "person.bin")]
    Command(
        [str(binary), "decode", "-s", *person], lambda out: b"Ricardo" in b"".join(out)
    ).verify()
    return cpu, wall, binary.stat().st_size / 1e6
