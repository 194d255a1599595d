//! Draws a report as HTML with SVG charts, in English or Korean.
//!
//! The markup has no script and no inline style, so a strict content security policy can serve it.

mod chart;
mod charts;
mod document;
mod scale;
mod sections;
mod sentences;
mod unit;

pub use chart::{Chart, Series, image};
pub use charts::{band_label, waits_over_time};
pub use document::document;
pub use evenmatch_terms::Language;
pub use sections::{
    alert_list, ladder_section, queue_section, report_document, report_sections, tile,
};
pub use unit::Unit;

/// The style of everything drawn here. The page supplies the colours `--page`, `--surface`,
/// `--line` and `--muted`.
pub const STYLE: &str = include_str!("health.css");
