//! The entry points: one split, an evening of them, or the figures of teams made by hand.

use evenmatch_terms::{Fault, Name, PlayerId, Points};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::budget::StepBudget;
use crate::draw::draw;
use crate::feasible::Feasibility;
use crate::memory::{FRESH, PastTeams, scramble};
use crate::post::{Post, Teams};
use crate::puzzle::{Attendance, Puzzle};
use crate::report::Reporter;
use crate::request::at_most;
use crate::rotation::{Opening, open_round};
use crate::rule::{Binding, rules_of};
use crate::{Clash, Hooks, Request, RuleKind, Split, Warning, search};

const MAX_ROUNDS: usize = 50;
/// The tolerance of every split after the first, unless the request sets one.
const LATER_TOLERANCE: Points = 20.0;
/// For finding any legal teams, and again for explaining why there are none.
const RULE_STEPS: u64 = 120_000_000;
/// For one draw, and for all the draws of one call.
const DRAW_STEPS: u64 = 16_000_000;
const ALL_DRAWS_STEPS: u64 = 120_000_000;

/// Divides the players into the fairest teams that the rules allow.
pub fn split(request: &Request, hooks: &Hooks) -> Result<Split, NoSplit> {
    request.check()?;
    one_of(1, request, hooks)
}

/// Plans so many rounds in a row. Teammates change from round to round, and the bench rotates.
/// The rounds share the request's steps.
pub fn plan(request: &Request, rounds: usize, hooks: &Hooks) -> Result<Vec<Split>, NoSplit> {
    request.check()?;
    at_most("rounds", rounds, MAX_ROUNDS)?;
    if rounds > 1 && request.alternatives > 0 {
        return Err(Fault::new("ask for alternatives or for several rounds, not both").into());
    }
    let mut request = request.clone();
    let next = |_| {
        let split = one_of(rounds as u64, &request, hooks)?;
        request.history.push(split.round());
        Ok(split)
    };
    (0..rounds).map(next).collect()
}

/// Describes teams that were made or changed by hand, with a warning for each rule that they break.
/// Whoever is left out sits. Nothing is searched, so the split is never called optimal unless it
/// costs nothing.
pub fn assess(request: &Request, teams: &[Vec<Placement>], hooks: &Hooks) -> Result<Split, Fault> {
    request.check()?;
    if teams.len() != request.teams || teams.iter().any(Vec::is_empty) {
        return Err(Fault::new(format!("expected {} teams, none of them empty", request.teams)));
    }
    let (mut unplaced, roles) = (request.places_by_name(), request.distinct_roles());
    let mut post = |Placement { name, role }: &Placement| {
        let fault = |cause: &str| Fault::new(format!("`{name}` {cause}"));
        let player =
            unplaced.remove(name).ok_or_else(|| fault("is not in the roster, or has two seats"))?;
        let role = roles.iter().position(|&known| Some(known) == role.as_ref());
        let role = role
            .or(roles.is_empty().then_some(0))
            .ok_or_else(|| fault("needs one of the roles"))?;
        Ok(Post { player, role })
    };
    let teams = teams.iter().map(|team| team.iter().map(&mut post).collect());
    let teams = teams.collect::<Result<Teams, Fault>>()?;
    let rules = rules_of(request);
    let Puzzle { objective, .. } = Puzzle::new(request, &rules, &Attendance::open(request));
    let mut split =
        Reporter { request, rules: &rules, objective: &objective, hooks }.describe(teams, 0.0);
    split.optimal &=
        !split.warnings.iter().any(|warning| matches!(warning, Warning::Broken { .. }));
    Ok(split)
}

/// Why there is no split.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NoSplit {
    /// The request is not valid.
    #[error(transparent)]
    Invalid(#[from] Fault),
    /// The rules cannot all hold.
    #[error("{0}")]
    Impossible(Clash),
    /// The rules are so tangled that the search neither met them nor showed that they clash.
    #[error("no split that keeps every rule was found, though one may exist: drop a rule or two")]
    Undecided,
}

/// A player's place in a team that was made by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SplitPlacement")]
#[non_exhaustive]
pub struct Placement {
    /// Who it is.
    pub name: PlayerId,
    /// Their role, if the request has roles.
    #[serde(default)]
    pub role: Option<Name>,
}

impl Placement {
    /// A player in a role.
    pub fn new(name: PlayerId, role: Option<Name>) -> Self {
        Self { name, role }
    }
}

/// One split with its alternatives, on its share of the steps of so many `rounds`.
fn one_of(rounds: u64, request: &Request, hooks: &Hooks) -> Result<Split, NoSplit> {
    let mut memory = PastTeams::of(request);
    let past = (request.history.len() + request.rejected.len()) as u64;
    let mut rng = ChaCha8Rng::seed_from_u64(scramble(request.seed) ^ memory.roster_key() ^ past);
    let rules = rules_of(request);
    let Opening { puzzle, teams: start, is_bench_drawn } = first_teams(request, &rules, &mut rng)?;
    let best = search::minimise(
        &puzzle,
        start,
        &mut StepBudget::until(request.steps / rounds, hooks.stop),
    );
    let bound = if is_bench_drawn { 0.0 } else { best.bound };

    let reporter = Reporter { request, rules: &rules, objective: &puzzle.objective, hooks };
    let steps = DRAW_STEPS.min(ALL_DRAWS_STEPS / (rounds + request.alternatives as u64));
    let later_tolerance = LATER_TOLERANCE.min(puzzle.objective.deviation / 10.0);
    let mut next = |memory: &PastTeams| {
        let tolerance =
            request.tolerance.unwrap_or(if memory.is_empty() { 0.0 } else { later_tolerance });
        let teams = draw(&puzzle, &best, tolerance, memory, steps, &mut rng);
        let is_repeat = memory.has_shown(memory.fingerprint(&teams));
        let mut split = reporter.describe(take_sides(request, teams, &mut rng), bound);
        split.warnings.extend(is_repeat.then_some(Warning::Repeated));
        split
    };
    let mut first = next(&memory);
    while first.alternatives.len() < request.alternatives {
        memory.add(request, &first.alternatives.last().unwrap_or(&first).round(), FRESH);
        let alternative = next(&memory);
        if alternative.warnings.contains(&Warning::Repeated) {
            break;
        }
        first.alternatives.push(alternative);
    }
    Ok(first)
}

/// Any legal teams. Sharing out the unranked is only a wish, and gives way to the other rules.
fn first_teams(
    request: &Request,
    rules: &[Binding],
    rng: &mut ChaCha8Rng,
) -> Result<Opening, NoSplit> {
    let mut firm = rules.to_vec();
    firm.retain(|binding| binding.rule.kind != RuleKind::Unranked);
    if firm.len() < rules.len()
        && let Ok(round) = open_round(request, rules, rng, &mut StepBudget::new(RULE_STEPS / 2))
    {
        return Ok(round);
    }
    open_round(request, &firm, rng, &mut StepBudget::new(2 * RULE_STEPS)).map_err(|feasibility| {
        match feasibility {
            Feasibility::Impossible => {
                NoSplit::Impossible(Clash::among(request, firm, &mut StepBudget::new(RULE_STEPS)))
            }
            Feasibility::Found(_) | Feasibility::Unknown => NoSplit::Undecided,
        }
    })
}

/// Puts the teams in a random order, but for those with a pinned player.
fn take_sides(request: &Request, mut teams: Teams, rng: &mut ChaCha8Rng) -> Teams {
    teams.shuffle(rng);
    let pin = |team: &[Post]| team.iter().find_map(|post| request.players[post.player].team);
    for place in 0..teams.len() {
        while let Some(side) = pin(&teams[place]).filter(|&side| side != place + 1) {
            teams.swap(place, side - 1);
        }
    }
    teams
}
