//! CSV that is safe to open in a spreadsheet.

use std::io::{self, Write};

/// Writes CSV in which no text can run as a formula: such text gets a leading `'`, which
/// [`Table`](crate::Table) takes off again.
///
/// ```
/// let mut csv = evenmatch_formats::CsvWriter::new(Vec::new());
/// csv.row(["=cmd()", "-1.5", "Kim, J"])?;
/// assert_eq!(csv.finish()?, b"'=cmd(),-1.5,\"Kim, J\"\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Buffers what it writes to `out`.
    pub fn new(out: W) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(out))
    }

    /// Writes one row.
    pub fn row(&mut self, cells: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
        for cell in cells {
            let cell = cell.as_ref();
            let written = match needs_guard(cell) {
                true => self.0.write_field(format!("'{cell}")),
                false => self.0.write_field(cell),
            };
            written.map_err(into_io)?;
        }
        self.0.write_record(None::<&[u8]>).map_err(into_io)
    }

    /// Flushes, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// Whether a spreadsheet might run the text, or our reader would take its own `'` for a guard.
pub(crate) fn needs_guard(cell: &str) -> bool {
    const FORMULA_STARTS: [char; 10] = ['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'];
    cell.trim_start_matches(['\'', ' ']).starts_with(FORMULA_STARTS)
        && !cell.parse().is_ok_and(f64::is_finite)
}

/// Keeps the error's kind, so that a closed pipe is still known as one.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
