//! What records hold: as JSON, as annotated bytes, as counts, and as Debezium's changes.

mod annotation;
mod census;
mod change;
mod consumer;
mod decoder;
mod flaws;
mod focus;
mod header_value;
mod hits;
mod version;

pub use annotation::{Annotation, Heading};
pub use census::{Census, Group, Status, Tally};
pub use change::{Cell, Change, Connector, Operation, ReplicaIdentity};
pub use consumer::{Consumer, Harm, Loss};
pub use decoder::{Decoded, Decoder, View};
pub use flaws::{Flaw, gist};
pub use focus::{AroundFault, Focus};
pub use header_value::HeaderValue;
pub use hits::count_hits;
pub use version::VersionSource;
