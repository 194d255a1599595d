//! About how much memory an event takes, for those who keep many.

use evenmatch_matcher::{ByName, Player, Value};
use evenmatch_terms::{MatchResult, Name};
use serde_json::Value as Json;

use crate::event::Event;
use crate::matches::{Data, MatchRecord};

/// A record, a player or a seat, without what it points to.
const PART: usize = 300;
/// An item of a list, without its text.
const ITEM: usize = 40;

impl Event {
    /// About the bytes that it takes in memory. It counts all that a caller can make large.
    pub fn size(&self) -> usize {
        let ticket = self.ticket().map_or(0, |ticket| {
            let players = ticket.entries().flat_map(|(_, players)| players);
            players.map(of_player).sum::<usize>() + of_attributes(&ticket.attributes)
        });
        let record = self.r#match().map_or(0, of_match);
        let rest = match self {
            Self::MatchFinished(finished) => of_result(&finished.result),
            Self::Group(event) => event.members.iter().map(|id| ITEM + id.len()).sum(),
            _ => self.room().map_or(0, |room| room.audience().map(|id| ITEM + id.len()).sum()),
        };
        size_of::<Self>() + ticket + record + rest
    }
}

fn of_match(record: &MatchRecord) -> usize {
    let seats = record.line_up.seats().map(|seat| PART + of_attributes(&seat.attributes));
    let of_server = record.server.iter().map(|server| &server.data);
    let data = of_server.chain(record.host.iter().map(|host| &host.data)).map(of_data);
    let result = record.result.iter().map(of_result);
    let reports = record.reports.len() * (PART + record.line_up.teams.len() * ITEM);
    seats.chain(data).chain(result).sum::<usize>()
        + of_attributes(&record.line_up.attributes)
        + reports
}

fn of_result(result: &MatchResult) -> usize {
    result.players().map(|seat| 2 * PART + seat.stats.len() * 2 * ITEM).sum()
}

fn of_data(data: &Data) -> usize {
    data.iter().map(|(key, value)| PART + key.len() + of_json(value)).sum()
}

fn of_json(value: &Json) -> usize {
    ITEM + match value {
        Json::String(text) => text.len(),
        Json::Array(items) => items.iter().map(of_json).sum(),
        Json::Object(fields) => of_data(fields),
        _ => 0,
    }
}

fn of_player(player: &Player) -> usize {
    let avoided = player.avoid.iter().chain(&player.avoid_as_teammate).map(|id| ITEM + id.len());
    let names = player.roles.iter().chain(player.latency.iter().map(|(region, _)| region));
    PART + avoided.chain(names.map(of_name)).sum::<usize>() + of_attributes(&player.attributes)
}

fn of_attributes(attributes: &ByName<Value>) -> usize {
    let of_value = |value: &Value| match value {
        Value::Text(text) => of_name(text),
        Value::List(texts) => texts.iter().map(of_name).sum(),
        _ => ITEM,
    };
    attributes.iter().map(|(name, value)| of_name(name) + of_value(value)).sum()
}

fn of_name(name: &Name) -> usize {
    ITEM + name.len()
}
