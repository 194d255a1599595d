//! What a queue remembers of its players' last matches.

use evenmatch_terms::{PlayerId, Span, Time};
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::entry::{Meeting, Meetings, PoolEntry};
use crate::rules::Item;
use crate::{Match, Rules, StandIn};

/// A bad run, safety from autofill, or the last map is forgotten after this long without a match.
const KEPT_FOR: Span = Span::from_days(1);
const MOST_MEETINGS: usize = 8;
const MOST_PLAYERS: usize = 1_000_000;

#[derive(Debug, Default)]
struct PlayerHistory {
    last_match: Time,
    meetings: Meetings,
    /// Matches in a row on the weak side of a lopsided one.
    outmatched: u32,
    autofilled: bool,
    /// What was chosen for their last match, such as the map.
    choices: SmallVec<[Item; 1]>,
}

#[derive(Debug, Default)]
pub(crate) struct RecentMatches {
    players: HashMap<PlayerId, PlayerHistory>,
    matches: u64,
    next_pruning_at: usize,
}

impl RecentMatches {
    /// False if there was nothing in this match to remember.
    pub(crate) fn record(&mut self, rules: &Rules, played: &Match, at: Time) -> bool {
        let config = &rules.config;
        let protects = config.autofill.as_ref().is_some_and(|autofill| autofill.protect);
        let choices: SmallVec<[Item; 1]> = rules.choices_of(played).collect();
        let mut changed = false;
        self.matches += 1;
        for (team, side) in played.teams.iter().enumerate() {
            let lopsided = side.win_chance.is_some_and(|p| 1.0 - p > config.bad_runs.lopsided);
            for seat in side.players.iter().filter(|seat| seat.stand_in != Some(StandIn::Bot)) {
                let live = seat.stand_in.is_none();
                let outmatched = live && lopsided && config.bad_runs.matches > 0;
                let autofilled = live && protects && seat.autofilled;
                let chose = live && !choices.is_empty();
                if !(outmatched || autofilled || chose || rules.minds_rematches()) {
                    if live && !self.players.is_empty() {
                        changed |= self.players.remove(&seat.id).is_some();
                    }
                    continue;
                }
                changed = true;
                let past = self.players.entry(seat.id.clone()).or_default();
                if live {
                    let run = if at - past.last_match < KEPT_FOR { past.outmatched } else { 0 };
                    past.outmatched = if outmatched { run.saturating_add(1) } else { 0 };
                    past.autofilled = autofilled;
                    past.choices.clone_from(&choices);
                }
                past.last_match = at;
                if rules.minds_rematches() {
                    past.meetings.truncate(MOST_MEETINGS - 1);
                    past.meetings.insert(0, Meeting { number: self.matches, team, at });
                }
            }
        }
        if self.players.len() >= self.next_pruning_at {
            self.prune(at - KEPT_FOR.max(config.rematch.within));
        }
        changed
    }

    /// Marks an entry with what its players' pasts mean for it.
    pub(crate) fn recall(&self, rules: &Rules, entry: &mut PoolEntry, now: Time) {
        (entry.bad_run, entry.just_played) = Default::default();
        if self.players.is_empty() {
            return;
        }
        let (config, size) = (&rules.config, entry.size());
        let mut just_played = Vec::new();
        for (place, player) in entry.ticket.players.iter().enumerate() {
            let Some(past) = self.players.get(&player.id) else { continue };
            if now - past.last_match < KEPT_FOR && !entry.stored {
                entry.bad_run |= past.outmatched >= config.bad_runs.matches.max(1);
                just_played.extend_from_slice(&past.choices);
                if past.autofilled {
                    entry.members[place].shield_from_autofill();
                }
            }
            if past.meetings.iter().any(|meeting| now < meeting.at + config.rematch.within) {
                entry.meetings.resize(size, Meetings::new());
                entry.meetings[place].clone_from(&past.meetings);
                entry.is_selective = true;
            }
        }
        entry.just_played = just_played.into();
    }

    fn prune(&mut self, mut before: Time) {
        if self.players.len() >= MOST_PLAYERS {
            let mut times: Vec<Time> = self.players.values().map(|past| past.last_match).collect();
            before = before.max(*times.select_nth_unstable(MOST_PLAYERS / 2).1);
        }
        self.players.retain(|_, past| past.last_match > before);
        self.next_pruning_at = (2 * self.players.len()).clamp(1024, MOST_PLAYERS);
    }
}
