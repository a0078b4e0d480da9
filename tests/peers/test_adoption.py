"""The action, the GitLab job and the pre-commit hook of docs/gate.md, run as they are written."""

import functools
import http.server
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import threading
import tomllib

import pytest
import yaml
from product import BINARY, ROOT

VERSION = "v" + tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
NAME = f"wirelens-{VERSION}-{platform.machine()}-unknown-linux-gnu"
PAGE = (ROOT / "docs/gate.md").read_text()
ENV = os.environ | {
    "PATH": f"{BINARY.parent}:{os.environ['PATH']}",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "no_proxy": "127.0.0.1",
}


def block(section, language):
    return re.search(rf"{section}\n.*?```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def run(*args, cwd, **variables):
    return subprocess.run(
        args, cwd=cwd, env=ENV | variables, capture_output=True, text=True, timeout=120, check=False
    )


def git(folder, *args):
    done = run(
        "git", "-c", "user.name=test", "-c", "user.email=test@example.com", *args, cwd=folder
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(folder, amount):
    schema = f'syntax = "proto3";\nmessage Order {{\n  {amount} amount = 1;\n}}\n'
    (folder / "schemas/order.proto").write_text(schema)
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", amount)


@pytest.fixture
def origin(tmp_path):
    """A repository with the page's policy, whose branch `narrow` breaks what `main` has."""
    folder = tmp_path / "origin"
    (folder / "schemas").mkdir(parents=True)
    (folder / "wirelens.toml").write_text(block("# Gating schema changes in CI", "toml"))
    git(folder, "init", "-qb", "main")
    commit(folder, "int64")
    git(folder, "checkout", "-qb", "narrow")
    commit(folder, "int32")
    return folder


def clone(origin, branch, *flags):
    git(origin.parent, "clone", "-qb", branch, *flags, origin.as_uri(), branch)
    return origin.parent / branch


@pytest.fixture
def release(tmp_path):
    """The address of a server, and its folder of a release that has the workflow's own sums."""
    folder = tmp_path / "site/owner/wirelens/releases/download" / VERSION
    folder.mkdir(parents=True)
    # A script that starts the binary packs faster than the binary does.
    stub = tmp_path / "stub"
    stub.write_text(f'#!/bin/sh\nexec "{BINARY}" "$@"\n')
    stub.chmod(0o755)
    with tarfile.open(folder / f"{NAME}.tar.gz", "w:gz") as archive:
        archive.add(stub, f"{NAME}/bin/wirelens")
    jobs = yaml.safe_load((ROOT / ".github/workflows/release.yml").read_text())["jobs"]
    assert jobs["build"]["env"]["NAME"] == "wirelens-${{ github.ref_name }}-${{ matrix.target }}"
    (sums,) = [it["run"] for it in jobs["publish"]["steps"] if "> SHA256SUMS" in it.get("run", "")]
    assert run("bash", "-c", sums, cwd=folder).returncode == 0
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", folder
        server.shutdown()


def action(checkout, server, **given):
    """Runs the steps as a runner does, up to the first that fails, and returns the last."""
    definition = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {name: it.get("default", "") for name, it in definition["inputs"].items()} | given
    context = {f"inputs.{name}": value for name, value in inputs.items()}
    context |= {"github.server_url": server, "github.action_repository": "owner/wirelens"}

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)

    runner = {
        "GITHUB_ACTION_PATH": str(ROOT),
        "RUNNER_TEMP": str(checkout.parent / "temp"),
        "GITHUB_BASE_REF": "main",
    }
    for step in definition["runs"]["steps"]:
        assert "${{" not in step["run"]
        variables = runner | {name: expand(value) for name, value in step["env"].items()}
        folder = checkout / expand(step.get("working-directory", "."))
        done = run("bash", "-eo", "pipefail", "-c", step["run"], cwd=folder, **variables)
        if done.returncode:
            break
    return done


def test_the_action_marks_a_break_in_a_shallow_checkout(origin, release):
    checkout = clone(origin, "narrow", "--depth=1")
    done = action(checkout, release[0])
    assert done.returncode == 1, done.stderr
    assert "::error file=schemas/order.proto,line=3,title=integer-range::" in done.stdout
    assert action(checkout, release[0], args="--allow\ninteger-range\n").returncode == 0
    assert action(checkout, release[0], against="git:HEAD").returncode == 0
    (checkout / "wirelens.toml").unlink()
    assert action(checkout, release[0], path="schemas").returncode == 1


@pytest.mark.parametrize("name", ["path", "against", "args", "version", "sha256"])
def test_an_input_of_the_action_stays_text(name, origin, release, tmp_path):
    text = f'"; touch {tmp_path}/ran; $(touch {tmp_path}/ran) #'
    assert action(clone(origin, "main"), release[0], **{name: text}).returncode == 2
    assert not (tmp_path / "ran").exists()


def test_the_action_unpacks_only_an_archive_with_the_right_sum(origin, release, tmp_path):
    (server, folder), checkout = release, clone(origin, "main")
    right = (folder / "SHA256SUMS").read_text().split()[0]
    for sums in [f"{'0' * 64}  ./{NAME}.tar.gz\n", f"{right}  ./another.tar.gz\n"]:
        (folder / "SHA256SUMS").write_text(sums)
        done = action(checkout, server)
        assert done.returncode == 2 and "not the one expected" in done.stderr
    assert "cannot download" in action(checkout, server, version="v9.9.9").stderr
    assert not (tmp_path / "temp/wirelens/bin").exists()
    assert action(checkout, server, sha256=right.upper()).returncode == 0


def test_the_gitlab_job_reports_on_a_merge_request_and_on_its_target(origin):
    job = yaml.safe_load(block("## GitLab", "yaml"))["schemas"]
    assert {"if": "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"} in job["rules"]

    def pipeline(branch, **variables):
        checkout = clone(origin, branch)
        done = run("sh", "-ec", "\n".join(job["script"]), cwd=checkout, **variables)
        report = json.loads((checkout / job["artifacts"]["reports"]["codequality"]).read_text())
        return done.returncode, [entry["check_name"] for entry in report]

    base = git(origin, "rev-parse", "main")
    assert pipeline("narrow", CI_MERGE_REQUEST_DIFF_BASE_SHA=base) == (1, ["integer-range"])
    assert pipeline("main") == (0, [])


def test_pre_commit_stops_a_break(origin, tmp_path):
    hooks = tmp_path / "hooks"
    hooks.mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    config = yaml.safe_load(block("## pre-commit", "yaml"))
    for step in [["init", "-q"], ["add", "."], ["commit", "-qm", "hooks"]]:
        git(hooks, *step)
    git(hooks, "tag", config["repos"][0]["rev"])
    config["repos"][0]["repo"] = str(hooks)
    checkout = clone(origin, "main")
    (checkout / ".pre-commit-config.yaml").write_text(yaml.dump(config))

    def hook():
        git(checkout, "add", "-A")
        home = str(tmp_path / "cache")
        return run(sys.executable, "-m", "pre_commit", "run", cwd=checkout, PRE_COMMIT_HOME=home)

    assert hook().returncode == 0
    shutil.copy(origin / "schemas/order.proto", checkout / "schemas")
    done = hook()
    assert done.returncode == 1 and "Order.amount: int64 became int32" in done.stdout
