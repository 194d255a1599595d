//! A roster that is pasted text: a list, a chat, or a game lobby's log.

use super::description::MAX_LINE_CHARS;
use super::entry::RosterEntry;
use super::line::{self, LineContext};
use super::list::{self, Text};
use super::listing::{Listing, NoteKind};
use super::messages::{ChatMessage, bracketed, is_time, messages};
use super::tokens::{TokenKind, tokens};
use super::vocabulary::Vocabulary;
use super::words::{Keyword, Words, visible};
use super::{SplitOptions, chat};

pub(super) enum Paste {
    List(Vec<Text>),
    Chat(Vec<ChatMessage>),
    Lobby(Vec<Text>),
}

impl Paste {
    pub(super) fn of(text: &str, words: &Words) -> Self {
        let lines =
            (1..).zip(text.lines()).map(|(number, text)| Text { number, text: visible(text) });
        let lines: Vec<Text> =
            lines.filter(|line| !line.text.is_empty() && !line.text.starts_with("```")).collect();
        if lines.iter().any(|line| lobby_event(&line.text, words).is_some()) {
            return Self::Lobby(lines);
        }
        let joined = |message: ChatMessage| ChatMessage {
            texts: join_forms(message.texts, words),
            ..message
        };
        match messages(&lines) {
            Some(messages) => Self::Chat(messages.into_iter().map(joined).collect()),
            None => Self::List(join_forms(lines, words)),
        }
    }

    /// How many of its words mean nothing in this game.
    pub(super) fn unknown_words(&self, vocabulary: &Vocabulary) -> usize {
        let texts: Vec<&Text> = match self {
            Self::List(lines) | Self::Lobby(lines) => lines.iter().collect(),
            Self::Chat(messages) => messages.iter().flat_map(|message| &message.texts).collect(),
        };
        let texts = texts.iter().filter(|line| line.text.chars().count() <= MAX_LINE_CHARS);
        let tokens = texts.flat_map(|line| tokens(&line.text, vocabulary));
        tokens
            .filter(|token| matches!(token.kind, TokenKind::Unknown | TokenKind::Skill(Err(_))))
            .count()
    }

    pub(super) fn read(&self, vocabulary: &Vocabulary, options: &SplitOptions) -> Listing {
        let mut listing = match self {
            Self::List(lines) => list::read(lines, vocabulary, options),
            Self::Chat(messages) => chat::read(messages, vocabulary, options),
            Self::Lobby(lines) => replay_lobby(lines, vocabulary),
        };
        list::refuse_remarks_on_others(&mut listing, vocabulary);
        listing
    }
}

/// Makes one line of a form that was filled in: `Name: Ana`, then `Rank: Gold 2`, and so on.
fn join_forms(lines: Vec<Text>, words: &Words) -> Vec<Text> {
    let (mut joined, mut is_in_form): (Vec<Text>, _) = (Vec::new(), false);
    for line in lines {
        let label = line
            .text
            .split_once([':', '：'])
            .map(|(label, _)| label.trim_start_matches(['-', '*', '•']));
        let is = |keywords: &[Keyword]| {
            label.is_some_and(|label| keywords.iter().any(|keyword| words.is(*keyword, label)))
        };
        let goes_on = is_in_form
            && is(&[Keyword::Fillers, Keyword::FirstChoice, Keyword::SecondChoice, Keyword::Past]);
        is_in_form = goes_on || is(&[Keyword::NameLabels]);
        match joined.last_mut() {
            Some(form) if goes_on => {
                form.text += &format!(", {}", line.text.trim_start_matches(['-', '*', '•']))
            }
            _ => joined.push(line),
        }
    }
    joined
}

/// Whoever joined, and has not left since.
fn replay_lobby(lines: &[Text], vocabulary: &Vocabulary) -> Listing {
    let mut listing = Listing::default();
    for Text { number, text } in lines {
        let Some(LobbyEvent { name, has_joined, added }) = lobby_event(text, &vocabulary.words)
        else {
            listing.note(NoteKind::NotAPlayer, *number, text);
            continue;
        };
        listing.entries.retain(|entry| entry.name != name);
        let context = LineContext { vocabulary, has_peaks: false, has_sender: false };
        match line::read(&format!("\"player\" {added}"), context) {
            _ if !has_joined => {}
            Ok(line) => {
                let remarks = &line.description.remarks;
                remarks.iter().for_each(|remark| listing.note(NoteKind::Remark, *number, remark));
                listing.entries.push(RosterEntry::described(&name, &line.description, *number));
            }
            Err(cause) => listing.refuse(*number, text, cause),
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
    let text = bracketed(text).filter(|(time, _)| is_time(time)).map_or(text, |(_, rest)| rest);
    let around =
        |keyword| words.list(keyword).iter().find_map(|phrase| text.rsplit_once(phrase.as_str()));
    let ((who, added), has_joined) = around(Keyword::Joined)
        .map(|parts| (parts, true))
        .or(around(Keyword::Left).map(|parts| (parts, false)))?;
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
