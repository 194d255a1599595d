//! What happens to every model's changes: the ladder's own rules, and then the books.

use evenmatch_terms::{Points, TeamResult};

use crate::curve::ELO_SLOPE;
use crate::field::{Field, Game, News, Side};
use crate::watch::Sighting;
use crate::{Cause, Change, Model, ModelKind, Skill};

/// Starts a change for each seat, with nothing in it yet.
pub(crate) fn open(field: &Field, skills: &[Skill], changes: &mut Vec<Change>) {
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
    model: &Model,
    game: Game,
    field: &Field,
    skills: &mut [Skill],
    changes: &mut [Change],
) {
    let teams = &game.result.teams;
    let ranks = || teams.iter().map(|team| team.rank);
    let (best, worst) = (ranks().min(), ranks().max());
    let best_smurf = best_placed_smurf(model, game, field, skills);
    let result_first = model.kind() == ModelKind::Even && model.config.even.result_first;
    for (side, team) in field.sides.iter().zip(teams) {
        let won = best != worst && Some(team.rank) == best;
        let lost = best != worst && Some(team.rank) == worst;
        let has_leaver = team.players.iter().any(|player| player.left);
        for seat in side.seats.clone() {
            let (skill, change) = (&mut skills[seat], &mut changes[seat]);
            if !change.rated {
                continue;
            }
            let left = field.seats[seat].player.left;
            if model.kind() != ModelKind::Elo && game.options.is_placing(seat) {
                let extra = game.options.placement_boost - 1.0;
                change.add(Cause::Placement, extra * change.points_from(Cause::Result));
            }
            if has_leaver && !left {
                spare(change, Cause::TeammateLeft, game.options.leaver_relief, change.points());
            }
            // Suspects who spared each other would climb together without end.
            let is_suspect = skill.is_smurf() || skill.prospect.is_lifted();
            if best_smurf.is_some_and(|rank| rank < team.rank) && !left && !is_suspect {
                // Not what their own stats cost them: sparing that too would inflate the top.
                let loss = change.points_from(Cause::Result) + change.points_from(Cause::Margin);
                spare(
                    change,
                    Cause::SmurfOpponent,
                    model.config.even.victim_relief,
                    loss.max(change.points()),
                );
            }
            let may_fall = !won || !(game.options.win_never_lowers || result_first && !left);
            let may_rise = !(result_first && (left || lost && !skill.prospect.is_lifted()));
            follow(skill, change, may_fall, may_rise);
        }
    }
    if model.kind() == ModelKind::Elo && model.config.elo.zero_sum {
        even_out(field, changes);
    }
    for (side, team) in field.sides.iter().zip(teams) {
        for seat in side.seats.clone() {
            if changes[seat].rated {
                record(
                    model,
                    game,
                    (field, side, team),
                    seat,
                    &mut skills[seat],
                    &mut changes[seat],
                );
            }
        }
    }
}

/// The best rank of a team with a flagged smurf in it. Only `even` spares a smurf's victims.
fn best_placed_smurf(model: &Model, game: Game, field: &Field, skills: &[Skill]) -> Option<u32> {
    if model.kind() != ModelKind::Even {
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
fn even_out(field: &Field, changes: &mut [Change]) {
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
    model: &Model,
    game: Game,
    (field, side, team): (&Field, &Side, &TeamResult),
    seat: usize,
    skill: &mut Skill,
    change: &mut Change,
) {
    let seat = &field.seats[seat];
    skill.set_rating(change.after);
    skill.games = skill.games.saturating_add(1);
    skill.last_played = skill.last_played.max(game.time);
    if let Some(role) = seat.player.role.as_ref().and_then(|role| skill.role_mut(role)) {
        role.games = role.games.saturating_add(1);
    }
    if model.config.flags.enabled {
        let news =
            if model.kind() == ModelKind::Even { seat.news } else { plain_news(side, seat.weight) };
        let sighting = Sighting { player: seat.player, team, rating: seat.rating, news };
        change.flag = crate::watch::observe(model, skill, &sighting).map(Box::new);
    }
    (change.after, change.deviation_after) = (skill.rating, skill.deviation);
}

/// What a result alone says of one seat, on Elo's curve.
fn plain_news(side: &Side, weight: f64) -> News {
    let curvature = side.expected * (1.0 - side.expected);
    let news = News { slope: side.actual - side.expected, curvature };
    news.of_part(ELO_SLOPE * weight / side.totals.weight)
}
