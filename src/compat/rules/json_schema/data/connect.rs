//! Confluent's converter for Kafka Connect names a logical type in `title`.

use super::gap::{Gap, Lead, Topic};
use super::writer::Writer;
use crate::compat::rule::Rule;
use crate::compat::rules::json_schema::sub::Sub;

const PACKAGES: [&str; 3] =
    ["org.apache.kafka.connect.data.", "io.debezium.time.", "io.debezium.data."];

/// The value is still valid, so this has no bearing on which branch takes it.
pub fn change_of_meaning<'a>(writer: &Writer<'a>, reader: &Sub<'a>) -> Option<Gap<'a>> {
    let whole = Writer::of([reader.clone()]);
    let [from, to] = [writer, &whole].map(|side| {
        let mut titles = side.parts.iter().filter_map(|part| part.value["title"].as_str());
        titles.find(|title| PACKAGES.iter().any(|package| title.starts_with(package)))
    });
    let rule = match (from, to) {
        _ if from == to => return None,
        (Some(_), Some(_)) => Rule::UnitChanged,
        // The title may stand in a branch.
        _ if !writer.sums.is_empty() || !whole.sums.is_empty() => return None,
        _ => Rule::MeaningChanged,
    };
    Some(Gap::new(rule, reader, Topic::Keyword("title")).led_by(Lead::None))
}
