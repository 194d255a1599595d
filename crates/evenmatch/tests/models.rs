//! `evenmatch fit` and `evenmatch compare`, as a user runs them.

use evenmatch_testkit::Folder;

/// A round robin of eight, in which the lower number wins six games of seven.
fn history(matches: usize, flipped: Option<usize>) -> String {
    let rows = (0..matches).map(|game| {
        let (a, b) = (game % 8, (game + 1 + game / 8 % 7) % 8);
        let a_won = (a < b) ^ (game % 7 == 0) ^ (flipped == Some(game));
        let (own, other) = if a_won { (1, 2) } else { (2, 1) };
        format!("{game},1,p{a},{own},{}\n{game},2,p{b},{other},{}\n", 5 * other, 5 * own)
    });
    format!("match,team,player,rank,score\n{}", rows.collect::<String>())
}

fn folder() -> Folder {
    Folder::new(env!("CARGO_BIN_EXE_evenmatch"), &[("history.csv", &history(200, None))])
}

#[test]
fn what_fit_prints_is_a_config() {
    let folder = folder();
    let fitted = folder.run("fit history.csv --model glicko2 --ladder duel").done().out;
    assert!(fitted.contains("[ladders.duel.rating.glicko2]"), "{fitted}");
    folder.write("fitted.toml", fitted);
    assert_eq!(
        folder.run("rate history.csv --config fitted.toml --json").json()["model"],
        "glicko2"
    );
    folder.run("fit history.csv --config fitted.toml --ladder dual").fails(1, "duel");
}

#[test]
fn compare_scores_every_model_and_draws_the_plot() {
    let folder = folder();
    assert!(folder.run("compare history.csv --plot plot.svg").done().out.contains("Recommended: "));
    let plot = folder.read("plot.svg");
    assert!(plot.starts_with("<svg"));
    assert_eq!(plot.matches("log loss").count(), evenmatch_rating::ModelKind::ALL.len());
    let models = &folder.run("compare history.csv --json").json()["models"];
    assert_eq!(models.as_array().unwrap().len(), 6);
    assert!(models[0]["fitted"]["log_loss"].as_f64().unwrap() < 0.6);
}

#[test]
fn a_history_that_says_nothing_is_refused() {
    let folder = folder();
    folder.write("draw.csv", "match,team,player,rank\n1,1,ana,1\n1,2,bo,1\n");
    folder.run("fit draw.csv").fails(1, "no match has a winner");
    folder.run("compare draw.csv").fails(1, "too few matches");
}

#[test]
fn past_the_fitted_part_a_result_changes_only_later_predictions() {
    let folder = folder();
    let predictions = |flipped| -> Vec<String> {
        folder.write("history.csv", history(200, flipped));
        folder.run("rate history.csv --fit-on 0.5 --predictions p.csv").done();
        folder.read("p.csv").lines().skip(1).map(str::to_owned).collect()
    };
    let (honest, edited) = (predictions(None), predictions(Some(100)));
    assert_eq!(honest[..=100], edited[..=100]);
    assert_ne!(honest, edited);
}
