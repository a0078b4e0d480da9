//! A cause of a fault, and what to do about it.

use std::fmt::Display;

use crate::wire::spelt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub cause: Cause,
    pub message: String,
}

impl Cause {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn hint(self, message: impl Display) -> Hint {
        Hint { cause: self, message: spelt(message) }
    }
}
