//! Subject names, which may be qualified by a context: `:.billing:orders-value`.

use crate::prefix::{Part, SchemaId};

pub const DEFAULT_CONTEXT: &str = ".";

/// The context, with its leading dot, and the name within it.
pub fn split(subject: &str) -> (&str, &str) {
    let qualified = subject.strip_prefix(':').filter(|rest| rest.starts_with('.'));
    qualified.and_then(|rest| rest.split_once(':')).unwrap_or((DEFAULT_CONTEXT, subject))
}

pub fn context_of(subject: &str) -> &str {
    split(subject).0
}

/// The name that lists show, in which the default context goes without saying.
pub fn join(context: &str, name: &str) -> String {
    if context == DEFAULT_CONTEXT { name.to_owned() } else { format!(":{context}:{name}") }
}

/// The listed name of `subject` as it is understood within `context`.
pub fn resolve(context: &str, subject: &str) -> String {
    match split(subject) {
        (_, name) if name == subject => join(context, name),
        (own, name) => join(own, name),
    }
}

/// The inverse of [`resolve`]: how to write the listed name `subject` within `context`.
pub fn relative(context: &str, subject: &str) -> String {
    match split(subject) {
        (own, name) if own == context => name.to_owned(),
        (own, name) => format!(":{own}:{name}"),
    }
}

/// Where `id` means one schema: in a context, in one Pulsar topic, or everywhere.
pub fn scope_of(id: SchemaId, subject: &str) -> &str {
    match id {
        SchemaId::Version(_) => subject,
        SchemaId::Number(_) | SchemaId::GlobalId(_) | SchemaId::ContentId(_) => context_of(subject),
        _ => "",
    }
}

/// `SUBJECT@VERSION` in its parts. There is no number for `SUBJECT` or `SUBJECT@latest`.
pub fn split_version(spec: &str) -> (&str, Option<i64>) {
    match spec.rsplit_once('@') {
        Some((name, "latest")) => (name, None),
        Some((name, number)) if let Ok(number) = number.parse() => (name, Some(number)),
        _ => (spec, None),
    }
}

/// The subject by which the consumers of a topic ask for `id`.
pub fn of_topic(id: SchemaId, topic: &str, part: Part) -> String {
    match id {
        SchemaId::Version(_) => topic.to_owned(),
        _ => format!("{topic}-{}", part.name()),
    }
}

/// As much of a topic's name as can decide what `id` means, if any can.
#[inline]
pub fn deciding_part(id: SchemaId, topic: &str) -> Option<&str> {
    match id {
        SchemaId::Number(_) => Some(topic),
        SchemaId::Version(_) => Some(without_partition(topic)),
        _ => None,
    }
}

/// The partitions of a Pulsar topic share one history.
pub fn without_partition(topic: &str) -> &str {
    match topic.rsplit_once("-partition-") {
        Some((base, index)) if index.parse::<u32>().is_ok() => base,
        _ => topic,
    }
}

/// A Pulsar topic's name without its namespace and partition.
pub fn pulsar_name(topic: &str) -> &str {
    without_partition(topic.rsplit('/').next().unwrap_or(topic))
}

#[derive(Debug, thiserror::Error)]
#[error("a context's name cannot hold a colon")]
pub struct BadContext;

/// A context as users type it: `billing`, `.billing` or `:.billing:`.
pub fn parse_context(text: &str) -> Result<String, BadContext> {
    let name = text.trim_matches(':');
    if name.contains(':') {
        return Err(BadContext);
    }
    Ok(format!(".{}", name.strip_prefix('.').unwrap_or(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_in_the_surrounding_context_unless_it_has_its_own() {
        assert_eq!(resolve(".a", "x"), ":.a:x");
        assert_eq!(resolve(".a", ":.b:x:y"), ":.b:x:y");
        assert_eq!(resolve(".a", ":.:x"), "x");
        assert_eq!(resolve(".", ":x:y"), ":x:y");
    }
}
