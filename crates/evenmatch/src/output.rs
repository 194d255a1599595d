//! Data goes to standard output, and messages to standard error. Neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use comfy_table::{CellAlignment, Table, presets};
use serde::Serialize;

use crate::failure::Outcome;

/// Standard output, buffered. Flush it to learn whether the last write went through.
pub(crate) fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Prints data and a line break.
pub(crate) fn print(data: impl Display) -> Outcome {
    let mut out = stdout();
    writeln!(out, "{data}")?;
    Ok(out.flush()?)
}

/// Prints data as one line of JSON.
pub(crate) fn print_json(data: &impl Serialize) -> Outcome {
    print(serde_json::to_string(data)?)
}

/// Tells the user something that is not data.
pub(crate) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// An empty table. A heading that starts with `>` marks a column that is aligned right.
pub(crate) fn table(headings: &[&str]) -> Table {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(headings.iter().map(|heading| heading.trim_start_matches('>')));
    for (column, heading) in table.column_iter_mut().zip(headings) {
        if heading.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
}
