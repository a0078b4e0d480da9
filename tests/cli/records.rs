//! The `--read` and `--write` forms.
