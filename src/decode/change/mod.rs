//! Debezium's change events, as what happened to which row.

mod event;
mod old_row;
mod placeholder;
mod row;

pub use event::{Cell, Change, Changes, Connector, Operation};
pub use old_row::ReplicaIdentity;
pub use placeholder::Placeholder;
