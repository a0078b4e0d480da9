//! What records hold: as JSON, as annotated bytes, as counts, and as Debezium's changes.

mod annotation;
mod census;
mod change;
mod consumer;
mod decoder;
mod flaws;
mod hits;
mod version;

pub use annotation::{Annotation, Heading};
pub use census::{Census, Group, Status, Tally};
pub use change::{Cell, Change, Connector, Operation, ReplicaIdentity};
pub use consumer::{Consumer, Harm};
pub use decoder::{Decoded, Decoder, View};
pub use flaws::Flaw;
pub use hits::count_hits;
pub use version::VersionSource;
