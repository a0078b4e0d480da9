//! What happened to the bytes on their way: cut, or passed through text tools.

use std::cell::LazyCell;

use memchr::memmem;

use super::case::Case;
use crate::detect::hint::{Cause, Hint};
use crate::detect::text::is_words;
use crate::wire::{Fault, FaultKind, Role, count};

const REPLACEMENT_CHARACTER: &[u8] = "\u{fffd}".as_bytes();
/// A length that asks for more than this beyond the end is likelier misread than cut.
const CREDIBLY_MISSING: u64 = 1 << 20;
/// Above this size, the tokens of a payload take too much memory to look through.
const WHOLE_TRACE_BYTES: usize = 1 << 20;

pub fn trailing_newline(case: &Case<'_>) -> Option<Hint> {
    let cut = case.query.payload.strip_suffix(b"\n")?;
    let repairs = [Some(cut), cut.strip_suffix(b"\r")];
    repairs.into_iter().flatten().any(|repaired| case.reads(repaired)).then(|| {
        Cause::TrailingNewline.hint(
            "It reads without the newline at its end, which kcat, echo or an editor may have \
             added. Dump with kcat -f '%R%s' and pass --read len32, or use kcat -D ''.",
        )
    })
}

pub fn crlf(case: &Case<'_>) -> Option<Hint> {
    let payload = case.query.payload;
    memchr::memchr_iter(b'\r', payload).find(|&at| payload.get(at + 1) == Some(&b'\n'))?;
    let is_inserted = |index: usize| payload[index..].starts_with(b"\r\n");
    let kept = payload.iter().enumerate().filter(|&(index, _)| !is_inserted(index));
    let repaired: Vec<u8> = kept.map(|(_, &byte)| byte).collect();
    // kcat's delimiter goes through the same terminal.
    let repairs = [Some(&*repaired), repaired.strip_suffix(b"\n")];
    repairs.into_iter().flatten().any(|repaired| case.reads(repaired)).then(|| {
        Cause::Crlf.hint(
            "It reads once each 0d 0a is turned back into 0a: a terminal or a text-mode transfer \
             was in the pipe. Dump it again without one (no -t for docker, kubectl or ssh).",
        )
    })
}

pub fn utf8_damage(case: &Case<'_>) -> Option<Hint> {
    let text = str::from_utf8(case.query.payload).ok().filter(|text| !text.is_ascii())?;
    let latin1: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
    if latin1.is_some_and(|repaired| case.reads_by_schema(&repaired)) {
        return Some(Cause::Utf8Damage.hint(
            "The bytes were taken for Latin-1 text and saved as UTF-8. \
             Turn them back with `iconv -f utf-8 -t latin1`.",
        ));
    }
    // A string may hold U+FFFD by right, also one that the fault cuts short.
    let is_cut = case.fault.is_truncated();
    let trace = LazyCell::new(|| case.reading.trace(text.len() <= WHOLE_TRACE_BYTES));
    let is_in_text = |offset: usize| {
        let tokens = &trace.tokens;
        tokens.get(tokens.partition_point(|token| token.span.end <= offset)).is_some_and(|token| {
            let holds_all = offset + REPLACEMENT_CHARACTER.len() <= token.span.end;
            let is_text = token.text.starts_with('"') || (is_cut && token.role == Role::Fault);
            holds_all && is_text
        })
    };
    memmem::find_iter(text.as_bytes(), REPLACEMENT_CHARACTER).any(|at| !is_in_text(at)).then(|| {
        Cause::Utf8Damage.hint(
            "A text decoder replaced the bytes that are not UTF-8 with ef bf bd, and they cannot \
             be recovered. Fetch the record again with a binary-safe tool, such as kcat -f \
             '%R%s', and check that no client or connector treats it as a string.",
        )
    })
}

pub fn truncated(case: &Case<'_>) -> Option<Hint> {
    let FaultKind::Truncated { missing: missing @ ..=CREDIBLY_MISSING } = case.fault.kind() else {
        return None;
    };
    // Whole Avro and short text start like some format's first fields too often.
    let is_chance = case.reading.guessed_format().is_some()
        || (case.reading.schema.is_none() && is_words(case.query.payload));
    // In wire order, a Protobuf payload may meet another fault before its end.
    let reads_to_its_end = case.trail.fault.as_ref().is_some_and(Fault::is_truncated);
    (reads_to_its_end && !case.trail.has_oddities && !is_chance).then(|| {
        Cause::Truncated.hint(format_args!(
            "All of it reads, but it ends at least {} early. If this is the writer's schema, it was \
             cut: look for a size limit, a split at a newline or a zero byte, or a partial copy.",
            count(missing, "byte")
        ))
    })
}
