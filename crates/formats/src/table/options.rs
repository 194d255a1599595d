//! What the user may say of a table that its file does not.

use super::date::DateStyle;
use super::number::DecimalMark;

/// Answers to what a table may leave open. Each is needed only when a message asks for it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TableOptions {
    /// The workbook's sheet. By default, the first with the most known headings.
    pub sheet: Option<String>,
    /// How to read `1,234`.
    pub decimal: Option<DecimalMark>,
    /// How to read `01/02/03`, or a bare number.
    pub dates: Option<DateStyle>,
}
