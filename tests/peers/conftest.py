"""Tests against other implementations. They run the binary that WIRELENS names."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("WIRELENS", ROOT / "target/debug/wirelens")).resolve()

# No test may reach AWS: dummy keys, no metadata service, and an endpoint on loopback.
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="dummy",
    AWS_SECRET_ACCESS_KEY="dummy",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_ENDPOINT_URL="http://127.0.0.1:1",
)


@pytest.fixture
def wirelens(tmp_path):
    """Runs the binary in the test's own folder, checks its exit code, and returns the process."""

    def run(*args, stdin=b"", code=0, env=None):
        done = subprocess.run(
            [BINARY, *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | (env or {}),
            timeout=120,
            check=False,
        )
        assert done.returncode == code, done.stderr.decode(errors="replace")
        return done

    return run
