//! Mistakes about what comes before the body.

use super::case::{Case, clean_reading};
use crate::detect::choices::PrefixChoice;
use crate::detect::header;
use crate::detect::hint::{Cause, Hint};
use crate::detect::query::{Query, Setting};
use crate::detect::reading::{Label, Reading};
use crate::format::{Format, Plan, Style};
use crate::prefix::{Placement, Prefix, Selector, Selects};
use crate::records::Meta;
use crate::wire::{Check, Cursor, FaultKind, varint};

/// The payload reads with another prefix than `--prefix` or a header said, or has two.
pub fn other_prefix(case: &Case<'_>) -> Option<Hint> {
    let setting = Setting { usual_id: Some(Placement::Prefix), ..case.query.setting };
    let free = Query { prefix: PrefixChoice::Auto, setting, meta: Meta::NONE, ..case.query };
    let named = |prefix| Label::of(prefix, case.query.choices.part);
    // Where nothing said which prefix it has, every one has been tried.
    let Query { prefix: choice, meta, choices, .. } = case.query;
    let was_told = choice != PrefixChoice::Auto
        || meta.schema_version.is_some()
        || !matches!(header::prefix(meta, choices.part), Ok(None));
    let unbound = was_told.then(|| clean_reading(free)).flatten();
    let message = match unbound.map(|reading| reading.prefix) {
        Some(Some(prefix)) if case.reading.prefix.is_some_and(|taken| taken.len() == 0) => format!(
            "It has a prefix ({}) as well as an ID in a header, and readers take the header. \
             Fix the producer, or remove the header with `wirelens prefix strip`.",
            named(prefix)
        ),
        Some(Some(prefix)) => format!(
            "It starts with a prefix ({}), and reads with that. Pass --prefix {}.",
            named(prefix),
            prefix.kind().name()
        ),
        Some(None) => "It reads as it is, with no prefix. Pass --prefix none.".to_owned(),
        None => {
            let outer = case.reading.prefix.filter(|prefix| prefix.len() > 0)?;
            let rest =
                Some(&case.query.payload[outer.len()..]).filter(|it| Prefix::may_open(it))?;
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
    let payload = Some(case.query.payload).filter(|_| !case.trail.began_well())?;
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
    let advice = advice(case, form);
    Some(Cause::Prefix.hint(format_args!("It starts with a record's length. {advice}")))
}

/// `--read` says how a file is laid out, and does nothing for one record within it.
fn advice(case: &Case<'_>, form: &str) -> String {
    match case.query.setting.is_file {
        true => format!("Pass --read {form}."),
        false => format!("Write its raw bytes to a file, and read that with --read {form}."),
    }
}

/// What is left over is more records like the first, with newlines between them or nothing.
pub fn several_records(case: &Case<'_>) -> Option<Hint> {
    let plan =
        *case.reading.plan.as_ref().ok().filter(|_| case.fault.kind() == FaultKind::Leftover)?;
    let (payload, end) = (case.query.payload, case.fault.offset());
    let prefix_length = case.reading.prefix.map_or(0, |prefix| prefix.len());
    let all_read = |separator: &[u8]| {
        let (mut rest, mut records) = (payload.get(end..)?, 1);
        while rest != separator && !rest.is_empty() {
            let record = rest.strip_prefix(separator)?;
            let mut body = Cursor::new(record.get(prefix_length..)?);
            plan.read_value(Style::Spec, &mut body, &mut Check)
                .ok()
                .filter(|()| body.offset() > 2)?;
            (rest, records) = (body.rest(), records + 1);
        }
        Some(records).filter(|&records| records > 1)
    };
    if let Some(records) = all_read(b"\n") {
        return Some(Cause::TrailingNewline.hint(format_args!(
            "It is {records} records with a newline after each, as kcat prints them. A record can \
             contain newlines too, so dump with kcat -f '%R%s' and pass --read len32."
        )));
    }
    let records = all_read(b"")?;
    let form = if plan.format() == Some(Format::Json) { "json" } else { "concat" };
    let advice = advice(case, form);
    Some(Cause::Prefix.hint(format_args!("It is {records} records in a row. {advice}")))
}

/// Confluent's Protobuf message indexes are missing, reversed, or left over.
pub fn message_index(case: &Case<'_>) -> Option<Hint> {
    let schema = case.reading.schema.filter(|it| it.format() == Some(Selector::FORMAT))?;
    // A path that starts with a field's tag is too long to be told from a field.
    let is_left_over = !matches!(case.query.payload, [8..0x80, ..])
        && Selector::read(Selects::ByPath, case.query.payload).any(|(found, length)| {
            !found.could_be_a_field() && case.reads_by_schema(&case.query.payload[length..])
        });
    if is_left_over {
        return Some(Cause::MessageIndex.hint(
            "It starts with Confluent's message indexes: five bytes were cut off, and a Protobuf \
             prefix is longer. Use `wirelens prefix strip -f protobuf` on the original.",
        ));
    }
    let is_indexed =
        |prefix: &Prefix<'_>| prefix.layout.selects == Selects::ByPath && prefix.len() > 0;
    let prefix = case.reading.prefix.filter(is_indexed)?;
    let fitting = |messages: Vec<_>, selector| {
        let reading = Reading { selector, ..case.reading.clone() };
        let plans = messages.into_iter().flat_map(|message| Plan::of_type(schema, Some(message)));
        plans.filter(|&plan| reading.fits(plan)).find_map(Plan::type_name)
    };
    let written = Selector::read(Selects::ByPath, &case.query.payload[prefix.len()..]).next();
    if let Some((Selector::Path { indexes, unsigned }, length)) = written
        && !indexes.iter().eq(indexes.iter().rev())
    {
        let reversed = Selector::Path { indexes: indexes.into_iter().rev().collect(), unsigned };
        if let Some(name) = fitting(reversed.messages(schema), Some((reversed, length))) {
            return Some(Cause::MessageIndex.hint(format_args!(
                "With its message indexes reversed it reads as {name}. The producer must write the \
                 outermost index first; until then, pass -s with --type {name}."
            )));
        }
    }
    let types = schema.types().into_iter().map(|(id, _)| id);
    let name = fitting(schema.root.into_iter().chain(types).collect(), None)?;
    Some(Cause::MessageIndex.hint(format_args!(
        "The message indexes are missing: {name} starts right after the schema ID. The producer \
         must write them (00 for the first message); until then, pass --prefix apicurio."
    )))
}
