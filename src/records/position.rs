//! Where a record stood, for a report that outlives it.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::record::{Meta, Place};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    #[serde(rename = "place")]
    pub text: String,
    pub record: u64,
    #[serde(serialize_with = "as_text")]
    pub topic: Option<Arc<str>>,
    pub partition: Option<i32>,
    pub offset: Option<i64>,
}

impl From<(Place<'_>, &Meta)> for Position {
    fn from((place, meta): (Place<'_>, &Meta)) -> Self {
        let (topic, partition, offset) = (meta.topic.clone(), meta.partition, meta.offset);
        Self { text: place.to_string(), record: place.number, topic, partition, offset }
    }
}

fn as_text<S: Serializer>(topic: &Option<Arc<str>>, to: S) -> Result<S::Ok, S::Error> {
    topic.as_deref().serialize(to)
}
