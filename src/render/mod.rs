//! Everything that people read: the only code that knows colour or width.

pub mod annotation;
pub mod census;
pub mod changes;
#[cfg(feature = "kafka")]
pub mod copy;
pub mod diff;
pub mod identification;
pub mod message;
pub mod migration;
pub mod palette;
pub mod progress;
pub mod push;
pub mod registry;
pub mod report;
pub mod table;
pub mod text;
#[cfg(feature = "kafka")]
pub mod topics;
