//! What is kept of each account's games, and the tests for a sudden change in them.

use evenmatch_terms::{PlayerResult, Points, TeamResult};
use serde::{Deserialize, Serialize};

use super::FlagsConfig;
use super::streak::WinStreak;
use crate::defaults::is_default;
use crate::field::Gradient;
use crate::{Flag, FlagKind};

/// A run is judged only from a rating this certain.
const SETTLED_DEVIATION: Points = 130.0;
/// A run that takes longer than this is a change of skill, not a jump.
const LONGEST_RUN: u16 = 60;
/// So is one that takes months: the evidence of a run fades by half in this many days.
const RUN_DAYS: f64 = 90.0;
/// The most log odds that one game can add to a run, so that no single game raises a flag.
const MOST_FROM_ONE_GAME: f64 = 2.5;

/// One account's open evidence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) account: AccountStatus,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) rise: Cusum,
    #[serde(skip_serializing_if = "is_default")]
    fall: Cusum,
    /// How often the rating has entered the ladder's norms.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) sampled: u8,
    /// No run starts for this many games: after a flag, or after the rating was moved by hand.
    #[serde(skip_serializing_if = "is_default")]
    rest: u16,
    #[serde(skip_serializing_if = "is_default")]
    partner: Option<Box<Partner>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) streak: WinStreak,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum AccountStatus {
    #[default]
    New,
    /// New, and made when nearly all accounts were.
    Founder,
    Smurf,
    /// Imported, reviewed, or no longer new.
    Known,
}

/// Page's cumulative-sum test: the games since play last looked no different from the rating.
///
/// A rating follows a jump, so each game is weighed only for what would be left of it. An uncertain
/// rating follows at once, and so a wrong first guess or import proves nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Cusum {
    from: f32,
    /// The share of a jump that the rating would have caught up with by now.
    pub(super) followed: f32,
    pub(super) log_odds: f32,
    pub(super) games: u16,
    level: ImpliedRating,
}

/// The commonest party mate, found by Boyer and Moore's vote, and the play with and without them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Partner {
    hash: u16,
    votes: u16,
    beside: ImpliedRating,
    apart: ImpliedRating,
    flagged: bool,
}

/// The rating that some games point to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ImpliedRating {
    games: u32,
    information: f32,
    weighted: f32,
}

/// What one game showed of a player.
pub(crate) struct Observation<'a> {
    pub(crate) player: &'a PlayerResult,
    pub(crate) team: &'a TeamResult,
    /// The rating that the game was judged against.
    pub(crate) rating: Points,
    /// Its variance, with that of the role and the character.
    pub(crate) variance: f64,
    pub(crate) gradient: Gradient,
    /// If the team finished first alone, the share of the others that it was expected to beat.
    pub(crate) won_at: Option<f64>,
    /// Whether any opponent was a person. Bots are often there to be beaten.
    pub(crate) met_people: bool,
    /// Since the player's game before.
    pub(crate) days: f64,
}

impl Evidence {
    pub(crate) fn is_smurf(&self) -> bool {
        self.account == AccountStatus::Smurf
    }

    /// Whether nothing speaks for the account: it was not imported, reviewed or long in play.
    pub(crate) fn is_new(&self) -> bool {
        self.account != AccountStatus::Known
    }

    /// The rating came from elsewhere, so a high one is no surprise.
    pub(crate) fn mark_known(&mut self) {
        self.account = AccountStatus::Known;
    }

    pub(crate) fn clear(&mut self) {
        *self = Self { account: AccountStatus::Known, ..Self::default() };
    }

    pub(crate) fn shift(&mut self, points: Points) {
        if points != 0.0 {
            self.pause_tests();
        }
    }

    pub(crate) fn forget_partner(&mut self, partner: &str) {
        self.partner.take_if(|known| known.hash == short_hash(partner));
    }

    pub(super) fn pause_tests(&mut self) {
        self.streak = WinStreak::default();
        (self.rise, self.fall, self.rest) = (Cusum::default(), Cusum::default(), LONGEST_RUN / 2);
    }
}

/// Flags a settled account that plays far above or below its rating.
pub(super) fn jump(
    config: &FlagsConfig,
    dispersion: f64,
    watch: &mut Evidence,
    observation: &Observation,
) -> Option<Flag> {
    if watch.rest > 0 {
        watch.rest -= 1;
        return None;
    }
    if observation.variance > SETTLED_DEVIATION * SETTLED_DEVIATION {
        return None;
    }
    let runs = [
        (&mut watch.rise, config.jump, FlagKind::Boosting, "above"),
        (&mut watch.fall, -config.jump, FlagKind::Throwing, "below"),
    ];
    let (run, kind, way) = runs.into_iter().find_map(|(run, points, kind, way)| {
        run.extend(observation, points);
        (run.games > 1 && f64::from(run.log_odds) >= dispersion * config.odds.ln())
            .then_some((*run, kind, way))
    })?;
    watch.pause_tests();
    let (points, error) = run.measured();
    let evidence = format!(
        "in the last {} games, played {:.0} ± {error:.0} points {way} the settled rating of {:.0}",
        run.games,
        points.abs(),
        run.from
    );
    Some(Flag { kind, games: run.games.into(), points, evidence })
}

impl Cusum {
    /// Weighs a game, for a jump of `points` against none.
    pub(super) fn extend(&mut self, observation: &Observation, points: Points) {
        let Gradient { slope, curvature } = observation.gradient;
        let unfollowed = 1.0 - f64::from(self.followed);
        let evidence = points * unfollowed * (slope - curvature * points * unfollowed / 2.0);
        let left = if self.games == 0 { 0.0 } else { (-observation.days / RUN_DAYS).exp2() };
        let log_odds = left * f64::from(self.log_odds) + evidence.min(MOST_FROM_ONE_GAME);
        if log_odds <= 0.0 || self.games >= LONGEST_RUN {
            *self = Self::default();
            return;
        }
        if self.games == 0 {
            self.from = observation.rating as f32;
        }
        (self.log_odds, self.games) = (log_odds as f32, self.games + 1);
        self.followed = (1.0 - unfollowed * observation.gradient.kept(observation.variance)) as f32;
        self.level.add(observation);
    }

    /// How far the run's games were from the rating that it began at, and the error of that.
    pub(super) fn measured(&self) -> (Points, Points) {
        (self.level.rating() - f64::from(self.from), f64::from(self.level.information).powf(-0.5))
    }
}

/// Flags an account that plays far better beside one party mate than apart from them.
pub(super) fn partner(
    config: &FlagsConfig,
    dispersion: f64,
    watch: &mut Evidence,
    observation: &Observation,
) -> Option<Flag> {
    const MOST_VOTES: u16 = 10;
    const FEWEST_GAMES: u32 = 8;
    let Observation { player, team, .. } = observation;
    if player.party.is_none() && watch.partner.is_none() {
        return None;
    }
    let mates = team.players.iter().filter(|mate| {
        player.party.is_some() && mate.party == player.party && mate.id != player.id
    });
    let mates = mates.map(|mate| short_hash(&mate.id));
    let known = watch.partner.as_ref().map(|partner| partner.hash);
    let is_beside = mates.clone().any(|hash| Some(hash) == known);
    if let Some(hash) = mates.min().filter(|_| !is_beside) {
        let partner = watch.partner.get_or_insert_default();
        partner.votes = partner.votes.saturating_sub(1);
        if partner.votes == 0 {
            **partner = Partner { hash, votes: 1, apart: partner.apart, ..Partner::default() };
            partner.beside.add(observation);
            return None;
        }
    }
    let partner = watch.partner.as_mut()?;
    if is_beside {
        partner.votes = MOST_VOTES.min(partner.votes.saturating_add(1));
        partner.beside.add(observation);
    } else {
        partner.apart.add(observation);
    }
    let (beside, apart) = (partner.beside, partner.apart);
    if partner.flagged || beside.games.min(apart.games) < FEWEST_GAMES {
        return None;
    }
    let points = beside.rating() - apart.rating();
    let variance = dispersion * f64::from(beside.information.recip() + apart.information.recip());
    partner.flagged = points >= config.jump && points * points / variance >= 2.0 * config.odds.ln();
    partner.flagged.then(|| Flag {
        kind: FlagKind::Boosting,
        games: beside.games.saturating_add(apart.games),
        points,
        evidence: format!(
            "plays {points:.0} ± {:.0} points better in {} games beside one partner than in {} without them",
            variance.sqrt(), beside.games, apart.games
        ),
    })
}

impl ImpliedRating {
    fn add(&mut self, observation: &Observation) {
        /// About the last 200 games count.
        const MEMORY: f32 = 0.995;
        const LEAST_INFORMATION: f64 = 1e-12;
        let curvature = observation.gradient.curvature.max(LEAST_INFORMATION);
        let weighted = observation.gradient.slope + curvature * observation.rating;
        self.games = self.games.saturating_add(1);
        self.information = MEMORY * self.information + curvature as f32;
        self.weighted = MEMORY * self.weighted + weighted as f32;
    }

    fn rating(self) -> Points {
        f64::from(self.weighted) / f64::from(self.information)
    }
}

/// FNV-1a folded to 16 bits: enough to tell a player's friends apart, too little to name one.
fn short_hash(id: &str) -> u16 {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    let hash = id.bytes().fold(2_166_136_261, step);
    (hash ^ (hash >> 16)) as u16
}
