//! Rules that name another player where a label is expected, as a `duo` column does.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, PlayerId, say};

use super::Language;
use super::listing::{Listing, NoteKind};
use super::translations::MESSAGES;
use super::words::key;
use crate::error::quoted;

/// Finds a player by their name in any case, or by its first word or without its tag if that is
/// nobody else's.
pub(super) struct Names(BTreeMap<String, Option<usize>>);

impl Names {
    pub(super) fn of<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut places = BTreeMap::new();
        for (place, name) in names.clone().enumerate() {
            let short = key(name.split(['#', ' ']).next().unwrap_or_default());
            places.entry(short).and_modify(|shared| *shared = None).or_insert(Some(place));
        }
        places.extend(names.enumerate().map(|(place, name)| (key(name), Some(place))));
        places.remove("");
        Self(places)
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        *self.0.get(&key(name))?
    }

    /// The players of a list such as `Bo & Cy`, if it names nobody else.
    fn find_all(&self, text: &str) -> Option<Vec<usize>> {
        let listed = || {
            text.replace(" and ", ",")
                .split([',', '|', ';', '&', '/', '+'])
                .map(|name| self.find(name))
                .collect()
        };
        self.find(text).map(|place| vec![place]).or_else(listed)
    }
}

/// Gives partners one label, and turns a name under `apart` into a player to avoid. With
/// `is_strict`, a label that ties nobody is refused if it may be a mistyped name.
pub(super) fn link(listing: &mut Listing, is_strict: bool, language: Language) {
    let entries = &mut listing.entries;
    let names = Names::of(entries.iter().map(|entry| entry.name.as_str()));
    let mut holders: BTreeMap<Name, Vec<usize>> = BTreeMap::new();
    let mut apart: BTreeMap<Name, usize> = BTreeMap::new();
    for (place, entry) in entries.iter().enumerate() {
        entry.party.iter().for_each(|label| holders.entry(label.clone()).or_default().push(place));
        entry.apart.iter().for_each(|label| *apart.entry(label.clone()).or_default() += 1);
    }
    // Players may be called `A` and `B`, and so may their parties.
    let has_labels =
        holders.iter().any(|(label, held)| held.len() > 1 && names.find_all(label).is_none());
    let (mut leaders, mut lone): (Vec<usize>, _) = ((0..entries.len()).collect(), BTreeMap::new());
    let mut names_partners = false;
    for (label, held) in &holders {
        let named = names
            .find_all(label)
            .filter(|_| held.len() == 1 || !has_labels && label.chars().count() > 1);
        names_partners |= named.is_some();
        let tied: Vec<usize> =
            held.iter().chain(named.iter().flatten()).map(|place| leaders[*place]).collect();
        leaders
            .iter_mut()
            .filter(|leader| tied.contains(leader))
            .for_each(|leader| *leader = tied[0]);
        lone.extend((tied.len() == 1).then(|| (entries[held[0]].name.clone(), label.clone())));
    }
    let ids: Vec<Option<PlayerId>> = entries.iter().map(|entry| entry.name.parse().ok()).collect();
    let labels: Vec<Option<Name>> = entries.iter().map(|entry| entry.party.clone()).collect();
    for (entry, leader) in entries.iter_mut().zip(leaders) {
        entry.party.clone_from(&labels[leader]);
        let id = |name: &str| ids[names.find(name)?].clone();
        entry.avoid = entry
            .avoid
            .iter()
            .map(|name| {
                id(name).filter(|_| !ids.contains(&Some(name.clone()))).unwrap_or(name.clone())
            })
            .collect();
        let is_name = |label: &mut Name| {
            id(label).is_some() && (apart[label] == 1 || label.chars().count() > 1)
        };
        let avoided: Vec<Name> = entry.apart.extract_if(.., is_name).collect();
        entry
            .avoid
            .extend(avoided.iter().filter_map(|name| id(name)).filter(|id| **id != *entry.name));
        let unshared = entry.apart.iter().filter(|label| apart[*label] == 1);
        listing.noted.extend(
            unshared.map(|label| {
                (NoteKind::LoneLabel, entry.line.unwrap_or_default(), label.to_string())
            }),
        );
    }
    let mut noted = Vec::new();
    listing.refuse_entries(|entry| {
        let label = lone.get(&entry.name)?;
        let is_plain_label =
            !names_partners && (label.len() <= 2 || label.ends_with(char::is_numeric));
        if !is_strict || is_plain_label {
            noted.push((NoteKind::LoneLabel, entry.line.unwrap_or_default(), label.to_string()));
            return None;
        }
        let label = quoted(label);
        Some(say!(language, "partner-missing", label))
    });
    listing.noted.extend(noted);
}
