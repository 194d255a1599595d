//! Reads the files that people bring: histories, rosters and rule sets.
//!
//! A [`Source`] unpacks and decodes, a [`Table`] finds the header and reads cells, and a
//! [`History`] or a [`roster`] gives them their meaning.

mod error;
pub mod flexmatch;
mod grid;
mod history;
pub mod roster;
mod source;
mod table;
mod text;
mod writer;

pub use error::ReadError;
pub use history::{History, HistoryOptions, look_alikes};
pub use source::Source;
use table::heading_key;
pub use table::{DateStyle, DecimalMark, Row, Table, TableOptions};
pub use text::Lines;
pub use writer::CsvWriter;
