//! What `even` makes of each thing that a result can hold.

use evenmatch_rating::{Cause, ModelKind};
use evenmatch_terms::{MatchResult, Name};

use crate::club::{Club, assert_near, day_number, result, scored, seats, with_kills};

fn regulars() -> Club {
    Club::new(ModelKind::Even).settled("a b c d e f", 1500.0)
}

fn in_roles(mut result: MatchResult, roles: &[&str]) -> MatchResult {
    for (player, role) in seats(&mut result).zip(roles.iter().cycle()) {
        player.role = role.parse().ok();
    }
    result
}

#[test]
fn time_away_widens_a_rating_but_never_past_a_newcomers() {
    let mut club = regulars();
    club.on_day(0).play(&result("a > b"));
    let after = |days| club.model.deviation_at(&club.skill("a"), day_number(days));
    assert!(after(0) < after(30) && after(30) < after(365));
    assert_eq!(after(1_000_000), club.model.newcomer().deviation());
}

#[test]
fn time_away_never_raises_a_rating_but_may_inform_a_prediction() {
    let after_a_break = |rust: i32| {
        let mut club =
            Club::with(ModelKind::Even, &format!("even.rust = {rust}")).settled("a b c", 1500.0);
        club.on_day(0).play(&result("b > a"));
        let chance = club.on_day(180).chance(&result("a > c"));
        (chance, club.play(&result("a = c"))[0].points_from(Cause::TimeAway))
    };
    let [eager, plain, rusty] = [-122, 0, 122].map(after_a_break);
    assert!(eager.0 > plain.0 && plain.0 > rusty.0);
    assert_eq!([eager.1, plain.1, rusty.1], [0.0, 0.0, -61.0]);
}

#[test]
fn newcomers_grow_faster_than_regulars() {
    let changes = regulars().play(&result("new = a"));
    assert!(changes[0].points_from(Cause::Growth) > 10.0 * changes[1].points_from(Cause::Growth));
}

#[test]
fn a_wide_margin_counts_for_more_whether_high_or_low_scores_win() {
    for (usual, wide, narrow) in [(6.0, 0.0, 9.0), (14.0, 20.0, 11.0)] {
        let mut club = regulars();
        for text in ["c > d", "d > c"].repeat(10) {
            club.play(&scored(text, &[10.0, usual]));
        }
        let gain = |loser| club.preview(&scored("a > b", &[10.0, loser]))[0].points();
        assert!(gain(wide) > gain(narrow) && gain(narrow) > 0.0);
    }
}

#[test]
fn stats_share_out_a_result_but_do_not_overturn_it() {
    let game = with_kills(result("a b c > d e f"), &[20.0, 10.0, 0.0, 30.0, 5.0, 1.0]);
    let points: Vec<f64> = regulars().play(&game).iter().map(|change| change.points()).collect();
    assert!(points[0] > points[1] && points[1] >= points[2] && points[2] >= 0.0, "{points:?}");
    assert!(0.0 >= points[3] && points[3] > points[5], "{points:?}");
}

#[test]
fn a_healer_is_not_blamed_for_a_healers_kills() {
    let mut club = regulars();
    for (game, text) in (0..).zip(["a b > c d", "c d > a b"].repeat(100)) {
        let luck = f64::from(game % 3);
        let kills = [20.0 + luck, 4.0 - luck, 22.0 - luck, 2.0 + luck];
        club.play(&in_roles(with_kills(result(text), &kills), &["damage", "healer"]));
    }
    assert_near(club.rating("a"), club.rating("b"), 40.0);
}

#[test]
fn a_patch_that_changes_a_roles_stats_does_not_change_its_ratings() {
    let mut club = regulars();
    for (game, text) in (0..).zip(["a b > c d", "c d > a b"].repeat(2000)) {
        let (luck, patch) = (f64::from(game % 3), if game < 2000 { 0.0 } else { 4.0 });
        let kills = [20.0 + luck + patch, 4.0 - luck, 22.0 - luck + patch, 2.0 + luck];
        club.play(&in_roles(with_kills(result(text), &kills), &["jungle", "support"]));
    }
    assert_near(club.rating("a"), club.rating("b"), 50.0);
}

#[test]
fn results_have_the_last_word_on_a_player_who_pads_their_stats() {
    let lead = |style| {
        let config = format!("[even]\nstats.kills = 300\nresult_first = false\nstyle = {style}");
        let mut club = Club::with(ModelKind::Even, &config);
        for _ in 0..200 {
            club.play(&with_kills(result("padder > other"), &[20.0, 10.0]));
            club.play(&with_kills(result("other > padder"), &[10.0, 20.0]));
        }
        club.rating("padder") - club.rating("other")
    };
    assert!(lead(200).abs() < lead(0) / 3.0, "{} against {}", lead(200), lead(0));
}

#[test]
fn ratings_move_faster_in_a_game_where_skill_swings() {
    let deviation_after = |run: usize| {
        let mut club = regulars();
        for game in 0..1200 {
            club.play(&result(["a > b", "b > a"][game / run % 2]));
        }
        club.skill("a").deviation()
    };
    assert!(deviation_after(30) > 2.0 * deviation_after(1));
}

#[test]
fn a_leaver_loses_even_when_the_team_wins() {
    let mut game = result("a b c > d e f");
    game.teams[0].players[0].left = true;
    let changes = regulars().play(&game);
    assert!(changes[0].points() < 0.0);
    assert!(changes[1].points() > regulars().play(&result("a b c > d e f"))[1].points());
}

#[test]
fn a_leavers_teammates_lose_less() {
    let (mut club, mut game) = (regulars(), result("a b c > d e f"));
    let full_loss = club.preview(&game)[4].points();
    game.teams[1].players[0].left = true;
    assert!(club.preview(&game)[4].points() > full_loss);
    club.options.leaver_relief = 1.0;
    assert_near(club.preview(&game)[4].points(), 0.0, 1e-9);
}

#[test]
fn a_party_is_favoured_by_its_size() {
    let chance = |size| {
        let mut game = result("a b c > d e f");
        seats(&mut game).take(size).for_each(|player| player.party = Some(Name::literal("x")));
        regulars().chance(&game)
    };
    assert!(chance(1) == 0.5 && chance(2) > 0.5 && chance(3) > chance(2));
}

#[test]
fn home_advantage_is_learned() {
    let at_home = |text, side: usize| {
        let mut game = result(text);
        game.teams[side].home = true;
        game
    };
    let mut club = regulars();
    for side in [0, 0, 0, 1].repeat(100) {
        club.play(&at_home("a > b", side));
        club.play(&at_home("b > a", side));
    }
    assert_near(club.chance(&at_home("a > b", 0)), 0.75, 0.05);
    assert!(club.chance(&at_home("c > d", 0)) > 0.6);
}

#[test]
fn a_role_has_its_own_rating_and_shares_with_the_others() {
    let mut club = regulars();
    for _ in 0..10 {
        club.play(&in_roles(result("a > b"), &["tank"]));
    }
    let skill = club.skill("a");
    assert!(skill.rating_in("tank") > skill.rating_in("healer"));
    assert!(skill.rating_in("healer") > 1500.0);
}

#[test]
fn a_borrowed_rating_is_part_of_the_way_there() {
    let club = regulars().settled("ace", 2100.0);
    let borrowed = club.model.borrowed(&club.skill("ace"));
    assert_near(borrowed.rating(), 1920.0, 1e-9);
    assert!(borrowed.deviation() > 60.0 && borrowed.deviation() < 300.0);
}

#[test]
fn a_change_explains_itself() {
    let mut club = Club::with(ModelKind::Even, "even.growth = 0").settled("a b", 1500.0);
    let change = club.play(&result("a > b")).swap_remove(0);
    let points = change.points();
    assert_eq!(
        change.to_string(),
        format!("+{points:.1}: expected 50%, got 100% (result +{points:.1})")
    );
}
