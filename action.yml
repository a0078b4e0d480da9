name: wirelens diff
description: Fails a change that breaks Avro, Protobuf, Thrift or JSON Schema data, and marks the lines.
branding:
  icon: check-circle
  color: blue

inputs:
  path:
    description: The folder or file of schemas. By default, the one that wirelens.toml names.
  against:
    description: The baseline, as git:REV. By default wirelens.toml's, or with `path` the pull request's base.
  args:
    description: More arguments of `wirelens diff`, one a line. No shell reads them.
  working-directory:
    description: Where to run, and to start the search for wirelens.toml.
    default: .
  version:
    description: The release to run, such as v0.2.0. By default, that of this action.
  sha256:
    description: The sum that the release's archive must have. By default, the one in its SHA256SUMS.

# Inputs reach the scripts through the environment, so that none is ever read as code.
runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/ci/install.sh" "$RUNNER_TEMP/wirelens"
      env:
        WIRELENS_RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
        WIRELENS_VERSION: ${{ inputs.version }}
        WIRELENS_SHA256: ${{ inputs.sha256 }}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/ci/github-diff.sh" "$RUNNER_TEMP/wirelens/bin/wirelens"
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_ARGS: ${{ inputs.args }}
