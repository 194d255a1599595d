//! Text into a config, or into all of its faults.
//!
//! Serde stops at the first fault. So each is noted and taken out of the tree, and the rest is
//! tried again.

use std::sync::Arc;

use evenmatch_terms::{Fault, message};
use serde::Deserialize;

use crate::document::Document;
use crate::origin::Origin;
use crate::translations::MESSAGES;
use crate::{Config, ConfigError, Finding, Level, toml_errors};

/// The text of the config that is used when none is given.
pub const BUILT_IN: &str = include_str!("../genres/built-in.toml");

/// The most bytes in a config.
pub const MAX_CONFIG_BYTES: usize = 1 << 20;

const MOST_FAULTS: usize = 30;

impl Config {
    /// Parses and checks TOML, and reports every fault at once. `name` stands for it in messages.
    ///
    /// Afterwards `ladders` holds every ladder that a queue rates on, listed or not.
    pub fn parse(text: &str, name: &str) -> Result<Self, ConfigError> {
        let origin = Arc::new(Origin { name: name.into(), text: text.into(), ..Origin::default() });
        parse(&origin)
    }

    /// The config that is used when none is given: 1v1, 5v5 and 5v5 with roles.
    pub fn built_in() -> Self {
        Self::parse(BUILT_IN, "the built-in config").expect("a test parses the built-in config")
    }
}

fn parse(origin: &Arc<Origin>) -> Result<Config, ConfigError> {
    let mut document = read(origin).map_err(ConfigError::new)?;
    let error = |fault, span| Finding::new(Level::Error, fault, span, origin);
    let mut findings = Vec::new();
    // The places where a setting was taken out, so that what is left may mislead.
    let mut gaps: Vec<Vec<String>> = Vec::new();
    let mut config = loop {
        let serde_error = match Config::deserialize(document.deserializer()) {
            Ok(config) => break config,
            Err(serde_error) => serde_error,
        };
        let path = serde_error.span().and_then(|span| document.path_at(&span)).unwrap_or_default();
        let (mut fault, meant) =
            toml_errors::explain(serde_error.message(), &path, document.get(&path));
        let follows_a_gap = !path.is_empty() && gaps.iter().any(|gap| gap.starts_with(&path));
        if !follows_a_gap {
            fault.path.clone_from(&path);
            findings.push(error(fault, serde_error.span()));
        }
        if findings.len() >= MOST_FAULTS || document.remove(&path, meant.as_deref()).is_none() {
            return Err(ConfigError::new(findings));
        }
        if meant.is_none() {
            gaps.push(path);
        }
    };
    config.origin = origin.clone();
    config.add_implied_ladders();
    let same_table = |a: &[String], b: &[String]| a.iter().zip(b).take(2).all(|(a, b)| a == b);
    let faults = config.check().into_iter();
    for fault in faults.filter(|fault| !gaps.iter().any(|gap| same_table(gap, &fault.path))) {
        if findings.len() < MOST_FAULTS {
            let span = document.span(&fault.path);
            findings.push(error(fault, span));
        }
    }
    if findings.is_empty() { Ok(config) } else { Err(ConfigError::new(findings)) }
}

fn read(origin: &Arc<Origin>) -> Result<Document<'_>, Vec<Finding>> {
    let error = |fault, span| Finding::new(Level::Error, fault, span, origin);
    if origin.text.len() > MAX_CONFIG_BYTES {
        let fault = Fault::new(message!("config-too-long", max_config_bytes = MAX_CONFIG_BYTES));
        return Err(vec![error(fault, None)]);
    }
    match Document::parse(&origin.text) {
        Ok(document) if document.is_empty() => Err(vec![error(
            Fault::new(message!("config-empty")).help(message!("config-empty-fix")),
            None,
        )]),
        Ok(document) => Ok(document),
        Err(errors) => {
            let found = errors.iter().take(MOST_FAULTS).map(|syntax_error| {
                let span = syntax_error.span().unwrap_or_default();
                let line = line_at(&origin.text, span.start);
                let text = origin.text.get(span).unwrap_or_default();
                error(
                    toml_errors::explain_syntax(syntax_error.message(), text, line),
                    syntax_error.span(),
                )
            });
            let mut findings: Vec<_> = found.collect();
            // One typo upsets the parser several times.
            findings.sort_by_key(Finding::line);
            findings.dedup_by_key(|finding| finding.line());
            Err(findings)
        }
    }
}

fn line_at(text: &str, place: usize) -> &str {
    let start = text.get(..place).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default()
}
