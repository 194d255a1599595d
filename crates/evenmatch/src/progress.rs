//! Progress of a long run, drawn on standard error only when that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `total` steps, or a counter when the total is unknown. It clears itself when dropped.
pub(crate) fn progress(doing: &'static str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {percent}% ({eta} left)"),
        None => (ProgressBar::no_length(), "{msg} {human_pos}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| bar.style());
    bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
