//! What a record's headers say.

use crate::prefix::{Part, Prefix, Selector};
use crate::records::{Header, Meta};

const ENCODING: [&str; 2] = ["apicurio.key.encoding", "apicurio.value.encoding"];

/// The value of the last header of that name: writers append, and do not remove.
pub fn last<'a>(meta: &'a Meta, name: &str) -> Option<&'a [u8]> {
    meta.headers.iter().rfind(|header| header.key == name)?.value.as_deref()
}

/// The schema ID in a header. The error is the name of a header that should hold one and does not.
#[inline]
pub fn prefix(meta: &Meta, part: Part) -> Result<Option<Prefix<'_>>, &'static str> {
    if meta.headers.is_empty() {
        Ok(None)
    } else {
        Prefix::in_headers(part, |name| last(meta, name))
    }
}

/// Whether Apicurio says that it wrote Avro as JSON.
#[inline]
pub fn says_json(meta: &Meta, part: Part) -> bool {
    last(meta, ENCODING[part as usize]) == Some(b"JSON")
}

pub const fn message_name_header(part: Part) -> &'static str {
    ["apicurio.protobuf.type.key", "apicurio.protobuf.type"][part as usize]
}

/// The Protobuf message that Apicurio says it wrote.
pub fn message_name(meta: &Meta, part: Part) -> Option<&str> {
    str::from_utf8(last(meta, message_name_header(part))?).ok()
}

/// If the header at `index` is one that says how to read the record: how many of its bytes do.
pub fn framing(meta: &Meta, index: usize) -> Option<usize> {
    let [Header { key, value }, later @ ..] = &meta.headers[index..] else { return None };
    let value = value.as_deref().filter(|_| later.iter().all(|other| other.key != *key))?;
    [Part::Key, Part::Value].into_iter().find_map(|part| match prefix(meta, part) {
        Ok(Some(found)) if found.layout.header_name(part) == Some(key) => {
            let rest = found.header_rest.unwrap_or_default();
            let mut selectors = Selector::read(found.layout.selects, rest);
            let is_selector = selectors.any(|(_, length)| length == rest.len());
            Some(if is_selector { value.len() } else { found.layout.len() })
        }
        Ok(Some(_)) if key == message_name_header(part) => Some(value.len()),
        Err(malformed) if key == malformed => Some(0),
        Ok(_) | Err(_) => {
            let is_encoding =
                key == ENCODING[part as usize] && matches!(value, b"JSON" | b"BINARY");
            is_encoding.then_some(value.len())
        }
    })
}
