//! What records hold: as JSON, as annotated bytes, as counts, and as Debezium's changes. And which
//! of them a command works on.

mod annotation;
mod census;
mod change;
mod consumer;
mod counter;
mod decoder;
mod flaws;
mod focus;
mod grouping;
mod header_value;
mod hits;
#[cfg_attr(not(feature = "jq"), path = "jq/absent.rs")]
mod jq;
mod key;
mod lines;
mod recipe;
mod row;
mod select;
mod skim;
mod strays;
mod suspects;
mod tally;
mod version;

pub use annotation::{Annotation, Heading};
pub use census::{Census, Group, Status};
pub use change::{Cell, Change, Connector, Operation, Placeholder, ReplicaIdentity};
pub use consumer::{Consumer, Harm, Loss};
pub use counter::Counter;
pub use decoder::Decoder;
pub use flaws::{Flaw, gist};
pub use focus::{AroundFault, Focus};
pub use grouping::Grouping;
pub use header_value::HeaderValue;
pub use hits::count_hits;
pub use jq::Expression;
pub use key::Key;
pub use lines::{Decoded, Printer, View};
pub use recipe::PRECISION_CHECK;
pub use select::{Criterion, HeaderPattern, KeyPattern, Selector, Telling};
pub use strays::Strays;
pub use suspects::{Listing, Suspect, Suspects};
pub use tally::Tally;
pub use version::VersionSource;
#[cfg(feature = "kafka")]
pub use {decoder::Scratch, select::Choice};
