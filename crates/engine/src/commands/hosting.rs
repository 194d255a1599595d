//! A match that runs on one player's device.

use evenmatch_terms::{MatchId, Name, PlayerId};

use crate::command::Command;
use crate::event::Event;
use crate::matches::{Data, Host, MatchRecord, MatchStatus, check_data};
use crate::needs::Needs;
use crate::refusal::Refusal;
use crate::step::Step;

/// Tells a match's players how to reach its host.
#[derive(Clone, Debug)]
pub struct SetHostAddress {
    /// The match.
    pub match_id: MatchId,
    /// The player who says so, who must be the host. `None` for a backend.
    pub player: Option<PlayerId>,
    /// What the others connect to.
    pub address: Name,
    /// Whatever else they need.
    pub data: Data,
}

impl Command for SetHostAddress {
    type Answer = MatchRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        needs.r#match(&self.match_id);
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<MatchRecord, Refusal> {
        let mut record = step.r#match(&self.match_id)?.clone();
        if let Some(stranger) = self.player.as_ref().filter(|player| !record.holds(player)) {
            return Err(Refusal::NotInMatch(stranger.clone()));
        }
        if record.status != MatchStatus::Ready {
            return Err(Refusal::wrong_status(&record));
        }
        let Some(Host { player, .. }) = record.host.clone() else {
            let cause = "this match has no host: see its queue's `hosted_by`";
            return Err(Refusal::NotAllowed(cause.into()));
        };
        if self.player.as_ref().is_some_and(|caller| *caller != player) {
            return Err(Refusal::NotAllowed(format!("only the host, `{player}`, may do this")));
        }
        check_data(&self.data)?;
        let host =
            Some(Host { player, address: Some(self.address.clone()), data: self.data.clone() });
        if record.host != host {
            record.host = host;
            step.save(record.clone());
            step.emit(Event::HostChanged { r#match: Box::new(record.clone()) });
        }
        Ok(record)
    }
}
