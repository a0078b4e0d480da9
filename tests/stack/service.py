"""A server on 127.0.0.1 that outlives the command that started it."""

import fcntl
import os
import random
import shutil
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from state import STATE, locked

HOST = "127.0.0.1"

# Below the range of outgoing connections, one of which could take a port during a restart.
PORTS = range(20000, 32000)


class Service(ABC):
    """A subclass in services/ that has a `name` is part of the stack.

    All its state is in its folder, so any number of instances stand for the same server.
    """

    name: ClassVar[str]
    needs: ClassVar[tuple[type["Service"], ...]] = ()
    stop_signal: ClassVar[signal.Signals] = signal.SIGTERM

    @abstractmethod
    def command(self) -> list[str]:
        """Writes the server's settings, and returns what runs it in the foreground."""

    @abstractmethod
    def is_ready(self) -> bool: ...

    @property
    def folder(self) -> Path:
        folder = STATE / self.name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @property
    def log(self) -> Path:
        return self.folder / "log"

    def port(self, label: str) -> int:
        """A port that was free when it was first asked for."""
        file = self.folder / f"{label}.port"
        with locked("ports"):
            if not file.exists():
                taken = {int(other.read_text()) for other in STATE.glob("*/*.port")}
                untaken = random.sample(sorted(set(PORTS) - taken), 100)
                file.write_text(str(next(filter(is_free, untaken))))
            return int(file.read_text())

    def address(self, label: str) -> str:
        return f"{HOST}:{self.port(label)}"

    def is_running(self) -> bool:
        """The server inherits a lock on its pid file, so a stale pid is never taken for it."""
        with open(self.folder / "pid", "a") as pid:
            try:
                fcntl.flock(pid, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            return False

    def start(self) -> bool:
        """Waits until the server is ready. Returns whether it had to be started."""
        with locked(self.name):
            was_down = not self.is_running()
            if was_down:
                self._spawn()
            wait_until(lambda: self.is_ready() or not self.is_running(), f"{self.name} to start")
            if not self.is_running():
                raise RuntimeError(f"{self.name} ended:\n{self.log.read_text()[-4000:]}")
        return was_down

    def _spawn(self) -> None:
        command = self.command()
        with open(self.folder / "pid", "w") as pid, open(self.log, "w") as log:
            fcntl.flock(pid, fcntl.LOCK_EX)
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[pid.fileno()],
                start_new_session=True,
            )
            pid.write(str(process.pid))

    def stop(self, how: signal.Signals | None = None) -> None:
        """Keeps the data and the ports, for the next start."""
        with locked(self.name):
            if self.is_running():
                os.killpg(int((self.folder / "pid").read_text()), how or self.stop_signal)
                wait_until(lambda: not self.is_running(), f"{self.name} to stop")

    def remove(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        try:
            probe.bind((HOST, port))
        except OSError:
            return False
        return True


def wait_until(
    condition: Callable[[], object], what: str, seconds: float = 240, pause: float = 0.2
) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(pause)
