//! What words mean in one game: which is a tier and what it is worth, and which is a role.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use evenmatch_terms::{Fault, Name, Points, closest, is_sane, say};
use unicode_normalization::UnicodeNormalization;

use super::translations::MESSAGES;
use super::words::{Game, Keyword, Words, key, visible};
use super::{Language, SplitOptions};
use crate::error::quoted;

const NUMERALS: [&str; 5] = ["i", "ii", "iii", "iv", "v"];
const MAX_LEVEL_BYTES: usize = 160;
/// What a mark such as `8/10` may be out of.
pub(super) const TOP_MARKS: [Points; 4] = [5.0, 10.0, 20.0, 100.0];
const POINTS_A_DIVISION: f64 = 100.0;
/// A number up to this after a tier is a division, never points.
const MOST_DIVISIONS_TYPED: u32 = 9;

#[derive(Clone, Debug)]
pub(super) struct Vocabulary {
    pub(super) name: Name,
    pub(super) game: Game,
    pub(super) words: Arc<Words>,
    pub(super) language: Language,
    /// The seats that the user asked for, if they said.
    pub(super) asked_roles: Option<Vec<Name>>,
    tiers: BTreeMap<String, Name>,
    /// `None` stands for any role.
    roles: BTreeMap<String, Option<Name>>,
}

/// What a skill, as typed, comes to.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Level {
    Unranked,
    Number(Points),
    /// A mark, and what it is out of.
    Mark(Points, Points),
    Tier(Name, Points),
}

/// A role as typed, with its mark: `!` for a first choice, `?` for a disliked one, and `-` before
/// one that is refused.
pub(super) struct RoleChoice {
    /// `None` for any role.
    pub(super) role: Option<Name>,
    pub(super) mark: Option<char>,
}

impl Level {
    pub(super) fn rating(&self) -> Option<Points> {
        match self {
            Self::Unranked => None,
            Self::Number(rating) | Self::Mark(rating, _) | Self::Tier(_, rating) => Some(*rating),
        }
    }
}

impl Vocabulary {
    /// The games that a roster may be in, likeliest first.
    pub(super) fn candidates(options: &SplitOptions) -> Result<Vec<Self>, Fault> {
        let words = Words::with(options.words.as_deref())?;
        let mut games = words.games();
        if let Some(asked) = &options.game {
            let unknown = Fault::at("game", format!("there is no game {}", quoted(asked)));
            let known = games.iter().map(|(name, _)| name.as_str());
            games = vec![words.game(asked).ok_or_else(|| unknown.suggest(asked, known))?];
        }
        let asked_roles = options.roles.as_ref().map(|roles| match &roles[..] {
            [only] => words.game(only).map_or(roles.clone(), |(_, game)| game.roles.clone()),
            _ => roles.iter().map(|role| visible(role).parse().unwrap_or(role.clone())).collect(),
        });
        let mut vocabularies = Vec::new();
        for (name, game) in games {
            let game = if options.tiers.is_empty() {
                game.clone()
            } else {
                game.with_tiers(&options.tiers)?
            };
            vocabularies.push(Self::new(name, game, &words, asked_roles.clone(), options.language));
        }
        vocabularies.sort_by_key(|vocabulary| !vocabulary.has_asked_roles());
        Ok(vocabularies)
    }

    fn new(
        name: &Name,
        game: Game,
        words: &Arc<Words>,
        asked_roles: Option<Vec<Name>>,
        language: Language,
    ) -> Self {
        let mut tiers = BTreeMap::new();
        for tier in game.tiers.keys() {
            tiers
                .extend(spellings(&words.tiers, tier).into_iter().map(|word| (word, tier.clone())));
        }
        tiers.extend(game.tiers.keys().map(|tier| (key(tier), tier.clone())));

        // Later entries win: a role goes by the name that the user gave it.
        let mut roles: BTreeMap<_, _> =
            words.list(Keyword::AnyRole).iter().map(|word| (word.clone(), None)).collect();
        let asked = || asked_roles.iter().flatten();
        for role in game.roles.iter().chain(&game.other_roles).chain(asked()) {
            roles.extend(
                spellings(&words.roles, role).into_iter().map(|word| (word, Some(role.clone()))),
            );
        }
        roles.extend(asked().map(|role| (key(role), Some(role.clone()))));

        Self { name: name.clone(), game, words: words.clone(), language, asked_roles, tiers, roles }
    }

    /// The same game, with these roles in place of its own.
    pub(super) fn with_roles(&self, roles: Vec<Name>) -> Self {
        let mut vocabulary = self.clone();
        vocabulary.roles.retain(|_, role| role.is_none());
        vocabulary.roles.extend(roles.iter().map(|role| (key(role), Some(role.clone()))));
        Self { game: self.game.with_roles(roles), ..vocabulary }
    }

    /// The same roles, with these letter grades as the tiers.
    pub(super) fn with_grades(&self, grades: &BTreeMap<Name, Points>) -> Result<Self, Fault> {
        let mut game = self.game.with_tiers(grades)?;
        game.title = Name::new(say!(self.language, "letter-grades")).ok();
        let tiers = grades.keys().map(|grade| (key(grade), grade.clone())).collect();
        Ok(Self { game, tiers, ..self.clone() })
    }

    /// Every role that a team may have, each once.
    pub(super) fn all_roles(&self) -> Vec<Name> {
        let own = || [&self.game.roles[..], &self.game.other_roles].concat();
        let mut roles = self.asked_roles.clone().unwrap_or_else(own);
        roles.sort();
        roles.dedup();
        roles
    }

    /// Whether some known word starts with this key.
    pub(super) fn continues(&self, start: &str) -> bool {
        fn has<T>(words: &BTreeMap<String, T>, start: &str) -> bool {
            let mut later = words.range::<str, _>((Bound::Included(start), Bound::Unbounded));
            later.next().is_some_and(|(word, _)| word.starts_with(start))
        }
        has(&self.words.keywords, start) || has(&self.tiers, start) || has(&self.roles, start)
    }

    /// Whether the key is a tier of this game or of any other.
    pub(super) fn is_tier(&self, key: &str) -> bool {
        self.tiers.contains_key(key) || self.words.tiers.values().flatten().any(|word| word == key)
    }

    fn has_asked_roles(&self) -> bool {
        let own = || self.game.roles.iter().chain(&self.game.other_roles);
        let is_own =
            |role: &Name| own().any(|own| spellings(&self.words.roles, own).contains(&key(role)));
        self.asked_roles.iter().flatten().all(is_own)
    }

    /// Reads a number, a word for unranked, or a tier with its division and points.
    pub(super) fn level(&self, text: &str) -> Result<Level, String> {
        self.try_level(text).unwrap_or_else(|| Err(self.not_a_level(text)))
    }

    /// `None` if the text does not even look like a level.
    pub(super) fn try_level(&self, text: &str) -> Option<Result<Level, String>> {
        if text.len() > MAX_LEVEL_BYTES {
            return None;
        }
        if let Some(mark) = stars(text) {
            return Some(Ok(mark));
        }
        let plain: String = text.nfkc().flat_map(char::to_lowercase).collect();
        // From the longest start down, so that `grand master` is not cut at `grand`, nor `t1` at `t`.
        let tier = word_ends(&plain)
            .rev()
            .find_map(|end| Some((self.tiers.get(&key(&plain[..end]))?, &plain[end..])));
        let number = self.number(&plain);
        match tier {
            Some((tier, rest)) if rest.is_empty() || number.is_none() => {
                self.within_tier(tier, &plain[..plain.len() - rest.len()], rest)
            }
            _ if self.words.is(Keyword::Unranked, &plain) => Some(Ok(Level::Unranked)),
            _ if self.is_another_games(&plain) => Some(Err(self.not_a_level(text))),
            _ => number.map(Level::Number).or_else(|| self.mark(&plain)).map(Ok),
        }
    }

    /// `Immortal 2` is a tier of Valorant, and never the end of a name and a rating of 2.
    fn is_another_games(&self, plain: &str) -> bool {
        word_ends(plain).any(|end| {
            let (word, rest) = (key(&plain[..end]), plain[end..].trim_start());
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            (1..=3).contains(&digits)
                && word.chars().count() > 1
                && self.words.tiers.values().flatten().any(|known| *known == word)
        })
    }

    /// `8/10`.
    fn mark(&self, plain: &str) -> Option<Level> {
        let (mark, top) = plain.split_once('/')?;
        let (mark, top) = (self.number(mark)?, self.number(top)?);
        (TOP_MARKS.contains(&top) && (0.0..=top).contains(&mark)).then_some(Level::Mark(mark, top))
    }

    pub(super) fn not_a_level(&self, text: &str) -> String {
        let (typed, title) = (quoted(text), self.title());
        let cause = say!(self.language, "not-a-tier", typed, title);
        let word = text.trim_end_matches(|letter: char| !letter.is_alphabetic());
        cause + &self.hint(closest(word, self.game.tiers.keys().map(Name::as_str)))
    }

    pub(super) fn role_choice(&self, text: &str) -> Option<RoleChoice> {
        let (word, mark) =
            text.strip_prefix('-').map_or_else(|| without_mark(text), |word| (word, Some('-')));
        Some(RoleChoice { role: self.roles.get(&key(word))?.clone(), mark })
    }

    pub(super) fn not_a_role(&self, text: &str) -> String {
        let (typed, known) = (quoted(text), self.roles.values().flatten().map(Name::as_str));
        let hint = closest(text, known).map_or_else(
            || say!(self.language, "hint-own-roles").to_owned(),
            |role| self.hint(Some(role)),
        );
        say!(self.language, "not-a-role", typed, hint)
    }

    pub(super) fn title(&self) -> String {
        let korean = self.game.korean_title.as_ref().filter(|_| self.language == Language::Korean);
        let own = || say!(self.language, "own-tier-table").to_owned();
        korean.or(self.game.title.as_ref()).map_or_else(own, Name::to_string)
    }

    /// A role's name for a reader.
    pub(super) fn role_label<'a>(&'a self, role: &'a Name) -> &'a Name {
        self.game
            .korean_roles
            .get(role)
            .filter(|_| self.language == Language::Korean)
            .unwrap_or(role)
    }

    fn hint(&self, word: Option<&str>) -> String {
        word.map(|word| say!(self.language, "hint-did-you-mean", word)).unwrap_or_default()
    }

    /// `1500`, `1,500.5`, `1.5k` or `1500점`.
    fn number(&self, plain: &str) -> Option<Points> {
        if let Some(thousands) =
            plain.strip_suffix('k').and_then(|digits| digits.parse::<f64>().ok())
        {
            return Some((thousands * 1000.0).round()).filter(|number| is_sane(*number));
        }
        let digits = plain.trim_end_matches(char::is_alphabetic);
        let unit = key(&plain[digits.len()..]);
        let (whole, _) = digits.split_once('.').unwrap_or((digits.trim_end(), ""));
        let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
        let number = digits.trim().replace(',', "").parse().ok();
        number.filter(|number| {
            is_sane(*number)
                && is_grouped
                && (unit.is_empty() || self.words.is(Keyword::Points, &unit))
        })
    }

    /// Reads what follows a tier's name: a division, then points, then a word for points.
    fn within_tier(&self, tier: &Name, typed: &str, rest: &str) -> Option<Result<Level, String>> {
        let rest = &rest.replace(',', "").replace(['(', ')'], " ");
        let starts = [0].into_iter().chain(word_ends(rest));
        let pieces = starts
            .zip(word_ends(rest))
            .map(|(start, end)| rest[start..end].trim_matches([' ', '_', '-']));
        let mut pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
        let has_unit = pieces.pop_if(|last| self.words.is(Keyword::Points, last)).is_some();
        let count = |piece: &str| piece.parse::<u16>().ok().map(u32::from);
        let division = |piece: &str| {
            count(piece).or((1..).zip(NUMERALS).find(|(_, n)| *n == piece).map(|(n, _)| n))
        };
        let is_divided = self.game.divisions > 1 && !self.game.undivided.contains(tier);
        let (division, points) = match pieces[..] {
            // In `B 1500` and `다 1520점`, the letter is a name or a role.
            [one]
                if is_divided
                    && typed.trim().chars().count() == 1
                    && count(one).is_some_and(|n| n > 100) =>
            {
                return None;
            }
            [] if !has_unit => (None, 0),
            [one] if has_unit => (None, count(one)?),
            [one]
                if !is_divided
                    && count(one).is_some_and(|n| n == 0 || n > MOST_DIVISIONS_TYPED) =>
            {
                (None, count(one)?)
            }
            [one] => (Some(division(one)?), 0),
            [one, other] => (Some(division(one)?), count(other)?),
            _ => return None,
        };
        let divisions = if is_divided { self.game.divisions } else { 1 };
        if let Some(division) = division.filter(|division| !(1..=divisions).contains(division)) {
            // The tiers' own names are English, so a Korean reader is shown what they typed.
            let tier = if self.language == Language::Korean { typed.trim() } else { tier.as_str() };
            let title = self.title();
            return Some(Err(say!(self.language, "no-such-division", tier, division, title)));
        }
        let Game { tiers, undivided, division_step, counts_up, .. } = &self.game;
        let (middle, points) = (*tiers.get(tier)?, f64::from(points) / POINTS_A_DIVISION);
        let rating = if is_divided {
            let from_middle =
                division.map_or(0.0, |n| f64::from(n) - f64::from(divisions + 1) / 2.0);
            middle
                + division_step
                    * (points.min(1.0) + if *counts_up { from_middle } else { -from_middle })
        } else {
            let floor =
                undivided.iter().filter_map(|tier| tiers.get(tier)).fold(middle, |a, b| a.min(*b));
            middle.max(floor + division_step * points)
        };
        Some(Ok(Level::Tier(tier.clone(), (rating * 1e4).round() / 1e4)))
    }
}

/// `★★★★☆`, or `★★★★`.
pub(super) fn stars(text: &str) -> Option<Level> {
    let (count, full) = (text.chars().take(6).count(), text.trim_end_matches('☆'));
    let is_mark = (1..=5).contains(&count) && full.chars().all(|star| matches!(star, '★' | '⭐'));
    is_mark.then(|| Level::Mark(full.chars().count() as f64, 5.0))
}

/// A word, and the `!` or `?` at its end.
pub(super) fn without_mark(text: &str) -> (&str, Option<char>) {
    let marked = |marks: [char; 2]| Some((text.strip_suffix(marks)?.trim_end(), Some(marks[0])));
    marked(['!', '！'])
        .or(marked(['?', '？']))
        .filter(|(word, _)| !word.is_empty())
        .unwrap_or((text, None))
}

/// The keys of a name and of all its other spellings. A one-letter name of the user's own is only itself.
fn spellings(known: &BTreeMap<Name, Vec<String>>, name: &Name) -> Vec<String> {
    let own = key(name);
    let is_letter = own.len() == 1 && !known.contains_key(name);
    // `mid` is a role's name, and also how football spells another.
    let named = known.iter().find(|(known, _)| key(known) == own).map(|(_, keys)| keys);
    let spelled = || known.values().find(|keys| !is_letter && keys.contains(&own));
    named.or_else(spelled).cloned().unwrap_or(vec![own])
}

/// The places where a run of letters, of digits, or of anything else ends.
fn word_ends(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let kind = |letter: char| (letter.is_alphabetic(), letter.is_ascii_digit());
    text.char_indices().filter_map(move |(at, letter)| {
        let end = at + letter.len_utf8();
        (text[end..].chars().next().map(kind) != Some(kind(letter))).then_some(end)
    })
}
