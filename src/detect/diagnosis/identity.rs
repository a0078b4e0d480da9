//! The bytes are sound, but not what they were taken for.

use std::cell::LazyCell;

use super::case::Case;
use crate::detect::hint::{Cause, Hint};
use crate::detect::text::as_text;
use crate::format::{Format, Plan, json};
use crate::prefix::SchemaId;
use crate::records::ContainerValue;
use crate::wire::compress::Compression;

/// Keeps the time for one bad record near linear when a schema has thousands of types.
const MAX_TRIED: usize = 200;
/// Fewer bytes than this read as some format by chance.
const CONVINCING_LENGTH: usize = 4;
/// A guess is chance where the schema had read this many times its fields before the fault.
const OUTNUMBERED: i64 = 4;

/// Formats that announce themselves.
pub fn by_magic(case: &Case<'_>) -> Option<Hint> {
    let taken = case.reading.plan.as_ref().ok().and_then(|plan| plan.format());
    let is_json = |bytes: &[u8]| {
        json::opens(bytes) && taken != Some(Format::Json) && json::parse(bytes).is_ok()
    };
    let is_unread_container = |bytes: &[u8]| {
        ContainerValue::opens(bytes)
            && (case.reading.schema.is_some() || case.reading.format.is_some())
    };
    let message = [case.query.payload, case.reading.body().rest()].into_iter().find_map(|bytes| {
        Some(match bytes {
            [0xac, 0xed, 0, 5, ..] => {
                "This is Java serialization: the producer used an ObjectOutputStream. \
                 Give it a serializer for the topic's format."
            }
            _ if is_unread_container(bytes) => {
                "This is an Avro container, with its own schema. Read it with no -s, -f or -r."
            }
            _ if is_json(bytes) => {
                "This is JSON text: the producer used a JSON or string serializer. \
                 Read it with -f json, and no -s or -r."
            }
            _ => return None,
        })
    });
    message.map(|message| Cause::OtherFormat.hint(message)).or_else(|| damaged_compression(case))
}

fn damaged_compression(case: &Case<'_>) -> Option<Hint> {
    let payload = case.query.payload;
    // Only zlib's magic is short enough to turn up by chance.
    let codec = Compression::by_magic(payload).filter(|&codec| codec != Compression::Zlib)?;
    let why = codec.inflate(payload).err()?;
    Some(Cause::Compressed.hint(format_args!("This is {} data, but {why}.", codec.name())))
}

/// Another version of the subject fits.
pub fn other_version(case: &Case<'_>) -> Option<Hint> {
    let (reading, choices) = (case.reading, case.query.choices);
    let entry =
        reading.entry.or(choices.named.as_deref()).filter(|_| !reading.body().is_at_end())?;
    let type_name = reading.plan.as_ref().ok().and_then(|plan| plan.type_name());
    let version = choices.catalog.siblings(entry).take(MAX_TRIED).find(|version| {
        let namesake = type_name.and_then(|name| (*version.schema).clone().with_type(name).ok());
        Plan::of(namesake.as_ref().unwrap_or(&version.schema)).is_ok_and(|plan| reading.fits(plan))
    })?;
    let blame = match reading.entry {
        Some(_) => ", so the producer wrote the wrong schema ID. Fix the producer",
        None => "",
    };
    Some(Cause::OtherSchema.hint(format_args!(
        "It reads with {version}{blame}. To read it, pass -s {}.",
        version.spec()
    )))
}

/// Another type of the schema explains more of it. One that only swallows its fields as opaque
/// bytes explains less than the type that met the fault.
pub fn other_type(case: &Case<'_>) -> Option<Hint> {
    let reading = case.reading;
    let schema = reading.schema.filter(|_| !reading.body().is_at_end())?;
    let taken = reading.plan.as_ref().ok().copied();
    // A fingerprint names the type, whatever --type says.
    if taken.is_none() && reading.prefix.is_some_and(|it| matches!(it.id, SchemaId::Fingerprint(_)))
    {
        return None;
    }
    let explained = LazyCell::new(|| taken.map_or(0, |plan| reading.fit(plan).score() - 1).max(0));
    let is_other = |(_, name): &(_, &str)| taken.and_then(Plan::type_name) != Some(*name);
    let types = schema.types().into_iter().take(MAX_TRIED).filter(is_other);
    let mut fitting: Vec<_> = types
        .filter_map(|(id, name)| {
            let plan = Plan::of_type(schema, Some(id)).ok()?;
            let plan = taken.map_or(plan, |taken| plan.spelt_like(taken));
            let fit = reading.clean_fit(plan)?;
            (fit.overridden == 0 && fit.score() > *explained).then_some((fit.score(), name))
        })
        .collect();
    fitting.sort_by_key(|&(score, _)| -score);
    let &(_, first) = fitting.first()?;
    let names: Vec<_> = fitting.iter().map(|&(_, name)| name).take(3).collect();
    let schema_flag = if reading.is_by_registry() { "this schema with -s, and " } else { "" };
    Some(Cause::OtherSchema.hint(format_args!(
        "It reads as {}, in the same schema. Pass {schema_flag}--type {first}.",
        names.join(" or ")
    )))
}

/// Another of our formats reads all of it, or it is plain text.
pub fn other_format(case: &Case<'_>) -> Option<Hint> {
    let (reading, body) = (case.reading, case.reading.body().rest());
    if body.len() < CONVINCING_LENGTH {
        return None;
    }
    if as_text(case.query.payload).is_some_and(|text| text.starts_with(char::is_alphanumeric)) {
        return Some(Cause::OtherFormat.hint(
            "This is plain text, as a console producer or a string serializer writes it. \
             Look for the producer that sent it.",
        ));
    }
    let expected = match &reading.plan {
        Ok(_) if case.trail.began_well() => return None,
        Ok(plan) => plan.format(),
        Err(_) if reading.prefix.is_none() && case.query.relies_on_registries() => None,
        Err(_) => return None,
    };
    // No prefix is made for Thrift, and a short struct is little more than its last byte.
    let is_short = body.len() <= CONVINCING_LENGTH + 1;
    let formats = Format::likely(body, reading.prefix.is_some() || is_short).iter();
    let mut others = formats.filter(|&&it| Some(it) != expected && it != Format::Json);
    // Any bytes may happen to be Thrift's list of strings, so it takes a field.
    let is_convincing = |plan| {
        let fields = reading.clean_fit(plan).map_or(0, |it| i64::from(it.declared + it.unknown));
        let explained = || reading.plan.as_ref().map_or(0, |&taken| reading.fit(taken).score());
        fields > 0 && fields * OUTNUMBERED > explained()
    };
    let format = others.find(|&&it| Plan::guess(it).is_some_and(is_convincing))?;
    Some(Cause::OtherFormat.hint(format_args!(
        "All of it reads as {}. Pass -f {}, with a schema of that format or no schema.",
        format.title(),
        format.name()
    )))
}
