//! Progress on standard error, drawn only when that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar for `total` steps, or a counter where the total is not known. It vanishes when dropped.
pub fn bar(label: &'static str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {human_pos}/{human_len} {eta}"),
        None => (ProgressBar::no_length(), "{msg} {human_pos} {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| bar.style());
    bar.with_style(style).with_message(label).with_finish(ProgressFinish::AndClear)
}
