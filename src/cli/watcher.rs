//! What the user sees of a topic while it is read.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indicatif::ProgressBar;

use crate::records::Watcher;
use crate::render::progress;
use crate::system::diagnostics;

/// A topic's progress: a bar on a terminal, and in a log a line now and then.
#[derive(Default)]
pub struct Stderr {
    /// What is being done. Without that, nothing is shown.
    stage: Option<&'static str>,
    bar: std::sync::OnceLock<ProgressBar>,
    lines: AtomicU64,
}

impl Stderr {
    const SECONDS_A_LINE: u64 = 30;

    pub fn new(shows_progress: bool) -> Self {
        if shows_progress { Self::of("reading") } else { Self::default() }
    }

    pub fn of(stage: &'static str) -> Self {
        Self { stage: Some(stage), ..Self::default() }
    }
}

impl Watcher for Stderr {
    fn progress(&self, read: u64, total: Option<u64>) {
        let Some(stage) = self.stage else { return };
        let bar = self.bar.get_or_init(|| progress::bar(stage, total));
        total.into_iter().for_each(|total| bar.set_length(total));
        bar.set_position(read);
        let due = bar.elapsed().as_secs() / Self::SECONDS_A_LINE;
        if bar.is_hidden() && self.lines.swap(due, Relaxed) < due {
            let of = total.map(|total| format!(" of about {total}")).unwrap_or_default();
            diagnostics::note(format_args!("{stage}: {read}{of} records"));
        }
    }

    fn end(&self) {
        self.bar.get().into_iter().for_each(ProgressBar::finish_and_clear);
    }
}
