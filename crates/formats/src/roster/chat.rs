//! A chat in which people sign up. A message describes its sender, and a later one corrects it.

use evenmatch_terms::say;

use super::SplitOptions;
use super::description::Description;
use super::dialect::Dialect;
use super::entry::Entry;
use super::line::{self, Line, Setting};
use super::list::{self, Text};
use super::listing::{Listing, Shown};
use super::messages::Message;
use super::terms::{Kind, Term, terms};
use super::translations::MESSAGES;
use super::words::{Cue, key};
use crate::error::quoted;

pub(super) fn read(messages: &[Message], dialect: &Dialect, options: &SplitOptions) -> Listing {
    let setting = Setting { dialect, has_peaks: false, has_sender: true };
    let lines: Vec<Vec<_>> = (messages.iter())
        .map(|message| message.texts.iter().map(|text| line::read(&text.text, setting)).collect())
        .collect();
    let rated = || lines.iter().flatten().flatten().filter(|line| line.description.is_rated());
    let named = rated().filter(|line| is_signed(line)).count();
    let mut chat = Chat {
        dialect,
        listing: Listing::default(),
        // Where nearly all write a name, it is their name in the game.
        are_names_usual: named >= 2 && 5 * named >= 4 * rated().count(),
        mistakes: Vec::new(),
        posted: Listing::default(),
        aliases: Vec::new(),
    };
    for (Message { sender, texts }, lines) in messages.iter().zip(lines) {
        let is_list = texts.iter().any(|line| list::is_numbered(&line.text))
            || lines.iter().flatten().filter(|line| is_signed(line)).count() > 1;
        match sender {
            Some(sender) if !is_list => {
                let sender = profile(sender, setting);
                texts.iter().zip(lines).for_each(|(text, line)| chat.take(&sender, text, line));
            }
            _ => chat.take_list(texts, is_list, options),
        }
    }
    chat.listing
}

struct Chat<'a> {
    dialect: &'a Dialect,
    listing: Listing,
    are_names_usual: bool,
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
        let line = match line {
            Ok(line) if line.name.is_empty() || is_same_person(&line.name, &own) => {
                let cues = &line.description.cues;
                if line.description.is_empty() && cues.iter().all(|cue| *cue == Cue::Also) {
                    return self.listing.show(Shown::NotAPlayer, text.number, &text.text);
                }
                return self.update(&own, &sender.description, &line.description, text);
            }
            Ok(line) => line,
            Err(cause) => return self.doubt(&own, text, cause),
        };
        let says_something =
            !line.description.is_empty() || line.description.cues.contains(&Cue::NotComing);
        if says_something && self.place_of(&line.name).is_some() && !text.text.ends_with('?') {
            return self.update(&line.name, &Description::default(), &line.description, text);
        }
        let word = quoted(&line.name);
        if !is_signed(&line) {
            let cause = say!(self.dialect.language, "word-not-understood", word);
            return self.doubt(&own, text, cause);
        }
        let is_first = self.place_of(&own).is_none();
        if line.name.contains('#') || self.are_names_usual && is_first {
            self.aliases.extend(is_first.then(|| (sender.name.clone(), line.name.clone())));
            self.listing.show(Shown::LooseName, text.number, &line.name);
            return self.update(&line.name, &Description::default(), &line.description, text);
        }
        let own = quoted(&own);
        let cause = say!(self.dialect.language, "unclear-whom", own, word);
        self.listing.refuse(text.number, &text.text, cause);
    }

    /// A message with unknown words is small talk, unless it also has words that matter.
    fn doubt(&mut self, sender: &str, text: &Text, cause: String) {
        if is_small_talk(&text.text, self.dialect) {
            return self.listing.show(Shown::NotAPlayer, text.number, &text.text);
        }
        self.mistakes.push((sender.into(), text.number));
        self.listing.refuse(text.number, &format!("{sender} {}", text.text), cause);
    }

    fn update(&mut self, name: &str, profile: &Description, said: &Description, text: &Text) {
        let Text { number, text } = text;
        said.remarks.iter().for_each(|remark| self.listing.show(Shown::Remark, *number, remark));
        let place = self.place_of(name);
        if said.cues.contains(&Cue::NotComing) {
            self.listing.entries.retain(|entry| entry.name != name);
            return self.listing.show(Shown::Absent, *number, &format!("{name}: {text}"));
        }
        let mut is_correction = place.is_some() && !said.is_empty();
        if said.is_rated() && !said.roles.is_empty() {
            for (_, line) in self.mistakes.extract_if(.., |(sender, _)| sender == name) {
                self.listing.problems.retain(|problem| problem.line != line);
                is_correction = true;
            }
        }
        if is_correction {
            self.listing.show(Shown::Corrected, *number, &format!("{name}: {text}"));
        }
        let entries = &mut self.listing.entries;
        entries.extend(place.is_none().then(|| Entry::described(name, profile, *number)));
        let last = entries.len() - 1;
        let (entry, new) =
            (&mut entries[place.unwrap_or(last)], Entry::described(name, said, *number));
        if new.is_rated() {
            (entry.rating, entry.role_ratings, entry.line) =
                (new.rating, new.role_ratings, new.line);
        }
        let only_refuses = new.roles.iter().all(|role| role.starts_with('-'));
        let adds = said.cues.contains(&Cue::Also) && !said.is_rated();
        if !only_refuses && !adds {
            entry.roles.clear();
        }
        entry.roles.extend(new.roles);
        entry.reserve = new.reserve || entry.reserve && !said.cues.contains(&Cue::Coming);
    }

    /// People sign up by posting the list again with their own line added, so a list replaces an
    /// earlier one that it shares a name with.
    fn take_list(&mut self, texts: &[Text], is_list: bool, options: &SplitOptions) {
        let (talk, texts): (Vec<Text>, Vec<Text>) = texts
            .iter()
            .cloned()
            .partition(|line| !is_list && is_small_talk(&line.text, self.dialect));
        talk.iter().for_each(|line| self.listing.show(Shown::NotAPlayer, line.number, &line.text));
        let list = list::read(&texts, self.dialect, options);
        let has = |list: &Listing, name: &str| list.entries.iter().any(|entry| entry.name == name);
        let starts_over =
            texts.iter().any(|line| line.text.starts_with("1.") || line.text.starts_with("1)"));
        let (listing, posted) = (&mut self.listing, &self.posted);
        if starts_over && list.entries.iter().any(|entry| has(posted, &entry.name)) {
            for gone in posted.entries.iter().filter(|entry| !has(&list, &entry.name)) {
                listing.entries.retain(|entry| entry.name != gone.name);
                listing.show(Shown::Absent, texts[0].number, &gone.name);
            }
            listing.problems.retain(|problem| !posted.problems.contains(problem));
            listing.shown.retain(|shown| !posted.shown.contains(shown));
        }
        listing.entries.retain(|entry| !has(&list, &entry.name));
        listing.entries.extend(list.entries.iter().cloned());
        listing.problems.extend(list.problems.iter().cloned());
        listing.shown.extend(list.shown.iter().cloned());
        if starts_over {
            self.posted = list;
        }
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.listing.entries.iter().position(|entry| entry.name == name)
    }
}

/// In open chats a sender's own name may describe them, as `민수/97/골2/미드` does.
fn profile(sender: &str, setting: Setting<'_>) -> Line {
    let has_tier = terms(sender, setting.dialect)
        .iter()
        .any(|term| term.is_full_tier() && term.text.len() > 2)
        || sender.contains('/');
    let line = line::read(sender, Setting { has_sender: false, ..setting }).ok();
    line.filter(|line| has_tier && !line.name.is_empty() && !line.description.is_empty())
        .unwrap_or_else(|| Line { name: sender.into(), ..Line::default() })
}

/// Whether the line starts with a name, and surely gives a skill.
fn is_signed(line: &Line) -> bool {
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

fn is_small_talk(text: &str, dialect: &Dialect) -> bool {
    let terms = terms(text, dialect);
    // A word such as `골두2` or `정글싫어` is a mistyped or an unknown way to say something.
    let is_near = |term: &Term| {
        let stem = term.text.strip_suffix(['1', '2', '3', '4', '5']);
        let starts = term.text.char_indices().skip(2).take(2).map(|(at, _)| &term.text[..at]);
        let is_word = |start: &str| {
            dialect.is_tier(start) && start != "아이"
                || dialect.wish(start).is_some_and(|wish| wish.role.is_some())
        };
        term.kind == Kind::Unknown
            && (stem.is_some_and(|stem| stem.len() > 2 && stem.chars().all(char::is_alphabetic))
                || !term.text.is_ascii() && starts.into_iter().any(is_word))
    };
    let matters = |term: &Term| {
        let is_everyday = term.kind == Kind::Cue(Cue::Partner)
            || term.is_role() && dialect.wish(term.text).is_some_and(|wish| wish.role.is_none());
        term.is_telling() && !is_everyday || is_near(term) || ["duo", "듀오"].contains(&term.text)
    };
    let is_question = text.ends_with('?') && !terms.iter().any(Term::is_full_tier);
    is_question || !terms.iter().any(matters)
}
