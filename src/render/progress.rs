//! Progress on standard error, drawn only when that is a terminal.

use std::sync::LazyLock;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A bar for `total` steps, or a counter where the total is not known. It vanishes when dropped.
pub fn bar(label: &'static str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {human_pos}/{human_len} {eta}"),
        None => (ProgressBar::no_length(), "{msg} {human_pos} {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| bar.style());
    BARS.add(bar.with_style(style).with_message(label).with_finish(ProgressFinish::AndClear))
}

/// Takes the bars off the screen while `print` runs.
pub(super) fn suspend<T>(print: impl FnOnce() -> T) -> T {
    BARS.suspend(print)
}
