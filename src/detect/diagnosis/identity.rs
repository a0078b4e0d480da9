//! The bytes are sound, but not what they were taken for.

use super::case::Case;
use crate::detect::header::as_text;
use crate::detect::hint::{Cause, Hint};
use crate::format::{Format, Model, Plan, Schema, json};

/// Keeps the time for one bad record near linear when a schema has thousands of types.
const MAX_TRIED: usize = 200;
/// Fewer bytes than this read as some format by chance.
const CONVINCING_LENGTH: usize = 4;

/// Formats that announce themselves.
pub fn by_magic(case: &Case<'_>) -> Option<Hint> {
    let is_json = |bytes: &[u8]| {
        let is_expected =
            case.reading.plan.as_ref().is_ok_and(|plan| plan.format() == Some(Format::Json));
        json::opens(bytes) && !is_expected && json::parse(bytes).is_ok()
    };
    let message = [case.query.payload, case.reading.body().rest()].into_iter().find_map(|bytes| {
        Some(match bytes {
            [0xac, 0xed, 0, 5, ..] => {
                "This is Java serialization: the producer used an ObjectOutputStream. \
                 Give it a serializer for the topic's format."
            }
            [b'O', b'b', b'j', 1, ..] => {
                "This is a whole Avro container file, with its own schema. Pass --read container; \
                 for a record, first save it as a file."
            }
            _ if is_json(bytes) => {
                "This is JSON text: the producer used a JSON or string serializer. \
                 Read it with -f json and no -s."
            }
            _ => return None,
        })
    })?;
    Some(Cause::OtherFormat.hint(message))
}

/// Another type of the schema fits, or another version of its subject.
pub fn other_schema(case: &Case<'_>) -> Option<Hint> {
    let (reading, schema) = (case.reading, case.reading.schema?);
    let is_fit = |schema: &Schema| Plan::of(schema).is_ok_and(|plan| reading.fits(plan));
    let plan = reading.plan.clone().ok();
    if reading.body().is_at_end() {
        return None;
    }
    if let Some(entry) = reading.entry {
        let siblings = case.query.choices.catalog.siblings(entry).take(MAX_TRIED);
        let mut fitting = siblings.filter(|version| {
            let sibling = &*version.schema;
            let same_type = plan
                .and_then(Plan::type_name)
                .and_then(|name| sibling.clone().with_type(name).ok());
            is_fit(same_type.as_ref().unwrap_or(sibling))
        });
        if let Some(version) = fitting.next() {
            return Some(Cause::OtherSchema.hint(format_args!(
                "It reads with {version}, so the producer wrote one schema's ID before another's \
                 bytes. Fix the producer; to read it, pass that version with -s and no -r."
            )));
        }
    }
    let format = plan.and_then(Plan::format).filter(|_| matches!(schema.model, Model::Thrift(_)));
    let types = schema.types().into_iter().take(MAX_TRIED);
    let fitting =
        types.filter(|&(id, _)| is_fit(&Schema { root: Some(id), format, ..schema.clone() }));
    let names: Vec<_> = fitting.map(|(_, name)| name).take(3).collect();
    let first = names.first()?;
    Some(Cause::OtherSchema.hint(format_args!(
        "It reads as {}, in the same schema. Pass --type {first}.",
        names.join(" or ")
    )))
}

/// Another of our formats reads all of it, or it is plain text.
pub fn other_format(case: &Case<'_>) -> Option<Hint> {
    let body = case.reading.body().rest();
    if body.len() < CONVINCING_LENGTH {
        return None;
    }
    if as_text(case.query.payload).is_some_and(|text| text.starts_with(char::is_alphanumeric)) {
        return Some(Cause::OtherFormat.hint(
            "This is plain text, as a console producer or a string serializer writes it. \
             Look for the producer that sent it.",
        ));
    }
    let expected = case.reading.plan.as_ref().ok()?.format();
    // No prefix is made for Thrift, and a short struct is little more than its last byte.
    let may_be_thrift = case.reading.prefix.is_none() && body.len() > CONVINCING_LENGTH + 1;
    let formats =
        Format::GUESSED.into_iter().filter(|&format| may_be_thrift || format == Format::Protobuf);
    let mut others = formats.filter(|&format| Some(format) != expected);
    let format =
        others.find(|&format| Plan::guess(format).is_some_and(|plan| case.reading.fits(plan)))?;
    Some(Cause::OtherFormat.hint(format_args!(
        "All of it reads as {}. Pass -f {}, with a schema for that or with none.",
        format.title(),
        format.name()
    )))
}
