//! Reads one line: a name, a skill and roles, in any order.
//!
//! The name is the one run of unknown words, and all else must describe the player. A known word
//! joins the name only where it cannot be meant otherwise, as in `정글 차이 골드2 정글`.

use std::ops::Range;

use evenmatch_terms::say;

use super::description::{Description, MAX_LINE_CHARS, is_age, partner_refusal};
use super::dialect::Dialect;
use super::terms::{Gap, Kind, Term, terms, unglued};
use super::translations::MESSAGES;
use super::words::Cue;
use crate::error::quoted;

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// Empty if the line has none.
    pub(super) name: String,
    pub(super) description: Description,
    /// Nothing but the name's place says where it starts or ends, so it is shown to the user.
    pub(super) is_name_loose: bool,
    pub(super) is_name_first: bool,
    /// The name may hold a mistyped tier: no skill follows it, or only what could be a tier's end.
    pub(super) is_doubtful: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) dialect: &'a Dialect,
    /// The second field of the list's lines is a peak tier.
    pub(super) has_peaks: bool,
    /// The line is someone's message, so it needs no name.
    pub(super) has_sender: bool,
}

pub(super) fn read(text: &str, setting: Setting<'_>) -> Result<Line, String> {
    let dialect = setting.dialect;
    if text.chars().count() > MAX_LINE_CHARS
        || text.is_ascii() && !text.contains(char::is_alphanumeric)
    {
        return Err(say!(dialect.language, "expected-player").to_owned());
    }
    // A name in quotes is one word, whatever it holds.
    if let Some((name, rest)) = text.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        let description = Description::of(terms(rest, dialect), dialect, setting.has_peaks)?;
        return Ok(Line { name: name.into(), description, is_name_first: true, ..Line::default() });
    }
    let mut terms = terms(text, dialect);
    // With no other name in the line, `B 3` is someone called B, and not Bronze 3.
    if let Some((name, mark)) = text.split_once(' ')
        && !setting.has_sender
        && mark.starts_with(char::is_numeric)
        && terms.iter().all(|term| term.kind != Kind::Unknown)
        && name.len() == 1
        && name.starts_with(char::is_alphabetic)
    {
        return read(&format!("\"{name}\" {mark}"), setting);
    }
    part_name_from_tier(text, &mut terms, dialect);
    let name = match unknown_run(&terms, dialect)? {
        Some(run) => widened(run, &terms),
        None if setting.has_sender => 0..0,
        None => known_word_as_name(&terms, dialect),
    };
    let rest = [&terms[..name.start], &terms[name.end..]].concat();
    let description = Description::of(rest, dialect, setting.has_peaks)?;
    let (Some(first), Some(last)) = (terms[name.clone()].first(), terms[name.clone()].last())
    else {
        return Ok(Line { description, ..Line::default() });
    };

    let next = terms.get(name.end);
    let is_fenced = next.map_or(text.ends_with([',', '/']), |next| next.gap > Gap::Bracket);
    let typed = balanced(text, first.place.start..last.place.end);
    let has_words = typed.contains(' ') && !last.text.contains('#');
    let is_tail = |term: &Term| {
        let has_unit = term.text.ends_with(char::is_alphabetic);
        term.number().is_some_and(|number| number < 10.0 || has_unit && number < 1000.0)
    };
    let ends_in_digit =
        typed.trim_end_matches(')').ends_with(char::is_numeric) && !typed.contains('#');
    let is_doubtful = match description.is_rated() {
        true => {
            has_words
                && !is_fenced
                && next.is_some_and(|next| is_tail(next) || ends_in_digit && next.is_letter())
        }
        false if ends_in_digit => has_words || !typed.is_ascii(),
        false => has_words && !is_fenced,
    };
    let is_name_first = !terms[..name.start].iter().any(|term| term.is_skill() || term.is_role());
    // `철수미드` may be a name and a role.
    let ends_in_role = typed.char_indices().skip(2).any(|(at, _)| {
        !typed[at..].is_ascii()
            && typed.len() - at > 3
            && dialect.wish(&typed[at..]).is_some_and(|wish| wish.role.is_some())
    });
    // A tag shows where a name ends, but not where it starts.
    let has_words_before_tag =
        typed.split_once('#').is_some_and(|(before, _)| before.trim_end().contains(' '));
    let is_name_loose = ends_in_role
        || (has_words || has_words_before_tag)
            && (!is_fenced || terms[name].iter().any(|term| term.kind != Kind::Unknown));
    let name = typed.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    Ok(Line { name, description, is_name_loose, is_name_first, is_doubtful })
}

/// In a line with no skill of today, looks for one that is run into the name.
///
/// The name need not be the last unknown word: a phrase that starts inside it, as in
/// `민수골2상관 없음`, leaves its own end unknown.
fn part_name_from_tier<'a>(text: &'a str, terms: &mut Vec<Term<'a>>, dialect: &Dialect) {
    let skills = terms.iter().filter(|term| term.is_skill() && term.is_telling()).count();
    let past = terms.iter().filter(|term| term.kind == Kind::Cue(Cue::Past)).count();
    if skills > past {
        return;
    }
    let mut unknown = terms.iter().enumerate().filter(|(_, term)| term.kind == Kind::Unknown);
    if let Some((at, pieces)) =
        unknown.find_map(|(at, word)| Some((at, unglued(text, word, dialect)?)))
    {
        let end = pieces.last().map_or(0, |piece| piece.place.end);
        let covered = at..terms.partition_point(|term| term.place.start < end);
        terms.splice(covered, pieces);
    }
}

/// From the first unknown word to the last, if that can be one name.
fn unknown_run(terms: &[Term<'_>], dialect: &Dialect) -> Result<Option<Range<usize>>, String> {
    let is_unknown = |term: &Term| term.kind == Kind::Unknown;
    let (Some(first), Some(last)) =
        (terms.iter().position(is_unknown), terms.iter().rposition(is_unknown))
    else {
        return Ok(None);
    };
    // A tagged name may hold a tier's or a role's word, if it has a field to itself.
    let is_tagged = terms[last].text.contains('#')
        && terms.get(last + 1).is_some_and(|next| next.gap > Gap::Bracket);
    // `AC/DC, 1500` has a slash in its name.
    let has_commas = terms.get(last + 1).is_some_and(|next| next.gap == Gap::Comma);
    let parts = |term: &Term| {
        term.gap == Gap::Comma
            || term.gap == Gap::Slash && !has_commas
            || term.is_full_tier()
            || term.is_telling() && !is_tagged
    };
    let Some(end) = (first + 1..=last).find(|&at| parts(&terms[at])) else {
        return Ok(Some(first..last + 1));
    };
    if let Some(cue) = terms.iter().find(|term| term.kind == Kind::Cue(Cue::Partner)) {
        return Err(partner_refusal(cue.text, dialect));
    }
    let stray = (end..=last).find(|&at| is_unknown(&terms[at])).unwrap_or(last);
    let skills = |terms: &[Term]| terms.iter().filter(|term| term.is_full_tier()).count();
    Err(if skills(&terms[..stray]) > 0 && skills(&terms[stray..]) > 0 {
        let word = quoted(terms[stray].text);
        say!(dialect.language, "word-may-be-player", word)
    } else if terms[..stray].iter().any(Term::is_skill) {
        dialect.not_a_role(terms[stray].text)
    } else {
        dialect.not_a_level(terms[stray].text)
    })
}

/// The run with the known words on either side that belong to the name.
fn widened(mut name: Range<usize>, terms: &[Term<'_>]) -> Range<usize> {
    let is_sure_skill = |term: &Term| matches!(term.kind, Kind::Skill(_)) && !term.is_letter();
    let is_latin = terms[name.clone()].iter().any(|term| term.text.is_ascii());
    while let Some(next) = terms.get(name.end).filter(|next| next.gap <= Gap::Bracket) {
        let later = &terms[name.end + 1..];
        let is_spaced = next.gap == Gap::Space;
        let belongs = match next.kind {
            Kind::Aside => !later.is_empty() && !next.text.starts_with(char::is_numeric),
            // `Player 1 1500`, but not the year of birth in `민수 97 골2`.
            _ if next.number().is_some() => {
                let is_year = !is_latin && is_age(next) && !next.text.starts_with(['1', '2']);
                is_spaced
                    && next.text.len() <= 3
                    && !is_year
                    && later.iter().any(|term| term.is_skill() && (term.kind != Kind::Role))
                    && !later
                        .first()
                        .is_some_and(|term| term.gap == Gap::Space && !is_sure_skill(term))
            }
            // `Big D Gold 2`
            _ if next.is_letter() => {
                is_spaced && is_latin && next.text.is_ascii() && later.iter().any(is_sure_skill)
            }
            // The dot of `Ana B. 1500`.
            Kind::Noise => next.gap == Gap::None,
            // `Solid Gold, Plat 2`
            Kind::Skill(_) => {
                is_spaced
                    && is_latin
                    && next.text.chars().all(|letter| letter.is_ascii_alphabetic())
                    && later.first().is_some_and(|term| {
                        term.gap == Gap::Comma && term.is_telling() && term.is_skill()
                    })
            }
            _ => false,
        };
        if !belongs {
            break;
        }
        name.end += 1;
    }

    let (before, after) = (&terms[..name.start], &terms[name.end..]);
    let is_fenced = after.first().is_some_and(|next| next.gap > Gap::Bracket);
    let belongs = |term: &Term| match term.kind {
        Kind::Aside => true,
        Kind::Noise => false,
        Kind::Role => is_fenced || after.iter().any(|term| term.kind == Kind::Role),
        Kind::Cue(Cue::NameLabels | Cue::Past | Cue::Reserve) => false,
        Kind::Cue(_) => term.text.is_ascii() && before.len() == 1,
        _ if is_age(term) && !is_latin => false,
        _ => (!term.is_full_tier() || term.text.len() == 2) && after.iter().any(is_sure_skill),
    };
    let is_one_field = terms[..=name.start].iter().skip(1).all(|term| term.gap <= Gap::Bracket);
    if is_one_field && before.iter().all(belongs) { 0..name.end } else { name }
}

/// With no unknown word, the name is a known one that the description can do without.
fn known_word_as_name(terms: &[Term<'_>], dialect: &Dialect) -> Range<usize> {
    let word_at = |start: usize| {
        start
            ..start + 1 + terms[start + 1..].iter().take_while(|term| term.gap == Gap::None).count()
    };
    let is_spare = |word: &Range<usize>| {
        let (term, rest) = (&terms[word.start], &terms[word.end..]);
        match term.kind {
            _ if dialect.words.is(Cue::AlsoNames, term.text) => true,
            Kind::Cue(Cue::NameLabels) => false,
            _ if word.start > 0 => false,
            Kind::Role => {
                term.is_letter() && term.text.is_ascii()
                    || term.text.len() == 2
                    || rest.iter().any(Term::is_role)
            }
            Kind::Skill(_) | Kind::SkillOrRole(_) if term.text.len() > 2 && !term.is_letter() => {
                !term.is_full_tier() && rest.iter().any(Term::is_skill)
            }
            _ => true,
        }
    };
    let starts = (0..terms.len()).filter(|&at| terms[at].gap > Gap::None);
    starts.map(word_at).find(is_spare).unwrap_or(0..0)
}

/// The text in this place, with the brackets that close what it opens, as in `=cmd()` or `<b>A</b>`.
fn balanced(text: &str, mut place: Range<usize>) -> &str {
    if text[place.end..].starts_with("()") {
        place.end += 2;
    }
    for (open, close) in [('(', ')'), ('[', ']'), ('<', '>')] {
        let count = |sign| text[place.clone()].matches(sign).count();
        let (opened, closed) = (count(open), count(close));
        place.end += usize::from(opened > closed && text[place.end..].starts_with(close));
        place.start -= usize::from(closed > opened && text[..place.start].ends_with(open));
    }
    &text[place]
}
