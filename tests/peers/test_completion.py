"""The completion script, in bash itself."""

import os
import subprocess

import pytest
from product import BINARY

COMPLETE = """
source <("$0" completions bash)
COMP_LINE="wirelens $1" COMP_POINT=$((9 + ${#1})) COMP_WORDS=("$0" $1)
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_wirelens_profiles "$0" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("decode @pr", "@preview @prod"),
        ("registry list -r @d", "@dev"),
        ("decode --unw", "--unwrap"),
    ],
)
def test_bash_offers_profiles_and_still_flags(tmp_path, typed, offered):
    (tmp_path / "config.toml").write_text("[profiles.prod]\n[profiles.preview]\n[profiles.dev]\n")
    env = os.environ | {"WIRELENS_CONFIG": str(tmp_path / "config.toml")}
    printed = subprocess.check_output(["bash", "-c", COMPLETE, BINARY, typed], env=env, text=True)
    assert printed.strip() == offered
