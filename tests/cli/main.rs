//! The binary, run as users run it. These tests need no other program and no network.

mod diff;
mod fake;
mod kafka;
mod migrate;
mod registry;
mod support;
