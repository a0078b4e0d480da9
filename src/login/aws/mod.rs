//! Everything that needs AWS's libraries.

mod account;
mod msk;

pub use account::{Account, Request};
pub use msk::Msk;
