//! From a file or a paste to its players: which form it has, and which game it is in.

use std::collections::BTreeMap;

use evenmatch_terms::{Fault, MAX_PLAYERS, Name, Points, say};

use super::columns::{Column, Columns};
use super::description::MAX_LINE_CHARS;
use super::headings::{Field, HeadingMatch, may_be_heading, suggested};
use super::listing::Listing;
use super::paste::Paste;
use super::scale::grade_rating;
use super::sheet::Sheet;
use super::tokens::{Token, tokens};
use super::translations::MESSAGES;
use super::vocabulary::{Level, Vocabulary};
use super::words::key;
use super::{SplitOptions, partners, rows};
use crate::error::{listed, quoted};
use crate::{ReadError, Source, Table, TableOptions, heading_key};

/// The most lines that hold something. A chat has more lines than players.
const MAX_LINES: usize = 3 * MAX_PLAYERS;
const MOST_OWN_ROLES: usize = 16;

pub(super) struct Reading {
    pub(super) listing: Listing,
    pub(super) vocabulary: Vocabulary,
    /// How it was read, in a line. Empty for players who came in fields.
    pub(super) summary: String,
    pub(super) notes: Vec<String>,
    pub(super) columns: Vec<Column>,
    pub(super) doubts: Vec<String>,
}

pub(super) fn read(
    source: &Source,
    table: &TableOptions,
    options: &SplitOptions,
) -> Result<Reading, ReadError> {
    let in_file = |fault| ReadError::from_fault(source.name(), fault);
    let vocabularies = Vocabulary::candidates(options).map_err(in_file)?;
    let encoding =
        || source.guessed_encoding().map(|name| format!(" ({name})")).unwrap_or_default();
    let of_sheet = |sheet: Sheet| {
        let reading = of_sheet(&sheet, &vocabularies, options).map_err(in_file)?;
        Ok(Reading { summary: reading.summary + &encoding(), ..reading })
    };
    let text =
        if source.grid().is_some() || source.is_workbook()? { None } else { Some(source.text()?) };
    let is_json = |text: &String| {
        let text = text.trim_start();
        text.starts_with('{')
            || text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
    };
    let is_asked = !options.columns.is_empty() || !options.ignore_columns.is_empty();
    let Some(text) = text.filter(|text| !is_asked && !is_json(text)) else {
        return of_sheet(open(source, table, options, &vocabularies)?);
    };
    let paste = Paste::of(&text, &vocabularies[0].words);
    let sheet = matches!(paste, Paste::List(_))
        .then(|| open(source, table, options, &vocabularies).ok())
        .flatten();
    let sheet = match sheet {
        Some(sheet) if has_known_header(&sheet) => return of_sheet(sheet),
        sheet => sheet,
    };
    if text.lines().filter(|line| !line.trim().is_empty()).count() > MAX_LINES {
        return Err(source.error(format!("a roster has at most {MAX_LINES} lines")));
    }
    let mut reading = in_likeliest(
        &vocabularies,
        |vocabulary| paste.unknown_words(vocabulary),
        |vocabulary| paste.read(vocabulary, options),
    )
    .map_err(in_file)?;
    // Lines with cells that describe nobody, such as addresses, are a table after all.
    let (good, bad) = (reading.listing.entries.len(), reading.listing.problems.len());
    let is_header_bad = |sheet: &Sheet| {
        sheet.has_header
            && reading
                .listing
                .problems
                .first()
                .is_some_and(|first| sheet.rows.iter().all(|row| first.line < row.line))
    };
    if let Some(sheet) =
        sheet.filter(|sheet| is_regular(sheet) && (bad > good.max(2) || is_header_bad(sheet)))
    {
        return of_sheet(sheet);
    }
    let language = options.language;
    let form = match paste {
        Paste::List(_) => say!(language, "form-list").to_owned(),
        Paste::Chat(_) => say!(language, "form-chat").to_owned(),
        Paste::Lobby(_) => say!(language, "form-lobby-log").to_owned(),
    };
    let encoding = encoding();
    reading.summary = say!(language, "read-from-text", good, form, encoding);
    Ok(reading)
}

/// Players who are in fields, in the game that fits them. Roles that no game has are their own.
pub(super) fn of_entries(
    mut listing: Listing,
    vocabularies: &[Vocabulary],
    is_strict: bool,
) -> Result<Reading, Fault> {
    check_size(&listing)?;
    partners::link(&mut listing, is_strict, vocabularies[0].language);
    let graded = in_letter_grades(&listing, vocabularies)?;
    let vocabularies = graded.as_deref().unwrap_or(vocabularies);
    let known = in_likeliest(vocabularies, |_| 0, |_| listing.clone())?;
    let mut roles: BTreeMap<String, Name> = BTreeMap::new();
    let typed = listing.entries.iter().flat_map(|entry| entry.roles.iter().chain(&entry.role));
    let typed: Vec<&str> = typed.map(|role| role.trim_matches(['-', '!', '?'])).collect();
    let is_known = |role: &&&str| {
        known.vocabulary.role_choice(role).is_some()
            || super::entry::role_choices(&[role.to_string()], &known.vocabulary).is_ok()
    };
    // A few strange words among a game's roles are mistakes.
    if known.vocabulary.asked_roles.is_some()
        || 4 * typed.iter().filter(is_known).count() >= 3 * typed.len()
        || typed.len() < 4
    {
        return Ok(known);
    }
    for role in typed.iter().filter(|role| {
        known.vocabulary.role_choice(role).is_none_or(|role_choice| role_choice.role.is_some())
    }) {
        roles.extend(
            role.parse()
                .ok()
                .filter(|_| !roles.contains_key(&key(role)))
                .map(|name| (key(role), name)),
        );
    }
    if roles.len() > MOST_OWN_ROLES {
        return Ok(known);
    }
    let own: Vec<Vocabulary> = vocabularies
        .iter()
        .map(|vocabulary| vocabulary.with_roles(roles.values().cloned().collect()))
        .collect();
    let own = in_likeliest(&own, |_| 0, |_| listing.clone())?;
    Ok(if own.listing.failures() < known.listing.failures() { own } else { known })
}

/// The games with letter grades as their tiers, if every skill is one. No game's tier is `A`.
fn in_letter_grades(
    listing: &Listing,
    vocabularies: &[Vocabulary],
) -> Result<Option<Vec<Vocabulary>>, Fault> {
    let skills = listing.entries.iter().filter_map(|entry| entry.rating.as_ref());
    let grades: Option<BTreeMap<Name, Points>> = skills
        .map(|skill| Some((skill.text()?.parse().ok()?, grade_rating(skill.text()?)?)))
        .collect();
    let has_own_tiers = vocabularies.iter().any(|vocabulary| vocabulary.game.title.is_none());
    let grades =
        grades.filter(|all| !has_own_tiers && all.keys().any(|grade| grade.starts_with('A')));
    grades
        .map(|all| vocabularies.iter().map(|vocabulary| vocabulary.with_grades(&all)).collect())
        .transpose()
}

fn of_sheet(
    sheet: &Sheet,
    vocabularies: &[Vocabulary],
    options: &SplitOptions,
) -> Result<Reading, Fault> {
    let language = options.language;
    let columns = Columns::find(sheet, options, vocabularies)?;
    let has_names = columns.of(Field::Name).is_some();
    let listing =
        if has_names { rows::read(sheet, &columns, language) } else { Listing::default() };
    let mut reading = of_entries(listing, vocabularies, true)?;
    reading.columns = columns.describe(sheet);
    let read = reading.columns.iter().filter_map(|column| {
        Some(format!("{} = {}", column.field.as_ref()?, quoted(&column.heading)))
    });
    let (read, count) = (read.collect::<Vec<_>>().join(", "), reading.listing.entries.len());
    reading.summary = match sheet.has_header {
        true => say!(language, "read-from-table", count, read),
        false => say!(language, "read-from-bare-table", count, read),
    };
    let is_unread = |(at, column): &(usize, &Column)| {
        column.field.is_none() && !column.samples.is_empty() && columns.grade != Some(*at)
    };
    let unread = listed(
        reading
            .columns
            .iter()
            .enumerate()
            .filter(is_unread)
            .map(|(_, column)| column.heading.as_str()),
    );
    reading.notes.clone_from(&sheet.notes);
    reading.notes.extend((!unread.is_empty()).then(|| say!(language, "columns-not-read", unread)));
    reading.doubts = columns.doubts;
    Ok(reading)
}

/// The table, whose first row is a player if it has a skill in it.
fn open(
    source: &Source,
    table: &TableOptions,
    options: &SplitOptions,
    vocabularies: &[Vocabulary],
) -> Result<Sheet, ReadError> {
    let asked = || options.columns.values().filter(|heading| heading.parse::<usize>().is_err());
    let is_known =
        |key: &str| may_be_heading(key) || asked().any(|heading| heading_key(heading) == key);
    let opened = Table::open(source, table, is_known)?;
    let is_skill = |cell: &String| {
        let is_level = |vocabulary: &Vocabulary| {
            vocabulary
                .try_level(cell)
                .is_some_and(|level| level.is_ok_and(|level| level != Level::Unranked))
        };
        // `플3(전시즌 에메4)` has a heading's word in it too.
        let starts_with_tier =
            |vocabulary| tokens(cell, vocabulary).first().is_some_and(Token::is_full_tier);
        vocabularies.iter().any(is_level)
            || cell.len() <= MAX_LINE_CHARS && vocabularies.iter().any(starts_with_tier)
    };
    let is_heading = |cell: &&String| {
        !is_skill(cell) && suggested(cell).is_some_and(|(_, fit)| fit != HeadingMatch::Weak)
    };
    if opened.headings().iter().any(is_skill)
        && opened.headings().iter().filter(is_heading).count() < 2
        && asked().next().is_none()
    {
        return Sheet::load(
            Table::open(source, table, |_| false)?.without_header()?,
            false,
            MAX_LINES,
        );
    }
    Sheet::load(opened, true, MAX_LINES)
}

/// A player may be called `Nick`, so one known word in some line of a paste makes no header.
fn has_known_header(sheet: &Sheet) -> bool {
    let fits: Vec<(Field, HeadingMatch)> =
        sheet.headings.iter().filter_map(|heading| suggested(heading)).collect();
    let is_first = sheet.notes.iter().all(|note| !note.contains("header"));
    sheet.has_header
        && match (&fits[..], sheet.headings.len()) {
            ([(Field::Name, HeadingMatch::Whole(place))], 1) => is_first && *place < 4,
            ([], _) | (_, 1) => false,
            ([_], _) => is_first && is_regular(sheet),
            _ => {
                sheet.rows.is_empty()
                    || sheet
                        .rows
                        .iter()
                        .any(|row| row.cells.iter().skip(1).any(|cell| !cell.text.is_empty()))
                    || is_first
            }
        }
}

/// Whether nearly every row has several cells, and none has too many.
fn is_regular(sheet: &Sheet) -> bool {
    let is_wide = |row: &&super::sheet::Row| {
        row.cells.iter().filter(|cell| !cell.text.is_empty()).count() > 1
    };
    sheet.problems.is_empty()
        && sheet.rows.len() > 1
        && 5 * sheet.rows.iter().filter(is_wide).count() >= 4 * sheet.rows.len()
}

/// The roster in the first game that fits it best. In the wrong game, tiers and roles pass for parts
/// of names, so a game that knows fewer of the words never fits better.
fn in_likeliest(
    vocabularies: &[Vocabulary],
    unknown_words: impl Fn(&Vocabulary) -> usize,
    list: impl Fn(&Vocabulary) -> Listing,
) -> Result<Reading, Fault> {
    let mut best: Option<(Listing, &Vocabulary)> = None;
    let (mut least_failures, mut least_unknown) = ((usize::MAX, 0), usize::MAX);
    for vocabulary in vocabularies {
        let unknown = unknown_words(vocabulary);
        // One word more may be someone's name.
        let knows_more = unknown + 1 < least_unknown;
        if unknown > least_unknown || least_failures == (0, 0) && !knows_more {
            continue;
        }
        let listing = list(vocabulary);
        check_size(&listing)?;
        let listing = listing.resolved(vocabulary);
        let failures = listing.failures();
        // One stray digit does not make a list's roles the numbers from 1 to 5.
        let has_digits = vocabulary.game.roles.iter().any(|role| role.parse::<u8>().is_ok());
        let is_stray = has_digits && {
            let naming = listing.entries.iter().filter(|entry| entry.names_roles()).count();
            naming > 0 && 2 * naming <= listing.entries.len()
        };
        let is_better = failures < least_failures || knows_more && failures.0 <= least_failures.0;
        if best.is_none() || is_better && !is_stray {
            (best, least_failures, least_unknown) =
                (Some((listing, vocabulary)), failures, unknown);
        }
    }
    let (listing, vocabulary) = best.ok_or_else(|| Fault::new("no game is known"))?;
    let (summary, notes, columns, doubts) = Default::default();
    Ok(Reading { listing, vocabulary: vocabulary.clone(), summary, notes, columns, doubts })
}

fn check_size(listing: &Listing) -> Result<(), Fault> {
    if listing.entries.len() > MAX_PLAYERS || listing.problems.len() > MAX_LINES {
        return Err(Fault::new(format!("a roster has at most {MAX_PLAYERS} players")));
    }
    Ok(())
}
