//! Reads a trace whole, so that a mistake on its last line stops the replay before its first match.

use std::collections::BTreeMap;

use evenmatch_engine::Rulebook;
use evenmatch_formats::{ReadError, Source};
use evenmatch_matcher::{ByName, Player, Queue, Replay, Ticket, Value};
use evenmatch_terms::{Fault, Name, TicketId, Time};
use foldhash::HashMap;
use serde::Deserialize;

/// Far enough for seconds since 1970 to serve as `at`.
const LATEST_SECS: f64 = 1e11;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a ticket, as a JSON object")]
struct TicketLine {
    at: f64,
    id: TicketId,
    queue: Name,
    players: Vec<Player>,
    #[serde(default)]
    attributes: ByName<Value>,
}

/// One queue's share of a trace.
struct Part {
    queue: Queue,
    arrivals: Vec<(Time, Ticket)>,
    line_of: HashMap<TicketId, u64>,
}

/// A replay for each queue that the trace names, in alphabetical order.
pub(super) fn read(source: &Source, rulebook: &Rulebook) -> Result<Vec<(Name, Replay)>, ReadError> {
    let mut parts: BTreeMap<Name, Part> = BTreeMap::new();
    let (mut lines, mut number) = (source.lines()?, 0);
    while let Some(text) = lines.next_line()? {
        number += 1;
        if !text.trim().is_empty() && !is_remark(text) {
            parse(text)
                .and_then(|line| add(&mut parts, rulebook, line, number))
                .map_err(|fault| ReadError::from_fault(source.name(), fault).at_line(number))?;
        }
    }
    Ok(parts
        .into_iter()
        .map(|(name, part)| (name, Replay::new(part.queue, part.arrivals)))
        .collect())
}

/// A comment, or the fence of a block that was pasted from Markdown.
fn is_remark(text: &str) -> bool {
    ["#", "//", "```"].iter().any(|mark| text.trim_start().starts_with(mark))
}

fn parse(text: &str) -> Result<TicketLine, Fault> {
    serde_json::from_str(text).map_err(|error| {
        // Tracking the path is slow, so only a line that fails is read again with it.
        let tracked = &mut serde_json::Deserializer::from_str(text);
        let path = serde_path_to_error::deserialize::<_, TicketLine>(tracked).err();
        let path = path.map(|error| error.path().to_string()).filter(|path| path.len() > 1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = cause.replace("expected f64", "expected a number");
        let kind = if error.is_data() { "" } else { "this is not JSON: " };
        let fault = Fault::new(format!("{kind}{cause}, at byte {}", error.column()));
        match path {
            Some(path) if error.is_data() => fault.within(path),
            _ if error.is_eof() || text.trim_start().starts_with('[') => {
                fault.help("a trace has one whole ticket on each line")
            }
            _ => fault,
        }
    })
}

fn add(
    parts: &mut BTreeMap<Name, Part>,
    rulebook: &Rulebook,
    mut line: TicketLine,
    number: u64,
) -> Result<(), Fault> {
    if !(0.0..=LATEST_SECS).contains(&line.at) {
        return Err(Fault::at("at", format!("must be from 0 to {LATEST_SECS} seconds")));
    }
    let rules = rulebook.queue(&line.queue).map_err(|fault| fault.within("queue"))?;
    let part = parts.entry(line.queue).or_insert_with(|| Part {
        queue: rules.matcher(),
        arrivals: Vec::new(),
        line_of: HashMap::default(),
    });
    if let Some(first) = part.line_of.insert(line.id.clone(), number) {
        return Err(Fault::at("id", format!("ticket `{}` is also on line {first}", line.id)));
    }
    // A list that has been parsed has room for four players at least.
    line.players = line.players.drain(..).collect();
    let mut ticket = Ticket::new(line.id, line.players);
    ticket.attributes = line.attributes;
    part.queue.rules().check_form(&ticket)?;
    part.arrivals.push((arrival(line.at), ticket));
    Ok(())
}

/// Rounds up to a millisecond, so that no tick sees a ticket before it has arrived.
fn arrival(secs: f64) -> Time {
    const ROUNDING_MS: f64 = 5e-4;
    Time::from_millis((secs * 1000.0 - ROUNDING_MS).ceil() as i64)
}
