//! Compatibility levels, which every registry spells a little differently.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// What a registry checks before it takes a new version of a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Level {
    #[serde(alias = "ALWAYS_COMPATIBLE")]
    None,
    Backward,
    #[serde(alias = "BACKWARD_ALL")]
    BackwardTransitive,
    Forward,
    #[serde(alias = "FORWARD_ALL")]
    ForwardTransitive,
    Full,
    #[serde(alias = "FULL_ALL")]
    FullTransitive,
    /// No further version is taken. Only Glue and Pulsar have this.
    #[serde(alias = "ALWAYS_INCOMPATIBLE")]
    Disabled,
}

/// Why one subject cannot have a level in full.
#[derive(Clone, Copy, Debug)]
pub enum LevelFault {
    /// It can only inherit one. Says why.
    Unsettable(&'static str),
    /// New versions are checked only against this one and those after it.
    StartsAt(i64),
}

impl Level {
    pub const fn is_transitive(self) -> bool {
        matches!(self, Self::BackwardTransitive | Self::ForwardTransitive | Self::FullTransitive)
    }

    /// As Confluent spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::None => "NONE",
            Self::Backward => "BACKWARD",
            Self::BackwardTransitive => "BACKWARD_TRANSITIVE",
            Self::Forward => "FORWARD",
            Self::ForwardTransitive => "FORWARD_TRANSITIVE",
            Self::Full => "FULL",
            Self::FullTransitive => "FULL_TRANSITIVE",
            Self::Disabled => "DISABLED",
        }
    }
}

impl Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
