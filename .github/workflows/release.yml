name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, flags: --features vendored }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, flags: --features vendored }
          - { os: macos-15, target: aarch64-apple-darwin, flags: --features vendored }
          # librdkafka's own build script needs a Unix shell.
          - { os: windows-2022, target: x86_64-pc-windows-msvc, flags: "--no-default-features --features avdl,aws,jq" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: wirelens-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # librdkafka leaves OIDC out unless it finds the system's libcurl, even where another is linked.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libcurl4-openssl-dev
      - run: cargo install --locked --path . --root "$NAME" --no-track ${{ matrix.flags }}
      - name: Check that the Kafka client has every login
        if: runner.os != 'Windows'
        run: |
          said=$("$NAME/bin/wirelens" scan kafka://127.0.0.1:1/none -X builtin.features=ssl,sasl_scram,oidc 2>&1) || true
          grep "cannot reach a broker" <<<"$said"
      - name: Try the binary, and pack it with its manual and completions
        run: |
          "$NAME/bin/wirelens" annotate fixtures/person.json
          "$NAME/bin/wirelens" manual "$NAME/share/man/man1"
          cp -R completions LICENSE README.md "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum ./*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
