//! Cuts a line into tokens: skills, roles, words that qualify them, and words that are unknown.
//!
//! Every letter of the line ends up in one token, or in the gap before one. Korean runs words
//! together, as in `골2미드요`, so a word is known only if known pieces cover all of it.

use std::ops::Range;

use super::vocabulary::{Level, Vocabulary, stars};
use super::words::{Keyword, key, narrow};

/// As in ` iii 1,200 points`.
const MOST_LETTERS_AFTER_A_TIER: usize = 20;
const MOST_LETTERS_A_WORD: usize = 40;
/// Laughter, tears and the like, which Korean types with bare letters.
const EMOTICONS: &str = "ㅋㅎㅠㅜㄱㄷㅇ";

/// What stands before a token, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    Bracket,
    /// A slash, ampersand, plus or the like.
    Slash,
    /// A comma, tab, semicolon, colon, bar, equals sign or spaced dash.
    Comma,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind {
    /// A tier or a number, or the reason why this game has no such tier.
    Skill(Result<Level, String>),
    Role,
    /// A word such as `M`, which is Master or mid by its place.
    SkillOrRole(Level),
    Keyword(Keyword),
    /// Emoji, laughter and punctuation.
    Noise,
    /// Brackets around words that say nothing of skills, roles or partners.
    Aside,
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) place: Range<usize>,
    pub(super) gap: Gap,
    pub(super) kind: TokenKind,
    /// The `!` or `?` after it.
    pub(super) mark: Option<char>,
}

impl Token<'_> {
    pub(super) fn is_skill(&self) -> bool {
        matches!(self.kind, TokenKind::Skill(_) | TokenKind::SkillOrRole(_))
    }

    pub(super) fn is_role(&self) -> bool {
        matches!(self.kind, TokenKind::Role | TokenKind::SkillOrRole(_))
    }

    pub(super) fn level(&self) -> Option<&Level> {
        match &self.kind {
            TokenKind::Skill(Ok(level)) | TokenKind::SkillOrRole(level) => Some(level),
            _ => None,
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        if let Some(Level::Number(number)) = self.level() { Some(*number) } else { None }
    }

    pub(super) fn is_letter(&self) -> bool {
        self.text.chars().count() == 1 && self.text.starts_with(char::is_alphabetic)
    }

    /// A tier with its division or points, as no ordinary word is.
    pub(super) fn is_full_tier(&self) -> bool {
        self.is_skill()
            && !self.text.starts_with(char::is_numeric)
            && self.text.contains(|letter: char| letter.is_numeric() || letter == ' ')
    }

    /// Whether it could change the teams, and is unlikely to be in a name or small talk by chance.
    pub(super) fn is_significant(&self) -> bool {
        match self.kind {
            TokenKind::Keyword(keyword) => {
                matches!(keyword, Keyword::Partner | Keyword::NotComing | Keyword::Reserve)
            }
            TokenKind::Noise | TokenKind::Aside | TokenKind::Unknown => false,
            _ => {
                (!self.is_letter() || self.kind == TokenKind::Role && !self.text.is_ascii())
                    && self.text != "-"
                    && self.number().is_none_or(|number| number >= 100.0)
            }
        }
    }
}

pub(super) fn tokens<'a>(line: &'a str, vocabulary: &Vocabulary) -> Vec<Token<'a>> {
    let mut lexer = Lexer { line, vocabulary, dead_ends: vec![false; line.len() + 1] };
    let (mut tokens, mut at, mut gap) = (Vec::new(), 0, Gap::Space);
    while let Some(letter) = line[at..].chars().next() {
        if let Some(piece) = emoji_or_stars(line, at) {
            at = piece.place.end;
            tokens.push(Token { gap: std::mem::replace(&mut gap, Gap::Space), ..piece });
            continue;
        }
        if let Some(wider) = gap_at(line, at) {
            (at, gap) = (at + letter.len_utf8(), gap.max(wider));
            continue;
        }
        let first = tokens.len();
        let unknown = || vec![token(line, at..word_end(line, at), TokenKind::Unknown)];
        tokens.extend(lexer.word(at).unwrap_or_else(unknown));
        tokens[first].gap = gap;
        (at, gap) = (tokens[tokens.len() - 1].place.end, Gap::None);
    }
    with_asides(line, tokens)
}

/// Parts a name from the tier that is run into it, as in `민수골2`. The pieces may reach past the
/// word, as in `민수골드 2`.
pub(super) fn split_name_from_tier<'a>(
    line: &'a str,
    word: &Token<'a>,
    vocabulary: &Vocabulary,
) -> Option<Vec<Token<'a>>> {
    let mut lexer = Lexer { line, vocabulary, dead_ends: vec![false; line.len() + 1] };
    let mut cuts = word.text.char_indices().skip(2).take(MOST_LETTERS_A_WORD);
    cuts.find_map(|(length, letter)| {
        let (start, at) = (word.place.start, word.place.start + length);
        let is_cut = !word.text[..length].contains('#')
            && (may_cut(line, at) || letter.is_ascii_uppercase());
        let rest = lexer.word(at).filter(|_| is_cut)?;
        let is_tier = |token: &Token| {
            matches!(token.level(), Some(Level::Tier(..)))
                && token.text.len() > 3
                && (token.is_full_tier() || !token.text.is_ascii())
        };
        let name = Token { gap: word.gap, ..token(line, start..at, TokenKind::Unknown) };
        (rest[0].is_significant() && rest.iter().any(is_tier)).then(|| [vec![name], rest].concat())
    })
}

struct Lexer<'a, 'd> {
    line: &'a str,
    vocabulary: &'d Vocabulary,
    /// The places inside words from which no known pieces reach the word's end.
    dead_ends: Vec<bool>,
}

impl<'a> Lexer<'a, '_> {
    /// The pieces of the word that starts here. Names such as `다은` and `주은` are made of small
    /// pieces too, so several pieces count only if one is more than a letter or a filler.
    fn word(&mut self, at: usize) -> Option<Vec<Token<'a>>> {
        let pieces = self.pieces(at, true)?;
        let words = || pieces.iter().filter(|piece| piece.kind != TokenKind::Noise);
        let is_substantial = |piece: &Token| !piece.is_letter() || piece.kind == TokenKind::Role;
        let has_skill_or_role = words().any(|piece| piece.is_skill() || piece.is_role());
        let starts_as_a_name = matches!(&pieces[..], [first, second, ..]
            if [first, second].iter().all(|piece| piece.is_letter() && piece.kind != TokenKind::Role && piece.kind != TokenKind::Noise));
        let is_sound = words().count() <= 1
            || !starts_as_a_name
                && words().any(is_substantial)
                && (has_skill_or_role || !self.line[at..].is_ascii());
        is_sound.then_some(pieces)
    }

    fn pieces(&mut self, at: usize, is_first: bool) -> Option<Vec<Token<'a>>> {
        if !is_first && self.dead_ends[at] {
            return None;
        }
        for (end, kind) in self.candidates(at, is_first).into_iter().rev() {
            let mut piece = token(self.line, at..end, kind);
            if is_word_end(self.line, end) {
                return Some(vec![piece]);
            }
            // `G2`, `M3` and `top5` are no run of pieces, and `Sin` is not `S` and `in`.
            let next = self.line[end..].chars().next().filter(char::is_ascii_alphanumeric);
            if next.is_some() && piece.text.ends_with(|last: char| last.is_ascii_alphanumeric()) {
                continue;
            }
            let Some(rest) = self.pieces(end, false) else { continue };
            piece.mark = match key(rest[0].text).as_str() {
                "!" => Some('!'),
                "?" => Some('?'),
                _ => None,
            };
            return Some([vec![piece], rest].concat());
        }
        self.dead_ends[at] |= !is_first;
        None
    }

    /// Each known piece that starts here, with its end, shortest first.
    fn candidates(&self, at: usize, is_first: bool) -> Vec<(usize, TokenKind)> {
        let (line, vocabulary) = (self.line, self.vocabulary);
        let rest = &line[at..];
        let mut found = Vec::new();
        let is_noise = |&(length, letter): &(usize, char)| {
            (!letter.is_alphanumeric() || EMOTICONS.contains(letter))
                && !matches!(letter, '#' | '❌' | '🚫')
                && gap_at(line, at + length).is_none()
        };
        let noise = rest.char_indices().take_while(is_noise).last();
        let noise = noise.map(|(length, letter)| at + length + letter.len_utf8());
        found.extend(noise.map(|end| (end, TokenKind::Noise)));
        let digits = rest.strip_prefix('-').filter(|_| is_first).unwrap_or(rest);
        if digits.starts_with(|letter| narrow(letter).is_ascii_digit()) {
            found.extend(self.levels(at, at).filter(|(end, _)| is_first || end - at > 2));
            let unit = digits.trim_start_matches(char::is_numeric);
            let ages =
                vocabulary.words.list(Keyword::Age).iter().filter(|age| unit.starts_with(*age));
            found.extend(ages.map(|age| (line.len() - unit.len() + age.len(), TokenKind::Aside)));
        }
        let mut word = String::new();
        for (length, letter) in rest.char_indices().take(MOST_LETTERS_A_WORD) {
            let end = at + length + letter.len_utf8();
            word += &key(&line[at + length..end]);
            if letter == '\t' || !vocabulary.continues(&word) {
                break;
            }
            let is_two_letters = word.len() < 3 && line[at..end].contains(' ');
            if letter == ' ' || is_two_letters || !may_cut(line, end) {
                continue;
            }
            found.extend(self.kind_of(&line[at..end], &word, is_first).map(|kind| (end, kind)));
            if vocabulary.is_tier(&word) {
                found.extend(self.levels(at, end));
            }
        }
        found.sort_by_key(|(end, _)| *end);
        found
    }

    fn kind_of(&self, text: &str, word: &str, is_first: bool) -> Option<TokenKind> {
        let vocabulary = self.vocabulary;
        let keywords = vocabulary.words.keywords.get(word).map_or(&[][..], Vec::as_slice);
        let keyword = keywords
            .iter()
            .find(|keyword| (Keyword::NameLabels..=Keyword::Fillers).contains(keyword));
        let is_ending = !is_first && keywords.contains(&Keyword::Endings);
        // `아` and `에` are tiers only before a division.
        let is_fragment = ["아", "아이", "에", "em"].contains(&word);
        let level = vocabulary.try_level(text).and_then(Result::ok).filter(|_| !is_fragment);
        Some(match (level, vocabulary.role_choice(text), keyword) {
            _ if is_ending => TokenKind::Keyword(Keyword::Fillers),
            (Some(level), Some(_), _) => TokenKind::SkillOrRole(level),
            (Some(level), None, _) => TokenKind::Skill(Ok(level)),
            (None, Some(_), _) => TokenKind::Role,
            (None, None, Some(keyword)) => TokenKind::Keyword(*keyword),
            (None, None, None) if word.chars().count() > 2 && word.len() > 4 => vocabulary
                .is_tier(word)
                .then(|| TokenKind::Skill(Err(vocabulary.not_a_level(text))))?,
            (None, None, None) => return None,
        })
    }

    /// The skills that start at `at` and end after `from`.
    fn levels(&self, at: usize, from: usize) -> impl Iterator<Item = (usize, TokenKind)> {
        let line = self.line;
        let is_inside = move |&(length, letter): &(usize, char)| {
            gap_at(line, from + length).is_none() || letter == ' ' || letter == '/' && at == from
        };
        let letters = line[from..].char_indices().take(MOST_LETTERS_AFTER_A_TIER);
        let ends = letters.take_while(is_inside).filter(|(_, letter)| letter.is_alphanumeric());
        ends.map(move |(length, letter)| from + length + letter.len_utf8())
            .filter(move |end| may_cut(line, *end))
            .filter_map(move |end| {
                let level = self.vocabulary.try_level(&line[at..end])?;
                // A tier of another game is refused at its division, not with all that follows.
                let is_whole = level.is_ok() || line[..end].ends_with(char::is_numeric);
                let is_spaced = at == from && line[at..end].contains(" /");
                (is_whole && !is_spaced).then_some((end, TokenKind::Skill(level)))
            })
    }
}

/// An emoji as Discord copies it, such as `:smile:`, or the stars that end a line as a mark out of 5.
fn emoji_or_stars(line: &str, at: usize) -> Option<Token<'_>> {
    const STARS: [char; 3] = ['★', '⭐', '☆'];
    let (before, rest) = line.split_at(at);
    if let Some((name, _)) = rest.strip_prefix(':').and_then(|rest| rest.split_once(':')) {
        let is_name = name.starts_with(|letter: char| letter.is_ascii_lowercase())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let is_apart = before.is_empty() || before.ends_with([' ', ':']);
        return (is_name && is_apart)
            .then(|| token(line, at..at + name.len() + 2, TokenKind::Noise));
    }
    let level = stars(rest).filter(|_| rest.chars().nth(1).is_some() && !before.contains(STARS))?;
    Some(token(line, at..line.len(), TokenKind::Skill(Ok(level))))
}

fn token(line: &str, place: Range<usize>, kind: TokenKind) -> Token<'_> {
    Token { text: &line[place.clone()], place, gap: Gap::None, kind, mark: None }
}

/// Makes one token of each pair of brackets that holds unknown words and nothing significant.
fn with_asides<'a>(line: &'a str, mut tokens: Vec<Token<'a>>) -> Vec<Token<'a>> {
    let mut open = None;
    for (at, letter) in line.char_indices() {
        match (narrow(letter), open) {
            ('(' | '[', _) => open = Some(at),
            (')' | ']', Some(start)) => {
                let first = tokens.partition_point(|token| token.place.start < start);
                let inside = first..tokens.partition_point(|token| token.place.start < at);
                let words = &tokens[inside.clone()];
                let is_refusal = |token: &Token| {
                    matches!(
                        token.kind,
                        TokenKind::Keyword(Keyword::Not | Keyword::Except | Keyword::Cannot)
                    )
                };
                if words.iter().any(|token| token.kind == TokenKind::Unknown)
                    && !words.iter().any(|token| token.is_significant() || is_refusal(token))
                    && words.len() < tokens.len()
                {
                    let aside = token(line, start..at + letter.len_utf8(), TokenKind::Aside);
                    let aside = Token { gap: words[0].gap, ..aside };
                    tokens.splice(inside, [aside]);
                }
                open = None;
            }
            _ => {}
        }
    }
    tokens
}

fn word_end(line: &str, start: usize) -> usize {
    let mut ends = line[start..].char_indices().skip(1).map(|(length, _)| start + length);
    ends.find(|end| is_word_end(line, *end)).unwrap_or(line.len())
}

fn is_word_end(line: &str, at: usize) -> bool {
    at == line.len() || gap_at(line, at).is_some()
}

/// A piece never ends inside a number or a word of Latin letters.
fn may_cut(line: &str, at: usize) -> bool {
    let kind = |letter: char| (letter.is_ascii_alphabetic(), narrow(letter).is_ascii_digit());
    let (before, after) = (line[..at].chars().next_back(), line[at..].chars().next());
    before.zip(after).is_none_or(|(a, b)| kind(a) != kind(b) || kind(a) == (false, false))
}

fn gap_at(line: &str, at: usize) -> Option<Gap> {
    let letter = line[at..].chars().next()?;
    let (before, after) = (&line[..at], &line[at + letter.len_utf8()..]);
    let is_between_words =
        || before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
    match narrow(letter) {
        ',' if groups_thousands(before, after) => None,
        ',' | '\t' | ';' | ':' | '|' | '、' | 'ㅣ' => Some(Gap::Comma),
        '-' | '–' | '—' if is_spaced_dash(before, after) => Some(Gap::Comma),
        '=' if !before.is_empty() && !after.is_empty() => Some(Gap::Comma),
        '>' if before.ends_with('-')
            || before.rsplit([' ', '>']).next().is_some_and(|word| word.contains('<')) =>
        {
            None
        }
        '/' if before.ends_with('<') => None,
        '/' | '&' | '>' | '·' | 'ㆍ' | '\\' => Some(Gap::Slash),
        '+' if is_between_words() => Some(Gap::Slash),
        '(' | ')' | '[' | ']' => Some(Gap::Bracket),
        ' ' => Some(Gap::Space),
        _ => None,
    }
}

/// The comma of `1,500`, where the number is a word of its own.
fn groups_thousands(before: &str, after: &str) -> bool {
    let word = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let digits_after = after.bytes().take_while(u8::is_ascii_digit).count();
    (1..=2).contains(&(before.len() - word.len()))
        && (word.is_empty() || word.ends_with([' ', '\t', '/']))
        && digits_after == 3
}

/// A dash between words parts them. A dash that fills a field means unranked.
fn is_spaced_dash(before: &str, after: &str) -> bool {
    let is_separator = |letter: char| matches!(narrow(letter), '/' | ',' | '\t' | '|' | ';');
    before.ends_with(' ')
        && after.starts_with(' ')
        && !before.trim_end_matches(' ').ends_with(is_separator)
        && !after.trim_start_matches(' ').starts_with(is_separator)
}
