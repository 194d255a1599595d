//! Splits a roster, and gives the teams in each form that people want them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use evenmatch_balance::{Hooks, Placement, Player, Request, Split};
use evenmatch_terms::{Fault, Name, say};
use schemars::JsonSchema;
use serde::Serialize;

use super::translations::MESSAGES;
use super::wording::{self, Wording};
use super::{Language, Roster, SplitError};
use crate::CsvWriter;

/// A roster's teams.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "SplitAnswer")]
#[non_exhaustive]
pub struct SplitAnswer {
    /// The teams, or those of a plan's first round.
    #[serde(flatten)]
    pub split: Split,
    /// The rounds of a plan that follow the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub later_rounds: Vec<Split>,
    /// The seed of the draw.
    pub seed: u64,
    /// What was assumed or passed over.
    pub notes: Vec<String>,
    /// The first split's warnings, in words.
    pub cautions: Vec<String>,
    /// Each role's name for a reader.
    pub role_labels: BTreeMap<Name, Name>,
    /// Every split, ready to paste into a chat.
    pub text: String,
    #[serde(skip)]
    language: Language,
}

impl Roster {
    /// Divides the players as the options ask. It may run for as long as their `time`.
    pub fn split(&self, hooks: Hooks<'_>) -> Result<SplitAnswer, SplitError> {
        let (started, time) = (Instant::now(), Duration::from(self.options.time));
        let is_late = || started.elapsed() >= time;
        let (request, notes) = self.prepare()?;
        let chance = self.chance_on_scale(hooks);
        let hooks = hooks.with_win_chance(&chance);
        let planned =
            evenmatch_balance::plan(&request, self.options.rounds, &hooks.until(&is_late));
        let mut rounds = planned.map_err(|refusal| self.explain(refusal, &request))?.into_iter();
        let mut first = rounds.next().ok_or_else(|| Fault::at("rounds", "must be at least 1"))?;
        if self.options.reroll > 0 {
            let mut rest = first.alternatives.into_iter().skip(self.options.reroll - 1);
            first = rest
                .next()
                .ok_or_else(|| Fault::at("reroll", "there are not that many other splits"))?;
            first.alternatives = rest.collect();
        }
        Ok(self.answer(&request, first, rounds.collect(), notes))
    }

    /// Describes teams that were made or changed by hand.
    pub fn assess(
        &self,
        teams: &[Vec<Placement>],
        hooks: Hooks<'_>,
    ) -> Result<SplitAnswer, SplitError> {
        let (request, notes) = self.prepare()?;
        let chance = self.chance_on_scale(hooks);
        let split = evenmatch_balance::assess(&request, teams, &hooks.with_win_chance(&chance))?;
        Ok(self.answer(&request, split, Vec::new(), notes))
    }

    /// The players as the balancer gets them, each with a rating.
    pub fn rated_players(&self) -> Result<Vec<Player>, SplitError> {
        Ok(self.prepare()?.0.players)
    }

    /// The caller's win chance takes points, and the roster may be in marks.
    fn chance_on_scale(&self, hooks: Hooks<'_>) -> impl Fn(&[f64], &[f64]) -> f64 {
        let scale = self.scale();
        let points = move |team: &[f64]| -> Vec<f64> {
            team.iter().map(|skill| scale.to_points(*skill)).collect()
        };
        move |a, b| hooks.win_chance(&points(a), &points(b))
    }

    fn prepare(&self) -> Result<(Request, Vec<String>), SplitError> {
        let language = self.options.language;
        if !self.doubts.is_empty() {
            return Err(SplitError::Unclear(self.doubts.clone()));
        }
        if !self.problems.is_empty() && !self.options.skip_bad {
            return Err(SplitError::Unreadable(self.problems.clone(), language));
        }
        let mut notes = self.notes.clone();
        for problem in &self.problems {
            let problem = wording::problem(problem, language);
            notes.push(say!(language, "left-out", problem));
        }
        Ok((self.request(&mut notes)?, notes))
    }

    fn answer(
        &self,
        request: &Request,
        split: Split,
        later_rounds: Vec<Split>,
        notes: Vec<String>,
    ) -> SplitAnswer {
        let labels = request
            .roles
            .iter()
            .map(|role| (role.clone(), self.vocabulary.role_label(role).clone()));
        let mut answer = SplitAnswer {
            split,
            later_rounds,
            seed: request.seed,
            notes,
            cautions: Vec::new(),
            role_labels: labels.collect(),
            text: String::new(),
            language: self.options.language,
        };
        answer.cautions = answer.wording().cautions(&answer.split);
        let chat = |(title, split): (Option<String>, &Split)| answer.wording().chat(title, split);
        answer.text = answer.splits().map(chat).collect::<Vec<_>>().join("\n\n");
        answer
    }
}

impl SplitAnswer {
    /// Every split: the first, and then its alternatives or the later rounds. Each has a title if
    /// there is more than one.
    pub fn splits(&self) -> impl Iterator<Item = (Option<String>, &Split)> {
        let title = |number: usize| match (self.later_rounds.len(), self.split.alternatives.len()) {
            (0, 0) => None,
            (0, _) => Some(say!(self.language, "option-number", number)),
            _ => Some(say!(self.language, "round-number", number)),
        };
        (1..).map(title).zip(
            [&self.split].into_iter().chain(&self.split.alternatives).chain(&self.later_rounds),
        )
    }

    /// The sentences that describe this answer's splits.
    pub fn wording(&self) -> Wording<'_> {
        Wording { language: self.language, role_labels: &self.role_labels }
    }

    /// Writes one row for each player of each split, safe to open in a spreadsheet.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(out);
        let counter = if self.later_rounds.is_empty() { "option" } else { "round" };
        csv.row([counter, "team", "name", "role", "rating", "team_mean", "win_chance"])?;
        for (number, (_, split)) in (1..).zip(self.splits()) {
            for (side, team) in (1..).zip(&split.teams) {
                for seat in &team.players {
                    let role = seat.role.as_deref().unwrap_or_default();
                    let figures =
                        [seat.rating, team.mean, team.win_chance].map(|figure| figure.to_string());
                    let place = [
                        format!("{number}"),
                        format!("{side}"),
                        seat.name.to_string(),
                        role.into(),
                    ];
                    csv.row(place.iter().chain(&figures))?;
                }
            }
            for name in &split.bench {
                csv.row([&format!("{number}"), "bench", name, "", "", "", ""])?;
            }
        }
        csv.finish()?.flush()
    }
}
