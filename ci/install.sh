#!/usr/bin/env bash
# Unpacks a release for this machine into the folder $1, if its sum is right.
#   WIRELENS_RELEASES  the address that has a folder for each release's tag
#   WIRELENS_VERSION   the tag; by default that of this checkout
#   WIRELENS_SHA256    the archive's sum; by default the one in the release's SHA256SUMS
set -euo pipefail

fail() {
    echo "error: $*" >&2
    exit 2
}

version=${WIRELENS_VERSION:-$(awk -F '"' '/^version = / { print $2; exit }' "$(dirname "$0")/../Cargo.toml")}
[[ $version =~ ^v?[0-9][0-9A-Za-z.+-]*$ ]] || fail "the version must be a release's tag, such as v0.1.0"
version=v${version#v}

case "$(uname -s) $(uname -m)" in
    "Linux x86_64") target=x86_64-unknown-linux-gnu ;;
    "Linux aarch64") target=aarch64-unknown-linux-gnu ;;
    "Darwin arm64") target=aarch64-apple-darwin ;;
    MINGW*" x86_64" | MSYS*" x86_64") target=x86_64-pc-windows-msvc ;;
    *) fail "no release is built for $(uname -sm); build it with cargo install" ;;
esac
archive=wirelens-$version-$target.tar.gz

download() {
    curl --fail --silent --show-error --location --retry 3 --output "$1" --url "$WIRELENS_RELEASES/$version/$1" ||
        fail "cannot download $1 of the release $version"
}

mkdir -p "$1"
cd "$1"
download "$archive"
[ -n "${WIRELENS_SHA256:-}" ] || download SHA256SUMS
expected=${WIRELENS_SHA256:-$(awk -v name="./$archive" '$2 == name { print $1 }' SHA256SUMS)}
# macOS has only shasum, and Git for Windows only sha256sum.
if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
actual=$("${sum[@]}" "$archive" | cut -d ' ' -f 1)
[ "$actual" = "$(tr A-F a-f <<<"$expected")" ] || fail "$archive has the sum $actual, and not the one expected"
tar -xzf "$archive" --strip-components 1
