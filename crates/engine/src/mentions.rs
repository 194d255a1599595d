//! The players that an event names, by which a store indexes it.

use evenmatch_matcher::{ByName, Player, Value};
use evenmatch_terms::{MatchResult, Name};
use serde_json::Value as Json;

use crate::event::Event;
use crate::matches::MatchRecord;
use crate::privacy::{is_generated, words};
use crate::reason::ReasonCode;
use crate::ticket::TicketRecord;

impl Event {
    /// Each id of a player in it, and each word of its free text, once. A player is sent, and an
    /// erasure rewrites, only the events that are found by these.
    pub fn mentions(&self) -> Vec<&str> {
        let mut found = Mentions(Vec::new());
        self.ticket().into_iter().for_each(|ticket| found.in_ticket(ticket));
        self.r#match().into_iter().for_each(|record| found.in_match(record));
        found
            .0
            .extend(self.room().into_iter().flat_map(|room| room.audience()).map(|id| id.as_str()));
        match self {
            Self::MatchFinished(finished) => found.in_result(&finished.result),
            Self::PlayerCooldown { player, .. } => found.0.push(player),
            Self::Ladder(event) => found.0.extend(event.player.as_deref()),
            Self::Group(event) => {
                found.0.extend(event.members.iter().chain(&event.player).map(|id| id.as_str()));
                found.in_text(&event.group_id);
                found.in_text(&event.activity);
            }
            _ => {}
        }
        found.into_distinct()
    }
}

/// How many different words of these attributes an event is indexed by.
pub(crate) fn count_words<'a>(all: impl IntoIterator<Item = &'a ByName<Value>>) -> usize {
    let mut found = Mentions(Vec::new());
    all.into_iter().for_each(|attributes| found.in_attributes(attributes));
    found.into_distinct().len()
}

struct Mentions<'a>(Vec<&'a str>);

impl<'a> Mentions<'a> {
    fn into_distinct(mut self) -> Vec<&'a str> {
        self.0.sort_unstable();
        self.0.dedup();
        self.0
    }

    fn in_ticket(&mut self, ticket: &'a TicketRecord) {
        ticket.players.iter().for_each(|player| self.in_player(player));
        self.in_attributes(&ticket.attributes);
        self.in_reason(ticket.reason.as_deref(), ticket.reason_code);
    }

    fn in_player(&mut self, player: &'a Player) {
        self.0.push(&player.id);
        self.0.extend(player.avoid.iter().chain(&player.avoid_as_teammate).map(|id| id.as_str()));
        self.in_attributes(&player.attributes);
    }

    fn in_match(&mut self, record: &'a MatchRecord) {
        self.0.extend(record.line_up.seats().map(|seat| seat.id.as_str()));
        self.in_attributes(&record.line_up.attributes);
        record.line_up.seats().for_each(|seat| self.in_attributes(&seat.attributes));
        record.server.iter().flat_map(|server| &server.name).for_each(|name| self.in_text(name));
        let of_server = record.server.iter().map(|server| &server.data);
        let data = of_server.chain(record.host.iter().map(|host| &host.data));
        data.flat_map(|data| data.values()).for_each(|value| self.in_json(value));
        self.in_reason(record.reason.as_deref(), record.reason_code);
    }

    fn in_json(&mut self, value: &'a Json) {
        match value {
            Json::String(text) => self.in_text(text),
            Json::Array(items) => items.iter().for_each(|item| self.in_json(item)),
            Json::Object(fields) => fields.values().for_each(|field| self.in_json(field)),
            _ => {}
        }
    }

    fn in_result(&mut self, result: &'a MatchResult) {
        self.0.extend(result.players().map(|seat| seat.id.as_str()));
        let parties = result.players().filter_map(|seat| seat.party.as_ref());
        let teams = result.teams.iter().filter_map(|team| team.name.as_ref());
        parties.chain(teams).for_each(|label| self.in_text(label));
    }

    fn in_attributes(&mut self, attributes: &'a ByName<Value>) {
        for (_, value) in attributes.iter() {
            match value {
                Value::Text(text) => self.in_text(text),
                Value::List(texts) => texts.iter().map(Name::as_str).for_each(|t| self.in_text(t)),
                _ => {}
            }
        }
    }

    /// Our own reasons name nobody. One without a code is from format 1, and may be the game's.
    fn in_reason(&mut self, reason: Option<&'a str>, code: Option<ReasonCode>) {
        let is_the_games = matches!(code, None | Some(ReasonCode::Aborted));
        reason.into_iter().filter(|_| is_the_games).for_each(|text| self.in_text(text));
    }

    fn in_text(&mut self, text: &'a str) {
        if !is_generated(text) {
            self.0.extend(words(text));
        }
    }
}
