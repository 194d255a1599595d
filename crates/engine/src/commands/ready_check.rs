//! Players' answers to a proposed match.

use evenmatch_terms::{MatchId, PlayerId};

use super::submit::Sender;
use crate::command::Command;
use crate::event::Event;
use crate::matches::{MatchRecord, MatchStatus};
use crate::needs::Needs;
use crate::reason::Reason;
use crate::refusal::Refusal;
use crate::step::{Others, Step, check_seated};

/// Notes that these players accept. When the last does, the match goes ahead.
#[derive(Clone, Debug)]
pub struct Accept {
    /// The match.
    pub match_id: MatchId,
    /// Those who accept.
    pub players: Vec<PlayerId>,
    /// Who says so.
    pub sender: Sender,
}

impl Command for Accept {
    type Answer = MatchRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        let is_last = |record: &&MatchRecord| {
            record.status == MatchStatus::Proposed
                && record.silent().all(|player| self.players.contains(player))
        };
        if let Some(record) = needs.r#match(&self.match_id).filter(is_last) {
            needs.tickets_of(record);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<MatchRecord, Refusal> {
        let mut record = match_of_players(step, &self.match_id, &self.players, self.sender)?;
        if record.status == MatchStatus::Aborted {
            return Err(Refusal::wrong_status(&record));
        }
        for player in &self.players {
            if record.status != MatchStatus::Proposed || record.accepted.contains(player) {
                continue;
            }
            record.accepted.push(player.clone());
            if record.silent().next().is_none() {
                record.go_ahead(step.book, step.now);
                step.advance(&record);
            } else {
                step.save(record.clone());
                let (r#match, player) = (Box::new(record.clone()), player.clone());
                step.emit(Event::MatchAccepted { r#match, player });
            }
        }
        Ok(record)
    }
}

/// Ends a proposed match. These players get a cooldown, and the other tickets wait again.
#[derive(Clone, Debug)]
pub struct Decline {
    /// The match.
    pub match_id: MatchId,
    /// Those who decline.
    pub players: Vec<PlayerId>,
    /// Who says so.
    pub sender: Sender,
}

impl Command for Decline {
    type Answer = MatchRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        let is_proposed = |record: &&MatchRecord| record.status == MatchStatus::Proposed;
        if let Some(record) = needs.r#match(&self.match_id).filter(is_proposed) {
            needs.break_up_of(record);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<MatchRecord, Refusal> {
        let mut record = match_of_players(step, &self.match_id, &self.players, self.sender)?;
        match record.status {
            MatchStatus::Proposed => {
                step.break_up(&mut record, &Reason::Declined, &self.players, Others::Return);
            }
            MatchStatus::Aborted => {}
            _ => return Err(Refusal::wrong_status(&record)),
        }
        Ok(record)
    }
}

/// The match, if these players may answer for it.
pub(super) fn match_of_players(
    step: &Step<'_>,
    id: &MatchId,
    players: &[PlayerId],
    sender: Sender,
) -> Result<MatchRecord, Refusal> {
    let record = step.r#match(id)?;
    let stranger = players.iter().find(|player| !record.has_seat_for(player));
    if let (Some(stranger), Sender::Token) = (stranger, sender) {
        return Err(Refusal::NotInMatch(stranger.clone()));
    }
    check_seated(record, "players", players)?;
    Ok(record.clone())
}
