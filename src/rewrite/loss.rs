//! What a user may accept to lose on the way to a topic.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Loss {
    /// The time of writing replaces a timestamp of 0, or all where the target has LogAppendTime
    Timestamps,
    /// The target's retention deletes records that the source keeps
    Retention,
    /// What earlier runs of the copy have dropped stays out
    Dropped,
    /// The copy resumes although it cannot tell whether the source was recreated
    Continuity,
}
