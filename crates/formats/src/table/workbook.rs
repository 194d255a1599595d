//! The sheets of an xlsx file.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use super::MAX_COLUMNS;
use crate::error::too_large;
use crate::grid::{Grid, GridRow};
use crate::{ReadError, Source};

/// Every worksheet that holds something, with its name.
pub(super) fn sheets(source: &Source) -> Result<Vec<(String, Grid)>, ReadError> {
    let bytes = source.all_bytes()?;
    check_unpacked_size(source, &bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|error| not_xlsx(source, error))?;
    let mut sheets = Vec::new();
    for name in book.sheet_names() {
        match rows(&mut book, &name) {
            Ok(rows) if rows.is_empty() => {}
            Ok(rows) => sheets.push((name, Grid::new(rows))),
            Err(XlsxError::NotAWorksheet(_)) => {}
            Err(error) => return Err(not_xlsx(source, error)),
        }
    }
    Ok(sheets)
}

/// Unpacks everything once, since calamine has no limit and a zip's stated sizes can lie.
fn check_unpacked_size(source: &Source, bytes: &[u8]) -> Result<(), ReadError> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|e| not_xlsx(source, e))?;
    let mut room = source.held_limit();
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|error| not_xlsx(source, error))?;
        let size = io::copy(&mut entry.take(room + 1), &mut io::sink());
        let left = room.checked_sub(size.map_err(|error| not_xlsx(source, error))?);
        room = left.ok_or_else(|| source.error(too_large(source.held_limit())))?;
    }
    Ok(())
}

fn rows(book: &mut Xlsx<Cursor<Vec<u8>>>, sheet: &str) -> Result<Vec<GridRow>, XlsxError> {
    let mut cells = book.worksheet_cells_reader(sheet)?;
    let mut rows: Vec<GridRow> = Vec::new();
    while let Some(cell) = cells.next_cell()? {
        let (row, column) = cell.get_position();
        // A cell that is too far right stays just past the limit, where the table reports it.
        let (line, column) = (u64::from(row) + 1, (column as usize).min(MAX_COLUMNS));
        let Some(text) = text(cell.get_value()) else { continue };
        match rows.last_mut() {
            Some(last) if last.line == line => last.cells.push((column, text)),
            _ => rows.push(GridRow { line, cells: vec![(column, text)] }),
        }
    }
    Ok(rows)
}

fn text(value: &DataRef<'_>) -> Option<String> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(moment) => {
            const LAST_DAY_OF_9999: f64 = 2_958_465.0;
            let days = moment.as_f64();
            if !(0.0..=LAST_DAY_OF_9999).contains(&days) {
                return Some(days.to_string());
            }
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let clock = format!("{hour:02}:{minute:02}:{second:02}.{milli:03}");
            if days < 1.0 { clock } else { format!("{year:04}-{month:02}-{day:02} {clock}") }
        }
    })
}

fn not_xlsx(source: &Source, error: impl std::fmt::Display) -> ReadError {
    source
        .error(format!("this is not a readable xlsx file: {error}"))
        .help("save it as xlsx or CSV")
}
