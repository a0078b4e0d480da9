//! Debezium's change events, as what happened to which row.

mod event;
mod old_row;
mod placeholder;

pub use event::{Cell, Change, Connector, Operation};
pub use old_row::ReplicaIdentity;
