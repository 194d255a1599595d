//! Wrong settings, and settings that change under a running ladder.

use evenmatch_ladder::{Act, LadderConfig};

use crate::club::{Club, plain, settings};

#[test]
fn a_wrong_setting_is_named_by_its_place() {
    for (text, place) in [
        ("tiers = []", "tiers"),
        ("tiers = [{ name = 'A', share = 60 }, { name = 'B', share = 60 }]", "tiers"),
        ("tiers = [{ name = 'A' }, { name = 'a', from = 1 }]", "tiers.1.name"),
        (
            "tiers = [{ name = 'A' }, { name = 'B', from = 9 }, { name = 'C', from = 9 }]",
            "tiers.2.from",
        ),
        ("tiers = [{ name = 'A', seats = 5 }, { name = 'B', from = 1 }]", "tiers.0.seats"),
        ("cuts = { fixed = true, every = '1d' }", "cuts.every"),
        ("placement.below = nan", "placement.below"),
        ("promotion.best_of = 4", "promotion.best_of"),
        ("leavers.relief = 2", "leavers.relief"),
        ("decay.tiers = ['Mastre']", "decay.tiers.0"),
        ("decay.floor_rating = 1500", "decay.floor_rating"),
        ("season.keep = 1.5", "season.keep"),
        ("ranked = false\nleaderboard = 'points'", "leaderboard"),
    ] {
        let faults = toml::from_str::<LadderConfig>(text).unwrap().check();
        assert_eq!(
            faults.iter().map(|fault| fault.path.join(".")).collect::<Vec<_>>(),
            [place],
            "{text}"
        );
    }
}

#[test]
fn new_tiers_read_every_rank_afresh_and_reward_nobody() {
    let mut club = Club::with("");
    let tiers = "model = 'elo'\ntiers = [{ name = 'Low' }, { name = 'High', from = 1500 }]";
    club.seed("ana", 1800.0).act(Act::Settings(Box::new(settings(tiers))));
    assert_eq!((club.rank("ana"), club.told().len()), ("High, 50".into(), 0));
}

#[test]
fn a_casual_ladder_can_become_ranked() {
    let mut club = Club::with("ranked = false");
    club.seed("ana", 1450.5).act(Act::Settings(Box::new(plain(""))));
    assert_eq!(club.rank("ana"), "Gold 2, 50");
}
