//! Reads one pasted line: a name, then a skill and roles.
//!
//! Names hold spaces and even role words, so the name ends where the rest of the line reads as
//! nothing but skills and roles. Where that is true of two places, a separator decides.

use super::dialect::{Dialect, Level, without_mark};
use super::say::say;
use super::tokens::{Gap, Token, tokens};
use super::words::key;
use super::{Entry, Skill};
use crate::error::quoted;

const MAX_LINE_CHARS: usize = 400;
const MAX_WORDS: usize = 40;
/// As in `grand master 1 600 LP`.
const MOST_WORDS_A_SKILL: usize = 5;
/// In a list of one tier for each role: "I do not play this one".
const REFUSAL: &str = "x";

pub(super) struct Reading {
    pub(super) entry: Entry,
    /// The name may hold a mistyped tier: no skill follows it, or only what could be its end.
    pub(super) is_doubtful: bool,
    /// 1 if the second field can only be a peak tier, and -1 if it can only be a role.
    pub(super) vote_for_peaks: i32,
}

/// With `has_peaks`, the `M` of `name/P/M/AD` is a peak tier, not a role.
pub(super) fn read(text: &str, dialect: &Dialect, has_peaks: bool) -> Result<Reading, String> {
    let mut tokens = if text.chars().count() > MAX_LINE_CHARS { Vec::new() } else { tokens(text) };
    if tokens.is_empty()
        || tokens.len() > MAX_WORDS
        || !text.contains(char::is_alphanumeric) && text.is_ascii()
    {
        return Err(say!(
            dialect.language,
            "expected a name, a tier and roles",
            "이름, 티어, 포지션 순서로 적어 주세요"
        ));
    }
    // A name in quotes is one word, whatever it holds.
    if let Some(length) = text.strip_prefix('"').and_then(|rest| rest.find('"')) {
        tokens.retain(|token| token.place.start > length + 1);
        tokens.insert(0, Token { place: 0..length + 2, gap: Gap::Space });
    }
    let mut line = Line { text, tokens, skills: Vec::new(), dialect, has_peaks };
    line.skills = (0..line.tokens.len()).map(|at| line.skill_at(at)).collect();
    line.reading()
}

struct Line<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// The longest skill that starts at each word.
    skills: Vec<Option<Span<'a>>>,
    dialect: &'a Dialect,
    has_peaks: bool,
}

struct Span<'a> {
    /// The word after it.
    end: usize,
    text: &'a str,
    mark: Option<char>,
    level: Result<Level, String>,
}

impl Span<'_> {
    /// A division such as `2`, or points such as `45 LP`.
    fn could_end_a_tier(&self) -> bool {
        let has_unit = self.text.ends_with(char::is_alphabetic);
        matches!(self.level, Ok(Level::Number(number)) if number < 10.0 || has_unit && number < 1000.0)
    }
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Skill(&'a Span<'a>),
    Role(&'a str),
}

impl<'a> Line<'a> {
    fn reading(&self) -> Result<Reading, String> {
        // `Gold 2` alone is a tier that lost its name. `G2`, or `Gold 1500`, may well be a player.
        let is_whole = |span: &Span| {
            span.end == self.tokens.len() && matches!(span.level, Ok(Level::Tier(..)))
        };
        if self.skills[0].iter().any(is_whole)
            && self.text.len() > 3
            && self.text.matches(char::is_numeric).count() == 1
        {
            return self.ending_name_at(0);
        }
        self.with_skill().map_or_else(|| self.without_skill(), Ok)
    }

    /// Tries the places where the name may end, likeliest first.
    fn with_skill(&self) -> Option<Reading> {
        let field_end = self.first_after(Gap::Slash);
        let rated =
            |at: usize| self.ending_name_at(at).ok().filter(|reading| reading.entry.is_rated());
        let within_field = |is_apt: &dyn Fn(usize) -> bool| {
            (1..field_end).filter(|&at| is_apt(at)).find_map(rated)
        };
        let is_plain = |at: usize| !self.is_letter(at) && !self.follows_a_tier(at);
        let has_fields = field_end < self.tokens.len();

        // The comma ends the name in `Solid Gold, Plat 2` and `AC/DC, 1500`, but not in `Ana Gold 2, M`.
        let comma = Some(self.first_after(Gap::Comma)).filter(|&at| {
            at < self.tokens.len()
                && !self.is_letter(at)
                && (field_end..at).all(|at| self.skills[at].is_none() || self.is_letter(at))
        });
        comma
            .and_then(rated)
            .or_else(|| within_field(&|at| has_fields && is_plain(at) && self.is_telling(at)))
            .or_else(|| rated(field_end))
            .or_else(|| within_field(&is_plain))
            .or_else(|| within_field(&|at| self.is_letter(at) && !self.follows_a_number(at)))
    }

    /// A name and perhaps roles, or else the reason why the line has no reading.
    fn without_skill(&self) -> Result<Reading, String> {
        let (field_end, count) = (self.first_after(Gap::Slash), self.tokens.len());
        let has_division = |&at: &usize| {
            self.is_telling(at)
                && self.skills[at]
                    .iter()
                    .any(|span| span.text.ends_with(char::is_numeric) || span.end > at + 1)
        };
        if let Some(at) = (1..field_end).find(has_division) {
            self.ending_name_at(at)?;
        }
        let is_fenced = self
            .tokens
            .get(field_end)
            .map_or(self.text.ends_with([',', '/']), |next| next.gap == Gap::Comma);
        let roles_start =
            (1..field_end).find(|&at| !is_fenced && (at..count).all(|at| self.is_role(at)));
        let name_end = roles_start.unwrap_or(field_end);
        let is_doubtful = name_end > 1
            && !self.text.ends_with([',', '/'])
            && !self.word(name_end - 1).contains('#')
            && (!is_fenced || self.word(name_end - 1).ends_with(char::is_numeric));
        Ok(Reading { is_doubtful, ..self.ending_name_at(name_end)? })
    }

    /// The first word after a separator that is at least so strong, or else the line's end.
    fn first_after(&self, gap: Gap) -> usize {
        (1..self.tokens.len()).find(|&at| self.tokens[at].gap >= gap).unwrap_or(self.tokens.len())
    }

    /// The reading in which `start` is the first word after the name.
    fn ending_name_at(&self, start: usize) -> Result<Reading, String> {
        let items = self.items(start)?;
        let name =
            &self.text[..self.tokens.get(start).map_or(self.text.len(), |token| token.place.start)];
        let name = name.trim_end_matches([
            ' ', '\t', ',', '，', '/', '／', ';', ':', '：', '|', '=', '(', '（', '[',
        ]);
        let name = [" -", " –", " —"]
            .iter()
            .fold(name, |name, dash| name.strip_suffix(dash).unwrap_or(name));
        let name = name.trim_start_matches(['|', ' ']);
        let mut entry = Entry::named(
            name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name),
        );
        self.fill(&mut entry, &items)?;
        let vote_for_peaks = match items[..] {
            [Item::Skill(_), Item::Skill(peak), ..] => {
                i32::from(self.dialect.wish(peak.text).is_none())
            }
            [Item::Skill(_), Item::Role(role), ..] => {
                -i32::from(self.dialect.try_level(role).is_none())
            }
            _ => 0,
        };
        let is_doubtful = start > 1
            && matches!(items[..], [Item::Skill(span), ..] if span.could_end_a_tier())
            && self.tokens[start].gap == Gap::Space;
        Ok(Reading { entry, is_doubtful, vote_for_peaks })
    }

    fn items(&self, mut at: usize) -> Result<Vec<Item<'_>>, String> {
        let mut items = Vec::new();
        while at < self.tokens.len() {
            let word = self.word(at);
            let is_blank_last_role = word == "-"
                && at + 1 == self.tokens.len()
                && matches!(items[..], [Item::Skill(_), .., Item::Role(_)]);
            match &self.skills[at] {
                _ if is_blank_last_role => at += 1,
                Some(span)
                    if !self.is_role(at)
                        || span.end > at + 1 && span.level.is_ok()
                        || self.is_a_tiers_place(at, span, &items) =>
                {
                    span.level.clone()?;
                    items.push(Item::Skill(span));
                    at = span.end;
                }
                _ if self.is_role(at) => {
                    items.push(Item::Role(word));
                    at += 1;
                }
                _ if items.is_empty() => return self.dialect.level(word).map(|_| items),
                _ => {
                    items.extend(self.dialect.roles_in(word)?.into_iter().map(Item::Role));
                    at += 1;
                }
            }
        }
        Ok(items)
    }

    /// Whether a word such as `M` or `S`, which is both a tier and a role, stands where a tier does.
    fn is_a_tiers_place(&self, at: usize, span: &Span, before: &[Item]) -> bool {
        let rating = |span: &Span| span.level.as_ref().ok().and_then(Level::rating);
        let tier = |span: &Span| match &span.level {
            Ok(Level::Tier(tier, _)) => self.dialect.game.tiers.get(tier).copied(),
            _ => rating(span),
        };
        match before {
            [] => true,
            [Item::Skill(current)] if !matches!(current.level, Ok(Level::Number(_))) => {
                let is_in_fields = self.tokens[at].gap > Gap::Space && span.end < self.tokens.len();
                self.has_peaks
                    && is_in_fields
                    && (self.dialect.game.tier_per_role || tier(span) >= tier(current))
            }
            [Item::Skill(_), Item::Skill(_)] => self.dialect.game.tier_per_role,
            _ => before.iter().all(|item| matches!(item, Item::Role(_))),
        }
    }

    fn fill(&self, entry: &mut Entry, items: &[Item]) -> Result<(), String> {
        let skill = |span: &Span| match span.level {
            Ok(Level::Number(number)) => Skill::Number(number),
            _ => Skill::Text(span.text.into()),
        };
        let spans: Vec<&Span> = items
            .iter()
            .filter_map(|item| if let Item::Skill(span) = item { Some(*span) } else { None })
            .collect();
        entry.roles = items
            .iter()
            .filter_map(
                |item| if let Item::Role(role) = item { Some(role.to_string()) } else { None },
            )
            .collect();
        let mut game_roles = self.dialect.game.roles.clone();
        game_roles.dedup();
        let is_tier = |span: &Span| !matches!(span.level, Ok(Level::Number(_)));
        let is_bare = |span: &&Span| span.mark.is_none() && key(span.text) != REFUSAL;
        let is_pair = |pair: &[Item]| {
            matches!(pair, [Item::Role(_), Item::Skill(_)] | [Item::Skill(_), Item::Role(_)])
        };
        match spans[..] {
            [] => {}
            [only] if is_bare(&only) => entry.rating = Some(skill(only)),
            [_, _, ..] if items.chunks(2).all(is_pair) && spans.iter().all(is_bare) => {
                let roles = entry.roles.iter().map(|role| without_mark(role).0.to_owned());
                entry.role_ratings = roles.zip(spans.into_iter().map(skill)).collect();
            }
            _ if self.dialect.game.tier_per_role
                && spans.len() == game_roles.len()
                && entry.roles.is_empty() =>
            {
                let played: Vec<_> = game_roles
                    .iter()
                    .zip(spans)
                    .filter(|(_, span)| key(span.text) != REFUSAL)
                    .collect();
                let takes_any = played.len() == game_roles.len();
                entry.roles.extend(takes_any.then(|| "any".into()));
                for (role, span) in played {
                    entry.role_ratings.insert(role.to_string(), skill(span));
                    if span.mark.is_some() || !takes_any {
                        entry.roles.push(role.chars().chain(span.mark).collect());
                    }
                }
            }
            [current, peak]
                if is_tier(current)
                    && is_tier(peak)
                    && spans.iter().all(is_bare)
                    && !self.dialect.game.tier_per_role =>
            {
                entry.rating = Some(skill(current));
            }
            _ => {
                let typed =
                    quoted(&spans.iter().map(|span| span.text).collect::<Vec<_>>().join(" "));
                return Err(say!(
                    self.dialect.language,
                    "it is not clear which skill {typed} means",
                    "{typed}: 어느 것이 실력인지 알 수 없습니다"
                ));
            }
        }
        Ok(())
    }

    fn skill_at(&self, at: usize) -> Option<Span<'a>> {
        let following = self.tokens[at + 1..].iter().take(MOST_WORDS_A_SKILL - 1);
        let longest = at + 1 + following.take_while(|token| token.gap == Gap::Space).count();
        (at + 1..=longest).rev().find_map(|end| {
            let (text, mark) = without_mark(
                &self.text[self.tokens[at].place.start..self.tokens[end - 1].place.end],
            );
            let refusal = (self.dialect.game.tier_per_role && key(text) == REFUSAL)
                .then_some(Ok(Level::Unranked));
            Some(Span { end, text, mark, level: self.dialect.try_level(text).or(refusal)? })
        })
    }

    fn word(&self, at: usize) -> &'a str {
        &self.text[self.tokens[at].place.clone()]
    }

    fn is_role(&self, at: usize) -> bool {
        self.dialect.wish(self.word(at)).is_some()
    }

    /// A tier or a large number. A small one is as likely part of a name.
    fn is_telling(&self, at: usize) -> bool {
        self.skills[at]
            .as_ref()
            .is_some_and(|span| !matches!(span.level, Ok(Level::Number(..100.0))))
    }

    /// One letter alone is as likely the end of a name, or a role, as it is a tier.
    fn is_letter(&self, at: usize) -> bool {
        let text = self.skills[at].as_ref().map_or(self.word(at), |span| span.text);
        text.chars().count() == 1 && text.starts_with(char::is_alphabetic)
    }

    /// The `9` of `Ana Gold 9` is a wrong division, not the rating of one `Ana Gold`.
    fn follows_a_tier(&self, at: usize) -> bool {
        (1..at).any(|before| {
            self.skills[before].as_ref().is_some_and(|span| {
                span.end > at || matches!(span.level, Err(_) | Ok(Level::Number(1000.0..)))
            })
        })
    }

    /// The `M` of `Ana Glod2 M` is a role after a mistyped tier, not the tier of one `Ana Glod2`.
    fn follows_a_number(&self, at: usize) -> bool {
        at > 1
            && self.is_role(at)
            && self.word(at - 1).ends_with(char::is_numeric)
            && !self.word(at - 1).contains('#')
    }
}
