//! What a target may be unable to hold, and what the user has agreed to.

use std::fmt::Display;

use serde::Serialize;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Loss {
    /// Whole versions that the target cannot hold; records that have their IDs become unreadable
    Schemas,
    /// Soft deletes: such versions become live on the target
    Deleted,
    /// The order of a subject's versions, where the target has later ones already; those stay
    Order,
    /// Confluent's metadata, or Pulsar's properties
    Metadata,
    /// Confluent's rule sets
    Rules,
    /// A compatibility level that the target cannot set
    Level,
    /// The rest of a subject's config
    Settings,
    /// Confluent's GUIDs, where the target has others or none, and no ID map is written
    Guids,
    /// What is never migrated, such as descriptions and labels
    Extras,
    /// Subjects that cannot be listed or read in the source
    Unlisted,
    /// Confluent's encryption keys; records that were encrypted with them become unreadable
    Keys,
    /// Confluent's associations between subjects and topics
    Associations,
    /// The source's global compatibility level
    Global,
    /// Versions of the target that the source no longer has; live ones are soft-deleted
    Surplus,
    /// The target's own compatibility level, which is turned off for the run or lowered
    TargetLevel,
}

/// What the user asks of a migration.
#[derive(Clone, Debug)]
pub struct Terms {
    pub keeps_ids: bool,
    /// The source is no history, only the next version of each subject: the target's levels judge
    /// it, and all that the target has stays.
    pub publishes: bool,
    pub allowed_losses: Vec<Loss>,
}

impl Terms {
    pub fn allow(&self, loss: Loss) -> bool {
        self.allowed_losses.contains(&loss)
    }
}

/// Something to say of a subject or of one version, as the source names them.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub subject: String,
    pub version: Option<i64>,
    pub message: String,
}

impl Finding {
    pub(super) fn new(subject: &str, version: Option<i64>, message: impl Display) -> Self {
        Self { subject: subject.to_owned(), version, message: message.to_string() }
    }
}
