//! A rating for each character or deck.

use evenmatch_rating::ModelKind;
use evenmatch_terms::MatchResult;

use crate::club::{Club, assert_near, result, seats};

fn playing(text: &str, character: &str) -> MatchResult {
    let mut result = result(text);
    for player in seats(&mut result).filter(|player| player.id == "ana") {
        player.character = character.parse().ok();
    }
    result
}

/// A club in which `ana` has played 100 games as Ken, at about 2236.
fn with_a_main() -> Club {
    let mut club = Club::new(ModelKind::Even);
    club.skills.insert("ana".into(), club.model.imported(2236.0, None, 0));
    for text in ["ana > rival", "rival > ana"].repeat(50) {
        club = club.settled("rival", 2236.0);
        club.play(&playing(text, "ken"));
    }
    club
}

#[test]
fn losses_on_a_new_character_stay_with_it() {
    let mut club = with_a_main();
    let before = club.skill("ana");
    for _ in 0..10 {
        let rating = club.skill("ana").rating_as("ryu");
        club = club.settled("rival", rating);
        assert!(club.play(&playing("rival > ana", "ryu"))[1].flag.is_none());
    }
    let after = club.skill("ana");
    assert!(after.rating_as("ryu") < before.rating() - 300.0, "{after:?}");
    assert_near(after.rating_as("ken"), before.rating_as("ken"), 80.0);
    assert_near(after.rating(), before.rating(), 80.0);
    let games: Vec<_> = after.characters().map(|(name, games, _)| (name.as_str(), games)).collect();
    assert_eq!(games, [("ken", 100), ("ryu", 10)]);
}

#[test]
fn a_players_only_character_is_rated_as_the_player() {
    let skill = with_a_main().skill("ana");
    assert_near(skill.rating_as("ken"), skill.rating(), 1.0);
    assert_eq!(skill.rating_as("untried"), skill.rating());
}
