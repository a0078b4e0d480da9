//! Where a record stood, for a report that outlives it.

use serde::Serialize;

use super::record::{Meta, Place};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    #[serde(rename = "place")]
    pub text: String,
    pub record: u64,
    pub partition: Option<i32>,
    pub offset: Option<i64>,
}

impl From<(Place<'_>, &Meta)> for Position {
    fn from((place, meta): (Place<'_>, &Meta)) -> Self {
        let (partition, offset) = (meta.partition, meta.offset);
        Self { text: place.to_string(), record: place.number, partition, offset }
    }
}
