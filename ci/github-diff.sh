#!/usr/bin/env bash
# The action's check, with the binary $1 and the inputs of action.yml in INPUT_*.
set -euo pipefail

# By default a checkout has one commit, and so no baseline.
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    git fetch --quiet --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*'
fi

args=(diff --report github)
if [ -n "$INPUT_AGAINST" ]; then
    args+=("--against=$INPUT_AGAINST")
elif [ -n "$INPUT_PATH" ] && [ -n "${GITHUB_BASE_REF:-}" ]; then
    args+=("--against=git:origin/$GITHUB_BASE_REF...HEAD")
fi
while IFS= read -r line; do
    [ -z "$line" ] || args+=("$line")
done <<<"$INPUT_ARGS"
[ -z "$INPUT_PATH" ] || args+=(-- "$INPUT_PATH")

exec "$1" "${args[@]}"
