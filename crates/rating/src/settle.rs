//! What happens to every model's changes: they pass the ladder's own rules, and are then stored.

use std::cmp::Ordering;

use evenmatch_terms::{Points, TeamResult};

use crate::config::ModelSettings;
use crate::curve::ELO_SLOPE;
use crate::field::{Gradient, MatchInput, RatedTeam, SeatedMatch};
use crate::flags::{self, Observation};
use crate::leavers::{self, is_leavers_friend};
use crate::{Cause, Change, Learned, ModelKind, Skill, throwaways};

/// Gives each seat its stake, and a change with nothing in it yet.
pub(crate) fn open(
    game: MatchInput,
    field: &mut SeatedMatch,
    skills: &[Skill],
    changes: &mut Vec<Change>,
) {
    for (index, seat) in field.seats.iter_mut().enumerate() {
        seat.stake = (game.options.stake(index), Cause::Repeat);
    }
    for seat in easy_winner(field, skills).map_or(0..0, |winner| field.sides[winner].seats.clone())
    {
        let stake = skills[seat].easy_wins.stake();
        if stake < field.seats[seat].stake.0 {
            field.seats[seat].stake = (stake, Cause::NewOpponents);
        }
    }
    changes.clear();
    for side in &field.sides {
        changes.extend(side.seats.clone().map(|index| {
            let seat = &field.seats[index];
            let before = seat.player.fixed_rating.unwrap_or_else(|| skills[index].rating);
            let deviation = seat.variance.sqrt();
            Change {
                rated: seat.player.fixed_rating.is_none() && field.sides.len() > 1,
                before,
                after: before,
                deviation_before: deviation,
                deviation_after: deviation,
                expected: side.expected,
                actual: side.actual,
                ..Change::default()
            }
        }));
    }
}

/// Applies the ladder's rules to the model's changes, and writes them into the skills.
pub(crate) fn close(
    model: &ModelSettings,
    learned: &mut Learned,
    game: MatchInput,
    field: &SeatedMatch,
    ceilings: &[Points],
    skills: &mut [Skill],
    changes: &mut [Change],
) {
    let teams = &game.result.teams;
    let easy_winner = easy_winner(field, skills);
    let best_smurf = best_placed_smurf(model, game, field, skills);
    let result_first = model.kind == ModelKind::Even && model.config.even.result_first;
    for (side, team) in field.sides.iter().zip(teams) {
        let outcome = game.result.outcome(team);
        let (won, lost) = (outcome == Ordering::Greater, outcome == Ordering::Less);
        let has_leaver = team.players.iter().any(|player| player.left);
        for seat in side.seats.clone() {
            let (skill, change) = (&mut skills[seat], &mut changes[seat]);
            if !change.rated {
                continue;
            }
            let player = field.seats[seat].player;
            let is_at_fault = has_leaver && (player.left || is_leavers_friend(player, team));
            if is_at_fault {
                leavers::charge(change, player, ceilings[seat]);
            } else if player.joined {
                spare(change, Cause::JoinedLate, 1.0, change.points());
            } else if has_leaver {
                spare(change, Cause::TeammateLeft, game.options.leaver_relief, change.points());
            }
            // Suspects who spared each other would climb together without end.
            let is_suspect = skill.is_smurf() || skill.prospect.is_lifted();
            if best_smurf.is_some_and(|rank| rank < team.rank) && !is_at_fault && !is_suspect {
                // Not what their own stats cost them: sparing that too would inflate the top.
                let loss = change.points_from(Cause::Result) + change.points_from(Cause::Margin);
                spare(
                    change,
                    Cause::SmurfOpponent,
                    model.config.even.victim_relief,
                    loss.max(change.points()),
                );
            }
            if player.left {
                // What is owed from earlier games waits, or it would hide the loss.
                let owed = std::mem::take(&mut skill.carried);
                follow(skill, change, true, false);
                skill.carried += owed;
            } else {
                let is_held = won && (game.options.win_never_lowers || result_first);
                let may_fall = !is_held && (is_at_fault || !player.joined);
                let may_rise = !(result_first && lost && !skill.prospect.is_lifted());
                follow(skill, change, may_fall, may_rise);
            }
        }
    }
    if model.kind == ModelKind::Elo && model.config.elo.zero_sum {
        even_out(field, changes);
    }
    for (at, (side, team)) in field.sides.iter().zip(teams).enumerate() {
        for seat in side.seats.clone() {
            let (skill, change) = (&mut skills[seat], &mut changes[seat]);
            if change.rated {
                record(model, learned, game, (field, side, team), seat, skill, change);
                let flag = skill.easy_wins.count(easy_winner == Some(at), change.points());
                if model.config.flags.enabled && flag.is_some() && change.flag.is_none() {
                    change.flag = flag.map(Box::new);
                    skill.easy_wins.flagged = true;
                }
            }
        }
    }
}

fn easy_winner(field: &SeatedMatch, skills: &[Skill]) -> Option<usize> {
    throwaways::easy_winner(field, |seat| skills[seat].watch.is_new().then_some(skills[seat].games))
}

/// The best rank of a team with a flagged smurf in it. Only `even` spares a smurf's victims.
fn best_placed_smurf(
    model: &ModelSettings,
    game: MatchInput,
    field: &SeatedMatch,
    skills: &[Skill],
) -> Option<u32> {
    if model.kind != ModelKind::Even {
        return None;
    }
    let is_smurf =
        |seat: usize| field.seats[seat].player.fixed_rating.is_none() && skills[seat].is_smurf();
    let teams = field.sides.iter().zip(&game.result.teams);
    teams.filter(|(side, _)| side.seats.clone().any(is_smurf)).map(|(_, team)| team.rank).min()
}

fn spare(change: &mut Change, cause: Cause, share: f64, loss: Points) {
    change.add(cause, -share.clamp(0.0, 1.0) * loss.min(0.0));
}

/// Moves the rating to the model's estimate, unless that is the forbidden way. What is held back
/// is carried to later games, so a floor neither mints points nor dulls predictions.
fn follow(skill: &mut Skill, change: &mut Change, may_fall: bool, may_rise: bool) {
    change.add(Cause::Carried, std::mem::take(&mut skill.carried));
    let points = change.points();
    if points < 0.0 && !may_fall || points > 0.0 && !may_rise {
        change.add(if points < 0.0 { Cause::WinFloor } else { Cause::ResultFirst }, -points);
        change.after = change.before;
        skill.carried = points;
    }
}

/// Scales gains and losses to meet halfway, and rounds them to a grain at which floating-point
/// sums are exact. Against a fixed rating nobody pays for a gain, so such a match is left alone.
fn even_out(field: &SeatedMatch, changes: &mut [Change]) {
    const GRAIN: Points = 1.0 / (1u64 << 30) as f64;
    if changes.iter().any(|change| !change.rated) {
        return;
    }
    let gains: Points = changes.iter().map(|change| change.points().max(0.0)).sum();
    let losses: Points = changes.iter().map(|change| (-change.points()).max(0.0)).sum();
    let stake = if gains > 0.0 && losses > 0.0 { (gains + losses) / 2.0 } else { 0.0 };
    let mut remainder = 0.0;
    for change in changes.iter_mut().filter(|change| change.points() != 0.0) {
        let points = change.points();
        let evened = points * stake / if points > 0.0 { gains } else { losses };
        let evened = (evened / GRAIN).round() * GRAIN;
        if (evened - points).abs() > GRAIN {
            change.add(Cause::ZeroSum, evened - points);
        }
        change.after = change.before + evened;
        remainder += evened;
    }
    let losers = changes.iter_mut().zip(&field.seats).filter(|(change, _)| change.points() < 0.0);
    if let Some((change, _)) = losers.min_by_key(|(_, seat)| &seat.player.id) {
        change.after -= remainder;
    }
}

fn record(
    model: &ModelSettings,
    learned: &mut Learned,
    game: MatchInput,
    (field, side, team): (&SeatedMatch, &RatedTeam, &TeamResult),
    seat: usize,
    skill: &mut Skill,
    change: &mut Change,
) {
    let opponents = field.seats[..side.seats.start].iter().chain(&field.seats[side.seats.end..]);
    let seat = &field.seats[seat];
    let days = skill.days_away(game.time).unwrap_or_default();
    skill.set_rating(change.after);
    skill.games = skill.games.saturating_add(1);
    skill.last_played = skill.last_played.max(game.time);
    if let Some(role) = seat.player.role.as_ref().and_then(|role| skill.role_mut(role)) {
        role.games = role.games.saturating_add(1);
    }
    if let Some(character) = &seat.player.character {
        skill.characters.count(character);
    }
    if model.config.flags.enabled {
        let gradient = if model.kind == ModelKind::Even {
            seat.gradient
        } else {
            result_gradient(side, seat.weight)
        };
        let observation = Observation {
            player: seat.player,
            team,
            rating: seat.rating,
            variance: seat.variance,
            gradient,
            won_at: (side.actual > 1.0 - 1e-9).then_some(side.expected),
            met_people: opponents.into_iter().any(|other| other.player.fixed_rating.is_none()),
            days,
        };
        change.flag = flags::observe(model, learned, skill, &observation).map(Box::new);
    }
    (change.after, change.deviation_after) = (skill.rating, skill.deviation);
}

/// What a result alone says of one seat, on Elo's curve.
fn result_gradient(side: &RatedTeam, weight: f64) -> Gradient {
    let curvature = side.expected * (1.0 - side.expected);
    let gradient = Gradient { slope: side.actual - side.expected, curvature };
    gradient.of_part(ELO_SLOPE * weight / side.totals.weight)
}
