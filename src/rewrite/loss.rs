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
    /// With --append, records that the target already has are written again
    Duplicates,
    /// What earlier runs of the copy have dropped stays out
    Dropped,
    /// What earlier runs of the copy have kept unconverted stays so
    Unconverted,
    /// The copy resumes although the source may have been recreated, or the flags have changed
    Continuity,
}
