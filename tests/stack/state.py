"""The folder that holds the stack's jars, data and logs."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
STATE = Path(os.environ.get("WIRELENS_STACK", HERE.parents[1] / "target/stack")).resolve()


@contextlib.contextmanager
def locked(name: str) -> Iterator[None]:
    """Lets several test runs use one stack."""
    (STATE / "locks").mkdir(parents=True, exist_ok=True)
    with open(STATE / "locks" / name, "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
