//! Compatibility levels, which every registry spells a little differently.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

/// What a registry checks before it takes a new version of a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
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

    /// Whether it refuses every version that `other` does.
    pub fn covers(self, other: Self) -> bool {
        let checks = |level: Self| match level {
            Self::None => [false; 4],
            Self::Backward | Self::BackwardTransitive => {
                [true, false, level.is_transitive(), false]
            }
            Self::Forward | Self::ForwardTransitive => [false, true, level.is_transitive(), false],
            Self::Full | Self::FullTransitive => [true, true, level.is_transitive(), false],
            Self::Disabled => [true; 4],
        };
        checks(self).into_iter().zip(checks(other)).all(|(ours, theirs)| ours || !theirs)
    }

    /// As Confluent spells it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
