//! Who must be able to read whom.

use std::str::FromStr;

use crate::registry::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// A reader with the new schema reads what the old one wrote.
    Backward,
    /// A reader with the old schema reads what the new one wrote.
    Forward,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Backward, Self::Forward];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Backward => "backward",
            Self::Forward => "forward",
        }
    }

    /// Turns (old, new) into (writer, reader), and (writer, reader) back into (old, new).
    pub fn orient<T>(self, first: T, second: T) -> (T, T) {
        match self {
            Self::Backward => (first, second),
            Self::Forward => (second, first),
        }
    }

    /// What to say in this direction.
    pub fn pick<T>(self, backward: T, forward: T) -> T {
        self.orient(backward, forward).0
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the modes are: {}", MODES.map(Level::as_mode).join(", "))]
pub struct NoMode;

/// The levels that `--mode` takes.
const MODES: [Level; 7] = [
    Level::Backward,
    Level::Forward,
    Level::Full,
    Level::BackwardTransitive,
    Level::ForwardTransitive,
    Level::FullTransitive,
    Level::None,
];

/// What a level asks of the gate.
impl Level {
    pub const fn directions(self) -> &'static [Direction] {
        match self {
            Self::Backward | Self::BackwardTransitive => &[Direction::Backward],
            Self::Forward | Self::ForwardTransitive => &[Direction::Forward],
            Self::Full | Self::FullTransitive => &Direction::BOTH,
            Self::None | Self::Disabled => &[],
        }
    }

    pub fn checks(self, direction: Direction) -> bool {
        self.directions().contains(&direction)
    }

    /// As `--mode` and the reports spell it.
    pub fn as_mode(self) -> String {
        self.name().to_ascii_lowercase().replace('_', "-")
    }
}

/// Also takes Confluent's spelling, such as `FULL_TRANSITIVE`, and Glue's, such as `FULL_ALL`.
impl FromStr for Level {
    type Err = NoMode;

    fn from_str(text: &str) -> Result<Self, NoMode> {
        let name = text.to_ascii_lowercase().replace('_', "-").replace("-all", "-transitive");
        MODES.into_iter().find(|level| level.as_mode() == name).ok_or(NoMode)
    }
}
