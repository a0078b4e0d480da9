//! What a user may accept to lose on the way to a topic.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Loss {
    /// The time of writing replaces a timestamp of 0, or all where the target has LogAppendTime
    Timestamps,
    /// The target's retention deletes records that the source keeps
    Retention,
    /// With --repartition, a key that the source has in several partitions may change its order
    Order,
    /// In a compacted topic, keys that differ only in their schema ID become one
    Keys,
    /// With --append, records that the target already has are written again
    Duplicates,
    /// What earlier runs of the copy have dropped stays out
    Dropped,
    /// What earlier runs of the copy have kept unconverted stays so
    Unconverted,
    /// The copy resumes although its place in the source is not certain, or the flags have changed
    Continuity,
}

impl Loss {
    #[cfg(feature = "kafka")]
    pub const fn may_befall_a_file(self) -> bool {
        match self {
            Self::Dropped | Self::Unconverted | Self::Continuity => true,
            Self::Timestamps | Self::Retention | Self::Order | Self::Keys | Self::Duplicates => {
                false
            }
        }
    }
}
