//! The ways that a match ends: with a result, or by falling apart. And leaving one early.

use evenmatch_terms::{Fault, MatchId, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::conclusion::{Reported, conclude};
use super::ready_check::match_of_players;
use super::submit::Sender;
use crate::command::Command;
use crate::event::Event;
use crate::matches::{MatchRecord, MatchStatus};
use crate::needs::Needs;
use crate::reason::{Reason, ReasonCode};
use crate::refusal::Refusal;
use crate::result::ResultRequest;
use crate::step::{Others, Step, check_seated};

const MAX_REASON_CHARS: usize = 500;

/// Rates a match. The same result again changes nothing.
#[derive(Clone, Debug)]
pub struct Finish {
    /// The match.
    pub match_id: MatchId,
    /// How it ended.
    pub result: ResultRequest,
}

impl Command for Finish {
    type Answer = Reported;

    fn needs(&self, needs: &mut Needs<'_>) {
        let is_running = |record: &&MatchRecord| record.awaits_result();
        let Some(record) = needs.r#match(&self.match_id).filter(is_running) else { return };
        needs.conclusion_of(record);
        for report in &self.result.players {
            if report.left == Some(true) && record.holds(&report.id) {
                needs.cooldown_of(&report.id);
            }
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Reported, Refusal> {
        let record = step.r#match(&self.match_id)?;
        let result = self.result.to_result(record, record.played_until(step.now))?;
        match &record.result {
            Some(earlier) if *earlier == result => Ok(Reported::of(record)),
            Some(_) => Err(Refusal::AnotherResult(self.match_id.clone())),
            None if !record.awaits_result() => Err(Refusal::wrong_status(record)),
            None => {
                let record = record.clone();
                Ok(conclude(step, record, result))
            }
        }
    }

    fn complete(answer: &mut Reported, events: &[Event]) {
        answer.complete(events);
    }

    fn weight(&self) -> usize {
        10
    }
}

/// Why a match is ended unrated, and what becomes of its players.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "Abort")]
pub struct AbortRequest {
    /// The players at fault. They get a cooldown, and their tickets are cancelled.
    pub culprits: Vec<PlayerId>,
    /// Whether the other tickets wait again, with the time that they had waited.
    pub requeue: bool,
    /// What happened. Players can read it.
    #[schemars(length(max = MAX_REASON_CHARS))]
    pub reason: String,
}

impl Default for AbortRequest {
    fn default() -> Self {
        Self { culprits: Vec::new(), requeue: true, reason: "the game aborted it".into() }
    }
}

/// Ends a match unrated. One that is already aborted stays as it is.
#[derive(Clone, Debug)]
pub struct Abort {
    /// The match.
    pub match_id: MatchId,
    /// Why, and what becomes of its players.
    pub request: AbortRequest,
}

impl Command for Abort {
    type Answer = MatchRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        let Some(record) = needs.r#match(&self.match_id).filter(|record| record.is_live()) else {
            return;
        };
        needs.break_up_of(record);
        for culprit in self.request.culprits.iter().filter(|id| record.has_seat_for(id)) {
            needs.cooldown_of(culprit);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<MatchRecord, Refusal> {
        let AbortRequest { culprits, requeue, reason } = &self.request;
        let mut record = step.r#match(&self.match_id)?.clone();
        check_seated(&record, "culprits", culprits)?;
        if reason.chars().count() > MAX_REASON_CHARS {
            return Err(
                Fault::at("reason", format!("at most {MAX_REASON_CHARS} characters")).into()
            );
        }
        match record.status {
            MatchStatus::Finished => return Err(Refusal::wrong_status(&record)),
            MatchStatus::Aborted => {}
            _ => {
                // The players of a disputed match have long since gone on.
                let others =
                    if *requeue && !record.was_disputed { Others::Return } else { Others::Cancel };
                step.break_up(&mut record, &Reason::Aborted(reason.clone()), culprits, others);
            }
        }
        Ok(record)
    }
}

/// Takes players out of a match. A running one goes on without them, and its result counts them
/// as leavers. One that has not begun falls apart, as if they had declined it.
#[derive(Clone, Debug)]
pub struct Leave {
    /// The match.
    pub match_id: MatchId,
    /// Those who leave.
    pub players: Vec<PlayerId>,
    /// Who says so.
    pub sender: Sender,
}

impl Command for Leave {
    type Answer = MatchRecord;

    fn needs(&self, needs: &mut Needs<'_>) {
        let Some(record) = needs.r#match(&self.match_id).filter(|record| record.is_live()) else {
            return;
        };
        if record.status != MatchStatus::Ready {
            needs.break_up_of(record);
        }
        for player in self.players.iter().filter(|player| record.holds(player)) {
            needs.cooldown_of(player);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<MatchRecord, Refusal> {
        let mut record = match_of_players(step, &self.match_id, &self.players, self.sender)?;
        match record.status {
            MatchStatus::Disputed | MatchStatus::Finished | MatchStatus::Aborted => {}
            // Nobody is blamed for giving up on a match that can get no server.
            MatchStatus::Allocating if record.reason_code == Some(ReasonCode::NoServer) => {
                self.players.iter().for_each(|player| step.unseat(&mut record, player));
                step.break_up(&mut record, &Reason::PlayerLeft, &[], Others::WaitOn);
            }
            MatchStatus::Proposed | MatchStatus::Allocating => {
                step.break_up(&mut record, &Reason::PlayerLeft, &self.players, Others::Return);
            }
            MatchStatus::Ready => {
                for player in &self.players {
                    // Whoever has reported the result has played to the end.
                    let is_done =
                        record.report_of(player).is_some() || record.abandoned.contains(player);
                    if is_done || !record.holds(player) {
                        continue;
                    }
                    if record.set.is_none() && record.has_no_opponent_left_for(player) {
                        step.release_abandoned(&mut record, player);
                    } else {
                        step.mark_left(&mut record, player);
                    }
                    step.save(record.clone());
                    let (r#match, player) = (Box::new(record.clone()), player.clone());
                    step.emit(Event::MatchLeft { r#match, player });
                }
            }
        }
        Ok(record)
    }
}
