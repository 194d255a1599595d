//! Tells a chat's small talk from messages that could change the teams.

use super::tokens::{Token, TokenKind, tokens};
use super::vocabulary::Vocabulary;
use super::words::{Keyword, key};

/// With this many unknown words around it, a lone tier or role is only a word in a sentence.
const WORDS_OF_A_SENTENCE: usize = 3;

/// Whether a message with unknown words can be passed over.
pub(super) fn is_small_talk(text: &str, vocabulary: &Vocabulary) -> bool {
    let tokens = tokens(text, vocabulary);
    let matters = |token: &&Token| {
        let is_everyday = token.kind == TokenKind::Keyword(Keyword::Partner)
            || token.is_role()
                && vocabulary
                    .role_choice(token.text)
                    .is_some_and(|role_choice| role_choice.role.is_none());
        token.is_significant() && !is_everyday
            || is_nearly_known(token, vocabulary)
            || ["duo", "듀오"].contains(&token.text)
    };
    let mattering: Vec<&Token> = tokens.iter().filter(matters).collect();
    if tokens.iter().any(Token::is_full_tier) {
        return mattering.is_empty();
    }
    let is_aside = |token: &Token| {
        let unknown = tokens.iter().filter(|token| token.kind == TokenKind::Unknown).count();
        (token.is_role() || token.is_skill() && token.number().is_none())
            && !has_phrase(text, Keyword::Personal, vocabulary)
            && (unknown >= WORDS_OF_A_SENTENCE || has_phrase(text, Keyword::Comments, vocabulary))
    };
    text.ends_with('?') || mattering.is_empty() || matches!(mattering[..], [only] if is_aside(only))
}

/// Whether a tier with no division is a reaction to someone else's, as in `diamond?` or `다이아 ㄷㄷ`.
pub(super) fn is_reaction(text: &str, vocabulary: &Vocabulary) -> bool {
    let tokens = tokens(text, vocabulary);
    let is_bare_tier =
        |token: &Token| token.is_skill() && !token.is_full_tier() && token.number().is_none();
    tokens.iter().any(is_bare_tier)
        && tokens.iter().all(|token| is_bare_tier(token) || !token.is_significant())
        && !has_phrase(text, Keyword::Personal, vocabulary)
        && (text.contains(['?', 'ㅋ']) || has_phrase(text, Keyword::Comments, vocabulary))
}

/// Whether the text has a word or a phrase of this list. Korean may run it into other words.
pub(super) fn has_phrase(text: &str, keyword: Keyword, vocabulary: &Vocabulary) -> bool {
    const LONGEST_PHRASE: usize = 4;
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"'’".contains(letter));
    let words: Vec<String> = words.filter(|word| !word.is_empty()).map(key).collect();
    let runs: Vec<String> =
        (1..=LONGEST_PHRASE).flat_map(|count| words.windows(count).map(<[_]>::concat)).collect();
    let joined = words.concat();
    vocabulary.words.list(keyword).iter().any(|phrase| {
        let may_run_on = !phrase.is_ascii() && phrase.chars().count() > 1;
        runs.contains(phrase) || may_run_on && joined.contains(phrase.as_str())
    })
}

/// A word such as `골두2` or `정글싫어` is a mistyped or an unknown way to say something.
fn is_nearly_known(token: &Token<'_>, vocabulary: &Vocabulary) -> bool {
    let stem = token.text.strip_suffix(['1', '2', '3', '4', '5']);
    let mut starts = token.text.char_indices().skip(2).take(2).map(|(at, _)| &token.text[..at]);
    let is_word = |start: &str| {
        vocabulary.is_tier(start) && start != "아이"
            || vocabulary.role_choice(start).is_some_and(|role_choice| role_choice.role.is_some())
    };
    token.kind == TokenKind::Unknown
        && (stem.is_some_and(|stem| stem.len() > 2 && stem.chars().all(char::is_alphabetic))
            || !token.text.is_ascii() && starts.any(is_word))
}
