//! Mistakes about what comes before the body.

use super::case::{Case, clean_reading};
use crate::format::{Model, Plan};
use crate::inspect::choices::PrefixChoice;
use crate::inspect::hint::{Cause, Hint};
use crate::inspect::reading::{Label, Reading};
use crate::inspect::search::Query;
use crate::prefix::{Prefix, Selector, Selects};
use crate::records::Meta;
use crate::wire::varint;

/// The payload reads with another prefix than `--prefix` or a header said, or has two.
pub fn other_prefix(case: &Case<'_>) -> Option<Hint> {
    let free =
        Query { prefix: PrefixChoice::Auto, prefers_prefix: true, meta: Meta::NONE, ..case.query };
    let named = |prefix| Label::of(prefix, case.query.choices.side);
    let message = match clean_reading(free).map(|reading| reading.prefix) {
        Some(Some(prefix)) => format!(
            "It reads with the prefix that it starts with ({}). Pass --prefix {}.",
            named(prefix),
            prefix.kind().name()
        ),
        Some(None) => "It reads as it is, with no prefix. Pass --prefix none.".to_owned(),
        None => {
            let outer = case.reading.prefix.filter(|prefix| prefix.len() > 0)?;
            let rest = &case.query.payload[outer.len()..];
            let inner = clean_reading(Query { payload: rest, ..free })?.prefix?;
            format!(
                "A second prefix ({}) follows the first: the record was serialized twice. \
                 Fix the producer, or remove one with `wirelens prefix strip`.",
                named(inner)
            )
        }
    };
    Some(Cause::Prefix.hint(message))
}

/// The payload starts with its own length: it is a framed record read as `raw`.
pub fn length_prefix(case: &Case<'_>) -> Option<Hint> {
    let payload = case.query.payload;
    let int32 =
        |at: usize| Some((u32::from_be_bytes(*payload.get(at..)?.first_chunk()?).into(), at + 4));
    let framings = [
        ("grpc", int32(1).filter(|_| payload[0] == 0)),
        ("len32", int32(0)),
        ("delimited", varint::read(payload).ok()),
    ];
    let (form, _) = framings.into_iter().find(|&(_, framing)| {
        let record = framing
            .and_then(|(length, start)| payload[start..].split_at_checked(length.try_into().ok()?));
        record.is_some_and(|(record, rest)| {
            if rest.is_empty() { case.reads(record) } else { case.reads_by_schema(record) }
        })
    })?;
    Some(Cause::Prefix.hint(format_args!("It starts with a record's length. Pass --read {form}.")))
}

/// Confluent's Protobuf message indexes are missing, reversed, or left over.
pub fn message_index(case: &Case<'_>) -> Option<Hint> {
    let schema = case.reading.schema?;
    let is_indexed =
        |prefix: &Prefix<'_>| prefix.layout.selects == Selects::ByPath && prefix.len() > 0;
    let Some(prefix) = case.reading.prefix.filter(is_indexed) else {
        let mut indexes = Selector::read(Selects::ByPath, case.query.payload);
        let is_left_over = matches!(schema.model, Model::Protobuf(_))
            && indexes.any(|(found, length)| {
                !found.could_be_a_field() && case.reads_by_schema(&case.query.payload[length..])
            });
        return is_left_over.then(|| {
            Cause::MessageIndex.hint(
                "It starts with Confluent's message indexes: five bytes were cut off, and a Protobuf \
                 prefix is longer. Use `wirelens prefix strip -f protobuf` on the original.",
            )
        });
    };
    let Model::Protobuf(protobuf) = &schema.model else { return None };
    let fitting = |messages: Vec<_>, selector| {
        let reading = Reading { selector, ..case.reading.clone() };
        let plans =
            messages.into_iter().map(|message| Plan::Protobuf(Some((&**protobuf, message))));
        plans.filter(|&plan| reading.fits(plan)).find_map(Plan::type_name)
    };
    let written = Selector::read(Selects::ByPath, &case.query.payload[prefix.len()..]).next();
    if let Some((Selector::Path { indexes, unsigned }, length)) = written {
        let reversed = Selector::Path { indexes: indexes.into_iter().rev().collect(), unsigned };
        if let Some(name) = fitting(reversed.messages(protobuf), Some((reversed, length))) {
            return Some(Cause::MessageIndex.hint(format_args!(
                "With its message indexes reversed it reads as {name}. The producer must write the \
                 outermost index first; until then, pass -s with --type {name}."
            )));
        }
    }
    let name = fitting(schema.root.into_iter().chain(protobuf.types()).collect(), None)?;
    Some(Cause::MessageIndex.hint(format_args!(
        "The message indexes are missing: {name} follows the schema ID at once. The producer must \
         write them (00 for the first message); until then, pass --prefix apicurio."
    )))
}
