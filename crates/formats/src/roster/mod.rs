//! Rosters for custom games, from a table or a paste to the teams.
//!
//! ```
//! use evenmatch_formats::roster::{Hooks, Roster, SplitOptions};
//!
//! let paste = "민수 골드2\nAna, Plat IV\n지우 실버1\nBo 1560";
//! let roster = Roster::paste(paste, SplitOptions::default())?;
//! let answer = roster.split(Hooks::default())?;
//! assert_eq!((answer.split.gap, answer.split.optimal), (0.0, true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A reader accounts for everything. Each word or column is used, or named in a note, or, if it
//! could change the teams, stops the split with a problem or a doubt.

mod answer;
mod chat;
mod columns;
mod description;
mod entry;
mod headings;
mod line;
mod list;
mod listing;
mod messages;
mod options;
mod partners;
mod paste;
mod reading;
mod refusal;
mod request;
mod rows;
mod scale;
mod seats;
mod sheet;
mod skill;
mod small_talk;
mod tokens;
mod translations;
mod vocabulary;
mod wording;
mod words;

use std::collections::BTreeMap;

pub use answer::SplitAnswer;
pub use columns::Column;
pub use entry::RosterEntry;
pub use evenmatch_balance::{Hooks, Placement, Player, Round, Split};
pub use evenmatch_terms::Language;
use evenmatch_terms::{Fault, Name, PlayerId, Points};
pub use listing::BadLine;
use listing::Listing;
pub use options::SplitOptions;
use reading::Reading;
pub use refusal::SplitError;
pub use scale::Scale;
use schemars::JsonSchema;
use serde::Serialize;
pub use skill::Skill;
use vocabulary::Vocabulary;
pub use wording::Wording;

use crate::error::quoted;
use crate::{ReadError, Source, TableOptions};

/// The most bytes that a roster may unpack to.
pub const MAX_ROSTER_BYTES: u64 = 16 << 20;

/// The players that could be read, and the lines that could not.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Roster {
    /// The players, in order.
    pub players: Vec<RosterEntry>,
    /// The lines that could not be read.
    pub problems: Vec<BadLine>,
    /// What must be said of a table's columns, in `options.columns` or `options.ignore_columns`,
    /// before there can be teams.
    pub doubts: Vec<String>,
    /// A table's columns, and what each was read as.
    pub columns: Vec<Column>,
    /// How it was read, and then what was passed over.
    pub notes: Vec<String>,
    /// The game that the tiers and roles were read in.
    pub game: Name,
    #[serde(skip)]
    vocabulary: Vocabulary,
    #[serde(skip)]
    options: SplitOptions,
    #[serde(skip)]
    stored: BTreeMap<PlayerId, Points>,
}

impl Roster {
    /// Reads a table with a header, or else pasted lines. A bad line is no error: see `problems`.
    pub fn read(
        source: &Source,
        reading: &TableOptions,
        options: SplitOptions,
    ) -> Result<Self, ReadError> {
        let source = source.clone().with_limit(source.held_limit().min(MAX_ROSTER_BYTES));
        let in_file = |fault| ReadError::from_fault(source.name(), fault);
        options.check().map_err(in_file)?;
        Ok(Self::new(reading::read(&source, reading, &options)?, options))
    }

    /// Reads text, which may also be a table.
    pub fn paste(text: &str, options: SplitOptions) -> Result<Self, ReadError> {
        Self::read(&Source::bytes("roster", text), &TableOptions::default(), options)
    }

    /// Takes players who are already in fields.
    pub fn of(mut entries: Vec<RosterEntry>, options: SplitOptions) -> Result<Self, Fault> {
        options.check()?;
        (1..).zip(&mut entries).for_each(|(place, entry)| entry.line = entry.line.or(Some(place)));
        let listing = Listing { entries, ..Listing::default() };
        Ok(Self::new(
            reading::of_entries(listing, &Vocabulary::candidates(&options)?, false)?,
            options,
        ))
    }

    /// Everyone's name, for looking up stored ratings.
    pub fn names(&self) -> Vec<PlayerId> {
        self.players.iter().filter_map(|entry| entry.name.parse().ok()).collect()
    }

    /// Uses these ratings, in points, in place of the roster's own. A rating in a role keeps its distance.
    pub fn use_ratings(&mut self, stored: impl IntoIterator<Item = (PlayerId, Points)>) {
        self.stored.extend(stored);
    }

    /// Pins a player to a role, or to a team such as `2` or `red`.
    pub fn pin(&mut self, name: &str, place: &str) -> Result<(), Fault> {
        let names: Vec<String> = self.players.iter().map(|entry| entry.name.clone()).collect();
        let Some(entry) = self.players.iter_mut().find(|entry| entry.name == words::visible(name))
        else {
            let fault = Fault::at("pin", format!("{} is not in the roster", quoted(name)));
            return Err(fault.suggest(name, names.iter().map(String::as_str)));
        };
        match (
            self.vocabulary.role_choice(place).filter(|_| place.parse::<u8>().is_err()),
            sheet::team_number(place),
        ) {
            (Some(_), _) => entry.role = Some(place.into()),
            (None, Some(team)) => entry.team = Some(team),
            (None, None) => {
                return Err(Fault::at("pin", format!("{} is not a team or a role", quoted(place))));
            }
        }
        Ok(())
    }

    fn new(reading: Reading, options: SplitOptions) -> Self {
        let Reading { listing, vocabulary, summary, mut notes, columns, doubts } = reading;
        notes.splice(0..0, (!summary.is_empty()).then_some(summary));
        notes.extend(listing.notes(&vocabulary));
        let Listing { entries: players, problems, .. } = listing;
        let (game, stored) = (vocabulary.name.clone(), BTreeMap::new());
        Self { players, problems, doubts, columns, notes, game, vocabulary, options, stored }
    }
}

#[cfg(test)]
mod tests;
