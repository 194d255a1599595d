//! The synthetic players behave as they are assumed to.

use evenmatch_sim::Population;

use crate::{scenario, simulate};

const EAGER: &str = "queues.q = { tick = '5s', policy = 'eager' }";
const SMALL: &str = "players = 500\ndays = 3\n";

#[test]
fn the_same_seed_gives_the_same_bytes_and_another_does_not() {
    let json =
        |seed| serde_json::to_string(&scenario(EAGER, SMALL, seed).run(&|_| {}).report).unwrap();
    assert_eq!(json(7), json(7));
    assert_ne!(json(7), json(8));
}

#[test]
fn the_evening_is_busier_than_the_morning() {
    let hours = simulate(EAGER, "players = 2000\ndays = 2").report.queues.remove(0).by_hour;
    let (evening_in_seoul, morning_in_seoul) = (&hours[12].figures, &hours[0].figures);
    assert!(evening_in_seoul.matches > 3 * morning_in_seoul.matches);
}

#[test]
fn bad_runs_drive_players_away_only_if_that_is_assumed() {
    let left = |cut| simulate(EAGER, &format!("{SMALL}churn.cut = {cut}")).truth.left_after_bad_run;
    assert_eq!(left(0.0), 0);
    assert!(left(0.4) > 20 && left(0.9) > left(0.4));
}

#[test]
fn impatient_players_cancel_and_patient_ones_expire() {
    let hopeless = "queues.q = { tick = '5s', limits.spread = 0 }";
    let overall = |patience| {
        let population = format!("players = 100\ndays = 1\nhabits.patience = '{patience}'");
        simulate(hopeless, &population).report.queues.remove(0).overall
    };
    let (impatient, patient) = (overall("10s"), overall("1d"));
    assert!(impatient.cancelled > 100 && impatient.expired == 0);
    assert!(patient.expired > 100 && patient.cancelled == 0);
}

#[test]
fn ratings_find_true_skill_after_a_launch() {
    let error = |days| {
        simulate(EAGER, &format!("players = 300\ndays = {days}\nskill.rated = 0\nchurn.cut = 0"))
            .truth
            .rating_error
            .unwrap()
    };
    assert!(error(1) > 200.0 && error(30) < 130.0, "{} {}", error(1), error(30));
}

#[test]
fn parties_beat_solo_players_until_the_queue_gives_them_a_bonus() {
    let duos_win = |bonus| {
        let config = format!(
            "queues.q = {{ team_size = 2, tick = '10s', party_bonus = {{ 2 = {bonus} }} }}"
        );
        let population = "players = 3000\ndays = 2\nparties.advantage = [0, 150]";
        simulate(&config, population).report.queues[0].parties[1].against_solos.unwrap().actual
    };
    let (without, with) = (duos_win(0), duos_win(150));
    assert!(without > 0.6 && (with - 0.5).abs() < 0.06, "{without} {with}");
}

#[test]
fn seasons_turn_and_players_are_placed_again() {
    let config = format!("{EAGER}\nladders.q.season.length = '10d'");
    let run = simulate(&config, "players = 200\ndays = 25\nnewcomers.per_week = 0\nchurn.cut = 0");
    assert_eq!(run.truth.seasons, 3);
    assert!(run.report.ladders[0].after_placement.as_ref().unwrap().players > 20);
}

#[test]
fn a_population_file_reads_back_and_its_faults_have_a_place() {
    let usual = Population::default();
    assert_eq!(Population::from_toml(&usual.to_toml()), Ok(usual));
    let fault = |text| Population::from_toml(text).unwrap_err().to_string();
    assert!(fault("players = 5\n[churn]\ncutt = 1").starts_with("line 3: unknown field `cutt`"));
    assert_eq!(fault("churn.cut = 40"), "churn.cut: must be from 0 to 1, not 40");
    assert_eq!(fault("skill.luck = nan"), "skill.luck: must be from 1 to 10000, not NaN");
}
