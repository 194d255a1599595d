//! Whatever anyone does, in any order, a group stays sound.

use std::collections::BTreeSet;

use evenmatch_board::{Action, Group, Profile};
use evenmatch_terms::Name;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::story::{id, names, post};

const PLAYERS: [&str; 8] = ["ana", "bo", "cy", "di", "ed", "flo", "gus", "hal"];
const ROLES: [&str; 4] = ["tank", "healer", "damage", "bard"];

#[test]
fn seats_are_never_overbooked_and_never_withheld() {
    for seed in 0..100 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let roles = json!({"tank": 1, "healer": 1, "damage": 2});
        let mut raid = post(json!({"size": 4 + seed % 2, "roles": roles}));
        for _ in 0..100 {
            let (before, action) = (raid.group.clone(), any_action(&mut random));
            let leader = before.leader.as_deref().filter(|_| random.random_bool(0.5));
            let actor = match &action {
                Action::Apply(profile) => &profile.id,
                _ => leader.unwrap_or(PLAYERS.choose(&mut random).unwrap()),
            };
            let events = raid.by(actor, action.clone()).unwrap_or_default();
            assert_eq!(events.is_empty(), raid.group == before, "seed {seed}: {action:?}");
            assert_eq!(raid.by(actor, action.clone()).unwrap_or_default(), [], "seed {seed}");
            check(&raid.group, seed);
        }
    }
}

fn any_action(random: &mut ChaCha8Rng) -> Action {
    let player = id(PLAYERS.choose(random).unwrap());
    match random.random_range(0..14) {
        0 => Action::Invite(player),
        1 => Action::Refuse(player),
        2 => Action::Remove(player),
        3 => Action::HandOver(player),
        4 => Action::Leave(player),
        5..9 => Action::Accept { player, role: None },
        _ => {
            let mut profile = Profile::new(player);
            profile.roles = names(&ROLES).into_iter().filter(|_| random.random_bool(0.4)).collect();
            Action::Apply(profile)
        }
    }
}

fn check(group: &Group, seed: u64) {
    let players: BTreeSet<_> = group.relations().map(|(player, _)| player).collect();
    assert_eq!(players.len(), group.relations().count(), "seed {seed}: a player is named twice");
    assert_eq!(group.leader.is_some(), group.is_live(), "seed {seed}");

    let kept = group.roles.iter().flat_map(|(role, seats)| vec![Some(role); *seats as usize]);
    let mut seats: Vec<Option<&Name>> = kept.collect();
    seats.resize(group.size as usize, None);
    let mut free = seats.clone();
    for member in &group.members {
        assert!(plays(&member.player.roles, member.role.as_ref()), "seed {seed}");
        let seat = free.iter().position(|seat| *seat == member.role.as_ref());
        free.remove(seat.unwrap_or_else(|| panic!("seed {seed}: a seat is overbooked")));
    }
    for newcomer in names(&ROLES).chunks(1) {
        let members = group.members.iter().map(|member| &member.player.roles[..]);
        let everyone: Vec<&[Name]> = members.chain([newcomer]).collect();
        assert_eq!(group.has_seat_for(newcomer), all_fit(&everyone, &seats), "seed {seed}");
    }
}

fn plays(roles: &[Name], seat: Option<&Name>) -> bool {
    roles.is_empty() || seat.is_none_or(|role| roles.contains(role))
}

/// Tries every arrangement.
fn all_fit(players: &[&[Name]], seats: &[Option<&Name>]) -> bool {
    let Some((first, rest)) = players.split_first() else { return true };
    (0..seats.len()).any(|seat| {
        plays(first, seats[seat]) && all_fit(rest, &[&seats[..seat], &seats[seat + 1..]].concat())
    })
}
