//! `even`: one normal belief for each player, updated from whatever a result holds.
//!
//! A match is learned from in these steps:
//! 1. Each belief ages: it drifts, and form fades (`belief`).
//! 2. The finishing order and the margins give each team its gradient (`outcome`).
//! 3. The ladder corrects its home, head count and party advantages, and its parameters (`learned`,
//!    `self_fit`, `sensitivity`).
//! 4. Stats say who in each team did more than their rating and style foretold (`stats`, `offsets`).
//!    Those that results keep contradicting are discounted (`padding`).
//! 5. Each belief takes in its gradient, grows, and is lifted if it looks like a smurf's (`smurf`).

mod belief;
mod characters;
mod config;
mod form;
mod learned;
mod offsets;
mod outcome;
mod padding;
mod self_fit;
mod sensitivity;
mod smurf;
mod stat_scale;
mod stats;
mod sums;

use evenmatch_terms::{PlayerResult, Points, Time};
use smallvec::smallvec;

pub(crate) use belief::MatchParameters;
pub(crate) use characters::Characters;
pub use config::EvenConfig;
pub(crate) use form::RecentForm;
pub use learned::Learned;
pub(crate) use offsets::{Offset, StatBias};
pub(crate) use padding::Padding;
pub(crate) use sensitivity::Sensitivity;
pub(crate) use smurf::SmurfHypothesis;

use crate::field::{Gradient, MatchInput, RatedSeat, SeatedMatch, TeamTotals, doublings};
use crate::standard::PerTeam;
use crate::{Cause, Change, Skill};
use belief::{AgedBelief, growth_to_come, widened};
use self_fit::{PARAMETERS, Parameter, Prior, VARIANCES};
use sensitivity::{Derivatives, Leads};
use stats::PerSeat;

#[derive(Clone, Debug)]
pub(crate) struct Even {
    config: EvenConfig,
    prior: Prior,
    /// A team's luck by head count, for the common counts.
    luck: [f64; 32],
}

fn luck(config: &EvenConfig, heads: usize) -> f64 {
    config.noise * config.noise / (heads.max(1) as f64).powf(config.team_averaging)
}

impl Even {
    pub(crate) fn new(config: &EvenConfig) -> Self {
        let luck = std::array::from_fn(|heads| luck(config, heads));
        Self { config: config.clone(), prior: Prior::new(config), luck }
    }

    pub(crate) fn deviation_at(&self, skill: &Skill, now: Time) -> Points {
        match skill.days_away(Some(now)) {
            Some(days) if days > 0.0 => {
                widened(&self.config, skill, days * self.config.daily_drift.powi(2)).sqrt()
            }
            _ => skill.deviation,
        }
    }

    /// Where results have shown that newcomers start.
    pub(crate) fn start(&self, learned: &Learned) -> Points {
        let parameters = MatchParameters::new(&self.config, &self.prior, learned, None);
        self.config.start + parameters.newcomers_lead()
    }

    /// What results have shown that the configured sharpness must be multiplied by.
    pub(crate) fn sharpness(&self, learned: &Learned) -> f64 {
        let fitted = learned.fit.corrections(&self.prior)[Parameter::Sharpness as usize];
        (learned.log_sharpness() + fitted).exp()
    }

    pub(crate) fn parameters(
        &self,
        learned: &Learned,
        game: MatchInput,
        skills: &[Skill],
    ) -> MatchParameters {
        MatchParameters::new(&self.config, &self.prior, learned, game.time).among(
            &self.config,
            game.result,
            skills,
        )
    }

    /// A player's strength and its variance: in their role, with their character, on their ground
    /// and in their form.
    pub(crate) fn believe(
        &self,
        skill: &Skill,
        player: &PlayerResult,
        home: bool,
        parameters: &MatchParameters,
    ) -> (Points, f64) {
        let config = &self.config;
        let aged = AgedBelief::new(config, skill, parameters);
        let mut rating = skill.estimate() + aged.lead(config, parameters);
        let mut variance = aged.variance;
        if let Some(role) = &player.role {
            let offset = skill.role(role).map(|own| own.offset).unwrap_or_default();
            rating += offset.points;
            variance += offset.variance(config.role_spread);
        }
        if let Some(character) = &player.character {
            rating += skill.characters.offset(character);
            variance += skill.characters.variance(character, skill.games, config.character_spread);
        }
        if home {
            rating += skill.at_home.points;
            variance += skill.at_home.variance(config.home_spread);
        }
        (rating, variance)
    }

    /// The mean and variance of a team's performance, which is the mean of its players', when luck
    /// counts so many times what the config says.
    pub(crate) fn strength(&self, totals: TeamTotals, luck: f64) -> (Points, f64) {
        let mean = totals.mean() + self.config.outnumbering * doublings(totals.weight);
        (mean, totals.variance / (totals.weight * totals.weight) + luck * self.luck(totals.heads))
    }

    fn luck(&self, heads: usize) -> f64 {
        self.luck.get(heads).copied().unwrap_or_else(|| luck(&self.config, heads))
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
        game: MatchInput,
        field: &mut SeatedMatch,
        skills: &mut [Skill],
        changes: &mut [Change],
    ) {
        let (config, parameters) = (&self.config, self.parameters(learned, game, skills));
        let sharpness = config.sharpness * self.sharpness(learned);
        let verdicts = outcome::judge(config, &mut learned.margins, game.result, &field.sides);
        let aged: PerSeat<AgedBelief> =
            skills.iter().map(|skill| AgedBelief::new(config, skill, &parameters)).collect();
        let mut derivatives: PerSeat<Derivatives> = smallvec![Derivatives::default(); aged.len()];
        let leads = (config.self_fit > 0.0)
            .then(|| self.differentiate(field, (skills, &aged), &parameters, &mut derivatives));
        learned.correct(learns_parties, game.result, field, &verdicts);
        learned.fit_to((&self.prior, sharpness), game.result, field, leads.as_ref());
        learned.mature(skills);

        for (team, (side, verdict)) in field.sides.iter().zip(&verdicts).enumerate() {
            let margin = verdict.blended.slope - verdict.order.slope;
            let slope = verdict.blended.slope + parameters.correction(Parameter::Margin) * margin;
            let gradient = Gradient { slope, ..verdict.blended };
            for index in side.seats.clone() {
                let (seat, variance) = (&mut field.seats[index], aged[index].variance);
                let (share, stake) = (seat.weight / side.totals.weight, seat.stake.0);
                seat.gradient = gradient.of_part(share);
                if let Some(leads) = &leads {
                    let own = &mut derivatives[index];
                    own.follow_result(variance, (gradient.trusted(stake), share), (leads, team));
                    own.add(&self.prior, Parameter::Margin, stake * variance * share * margin);
                }
            }
        }
        let performances = self.performances(learned, field, skills);
        let usual = Derivatives::usual(&derivatives);
        let trust = (1.0 + parameters.correction(Parameter::Stats)).max(0.0);

        for ((side, team), verdict) in field.sides.iter().zip(&game.result.teams).zip(&verdicts) {
            for index in side.seats.clone() {
                let (seat, skill, change) =
                    (&mut field.seats[index], &mut skills[index], &mut changes[index]);
                if !change.rated {
                    continue;
                }
                let (aged, own, stake) = (&aged[index], &mut derivatives[index], seat.stake.0);
                if skill.prospect == SmurfHypothesis::NEW {
                    skill.growth = Some(parameters.growth());
                    skill.set_rating(skill.rating + aged.start);
                    (change.before, change.after) = (skill.rating, skill.rating);
                }
                change.add(Cause::Company, aged.company);
                change.add(Cause::TimeAway, aged.away);
                let result = verdict.order.slope * seat.weight / side.totals.weight;
                change.add(Cause::Result, aged.variance * result);
                change.add(Cause::Margin, aged.variance * (seat.gradient.slope - result));

                // Stats are read after the result, so their gradient is of a belief that has narrowed.
                let (kept, read) = (seat.gradient.kept(seat.variance), performances[index]);
                if read.curvature > 0.0 {
                    let (stats, narrowed) =
                        (Gradient { slope: trust * read.slope, ..read }, aged.variance * kept);
                    own.follow_stats(narrowed, stats.trusted(stake * trust.min(1.0)), &usual);
                    own.add(&self.prior, Parameter::Stats, stake * narrowed * read.slope);
                    let unpadded = skill.padding.learn(config, seat.gradient.trusted(stake));
                    seat.gradient.add(stats.of_part(kept), 1.0);
                    change.add(Cause::Performance, narrowed * stats.slope + unpadded);
                }

                seat.gradient = seat.gradient.trusted(stake);
                if team.home {
                    skill.at_home.learn(config.home_spread, seat.gradient);
                }
                self.grow(skill, own, change);
                self.absorb(seat, aged, skill, change);
                skill.sensitivity = own.store(skill.variance());
            }
        }
    }

    /// Gives each seat the derivatives of its belief, and returns those of the prediction.
    fn differentiate(
        &self,
        field: &SeatedMatch,
        (skills, aged): (&[Skill], &[AgedBelief]),
        parameters: &MatchParameters,
        seats: &mut [Derivatives],
    ) -> Leads {
        let (mut teams, mut variance) = (PerTeam::new(), [0.0; VARIANCES]);
        for side in &field.sides {
            let mut mean = [0.0; PARAMETERS];
            for at in side.seats.clone().filter(|at| field.seats[*at].player.fixed_rating.is_none())
            {
                let share = field.seats[at].weight / side.totals.weight;
                let (own, strength) =
                    aged[at].derivatives(&self.config, &self.prior, &skills[at], parameters);
                mean.iter_mut().zip(strength).for_each(|(sum, own)| *sum += share * own);
                variance
                    .iter_mut()
                    .zip(own.variance)
                    .for_each(|(sum, own)| *sum += share * share * own);
                seats[at] = own;
            }
            let luck = parameters.luck * self.luck(side.totals.heads);
            variance[Parameter::Noise as usize] += 2.0 * self.prior.unit(Parameter::Noise) * luck;
            teams.push(mean);
        }
        Leads::new(&self.prior, field, teams, variance)
    }

    /// What each seat's stats say of its skill, once the result has been taken in.
    fn performances(
        &self,
        learned: &mut Learned,
        field: &SeatedMatch,
        skills: &mut [Skill],
    ) -> PerSeat<Gradient> {
        let narrowed = |seat: &RatedSeat| seat.variance * seat.gradient.kept(seat.variance);
        let foretell = |(seat, skill): (&RatedSeat, &mut Skill)| {
            let rating = seat.rating + seat.variance * seat.gradient.slope;
            if seat.player.fixed_rating.is_some() {
                return (rating, 0.0);
            }
            skill.style.follow_result(&self.config, seat.variance, seat.gradient);
            skill.style.shown(
                &self.config,
                rating + skill.padding.points(&self.config),
                narrowed(seat),
            )
        };
        let foretold: PerSeat<_> = field.seats.iter().zip(&mut *skills).map(foretell).collect();
        let mut gradient: PerSeat<Gradient> = smallvec![Gradient::default(); field.seats.len()];
        learned.stats.read(&self.config, field, &foretold, &mut gradient);
        for ((own, seat), skill) in gradient.iter_mut().zip(&field.seats).zip(skills) {
            *own = skill.style.split(&self.config, narrowed(seat), *own);
        }
        gradient
    }

    /// Adds what one more game of practice is worth.
    fn grow(&self, skill: &Skill, own: &mut Derivatives, change: &mut Change) {
        let (config, before, after) = (&self.config, skill.games, skill.games.saturating_add(1));
        let mut growth = config.grown(after) - config.grown(before);
        if let Some(owed) = skill.growth {
            let shares =
                growth_to_come(config, before).into_iter().zip(growth_to_come(config, after));
            for (((parameter, before), (_, after)), owed) in shares.zip(owed) {
                growth += f64::from(owed) * (before - after);
                own.add(&self.prior, parameter, before - after);
            }
        }
        change.add(Cause::Growth, growth);
    }

    /// Stores the narrowed belief. The mean's move is in the change, which is applied later.
    fn absorb(&self, seat: &RatedSeat, aged: &AgedBelief, skill: &mut Skill, change: &mut Change) {
        let (config, gradient) = (&self.config, seat.gradient);
        change.add(Cause::Smurf, skill.prospect.weigh(config, gradient, aged.variance));
        if let Some(role) = seat.player.role.as_ref().and_then(|role| skill.role_mut(role)) {
            role.offset.learn(config.role_spread, gradient);
        }
        if let Some(character) = &seat.player.character {
            let handed =
                skill.characters.learn(character, skill.games, config.character_spread, gradient);
            change.add(Cause::Character, handed);
        }
        skill.form = aged.form.with_surprise(gradient.slope * gradient.kept(aged.variance));
        skill.set_deviation((aged.variance * gradient.kept(aged.variance)).sqrt());
    }
}
