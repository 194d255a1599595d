//! Short ways to write a group of players, and to read a split.

use std::collections::BTreeSet;

use evenmatch_balance::{Hooks, Player, Request, Split, split};
use evenmatch_terms::{Name, PlayerId};

/// Players named A, B, C and so on.
pub(crate) fn group(ratings: &[i32], teams: usize) -> Request {
    let player = |(letter, &rating): (char, &i32)| {
        Player::new(letter.to_string().parse().unwrap(), f64::from(rating))
    };
    Request::new(('A'..).zip(ratings).map(player).collect(), teams)
}

pub(crate) fn ten_friends() -> Request {
    group(&[1932, 2045, 1304, 1246, 1430, 1587, 1656, 1716, 1312, 1379], 2)
}

/// One player a letter.
pub(crate) fn ids(letters: &str) -> Vec<PlayerId> {
    letters.chars().map(|letter| letter.to_string().parse().unwrap()).collect()
}

pub(crate) fn names(words: &str) -> Vec<Name> {
    words.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

pub(crate) fn best(request: &Request) -> Split {
    split(request, &Hooks::default()).unwrap()
}

pub(crate) fn refusal(request: &Request) -> String {
    split(request, &Hooks::default()).unwrap_err().to_string()
}

pub(crate) fn team_of(split: &Split, name: &str) -> Option<usize> {
    split.teams.iter().position(|team| team.players.iter().any(|seat| seat.name == name))
}

/// Who is with whom, whatever the sides.
pub(crate) fn teammates(split: &Split) -> BTreeSet<BTreeSet<PlayerId>> {
    split.round().teams.into_iter().map(BTreeSet::from_iter).collect()
}
