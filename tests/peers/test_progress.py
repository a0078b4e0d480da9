"""What a long run shows of its progress."""

import os
import pty
import re
import subprocess

from product import BINARY, ROOT, fake_registry


def test_only_a_terminal_gets_a_progress_bar(wirelens, tmp_path):
    with fake_registry("--delay-ms", "20") as url:
        args = ["migrate", ROOT / "fixtures/registry/folder-v1", url, "--id-map", "ids.json"]
        assert b"reading" not in wirelens(*args).stderr
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb") as stderr:
            env = os.environ | {"TERM": "xterm"}
            command = [BINARY, *args]
            subprocess.run(
                command,
                cwd=tmp_path,
                stdout=subprocess.DEVNULL,
                stderr=stderr,
                env=env,
                check=True,
                timeout=60,
            )
            assert re.search(rb"reading the \w+ .*\d+/13", terminal.read(65536))
