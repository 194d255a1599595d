//! A queue on a clock that the test owns.

use evenmatch_matcher::{Fill, Match, Outlook, Queue, QueueConfig, Rules, Seat, Ticket, WinChance};
use evenmatch_terms::{Fault, Span, TicketId, Time};
use serde_json::{Value, json};

pub(crate) struct Story {
    pub(crate) queue: Queue,
    /// The second whose tick comes next.
    second: i64,
    pub(crate) matches: Vec<(i64, Match)>,
    pub(crate) fills: Vec<Fill>,
    pub(crate) expired: Vec<TicketId>,
}

pub(crate) fn rules(config: &str) -> Rules {
    Rules::new(&toml::from_str::<QueueConfig>(config).unwrap()).unwrap()
}

pub(crate) fn second(second: i64) -> Time {
    Time::from_millis(1000 * second)
}

/// A ticket from `"A:1500"`, `"A:1500 B:1600"` for a party, or JSON for a player or a list of them.
/// After the rating may come roles: `"A:1500:mid/top"`. Its id is that of its first player.
pub(crate) fn ticket(players: impl Into<Value>) -> Ticket {
    let player = |text: &str| {
        let parts: Vec<&str> = text.split(':').collect();
        let roles = Vec::from_iter(parts.iter().skip(2).flat_map(|roles| roles.split('/')));
        json!({"id": parts[0], "rating": parts[1].parse::<f64>().unwrap(), "roles": roles})
    };
    let players = match players.into() {
        Value::String(text) => text.split(' ').map(player).collect(),
        Value::Array(party) => party,
        single => vec![single],
    };
    serde_json::from_value(json!({"id": players[0]["id"], "players": players})).unwrap()
}

/// `"A B v C D"`, in alphabetical order.
pub(crate) fn line_up(formed: &Match) -> String {
    let names = |seats: &[Seat]| {
        let mut names = Vec::from_iter(seats.iter().map(|seat| seat.id.as_str()));
        names.sort_unstable();
        names.join(" ")
    };
    let mut teams = Vec::from_iter(formed.teams.iter().map(|team| names(&team.players)));
    teams.sort();
    teams.join(" v ")
}

impl Story {
    pub(crate) fn new(config: &str) -> Self {
        let queue = Queue::new(rules(config), WinChance::default());
        Self { queue, second: 0, matches: Vec::new(), fills: Vec::new(), expired: Vec::new() }
    }

    /// A queue that takes any legal match at once, and so shows when one becomes legal.
    pub(crate) fn eager(config: &str) -> Self {
        Self::new(&format!("policy = 'eager'\n{config}"))
    }

    pub(crate) fn under_both_policies(config: &str, tell: impl Fn(&mut Self)) {
        tell(&mut Self::new(config));
        tell(&mut Self::eager(config));
    }

    /// Runs every tick before this second.
    pub(crate) fn at(&mut self, until: i64) -> &mut Self {
        while self.second < until {
            let (now, tick) = (self.second, self.queue.tick(second(self.second)));
            tick.matches.iter().for_each(|formed| self.queue.remember(formed, second(now)));
            self.matches.extend(tick.matches.into_iter().map(|formed| (now, formed)));
            self.fills.extend(tick.fills);
            self.expired.extend(tick.expired);
            self.second += 1;
        }
        self
    }

    pub(crate) fn try_join(&mut self, players: impl Into<Value>) -> Result<(), Fault> {
        self.queue.join(ticket(players), second(self.second))
    }

    #[track_caller]
    pub(crate) fn join(&mut self, players: impl Into<Value>) -> &mut Self {
        self.try_join(players).unwrap();
        self
    }

    /// Each of `"A:1500 B:1600"` joins on a ticket of their own.
    pub(crate) fn solos(&mut self, players: &str) -> &mut Self {
        players.split(' ').fold(self, |story, player| story.join(player))
    }

    /// Runs until nobody waits.
    pub(crate) fn end(&mut self) -> &mut Self {
        while !self.queue.is_empty() {
            self.at(self.second + 1);
        }
        self
    }

    pub(crate) fn line_ups(&mut self) -> Vec<String> {
        self.end().matches.iter().map(|(_, formed)| line_up(formed)).collect()
    }

    /// The second at which each match formed.
    pub(crate) fn times(&mut self) -> Vec<i64> {
        self.end().matches.iter().map(|(at, _)| *at).collect()
    }

    /// The last match that holds this player.
    #[track_caller]
    pub(crate) fn match_of(&mut self, player: &str) -> &Match {
        let mut matches = self.end().matches.iter().map(|(_, formed)| formed);
        matches.rfind(|formed| formed.seats().any(|seat| seat.id == player)).expect("no match")
    }

    #[track_caller]
    pub(crate) fn seat_of(&mut self, player: &str) -> &Seat {
        self.match_of(player).seats().find(|seat| seat.id == player).unwrap()
    }

    #[track_caller]
    pub(crate) fn role_of(&mut self, player: &str) -> &str {
        self.seat_of(player).role.as_deref().unwrap()
    }

    pub(crate) fn outlook(&self, id: &str) -> Outlook {
        let (ticket, since) = self.queue.tickets().find(|(ticket, _)| ticket.id == id).unwrap();
        let now = second(self.second);
        self.queue.forecast(now).outlook(self.queue.rules(), ticket, (now - since).max(Span::ZERO))
    }
}
