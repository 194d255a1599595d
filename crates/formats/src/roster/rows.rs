//! Makes a player of each row of a sheet, once it is known what the columns hold.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use evenmatch_terms::{Name, say};

use super::Language;
use super::columns::{Columns, Use};
use super::entry::RosterEntry;
use super::headings::Field;
use super::listing::{Listing, NoteKind};
use super::sheet::{Cell, Row, Sheet, team_number};
use super::skill::Skill;
use super::translations::MESSAGES;
use crate::error::quoted;
use crate::heading_key;

/// What a spreadsheet's last rows are called when they sum up the others.
const TOTALS: [&str; 8] =
    ["total", "totals", "grandtotal", "sum", "average", "합계", "총계", "평균"];
const NO_PARTNER: [&str; 9] =
    ["no", "x", "solo", "nobody", "noone", "anyone", "false", "솔로", "아니요"];

pub(super) fn read(sheet: &Sheet, columns: &Columns, language: Language) -> Listing {
    let mut listing = Listing { problems: sheet.problems.clone(), ..Listing::default() };
    let places = columns.of(Field::Ranking).into_iter().flat_map(|column| sheet.filled(column));
    let last_place = places.filter_map(Cell::mark).fold(0.0, f64::max);
    let playing = columns.of(Field::Playing);
    // Where nobody is marked absent, an `x` is a tick, and a blank means absent.
    let is_ticked = playing
        .is_some_and(|column| sheet.filled(column).all(|cell| cell.text.eq_ignore_ascii_case("x")));
    // Where only the absent are marked, a blank means present.
    let is_blank_absent = playing.is_some_and(|column| {
        sheet.filled(column).any(|cell| is_ticked || cell.flag() == Some(true))
    });
    let mut places_by_name = BTreeMap::new();
    let mut entries: Vec<Option<RosterEntry>> = Vec::new();
    for row in &sheet.rows {
        let reader = RowReader { sheet, columns, row, last_place, language };
        let name = reader.name();
        let is_used = |at: usize| !matches!(columns.uses[at], None | Some(Use::Ignored));
        if !row.cells.iter().enumerate().any(|(at, cell)| is_used(at) && !cell.text.is_empty()) {
            continue;
        }
        // Someone who sends a form again corrects their first answer.
        if columns.of(Field::Time).is_some()
            && let Some(earlier) = places_by_name.insert(name.clone(), entries.len())
            && let Some(Some(_)) = entries.get_mut(earlier).map(Option::take)
        {
            listing.note(NoteKind::Corrected, row.line, &name);
        }
        let is_playing = reader
            .flag(Field::Playing)
            .map(|flag| flag.map_or(!is_blank_absent, |flag| flag || is_ticked));
        entries.push(None);
        match is_playing.and_then(|is_playing| is_playing.then(|| reader.entry()).transpose()) {
            Ok(None) => listing.note(NoteKind::Absent, row.line, &name),
            Ok(entry) => entries.last_mut().into_iter().for_each(|last| last.clone_from(&entry)),
            Err(cause) => listing.refuse(row.line, &name, cause),
        }
    }
    listing.entries = entries.into_iter().flatten().collect();
    let is_total = |entry: &mut RosterEntry| TOTALS.contains(&heading_key(&entry.name).as_str());
    while let Some(RosterEntry { name, line, .. }) = listing.entries.pop_if(is_total) {
        listing.note(NoteKind::NotAPlayer, line.unwrap_or_default(), &name);
    }
    listing
}

struct RowReader<'a> {
    sheet: &'a Sheet,
    columns: &'a Columns,
    row: &'a Row,
    last_place: f64,
    language: Language,
}

impl RowReader<'_> {
    fn name(&self) -> String {
        let text = |field| self.columns.of(field).map_or("", |column| &self.row.cells[column].text);
        let (first, last) = (text(Field::Name), text(Field::LastName));
        match last.chars().next() {
            Some('가'..='힣') => format!("{last}{first}"),
            Some(_) if !first.ends_with(last) => format!("{first} {last}"),
            _ => first.into(),
        }
    }

    fn entry(&self) -> Result<RosterEntry, String> {
        let mut entry = RosterEntry {
            line: Some(self.row.line),
            rating: self.rating()?,
            ..RosterEntry::named(&self.name())
        };
        let roles = |field| {
            self.cells(field)
                .flat_map(|(_, cell)| items(&cell.text, &['|', ',', ';', '/', '／', '>', '\n']))
        };
        entry.roles =
            roles(Field::Roles).chain(roles(Field::MoreRoles)).map(String::from).collect();
        entry.roles.extend(roles(Field::RefusedRoles).map(|role| format!("-{role}")));
        let mut likings = Vec::new();
        for (column, cell) in self.row.cells.iter().enumerate() {
            match &self.columns.uses[column] {
                Some(Use::RoleRating(role))
                    if cell.is_filled() && cell.flag() == Some(false) && cell.mark().is_none() =>
                {
                    entry.roles.push(format!("-{role}"));
                }
                Some(Use::RoleRating(role)) if cell.is_filled() => {
                    entry.role_ratings.insert(role.clone(), self.skill(column)?);
                }
                Some(Use::Liking(role)) => likings.push((role.as_str(), cell)),
                _ => {}
            }
        }
        if entry.roles.is_empty() {
            entry.roles = liked_roles(&likings);
        }
        let partner = self
            .cells(Field::Party)
            .find(|(_, cell)| !NO_PARTNER.contains(&heading_key(&cell.text).as_str()));
        entry.party = partner.map(|(column, cell)| self.parse(column, &cell.text)).transpose()?;
        let grade = self.columns.grade.filter(|column| self.row.cells[*column].is_filled());
        entry.grade = grade
            .map(|column| self.parse::<Name>(column, &self.row.cells[column].text))
            .transpose()?;
        (entry.apart, entry.avoid) = (self.list(Field::Apart)?, self.list(Field::Avoid)?);
        entry.role = self.cells(Field::Role).next().map(|(_, cell)| cell.text.clone());
        if let Some((column, cell)) = self.cells(Field::Team).next() {
            let text = quoted(&cell.text);
            let cause = say!(self.language, "not-a-team-number", text);
            entry.team = Some(team_number(&cell.text).ok_or_else(|| self.error(column, cause))?);
        }
        entry.reserve = self.flag(Field::Reserve)?.unwrap_or(false);
        Ok(entry)
    }

    fn rating(&self) -> Result<Option<Skill>, String> {
        if let Some((column, cell)) = self.cells(Field::Ranking).next() {
            let text = quoted(&cell.text);
            let cause = say!(self.language, "not-a-number", text);
            let place = cell.mark().ok_or_else(|| self.error(column, cause))?;
            return Ok(Some(Skill::Number(self.last_place + 1.0 - place)));
        }
        let Some((column, _)) = self.cells(Field::Rating).chain(self.cells(Field::Tier)).next()
        else {
            return Ok(None);
        };
        let Skill::Text(mut tier) = self.skill(column)? else {
            return self.skill(column).map(Some);
        };
        let part = |cell: &Cell| {
            cell.mark().map_or_else(|| cell.text.clone(), |number| number.to_string())
        };
        let (typed, is_unranked) =
            (tier.clone(), ["unranked", "언랭"].contains(&heading_key(&tier).as_str()));
        for (_, cell) in self
            .cells(Field::Division)
            .filter(|(_, cell)| !is_unranked && cell.text != "0" && !typed.ends_with(&cell.text))
        {
            tier += &format!(" {}", part(cell));
        }
        for (_, cell) in self.cells(Field::Points).filter(|_| !is_unranked) {
            tier += &format!(" {}{}", part(cell), if cell.mark().is_some() { " LP" } else { "" });
        }
        Ok(Some(Skill::Text(tier)))
    }

    fn skill(&self, column: usize) -> Result<Skill, String> {
        let cell = &self.row.cells[column];
        match (cell.mark(), &cell.number) {
            (Some(number), _) => Ok(Skill::Number(number)),
            (_, Err(cause))
                if !cell.text.contains(|letter: char| letter.is_alphabetic() || letter == '/') =>
            {
                Err(self.error(column, cause))
            }
            _ => Ok(Skill::Text(cell.text.clone())),
        }
    }

    fn flag(&self, field: Field) -> Result<Option<bool>, String> {
        let Some((column, cell)) = self.cells(field).next() else { return Ok(None) };
        let text = quoted(&cell.text);
        let cause = say!(self.language, "not-yes-or-no", text);
        cell.flag().map(Some).ok_or_else(|| self.error(column, cause))
    }

    fn list<T: FromStr<Err: Display>>(&self, field: Field) -> Result<Vec<T>, String> {
        let items = self.cells(field).flat_map(|(column, cell)| {
            items(&cell.text, &['|', ',', ';']).map(move |item| (column, item))
        });
        items
            .filter(|(_, item)| !item.eq_ignore_ascii_case("no"))
            .map(|(column, item)| self.parse(column, item))
            .collect()
    }

    fn parse<T: FromStr<Err: Display>>(&self, column: usize, text: &str) -> Result<T, String> {
        text.parse().map_err(|cause| self.error(column, cause))
    }

    /// The field's cells that hold something.
    fn cells(&self, field: Field) -> impl Iterator<Item = (usize, &Cell)> {
        let cells = self.row.cells.iter().enumerate();
        cells.filter(move |(column, cell)| {
            self.columns.uses[*column] == Some(Use::Field(field)) && cell.is_filled()
        })
    }

    fn error(&self, column: usize, cause: impl Display) -> String {
        let heading = quoted(&self.sheet.headings[column]);
        say!(self.language, "in-column", heading, cause)
    }
}

/// Marks that run 1, 2, 3 are an order of choice. Otherwise more is better, and 0 refuses.
fn liked_roles(likings: &[(&str, &Cell)]) -> Vec<String> {
    let has_other_marks =
        likings.iter().any(|(_, cell)| cell.is_filled() && !cell.text.eq_ignore_ascii_case("x"));
    let mark =
        |cell: &Cell| cell.mark().or(cell.flag().map(|flag| f64::from(flag || !has_other_marks)));
    let mut liked: Vec<(&str, f64)> =
        likings.iter().filter_map(|(role, cell)| Some((*role, mark(cell)?))).collect();
    liked.retain(|(_, mark)| *mark > 0.0);
    liked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let is_order = (1..).zip(&liked).all(|(place, (_, mark))| *mark == f64::from(place));
    let best = if is_order { liked.first() } else { liked.last() }.map(|(_, mark)| *mark);
    liked
        .iter()
        .map(|(role, mark)| format!("{role}{}", if Some(*mark) == best { "!" } else { "" }))
        .collect()
}

fn items<'a>(cell: &'a str, separators: &'static [char]) -> impl Iterator<Item = &'a str> {
    cell.split(separators).map(str::trim).filter(|item| !item.is_empty())
}
