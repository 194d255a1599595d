//! A chat in which people sign up. A message describes its sender, and a later one corrects it.

use evenmatch_terms::say;

use super::SplitOptions;
use super::description::Description;
use super::entry::RosterEntry;
use super::line::{self, Line, LineContext};
use super::list::{self, Text};
use super::listing::{Listing, NoteKind};
use super::messages::ChatMessage;
use super::small_talk::{has_phrase, is_reaction, is_small_talk};
use super::tokens::tokens;
use super::translations::MESSAGES;
use super::vocabulary::{Level, Vocabulary};
use super::words::{Keyword, key};
use crate::error::quoted;

pub(super) fn read(
    messages: &[ChatMessage],
    vocabulary: &Vocabulary,
    options: &SplitOptions,
) -> Listing {
    let context = LineContext { vocabulary, has_peaks: false, has_sender: true };
    let lines: Vec<Vec<_>> = (messages.iter())
        .map(|message| message.texts.iter().map(|text| line::read(&text.text, context)).collect())
        .collect();
    let rated = || lines.iter().flatten().flatten().filter(|line| line.description.is_rated());
    let named = rated().filter(|line| has_name_and_skill(line)).count();
    let mut chat = Chat {
        vocabulary,
        listing: Listing::default(),
        // Where nearly all write a name, it is their name in the game.
        are_names_usual: named >= 2 && 5 * named >= 4 * rated().count(),
        has_tiers: rated().flat_map(|line| &line.description.skill).any(|skill| {
            matches!(vocabulary.level(skill), Ok(Level::Tier(..) | Level::Number(101.0..)))
        }),
        mistakes: Vec::new(),
        posted: Listing::default(),
        aliases: Vec::new(),
    };
    for (ChatMessage { sender, texts }, lines) in messages.iter().zip(lines) {
        let is_list = texts.iter().any(|line| list::is_numbered(&line.text))
            || lines.iter().flatten().filter(|line| has_name_and_skill(line)).count() > 1;
        match sender {
            Some(sender) if !is_list => {
                let sender = profile(sender, context);
                texts.iter().zip(lines).for_each(|(text, line)| chat.take(&sender, text, line));
            }
            _ => chat.take_list(texts, is_list, options),
        }
    }
    chat.listing
}

struct Chat<'a> {
    vocabulary: &'a Vocabulary,
    listing: Listing,
    are_names_usual: bool,
    /// Whether some skill is a tier or a rating. If so, a small number is no skill.
    has_tiers: bool,
    /// Each line that could not be read and that its sender may yet correct.
    mistakes: Vec<(String, u64)>,
    /// The latest list that someone posted.
    posted: Listing,
    /// Each sender who signed up under another name, and that name.
    aliases: Vec<(String, String)>,
}

impl Chat<'_> {
    fn take(&mut self, sender: &Line, text: &Text, line: Result<Line, String>) {
        let alias = self.aliases.iter().find(|(known, _)| *known == sender.name);
        let own = alias.map_or(&sender.name, |(_, alias)| alias).clone();
        let is_listed = self.place_of(&own).is_some();
        if self.vocabulary.words.is(Keyword::Coming, &text.text) {
            let coming = Description { keywords: vec![Keyword::Coming], ..Description::default() };
            return self.update(&own, &sender.description, &coming, text);
        }
        let is_rated = self.place_of(&own).is_some_and(|at| self.listing.entries[at].is_rated());
        if self.has_tiers && is_count(&text.text)
            || is_rated && is_reaction(&text.text, self.vocabulary)
        {
            return self.pass_over(&own, text);
        }
        let line = match line {
            Ok(line) if line.name.is_empty() || is_same_person(&line.name, &own) => {
                let keywords = &line.description.keywords;
                if line.description.is_empty()
                    && keywords.iter().all(|keyword| *keyword == Keyword::Also)
                {
                    return self.pass_over(&own, text);
                }
                return self.update(&own, &sender.description, &line.description, text);
            }
            Ok(line) => line,
            Err(cause) => return self.doubt(&own, text, cause),
        };
        let says_something =
            !line.description.is_empty() || line.description.keywords.contains(&Keyword::NotComing);
        if says_something && self.place_of(&line.name).is_some() && !text.text.ends_with('?') {
            return self.update(&line.name, &Description::default(), &line.description, text);
        }
        let word = quoted(&line.name);
        if !has_name_and_skill(&line)
            || !self.are_names_usual && is_small_talk(&text.text, self.vocabulary)
        {
            let cause = say!(self.vocabulary.language, "word-not-understood", word);
            return self.doubt(&own, text, cause);
        }
        let is_first = !is_listed;
        if line.name.contains('#') || self.are_names_usual && is_first {
            self.aliases.extend(is_first.then(|| (sender.name.clone(), line.name.clone())));
            self.listing.note(NoteKind::LooseName, text.number, &line.name);
            return self.update(&line.name, &Description::default(), &line.description, text);
        }
        let cause = say!(self.vocabulary.language, "unclear-whom", own = quoted(&own), word);
        self.listing.refuse(text.number, &format!("{own} {}", text.text), cause);
    }

    /// A message with unknown words is small talk, unless it also has words that matter.
    fn doubt(&mut self, sender: &str, text: &Text, mut cause: String) {
        let may_be_leaving = self.place_of(sender).is_some()
            && !text.text.ends_with('?')
            && has_phrase(&text.text, Keyword::MayBeLeaving, self.vocabulary);
        if may_be_leaving {
            cause = say!(self.vocabulary.language, "may-be-leaving", sender = quoted(sender));
        } else if is_small_talk(&text.text, self.vocabulary) {
            return self.pass_over(sender, text);
        }
        self.mistakes.push((sender.into(), text.number));
        self.listing.refuse(text.number, &format!("{sender} {}", text.text), cause);
    }

    fn pass_over(&mut self, sender: &str, text: &Text) {
        self.listing.note(NoteKind::SmallTalk, text.number, &format!("{sender}: {}", text.text));
    }

    fn update(&mut self, name: &str, profile: &Description, said: &Description, text: &Text) {
        let Text { number, text } = text;
        said.remarks.iter().for_each(|remark| self.listing.note(NoteKind::Remark, *number, remark));
        let place = self.place_of(name);
        if said.keywords.contains(&Keyword::NotComing) {
            self.listing.entries.retain(|entry| entry.name != name);
            return self.listing.note(NoteKind::Absent, *number, &format!("{name}: {text}"));
        }
        let mut is_correction = place.is_some() && !said.is_empty();
        if said.is_rated() && !said.roles.is_empty() {
            for (_, line) in self.mistakes.extract_if(.., |(sender, _)| sender == name) {
                self.listing.problems.retain(|problem| problem.line != line);
                is_correction = true;
            }
        }
        if is_correction {
            self.listing.note(NoteKind::Corrected, *number, &format!("{name}: {text}"));
        }
        let entries = &mut self.listing.entries;
        entries.extend(place.is_none().then(|| RosterEntry::described(name, profile, *number)));
        let last = entries.len() - 1;
        let (entry, new) =
            (&mut entries[place.unwrap_or(last)], RosterEntry::described(name, said, *number));
        if new.is_rated() {
            (entry.rating, entry.role_ratings, entry.line) =
                (new.rating, new.role_ratings, new.line);
        }
        let only_refuses = new.roles.iter().all(|role| role.starts_with('-'));
        // `I can jungle` is an offer, beside the roles that they gave before.
        let is_offer = has_phrase(text, Keyword::Offers, self.vocabulary)
            && !has_phrase(text, Keyword::Only, self.vocabulary)
            && !text.contains('만');
        let adds = (said.keywords.contains(&Keyword::Also) || is_offer) && !said.is_rated();
        if !only_refuses && !adds {
            entry.roles.clear();
        }
        entry.roles.extend(new.roles);
        entry.reserve = new.reserve || entry.reserve && !said.keywords.contains(&Keyword::Coming);
    }

    /// People sign up by posting the list again with their own line added, so a list replaces an
    /// earlier one that it shares a name with.
    fn take_list(&mut self, texts: &[Text], is_list: bool, options: &SplitOptions) {
        let (talk, texts): (Vec<Text>, Vec<Text>) = texts
            .iter()
            .cloned()
            .partition(|line| !is_list && is_small_talk(&line.text, self.vocabulary));
        talk.iter()
            .for_each(|line| self.listing.note(NoteKind::NotAPlayer, line.number, &line.text));
        let list = list::read(&texts, self.vocabulary, options);
        let has = |list: &Listing, name: &str| list.entries.iter().any(|entry| entry.name == name);
        let starts_over =
            texts.iter().any(|line| line.text.starts_with("1.") || line.text.starts_with("1)"));
        let (listing, posted) = (&mut self.listing, &self.posted);
        if starts_over && list.entries.iter().any(|entry| has(posted, &entry.name)) {
            for gone in posted.entries.iter().filter(|entry| !has(&list, &entry.name)) {
                listing.entries.retain(|entry| entry.name != gone.name);
                listing.note(NoteKind::Absent, texts[0].number, &gone.name);
            }
            listing.problems.retain(|problem| !posted.problems.contains(problem));
            listing.noted.retain(|noted| !posted.noted.contains(noted));
        }
        listing.entries.retain(|entry| !has(&list, &entry.name));
        listing.entries.extend(list.entries.iter().cloned());
        listing.problems.extend(list.problems.iter().cloned());
        listing.noted.extend(list.noted.iter().cloned());
        if starts_over {
            self.posted = list;
        }
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.listing.entries.iter().position(|entry| entry.name == name)
    }
}

/// In open chats a sender's own name may describe them, as `민수/97/골2/미드` does.
fn profile(sender: &str, context: LineContext<'_>) -> Line {
    let has_tier = tokens(sender, context.vocabulary)
        .iter()
        .any(|token| token.is_full_tier() && token.text.len() > 2)
        || sender.contains('/');
    let line = line::read(sender, LineContext { has_sender: false, ..context }).ok();
    line.filter(|line| has_tier && !line.name.is_empty() && !line.description.is_empty())
        .unwrap_or_else(|| Line { name: sender.into(), ..Line::default() })
}

/// Whether the text is a number such as a head count, or the count under a reaction.
fn is_count(text: &str) -> bool {
    text.parse::<u8>().is_ok_and(|count| count <= 100)
}

/// Whether the line starts with a name, and surely gives a skill.
fn has_name_and_skill(line: &Line) -> bool {
    let is_sure =
        |skill: &String| skill.chars().count() > 1 || !line.name.contains(' ') && skill.is_ascii();
    let description = &line.description;
    !line.name.is_empty()
        && line.is_name_first
        && (description.skill.iter().any(is_sure) || !description.role_skills.is_empty())
}

/// `민수` is `김민수`, and `Ana` is `Ana Lee`.
fn is_same_person(name: &str, sender: &str) -> bool {
    let name = key(name);
    key(sender) == name
        || sender.split([' ', '/', '(', '#']).any(|word| key(word) == name)
        || !name.is_ascii()
            && name.chars().count() == 2
            && sender.chars().count() == 3
            && sender.ends_with(&name)
}
