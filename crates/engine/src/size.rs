//! About how much memory an event takes, for those who keep many.

use evenmatch_matcher::{ByName, Player, Value};
use evenmatch_terms::Name;

use crate::event::Event;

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
        let record = self.r#match().map_or(0, |record| {
            record.line_up.seats().count() * PART + of_attributes(&record.line_up.attributes)
        });
        let rest = match self {
            Self::MatchFinished(finished) => {
                finished.result.players().map(|seat| 2 * PART + seat.stats.len() * 2 * ITEM).sum()
            }
            Self::Group(event) => event.members.iter().map(|id| ITEM + id.len()).sum(),
            _ => 0,
        };
        size_of::<Self>() + ticket + record + rest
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
