//! Reads back what `split --json` printed, as the rounds already played.

use std::path::Path;

use evenmatch_formats::Source;
use evenmatch_formats::roster::{MAX_ROSTER_BYTES, Round};
use evenmatch_terms::PlayerId;
use serde::Deserialize;

use crate::failure::{At, Outcome};

#[derive(Deserialize)]
struct Printed {
    teams: Vec<EarlierTeam>,
    #[serde(default)]
    bench: Vec<PlayerId>,
    #[serde(default)]
    later_rounds: Vec<Printed>,
}

#[derive(Deserialize)]
struct EarlierTeam {
    players: Vec<EarlierSeat>,
}

#[derive(Deserialize)]
struct EarlierSeat {
    name: PlayerId,
}

/// The file may hold any number of answers, one after another.
pub(super) fn read(path: &Path) -> Outcome<Vec<Round>> {
    let source = Source::open(path)?.with_limit(MAX_ROSTER_BYTES);
    let mut rounds = Vec::new();
    for printed in serde_json::Deserializer::from_str(&source.text()?).into_iter::<Printed>() {
        let printed =
            printed.at(format_args!("{}: not the output of `split --json`", source.name()))?;
        rounds.extend([&printed].into_iter().chain(&printed.later_rounds).map(Printed::round));
    }
    Ok(rounds)
}

impl Printed {
    fn round(&self) -> Round {
        let names =
            |team: &EarlierTeam| team.players.iter().map(|seat| seat.name.clone()).collect();
        Round::new(self.teams.iter().map(names).collect(), self.bench.clone())
    }
}
