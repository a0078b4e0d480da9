//! What a key or a value is, and how certain that is.

use std::fmt::{self, Display};

use super::reading::{NoPlan, Reading};
use crate::format::Format;
use crate::prefix::{Kind, Prefix};
use crate::schemas::Miss;
use crate::wire::Fault;

/// The reading that won, or else the likeliest one and its fault.
pub struct Verdict<'a> {
    pub reading: Reading<'a>,
    pub certainty: Certainty<'a>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty<'a> {
    Certain,
    /// Nothing but the bytes speaks for the format, or for what its values mean.
    Guess,
    Doubtful(Doubt<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Doubt<'a> {
    /// It reads both bare and with this prefix.
    BareOrPrefixed(Kind),
    /// It may start with either of these, and there is no schema to tell.
    EitherPrefix(Kind, Kind),
    /// Bare bytes start like this prefix by chance, and there is no schema to tell.
    ChancePrefix(Kind),
    /// The schema does not read what follows this prefix.
    UnreadBody(Kind),
    /// The key may be a Kafka long.
    LongKey,
    /// The message index may mean either type, and the bytes fit both.
    EitherType(&'a str, &'a str),
    EitherFormat(Format, Format),
    /// The schema that its ID names does not read it, but the user's does.
    WrongId,
    /// A number holds what a text decoder leaves of bytes that are not UTF-8.
    Utf8Damage,
}

impl<'a> Verdict<'a> {
    /// One that has yet to be reached.
    #[inline]
    pub fn open(payload: &'a [u8]) -> Self {
        Self { reading: Reading::new(payload, None), certainty: Certainty::Certain, fault: None }
    }

    pub const fn doubt(&self) -> Option<Doubt<'a>> {
        match self.certainty {
            Certainty::Doubtful(doubt) => Some(doubt),
            Certainty::Certain | Certainty::Guess => None,
        }
    }

    /// The doubt about whether it has a prefix, or which. With one, no byte may be changed.
    pub fn doubt_of_prefix(&self) -> Option<Doubt<'a>> {
        self.doubt().filter(|doubt| doubt.is_of_prefix())
    }

    /// Its prefix, or else the one that it has if it is not the long that it was read as.
    pub fn possible_prefix(&self) -> Option<Prefix<'a>> {
        let mut prefixes = Prefix::in_payload(self.reading.payload, None);
        let unless_long = || {
            prefixes.find(Prefix::is_convincing).filter(|_| self.doubt() == Some(Doubt::LongKey))
        };
        self.reading.prefix.or_else(unless_long)
    }

    /// Whether it failed only for want of a schema, and so is not known to be bad.
    pub fn is_unchecked(&self) -> bool {
        match &self.reading.plan {
            Ok(_) => self.fault.is_some() && self.reading.guessed_format().is_some(),
            Err(NoPlan::NoSchema) => !matches!(self.reading.miss, Some(Miss::Unusable(_))),
            Err(NoPlan::NoId { .. } | NoPlan::Broken(_) | NoPlan::Container) => false,
        }
    }
}

impl Doubt<'_> {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    const fn is_of_prefix(self) -> bool {
        match self {
            Self::BareOrPrefixed(_)
            | Self::EitherPrefix(..)
            | Self::ChancePrefix(_)
            | Self::UnreadBody(_)
            | Self::LongKey => true,
            Self::EitherType(..) | Self::EitherFormat(..) | Self::WrongId | Self::Utf8Damage => {
                false
            }
        }
    }
}

impl Display for Doubt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BareOrPrefixed(kind) => write!(
                f,
                "it reads both with and without a prefix; pass --prefix none or --prefix {}",
                kind.name()
            ),
            Self::EitherPrefix(one, other) => write!(
                f,
                "its prefix could be {} or {}; pass --prefix, or -s",
                one.name(),
                other.name()
            ),
            Self::ChancePrefix(kind) => write!(
                f,
                "its first bytes may be data that only looks like a prefix; if they are a prefix, \
                 pass --prefix {}",
                kind.name()
            ),
            Self::UnreadBody(kind) => write!(
                f,
                "the schema does not read it, so its prefix is in doubt; if it has one, pass \
                 --prefix {} and -f FORMAT",
                kind.name()
            ),
            Self::LongKey => f.write_str(
                "it may be a Kafka long, which starts like a schema ID; if it has an ID, pass \
                 --key-schema (for `copy`, --prefix), or -r if the topic has its own key subject",
            ),
            Self::EitherType(taken, other) => write!(
                f,
                "it was read as {taken}, but also reads as {other}, since clients number nested \
                 messages differently; choose with -s and --type"
            ),
            Self::EitherFormat(taken, other) => write!(
                f,
                "it was read as {}, but also reads as {}; choose with -f",
                taken.title(),
                other.title()
            ),
            Self::WrongId => f.write_str(
                "the schema of its ID does not read it, so consumers will fail; it was read with -s",
            ),
            Self::Utf8Damage => f.write_str(
                "a number holds ef bf bd, which a text decoder leaves in place of bytes that are \
                 not UTF-8, so it may be wrong; `wirelens annotate` shows which",
            ),
        }
    }
}
