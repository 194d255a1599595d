//! A roster that is a table with a header.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use evenmatch_terms::{Fault, Name, PlayerId};

use super::dialect::Dialect;
use super::say::say;
use super::words::visible;
use super::{Entry, Listing, MAX_LINES, Problem, Skill, SplitOptions};
use crate::error::{listed, quoted};
use crate::{ReadError, Row, Source, Table, TableOptions, heading_key};

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Name,
    Rating,
    Tier,
    Roles,
    MoreRoles,
    Party,
    Apart,
    Avoid,
    Team,
    Role,
    Reserve,
}

/// Each field's headings, its own name first. A column goes to the first field that claims it.
const HEADINGS: [(Field, &[&str]); 11] = [
    (
        Field::Name,
        &[
            "name",
            "player",
            "player name",
            "nickname",
            "nick",
            "username",
            "summoner",
            "riot id",
            "battletag",
            "이름",
            "닉네임",
            "소환사명",
            "플레이어",
            "선수",
            "선수명",
            "참가자",
            "성명",
            "아이디",
            "id",
        ],
    ),
    (Field::Rating, &["rating", "mmr", "elo", "skill", "sr", "score", "레이팅", "점수", "실력"]),
    (Field::Tier, &["tier", "rank", "티어", "현재 티어", "현티어", "랭크"]),
    (
        Field::Roles,
        &[
            "roles",
            "role",
            "positions",
            "position",
            "lanes",
            "lane",
            "main role",
            "primary role",
            "포지션",
            "주 포지션",
            "역할",
            "라인",
            "주 라인",
        ],
    ),
    (
        Field::MoreRoles,
        &["more_roles", "second role", "secondary role", "off role", "부 포지션", "부 라인"],
    ),
    (Field::Party, &["party", "together", "duo", "파티", "듀오", "같은 팀"]),
    (Field::Apart, &["apart", "다른 팀", "분리"]),
    (Field::Avoid, &["avoid", "기피"]),
    (Field::Team, &["team", "pinned team", "pin", "팀", "고정 팀"]),
    (Field::Role, &["pinned_role", "role", "고정 포지션"]),
    (Field::Reserve, &["reserve", "예비"]),
];
const SIDES: [&[&str]; 2] = [&["blue", "블루"], &["red", "레드"]];
/// What a spreadsheet's last rows are called when they sum up the others.
const TOTALS: [&str; 8] =
    ["total", "totals", "grandtotal", "sum", "average", "합계", "총계", "평균"];
const EMPTY_CELLS: [&str; 5] = ["-", "n/a", "na", "null", "none"];

/// Whether a word is the heading of some field.
pub(super) fn is_heading(word: &str) -> bool {
    static KEYS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        HEADINGS
            .iter()
            .flat_map(|(_, headings)| *headings)
            .map(|heading| heading_key(heading))
            .collect()
    });
    KEYS.contains(&heading_key(word))
}

pub(super) fn is_tier_heading(word: &str) -> bool {
    let mut tiers = HEADINGS
        .iter()
        .filter(|(field, _)| *field == Field::Tier)
        .flat_map(|(_, headings)| *headings);
    tiers.any(|heading| heading_key(heading) == heading_key(word))
}

/// Reads the source as a table. `None` if it is text with no header that names the players' column.
pub(super) fn read(
    source: &Source,
    reading: &TableOptions,
    options: &SplitOptions,
    dialects: &[Dialect],
) -> Result<Option<Listing>, ReadError> {
    let is_known = |key: &str| {
        is_heading(key) || options.columns.values().any(|heading| heading_key(heading) == key)
    };
    let must_be_table =
        source.grid().is_some() || source.is_workbook()? || !options.columns.is_empty();
    let mut table = match Table::open(source, reading, is_known) {
        Err(_) if !must_be_table && !source.text()?.trim_start().starts_with('{') => {
            return Ok(None);
        }
        table => table?,
    };
    let columns = Columns::find(&table, options, dialects)?;
    let is_all_headings =
        columns.fields.len() > 1 && columns.unread.is_empty() && table.notes().is_empty();
    if columns.of(Field::Name).is_none() && (must_be_table || is_all_headings) {
        let cause = format!(
            "no column holds the names: the headings are {}",
            listed(table.headings().iter().map(String::as_str))
        );
        return Err(table.error(cause).help("head it `name`, or pass --column name=HEADING"));
    }
    // A player may be called `Nick`, so one known word in a line of a paste makes no header.
    let has_numbers =
        table.headings().iter().any(|heading| dialects[0].try_level(heading).is_some());
    let is_header = columns.fields.len() > 1 || (table.notes().is_empty() && !has_numbers);
    if !must_be_table && (columns.of(Field::Name).is_none() || !is_header) {
        return Ok(None);
    }
    columns.check(&table, options)?;
    let mut listing = Listing::default();
    while listing.entries.len() + listing.problems.len() <= MAX_LINES {
        let entry = match table.next_row() {
            Ok(None) => break,
            Ok(Some(row)) => columns.entry(row),
            Err(error) => Err(error),
        };
        match entry {
            Ok(entry) => listing.entries.push(entry),
            Err(error) => {
                let place = error.column().map(|heading| format!("column {}: ", quoted(heading)));
                let message = format!("{}{}", place.unwrap_or_default(), error.fault());
                let line = error
                    .line()
                    .filter(|line| listing.problems.last().is_none_or(|last| last.line < *line));
                listing.problems.push(Problem {
                    line: line.ok_or(error)?,
                    text: String::new(),
                    message,
                });
            }
        }
    }
    listing.notes = table.notes();
    let is_total = |entry: &mut Entry| TOTALS.contains(&heading_key(&entry.name).as_str());
    while let Some(Entry { name, line, .. }) = listing.entries.pop_if(is_total) {
        let (line, name) = (line.unwrap_or_default(), quoted(&name));
        listing.notes.push(say!(
            options.language,
            "line {line}, {name}, is taken for a summary and not a player",
            "{line}번째 줄 {name}: 합계 행이라 참가자로 세지 않았습니다"
        ));
    }
    if !columns.unread.is_empty() {
        let headings = listed(columns.unread.iter().map(String::as_str));
        listing.notes.push(say!(
            options.language,
            "these columns are not read: {headings}",
            "읽지 않은 열: {headings}"
        ));
    }
    Ok(Some(listing))
}

struct Columns {
    fields: Vec<(Field, usize)>,
    /// Each `rating_<role>` column, with the role as typed.
    role_ratings: Vec<(String, usize)>,
    grade: Option<usize>,
    unread: Vec<String>,
}

impl Columns {
    fn find(
        table: &Table,
        options: &SplitOptions,
        dialects: &[Dialect],
    ) -> Result<Self, ReadError> {
        let mut fields: Vec<(Field, usize)> = Vec::new();
        for (name, heading) in &options.columns {
            let Some((field, _)) = HEADINGS.iter().find(|(_, headings)| headings[0] == name) else {
                let fault = Fault::at("columns", format!("there is no field {}", quoted(name)));
                return Err(table
                    .fault(fault.suggest(name, HEADINGS.iter().map(|(_, headings)| headings[0]))));
            };
            fields.push((*field, required(table, heading)?));
        }
        for (field, headings) in HEADINGS {
            for heading in headings {
                let is_free = |column: &usize| {
                    fields.iter().all(|taken| taken.0 != field && taken.1 != *column)
                };
                let column = table.column([*heading])?.filter(is_free);
                fields.extend(column.map(|column| (field, column)));
            }
        }
        let grade = match options.stratify.as_deref().filter(|heading| !is_tier_heading(heading)) {
            Some(heading) if fields.iter().any(|(field, _)| *field == Field::Name) => {
                Some(required(table, heading)?)
            }
            _ => None,
        };
        let mut columns = Self { fields, role_ratings: Vec::new(), grade, unread: Vec::new() };
        for (column, heading) in table.headings().iter().enumerate() {
            if heading.is_empty()
                || grade == Some(column)
                || columns.fields.iter().any(|(_, taken)| *taken == column)
            {
                continue;
            }
            match rated_role(heading, dialects) {
                Some(role) => columns.role_ratings.push((role, column)),
                None => columns.unread.push(heading.clone()),
            }
        }
        Ok(columns)
    }

    /// A table with no skill in it, but a column that may be the skill, is not read as all unranked.
    fn check(&self, table: &Table, options: &SplitOptions) -> Result<(), ReadError> {
        let has_skill = self.of(Field::Rating).or(self.of(Field::Tier)).is_some()
            || !self.role_ratings.is_empty();
        if has_skill
            || self.unread.is_empty()
            || options.ladder.is_some()
            || options.unranked.is_some()
        {
            return Ok(());
        }
        let cause = format!(
            "no column holds a rating or a tier; not read: {}",
            listed(self.unread.iter().map(String::as_str))
        );
        Err(table.error(cause).help("head it `rating`, or pass --column rating=HEADING, or give all the same with --unranked"))
    }

    fn of(&self, field: Field) -> Option<usize> {
        self.fields.iter().find(|(known, _)| *known == field).map(|(_, column)| *column)
    }

    fn entry(&self, row: Row<'_>) -> Result<Entry, ReadError> {
        let filled = |field| self.of(field).filter(|&column| is_filled(row.text(column)));
        let label =
            |column: Option<usize>| column.map_or(Ok(None), |column| row.parse::<Name>(column));
        let roles = [Field::Roles, Field::MoreRoles].into_iter().filter_map(filled);
        let mut entry = Entry::named(self.of(Field::Name).map_or("", |column| row.text(column)));
        entry.line = Some(row.line());
        entry.rating = filled(Field::Rating)
            .or(filled(Field::Tier))
            .map(|column| skill(row, column))
            .transpose()?;
        entry.roles = roles
            .flat_map(|column| items(row.text(column), &['|', ',', ';', '/', '／', '>']))
            .collect();
        for (role, column) in
            self.role_ratings.iter().filter(|(_, column)| is_filled(row.text(*column)))
        {
            entry.role_ratings.insert(role.clone(), skill(row, *column)?);
        }
        entry.party = label(filled(Field::Party))?;
        entry.grade = label(self.grade.filter(|&column| is_filled(row.text(column))))?;
        entry.apart = list::<Name>(row, filled(Field::Apart))?;
        entry.avoid = list::<PlayerId>(row, filled(Field::Avoid))?;
        entry.role = filled(Field::Role).map(|column| row.text(column).into());
        if let Some(column) = filled(Field::Team) {
            let not_a_team =
                || row.error(column, format!("{} is not a team", quoted(row.text(column))));
            entry.team = Some(
                team_number(row.text(column))
                    .ok_or_else(|| not_a_team().help("pin a player with a number from 1"))?,
            );
        }
        entry.reserve =
            filled(Field::Reserve).map_or(Ok(None), |column| row.flag(column))?.unwrap_or(false);
        Ok(entry)
    }
}

/// `2`, `team 2`, `2팀`, `B` or `red`.
pub(super) fn team_number(text: &str) -> Option<usize> {
    let key = heading_key(text.trim_end_matches(".0"));
    let word = key.trim_start_matches("team").trim_end_matches('팀');
    let letter = match word.as_bytes() {
        [letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => SIDES.iter().position(|side| side.contains(&word)),
    };
    letter
        .map(|place| place + 1)
        .or(word.parse().ok().filter(|_| !text.trim_end_matches(".0").contains(['.', ',', '-'])))
}

fn required(table: &Table, heading: &str) -> Result<usize, ReadError> {
    let missing = Fault::new(format!("there is no column {}", quoted(heading)));
    table.column([heading])?.ok_or_else(|| {
        table.fault(missing.suggest(heading, table.headings().iter().map(String::as_str)))
    })
}

/// The role in a heading such as `rating_mid`, `Mid tier` or `탱커`.
fn rated_role(heading: &str, dialects: &[Dialect]) -> Option<String> {
    let key = heading_key(heading);
    let skills = HEADINGS.iter().filter(|(field, _)| matches!(field, Field::Rating | Field::Tier));
    let words = skills.flat_map(|(_, headings)| *headings);
    let mut roles = words
        .flat_map(|word| [key.strip_prefix(word), key.strip_suffix(word)])
        .flatten()
        .chain([key.as_str()]);
    let spelled = |role: &str| {
        let asked = dialects.iter().flat_map(|dialect| dialect.asked_roles.iter().flatten());
        let as_asked =
            asked.into_iter().find(|asked| heading_key(asked) == role).map(Name::to_string);
        let is_role =
            |dialect: &Dialect| dialect.wish(role).is_some_and(|wish| wish.role.is_some());
        as_asked.or((role.len() > 1 && dialects.iter().any(is_role)).then(|| role.into()))
    };
    roles.find_map(spelled)
}

/// The table reads numbers, since it knows the file's decimal mark. Anything else may be a tier.
fn skill(row: Row<'_>, column: usize) -> Result<Skill, ReadError> {
    let text = row.text(column);
    match row.number(column) {
        Ok(Some(number)) => Ok(Skill::Number(number)),
        Err(error) if !text.contains(char::is_alphabetic) => Err(error),
        _ => Ok(Skill::Text(text.into())),
    }
}

fn list<T: std::str::FromStr<Err: std::fmt::Display>>(
    row: Row<'_>,
    column: Option<usize>,
) -> Result<Vec<T>, ReadError> {
    let Some(column) = column else { return Ok(Vec::new()) };
    items(row.text(column), &['|', ',', ';'])
        .map(|item| item.parse().map_err(|cause| row.error(column, cause)))
        .collect()
}

fn items(cell: &str, separators: &'static [char]) -> impl Iterator<Item = String> {
    cell.split(separators).map(visible).filter(|item| !item.is_empty())
}

fn is_filled(cell: &str) -> bool {
    !cell.is_empty() && !EMPTY_CELLS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}
