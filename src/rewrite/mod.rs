//! Writing records: with another prefix, from JSON, or as a copy of topics.

mod copier;
#[cfg(feature = "kafka")]
pub mod copy;
mod encoder;
mod framer;
mod guarded_output;
mod loss;
mod meaning;
mod pass;
mod redact;
mod reframer;
mod replay;
mod restore;
#[cfg(feature = "kafka")]
pub mod skip;
mod triage;

pub use copier::Copier;
pub use encoder::{Encoder, NullMeans};
pub use framer::NewPrefix;
pub use guarded_output::GuardedOutput;
pub use loss::Loss;
pub use pass::{Maker, Pass};
pub use redact::{Keep, KeepList, Redactor};
pub use reframer::{Conversion, Rewrite};
pub use replay::{Replay, Replayed};
pub use restore::Restorer;
pub use triage::{OnError, Summary, Triage};
