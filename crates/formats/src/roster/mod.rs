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

mod answer;
mod columns;
mod dialect;
mod entry;
mod line;
mod options;
mod paste;
mod refusal;
mod request;
mod say;
mod tokens;
mod wording;
mod words;

use std::collections::BTreeMap;

pub use answer::Answer;
use dialect::Dialect;
pub use entry::{Entry, Skill};
pub use evenmatch_balance::{Hooks, Placement, Player, Round, Split};
pub use evenmatch_terms::Language;
use evenmatch_terms::{Fault, MAX_PLAYERS, Name, PlayerId, Points};
pub use options::SplitOptions;
pub use refusal::SplitError;
pub use request::are_marks;
use say::say;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use wording::Wording;
pub use words::BUILT_IN_WORDS;

use crate::error::quoted;
use crate::{ReadError, Source, TableOptions};

/// The most bytes that a roster may unpack to.
pub const MAX_ROSTER_BYTES: u64 = 16 << 20;
/// The most lines that hold something. A lobby's chat has more lines than players.
const MAX_LINES: usize = 3 * MAX_PLAYERS;

/// The players that could be read, and the lines that could not.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Roster {
    /// The players, in order.
    pub players: Vec<Entry>,
    /// The lines that could not be read.
    pub problems: Vec<Problem>,
    /// What was passed over.
    pub notes: Vec<String>,
    /// The game that the tiers and roles were read in.
    pub game: Name,
    #[serde(skip)]
    dialect: Dialect,
    #[serde(skip)]
    options: SplitOptions,
    #[serde(skip)]
    stored: BTreeMap<PlayerId, Points>,
}

/// A line that could not be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RosterProblem")]
#[non_exhaustive]
pub struct Problem {
    /// Counted from 1. For players given as a list, the place in the list.
    pub line: u64,
    /// The line, or the player's name. It may be empty.
    pub text: String,
    /// The cause.
    pub message: String,
}

/// What a reader found, before its words are understood.
#[derive(Clone, Default)]
struct Listing {
    entries: Vec<Entry>,
    problems: Vec<Problem>,
    notes: Vec<String>,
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
        let dialects = Dialect::candidates(&options).map_err(in_file)?;
        if let Some(listing) = columns::read(&source, reading, &options, &dialects)? {
            return Self::in_likeliest(dialects, options, |_| listing.clone()).map_err(in_file);
        }
        let text = source.text()?;
        if text.lines().filter(|line| !line.trim().is_empty()).count() > MAX_LINES {
            return Err(source.error(format!("a roster has at most {MAX_LINES} lines")));
        }
        Self::in_likeliest(dialects, options, |dialect| paste::read(&text, dialect))
            .map_err(in_file)
    }

    /// Reads text, which may also be a table.
    pub fn paste(text: &str, options: SplitOptions) -> Result<Self, ReadError> {
        Self::read(&Source::bytes("roster", text), &TableOptions::default(), options)
    }

    /// Takes players who are already in fields.
    pub fn of(mut entries: Vec<Entry>, options: SplitOptions) -> Result<Self, Fault> {
        options.check()?;
        (1..).zip(&mut entries).for_each(|(place, entry)| entry.line = entry.line.or(Some(place)));
        let listing = Listing { entries, ..Listing::default() };
        Self::in_likeliest(Dialect::candidates(&options)?, options, |_| listing.clone())
    }

    /// Everyone's name, for looking up stored ratings.
    pub fn names(&self) -> Vec<PlayerId> {
        self.players.iter().filter_map(|entry| entry.name.parse().ok()).collect()
    }

    /// Uses these ratings in place of the roster's own. A rating in a role keeps its distance.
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
        match (self.dialect.wish(place), columns::team_number(place)) {
            (Some(_), _) => entry.role = Some(place.into()),
            (None, Some(team)) => entry.team = Some(team),
            (None, None) => {
                return Err(Fault::at("pin", format!("{} is not a team or a role", quoted(place))));
            }
        }
        Ok(())
    }

    /// The roster in the first game that fits it best.
    fn in_likeliest(
        dialects: Vec<Dialect>,
        options: SplitOptions,
        list: impl Fn(&Dialect) -> Listing,
    ) -> Result<Self, Fault> {
        let mut best: Option<(Listing, Dialect)> = None;
        for dialect in dialects {
            let listing = list(&dialect);
            if listing.entries.len() > MAX_PLAYERS || listing.problems.len() > MAX_LINES {
                return Err(Fault::new(format!("a roster has at most {MAX_PLAYERS} players")));
            }
            let listing = listing.understood(&dialect);
            let misfit = listing.misfit();
            if best.as_ref().is_none_or(|(best, _)| misfit < best.misfit()) {
                best = Some((listing, dialect));
            }
            if misfit == (0, 0) {
                break;
            }
        }
        let (Listing { entries, problems, notes }, dialect) =
            best.ok_or_else(|| Fault::new("no game is known"))?;
        Ok(Self {
            players: entries,
            problems,
            notes,
            game: dialect.name.clone(),
            dialect,
            options,
            stored: BTreeMap::new(),
        })
    }
}

impl Listing {
    /// How many lines could not be read, and then how many have no skill.
    fn misfit(&self) -> (usize, usize) {
        (self.problems.len(), self.entries.iter().filter(|entry| !entry.is_rated()).count())
    }

    /// Turns each entry whose words mean nothing in this game, or whose name is taken, into a problem.
    fn understood(mut self, dialect: &Dialect) -> Self {
        let mut lines_by_name = BTreeMap::new();
        self.entries.retain_mut(|entry| {
            entry.name = words::visible(&entry.name);
            let line = entry.line.unwrap_or_default();
            let taken = |first| {
                say!(
                    dialect.language,
                    "the same name is on line {first}",
                    "{first}번째 줄에 같은 이름이 있습니다"
                )
            };
            let message =
                entry.understand(dialect).err().or(lines_by_name.get(&entry.name).map(taken));
            let Some(message) = message else {
                lines_by_name.insert(entry.name.clone(), line);
                return true;
            };
            self.problems.push(Problem { line, text: entry.name.clone(), message });
            false
        });
        self.problems.sort_by_key(|problem| problem.line);
        self
    }
}

#[cfg(test)]
mod tests;
