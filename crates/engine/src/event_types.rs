//! Patterns such as `match.ready` and `ladder.*`, which pick out types of event.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use evenmatch_terms::Fault;
use serde_json::Value;

use crate::Event;

static TYPES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let mut types = BTreeSet::new();
    collect_types(schemars::schema_for!(Event).as_value(), &mut types);
    types
});

impl Event {
    /// Whether its type is `pattern`, or begins like a pattern such as `ladder.*`.
    pub fn is(&self, pattern: &str) -> bool {
        fits(self.name(), pattern)
    }

    /// Refuses a pattern that no event fits, for which a reader would wait in silence.
    pub fn check_pattern(pattern: &str) -> Result<(), Fault> {
        if TYPES.iter().any(|kind| fits(kind, pattern)) {
            return Ok(());
        }
        let fault = Fault::new(format!("no event has the type `{pattern}`"));
        Err(fault.suggest(pattern, TYPES.iter().map(String::as_str)))
    }
}

fn fits(kind: &str, pattern: &str) -> bool {
    pattern.strip_suffix('*').map_or(kind == pattern, |start| kind.starts_with(start))
}

/// In the schema of an event, the types are the only constants with a full stop.
fn collect_types(schema: &Value, types: &mut BTreeSet<String>) {
    types.extend(schema["const"].as_str().filter(|word| word.contains('.')).map(String::from));
    let fields = schema.as_object().into_iter().flat_map(|fields| fields.values());
    for part in fields.chain(schema.as_array().into_iter().flatten()) {
        collect_types(part, types);
    }
}
