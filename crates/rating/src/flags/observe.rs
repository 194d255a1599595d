//! Adding one game to the evidence on an account, and finding smurfs.

use evenmatch_terms::Points;

use super::evidence::{AccountStatus, Observation, jump, partner};
use crate::config::ModelSettings;
use crate::{Flag, FlagKind, Learned, ModelKind, Skill};

/// Under the standard models a smurf's deviation counts as at least this, or time alone would flag the merely gifted.
const LEAST_SMURF_DOUBT: Points = 100.0;

/// With the default margin, this asks for 2.1 times the ladder's spread, which under 2% of honest
/// players reach.
const DOUBT_BY_RANKS: Points = 265.0;
/// Stats bring a rating to its level in a few games, so it has longer in which to stray over a line.
const DOUBT_BY_STATS: Points = 290.0;
/// How many times the error that `even` leaves out of its deviation is also taken off a lead.
const EXCESS_ERRORS: f64 = 3.0;
/// At a launch nobody has an older account, and the best newcomers are simply the best players.
const FOUNDERS_MARGIN: Points = 300.0;

/// Each account's rating enters the ladder's norms this often, so the busiest do not set them.
const SAMPLED_GAMES: u8 = 40;

/// One or two freak games never make a smurf.
const FEWEST_SMURF_GAMES: u32 = 3;

/// Adds a game to the evidence on a skill that has just been updated for it.
pub(crate) fn observe(
    model: &ModelSettings,
    learned: &mut Learned,
    skill: &mut Skill,
    observation: &Observation,
) -> Option<Flag> {
    let config = &model.config.flags;
    learned.norms.note_seat(skill.watch.is_new(), observation.gradient);
    let dispersion = learned.norms.dispersion();
    if skill.games == 1 && skill.watch.account == AccountStatus::New && learned.norms.is_launching()
    {
        skill.watch.account = AccountStatus::Founder;
    }
    let is_ordinary = matches!(skill.watch.account, AccountStatus::Founder | AccountStatus::Known);
    if is_ordinary && skill.watch.sampled < SAMPLED_GAMES {
        skill.watch.sampled += 1;
        learned.norms.note_rating(skill.estimate(), skill.variance());
    }
    if skill.games > config.new_games {
        skill.watch.mark_known();
    }
    if observation.met_people {
        skill.watch.streak.count(observation.won_at);
    }
    let flag = match skill.watch.account {
        AccountStatus::Known => jump(config, dispersion, &mut skill.watch, observation)
            .or_else(|| skill.watch.streak.flag(false, config.odds)),
        AccountStatus::Smurf => None,
        _ => smurf(model, learned, skill, observation)
            .or_else(|| skill.watch.streak.flag(true, config.odds)),
    };
    if flag.as_ref().is_some_and(|flag| flag.kind == FlagKind::Smurf) {
        (skill.watch.account, skill.watch.sampled) = (AccountStatus::Smurf, SAMPLED_GAMES);
        skill.watch.pause_tests();
    }
    flag.or_else(|| partner(config, dispersion, &mut skill.watch, observation))
}

fn smurf(
    model: &ModelSettings,
    learned: &Learned,
    skill: &mut Skill,
    observation: &Observation,
) -> Option<Flag> {
    let config = &model.config.flags;
    if skill.games < FEWEST_SMURF_GAMES {
        return None;
    }
    let (norms, games, deviation) = (&learned.norms, skill.games, skill.deviation);
    let lead = skill.estimate() - model.usual_rating(games).max(norms.rating);
    let excess_error = deviation * (norms.dispersion().sqrt() - 1.0);
    let proven_lead = if model.kind == ModelKind::Even {
        // Without its lift, this rating is already held back by how few honest players are that
        // good. So it is doubted only as far as games surprise the model more than it expects.
        let usual =
            if observation.player.stats.is_empty() { DOUBT_BY_RANKS } else { DOUBT_BY_STATS };
        let doubt = norms.scale() * usual + EXCESS_ERRORS * excess_error;
        lead - skill.prospect.lift() - doubt
    } else {
        lead - 3.0 * (deviation + excess_error).max(norms.scale() * LEAST_SMURF_DOUBT)
    };
    let extra = if skill.watch.account == AccountStatus::Founder { FOUNDERS_MARGIN } else { 0.0 };
    let margin = norms.scale() * (config.smurf_margin + extra);
    let (games, points, evidence) = if proven_lead >= margin {
        let how = format!("{lead:.0} ± {deviation:.0} points above the ladder's average");
        (games, lead, format!("after {games} games, plays {how}"))
    } else if model.kind == ModelKind::Elo {
        // Elo climbs too slowly to show a smurf by the rating, so the wins themselves are judged.
        let run = &mut skill.watch.rise;
        run.extend(observation, config.smurf_margin);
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
    Some(Flag { kind: FlagKind::Smurf, games, points, evidence })
}
