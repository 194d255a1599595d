//! The players that an event names, by which a store indexes it.

use evenmatch_matcher::{ByName, Player, Value};
use evenmatch_terms::{MatchResult, Name};

use crate::event::Event;
use crate::matches::MatchRecord;
use crate::reason::ReasonCode;
use crate::ticket::TicketRecord;

impl Event {
    /// Each id of a player in it, and each word of the game's own text that could be one, once.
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
            Self::Group(event) => found.0.extend(event.players().map(|player| player.as_str())),
            _ => {}
        }
        found.0.sort_unstable();
        found.0.dedup();
        found.0
    }
}

struct Mentions<'a>(Vec<&'a str>);

impl<'a> Mentions<'a> {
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
        self.in_reason(record.reason.as_deref(), record.reason_code);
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
        self.0.extend(words(text));
    }
}

/// The parts of a text that could be an id: what stands between spaces, the same without the
/// punctuation around it, and each run of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| !c.is_alphanumeric();
    let spaced = text.split_whitespace().flat_map(move |word| [word, word.trim_matches(is_mark)]);
    spaced.chain(text.split(is_mark)).filter(|word| !word.is_empty())
}
