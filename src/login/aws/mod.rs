//! Everything that needs AWS's libraries.

mod account;
#[cfg(feature = "kafka")]
mod msk;

pub use account::{Account, Request};
#[cfg(feature = "kafka")]
pub use msk::Msk;
