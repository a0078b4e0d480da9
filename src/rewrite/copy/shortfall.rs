//! The records that `--on-error` has let a copy get past.

use super::job::CopyJob;
use crate::rewrite::loss::Loss;
use crate::wire::count;

#[derive(Clone, Copy, Default)]
pub struct Shortfall {
    pub dropped: u64,
    /// They are on the target as they were.
    pub unconverted: u64,
}

impl Shortfall {
    /// Says what the target lacks, unless the user has accepted that.
    pub fn unaccepted(self, job: &CopyJob) -> Option<String> {
        let records = |n| count(n, "record");
        let Self { dropped, unconverted } = self;
        let (deeds, losses): (Vec<_>, Vec<_>) = [
            (dropped, Loss::Dropped, format!("dropped {}", records(dropped))),
            (unconverted, Loss::Unconverted, format!("kept {} unconverted", records(unconverted))),
        ]
        .into_iter()
        .filter(|&(records, loss, _)| records > 0 && !job.allows(loss))
        .map(|(_, loss, deed)| (deed, <&str>::from(loss)))
        .unzip();
        (!deeds.is_empty()).then(|| {
            format!(
                "earlier runs {}, which later runs will not copy again; copy to an empty topic, or \
                 accept that with --allow-loss {}",
                deeds.join(" and "),
                losses.join(",")
            )
        })
    }
}
