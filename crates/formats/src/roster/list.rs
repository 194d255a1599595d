//! A list with a player on each line: plain, or a numbered sign-up list with titles and reserves.

use evenmatch_terms::say;

use super::SplitOptions;
use super::description::partner_refusal;
use super::entry::RosterEntry;
use super::headings::is_heading;
use super::line::{self, Line, LineContext};
use super::listing::{Listing, NoteKind};
use super::tokens::{TokenKind, tokens};
use super::translations::MESSAGES;
use super::vocabulary::Vocabulary;
use super::words::{Keyword, Words, key, narrow};

/// A line that holds something.
#[derive(Clone, Debug)]
pub(super) struct Text {
    pub(super) number: u64,
    pub(super) text: String,
}

pub(super) fn read(texts: &[Text], vocabulary: &Vocabulary, options: &SplitOptions) -> Listing {
    let mut rows: Vec<ListLine> =
        texts.iter().map(|line| ListLine::of(&line.text, &vocabulary.words)).collect();
    take_bare_numbers(&mut rows);
    let read_all = |has_peaks| -> Vec<Result<Line, String>> {
        let context = LineContext { vocabulary, has_peaks, has_sender: false };
        rows.iter().map(|row| line::read(row.body, context)).collect()
    };
    let mut lines = read_all(true);
    if lines.iter().flatten().map(|line| line.description.vote_for_peaks).sum::<i32>() < 0 {
        lines = read_all(false);
    }
    let count = |is_meant: &dyn Fn(&Line) -> bool| {
        lines.iter().flatten().filter(|line| is_meant(line)).count()
    };
    let described = count(&|line| !line.description.is_empty());
    let has_skills = count(&|line| line.description.is_rated()) > 0;
    let is_mark = |skill: &String| {
        skill
            .trim_end_matches(char::is_alphabetic)
            .trim()
            .parse::<f64>()
            .is_ok_and(|mark| mark <= 100.0)
            || skill.contains('/')
    };
    let has_large_skills =
        count(&|line| line.description.skill.iter().any(|skill| !is_mark(skill))) > 0;
    let are_names_first = 2 * count(&|line| line.is_name_first) > lines.len();
    let are_names_single = 2 * count(&|line| !line.name.contains(' ')) > lines.len();
    let numbered = rows.iter().filter(|row| row.is_numbered).count();
    let is_described =
        |line: &Result<Line, String>| line.as_ref().is_ok_and(|line| !line.description.is_empty());
    let is_sign_up = numbered >= 2
        && lines
            .iter()
            .zip(&rows)
            .filter(|(line, row)| !row.is_numbered && is_described(line))
            .count()
            < numbered;
    // Bare names are unranked players, unless they stand above a list in which all say more.
    let first_described = lines.iter().position(is_described).unwrap_or(0);
    let may_have_title = options.ladder.is_none()
        && options.group.is_none()
        && described > first_described
        && lines[first_described..]
            .iter()
            .flatten()
            .all(|line| !line.description.is_empty() || line.name.is_empty());

    let mut listing = Listing::default();
    let (mut has_begun, mut are_reserves) = (false, false);
    for (at, ((Text { number, text }, row), line)) in texts.iter().zip(&rows).zip(lines).enumerate()
    {
        let is_empty = tokens(row.body, vocabulary).is_empty();
        are_reserves |= row.is_reserve && is_empty && !row.is_numbered;
        has_begun |= row.is_numbered;
        if is_empty {
            continue;
        }
        let is_listed = row.is_numbered || row.is_reserve;
        let is_rated = line.as_ref().is_ok_and(|line| line.description.is_rated());
        let has_tier = || tokens(row.body, vocabulary).iter().any(|token| token.is_full_tier());
        let is_in_the_list = is_listed || (has_begun && is_rated);
        let is_around_the_list = is_sign_up && !is_in_the_list && !has_tier();
        let is_title = !is_listed && !has_tier() && is_title(row.body, &line, vocabulary);
        if row.is_sample || is_around_the_list || is_title || is_decoration(row.body, vocabulary) {
            listing.note(NoteKind::NotAPlayer, *number, text);
            continue;
        }
        let line = match line {
            Ok(line) => line,
            Err(cause) => {
                listing.refuse(*number, text, cause);
                continue;
            }
        };
        let reserve = row.is_reserve || are_reserves;
        if at < first_described && may_have_title && !is_listed {
            // The head count, or a blank line below it, tells a title from a player.
            let is_set_apart = texts[first_described].number > number + 1;
            if is_set_apart || described % options.teams == 0 {
                listing.note(NoteKind::NotAPlayer, *number, text);
            } else {
                let cause = say!(vocabulary.language, "title-or-player").to_owned();
                listing.refuse(*number, text, cause);
            }
            continue;
        }
        let expects_more = if is_rated { has_large_skills } else { has_skills && !reserve };
        let is_sentence = line.description.is_empty()
            && ["니다", "세요", "?"].iter().any(|end| text.ends_with(end));
        if line.is_doubtful && expects_more || is_sentence {
            listing.refuse(*number, text, no_skill(vocabulary));
        } else if line.description.keywords.contains(&Keyword::NotComing) {
            listing.entries.retain(|entry| entry.name != line.name);
            listing.note(NoteKind::Absent, *number, text);
        } else {
            if line.is_name_loose
                || are_names_first && !line.is_name_first
                || are_names_single
                    && line.name.contains(' ')
                    && !line.name.contains('#')
                    && !text.contains(',')
            {
                listing.note(NoteKind::LooseName, *number, &line.name);
            }
            line.description
                .remarks
                .iter()
                .for_each(|remark| listing.note(NoteKind::Remark, *number, remark));
            let entry = RosterEntry::described(&line.name, &line.description, *number);
            listing.entries.push(RosterEntry { reserve: reserve || entry.reserve, ..entry });
        }
    }
    listing
}

/// Refuses each player whose remark names another, since it may ask for a partner.
pub(super) fn refuse_remarks_on_others(listing: &mut Listing, vocabulary: &Vocabulary) {
    let names: Vec<String> =
        listing.entries.iter().map(|entry| entry.name.to_lowercase()).collect();
    let mut remarks = std::collections::BTreeMap::<u64, String>::new();
    for (_, line, remark) in listing.noted.iter().filter(|(why, ..)| *why == NoteKind::Remark) {
        remarks.entry(*line).or_default().push_str(remark);
    }
    listing.refuse_entries(|entry| {
        let (remark, own) = (remarks.get(&entry.line?)?, entry.name.to_lowercase());
        let lower = remark.to_lowercase();
        let is_named = |name: &String| {
            lower.split(|letter: char| !letter.is_alphanumeric()).any(|word| {
                word == name
                    || !name.is_ascii() && name.len() > 3 && word.starts_with(name.as_str())
            })
        };
        names
            .iter()
            .any(|name| *name != own && is_named(name))
            .then(|| partner_refusal(remark, vocabulary))
    });
}

pub(super) fn no_skill(vocabulary: &Vocabulary) -> String {
    say!(vocabulary.language, "no-tier-found").to_owned()
}

pub(super) fn is_numbered(text: &str) -> bool {
    after_number(text).is_some()
}

/// A line of a list, without what marks it as one.
struct ListLine<'a> {
    body: &'a str,
    is_numbered: bool,
    is_reserve: bool,
    is_sample: bool,
}

impl<'a> ListLine<'a> {
    fn of(text: &'a str, words: &Words) -> Self {
        let text = ["- ", "* ", "• ", "· "]
            .iter()
            .find_map(|bullet| text.strip_prefix(bullet))
            .unwrap_or(text);
        let plain = Self { body: text, is_numbered: false, is_reserve: false, is_sample: false };
        if let Some(body) = after_number(text) {
            return Self { body, is_numbered: true, ..plain };
        }
        if words.is(Keyword::Reserve, text.trim_matches(|letter: char| !letter.is_alphanumeric())) {
            return Self { body: "", is_reserve: true, ..plain };
        }
        let word_end = text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len());
        let (word, rest) = (key(&text[..word_end]), text[word_end..].trim_start());
        let after_sign =
            rest.strip_prefix(|sign| matches!(narrow(sign), ')' | ':' | '.')).map(str::trim_start);
        match (after_number(rest), after_sign) {
            (Some(body), _) if words.is(Keyword::Reserve, &word) => {
                Self { body, is_numbered: true, is_reserve: true, ..plain }
            }
            (_, Some(body)) if words.is(Keyword::Reserve, &word) => {
                Self { body, is_reserve: true, ..plain }
            }
            (_, Some(_)) => Self { is_sample: words.is(Keyword::Sample, &word), ..plain },
            _ => plain,
        }
    }
}

/// A number with no dot after it may be part of a name, unless such numbers count up from 1.
fn take_bare_numbers(rows: &mut [ListLine<'_>]) {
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
    // `7.5 Ana` starts with a mark.
    let is_fraction = |body: &str| {
        body.split([' ', ',', '/'])
            .next()
            .is_some_and(|word| word.len() == 1 && word.parse::<u8>().is_ok())
    };
    let after_sign = rest
        .strip_prefix(|sign| matches!(narrow(sign), '.' | ')'))
        .filter(|body| (1..=3).contains(&digits) && !is_fraction(body));
    after_sign.or(text.strip_prefix(|letter| matches!(letter, '①'..='⑳'))).map(str::trim_start)
}

/// A line with a word such as `내전` or `Friday`, that describes no player.
fn is_title(text: &str, line: &Result<Line, String>, vocabulary: &Vocabulary) -> bool {
    let lower = text.to_lowercase();
    let has = |title: &String| match title.is_ascii() {
        true => lower
            .replace('-', "")
            .split(|letter: char| !letter.is_alphanumeric())
            .any(|word| word == title),
        false => lower.contains(title.as_str()),
    };
    let is_bare = line.as_ref().is_ok_and(|line| line.description.is_empty());
    let is_significant = || tokens(text, vocabulary).iter().any(|token| token.is_significant());
    let has_title_word = vocabulary.words.list(Keyword::Titles).iter().any(has);
    is_bare && text.ends_with(':')
        || has_title_word
            && (is_bare && !text.ends_with(char::is_numeric) || line.is_err() && !is_significant())
}

/// A rule such as `-----`, laughter, or a header such as `name | tier`.
fn is_decoration(text: &str, vocabulary: &Vocabulary) -> bool {
    let is_rule = text.chars().all(|letter| "-=_~*|:+─━ㅡ ".contains(letter));
    let is_noise = !text.is_ascii()
        && tokens(text, vocabulary).iter().all(|token| token.kind == TokenKind::Noise);
    let fields = |signs: &[char]| {
        let mut fields = text.split(signs).filter(|field| !field.trim().is_empty()).take(2);
        fields.clone().count() == 2 && fields.all(is_heading)
    };
    let is_header = !text.contains(char::is_numeric)
        && (fields(&['/', '／', ',', '|', '\t']) || fields(&[' ']));
    is_rule || is_noise || is_header
}
