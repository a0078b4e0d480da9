//! Topics' IDs, by which one that was recreated differs from the old.
//!
//! rdkafka has no call for them. librdkafka tells them in its debug log, whose wording the tests
//! against a real broker hold it to.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The `debug` context that has those lines.
pub const CONTEXT: &str = "metadata";

/// What stands for no ID.
const ZERO: &str = "AAAAAAAAAAAAAAAAAAAAAA";

pub type TopicIds = BTreeMap<Arc<str>, String>;

/// From `Topic NAME changed id from OLD to NEW`, in the spelling of Kafka's own tools.
pub fn learnt(line: &str) -> Option<(Arc<str>, String)> {
    let (before, ids) = line.split_once(" changed id from ")?;
    let (topic, id) = (before.rsplit_once("Topic ")?.1, ids.split_once(" to ")?.1);
    (id != ZERO).then(|| (topic.into(), id.replace('+', "-").replace('/', "_")))
}
