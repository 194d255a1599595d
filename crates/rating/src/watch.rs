//! Evidence of smurfing, boosting and thrown games. It raises flags, and punishes nobody.

use evenmatch_terms::{Fault, PlayerResult, Points, TeamResult};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::field::News;
use crate::range::{SPREADS, outside};
use crate::skill::at_rest;
use crate::{Flag, FlagKind, Learned, Model, ModelKind, Skill};

/// A smurf's deviation counts as at least this, or time alone would flag the merely gifted.
const LEAST_SMURF_DOUBT: Points = 100.0;
/// At a launch nobody has an older account, and the best newcomers are simply the best players.
const FOUNDERS_MARGIN: Points = 300.0;
/// Each account's rating enters the ladder's norms this often, so the busiest do not set them.
const SAMPLED_GAMES: u8 = 40;
/// One or two freak games never make a smurf.
const FEWEST_SMURF_GAMES: u32 = 3;
/// A run is judged only from a rating this certain.
const SETTLED_DEVIATION: Points = 130.0;
/// A run that takes longer than this is a change of skill, not a jump.
const LONGEST_RUN: u16 = 60;
/// So is one that takes months: the evidence of a run fades by half in this many days.
const RUN_DAYS: f64 = 90.0;
/// The most log odds that one game can add to a run, so that no single game raises a flag.
const MOST_FROM_ONE_GAME: f64 = 2.5;

/// When an account is flagged for review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct FlagsConfig {
    /// Whether to look for smurfs, boosting and thrown games at all.
    pub enabled: bool,
    /// An account is new for this many games. Only a new one is called a smurf.
    pub new_games: u32,
    /// A new account is a smurf once its rating, less three deviations, is this far above the
    /// ladder's average. A deviation under 100 counts as 100. Both figures are for ratings that
    /// spread by 300, and follow the ladder's own spread.
    pub smurf_margin: Points,
    /// The sudden jump or slump, in points, that is looked for in a settled account.
    pub jump: Points,
    /// How many times likelier the games must be with that jump than without it. Higher means
    /// fewer false alarms, and later true ones.
    pub odds: f64,
}

impl Default for FlagsConfig {
    fn default() -> Self {
        Self { enabled: true, new_games: 30, smurf_margin: 365.0, jump: 400.0, odds: 3000.0 }
    }
}

impl FlagsConfig {
    pub(crate) fn check(&self) -> Vec<Fault> {
        outside([
            ("smurf_margin", self.smurf_margin, SPREADS),
            ("jump", self.jump, SPREADS),
            ("odds", self.odds, 2.0..=1e12),
        ])
    }
}

/// One account's open evidence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Watch {
    #[serde(skip_serializing_if = "at_rest")]
    account: Account,
    #[serde(skip_serializing_if = "at_rest")]
    rise: Run,
    #[serde(skip_serializing_if = "at_rest")]
    fall: Run,
    /// How often the rating has entered the ladder's norms.
    #[serde(skip_serializing_if = "at_rest")]
    sampled: u8,
    /// No run starts for this many games: after a flag, or after the rating was moved by hand.
    #[serde(skip_serializing_if = "at_rest")]
    rest: u16,
    #[serde(skip_serializing_if = "at_rest")]
    partner: Option<Box<Partner>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Account {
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
struct Run {
    from: f32,
    /// The share of a jump that the rating would have caught up with by now.
    followed: f32,
    log_odds: f32,
    games: u16,
    level: Level,
}

/// The commonest party mate, found by Boyer and Moore's vote, and the play with and without them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Partner {
    hash: u16,
    votes: u16,
    beside: Level,
    apart: Level,
    flagged: bool,
}

/// The rating that some games point to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Level {
    games: u32,
    information: f32,
    weighted: f32,
}

/// What one game showed of a player.
pub(crate) struct Sighting<'a> {
    pub(crate) player: &'a PlayerResult,
    pub(crate) team: &'a TeamResult,
    /// The rating that the game was judged against.
    pub(crate) rating: Points,
    /// Its variance, with that of the role and the character.
    pub(crate) variance: f64,
    pub(crate) news: News,
    /// Since the player's game before.
    pub(crate) days: f64,
}

impl Watch {
    pub(crate) fn is_smurf(&self) -> bool {
        self.account == Account::Smurf
    }

    /// Whether nothing speaks for the account: it was not imported, reviewed or long in play.
    pub(crate) fn is_new(&self) -> bool {
        self.account != Account::Known
    }

    /// The rating came from elsewhere, so a high one is no surprise.
    pub(crate) fn vouch(&mut self) {
        self.account = Account::Known;
    }

    pub(crate) fn clear(&mut self) {
        *self = Self { account: Account::Known, ..Self::default() };
    }

    pub(crate) fn shift(&mut self, points: Points) {
        if points != 0.0 {
            self.take_rest();
        }
    }

    pub(crate) fn forget_partner(&mut self, partner: &str) {
        self.partner.take_if(|known| known.hash == short_hash(partner));
    }

    fn take_rest(&mut self) {
        (self.rise, self.fall, self.rest) = (Run::default(), Run::default(), LONGEST_RUN / 2);
    }
}

/// Adds a game to the evidence on a skill that has just been updated for it.
pub(crate) fn observe(
    model: &Model,
    learned: &mut Learned,
    skill: &mut Skill,
    sighting: &Sighting,
) -> Option<Flag> {
    let config = &model.config.flags;
    learned.norms.note_seat(skill.watch.is_new(), sighting.news);
    let dispersion = learned.norms.dispersion();
    if skill.games == 1 && skill.watch.account == Account::New && learned.norms.is_launching() {
        skill.watch.account = Account::Founder;
    }
    let is_ordinary = matches!(skill.watch.account, Account::Founder | Account::Known);
    if is_ordinary && skill.watch.sampled < SAMPLED_GAMES {
        skill.watch.sampled += 1;
        learned.norms.note_rating(skill);
    }
    if skill.games > config.new_games {
        skill.watch.vouch();
    }
    if skill.watch.account == Account::Known {
        return jump(config, dispersion, &mut skill.watch, sighting)
            .or_else(|| partner(config, dispersion, &mut skill.watch, sighting));
    }
    smurf(model, learned, skill, sighting)
        .or_else(|| partner(config, dispersion, &mut skill.watch, sighting))
}

fn smurf(model: &Model, learned: &Learned, skill: &mut Skill, sighting: &Sighting) -> Option<Flag> {
    let config = &model.config.flags;
    if skill.watch.is_smurf() || skill.games < FEWEST_SMURF_GAMES {
        return None;
    }
    let (norms, games, deviation) = (&learned.norms, skill.games, skill.deviation);
    let lead = skill.estimate() - model.usual_rating(games).max(norms.rating);
    let doubt = (deviation * norms.dispersion().sqrt()).max(norms.scale() * LEAST_SMURF_DOUBT);
    let extra = if skill.watch.account == Account::Founder { FOUNDERS_MARGIN } else { 0.0 };
    let margin = norms.scale() * (config.smurf_margin + extra);
    let (games, points, evidence) = if lead - 3.0 * doubt >= margin {
        let how = format!("{lead:.0} ± {deviation:.0} points above the ladder's average");
        (games, lead, format!("after {games} games, plays {how}"))
    } else if model.kind() == ModelKind::Elo {
        // Elo climbs too slowly to show a smurf by the rating, so the wins themselves are judged.
        let run = &mut skill.watch.rise;
        run.extend(sighting, config.smurf_margin);
        run.followed = 0.0;
        if run.games < 2 || f64::from(run.log_odds) < config.odds.ln() {
            return None;
        }
        let (games, (points, error)) = (run.games.into(), run.measured());
        let how = format!("{points:.0} ± {error:.0} points above the rating");
        (games, points, format!("in {games} games, played {how}"))
    } else {
        return None;
    };
    (skill.watch.account, skill.watch.sampled) = (Account::Smurf, SAMPLED_GAMES);
    skill.watch.take_rest();
    Some(Flag { kind: FlagKind::Smurf, games, points, evidence })
}

fn jump(
    config: &FlagsConfig,
    dispersion: f64,
    watch: &mut Watch,
    sighting: &Sighting,
) -> Option<Flag> {
    if watch.rest > 0 {
        watch.rest -= 1;
        return None;
    }
    if sighting.variance > SETTLED_DEVIATION * SETTLED_DEVIATION {
        return None;
    }
    let runs = [
        (&mut watch.rise, config.jump, FlagKind::Boosting, "above"),
        (&mut watch.fall, -config.jump, FlagKind::Throwing, "below"),
    ];
    let (run, kind, way) = runs.into_iter().find_map(|(run, points, kind, way)| {
        run.extend(sighting, points);
        (run.games > 1 && f64::from(run.log_odds) >= dispersion * config.odds.ln())
            .then_some((*run, kind, way))
    })?;
    watch.take_rest();
    let (points, error) = run.measured();
    let evidence = format!(
        "in the last {} games, played {:.0} ± {error:.0} points {way} the settled rating of {:.0}",
        run.games,
        points.abs(),
        run.from
    );
    Some(Flag { kind, games: run.games.into(), points, evidence })
}

impl Run {
    /// Weighs a game, for a jump of `points` against none.
    fn extend(&mut self, sighting: &Sighting, points: Points) {
        let News { slope, curvature } = sighting.news;
        let unfollowed = 1.0 - f64::from(self.followed);
        let evidence = points * unfollowed * (slope - curvature * points * unfollowed / 2.0);
        let left = if self.games == 0 { 0.0 } else { (-sighting.days / RUN_DAYS).exp2() };
        let log_odds = left * f64::from(self.log_odds) + evidence.min(MOST_FROM_ONE_GAME);
        if log_odds <= 0.0 || self.games >= LONGEST_RUN {
            *self = Self::default();
            return;
        }
        if self.games == 0 {
            self.from = sighting.rating as f32;
        }
        (self.log_odds, self.games) = (log_odds as f32, self.games + 1);
        self.followed = (1.0 - unfollowed * sighting.news.kept(sighting.variance)) as f32;
        self.level.add(sighting);
    }

    /// How far the run's games were from the rating that it began at, and the error of that.
    fn measured(&self) -> (Points, Points) {
        (self.level.rating() - f64::from(self.from), f64::from(self.level.information).powf(-0.5))
    }
}

/// Flags an account that plays far better beside one party mate than apart from them.
fn partner(
    config: &FlagsConfig,
    dispersion: f64,
    watch: &mut Watch,
    sighting: &Sighting,
) -> Option<Flag> {
    const MOST_VOTES: u16 = 10;
    const FEWEST_GAMES: u32 = 8;
    let Sighting { player, team, .. } = sighting;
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
            partner.beside.add(sighting);
            return None;
        }
    }
    let partner = watch.partner.as_mut()?;
    if is_beside {
        partner.votes = MOST_VOTES.min(partner.votes.saturating_add(1));
        partner.beside.add(sighting);
    } else {
        partner.apart.add(sighting);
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

impl Level {
    fn add(&mut self, sighting: &Sighting) {
        /// About the last 200 games count.
        const MEMORY: f32 = 0.995;
        const LEAST_INFORMATION: f64 = 1e-12;
        let curvature = sighting.news.curvature.max(LEAST_INFORMATION);
        let weighted = sighting.news.slope + curvature * sighting.rating;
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
