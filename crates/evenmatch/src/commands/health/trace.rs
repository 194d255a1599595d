//! Reads a trace whole, so that a mistake on its last line stops the replay before its first match.

use std::borrow::Cow;

use evenmatch_config::Config;
use evenmatch_engine::{Recorded, TraceLine, Tracer};
use evenmatch_formats::{ReadError, Source};
use evenmatch_terms::{Fault, Name, TicketId, closest};
use foldhash::HashMap;
use serde::Deserialize;

/// Far enough for seconds since 1970 to serve as `at`.
const LATEST_SECS: f64 = 1e11;

/// The tickets of a trace or of an export of events: all of them, or those of one queue.
pub(super) fn read(
    source: &Source,
    config: &Config,
    queue: Option<&Name>,
) -> Result<Vec<TraceLine>, ReadError> {
    let (mut trace, mut tracer) = (Vec::new(), Tracer::new(queue.cloned(), None));
    let mut line_of: HashMap<(Name, TicketId), u64> = HashMap::default();
    let (mut lines, mut number) = (source.lines()?, 0);
    while let Some(text) = lines.next_line()? {
        number += 1;
        if text.trim().is_empty() || is_remark(text) {
            continue;
        }
        let at_line = |fault| ReadError::from_fault(source.name(), fault).at_line(number);
        match serde_json::from_str::<TraceLine>(text) {
            Ok(line) if queue.is_some_and(|queue| *queue != line.queue) => {}
            Ok(mut line) => {
                check(&line, config, &mut line_of, number).map_err(at_line)?;
                // A list that has been parsed has room for four players at least.
                line.players = line.players.drain(..).collect();
                trace.push(line);
            }
            Err(_) if text.contains("\"position\"") && event_type(text).is_ok() => {
                let event = event_in(text, &Tracer::TYPES);
                let event =
                    event.map_err(|error| at_line(Fault::new(format!("not an event: {error}"))))?;
                event.iter().for_each(|event| tracer.follow(event));
                trace.extend(std::iter::from_fn(|| tracer.next_line(false)));
            }
            Err(error) => return Err(at_line(explain(text, &error))),
        }
    }
    trace.extend(std::iter::from_fn(|| tracer.next_line(true)));
    Ok(trace)
}

/// The event on a line, if it is of one of these types. Others are passed over unread, so that a
/// later release's export can be used.
pub(super) fn event_in(line: &str, types: &[&str]) -> serde_json::Result<Option<Recorded>> {
    if line.trim().is_empty() || !types.contains(&&*event_type(line)?) {
        return Ok(None);
    }
    serde_json::from_str(line).map(Some)
}

fn event_type(line: &str) -> serde_json::Result<Cow<'_, str>> {
    #[derive(Deserialize)]
    struct Header<'a> {
        #[serde(borrow)]
        r#type: Cow<'a, str>,
    }
    serde_json::from_str::<Header>(line).map(|header| header.r#type)
}

/// A comment, or the fence of a block that was pasted from Markdown.
fn is_remark(text: &str) -> bool {
    ["#", "//", "```"].iter().any(|mark| text.trim_start().starts_with(mark))
}

fn explain(text: &str, error: &serde_json::Error) -> Fault {
    // Tracking the path is slow, so only a line that fails is read again with it.
    let tracked = &mut serde_json::Deserializer::from_str(text);
    let path = serde_path_to_error::deserialize::<_, TraceLine>(tracked).err();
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
}

/// Finds the mistakes of whoever wrote the line. What a config's rules refuse is no mistake.
fn check(
    line: &TraceLine,
    config: &Config,
    line_of: &mut HashMap<(Name, TicketId), u64>,
    number: u64,
) -> Result<(), Fault> {
    if !(0.0..=LATEST_SECS).contains(&line.at) {
        return Err(Fault::at("at", format!("must be from 0 to {LATEST_SECS} seconds")));
    }
    if line.players.is_empty() {
        return Err(Fault::at("players", "a ticket needs at least one player"));
    }
    // Only an export gives the time. Its queues are not misspelt, and an id may come again.
    if line.time.is_some() {
        return Ok(());
    }
    if !config.queues.contains_key(&line.queue)
        && closest(&line.queue, config.queues.keys().map(Name::as_str)).is_some()
    {
        config.queue(&line.queue).map_err(|fault| fault.within("queue"))?;
    }
    match line_of.insert((line.queue.clone(), line.id.clone()), number) {
        Some(first) => {
            Err(Fault::at("id", format!("ticket `{}` is also on line {first}", line.id)))
        }
        None => Ok(()),
    }
}
