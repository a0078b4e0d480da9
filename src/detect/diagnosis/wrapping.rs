//! The payload is there, but spelt as text, compressed, or behind embedded headers.

use super::case::{reads, reads_by_schema};
use crate::detect::hint::{Cause, Hint};
use crate::detect::query::Query;
use crate::detect::text;
use crate::prefix::{Part, Prefix};
use crate::records::Wrapper;

/// Such as base64 of gzip of embedded headers.
const MAX_LAYERS: usize = 3;

pub fn wrapped(query: Query<'_>) -> Option<Hint> {
    query.setting.is_file.then(|| in_another_form(query)).flatten().or_else(|| in_wrappers(query))
}

/// A file of hex or base64, given as the bytes of one payload.
fn in_another_form(query: Query<'_>) -> Option<Hint> {
    let mut spellings = text::spellings(query.payload).into_iter();
    let form = spellings.find(|it| it.is_unmistakable || reads(query, &it.bytes))?.form;
    Some(Cause::TextEncoded.hint(format_args!(
        "This is {form} text, not the bytes that it spells. Pass --read {form}."
    )))
}

fn in_wrappers(query: Query<'_>) -> Option<Hint> {
    let layers =
        layers(query, query.payload, MAX_LAYERS).filter(|_| query.choices.part == Part::Value)?;
    let (cause, what) = match layers[0] {
        Wrapper::Base64 | Wrapper::Hex => (Cause::TextEncoded, "text that spells the value"),
        Wrapper::Gzip | Wrapper::Zlib | Wrapper::Zstd | Wrapper::Snappy | Wrapper::Lz4 => {
            (Cause::Compressed, "data")
        }
        Wrapper::Spring => (Cause::Prefix, "Cloud Stream's embedded headers, and then the value"),
    };
    let names: Vec<_> = layers.iter().map(|layer| layer.name()).collect();
    let outer = if layers[0] == Wrapper::Spring { "Spring" } else { names[0] };
    Some(cause.hint(format_args!("This is {outer} {what}. Pass --unwrap {}.", names.join(","))))
}

/// The wrappers, outermost first, within which `bytes` read, or that are there beyond doubt.
fn layers(query: Query<'_>, bytes: &[u8], room: usize) -> Option<Vec<Wrapper>> {
    let room = room.checked_sub(1)?;
    Wrapper::ALL.into_iter().find_map(|wrapper| {
        let opened = wrapper.open(bytes)?;
        let inner = &opened.value;
        let is_sound = match wrapper {
            Wrapper::Snappy => reads_by_schema(query, inner),
            _ => reads(query, inner),
        };
        // With no schema at hand, a prefix is all that there is to see of Avro.
        let is_unchecked = query.choices.schema.is_none()
            && query.choices.catalog.is_empty()
            && Prefix::in_payload(inner, None)
                .any(|it| it.is_convincing() && it.layout.magic == [0]);
        let within = match is_sound || is_unchecked {
            true => Vec::new(),
            false => layers(query, inner, room).or(opened.is_announced.then(Vec::new))?,
        };
        Some([vec![wrapper], within].concat())
    })
}
