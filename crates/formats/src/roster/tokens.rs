//! Cuts a pasted line into words, and notes what stands before each.

use std::ops::Range;

/// What stands before a word, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    Slash,
    /// A comma, tab, semicolon, colon, bar, equals sign or spaced dash.
    Comma,
}

#[derive(Debug)]
pub(super) struct Token {
    pub(super) place: Range<usize>,
    pub(super) gap: Gap,
}

pub(super) fn tokens(line: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut pending = Some(Gap::Space);
    for (at, letter) in line.char_indices() {
        let end = at + letter.len_utf8();
        match (gap_at(line, at, letter), pending, tokens.last_mut()) {
            (Some(gap), ..) => pending = pending.max(Some(gap)),
            (None, None, Some(token)) => token.place.end = end,
            (None, ..) => {
                tokens.push(Token { place: at..end, gap: pending.take().unwrap_or(Gap::Space) })
            }
        }
    }
    tokens
}

/// The ASCII twin of a full-width sign or digit.
pub(super) fn narrow(letter: char) -> char {
    match letter {
        '！'..='～' => char::from_u32(u32::from(letter) - 0xFEE0).unwrap_or(letter),
        _ => letter,
    }
}

fn gap_at(line: &str, at: usize, letter: char) -> Option<Gap> {
    let (before, after) = (&line[..at], &line[at + letter.len_utf8()..]);
    match narrow(letter) {
        ',' if groups_thousands(before, after) => None,
        ',' | '\t' | ';' | ':' | '|' | '、' => Some(Gap::Comma),
        '-' | '–' | '—' if is_spaced_dash(before, after) => Some(Gap::Comma),
        '=' if !before.is_empty() && !after.is_empty() => Some(Gap::Comma),
        '/' => Some(Gap::Slash),
        ' ' | '(' | ')' | '[' | ']' | '>' | '·' => Some(Gap::Space),
        _ => None,
    }
}

/// The comma of `1,500`, where the number is a word of its own.
fn groups_thousands(before: &str, after: &str) -> bool {
    let word = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let digits_after = after.bytes().take_while(u8::is_ascii_digit).count();
    (1..=2).contains(&(before.len() - word.len()))
        && word.ends_with([' ', '\t', '/'])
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
