//! Scores and fits the lookahead's weights on traces of the benchmark's queues.
//!
//! ```text
//! cargo bench -p evenmatch-matcher --bench lookahead -- score [WEIGHT=VALUE…] TRACE…
//! cargo bench -p evenmatch-matcher --bench lookahead -- fit ROUNDS [WEIGHT=VALUE…] TRACE…
//! cargo bench -p evenmatch-matcher --bench lookahead -- replay [WEIGHT=VALUE…] TRACE
//! ```
//!
//! `python3 bench/matching.py fit` writes the training traces, and runs the second of these.

mod fit;
mod trace;

use std::error::Error;

use evenmatch_matcher::Weights;
use serde_json::json;

use trace::Trace;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(command) = arguments.next() else {
        println!("to fit the lookahead's weights, run `python3 bench/matching.py fit`");
        return Ok(());
    };
    let rounds = if command == "fit" { arguments.next().ok_or("no rounds")?.parse()? } else { 0 };
    let (mut weights, mut traces) = (Weights::default(), Vec::new());
    for argument in arguments {
        match argument.split_once('=') {
            Some((name, value)) => {
                let known = weights.named().into_iter().find(|(known, _)| *known == name);
                *known.ok_or(format!("there is no weight `{name}`"))?.1 = value.parse()?;
            }
            None => traces.push(Trace::read(&argument)?),
        }
    }
    match command.as_str() {
        "score" => traces.iter().for_each(|trace| println!("{}", json!(trace.score(&weights)))),
        "fit" => {
            for (name, value) in fit::fit(weights, &traces, rounds).named() {
                println!("{name}: {value:.3},");
            }
        }
        "replay" => {
            for step in traces.first().ok_or("no trace")?.replay(&weights) {
                for formed in step.tick.matches {
                    let at = step.at.secs_f64();
                    println!(
                        "{}",
                        json!({"at": at, "region": formed.region, "teams": formed.teams})
                    );
                }
            }
        }
        _ => return Err("the commands are `score`, `fit` and `replay`".into()),
    }
    Ok(())
}
