//! One interface to every model.

use evenmatch_terms::{MatchResult, Points, START_RATING, Time};

use crate::config::ModelSettings;
use crate::curve::{ELO_SLOPE, STEEPNESS, logistic, normal};
use crate::even::{Even, MatchParameters, SmurfHypothesis};
use crate::field::{
    MatchInput, SeatedMatch, Strength, TeamBonuses, TeamSummary, TeamTotals, TimeShares, pairs,
};
use crate::leavers::{self, Shares};
use crate::published::{SummedTeams, glicko2_at_start, glicko2_now, rate_elo, rate_glicko2};
use crate::standard::glicko2::BLUR;
use crate::standard::{FactorGraph, Outcome, PerTeam, WengLin};
use crate::{Cause, Change, Learned, ModelKind, Options, RatingConfig, Skill, settle};

/// Elo keeps no deviation of its own, so its newcomers take Glicko's.
const ELO_DEVIATION: Points = 350.0;

/// A rating model with its parameters. It holds no players: the caller stores each [`Skill`].
#[derive(Clone, Debug)]
pub struct Model {
    kind: ModelKind,
    rule: Algorithm,
    config: RatingConfig,
    start: Points,
    deviation: Points,
    sharpness: f64,
}

#[derive(Clone, Debug)]
enum Algorithm {
    Elo,
    Glicko2,
    FactorGraph(FactorGraph),
    WengLin { model: WengLin, noise: Points },
    Even(Box<Even>),
}

/// The chances in a match that has yet to be played.
#[derive(Clone, Debug)]
pub struct Forecast<'a> {
    model: &'a Model,
    sharpness: f64,
    teams: PerTeam<Strength>,
}

impl Forecast<'_> {
    /// The chance that team `a` finishes ahead of team `b`, given no draw.
    ///
    /// # Panics
    /// If the match has no team at one of these places.
    pub fn chance(&self, a: usize, b: usize) -> f64 {
        self.model.chance(self.teams[a], self.teams[b], self.sharpness)
    }
}

impl Model {
    /// A model with these parameters, which should have passed [`RatingConfig::check`].
    pub fn new(kind: ModelKind, config: &RatingConfig) -> Self {
        let weng_lin = |own: &crate::WengLinConfig| {
            let model = WengLin::new(own.noise, own.drift, own.kappa);
            (
                Algorithm::WengLin { model, noise: own.noise },
                own.start,
                own.deviation,
                own.sharpness,
            )
        };
        let RatingConfig { elo, glicko2, factor_graph: graph, even, .. } = config;
        let (rule, start, deviation, sharpness) = match kind {
            ModelKind::Elo => (Algorithm::Elo, elo.start, ELO_DEVIATION, elo.sharpness),
            ModelKind::Glicko2 => {
                (Algorithm::Glicko2, glicko2.start, glicko2.deviation, glicko2.sharpness)
            }
            ModelKind::FactorGraph => {
                let model = FactorGraph::new(graph.noise, graph.drift, graph.draw_probability);
                (Algorithm::FactorGraph(model), graph.start, graph.deviation, graph.sharpness)
            }
            ModelKind::PlackettLuce => weng_lin(&config.plackett_luce),
            ModelKind::BradleyTerry => weng_lin(&config.bradley_terry),
            ModelKind::Even => (
                Algorithm::Even(Box::new(Even::new(even))),
                even.start,
                even.deviation,
                even.sharpness,
            ),
        };
        Self { kind, rule, config: config.clone(), start, deviation, sharpness }
    }

    /// Which model this is.
    pub fn kind(&self) -> ModelKind {
        self.kind
    }

    /// See [`ModelKind::version`].
    pub fn version(&self) -> u32 {
        self.kind.version()
    }

    /// A player of whom nothing is known.
    pub fn newcomer(&self) -> Skill {
        let prospect = if self.kind == ModelKind::Even {
            SmurfHypothesis::NEW
        } else {
            SmurfHypothesis::default()
        };
        Skill { rating: self.start, deviation: self.deviation, prospect, ..Skill::default() }
    }

    /// A newcomer at the rating where this ladder has found that newcomers belong. For showing and
    /// matching: never store it. [`Model::update`] moves a [`Model::newcomer`] there as their first match begins.
    pub fn newcomer_on(&self, learned: &Learned) -> Skill {
        let Algorithm::Even(even) = &self.rule else { return self.newcomer() };
        Skill { rating: even.start(learned), ..self.newcomer() }
    }

    /// A player as another system rated them. With no deviation given, it is half a newcomer's.
    pub fn imported(&self, rating: Points, deviation: Option<Points>, games: u32) -> Skill {
        let mut skill = Skill { rating: self.start, games, ..Skill::default() };
        skill.set_rating(rating);
        skill.set_deviation(deviation.unwrap_or(self.deviation / 2.0));
        skill.watch.mark_known();
        skill
    }

    /// A first rating on this ladder, from the player's skill on another.
    ///
    /// It is the regression of one mode's skill on the other's, at `even.mode_correlation`.
    pub fn borrowed(&self, other: &Skill) -> Skill {
        if *other == self.newcomer() {
            return self.newcomer();
        }
        let correlation = self.config.even.mode_correlation;
        let (shared, unknown) = (correlation * correlation, self.deviation * self.deviation);
        let variance = (1.0 - shared) * unknown + shared * other.variance().min(unknown);
        let rating = self.start + correlation * (other.estimate() - START_RATING);
        self.imported(rating, Some(variance.sqrt()), 0)
    }

    /// The skill at `now`, less certain for the time away. For showing and matching: never store it.
    pub fn as_of(&self, skill: &Skill, now: Time) -> Skill {
        Skill { deviation: self.deviation_at(skill, now), ..skill.clone() }
    }

    /// The deviation of [`Model::as_of`], without the copy.
    pub fn deviation_at(&self, skill: &Skill, now: Time) -> Points {
        match &self.rule {
            Algorithm::Glicko2 => glicko2_now(&self.config.glicko2, skill, Some(now)).deviation,
            Algorithm::Even(even) => even.deviation_at(skill, now),
            _ => skill.deviation,
        }
    }

    /// The chance that `a` finishes ahead of `b`, given no draw.
    pub fn win_chance(&self, a: TeamSummary, b: TeamSummary) -> f64 {
        self.chance(self.strength(a.into(), 1.0), self.strength(b.into(), 1.0), self.sharpness)
    }

    /// The chances before a match. `skills` has one entry for each of `line_up.players()`.
    ///
    /// It reads who plays, their roles, parties and fixed ratings, and who is at home: never a
    /// rank, a score or a stat, nor who left.
    pub fn predict(
        &self,
        learned: &Learned,
        skills: &[Skill],
        line_up: &MatchResult,
        time: Option<Time>,
        options: &Options,
    ) -> Forecast<'_> {
        let mut field = SeatedMatch::default();
        self.seat(
            &mut field,
            learned,
            skills,
            MatchInput { result: line_up, time, options },
            TimeShares::Before,
        );
        let teams = field.sides.iter().map(|side| side.strength).collect();
        Forecast { model: self, sharpness: self.sharpness(learned), teams }
    }

    /// The factor graph's match quality, from 0 to 1. Other models have none.
    pub fn quality(
        &self,
        skills: &[Skill],
        line_up: &MatchResult,
        options: &Options,
    ) -> Option<f64> {
        let Algorithm::FactorGraph(graph) = &self.rule else { return None };
        let (mut field, game) =
            (SeatedMatch::default(), MatchInput { result: line_up, time: None, options });
        self.seat(&mut field, &Learned::default(), skills, game, TimeShares::Before);
        let summed = SummedTeams::new(self.origin(), game, &field);
        Some(graph.quality(&summed.players, &summed.teams))
    }

    /// Learns from a result, and replaces `changes` with one change for each seat.
    ///
    /// `skills` has one entry for each of `result.players()`; that of a seat with a fixed rating
    /// is neither read nor changed. A result of one team rates nobody.
    ///
    /// # Panics
    /// If there are fewer skills than seats.
    pub fn update(
        &self,
        learned: &mut Learned,
        skills: &mut [Skill],
        result: &MatchResult,
        time: Option<Time>,
        options: &Options,
        changes: &mut Vec<Change>,
    ) {
        let (mut field, game) = (SeatedMatch::default(), MatchInput { result, time, options });
        let ceilings = leavers::ceilings(result, |result| {
            let (mut learned, mut skills, mut changes) =
                (learned.clone(), skills.to_vec(), Vec::new());
            let (mut field, game) = (SeatedMatch::default(), MatchInput { result, ..game });
            self.rate(
                &mut field,
                &mut learned,
                &mut skills,
                game,
                TimeShares::AsIfStayed,
                &mut changes,
            );
            changes
        });
        self.rate(&mut field, learned, skills, game, TimeShares::After, changes);
        if result.teams.len() > 1 {
            settle::close(&self.settings(), learned, game, &field, &ceilings, skills, changes);
        }
    }

    /// The model's own changes, which have yet to pass the ladder's rules and reach the ratings.
    fn rate<'a>(
        &self,
        field: &mut SeatedMatch<'a>,
        learned: &mut Learned,
        skills: &mut [Skill],
        game: MatchInput<'a>,
        view: TimeShares,
        changes: &mut Vec<Change>,
    ) {
        self.seat(field, learned, skills, game, view);
        self.judge(field, game.result, self.sharpness(learned));
        settle::open(game, field, skills, changes);
        if game.result.teams.len() < 2 {
            return;
        }
        match &self.rule {
            Algorithm::Elo => rate_elo(&self.config.elo, game, field, skills, changes),
            Algorithm::Glicko2 => rate_glicko2(&self.config.glicko2, game, field, skills, changes),
            Algorithm::Even(even) => {
                let learns_parties = self.stated_party_bonus(game.options).is_none();
                even.rate(learned, learns_parties, game, field, skills, changes);
            }
            Algorithm::FactorGraph(_) | Algorithm::WengLin { .. } => {
                let mut summed = SummedTeams::new(self.origin(), game, field);
                self.rate_summed(&mut summed);
                summed.hand_back(field, skills, changes);
            }
        }
        for (index, (seat, change)) in field.seats.iter().zip(changes).enumerate() {
            if self.kind != ModelKind::Elo && game.options.is_placing(index) {
                let extra = game.options.placement_boost - 1.0;
                change.add(Cause::Placement, extra * change.points_from(Cause::Result));
            }
            let (stake, cause) = seat.stake;
            if change.rated && stake < 1.0 {
                change.add(cause, (stake - 1.0) * change.earned());
                if self.kind != ModelKind::Even {
                    let variance = stake * skills[index].variance() + (1.0 - stake) * seat.variance;
                    skills[index].set_deviation(variance.sqrt());
                }
            }
        }
    }

    fn settings(&self) -> ModelSettings<'_> {
        ModelSettings { kind: self.kind, config: &self.config, start: self.start }
    }

    /// What an empty seat is worth where skills are added up: the papers start players 3σ above 0.
    fn origin(&self) -> Points {
        self.start - 3.0 * self.deviation
    }

    fn rate_summed(&self, SummedTeams { players, teams, .. }: &mut SummedTeams) {
        match &self.rule {
            Algorithm::FactorGraph(graph) => graph.rate(players, teams),
            Algorithm::WengLin { model, .. } if self.kind == ModelKind::PlackettLuce => {
                model.plackett_luce(players, teams)
            }
            Algorithm::WengLin { model, .. } => model.bradley_terry(players, teams),
            Algorithm::Elo | Algorithm::Glicko2 | Algorithm::Even(_) => {}
        }
    }

    fn stated_party_bonus<'a>(&'a self, options: &Options<'a>) -> Option<&'a [Points]> {
        let own = &self.config.party_bonus[..];
        options.party_bonus.or((!own.is_empty()).then_some(own))
    }

    pub(crate) fn sharpness(&self, learned: &Learned) -> f64 {
        match &self.rule {
            Algorithm::Even(even) => self.sharpness * even.sharpness(learned),
            _ => self.sharpness,
        }
    }

    fn seat<'a>(
        &self,
        field: &mut SeatedMatch<'a>,
        learned: &Learned,
        skills: &[Skill],
        game: MatchInput<'a>,
        view: TimeShares,
    ) {
        let learned_bonus = learned.party_bonus();
        let unstated = if self.kind == ModelKind::Even { &learned_bonus[..] } else { &[] };
        let worth = TeamBonuses {
            party_bonus: self.stated_party_bonus(game.options).unwrap_or(unstated),
            role_weights: game.options.role_weights.unwrap_or(&self.config.role_weights),
        };
        let parameters = match &self.rule {
            Algorithm::Even(even) => even.parameters(learned, game, skills),
            _ => MatchParameters::default(),
        };
        let has_leaver =
            view != TimeShares::Before && game.result.players().any(|player| player.left);
        let mut seat_counts = has_leaver.then(|| game.result.seat_counts());
        for team in &game.result.teams {
            let seats = seat_counts.as_mut().and_then(Iterator::next).unwrap_or(team.players.len());
            let shares = Shares::of(team, seats, view);
            field.seat((team, seats), worth, |seat, player| {
                let (rating, variance) = match (player.fixed_rating, &self.rule) {
                    (Some(rating), _) => (rating, 0.0),
                    (None, Algorithm::Even(even)) => {
                        even.believe(&skills[seat], player, team.home, &parameters)
                    }
                    (None, _) => self.believe(&skills[seat], game.time, view),
                };
                (rating, variance, shares.of_player(player))
            });
        }
        for (side, team) in field.sides.iter_mut().zip(&game.result.teams) {
            side.strength = self.strength(side.totals, parameters.luck);
            if let Algorithm::Even(even) = &self.rule {
                side.strength.mean += even.advantage(learned, team.home, side.totals.weight);
            }
        }
    }

    fn believe(&self, skill: &Skill, time: Option<Time>, view: TimeShares) -> (Points, f64) {
        match &self.rule {
            Algorithm::Glicko2 => {
                let read = if view == TimeShares::Before { glicko2_now } else { glicko2_at_start };
                let player = read(&self.config.glicko2, skill, time);
                (player.rating, player.deviation * player.deviation)
            }
            _ => (skill.estimate(), skill.variance()),
        }
    }

    /// Gives each side the share of the others that it should have beaten, and that it did.
    fn judge(&self, field: &mut SeatedMatch, result: &MatchResult, sharpness: f64) {
        let sides = &mut field.sides[..];
        let share = 1.0 / (sides.len().max(2) - 1) as f64;
        for (a, b) in pairs(sides.len()) {
            let chance = self.chance(sides[a].strength, sides[b].strength, sharpness);
            let score = Outcome::of_ranks(result.teams[a].rank, result.teams[b].rank).score();
            sides[a].expected += chance;
            sides[b].expected += 1.0 - chance;
            sides[a].actual += score;
            sides[b].actual += 1.0 - score;
        }
        for side in sides {
            side.expected = (side.expected * share).min(1.0);
            side.actual = (side.actual * share).min(1.0);
        }
    }

    /// `luck` is what `even` has learned to multiply the variance of its noise by.
    fn strength(&self, totals: TeamTotals, luck: f64) -> Strength {
        let sum = || totals.points - self.origin() * totals.weight;
        let (mean, variance) = match &self.rule {
            Algorithm::Elo => (totals.mean(), 0.0),
            Algorithm::Glicko2 => (totals.mean(), totals.variance / totals.squared_weights),
            Algorithm::FactorGraph(_) => {
                let noise = self.config.factor_graph.noise;
                (sum(), totals.variance + noise * noise * totals.squared_weights)
            }
            Algorithm::WengLin { noise, .. } => (sum(), totals.variance + noise * noise),
            Algorithm::Even(even) => even.strength(totals, luck),
        };
        Strength { mean, variance, heads: totals.heads }
    }

    fn chance(&self, a: Strength, b: Strength, sharpness: f64) -> f64 {
        let (lead, variance) = (sharpness * (a.mean - b.mean), a.variance + b.variance);
        match &self.rule {
            Algorithm::Elo => logistic(ELO_SLOPE * lead),
            Algorithm::Glicko2 => logistic(ELO_SLOPE * lead / (1.0 + BLUR * variance).sqrt()),
            Algorithm::FactorGraph(graph) => graph.chance(lead, variance, a.heads + b.heads),
            Algorithm::WengLin { .. } => normal(lead / variance.sqrt()),
            Algorithm::Even(_) => logistic(STEEPNESS * lead / variance.sqrt()),
        }
    }
}
