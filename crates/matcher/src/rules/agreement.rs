//! The values that a match carries, such as its mode and its map.

use std::borrow::Cow;
use std::hash::BuildHasher;

use evenmatch_terms::{Name, Time};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::rule_input::{Item, item_of};
use super::{CompiledRule, Rules};
use crate::entry::PoolEntry;
use crate::{AttributeTest, ByName, Match, Value};

impl Rules {
    /// `entries` come oldest first.
    pub(crate) fn agreed_values(&self, entries: &[&PoolEntry], now: Time) -> ByName<Value> {
        let rules = self.attributes.iter().filter(|rule| rule.is_match_wide());
        rules.filter_map(|rule| Some((rule.name.clone(), rule.agreed(entries, now)?))).collect()
    }

    /// What was chosen for this match out of its players' lists.
    pub(crate) fn choices_of(&self, played: &Match) -> impl Iterator<Item = Item> {
        let rules = self.attributes.iter().filter(|rule| rule.rule == AttributeTest::Overlap);
        rules.filter_map(|rule| {
            let word = played.attributes.get(&rule.name)?.words().first()?;
            (!rule.is_wildcard(word)).then(|| rule.choice(word))
        })
    }
}

impl CompiledRule {
    fn agreed(&self, entries: &[&PoolEntry], now: Time) -> Option<Value> {
        let mut values = entries.iter().flat_map(|PoolEntry { ticket, .. }| {
            ticket.players.iter().filter_map(move |player| self.value_of(ticket, player))
        });
        match self.rule {
            AttributeTest::Equal => values.next().map(Cow::into_owned),
            AttributeTest::Overlap => {
                let values: Vec<_> = values.collect();
                let first = values.first()?;
                let word = self.choose(&values, entries, now).or(first.words().first());
                Some(word.cloned().map_or_else(|| first.clone().into_owned(), Value::Text))
            }
            _ => None,
        }
    }

    /// Of the words that everyone accepts: the one that the fewest have just played, then the best
    /// liked, then by a draw. If they share none, it is one of the oldest list that names any.
    fn choose<'a>(
        &self,
        values: &'a [Cow<'_, Value>],
        entries: &[&PoolEntry],
        now: Time,
    ) -> Option<&'a Name> {
        let names_one = |list: &&[Name]| list.iter().any(|word| !self.is_wildcard(word));
        let lists: Vec<&[Name]> = values.iter().map(|v| v.words()).filter(names_one).collect();
        // The same list from everyone is the game's own, and its order is nobody's preference.
        let is_ranked = lists.len() == 1 || lists.windows(2).any(|pair| pair[0] != pair[1]);
        let mut liking: HashMap<&Name, usize> = HashMap::default();
        for list in lists.iter().filter(|_| is_ranked) {
            // Of a word that is listed twice, the first place counts.
            let places: HashMap<&Name, usize> = list.iter().rev().zip(1..).collect();
            for (word, place_from_last) in places {
                *liking.entry(word).or_default() += place_from_last;
            }
        }
        let players = entries.iter().flat_map(|entry| entry.rule_inputs());
        let is_shared = |word: &&Name| {
            let item = item_of(word);
            !self.is_wildcard(word) && players.clone().all(|input| input[self.place].accepts(item))
        };
        let mut words: Vec<&Name> = lists.iter().copied().flatten().collect();
        words.sort_unstable();
        words.dedup();
        words.retain(is_shared);
        if words.is_empty() {
            words.extend(lists.first()?.iter().filter(|word| !self.is_wildcard(word)));
        }
        let just_played = entries.iter().flat_map(|entry| &entry.just_played);
        let seed = (now.millis(), &entries.first()?.ticket.id);
        words.into_iter().min_by_key(|word| {
            let choice = self.choice(word);
            let repeats = just_played.clone().filter(|played| **played == choice).count();
            let liked = std::cmp::Reverse(liking.get(word).copied());
            (repeats, liked, FixedState::default().hash_one((seed, choice)))
        })
    }

    fn choice(&self, word: &Name) -> Item {
        FixedState::default().hash_one((&self.name, word))
    }
}
