//! Reads one line: a name, a skill and roles, in any order.
//!
//! The name is the one run of unknown words, and all else must describe the player. A known word
//! joins the name only where it cannot be meant otherwise, as in `정글 차이 골드2 정글`.

use std::ops::Range;

use evenmatch_terms::say;

use super::description::{Description, MAX_LINE_CHARS, is_age, partner_refusal};
use super::tokens::{Gap, Token, TokenKind, split_name_from_tier, tokens};
use super::translations::MESSAGES;
use super::vocabulary::Vocabulary;
use super::words::Keyword;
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
pub(super) struct LineContext<'a> {
    pub(super) vocabulary: &'a Vocabulary,
    /// The second field of the list's lines is a peak tier.
    pub(super) has_peaks: bool,
    /// The line is someone's message, so it needs no name.
    pub(super) has_sender: bool,
}

pub(super) fn read(text: &str, context: LineContext<'_>) -> Result<Line, String> {
    let vocabulary = context.vocabulary;
    if text.chars().count() > MAX_LINE_CHARS
        || text.is_ascii() && !text.contains(char::is_alphanumeric)
    {
        return Err(say!(vocabulary.language, "expected-player").to_owned());
    }
    // A name in quotes is one word, whatever it holds.
    if let Some((name, rest)) = text.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        let description = Description::of(tokens(rest, vocabulary), vocabulary, context.has_peaks)?;
        return Ok(Line { name: name.into(), description, is_name_first: true, ..Line::default() });
    }
    let mut tokens = tokens(text, vocabulary);
    // With no other name in the line, `B 3` is someone called B, and not Bronze 3.
    if let Some((name, mark)) = text.split_once(' ')
        && !context.has_sender
        && mark.starts_with(char::is_numeric)
        && tokens.iter().all(|token| token.kind != TokenKind::Unknown)
        && name.len() == 1
        && name.starts_with(char::is_alphabetic)
    {
        return read(&format!("\"{name}\" {mark}"), context);
    }
    settle_english_words(&mut tokens, context.has_sender);
    part_name_from_tier(text, &mut tokens, vocabulary);
    let name = match unknown_run(&tokens, vocabulary)? {
        Some(run) => widened(run, &tokens),
        None if context.has_sender => 0..0,
        None => known_word_as_name(&tokens, vocabulary),
    };
    let rest = [&tokens[..name.start], &tokens[name.end..]].concat();
    let description = Description::of(rest, vocabulary, context.has_peaks)?;
    let (Some(first), Some(last)) = (tokens[name.clone()].first(), tokens[name.clone()].last())
    else {
        return Ok(Line { description, ..Line::default() });
    };

    let next = tokens.get(name.end);
    let is_fenced = next.map_or(text.ends_with([',', '/']), |next| next.gap > Gap::Bracket);
    let typed = balanced(text, first.place.start..last.place.end);
    let has_words = typed.contains(' ') && !last.text.contains('#');
    let is_tail = |token: &Token| {
        let has_unit = token.text.ends_with(char::is_alphabetic);
        token.number().is_some_and(|number| number < 10.0 || has_unit && number < 1000.0)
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
    let is_name_first =
        !tokens[..name.start].iter().any(|token| token.is_skill() || token.is_role());
    // `철수미드` may be a name and a role.
    let ends_in_role = typed.char_indices().skip(2).any(|(at, _)| {
        !typed[at..].is_ascii()
            && typed.len() - at > 3
            && vocabulary
                .role_choice(&typed[at..])
                .is_some_and(|role_choice| role_choice.role.is_some())
    });
    // A tag shows where a name ends, but not where it starts.
    let has_words_before_tag =
        typed.split_once('#').is_some_and(|(before, _)| before.trim_end().contains(' '));
    let is_name_loose = ends_in_role
        || (has_words || has_words_before_tag)
            && (!is_fenced || tokens[name].iter().any(|token| token.kind != TokenKind::Unknown));
    let name = typed.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    Ok(Line { name, description, is_name_loose, is_name_first, is_doubtful })
}

/// `I` and `u` before another word are pronouns, and not Iron and unranked. And `but` says nothing
/// unless a role follows it, as in `everything but top`.
fn settle_english_words(tokens: &mut [Token<'_>], is_message: bool) {
    for at in 0..tokens.len().saturating_sub(1) {
        let (token, next) = (&tokens[at], &tokens[at + 1]);
        let is_word_next = matches!(next.kind, TokenKind::Keyword(_) | TokenKind::Unknown);
        let starts_sentence = next.gap == Gap::Space && (is_message || is_word_next);
        tokens[at].kind = match token.text {
            "i" | "I" if starts_sentence && (is_message || at > 0) => {
                TokenKind::Keyword(Keyword::Fillers)
            }
            "u" if starts_sentence && is_message => TokenKind::Unknown,
            "but"
                if at > 0
                    && (next.is_skill() || next.kind == TokenKind::Keyword(Keyword::Fillers)) =>
            {
                TokenKind::Keyword(Keyword::Fillers)
            }
            _ => continue,
        };
    }
}

/// In a line with no skill of today, looks for one that is run into the name.
///
/// The name need not be the last unknown word: a phrase that starts inside it, as in
/// `민수골2상관 없음`, leaves its own end unknown.
fn part_name_from_tier<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>, vocabulary: &Vocabulary) {
    let skills = tokens.iter().filter(|token| token.is_skill() && token.is_significant()).count();
    let past =
        tokens.iter().filter(|token| token.kind == TokenKind::Keyword(Keyword::Past)).count();
    if skills > past {
        return;
    }
    let mut unknown =
        tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Unknown);
    if let Some((at, pieces)) =
        unknown.find_map(|(at, word)| Some((at, split_name_from_tier(text, word, vocabulary)?)))
    {
        let end = pieces.last().map_or(0, |piece| piece.place.end);
        let covered = at..tokens.partition_point(|token| token.place.start < end);
        tokens.splice(covered, pieces);
    }
}

/// From the first unknown word to the last, if that can be one name.
fn unknown_run(
    tokens: &[Token<'_>],
    vocabulary: &Vocabulary,
) -> Result<Option<Range<usize>>, String> {
    let is_unknown = |token: &Token| token.kind == TokenKind::Unknown;
    let (Some(first), Some(last)) =
        (tokens.iter().position(is_unknown), tokens.iter().rposition(is_unknown))
    else {
        return Ok(None);
    };
    // A tagged name may hold a tier's or a role's word, if it has a field to itself.
    let is_tagged = tokens[last].text.contains('#')
        && tokens.get(last + 1).is_some_and(|next| next.gap > Gap::Bracket);
    // `AC/DC, 1500` has a slash in its name.
    let has_commas = tokens.get(last + 1).is_some_and(|next| next.gap == Gap::Comma);
    let parts = |token: &Token| {
        token.gap == Gap::Comma
            || token.gap == Gap::Slash && !has_commas
            || token.is_full_tier()
            || token.is_significant() && !is_tagged
    };
    let Some(end) = (first + 1..=last).find(|&at| parts(&tokens[at])) else {
        return Ok(Some(first..last + 1));
    };
    if let Some(keyword) =
        tokens.iter().find(|token| token.kind == TokenKind::Keyword(Keyword::Partner))
    {
        return Err(partner_refusal(keyword.text, vocabulary));
    }
    let stray = (end..=last).find(|&at| is_unknown(&tokens[at])).unwrap_or(last);
    let skills = |tokens: &[Token]| tokens.iter().filter(|token| token.is_full_tier()).count();
    Err(if skills(&tokens[..stray]) > 0 && skills(&tokens[stray..]) > 0 {
        let word = quoted(tokens[stray].text);
        say!(vocabulary.language, "word-may-be-player", word)
    } else if tokens[..stray].iter().any(Token::is_skill) {
        vocabulary.not_a_role(tokens[stray].text)
    } else {
        vocabulary.not_a_level(tokens[stray].text)
    })
}

/// The run with the known words on either side that belong to the name.
fn widened(mut name: Range<usize>, tokens: &[Token<'_>]) -> Range<usize> {
    let is_sure_skill =
        |token: &Token| matches!(token.kind, TokenKind::Skill(_)) && !token.is_letter();
    let is_latin = tokens[name.clone()].iter().any(|token| token.text.is_ascii());
    while let Some(next) = tokens.get(name.end).filter(|next| next.gap <= Gap::Bracket) {
        let later = &tokens[name.end + 1..];
        let is_spaced = next.gap == Gap::Space;
        let belongs = match next.kind {
            TokenKind::Aside => !later.is_empty() && !next.text.starts_with(char::is_numeric),
            // `Player 1 1500`, but not the year of birth in `민수 97 골2`.
            _ if next.number().is_some() => {
                let is_year = !is_latin && is_age(next) && !next.text.starts_with(['1', '2']);
                is_spaced
                    && next.text.len() <= 3
                    && !is_year
                    && later.iter().any(|token| token.is_skill() && (token.kind != TokenKind::Role))
                    && !later
                        .first()
                        .is_some_and(|token| token.gap == Gap::Space && !is_sure_skill(token))
            }
            // `Big D Gold 2`
            _ if next.is_letter() => {
                is_spaced && is_latin && next.text.is_ascii() && later.iter().any(is_sure_skill)
            }
            // The dot of `Ana B. 1500`.
            TokenKind::Noise => next.gap == Gap::None,
            // `Solid Gold, Plat 2`
            TokenKind::Skill(_) => {
                is_spaced
                    && is_latin
                    && next.text.chars().all(|letter| letter.is_ascii_alphabetic())
                    && later.first().is_some_and(|token| {
                        token.gap == Gap::Comma && token.is_significant() && token.is_skill()
                    })
            }
            _ => false,
        };
        if !belongs {
            break;
        }
        name.end += 1;
    }

    let (before, after) = (&tokens[..name.start], &tokens[name.end..]);
    let is_fenced = after.first().is_some_and(|next| next.gap > Gap::Bracket);
    let belongs = |token: &Token| match token.kind {
        TokenKind::Aside => true,
        TokenKind::Noise => false,
        TokenKind::Role => is_fenced || after.iter().any(|token| token.kind == TokenKind::Role),
        TokenKind::Keyword(Keyword::NameLabels | Keyword::Past | Keyword::Reserve) => false,
        TokenKind::Keyword(_) => token.text.is_ascii() && before.len() == 1,
        _ if is_age(token) && !is_latin => false,
        _ => (!token.is_full_tier() || token.text.len() == 2) && after.iter().any(is_sure_skill),
    };
    let is_one_field = tokens[..=name.start].iter().skip(1).all(|token| token.gap <= Gap::Bracket);
    if is_one_field && before.iter().all(belongs) { 0..name.end } else { name }
}

/// With no unknown word, the name is a known one that the description can do without.
fn known_word_as_name(tokens: &[Token<'_>], vocabulary: &Vocabulary) -> Range<usize> {
    let word_at = |start: usize| {
        start
            ..start
                + 1
                + tokens[start + 1..].iter().take_while(|token| token.gap == Gap::None).count()
    };
    let is_spare = |word: &Range<usize>| {
        let (token, rest) = (&tokens[word.start], &tokens[word.end..]);
        match token.kind {
            _ if vocabulary.words.is(Keyword::AlsoNames, token.text) => true,
            TokenKind::Keyword(Keyword::NameLabels) => false,
            _ if word.start > 0 => false,
            TokenKind::Role => {
                token.is_letter() && token.text.is_ascii()
                    || token.text.len() == 2
                    || rest.iter().any(Token::is_role)
            }
            TokenKind::Skill(_) | TokenKind::SkillOrRole(_)
                if token.text.len() > 2 && !token.is_letter() =>
            {
                !token.is_full_tier() && rest.iter().any(Token::is_skill)
            }
            _ => true,
        }
    };
    let starts = (0..tokens.len()).filter(|&at| tokens[at].gap > Gap::None);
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
