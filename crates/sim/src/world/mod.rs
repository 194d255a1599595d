//! Synthetic players, who use the engine on a virtual clock as a game's clients would.

mod agenda;
mod days;
mod ladder;
mod matches;
mod observed;
mod people;
mod sessions;
mod state;
mod tickets;
mod truth;

use evenmatch_engine::Event;
use evenmatch_matcher::Player;
use evenmatch_telemetry::Report;
use evenmatch_terms::{Points, Span, Time};

use self::agenda::ScheduledAction;
use self::people::People;
use self::state::World;
use self::tickets::TicketWriter;
pub use self::truth::Truth;
use crate::scenario::{Progress, Scenario};

/// One synthetic player, for a program that drives a real server with them.
#[derive(Clone, Debug)]
pub struct SyntheticPlayer {
    /// What they write on a ticket.
    pub player: Player,
    /// Their true skill.
    pub skill: Points,
    /// The rating that they bring, unless they are new.
    pub rating: Option<Points>,
}

impl Scenario {
    /// The players whom it invents, in their groups of friends.
    pub fn friend_groups(&self) -> Vec<Vec<SyntheticPlayer>> {
        let (people, ticket_writer) = (People::generate(self), TicketWriter::new(self));
        let player = |place: usize, in_party| SyntheticPlayer {
            player: ticket_writer.of(&people, place, in_party),
            skill: people.all[place].skill(),
            rating: people.all[place].first_rating.map(f64::from),
        };
        let friend_groups = people.friend_groups.iter().map(|group| &group.members);
        friend_groups
            .map(|members| members.clone().map(|place| player(place, members.len() > 1)).collect())
            .collect()
    }
}

pub(crate) fn run(scenario: &Scenario, progress: Progress) -> (Report, Truth) {
    let mut world = World::new(scenario);
    world.open_ladder();
    let (start, end) = (scenario.day_starts(0), scenario.end());
    for hour in 0.. {
        let from = start + Span::from_hours(hour);
        if from >= end {
            break;
        }
        if hour % 24 == 0 && scenario.population.observed.is_none() {
            world.agenda.plan(days::plan(scenario, &mut world.people, (hour / 24) as u32));
        }
        let until = end.min(from + Span::from_hours(1));
        world.run_until(until);
        world.maintain_ladder(hour + 1, until);
        progress((until - from).secs_f64() / (end - start).secs_f64());
    }
    world.conclude()
}

impl World<'_> {
    /// Does all that is due before `end`. At one moment, the players act before the tick.
    fn run_until(&mut self, end: Time) {
        loop {
            let tick = self.service.next_tick().filter(|at| *at < end);
            let action = self.agenda.next_time().filter(|at| *at < end);
            match (action, tick) {
                (Some(at), _) if tick.is_none_or(|tick| at <= tick) => {
                    self.service.engine.set_time(at);
                    self.agenda.pop().into_iter().for_each(|action| self.act(action));
                }
                (_, Some(at)) => self.service.tick(at),
                _ => return,
            }
            while let Some(event) = self.service.next_event() {
                self.observer.follow(&event, self.service.now());
                self.react(&event);
            }
        }
    }

    fn act(&mut self, action: ScheduledAction) {
        match action {
            ScheduledAction::Arrive(arrival) => {
                self.arrive(arrival.leader as usize, arrival.size, arrival.games)
            }
            ScheduledAction::Queue { leader } => self.queue_up(leader),
            ScheduledAction::GiveUp(ticket) => self.give_up(ticket),
            ScheduledAction::Answer(match_id, answer) => self.answer(match_id, answer),
            ScheduledAction::Leave(match_id, player) => self.leave(match_id, player),
            ScheduledAction::Finish { match_id, gap } => self.finish(&match_id, gap),
        }
    }

    fn react(&mut self, event: &Event) {
        match event {
            Event::TicketCancelled { ticket }
            | Event::TicketExpired { ticket }
            | Event::TicketDropped { ticket } => {
                self.ticket_ended(ticket);
            }
            Event::MatchProposed { r#match } => self.plan_answer(r#match),
            Event::MatchReady { r#match } => self.begin(r#match),
            Event::MatchAborted { r#match } => {
                self.truth.counts.failed_ready_checks += u64::from(self.covers_match(r#match));
                self.service.engine.forget_match(&r#match.id);
            }
            Event::BackfillFilled { joined, .. } => {
                self.truth.counts.backfilled +=
                    joined.iter().filter(|id| self.covers(id)).count() as u64;
            }
            Event::PlayerCooldown { player, .. } => {
                self.truth.counts.cooldowns += u64::from(self.covers(player))
            }
            _ => {}
        }
    }
}
