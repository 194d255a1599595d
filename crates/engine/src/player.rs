//! What a player is doing now.

use evenmatch_terms::{GroupId, MatchId, Span, TicketId, Time};

/// How many of a player's live matches are kept by id. Only a backend that reports no results
/// gets a player into more.
const MAX_LISTED_MATCHES: usize = 16;

/// What a player is doing now. It holds all that admission needs, so that a new ticket loads none
/// of the player's other tickets and matches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerRecord {
    /// Their newest ticket. No older one can be active.
    pub ticket: Option<TicketId>,
    /// Whether that ticket is waiting or proposed.
    pub is_queued: bool,
    /// Their newest live matches, oldest first.
    pub matches: Vec<MatchId>,
    /// How many more live matches they are in.
    pub unlisted_matches: u32,
    /// The dodges that count toward their next cooldown.
    pub dodges: usize,
    /// When they last dodged or left a match.
    pub dodged_at: Option<Time>,
    /// When their last cooldown ends, or ended.
    pub cooldown_until: Option<Time>,
    /// Their party.
    pub party: Option<GroupId>,
    /// The lobby or the challenge that they are in.
    pub lobby: Option<GroupId>,
    /// A bit for each of their last reports of a rated match, newest lowest: set if it was disputed.
    pub disputes: u32,
}

impl PlayerRecord {
    /// Their ticket, if it is waiting or proposed.
    pub fn active_ticket(&self) -> Option<&TicketId> {
        self.ticket.as_ref().filter(|_| self.is_queued)
    }

    /// Whether they are in any live match.
    pub fn is_playing(&self) -> bool {
        !self.matches.is_empty() || self.unlisted_matches > 0
    }

    /// Notes that they have a seat in a live match.
    pub fn enter_match(&mut self, id: &MatchId) {
        if self.matches.len() == MAX_LISTED_MATCHES {
            self.matches.remove(0);
            self.unlisted_matches += 1;
        }
        self.matches.push(id.clone());
    }

    pub(crate) fn exit_match(&mut self, id: &MatchId) {
        match self.matches.iter().position(|listed| listed == id) {
            Some(place) => drop(self.matches.remove(place)),
            None => self.unlisted_matches = self.unlisted_matches.saturating_sub(1),
        }
    }

    /// Counts a dodge, and gives the end of the cooldown that it earns.
    pub(crate) fn count_dodge(
        &mut self,
        cooldowns: &[Span],
        forgive_after: Span,
        now: Time,
    ) -> Option<Time> {
        let is_recent = self.dodged_at.is_some_and(|at| now < at + forgive_after);
        let earlier = if is_recent { self.dodges } else { 0 };
        let until = cooldowns.get(earlier).or(cooldowns.last()).map(|cooldown| now + *cooldown);
        (self.dodges, self.dodged_at) = (earlier + 1, Some(now));
        self.cooldown_until = until.max(self.cooldown_until);
        until
    }
}
