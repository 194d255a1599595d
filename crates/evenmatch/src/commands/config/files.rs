//! The options of every command that reads a table or a history.

use std::path::Path;

use clap::Args;
use evenmatch_formats::{DateStyle, DecimalMark, History, HistoryOptions, Source, TableOptions};

use crate::failure::{Failure, Outcome};
use crate::output;

/// How to read a table whose format is ambiguous.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading the file")]
pub(crate) struct TableArgs {
    /// The sheet of an xlsx file
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The text's encoding, such as cp949 or shift_jis [default: guessed]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The decimal mark, point or comma [default: as the numbers show]
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMark>,
}

impl TableArgs {
    /// The file at `path`, or standard input for `-`.
    pub(crate) fn source(&self, path: &Path) -> Outcome<Source> {
        let source = Source::open(path)?;
        match &self.encoding {
            Some(label) => source.with_encoding(label).map_err(Failure::call),
            None => Ok(source),
        }
    }

    pub(crate) fn options(&self) -> TableOptions {
        let mut options = TableOptions::default();
        options.sheet.clone_from(&self.sheet);
        options.decimal = self.decimal;
        options
    }
}

/// How to read a history with unusual columns or conventions.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading the file")]
pub(crate) struct HistoryArgs {
    /// Read a field from another column, as in match=game_id or stat_kills=K. A column may be given by its
    /// number if the file has no header. Repeat a side for each partner, as in winner=A and winner=B. ignore=HEADING leaves a column out
    #[arg(long = "column", value_name = "FIELD=HEADING", value_parser = field_and_heading)]
    columns: Vec<(String, String)>,
    /// How dates are written: dmy, mdy, ymd, seconds or days [default: as the dates show]
    #[arg(long, value_name = "STYLE")]
    dates: Option<DateStyle>,
    /// The year of the first match, for dates that have none
    #[arg(long, value_parser = clap::value_parser!(i16).range(1000..=9000))]
    year: Option<i16>,
    /// The lowest score wins
    #[arg(long)]
    lower_wins: bool,
    /// What stands between teammates in a cell, such as +, or '' for nothing [default: as the names show]
    #[arg(long, value_name = "TEXT")]
    teammates_by: Option<String>,
    /// Take names that differ only in case, spacing or punctuation for one player
    #[arg(long)]
    merge_alike: bool,
    /// Leave out the matches that cannot be read, and name them
    #[arg(long)]
    skip_bad: bool,
    #[command(flatten)]
    table: TableArgs,
}

impl HistoryArgs {
    /// The history at `path`, or on standard input for `-`. This says how it will be read.
    /// Once it is read, [`tell`] its notes.
    pub(crate) fn open(&self, path: &Path) -> Outcome<History> {
        let mut options = HistoryOptions::default();
        options.columns.clone_from(&self.columns);
        (options.year, options.merge_alike) = (self.year, self.merge_alike);
        options.lower_wins = self.lower_wins;
        options.teammates_by.clone_from(&self.teammates_by);
        options.skip_bad = self.skip_bad;
        options.table = self.table.options();
        options.table.dates = self.dates;
        let history = History::open(&self.table.source(path)?, &options)?;
        tell([history.reading()]);
        Ok(history)
    }
}

/// Tells the user what a reader guessed or passed over.
pub(crate) fn tell(notes: impl IntoIterator<Item = String>) {
    notes.into_iter().for_each(|note| output::note(format_args!("note: {note}")));
}

fn field_and_heading(text: &str) -> Result<(String, String), &'static str> {
    let (field, heading) = text.split_once('=').ok_or("write it as FIELD=HEADING")?;
    Ok((field.trim().to_lowercase(), heading.trim().into()))
}
