//! How each language writes a figure.

use evenmatch_terms::{Language, say};

use crate::translations::MESSAGES;

/// What a figure measures, which decides how it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// A share from 0 to 1, written as a percentage.
    Share,
    /// Seconds.
    Seconds,
    /// Match quality, from 0 to 1.
    Quality,
    /// Rating points.
    Points,
    /// A number of things.
    Count,
}

impl Unit {
    /// The figure as text.
    ///
    /// ```
    /// use evenmatch_telemetry::view::{Language, Unit};
    ///
    /// assert_eq!(Unit::Share.show(0.523, Language::English), "52.3%");
    /// assert_eq!(Unit::Seconds.show(12.0, Language::Korean), "12초");
    /// assert_eq!(Unit::Count.show(1234567.0, Language::English), "1,234,567");
    /// ```
    pub fn show(self, figure: f64, language: Language) -> String {
        match self {
            Self::Share => format!("{}%", trimmed(figure * 100.0, 1)),
            Self::Seconds => say!(language, "seconds", seconds = trimmed(figure, 1)),
            Self::Quality => format!("{figure:.3}"),
            Self::Points => trimmed(figure, 1),
            Self::Count => grouped(figure),
        }
    }

    /// The figure as text, or a dash when there is none.
    pub fn show_any(self, figure: Option<f64>, language: Language) -> String {
        figure.map_or_else(|| "–".into(), |figure| self.show(figure, language))
    }
}

/// Rounds, and drops a zero fraction and the sign of zero.
fn trimmed(figure: f64, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    ((figure * scale).round() / scale + 0.0).to_string()
}

fn grouped(figure: f64) -> String {
    let mut text = trimmed(figure, 0);
    let first_digit = usize::from(text.starts_with('-'));
    for place in (first_digit + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(place, ',');
    }
    text
}
