//! The queue's interface, ahead of its search.
use crate::*;
use evenmatch_terms::*;
use schemars::JsonSchema;
use serde::*;
#[derive(Clone)]
pub struct Rules(QueueConfig);
impl Rules {
    pub fn new(c: &QueueConfig) -> Result<Rules, Vec<Fault>> {
        Ok(Rules(c.clone()))
    }
    pub fn config(&self) -> &QueueConfig {
        &self.0
    }
    pub fn check(&self, _: &Ticket) -> Result<(), Fault> {
        Ok(())
    }
    pub fn check_backfill(&self, _: &Backfill) -> Result<(), Fault> {
        Ok(())
    }
}
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Vacancy {
    pub team: usize,
    pub role: Option<Name>,
}
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backfill {
    pub match_id: MatchId,
    pub running: Match,
    pub wanted: Vec<Vacancy>,
    pub expires: Time,
}
impl Backfill {
    pub fn new(match_id: MatchId, running: Match, wanted: Vec<Vacancy>, expires: Time) -> Self {
        Self { match_id, running, wanted, expires }
    }
}
pub struct FilledSeat {
    pub team: usize,
    pub seat: Seat,
}
pub struct Fill {
    pub match_id: MatchId,
    pub seats: Vec<FilledSeat>,
}
impl Fill {
    pub fn tickets(&self) -> impl Iterator<Item = &TicketId> {
        std::iter::empty()
    }
}
#[derive(Default)]
pub struct Tick {
    pub matches: Vec<Match>,
    pub fills: Vec<Fill>,
    pub expired: Vec<TicketId>,
}
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Forecast {}
#[derive(Serialize, JsonSchema)]
pub enum Obstacle {
    A,
}
pub struct Outlook {
    pub estimated_wait: Option<f64>,
    pub held_back_by: Obstacle,
    pub detail: String,
}
impl Forecast {
    pub fn outlook(&self, _: &Rules, _: &Ticket, _: Span) -> Outlook {
        Outlook { estimated_wait: None, held_back_by: Obstacle::A, detail: String::new() }
    }
}
pub enum RegionState {
    Open,
    Cost(f64),
    Closed,
}
pub struct Queue;
impl Queue {
    pub fn new(_: Rules, _: WinChance) -> Self {
        Queue
    }
    pub fn join(&mut self, _: Ticket, _: Time) -> Result<(), Fault> {
        Ok(())
    }
    pub fn leave(&mut self, _: &TicketId) -> Option<Ticket> {
        None
    }
    pub fn tick(&mut self, _: Time) -> Tick {
        Tick::default()
    }
    pub fn remember(&mut self, _: &Match, _: Time) {}
    pub fn set_region(&mut self, _: Name, _: RegionState) {}
    pub fn open_backfill(&mut self, _: Backfill) -> Result<(), Fault> {
        Ok(())
    }
    pub fn withdraw_backfill(&mut self, _: &MatchId) -> bool {
        true
    }
    pub fn forecast(&self, _: Time) -> Forecast {
        Forecast {}
    }
}
