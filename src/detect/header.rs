//! What a record's headers say.

use crate::prefix::{Part, Prefix};
use crate::records::Meta;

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
    let name = ["apicurio.key.encoding", "apicurio.value.encoding"][part as usize];
    last(meta, name) == Some(b"JSON")
}

pub const fn message_name_header(part: Part) -> &'static str {
    ["apicurio.protobuf.type.key", "apicurio.protobuf.type"][part as usize]
}

/// The Protobuf message that Apicurio says it wrote.
pub fn message_name(meta: &Meta, part: Part) -> Option<&str> {
    str::from_utf8(last(meta, message_name_header(part))?).ok()
}
