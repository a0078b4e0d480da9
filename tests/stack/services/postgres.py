"""Debian's PostgreSQL, set up for logical decoding."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from service import HOST, Service

USER = "postgres"


def program(name: str) -> str:
    return str(max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}")))


def unprivileged(*command: str) -> list[str]:
    """The server refuses to run as root."""
    switch = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups"]
    return [*(switch if os.geteuid() == 0 else []), *command]


class Postgres(Service):
    name = "postgres"
    stop_signal = signal.SIGINT

    @property
    def home(self) -> Path:
        """A temporary folder, since another user may not be able to reach the stack's."""
        link = self.folder / "home"
        if not link.exists():
            link.unlink(missing_ok=True)
            link.symlink_to(tempfile.mkdtemp(prefix="wirelens-postgres-"))
            (link / "password").write_text(secrets.token_hex())
            if os.geteuid() == 0:
                shutil.chown(link.resolve(), USER, USER)
        return link.resolve()

    @property
    def password(self) -> str:
        return (self.home / "password").read_text()

    def command(self) -> list[str]:
        data = str(self.home / "data")
        if not os.path.exists(data):
            login = ["-U", USER, "-A", "scram-sha-256", f"--pwfile={self.home}/password"]
            initdb = unprivileged(program("initdb"), *login, "-NE", "UTF8", "--no-locale", data)
            subprocess.run(initdb, cwd=self.home, stdout=subprocess.DEVNULL, check=True)
        settings = {
            "listen_addresses": HOST,
            "port": self.port("sql"),
            "unix_socket_directories": "",
            "wal_level": "logical",
            "fsync": "off",
            "timezone": "UTC",
        }
        options = (f"--{name}={value}" for name, value in settings.items())
        return unprivileged(program("postgres"), "-D", data, *options)

    def is_ready(self) -> bool:
        return "ready to accept connections" in self.log.read_text()

    def remove(self) -> None:
        self.stop()
        shutil.rmtree(self.home)
        super().remove()

    def sql(self, script: str, database: str = "postgres") -> list[str]:
        """The rows that the script's statements return, one a line."""
        address = ["-h", HOST, "-p", str(self.port("sql")), "-U", USER, "-d", database]
        done = subprocess.run(
            [program("psql"), *address, "-XqAt", "-v", "ON_ERROR_STOP=1"],
            input=script,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"PGPASSWORD": self.password, "PGCLIENTENCODING": "UTF8"},
            check=True,
        )
        return done.stdout.splitlines()
