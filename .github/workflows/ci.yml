name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: .ci/run
        shell: bash -el {0}

  # Apart, since this feature builds librdkafka again.
  kerberos:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y libcurl4-openssl-dev libsasl2-dev
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --locked --features kerberos
      - run: |
          said=$(target/debug/wirelens scan kafka://127.0.0.1:1/none -X builtin.features=sasl_gssapi 2>&1) || true
          grep "cannot reach a broker" <<<"$said"
