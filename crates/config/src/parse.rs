//! Text into a config, or into all of its faults.
//!
//! Serde stops at the first fault. So each is noted and taken out of the tree, and the rest is
//! tried again.

use std::sync::Arc;

use evenmatch_terms::Fault;
use serde::Deserialize;

use crate::config::Origin;
use crate::document::Document;
use crate::{Config, ConfigError, Finding, Level, MAX_CONFIG_BYTES, wording};

const MOST_FAULTS: usize = 30;

pub(crate) fn parse(origin: &Arc<Origin>) -> Result<Config, ConfigError> {
    let mut document = read(origin).map_err(ConfigError::new)?;
    let error = |fault, span| Finding::new(Level::Error, fault, span, origin);
    let mut findings = Vec::new();
    // The places where a setting was taken out, so that what is left may mislead.
    let mut gaps: Vec<Vec<String>> = Vec::new();
    let mut config = loop {
        let refusal = match Config::deserialize(document.deserializer()) {
            Ok(config) => break config,
            Err(refusal) => refusal,
        };
        let path = refusal.span().and_then(|span| document.path_at(&span)).unwrap_or_default();
        let (mut fault, meant) = wording::explain(refusal.message(), &path, document.get(&path));
        let follows_a_gap = !path.is_empty() && gaps.iter().any(|gap| gap.starts_with(&path));
        if !follows_a_gap {
            fault.path.clone_from(&path);
            findings.push(error(fault, refusal.span()));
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
        let fault = Fault::new(format!("a config has at most {MAX_CONFIG_BYTES} bytes"));
        return Err(vec![error(fault, None)]);
    }
    match Document::parse(&origin.text) {
        Ok(document) if document.is_empty() => Err(vec![error(
            Fault::new("the config is empty").help("`evenmatch init` writes one"),
            None,
        )]),
        Ok(document) => Ok(document),
        Err(refusals) => {
            let found = refusals.iter().take(MOST_FAULTS).map(|refusal| {
                let span = refusal.span().unwrap_or_default();
                let line = line_at(&origin.text, span.start);
                let text = origin.text.get(span).unwrap_or_default();
                error(wording::explain_syntax(refusal.message(), text, line), refusal.span())
            });
            let mut findings: Vec<_> = found.collect();
            // One slip upsets the parser several times.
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
