"""The binary that WIRELENS names and the fake registry beside it, for every set of Python tests."""

import contextlib
import os
import subprocess
import urllib.request
from pathlib import Path

import boto3
import pytest
from moto.server import ThreadedMotoServer

ROOT = Path(__file__).resolve().parents[1]
BINARY = Path(os.environ.get("WIRELENS", ROOT / "target/debug/wirelens")).resolve()
FAKE = os.environ.get("FAKE_REGISTRY", BINARY.parent / "examples/fake-registry")

# No test may reach AWS: dummy keys, no metadata service, and an endpoint on loopback.
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="dummy",
    AWS_SECRET_ACCESS_KEY="dummy",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_ENDPOINT_URL="http://127.0.0.1:1",
)

# Nor may one see the profiles or the logins of whoever runs it.
os.environ["WIRELENS_CONFIG"] = os.devnull
os.environ.pop("KCAT_CONFIG", None)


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


@contextlib.contextmanager
def fake_registry(*args):
    """The URL of the fake with Confluent's API, which `cargo test` builds."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([FAKE, *args], **pipes) as process:
        yield process.stdout.readline().strip()


@pytest.fixture
def registry():
    with fake_registry() as url:
        yield url


@pytest.fixture
def glue(monkeypatch):
    """A client of an empty moto server, at which AWS_ENDPOINT_URL points."""
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    url = "http://{}:{}".format(*server.get_host_and_port())
    urllib.request.urlopen(f"{url}/moto-api/reset", data=b"").close()
    monkeypatch.setenv("AWS_ENDPOINT_URL", url)
    yield boto3.client("glue", endpoint_url=url)
    server.stop()
