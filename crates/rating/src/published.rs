//! The standard models on a ladder: from seats to their arithmetic, and back to skills.

use evenmatch_terms::{Points, Time};
use smallvec::SmallVec;

use crate::field::{MatchInput, SeatedMatch};
use crate::glicko2_period::OpenPeriod;
use crate::standard::glicko2::{PeriodSums, SCALE};
use crate::standard::{Belief, Glicko2, Glicko2Rating, Outcome, PerTeam, Team, elo_expected};
use crate::{Cause, Change, EloConfig, Glicko2Config, Skill};

/// Each player moves by their own K times their team's surprise.
pub(crate) fn rate_elo(
    config: &EloConfig,
    game: MatchInput,
    field: &SeatedMatch,
    skills: &mut [Skill],
    changes: &mut [Change],
) {
    for side in &field.sides {
        let expected = if config.sharpness == 1.0 {
            side.expected
        } else {
            let against = |other: &crate::field::RatedTeam| {
                elo_expected(side.strength.mean, other.strength.mean)
            };
            // The sum takes in the side's even chance against itself.
            (field.sides.iter().map(against).sum::<f64>() - 0.5) / (field.sides.len() - 1) as f64
        };
        for seat in side.seats.clone() {
            let (skill, change) = (&mut skills[seat], &mut changes[seat]);
            if !change.rated {
                continue;
            }
            let surprise = (side.actual - expected) * field.seats[seat].played;
            let mut k = config.usual_k(skill.games);
            change.add(Cause::Result, k * surprise);
            if config.k.is_none() && game.options.is_placing(seat) && config.placement_k > k {
                change.add(Cause::Placement, (config.placement_k - k) * surprise);
                k = config.placement_k;
            }
            if surprise < 0.0 && config.high_rating.is_some_and(|high| skill.rating > high) {
                change.add(Cause::HighRating, (config.high_loss_k - k).max(0.0) * surprise);
            }
            skill.set_deviation(config.deviation_after(skill.deviation, skill.games));
        }
    }
}

/// The period that holds `time`, when games are rated by the period.
fn period_number(config: &Glicko2Config, time: Option<Time>) -> Option<i64> {
    let time = time.filter(|_| config.per_period)?;
    time.millis().checked_div_euclid(config.period.millis())
}

/// A late result joins the period that is open.
fn open_period<'a>(
    config: &Glicko2Config,
    skill: &'a Skill,
    time: Option<Time>,
) -> Option<&'a OpenPeriod> {
    let now = period_number(config, time)?;
    skill.period.as_deref().filter(|open| open.number >= now)
}

/// The player after the periods that they sat out.
pub(crate) fn glicko2_now(
    config: &Glicko2Config,
    skill: &Skill,
    time: Option<Time>,
) -> Glicko2Rating {
    let volatility = if skill.volatility > 0.0 { skill.volatility } else { config.volatility };
    let idle_periods = match (period_number(config, time), period_number(config, skill.last_played))
    {
        (Some(now), Some(last)) => (now as f64 - last as f64 - 1.0).max(0.0),
        _ => skill.days_away(time).map_or(0.0, |days| days / config.period.days_f64()),
    };
    let variance = skill.variance() + idle_periods * (SCALE * volatility).powi(2);
    Glicko2Rating {
        rating: skill.estimate(),
        deviation: variance.sqrt().min(config.deviation),
        volatility,
    }
}

/// The player as the period that holds `time` began.
pub(crate) fn glicko2_at_start(
    config: &Glicko2Config,
    skill: &Skill,
    time: Option<Time>,
) -> Glicko2Rating {
    match open_period(config, skill, time) {
        Some(open) => Glicko2Rating {
            rating: skill.estimate() - open.gained,
            deviation: open.deviation,
            volatility: open.volatility,
        },
        None => glicko2_now(config, skill, time),
    }
}

/// Each other team is a game, between the two teams' means. Those games all share the team's one
/// performance, so each is worth 3/(n+1) of a duel, as in Wilcoxon's rank sum. Counted in full, a
/// large field looks like an impossible streak, and volatility runs away.
pub(crate) fn rate_glicko2(
    config: &Glicko2Config,
    game: MatchInput,
    field: &SeatedMatch,
    skills: &mut [Skill],
    changes: &mut [Change],
) {
    let (model, worth) = (Glicko2::new(config.tau), 3.0 / (field.sides.len() + 1) as f64);
    let teams = || field.sides.iter().zip(&game.result.teams).enumerate();
    for (own, (side, team)) in teams() {
        let mut tally = PeriodSums::default();
        for (_, (other, rival)) in teams().filter(|(other, _)| *other != own) {
            let variance = other.totals.variance / other.totals.squared_weights;
            let lead = side.strength.mean - other.strength.mean;
            tally.add(lead, variance, Outcome::of_ranks(team.rank, rival.rank));
        }
        for seat in side.seats.clone() {
            let (skill, change) = (&mut skills[seat], &mut changes[seat]);
            if !change.rated {
                continue;
            }
            let start = glicko2_at_start(config, skill, game.time);
            let mut period = open_period(config, skill, game.time).cloned().unwrap_or(OpenPeriod {
                number: period_number(config, game.time).unwrap_or_default(),
                deviation: start.deviation,
                volatility: start.volatility,
                ..OpenPeriod::default()
            });
            period.tally.merge(tally, worth * field.seats[seat].played);
            let end = model.close(start, period.tally);
            change.add(Cause::Result, end.rating - start.rating - period.gained);
            period.gained = end.rating - start.rating;
            skill.set_deviation(end.deviation.min(config.deviation).max(config.min_deviation));
            skill.volatility = end.volatility;
            skill.period = period_number(config, game.time).map(|_| Box::new(period));
        }
    }
}

/// A match for the models that add skills up. They count from `origin`, the worth of an empty seat.
pub(crate) struct SummedTeams {
    pub(crate) players: SmallVec<[Belief; 12]>,
    pub(crate) teams: PerTeam<Team>,
    origin: Points,
}

impl SummedTeams {
    pub(crate) fn new(origin: Points, game: MatchInput, field: &SeatedMatch) -> Self {
        let players = field.seats.iter().map(|seat| {
            let mut belief = Belief::new(seat.rating + seat.bonus - origin, seat.variance.sqrt());
            belief.weight = seat.weight;
            belief
        });
        let teams = game.result.teams.iter();
        let teams = teams.map(|team| Team { heads: team.players.len(), rank: team.rank });
        Self { players: players.collect(), teams: teams.collect(), origin }
    }

    /// Writes the rated beliefs back.
    pub(crate) fn hand_back(
        &self,
        field: &SeatedMatch,
        skills: &mut [Skill],
        changes: &mut [Change],
    ) {
        let seats = self.players.iter().zip(&field.seats).zip(skills.iter_mut().zip(changes));
        for ((after, seat), (skill, change)) in seats.filter(|(_, (_, change))| change.rated) {
            change.add(Cause::Result, after.rating - (seat.rating + seat.bonus - self.origin));
            skill.set_deviation(after.deviation);
        }
    }
}
