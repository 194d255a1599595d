//! What holds for any settings and any sequence of events.

use evenmatch_ladder::{Act, Amendment, Change, ChangeKind, Ladder, LadderConfig, Standing};
use evenmatch_terms::{MatchResult, PlayerId, PlayerResult, Span, TeamResult};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::club::{Club, settings};

const SEEDS: u64 = 60;
const PLAYERS: u64 = 12;

fn any_settings(dice: &mut ChaCha8Rng) -> LadderConfig {
    let mut pick = |choices: &[&'static str]| *choices.choose(dice).unwrap();
    settings(&format!(
        "model = '{}'
        shows_rating = {}
        placement.games = {}
        promotion = {{ style = '{}', protection = {}, pull = {} }}
        season = {{ length = '40d', reset = '{}', placement_games = {} }}
        decay = {{ of = '{}', after = '3d', every = '1d', tiers = ['Mid', 'Top'] }}
        tiers = [
            {{ name = 'Low', share = 40, divisions = 3 }},
            {{ name = 'Mid', share = 40, divisions = 2, points = 50 }},
            {{ name = 'Top', share = 20 {} }},
        ]",
        pick(&["elo", "glicko2", "factor-graph", "plackett-luce", "bradley-terry", "even"]),
        pick(&["true", "false"]),
        pick(&["0", "3"]),
        pick(&["rating", "points", "series"]),
        pick(&["0", "3"]),
        pick(&["0", "0.15", "1"]),
        pick(&["soft", "hard", "none"]),
        pick(&["0", "2"]),
        pick(&["rank", "rating"]),
        pick(&["", ", seats = 2"]),
    ))
}

fn any_result(dice: &mut ChaCha8Rng) -> MatchResult {
    let mut players: Vec<u64> = (0..PLAYERS).collect();
    players.shuffle(dice);
    let mut teams = Vec::new();
    for _ in 0..dice.random_range(2..=4) {
        let mut team = TeamResult::new(dice.random_range(1..=4), Vec::new());
        team.score = dice.random_bool(0.5).then(|| dice.random_range(0.0..20.0));
        for number in players.split_off(players.len() - dice.random_range(1..=3)) {
            let mut player = PlayerResult::new(PlayerId::numbered("p", number));
            player.left = dice.random_bool(0.05);
            player.stats.insert("kills".parse().unwrap(), dice.random_range(0.0..30.0));
            team.players.push(player);
        }
        teams.push(team);
    }
    MatchResult::new(teams)
}

fn do_anything(club: &mut Club, dice: &mut ChaCha8Rng) -> Vec<Change> {
    let player = PlayerId::numbered("p", dice.random_range(0..PLAYERS));
    let act = match dice.random_range(0..100) {
        0 => club.ladder.rollover(club.now),
        1 => Act::Erase { player },
        2 => Act::Suspend { player, until: Some(club.now + Span::from_days(3)) },
        3 => {
            let mut next = any_settings(dice);
            next.model = club.ladder.rules().config().model;
            Act::Settings(Box::new(next))
        }
        4 => Act::Adjust { player, points: *[i32::MIN, i32::MAX].choose(dice).unwrap() },
        5..10 => Act::Adjust { player, points: dice.random_range(-300..300) },
        10..15 => Act::Dodge { player },
        15..25 => {
            club.pass("2d");
            return Vec::new();
        }
        _ => return club.play(any_result(dice)),
    };
    club.act(act)
}

/// Plays each seed's sequence, and gives the clubs as they end.
fn each_sequence(check: impl Fn(&Club, &Change) -> bool) -> impl Iterator<Item = (u64, Club)> {
    (0..SEEDS).map(move |seed| {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        let mut club = Club::new(any_settings(&mut dice));
        for _ in 0..300 {
            for change in do_anything(&mut club, &mut dice) {
                assert!(check(&club, &change), "seed {seed}: {change:#?}");
            }
        }
        (seed, club)
    })
}

fn always(check: impl Fn(&Club, &Change) -> bool) {
    each_sequence(check).for_each(drop);
}

fn rows(ladder: &Ladder) -> Vec<(&PlayerId, &Standing)> {
    ladder.standings().collect()
}

#[test]
fn points_stay_in_range() {
    always(|club, change| {
        change.rank.after.as_ref().is_none_or(|rank| {
            let tiers = &club.ladder.rules().config().tiers;
            // Points run on in the top tier, and under it for want of a seat.
            let open_from = if tiers[2].seats.is_some() { 1 } else { 2 };
            let is_open = rank.tier_index >= open_from && rank.division.unwrap_or(1) == 1;
            let end = if is_open { 10_200 } else { tiers[rank.tier_index].points as i32 };
            (0..end).contains(&rank.points)
        })
    });
}

#[test]
fn a_win_never_lowers_the_rank_and_a_loss_never_raises_it() {
    always(|_, change| {
        let (Some(before), Some(after)) = (&change.rank.before, &change.rank.after) else {
            return true;
        };
        match change.kind {
            ChangeKind::Win => after.total >= before.total && after.tier_index >= before.tier_index,
            ChangeKind::Loss | ChangeKind::Left | ChangeKind::Dodge | ChangeKind::Decay => {
                after.total <= before.total && after.tier_index <= before.tier_index
            }
            _ => true,
        }
    });
}

#[test]
fn first_place_never_lowers_a_rating_that_is_shown() {
    always(|club, change| {
        let is_shown = club.ladder.rules().config().shows_rating;
        let is_first = change.kind == ChangeKind::Win && change.rating.actual == 1.0;
        !is_shown || !is_first || change.rating.after >= change.rating.before
    });
}

#[test]
fn the_reasons_add_up_to_the_move() {
    always(|_, Change { rank, kind, .. }| {
        let moved =
            rank.before.as_ref().zip(rank.after.as_ref()).map(|(old, new)| new.total - old.total);
        let parts: i32 = rank.reasons.iter().map(|reason| reason.points).sum();
        parts == rank.points
            && (*kind == ChangeKind::Reset || moved.is_none_or(|moved| moved == parts))
    });
}

#[test]
fn a_rebuild_from_the_stored_journal_gives_the_same_standings() {
    for (seed, club) in each_sequence(|_, _| true) {
        let stored = serde_json::to_string(&club.journal).unwrap();
        let rebuilt = Ladder::rebuild(&serde_json::from_str::<Vec<_>>(&stored).unwrap()).unwrap();
        assert_eq!(
            (rows(&rebuilt), rebuilt.state()),
            (rows(&club.ladder), club.ladder.state()),
            "seed {seed}"
        );
    }
}

#[test]
fn a_void_result_is_as_if_it_had_never_been_played() {
    for (seed, mut club) in each_sequence(|_, _| true).take(20) {
        let place =
            club.journal.iter().rposition(|entry| matches!(entry.act, Act::Result { .. })).unwrap();
        let mut without = club.journal.clone();
        without.remove(place);
        club.act(Act::Amend(Amendment::Void(vec![place as u64])));
        let [voided, unplayed] =
            [&club.journal, &without].map(|journal| Ladder::rebuild(journal).unwrap());
        assert_eq!(rows(&voided), rows(&unplayed), "seed {seed}");
    }
}
