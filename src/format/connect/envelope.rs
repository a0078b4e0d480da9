//! Finds an envelope's two members, and reads its payload by its schema.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::payload;
use super::schema::{Schema, is_type};
use crate::format::column::Column;
use crate::format::{Compiled as _, Diagnostic, Source, json};
use crate::system::diagnostics::warn_once;
use crate::wire::{Coding, Cursor, Fault, Name, Role, Sink, Span, Step};

/// A topic seldom mixes more schemas than this.
const SCHEMAS_KEPT: usize = 64;

thread_local! {
    /// Every record repeats its schema, so those met last are kept by their text.
    static COMPILED: RefCell<Vec<(String, Rc<Schema>)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope<S, P> {
    // Naming the function makes the member required, even as an `Option`.
    #[serde(deserialize_with = "S::deserialize", bound = "S: Deserialize<'de>")]
    schema: S,
    payload: P,
}

#[derive(Deserialize)]
struct Head<'a> {
    r#type: &'a str,
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Whether `bytes` is an object of exactly `schema` and `payload`, with a Connect schema or null.
pub fn is_envelope(bytes: &[u8]) -> bool {
    let bytes = without_mark(bytes);
    let first = bytes.trim_ascii_start().strip_prefix(b"{").unwrap_or_default().trim_ascii_start();
    (first.starts_with(b"\"schema\"") || first.starts_with(b"\"payload\""))
        && serde_json::from_slice::<Envelope<Option<Head>, IgnoredAny>>(bytes)
            .is_ok_and(|envelope| envelope.schema.is_none_or(|head| is_type(head.r#type)))
}

/// Reads JSON by the schema in its envelope, or else by the `given` one, or else as it stands.
#[inline]
pub fn read<S: Sink>(
    given: Option<&Schema>,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    if is_envelope(cursor.rest()) {
        unwrap(given, cursor, sink)
    } else {
        read_payload(given, cursor, sink)
    }
}

/// The names that an envelope's own schema declares. `None` if `bytes` are no sound envelope.
pub fn own_member_names(bytes: &[u8]) -> Option<HashSet<String>> {
    let envelope = Some(without_mark(bytes)).filter(|_| is_envelope(bytes))?;
    let envelope = serde_json::from_slice::<Envelope<&RawValue, IgnoredAny>>(envelope).ok()?;
    Some(compiled(envelope.schema.get()).ok()?.map(|it| it.member_names()).unwrap_or_default())
}

/// The fields of the struct in the payload's `member`, by the schema that [`read`] goes by.
pub fn columns(given: Option<&Schema>, bytes: &[u8], member: &str) -> Option<Vec<Column>> {
    let envelope = serde_json::from_slice::<Envelope<&RawValue, IgnoredAny>>(without_mark(bytes));
    let own = envelope.ok().and_then(|envelope| compiled(envelope.schema.get()).ok()?);
    let schema = own.as_deref().or(given)?;
    schema.avro.columns(schema.root, member)
}

#[inline]
fn read_payload<S: Sink>(
    schema: Option<&Schema>,
    cursor: &mut Cursor,
    sink: &mut S,
) -> Result<(), Fault> {
    match schema {
        Some(schema) => payload::read(schema, cursor, sink),
        None => json::read(cursor, sink),
    }
}

/// Reads the rest of the cursor as an envelope, and pushes only its payload. Paths start there.
fn unwrap<S: Sink>(given: Option<&Schema>, cursor: &mut Cursor, sink: &mut S) -> Result<(), Fault> {
    let (whole, bytes) = (cursor.ahead(), cursor.rest());
    let parsed = serde_json::from_slice::<Envelope<&RawValue, &RawValue>>(without_mark(bytes));
    // The JSON reader names the fault, and its place.
    let Ok(envelope) = parsed else { return json::read(cursor, sink) };
    let span_of = |part: &RawValue| {
        let start = whole.start + (part.get().as_ptr().addr() - bytes.as_ptr().addr());
        Span::new(start, start + part.get().len())
    };
    let (schema_span, payload_span) = (span_of(envelope.schema), span_of(envelope.payload));
    let schema = compiled(envelope.schema.get()).map_err(|error| {
        sink.enter(Step::Field(&Name::new("schema")));
        Fault::invalid(schema_span, error.message)
    })?;
    if given.zip(schema.as_deref()).is_some_and(|(given, own)| given.json != own.json) {
        warn_once!(
            "an envelope has a different schema than -s, and was read with its own, as \
             JsonConverter does"
        );
    }
    wrapping(Span::new(whole.start, payload_span.start), schema_span, sink);
    cursor.revisit(payload_span);
    read_payload(schema.as_deref().or(given), cursor, sink)?;
    wrapping(Span::new(payload_span.end, whole.end), schema_span, sink);
    cursor.revisit(Span::at(whole.end));
    Ok(())
}

/// Accounts for the bytes on one side of the payload, which may hold the schema.
fn wrapping<S: Sink>(side: Span, schema: Span, sink: &mut S) {
    let mut token = |start, end, role, text: &str| {
        sink.token(Span::new(start, end), role, Coding::Bytes, format_args!("{text}"));
    };
    if side.range().contains(&schema.start) {
        token(side.start, schema.start, Role::Syntax, "envelope");
        token(schema.start, schema.end, Role::Frame, "Connect schema");
        token(schema.end, side.end, Role::Syntax, "envelope");
    } else {
        token(side.start, side.end, Role::Syntax, "envelope");
    }
}

fn compiled(text: &str) -> Result<Option<Rc<Schema>>, Diagnostic> {
    if text == "null" {
        return Ok(None);
    }
    COMPILED.with_borrow_mut(|kept| {
        if let Some((_, schema)) = kept.iter().find(|(known, _)| known == text) {
            return Ok(Some(schema.clone()));
        }
        let schema = Schema::compile(&Source::new("schema", text))?;
        kept.truncate(SCHEMAS_KEPT - 1);
        Ok(Some(kept.insert_mut(0, (text.to_owned(), Rc::new(schema))).1.clone()))
    })
}
