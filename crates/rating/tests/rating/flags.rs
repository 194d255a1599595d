//! Smurfs, boosting and thrown games.

use evenmatch_rating::{Cause, FlagKind, ModelKind};
use evenmatch_terms::Name;

use crate::club::{Club, result, seats};
use crate::pool::{Pool, Rules, Stats};

const WITH_STATS: Rules = Rules { team_size: 5, stats: Stats::Independent, matchmade: true };

#[test]
fn smurfs_arrive_fast_and_are_flagged_while_honest_newcomers_are_not() {
    for matchmade in [true, false] {
        let mut pool = Pool::new(ModelKind::Even, Rules { matchmade, ..WITH_STATS }, 7);
        assert!(pool.share_flagged() < 0.02, "{}", pool.share_flagged());
        let smurfs = pool.arrivals(300, Some(2300.0), 30);
        assert!(smurfs.games_to_arrive <= 5, "{}", smurfs.games_to_arrive);
        assert!(smurfs.flagged_in_10 >= 0.7, "{}", smurfs.flagged_in_10);
        assert!(smurfs.flagged_ever >= 0.9, "{}", smurfs.flagged_ever);
        let honest = pool.arrivals(3000, None, 10);
        assert!(honest.flagged_in_10 < 0.02, "{}", honest.flagged_in_10);
    }
}

#[test]
fn most_smurfs_are_flagged_in_duels_with_ranks_alone() {
    let (mut smurfs, mut honest) = (0.0, 0.0);
    for seed in 1..=4 {
        let rules = Rules { team_size: 1, stats: Stats::None, matchmade: true };
        let mut pool = Pool::new(ModelKind::Even, rules, seed);
        smurfs += pool.arrivals(300, Some(2300.0), 30).flagged_ever / 4.0;
        honest += pool.arrivals(2000, None, 30).flagged_ever / 4.0;
    }
    assert!(smurfs >= 0.894 && honest < 0.02, "{smurfs}, {honest}");
}

#[test]
fn a_sudden_jump_or_slump_is_flagged_and_steady_play_is_not() {
    let mut pool = Pool::new(ModelKind::Even, WITH_STATS, 8);
    pool.reveal();
    let mut flagged = |jump: f64, kind| {
        let is_flagged = |_: &u32| {
            let mut account = pool.regular();
            account.truth += jump;
            pool.games_to_flag(&mut account, kind, 40).is_some()
        };
        (0..100).filter(is_flagged).count()
    };
    assert!(flagged(500.0, FlagKind::Boosting) > 80);
    assert!(flagged(-500.0, FlagKind::Throwing) > 80);
    assert!(flagged(0.0, FlagKind::Boosting) + flagged(0.0, FlagKind::Throwing) < 3);
}

#[test]
fn few_honest_players_are_flagged_in_a_hundred_games() {
    for (team_size, stats) in [(1, Stats::None), (1, Stats::Deciding), (5, Stats::Deciding)] {
        let new =
            || Pool::unplayed(ModelKind::Even, Rules { team_size, stats, matchmade: true }, 9);
        for pool in [new().after(100), new().imported().after(100)] {
            assert!(
                pool.share_flagged() < 0.02,
                "{} in teams of {team_size}",
                pool.share_flagged()
            );
        }
    }
}

#[test]
fn ratings_from_ranks_alone_are_nearer_the_truth_than_the_factor_graphs() {
    let rules = Rules { team_size: 5, stats: Stats::None, matchmade: true };
    let error = |kind| Pool::unplayed(kind, rules, 10).after(100).error();
    assert!(error(ModelKind::Even) < error(ModelKind::FactorGraph));
}

#[test]
fn evidence_gives_the_jump_that_was_measured() {
    let mut pool = Pool::new(ModelKind::Even, WITH_STATS, 8);
    pool.reveal();
    let mut account = pool.regular();
    account.truth += 900.0;
    let flag = (0..40).find_map(|_| pool.visit(&mut account).flag).unwrap();
    assert!(
        flag.points > 550.0 && flag.evidence.contains(&format!("{:.0} ±", flag.points)),
        "{flag:?}"
    );
}

#[test]
fn beating_throwaway_accounts_soon_earns_nothing_and_is_flagged() {
    for kind in ModelKind::ALL {
        let mut club = Club::new(*kind);
        let win =
            |victim| club.play(&result(&format!("farmer > throwaway{victim}"))).swap_remove(0);
        let changes: Vec<_> = (0..100).map(win).collect();
        let mut flags = changes.iter().filter_map(|change| change.flag.as_ref());
        assert!(flags.any(|flag| flag.kind == FlagKind::WinTrading), "{kind}");
        assert!(changes[99].after - changes[40].after < 10.0, "{kind}: {}", changes[99]);
    }
}

/// A club in which `smurf` has beaten equals until flagged.
fn with_a_smurf(kind: ModelKind) -> Club {
    let mut club = Club::new(kind);
    for _ in 0..30 {
        let rating = club.rating("smurf");
        club = club.settled("victim", rating);
        if let Some(flag) = club.play(&result("smurf > victim")).swap_remove(0).flag {
            assert_eq!(flag.kind, FlagKind::Smurf);
            assert!(flag.evidence.contains(&format!("{} games", flag.games)));
            return club;
        }
    }
    panic!("{kind} never flagged 30 straight wins");
}

#[test]
fn every_model_flags_a_newcomer_who_cannot_lose() {
    for kind in ModelKind::ALL {
        assert!(with_a_smurf(*kind).skill("smurf").is_smurf());
    }
}

#[test]
fn a_smurfs_victim_loses_less_until_the_flag_is_cleared() {
    let club = with_a_smurf(ModelKind::Even);
    let rating = club.rating("smurf");
    let mut club = club.settled("victim", rating);
    let spared = club.preview(&result("smurf > victim")).swap_remove(1);
    club.skills.get_mut("smurf").unwrap().clear_flags();
    let full = club.preview(&result("smurf > victim")).swap_remove(1);
    assert!(spared.points_from(Cause::SmurfOpponent) > 0.0);
    assert!(full.points() < 1.9 * spared.points() && spared.points() < 0.0);
}

#[test]
fn a_smurf_who_loses_to_a_smurf_is_spared_nothing() {
    let mut club = with_a_smurf(ModelKind::Even);
    club.skills.insert("twin".into(), club.skill("smurf"));
    assert_eq!(club.play(&result("smurf > twin"))[1].points_from(Cause::SmurfOpponent), 0.0);
}

#[test]
fn gains_beside_only_one_partner_are_flagged() {
    let mut carried = result("client booster > c d");
    seats(&mut carried).take(2).for_each(|player| player.party = Some(Name::literal("duo")));
    let mut club = Club::new(ModelKind::Even).settled("client", 1500.0);
    let flag = (0..40).find_map(|_| {
        club = club.clone().settled("booster c d e", 1500.0);
        let beside = club.play(&carried).swap_remove(0).flag;
        beside.or(club.play(&result("c d > client e")).swap_remove(2).flag)
    });
    let flag = flag.unwrap();
    assert!(flag.kind == FlagKind::Boosting && flag.evidence.contains("beside one partner"));
}

#[test]
fn a_long_run_of_wins_is_flagged_in_team_games_with_ranks_alone() {
    let mut club = Club::new(ModelKind::Even);
    club.skills.insert("ana".into(), club.model.imported(1500.0, None, 100));
    let flag = (0..28).find_map(|_| {
        club = club.clone().settled("b c d e f g h i j", club.rating("ana"));
        club.play(&result("ana b c d e > f g h i j")).swap_remove(0).flag
    });
    let flag = flag.unwrap();
    assert!(flag.kind == FlagKind::Boosting && flag.evidence.contains("in a row"), "{flag:?}");
}

#[test]
fn beating_bots_is_no_run_of_wins() {
    let (mut club, mut easy) = (Club::new(ModelKind::Even), result("ana > bot"));
    easy.teams[1].players[0].fixed_rating = Some(900.0);
    assert!((0..30).all(|_| club.play(&easy)[0].flag.is_none()));
}

#[test]
fn results_take_back_what_padded_stats_gave() {
    for (team_size, games) in [(1, 100), (5, 300)] {
        let mut pool = Pool::new(ModelKind::Even, Rules { team_size, ..WITH_STATS }, 11);
        let [padder, honest] = [500.0, 0.0].map(|padding| pool.overrating(padding, games));
        assert!(padder < 200.0 && honest.abs() < 40.0, "{team_size}: {padder}, {honest}");
    }
}
