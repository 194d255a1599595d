//! Results from players, in a queue that allows them.

use evenmatch_matcher::{QueueConfig, ResultsFrom, Team};
use evenmatch_rating::{Flag, FlagKind};
use evenmatch_terms::{Fault, MatchId, PlayerId, Span, Time};

use super::conclusion::{Reported, conclude};
use crate::command::Command;
use crate::event::Event;
use crate::matches::{MatchRecord, MatchStatus};
use crate::needs::Needs;
use crate::records::LadderRequest;
use crate::refusal::Refusal;
use crate::reports::{Agreement, Report, agreed_scores, places, verdict};
use crate::result::ResultRequest;
use crate::step::Step;

/// A player is flagged when so many of their last reports were disputed. An honest player who meets
/// a liar in one match of twenty has about one chance in a thousand of that in any ten.
const DISPUTES_TO_FLAG: u32 = 4;
const REPORTS_REMEMBERED: u32 = 10;

/// Notes how a player says that their match ended. The same report again changes nothing.
#[derive(Clone, Debug)]
pub struct ReportResult {
    /// The match.
    pub match_id: MatchId,
    /// Who reports.
    pub player: PlayerId,
    /// Its ranks or scores, and nothing else.
    pub result: ResultRequest,
}

impl Command for ReportResult {
    type Answer = Reported;

    fn needs(&self, needs: &mut Needs<'_>) {
        let is_open = |record: &&MatchRecord| record.awaits_result() && record.holds(&self.player);
        if let Some(record) = needs.r#match(&self.match_id).filter(is_open) {
            needs.conclusion_of(record);
        }
    }

    fn decide(&self, step: &mut Step<'_>) -> Result<Reported, Refusal> {
        let mut record = step.r#match(&self.match_id)?.clone();
        let config = step.book.queue_config(&record.queue);
        let report = self.read(&record, config, step.now)?;
        let settled = record.result.as_ref();
        let settled = settled.map(|result| places(result.teams.iter().map(|team| team.rank)));
        let own = record.report_of(&self.player).map(|earlier| earlier.ranks.clone());
        match settled.or(own).filter(|_| record.status != MatchStatus::Aborted) {
            Some(ranks) if ranks == report.ranks => return Ok(Reported::of(&record)),
            Some(_) => return Err(Refusal::AnotherResult(self.match_id.clone())),
            None if !record.awaits_result() => return Err(Refusal::wrong_status(&record)),
            None => {}
        }

        let was_released = record.has_released(&self.player);
        record.reports.push(report);
        if let Some(player) = step.records.players.get_mut(&self.player) {
            if !was_released && record.has_released(&self.player) {
                player.exit_match(&record.id);
            }
            if !record.unrated {
                player.disputes = player.disputes << 1 & ((1 << REPORTS_REMEMBERED) - 1);
            }
        }
        if record.was_disputed {
            count_dispute(step, &record, &self.player);
        }
        let people = |team: &Team| {
            let seats = team.players.iter();
            seats.filter(|seat| seat.stand_in.is_none() && !record.left.contains(&seat.id)).count()
        };
        let team_sizes: Vec<usize> = record.line_up.teams.iter().map(people).collect();
        match verdict(&record.reports, &team_sizes) {
            Agreement::Stands(ranks) => {
                let ranks = ranks.to_vec();
                return Ok(let_stand(step, record, ranks)?);
            }
            Agreement::Contested if !record.was_disputed => open_dispute(step, &mut record),
            _ => {
                if record.reports.len() == 1 {
                    record.deadline = Some(step.now + time_to_contest(config));
                }
                let (r#match, player) = (Box::new(record.clone()), self.player.clone());
                step.emit(Event::MatchReported { r#match, player });
            }
        }
        Ok(Reported::of(&step.save(record).record))
    }

    fn complete(answer: &mut Reported, events: &[Event]) {
        answer.complete(events);
    }

    fn weight(&self) -> usize {
        10
    }
}

impl ReportResult {
    fn read(
        &self,
        record: &MatchRecord,
        config: &QueueConfig,
        at: Time,
    ) -> Result<Report, Refusal> {
        let is_theirs = |team: &Team| team.players.iter().any(|seat| seat.id == self.player);
        let team = record.line_up.teams.iter().position(is_theirs);
        let team = team.filter(|_| record.holds(&self.player));
        let team = team.ok_or_else(|| Refusal::NotInMatch(self.player.clone()))?;
        if config.results_from != ResultsFrom::Players {
            return Err(Refusal::NotAllowed(format!(
                "the queue `{}` takes results only from a key: see its `results_from`",
                record.queue
            )));
        }
        if self.result.home.is_some() || !self.result.players.is_empty() {
            return Err(Refusal::NotAllowed("a player reports only `ranks` and `scores`".into()));
        }
        let result = self.result.to_result(record, at)?;
        let ranks = places(result.teams.iter().map(|team| team.rank));
        Ok(Report {
            player: self.player.clone(),
            at,
            team,
            ranks,
            scores: self.result.scores.clone(),
        })
    }
}

pub(super) fn time_to_contest(config: &QueueConfig) -> Span {
    config.contest_within.min(config.result_timeout)
}

/// Ends a match with ranks that its players reported.
pub(super) fn let_stand(
    step: &mut Step<'_>,
    record: MatchRecord,
    ranks: Vec<u32>,
) -> Result<Reported, Fault> {
    let scores = agreed_scores(&record.reports, &ranks);
    let request = ResultRequest { ranks: Some(ranks), scores, ..ResultRequest::default() };
    let result = request.to_result(&record, record.played_until(step.now))?;
    Ok(conclude(step, record, result))
}

fn open_dispute(step: &mut Step<'_>, record: &mut MatchRecord) {
    step.release(record);
    (record.status, record.was_disputed) = (MatchStatus::Disputed, true);
    record.deadline = Some(step.now + step.book.config().server.dispute_timeout);
    record.reports.iter().for_each(|report| count_dispute(step, record, &report.player));
    step.announce(record);
}

/// Nobody knows yet who is wrong, so it counts against every side until it is settled.
fn count_dispute(step: &mut Step<'_>, record: &MatchRecord, id: &PlayerId) {
    let Some(player) = step.records.players.get_mut(id).filter(|_| !record.unrated) else { return };
    player.disputes |= player.disputes + 1;
    if player.disputes.count_ones() >= DISPUTES_TO_FLAG {
        player.disputes = 0;
        let evidence = format!(
            "{DISPUTES_TO_FLAG} of their last {REPORTS_REMEMBERED} reports of a result differed \
             from another player's, and have not been upheld."
        );
        let flag = Flag::new(FlagKind::Disputing, REPORTS_REMEMBERED, 0.0, evidence);
        let (ladder, player) = (record.ladder.clone(), id.clone());
        step.records.ladder_requests.push(LadderRequest::Flag { ladder, player, flag });
    }
}
