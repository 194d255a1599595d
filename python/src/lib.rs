//! The native half of the Python package. Results cross as the JSON that the command prints.

mod inputs;
mod work;

use evenmatch_formats::look_alikes;
use evenmatch_formats::roster::{Hooks, Roster, SplitOptions};
use evenmatch_ladder::Rater;
use evenmatch_sim::{Population, Scenario};
use evenmatch_terms::PlayedMatch;
use inputs::{Input, Reading, Settings, from_json};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::{Value, json};
use work::{Outcome, run};

pyo3::create_exception!(
    evenmatch,
    InputError,
    PyValueError,
    "The input is wrong or has no answer."
);

#[pyfunction]
fn rate(
    py: Python<'_>,
    history: Input,
    reading: Reading,
    settings: Settings,
    fit_on: Option<f64>,
    predictions: bool,
) -> PyResult<String> {
    run(py, |pause| {
        let mut history = reading.history(history)?;
        let (_, mut ladder) = settings.ladder()?;
        if let Some(share) = fit_on {
            ladder = Rater::fit(&ladder, &history.load()?, share, &mut |_| pause())?;
        }
        let start = || Outcome::Ok((Rater::new(&ladder), Vec::<Value>::new()));
        let (mut rater, chances) = history.fold(start, |(rater, chances), played| {
            pause();
            if predictions {
                rater.predict(played, |a, b, p| chances.push(prediction(played, a, b, p)));
            }
            rater.play(played);
            Ok(())
        })?;
        let players = rater.players();
        let flags = rater.flags().iter().map(
            |(player, flag)| json!({ "player": player, "kind": flag.kind, "evidence": flag.evidence }),
        );
        let flags: Vec<Value> = flags.collect();
        let result = json!({
            "model": ladder.model,
            "players": players,
            "matches": rater.matches(),
            "unrated": rater.unrated(),
            "flags": flags,
            "predictions": chances,
        });
        let mut notes = history.notes();
        notes.extend(look_alikes(players.iter().map(|player| player.id.as_str())));
        Ok((result, notes))
    })
}

fn prediction(played: &PlayedMatch, a: usize, b: usize, p: f64) -> Value {
    let teams = &played.result.teams;
    json!({ "match": played.id, "team_a": teams[a].name, "team_b": teams[b].name, "p": p })
}

#[pyfunction]
fn fit(py: Python<'_>, history: Input, reading: Reading, settings: Settings) -> PyResult<String> {
    run(py, |pause| {
        let mut history = reading.history(history)?;
        let (name, ladder) = settings.ladder()?;
        let fit =
            evenmatch_rating::fit(ladder.model, &ladder.rating, &history.load()?, &mut |_| pause());
        let mut result = json!(fit);
        result["toml"] = fit.to_toml(&name).into();
        Ok((result, history.notes()))
    })
}

#[pyfunction]
fn compare(
    py: Python<'_>,
    history: Input,
    reading: Reading,
    settings: Settings,
) -> PyResult<String> {
    run(py, |pause| {
        let mut history = reading.history(history)?;
        let (_, ladder) = settings.ladder()?;
        let comparison =
            evenmatch_rating::compare(&ladder.rating, &history.load()?, &mut |_| pause())?;
        Ok((json!(comparison), history.notes()))
    })
}

#[pyfunction]
fn split(py: Python<'_>, roster: Input, reading: Reading, options: &str) -> PyResult<String> {
    run(py, |_| {
        let options: SplitOptions = from_json(options)?;
        let roster = Roster::read(&reading.source(roster)?, &reading.table()?, options)?;
        Ok((json!(roster.split(Hooks::default())?), Vec::new()))
    })
}

#[pyfunction]
fn simulate(
    py: Python<'_>,
    config: Option<Input>,
    queue: Option<&str>,
    population: &str,
    seed: u64,
) -> PyResult<String> {
    run(py, |pause| {
        let config = inputs::config(config)?;
        let population: Population = from_json(population)?;
        let queue = inputs::chosen("queue", queue, &config.queues)?;
        let simulation = Scenario::new(&config, &queue, &population, seed)?.run(&|_| pause());
        Ok((json!(simulation), Vec::new()))
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{InputError, compare, fit, rate, simulate, split};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
