//! Which records a command works on. Every command that selects asks here.

mod criterion;
mod search;
mod selector;

pub use criterion::{Criterion, HeaderPattern, KeyPattern};
#[cfg(feature = "kafka")]
pub use selector::Choice;
pub use selector::{Selector, Telling};
