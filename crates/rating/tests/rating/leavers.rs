//! Seats that were left or refilled, under every model.

use evenmatch_rating::{Change, ModelKind};
use evenmatch_terms::{MatchResult, Name};

use crate::club::{Club, assert_near, result, seats, with_kills};

fn regulars(kind: ModelKind) -> Club {
    let mut club = Club::new(kind).settled("a b c d e f sub", 1500.0);
    club.options.leaver_relief = 0.5;
    club
}

/// The same result, with `d` and `e` in a party.
fn with_a_duo(mut result: MatchResult) -> MatchResult {
    for player in seats(&mut result).filter(|player| player.id == "d" || player.id == "e") {
        player.party = Some(Name::literal("duo"));
    }
    result
}

/// The same result, which `d` left after this share of it.
fn deserted(mut result: MatchResult, played: f64) -> MatchResult {
    for player in seats(&mut result).filter(|player| player.id == "d") {
        (player.left, player.played) = (true, played);
    }
    result
}

fn points(changes: &[Change]) -> Vec<f64> {
    changes.iter().map(Change::points).collect()
}

#[test]
fn leaving_pays_neither_the_leaver_nor_their_party() {
    let loss = with_a_duo(result("a b c > d e f"));
    let losses = [loss.clone(), with_kills(loss, &[9.0, 9.0, 9.0, 7.0, 7.0, 0.0])];
    for (kind, loss) in
        ModelKind::ALL.iter().flat_map(|kind| losses.iter().map(move |loss| (kind, loss)))
    {
        let club = regulars(*kind);
        let stayed = points(&club.preview(loss));
        for played in [0.0, 0.3, 1.0] {
            let left = points(&club.preview(&deserted(loss.clone(), played)));
            let said = format!("{kind} at {played}: {left:?} against {stayed:?}");
            assert!(left[3] < stayed[3] && left[3] <= left[4].min(left[5]), "{said}");
            assert!(left[4] <= stayed[4], "{said}");
            assert!(left[5] > stayed[5], "{said}");
        }
    }
}

#[test]
fn a_leaver_loses_under_every_model_when_the_team_wins() {
    for kind in ModelKind::ALL {
        let club = regulars(*kind);
        let full_loss = club.preview(&result("a b c > d e f"))[3].points();
        let left = club.preview(&deserted(result("d e f > a b c"), 0.9))[0].points();
        assert!(left < full_loss, "{kind}: {left} against {full_loss}");
    }
}

#[test]
fn a_leaver_and_an_extra_teammate_share_one_seat() {
    for kind in ModelKind::ALL {
        let changes = regulars(*kind).preview(&deserted(result("a b > d e sub"), 1.0));
        assert_near(changes[0].expected, 0.5, 1e-9);
    }
}

#[test]
fn joining_a_losing_game_costs_nothing_and_a_winning_one_pays() {
    for kind in ModelKind::ALL {
        let change_of_sub = |text, seat: usize| {
            let mut game = deserted(result(text), 0.4);
            for player in seats(&mut game).filter(|player| player.id == "sub") {
                (player.joined, player.played) = (true, 0.6);
            }
            regulars(*kind).preview(&game)[seat].points()
        };
        assert_near(change_of_sub("a b > d e sub", 4), 0.0, 1e-9);
        assert!(change_of_sub("d e sub > a b", 2) > 0.0, "{kind}");
    }
}
