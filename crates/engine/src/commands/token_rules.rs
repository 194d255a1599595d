//! What a player's own device may state on a ticket.
//!
//! Two players who name a region, platform or mode that nobody else has can only meet each other.
//! So a token's values count only if the config lists them, or a backend's ticket has named them.

use evenmatch_matcher::{AttributeRule, AttributeTest, ByName, Player, QueueConfig, Value};
use evenmatch_terms::{Fault, Name, Points};

use crate::step::Step;
use crate::ticket::{TicketRecord, TicketRequest};

const REGION: &str = "region";
const PLATFORM: &str = "platform";
/// Marks the word of a value that is not text. No text can hold it.
const NOT_TEXT: char = '\0';
/// A narrower `rating_range` would hold little more than the one opponent that it is meant for.
const NARROWEST_RANGE: Points = 50.0;

/// Whether a request has any value that this module reads.
pub(super) fn names_values(request: &TicketRequest) -> bool {
    !request.attributes.is_empty()
        || request.players.iter().any(|player| {
            !(player.latency.is_empty() && player.attributes.is_empty())
                || player.region.is_some()
                || player.platform.is_some()
        })
}

/// Notes the values on a backend's ticket, which tokens may then state too.
pub(super) fn learn(step: &mut Step<'_>, ticket: &TicketRecord) {
    let Some(known) = &mut step.records.known_values else { return };
    for player in &ticket.players {
        let regions = player.latency.iter().map(|(region, _)| region).chain(&player.region);
        regions.for_each(|region| known.learn(REGION, region));
        player.platform.iter().for_each(|platform| known.learn(PLATFORM, platform));
    }
    let rules = ticket.queues().flat_map(|queue| &step.book.queue_config(queue).attributes);
    for rule in rules.filter(|rule| splits_by_value(rule)) {
        let stated = ticket.players.iter().map(|player| &player.attributes);
        let values = stated.chain([&ticket.attributes]).filter_map(|all| all.get(&rule.name));
        values
            .flat_map(|value| words(rule, value))
            .for_each(|word| known.learn(&kind_of(rule), &word));
    }
}

/// Drops the unknown regions from a token's ticket, and refuses what would choose its opponent.
pub(super) fn enforce(step: &Step<'_>, ticket: &mut TicketRecord) -> Result<(), Fault> {
    let shared = ticket.attributes.clone();
    for (queue, players) in ticket.entries_mut() {
        let Some(queue) = step.book.find_queue(queue) else { continue };
        let is_ranked = step.book.is_ranked(&queue.ladder);
        if is_ranked {
            check_attributes(step, queue.config(), &shared)?;
        }
        for (place, player) in players.iter_mut().enumerate() {
            let mut outcome = keep_known_regions(step, player);
            if is_ranked {
                outcome = outcome
                    .and_then(|()| check_platform(step, player))
                    .and_then(|()| check_attributes(step, queue.config(), &player.attributes))
                    .and_then(|()| check_range(player));
            }
            outcome.map_err(|fault| fault.within(place).within("players"))?;
        }
    }
    Ok(())
}

fn backend_named(step: &Step<'_>, kind: &str, value: &str) -> bool {
    step.records.known_values.as_ref().is_some_and(|known| known.contains(kind, value))
}

pub(super) fn is_known_region(step: &Step<'_>, region: &Name) -> bool {
    let config = step.book.config();
    config.server.regions.contains(region)
        || config.allocator.region_urls.contains_key(region)
        || step.records.regions.as_ref().is_some_and(|terms| terms.contains_key(region))
        || backend_named(step, REGION, region)
}

fn keep_known_regions(step: &Step<'_>, player: &mut Player) -> Result<(), Fault> {
    let config = step.book.config();
    let is_known = |region: &Name| is_known_region(step, region);
    let known: ByName<f64> = (player.latency.iter())
        .filter(|(region, _)| is_known(region))
        .map(|(region, latency)| (region.clone(), *latency))
        .collect();
    let unknown = match (&player.region, player.latency.iter().next()) {
        (_, Some((first, _))) if known.is_empty() => Some(("latency", first)),
        (Some(home), None) if !is_known(home) => Some(("region", home)),
        _ => None,
    };
    if let Some((key, region)) = unknown {
        let cause = format!("the game has no region `{region}`: list it in `server.regions`");
        let listed = config.server.regions.iter().map(Name::as_str);
        return Err(Fault::at(key, cause).suggest(region, listed));
    }
    player.latency = known;
    player.region.take_if(|home| !is_known(home));
    Ok(())
}

/// A platform keeps players apart only if one of them turns crossplay off.
fn check_platform(step: &Step<'_>, player: &Player) -> Result<(), Fault> {
    let listed = &step.book.config().server.platforms;
    match player.platform.as_ref().filter(|_| !player.crossplay) {
        Some(name) if !listed.contains(name) && !backend_named(step, PLATFORM, name) => {
            let cause = format!("the game has no platform `{name}`: list it in `server.platforms`");
            Err(Fault::at("platform", cause).suggest(name, listed.iter().map(Name::as_str)))
        }
        _ => Ok(()),
    }
}

fn check_attributes(
    step: &Step<'_>,
    queue: &QueueConfig,
    attributes: &ByName<Value>,
) -> Result<(), Fault> {
    for rule in &queue.attributes {
        let (name, Some(value)) = (&rule.name, attributes.get(&rule.name)) else { continue };
        let refuse = |cause: String| Err(Fault::at(name, cause).within("attributes"));
        let listed = step.book.config().server.attribute_values.get(name).into_iter().flatten();
        let is_known = |word: &String| {
            listed
                .clone()
                .chain(&rule.default)
                .flat_map(|value| words(rule, value))
                .any(|known| known == *word)
                || backend_named(step, &kind_of(rule), word)
                || rule.is_wildcard(word)
        };
        let is_bounded = |other: &AttributeRule| {
            other.name == *name && other.rule == AttributeTest::Range && other.max.is_some()
        };
        if splits_by_value(rule) {
            if let Some(word) = words(rule, value).into_iter().find(|word| !is_known(word)) {
                let word = word.trim_start_matches(NOT_TEXT);
                let key = format!("server.attribute_values.{name}");
                return refuse(format!("the game has no {name} `{word}`: list it in `{key}`"));
            }
        } else if matches!(rule.rule, AttributeTest::Within | AttributeTest::AtLeast)
            && !queue.attributes.iter().any(is_bounded)
        {
            return refuse(format!(
                "a player token may state `{name}` only if the queue has a `range` rule for it"
            ));
        }
    }
    Ok(())
}

fn check_range(player: &Player) -> Result<(), Fault> {
    let width = player.rating_range.and_then(|range| Some(range.below? + range.above?));
    if width.is_some_and(|width| width < NARROWEST_RANGE) {
        let cause = format!("from a player token, it must span at least {NARROWEST_RANGE} points");
        return Err(Fault::at("rating_range", cause));
    }
    Ok(())
}

/// Whether a value that only two players have keeps everyone else from them.
fn splits_by_value(rule: &AttributeRule) -> bool {
    matches!(rule.rule, AttributeTest::Equal | AttributeTest::Overlap | AttributeTest::Accepted)
}

fn kind_of(rule: &AttributeRule) -> String {
    format!("attribute {}", rule.name)
}

/// The parts of a value that must each be known. `7` is not `"7"`, and where values must be equal,
/// a list is one value.
fn words(rule: &AttributeRule, value: &Value) -> Vec<String> {
    match value {
        Value::Text(word) => vec![word.to_string()],
        Value::List(words) if rule.rule != AttributeTest::Equal || words.len() == 1 => {
            words.iter().map(Name::to_string).collect()
        }
        Value::Flag(_) => vec![format!("{NOT_TEXT}true or false")],
        Value::Number(number) => vec![format!("{NOT_TEXT}{number}")],
        other => vec![format!("{NOT_TEXT}{}", serde_json::json!(other))],
    }
}
