//! `even`: one normal belief for each player, updated from whatever a result holds.
//!
//! A match is learned from in these steps:
//! 1. Each belief ages: it drifts, and form fades (`belief`).
//! 2. The finishing order and the margins give each team its news (`outcome`).
//! 3. The ladder corrects its home, head count and party advantages, and its pace (`learned`).
//! 4. Stats say who in each team did more than their rating and style foretold (`stats`, `habits`).
//! 5. Each belief takes in its news, grows, and is lifted if it looks like a smurf's (`prospect`).

mod belief;
mod config;
mod gauge;
mod habits;
mod learned;
mod outcome;
mod prospect;
mod stats;
mod sums;

use evenmatch_terms::{MatchResult, PlayerResult, Points, Time};
use smallvec::smallvec;

pub(crate) use belief::{Form, grown};
pub use config::EvenConfig;
pub(crate) use habits::{Offset, Style};
pub use learned::Learned;
pub(crate) use prospect::Prospect;

use crate::field::{Field, Game, News, Seat, Totals};
use crate::{Cause, Change, Skill};
use belief::Aged;
use stats::PerSeat;

/// The logistic curve with the normal curve's slope at even odds, √(8/π). Its heavier tails keep
/// one freak result from saying much.
pub(crate) const STEEPNESS: f64 = 1.595_769_121_605_730_8;

#[derive(Clone, Debug)]
pub(crate) struct Even {
    config: EvenConfig,
    /// A team's luck by head count, for the common counts.
    luck: [f64; 32],
}

/// What every belief in one match is brought forward by.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occasion {
    time: Option<Time>,
    /// How far a newcomer to this match starts from the usual start.
    company: Points,
    /// The variance that one game adds.
    drift: f64,
}

/// The share of the match that a player counts for. A leaver with none stated counts for half.
pub(crate) fn played(player: &PlayerResult) -> f64 {
    if player.left && player.played == 1.0 { 0.5 } else { player.played }
}

fn luck(config: &EvenConfig, heads: usize) -> f64 {
    config.noise * config.noise / (heads.max(1) as f64).powf(config.team_averaging)
}

fn doublings(heads: f64) -> f64 {
    if heads == 1.0 { 0.0 } else { heads.max(0.1).log2() }
}

impl Even {
    pub(crate) fn new(config: &EvenConfig) -> Self {
        Self { config: config.clone(), luck: std::array::from_fn(|heads| luck(config, heads)) }
    }

    pub(crate) fn deviation_at(&self, skill: &Skill, now: Time) -> Points {
        match skill.days_away(Some(now)) {
            Some(days) if days > 0.0 => {
                Aged::by(&self.config, skill, Some(days), 0.0).variance.sqrt()
            }
            _ => skill.deviation,
        }
    }

    pub(crate) fn occasion(&self, learned: &Learned, game: Game, skills: &[Skill]) -> Occasion {
        let drift = (self.config.drift * learned.pace()).powi(2);
        Occasion { time: game.time, company: self.company(game.result, skills), drift }
    }

    fn company(&self, line_up: &MatchResult, skills: &[Skill]) -> Points {
        if self.config.company == 0.0 || !skills.iter().any(|skill| skill.prospect == Prospect::NEW)
        {
            return 0.0;
        }
        let humans =
            line_up.players().zip(skills).filter(|(player, _)| player.fixed_rating.is_none());
        let known = humans.filter(|(_, skill)| skill.prospect != Prospect::NEW);
        let (count, sum) = known
            .fold((0.0, 0.0), |(count, sum), (_, skill)| (count + 1.0, sum + skill.estimate()));
        let centre = self.config.start + self.config.growth;
        if count == 0.0 { 0.0 } else { self.config.company * (sum / count - centre) }
    }

    /// A player's rating and variance, in their role and on their ground.
    pub(crate) fn believe(
        &self,
        skill: &Skill,
        player: &PlayerResult,
        home: bool,
        occasion: Occasion,
    ) -> (Points, f64) {
        let aged = Aged::for_game(&self.config, skill, occasion);
        let (mut rating, mut variance) =
            (skill.estimate() + aged.away + aged.company, aged.variance);
        if let Some(role) = &player.role {
            let offset = skill.role(role).map(|own| own.offset).unwrap_or_default();
            rating += offset.points;
            variance += offset.variance(self.config.role_spread);
        }
        if home {
            rating += skill.at_home.points;
            variance += skill.at_home.variance(self.config.home_spread);
        }
        (rating, variance)
    }

    /// The mean and variance of a team's performance, which is the mean of its players'.
    pub(crate) fn strength(&self, totals: Totals) -> (Points, f64) {
        let luck = self
            .luck
            .get(totals.heads)
            .copied()
            .unwrap_or_else(|| luck(&self.config, totals.heads));
        let mean = totals.mean() + self.config.outnumbering * doublings(totals.weight);
        (mean, totals.variance / (totals.weight * totals.weight) + luck)
    }

    /// What the ladder adds to [`Even::strength`].
    pub(crate) fn advantage(&self, learned: &Learned, home: bool, heads: f64) -> Points {
        let home = if home { self.config.home + learned.home.correction } else { 0.0 };
        home + learned.outnumbering.correction * doublings(heads)
    }

    pub(crate) fn rate(
        &self,
        learned: &mut Learned,
        learns_parties: bool,
        game: Game,
        field: &mut Field,
        skills: &mut [Skill],
        changes: &mut [Change],
    ) {
        let occasion = self.occasion(learned, game, skills);
        let verdicts =
            outcome::judge(&self.config, &mut learned.margins, game.result, &field.sides);
        learned.correct(&self.config, learns_parties, game.result, field, &verdicts);
        for (side, verdict) in field.sides.iter().zip(&verdicts) {
            for seat in &mut field.seats[side.seats.clone()] {
                seat.news = verdict.blended.of_part(seat.weight / side.totals.weight);
            }
        }
        learned.learn_pace(&self.config, field, skills, &verdicts);
        let performances = self.performances(learned, field, skills);

        for ((side, team), verdict) in field.sides.iter().zip(&game.result.teams).zip(&verdicts) {
            for index in side.seats.clone() {
                let (seat, skill, change) =
                    (&mut field.seats[index], &mut skills[index], &mut changes[index]);
                if !change.rated {
                    continue;
                }
                let aged = Aged::for_game(&self.config, skill, occasion);
                change.add(Cause::Company, aged.company);
                change.add(Cause::TimeAway, aged.away);
                let result = verdict.order.slope * seat.weight / side.totals.weight;
                change.add(Cause::Result, aged.variance * result);
                change.add(Cause::Margin, aged.variance * (seat.news.slope - result));
                add_performance(seat, performances[index], aged.variance, change);
                if seat.player.left {
                    forfeit(seat, side.strength.variance, side.totals.heads, aged.variance, change);
                }
                if team.home {
                    skill.at_home.learn(self.config.home_spread, seat.news);
                }
                self.absorb(seat, aged, skill, change);
            }
        }
    }

    /// What each seat's stats say of its skill, once the result has been taken in.
    fn performances(
        &self,
        learned: &mut Learned,
        field: &Field,
        skills: &mut [Skill],
    ) -> PerSeat<News> {
        let narrowed = |seat: &Seat| seat.variance * seat.news.kept(seat.variance);
        let foretell = |(seat, skill): (&Seat, &mut Skill)| {
            let rating = seat.rating + seat.variance * seat.news.slope;
            if seat.player.fixed_rating.is_some() {
                return (rating, 0.0);
            }
            skill.style.follow_result(&self.config, seat.variance, seat.news);
            skill.style.shown(&self.config, rating, narrowed(seat))
        };
        let foretold: PerSeat<_> = field.seats.iter().zip(&mut *skills).map(foretell).collect();
        let mut news: PerSeat<News> = smallvec![News::default(); field.seats.len()];
        learned.stats.read(&self.config, field, &foretold, &mut news);
        for ((own, seat), skill) in news.iter_mut().zip(&field.seats).zip(skills) {
            *own = skill.style.split(&self.config, narrowed(seat), *own);
        }
        news
    }

    fn absorb(&self, seat: &Seat, aged: Aged, skill: &mut Skill, change: &mut Change) {
        let config = &self.config;
        change.add(
            Cause::Growth,
            grown(config, skill.games.saturating_add(1)) - grown(config, skill.games),
        );
        change.add(Cause::Smurf, skill.prospect.weigh(config, seat.news, aged.variance));
        if let Some(role) = seat.player.role.as_ref().and_then(|role| skill.role_mut(role)) {
            role.offset.learn(config.role_spread, seat.news);
        }
        aged.learn(config, seat.news, skill);
    }
}

/// Stats are read after the result, so their news is of a belief that has already narrowed.
fn add_performance(seat: &mut Seat, performance: News, variance: f64, change: &mut Change) {
    let performance = performance.of_part(seat.news.kept(seat.variance));
    seat.news.add(performance, 1.0);
    change.add(Cause::Performance, variance * performance.slope);
}

/// A leaver gets no better than a whole even game lost, however the team did without them.
fn forfeit(seat: &mut Seat, team_variance: f64, heads: usize, variance: f64, change: &mut Change) {
    let loss = -0.5 * STEEPNESS / (2.0 * team_variance).sqrt() / heads as f64;
    if seat.news.slope > loss {
        change.add(Cause::Left, variance * (loss - seat.news.slope));
        seat.news.slope = loss;
    }
}
