//! Making a match of named players, with no tickets and no matcher.

use std::collections::BTreeSet;

use evenmatch_matcher::Player;
use evenmatch_terms::{Fault, Name, PlayerId, is_sane};
use serde::Serialize;

use super::submit::Sender;
use super::token_rules::is_known_region;
use crate::command::Command;
use crate::controls::QueueState;
use crate::matches::MatchRecord;
use crate::needs::Needs;
use crate::plan::{MatchPlan, line_up, team_sides};
use crate::refusal::Refusal;
use crate::rulebook::{QueueRules, Rulebook};
use crate::set::MatchSet;
use crate::step::Step;

const MAX_BEST_OF: u32 = 99;

/// Makes a match of these teams, if all their players are free.
#[derive(Clone, Debug)]
pub struct MakeMatch {
    /// Its terms.
    pub plan: MatchPlan,
    /// The players of each team, in the order of the queue's teams.
    pub teams: Vec<Vec<Player>>,
    /// Where it is played. By default, where the worst latency is lowest.
    pub region: Option<Name>,
    /// Who stated the players' regions.
    pub sender: Sender,
}

impl Command for MakeMatch {
    type Answer = MatchRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        if self.check_teams(needs.book).is_ok() {
            needs_for_match(needs, &self.plan, self.players().map(|player| &player.id));
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<MatchRecord, Refusal> {
        check_plan(step.book, &self.plan, Sender::Backend)?;
        let record = self.prepare(step)?;
        step.open_private(&record);
        Ok(record)
    }

    fn is_new_load(&self) -> bool {
        true
    }

    fn weight(&self) -> usize {
        self.players().count()
    }
}

impl MakeMatch {
    fn players(&self) -> impl Iterator<Item = &Player> + Clone {
        self.teams.iter().flatten()
    }

    /// The match, with nothing changed yet.
    pub(super) fn prepare(&self, step: &Step<'_>) -> Result<MatchRecord, Refusal> {
        let queue = self.check_teams(step.book)?;
        if step.records.queues[&queue.name].state == QueueState::Draining {
            return Err(Refusal::Draining(queue.name.clone()));
        }
        if self.plan.rated {
            super::submit::check_open(step, &queue.name)?;
        }
        let mut teams = self.teams.clone();
        for (team, players) in teams.iter_mut().enumerate() {
            for (place, player) in players.iter_mut().enumerate() {
                let within = |fault: Fault| fault.within(place).within("players").within(team);
                check_player(player, Sender::Backend)
                    .map_err(|fault| within(fault).within("teams"))?;
                check_free(step, &player.id, self.plan.rated)?;
                rate(step, queue, player)?;
            }
        }
        let region = self.region.clone().or_else(|| self.nearest_region(step));
        let mut line_up = line_up(queue, &teams, region)?;
        line_up.attributes = self.plan.attributes.clone();
        let set = MatchSet::new(self.plan.best_of, line_up.teams.len());
        let mut record =
            MatchRecord::new_private(step.next_match_id(), line_up, queue, step.book, step.now);
        record.unrated = !self.plan.rated;
        record.set = (self.plan.best_of > 1).then(|| Box::new(set));
        Ok(record)
    }

    fn check_teams<'b>(&self, book: &'b Rulebook) -> Result<&'b QueueRules, Fault> {
        let queue = book.queue(&self.plan.queue).map_err(|fault| fault.within("queue"))?;
        let sides = team_sides(queue);
        if self.teams.len() > sides.len() {
            return Err(Fault::at("teams", format!("this queue has {} teams", sides.len())));
        }
        for (place, (players, side)) in self.teams.iter().zip(sides).enumerate() {
            if players.len() > side.team_size as usize {
                let cause = format!("this team has {} seats", side.team_size);
                return Err(Fault::at(place, cause).within("teams"));
            }
        }
        let mut seen = BTreeSet::new();
        match self.players().find(|player| !seen.insert(&player.id)) {
            Some(twice) => Err(Fault::at("teams", format!("`{}` is named twice", twice.id))),
            None => Ok(queue),
        }
    }

    /// Of the open regions that the most players named, the one whose worst latency is lowest.
    fn nearest_region(&self, step: &Step<'_>) -> Option<Name> {
        let terms = step.records.regions.as_ref().expect("it named the regions");
        let named = self.players().flat_map(|player| {
            player.latency.iter().map(|(region, _)| region).chain(&player.region)
        });
        let usable = named.filter(|region| {
            terms.get(*region).is_none_or(|terms| !terms.closed)
                && (self.sender == Sender::Backend || is_known_region(step, region))
        });
        let rank = |region: &&Name| {
            let latencies = self.players().filter_map(|player| {
                let at_home = (player.region.as_ref() == Some(*region)).then_some(0.0);
                player.latency.get(region).copied().or(at_home)
            });
            (std::cmp::Reverse(latencies.clone().count()), latencies.fold(0.0, f64::max) as u64)
        };
        usable.collect::<BTreeSet<_>>().into_iter().min_by_key(rank).cloned()
    }
}

/// All that it takes to make a match of these players.
pub(super) fn needs_for_match<'p>(
    needs: &mut Needs<'_>,
    plan: &MatchPlan,
    players: impl Iterator<Item = &'p PlayerId>,
) {
    needs.new_match();
    needs.queue(&plan.queue);
    needs.regions();
    needs.known_values();
    for player in players {
        needs.player(player);
        needs.standing(&plan.queue, player);
    }
}

/// Refuses terms that this sender may not set.
pub(super) fn check_plan<'b>(
    book: &'b Rulebook,
    plan: &MatchPlan,
    sender: Sender,
) -> Result<&'b QueueRules, Refusal> {
    let queue = book.queue(&plan.queue).map_err(|fault| fault.within("queue"))?;
    if !(1..=MAX_BEST_OF).contains(&plan.best_of) {
        return Err(Fault::at("best_of", format!("must be from 1 to {MAX_BEST_OF}")).into());
    }
    if plan.best_of > 1 && queue.config().team_count() < 2 {
        return Err(Fault::at("best_of", "a set needs a queue with opponents").into());
    }
    if plan.rated && sender == Sender::Token && !queue.config().rate_private_matches {
        return Err(Refusal::NotAllowed(format!(
            "the queue `{}` rates no match that players arrange: see its `rate_private_matches`",
            queue.name
        )));
    }
    check_size(&plan.attributes, sender).map_err(|fault| fault.within("attributes"))?;
    sender.check_words([&plan.attributes], 1)?;
    Ok(queue)
}

/// Refuses what is too large to be kept, or is no rating or latency.
pub(super) fn check_player(player: &Player, sender: Sender) -> Result<(), Fault> {
    let in_roles = player.role_ratings.iter().map(|(_, rating)| rating);
    if !player.rating.iter().chain(&player.deviation).chain(in_roles).all(|n| is_sane(*n)) {
        return Err(Fault::at("rating", "is too large"));
    }
    match player.latency.iter().find(|(_, millis)| **millis < 0.0 || !is_sane(**millis)) {
        Some((region, _)) => Err(Fault::at(region, "is negative or too large").within("latency")),
        None => {
            check_size(player, sender).and_then(|()| sender.check_words([&player.attributes], 1))
        }
    }
}

fn check_size(value: &impl Serialize, sender: Sender) -> Result<(), Fault> {
    let (bytes, most) =
        (serde_json::to_vec(value).map_or(0, |json| json.len()), sender.max_bytes());
    if bytes > most {
        return Err(Fault::new(format!("takes {bytes} bytes, and may take {most}")));
    }
    Ok(())
}

/// Fills in what the queue's ladder knows of a player.
pub(super) fn rate(
    step: &Step<'_>,
    queue: &QueueRules,
    player: &mut Player,
) -> Result<(), Refusal> {
    let standing = step.records.standing(&queue.ladder, &player.id);
    let standing = standing.expect("a command names the standings that it reads");
    if standing.suspended {
        return Err(Refusal::Suspended(player.id.clone()));
    }
    queue.fill(player, standing);
    Ok(())
}

/// A cooldown keeps a player only from rated matches.
pub(super) fn check_free(step: &Step<'_>, id: &PlayerId, rated: bool) -> Result<(), Refusal> {
    let Some(record) = step.records.players.get(id) else { return Ok(()) };
    let player = id.clone();
    if let Some(ticket) = record.active_ticket().cloned() {
        Err(Refusal::AlreadyQueued { player, ticket })
    } else if let Some(match_id) = record.matches.last().cloned() {
        Err(Refusal::Playing { player, match_id })
    } else if let Some(until) = record.cooldown_until.filter(|until| rated && *until > step.now) {
        Err(Refusal::CoolingDown { player, until, remaining: until - step.now })
    } else {
        Ok(())
    }
}
