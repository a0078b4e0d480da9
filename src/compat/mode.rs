//! Who must be able to read whom.

use std::str::FromStr;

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

/// One of the seven compatibility levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub name: &'static str,
    pub directions: &'static [Direction],
    /// Whether every earlier version counts, or only the last.
    pub transitive: bool,
}

impl Mode {
    pub const BACKWARD: Self = Self::new("backward", &[Direction::Backward], false);

    const ALL: [Self; 7] = [
        Self::BACKWARD,
        Self::new("forward", &[Direction::Forward], false),
        Self::new("full", &Direction::BOTH, false),
        Self::new("backward-transitive", &[Direction::Backward], true),
        Self::new("forward-transitive", &[Direction::Forward], true),
        Self::new("full-transitive", &Direction::BOTH, true),
        Self::new("none", &[], false),
    ];

    const fn new(name: &'static str, directions: &'static [Direction], transitive: bool) -> Self {
        Self { name, directions, transitive }
    }

    pub fn checks(self, direction: Direction) -> bool {
        self.directions.contains(&direction)
    }
}

/// Also takes Confluent's spelling, such as `FULL_TRANSITIVE`, and Glue's, such as `FULL_ALL`.
impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_ascii_lowercase().replace('_', "-").replace("-all", "-transitive");
        let known = Self::ALL.into_iter().find(|mode| mode.name == name);
        known.ok_or_else(|| format!("the modes are: {}", Self::ALL.map(|m| m.name).join(", ")))
    }
}
