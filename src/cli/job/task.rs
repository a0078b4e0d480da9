//! What a job does with its records, as far as the meaning of a flag depends on that.

use crate::prefix::Part;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Task {
    /// Shows what each record holds, which takes its schema.
    #[default]
    Show,
    /// Counts records, those without a schema too.
    Count,
    /// Tries many schemas on each record.
    Identify,
    /// Changes prefixes, and leaves bodies as they are.
    Convert,
    /// Makes payloads of JSON.
    Encode,
}

/// The sides of a record that a job reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Parts {
    Key,
    #[default]
    Value,
    Both,
}

impl Parts {
    /// The side that the schema flags describe.
    pub const fn main(self) -> Part {
        match self {
            Self::Key => Part::Key,
            Self::Value | Self::Both => Part::Value,
        }
    }
}

impl From<Part> for Parts {
    fn from(part: Part) -> Self {
        match part {
            Part::Key => Self::Key,
            Part::Value => Self::Value,
        }
    }
}
