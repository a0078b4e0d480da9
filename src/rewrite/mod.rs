//! Writing records: with another prefix, or from JSON.

mod copy;
mod encoder;
mod framer;
mod guarded_output;
mod reframer;
mod replay;

pub use copy::{Copier, OnError};
pub use encoder::{Encoder, NullMeans};
pub use framer::{Draft, NewPrefix};
pub use guarded_output::GuardedOutput;
pub use reframer::{Conversion, Rewrite};
pub use replay::{Replay, Replayed};
