# Both always run, since a commit that only deletes a schema passes no file to a hook.
- id: wirelens-diff
  name: Schemas stay compatible
  description: Builds wirelens, and checks what wirelens.toml says.
  language: rust
  entry: wirelens diff
  pass_filenames: false
  always_run: true

- id: wirelens-diff-system
  name: Schemas stay compatible
  description: Checks what wirelens.toml says, with the wirelens that is on the PATH.
  language: system
  entry: wirelens diff
  pass_filenames: false
  always_run: true
