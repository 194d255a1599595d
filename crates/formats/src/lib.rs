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
pub use source::{MAX_HELD_BYTES, MAX_UNPACKED_BYTES, Source};
pub use table::{DateStyle, DecimalMark, MAX_COLUMNS, Row, Table, TableOptions, heading_key};
pub use text::{Lines, MAX_LINE_BYTES};
pub use writer::CsvWriter;
