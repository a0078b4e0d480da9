//! What is checked before any record is read: paths, flags, and who can read the output.

mod flags;
#[cfg(unix)]
mod paths;
