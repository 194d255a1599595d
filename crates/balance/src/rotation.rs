//! Decides whose turn it is on the bench: reserves, and then those who have played longest since they
//! last sat. The first bench is drawn by lot, since a search would seat the same outlier every week.
//! After that, the search picks among those whose turn it equally is. Someone whom the teams cannot do
//! without is passed over.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::Request;
use crate::budget::StepBudget;
use crate::feasible::{self, Feasibility};
use crate::post::Teams;
use crate::puzzle::{Attendance, BenchState, Puzzle};
use crate::rule::Binding;

/// How often the first bench is drawn again, if the rules cannot hold without those who were drawn.
const MOST_LOTS: u64 = 64;

/// A round's puzzle, and a first solution.
pub(crate) struct Opening {
    pub(crate) puzzle: Puzzle,
    pub(crate) teams: Teams,
    /// A party was parted by lot, so another bench might allow a cheaper split than this puzzle has.
    pub(crate) is_bench_drawn: bool,
}

/// Opens the round, or else gives the verdict that it has no teams.
pub(crate) fn open_round(
    request: &Request,
    rules: &[Binding],
    rng: &mut ChaCha8Rng,
    budget: &mut StepBudget,
) -> Result<Opening, Feasibility> {
    let mut attempt_on = |share: u64, attendance: &Attendance| {
        let puzzle = Puzzle::new(request, rules, attendance);
        match budget.within(budget.left() / share, |budget| feasible::find(&puzzle, budget)) {
            Feasibility::Found(teams) => Ok(Opening { puzzle, teams, is_bench_drawn: false }),
            feasibility => Err(feasibility),
        }
    };
    let mut open = Attendance::open(request);
    let anyone_sits = attempt_on(2, &open)?;
    let mut places = anyone_sits.puzzle.sitters;
    if places == 0 {
        return Ok(anyone_sits);
    }
    let mut is_bench_drawn = false;
    for mut due in queue_for_bench(request) {
        for _ in (0..MOST_LOTS).filter(|_| request.history.is_empty() && due.len() > places) {
            if let Some(drawn) = draw_lot(&anyone_sits.puzzle, &open, &due, places, rng)
                && let Ok(round) = attempt_on(2 * MOST_LOTS, &only(&drawn, &[]))
            {
                return Ok(Opening { is_bench_drawn, ..round });
            }
        }
        let mut attempt = |attendance: &Attendance| attempt_on(2, attendance);
        if due.len() >= places
            && let Ok(round) = attempt(&only(&open, &due))
        {
            return Ok(Opening { is_bench_drawn, ..round });
        }
        due.shuffle(rng);
        let runs = if due.len() < places { vec![&due[..]] } else { Vec::new() };
        for run in runs.into_iter().chain(due.chunks(1)) {
            if places == 0 || open.turns[run[0]] == BenchState::Sits {
                continue;
            }
            let mut fewer = open.clone();
            run.iter().for_each(|&player| fewer.turns[player] = BenchState::Sits);
            if attempt(&fewer).is_ok() {
                (open, places) = (fewer, places - run.len());
                is_bench_drawn |= run.len() < due.len();
            }
        }
        if places == 0 {
            return attempt(&only(&open, &[])).map(|round| Opening { is_bench_drawn, ..round });
        }
    }
    Err(Feasibility::Unknown)
}

/// Seats whole parties of `due` in a random order. `None` if they do not fill the places exactly.
fn draw_lot(
    puzzle: &Puzzle,
    so_far: &Attendance,
    due: &[usize],
    mut places: usize,
    rng: &mut ChaCha8Rng,
) -> Option<Attendance> {
    let party = |player: &usize| puzzle.block(*player).party;
    let mut due = due.to_vec();
    due.sort_by_key(party);
    let mut parties: Vec<&[usize]> = due.chunk_by(|a, b| party(a) == party(b)).collect();
    parties.shuffle(rng);
    let mut drawn = so_far.clone();
    for party in parties {
        if let Some(left) = places.checked_sub(party.len()) {
            party.iter().for_each(|&player| drawn.turns[player] = BenchState::Sits);
            places = left;
        }
    }
    (places == 0).then_some(drawn)
}

/// The bench is filled up from `due` alone, by whole parties.
fn only(so_far: &Attendance, due: &[usize]) -> Attendance {
    let keep = |turn: &BenchState| {
        if *turn == BenchState::Sits { BenchState::Sits } else { BenchState::Plays }
    };
    let mut turns: Vec<BenchState> = so_far.turns.iter().map(keep).collect();
    due.iter().for_each(|&player| turns[player] = BenchState::MaySit);
    Attendance { turns, parts_parties: false }
}

/// Groups of players, in the order in which they sit out.
fn queue_for_bench(request: &Request) -> Vec<Vec<usize>> {
    let places = request.places_by_name();
    let mut last_sat = vec![None; request.players.len()];
    for (number, round) in request.history.iter().enumerate() {
        for &player in round.bench.iter().filter_map(|name| places.get(name)) {
            last_sat[player] = Some(number);
        }
    }
    let (reserves, mut regulars): (Vec<usize>, Vec<usize>) = (0..request.players.len())
        .filter(|&player| request.players[player].team.is_none())
        .partition(|&player| request.players[player].reserve);
    regulars.sort_by_key(|&player| last_sat[player]);
    let turns = regulars.chunk_by(|&a, &b| last_sat[a] == last_sat[b]);
    reserves.chunks(1).rev().chain(turns).map(<[usize]>::to_vec).collect()
}
