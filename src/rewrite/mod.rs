//! Writing records: with another prefix, or from JSON.

mod copy;
mod encoder;
mod framer;
mod outlet;
mod reframer;
mod replay;

pub use copy::{Copier, OnError};
pub use encoder::{Encoder, NullMeans};
pub use framer::{Draft, Target};
pub use outlet::Outlet;
pub use reframer::Job;
pub use replay::{Replay, Replayed};
