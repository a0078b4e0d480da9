//! A cause of a fault, and what to do about it.

use std::fmt::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Truncated,
    TrailingNewline,
    Crlf,
    Utf8Damage,
    TextEncoded,
    Compressed,
    Prefix,
    MessageIndex,
    OtherFormat,
    OtherSchema,
}

impl Cause {
    /// As reports spell it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Truncated => "truncated",
            Self::TrailingNewline => "trailing-newline",
            Self::Crlf => "crlf",
            Self::Utf8Damage => "utf8-damage",
            Self::TextEncoded => "text-encoded",
            Self::Compressed => "compressed",
            Self::Prefix => "prefix",
            Self::MessageIndex => "message-index",
            Self::OtherFormat => "other-format",
            Self::OtherSchema => "other-schema",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub cause: Cause,
    pub message: String,
}

impl Cause {
    pub fn hint(self, message: impl Display) -> Hint {
        Hint { cause: self, message: message.to_string() }
    }
}
