//! A roster that is pasted text: plain lines, a numbered sign-up list, or a game lobby's chat.

use super::columns::is_heading;
use super::dialect::Dialect;
use super::line::{self, Reading};
use super::say::say;
use super::tokens::{narrow, tokens};
use super::words::{Words, key, visible};
use super::{Entry, Listing, Problem, Skill};
use crate::error::quoted;

const MOST_SKIPPED_NAMED: usize = 10;

/// A line that holds something.
struct Line {
    number: u64,
    text: String,
}

pub(super) fn read(text: &str, dialect: &Dialect) -> Listing {
    let lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text: visible(text) });
    let lines: Vec<Line> =
        lines.filter(|line| !line.text.is_empty() && !line.text.starts_with("```")).collect();
    let mut skipped = Vec::new();
    let mut listing = if lines.iter().any(|line| lobby_event(&line.text, &dialect.words).is_some())
    {
        replay_lobby(&lines, dialect, &mut skipped)
    } else {
        read_list(&lines, dialect, &mut skipped)
    };
    listing.notes.extend(skipped_note(&skipped, dialect));
    listing
}

/// Whoever joined, and has not left since.
fn replay_lobby<'a>(lines: &'a [Line], dialect: &Dialect, skipped: &mut Vec<&'a Line>) -> Listing {
    let mut listing = Listing::default();
    for line in lines {
        let Some(LobbyEvent { name, has_joined, added }) = lobby_event(&line.text, &dialect.words)
        else {
            skipped.push(line);
            continue;
        };
        listing.entries.retain(|entry| entry.name != name);
        if has_joined {
            let reading = line::read(&format!("player, {added}"), dialect, false);
            listing.take(line, reading.map(|reading| Entry { name, ..reading.entry }));
        }
    }
    listing
}

struct LobbyEvent<'a> {
    name: String,
    has_joined: bool,
    /// What someone typed after the client's words, such as a tier.
    added: &'a str,
}

fn lobby_event<'a>(text: &'a str, words: &Words) -> Option<LobbyEvent<'a>> {
    let is_time = |text: &str| {
        text.contains(':') && text.chars().all(|letter| "0123456789: APM".contains(letter))
    };
    let stamped = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let text = stamped.filter(|(stamp, _)| is_time(stamp)).map_or(text, |(_, rest)| rest);
    let around =
        |phrases: &[String]| phrases.iter().find_map(|phrase| text.rsplit_once(phrase.as_str()));
    let ((who, added), has_joined) = around(&words.joined)
        .map(|parts| (parts, true))
        .or(around(&words.left).map(|parts| (parts, false)))?;
    let name = match who.rsplit_once('#') {
        Some((name, tag)) => format!("{}#{}", name.trim(), tag.trim()),
        None => who.trim().into(),
    };
    // After `Name #TAG:` comes what that player typed, not what the client says.
    (!name.contains(": ") && !name.is_empty()).then_some(LobbyEvent {
        name,
        has_joined,
        added: added.trim_start_matches('.'),
    })
}

impl Listing {
    fn take(&mut self, line: &Line, entry: Result<Entry, String>) {
        match entry {
            Ok(entry) => self.entries.push(Entry { line: Some(line.number), ..entry }),
            Err(message) => {
                self.problems.push(Problem { line: line.number, text: line.text.clone(), message })
            }
        }
    }
}

fn read_list<'a>(lines: &'a [Line], dialect: &Dialect, skipped: &mut Vec<&'a Line>) -> Listing {
    let mut rows: Vec<Row> = lines.iter().map(|line| Row::of(&line.text, &dialect.words)).collect();
    take_bare_numbers(&mut rows);
    let read_all = |has_peaks| -> Vec<Result<Reading, String>> {
        rows.iter().map(|row| line::read(row.body, dialect, has_peaks)).collect()
    };
    let mut readings = read_all(true);
    if readings.iter().flatten().map(|reading| reading.vote_for_peaks).sum::<i32>() < 0 {
        readings = read_all(false);
    }
    let entries = || readings.iter().flatten().map(|reading| &reading.entry);
    let has_skills = entries().any(Entry::is_rated);
    let has_tiers = entries().any(|entry| matches!(entry.rating, Some(Skill::Text(_))));
    let numbered = rows.iter().filter(|row| row.is_numbered).count();
    let is_sign_up =
        numbered >= 2 && 2 * numbered > rows.iter().filter(|row| !row.is_numbered).count();

    let mut listing = Listing::default();
    let (mut has_begun, mut are_reserves) = (false, false);
    for ((line, row), reading) in lines.iter().zip(&rows).zip(readings) {
        let is_empty = tokens(row.body).is_empty();
        let is_player = reading.as_ref().is_ok_and(|reading| reading.entry.is_rated());
        let is_listed = row.is_numbered || row.is_reserve || has_begun && is_player;
        let is_heading = is_sign_up && !is_listed;
        has_begun |= row.is_numbered;
        are_reserves |= row.is_reserve && is_empty && !row.is_numbered;
        if is_empty {
            continue;
        }
        if row.is_sample || is_heading || is_decoration(row.body) {
            skipped.push(line);
            continue;
        }
        let reserve = row.is_reserve || are_reserves;
        let expects_more = if is_player { has_tiers } else { has_skills && !reserve };
        let entry = reading.and_then(|reading| match reading.is_doubtful && expects_more {
            true => Err(say!(
                dialect.language,
                "no tier or rating was found (if it is all a name, add `unranked`)",
                "티어나 점수를 찾지 못했습니다 (전부 이름이라면 뒤에 `언랭`을 붙여 주세요)"
            )),
            false => Ok(Entry { reserve, ..reading.entry }),
        });
        listing.take(line, entry);
    }
    listing
}

/// A line of a list, without what marks it as one.
struct Row<'a> {
    body: &'a str,
    is_numbered: bool,
    is_reserve: bool,
    is_sample: bool,
}

impl<'a> Row<'a> {
    fn of(text: &'a str, words: &Words) -> Self {
        let text = ["- ", "* ", "• ", "· "]
            .iter()
            .find_map(|bullet| text.strip_prefix(bullet))
            .unwrap_or(text);
        let plain = Self { body: text, is_numbered: false, is_reserve: false, is_sample: false };
        if let Some(body) = after_number(text) {
            return Self { body, is_numbered: true, ..plain };
        }
        if words.reserve.contains(&key(text.trim_matches(|letter: char| !letter.is_alphanumeric())))
        {
            return Self { body: "", is_reserve: true, ..plain };
        }
        let word_end = text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len());
        let (word, rest) = (key(&text[..word_end]), text[word_end..].trim_start());
        let after_sign =
            rest.strip_prefix(|sign| matches!(narrow(sign), ')' | ':' | '.')).map(str::trim_start);
        match (after_number(rest), after_sign) {
            (Some(body), _) if words.reserve.contains(&word) => {
                Self { body, is_numbered: true, is_reserve: true, ..plain }
            }
            (_, Some(body)) if words.reserve.contains(&word) => {
                Self { body, is_reserve: true, ..plain }
            }
            (_, Some(_)) => Self { is_sample: words.sample.contains(&word), ..plain },
            _ => plain,
        }
    }
}

/// A number with no dot after it may be part of a name, unless such numbers count up from 1.
fn take_bare_numbers(rows: &mut [Row<'_>]) {
    let mut bodies = Vec::new();
    for (place, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_numbered) {
        let Some((number, body)) = row.body.split_once([' ', '\t', ',']) else { continue };
        if number.parse() == Ok(bodies.len() + 1)
            && body.trim_start().starts_with(char::is_alphabetic)
        {
            bodies.push((place, body.trim_start()));
        }
    }
    if bodies.len() >= 2 && 2 * bodies.len() > rows.len() {
        bodies.into_iter().for_each(|(place, body)| rows[place].body = body);
    }
}

/// What follows `1.`, `12)`, `３．` or `①`.
fn after_number(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|letter| narrow(letter).is_ascii_digit());
    let digits = text[..text.len() - rest.len()].chars().count();
    let after_sign = rest
        .strip_prefix(|sign| matches!(narrow(sign), '.' | ')'))
        .filter(|_| (1..=3).contains(&digits));
    after_sign.or(text.strip_prefix(|letter| matches!(letter, '①'..='⑳'))).map(str::trim_start)
}

/// A rule such as `-----`, or a header such as `name | tier`.
fn is_decoration(text: &str) -> bool {
    let words = tokens(text);
    let is_rule = text.chars().all(|letter| "-=_~*|:+─━ㅡ ".contains(letter));
    is_rule
        || words.len() > 1
            && words.iter().take(2).all(|word| is_heading(&text[word.place.clone()]))
            && !text.contains(char::is_numeric)
}

fn skipped_note(skipped: &[&Line], dialect: &Dialect) -> Option<String> {
    let name = |(place, Line { number, text }): (usize, &&Line)| match place < MOST_SKIPPED_NAMED {
        true => format!("{number} {}", quoted(text)),
        false => number.to_string(),
    };
    let lines = skipped.iter().enumerate().map(name).collect::<Vec<_>>().join(", ");
    (!skipped.is_empty()).then(|| {
        say!(dialect.language, "these lines are not players: {lines}", "참가자가 아닌 줄: {lines}")
    })
}
