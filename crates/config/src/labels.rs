//! The labels that select an Agones game server, under Kubernetes' rules for their spelling.

use std::collections::BTreeMap;

use evenmatch_terms::{Fault, Name, message};

use crate::AllocatorConfig;
use crate::translations::MESSAGES;

const REGION: &str = "{region}";

/// Labels that a game server must all have.
pub type Selector = BTreeMap<String, String>;

impl AllocatorConfig {
    /// The selectors for a match's game server, of which any will do, best first.
    ///
    /// A match without a region can be played in any of `known_regions`. It never gets a server of
    /// another queue for that: only a label that says nothing but the region can be left out.
    pub fn selectors<'a>(
        &self,
        queue: &Name,
        region: Option<&Name>,
        known_regions: impl Iterator<Item = &'a Name>,
    ) -> Result<Vec<Selector>, Fault> {
        let others = || self.labels.iter().filter(|(_, value)| *value != REGION);
        let needs_region = others().any(|(_, value)| value.contains(REGION));
        let fill_all = |region: &Name| fill(self.labels.iter(), queue, region);
        match region {
            Some(region) => Ok(vec![fill_all(region)?]),
            None if !needs_region => Ok(vec![fill(others(), queue, "")?]),
            None => {
                let selectors = known_regions.map(fill_all).collect::<Result<Vec<_>, _>>()?;
                if selectors.is_empty() {
                    let fault = Fault::at("labels", message!("label-needs-region"));
                    return Err(fault.help(message!("label-needs-region-fix")));
                }
                Ok(selectors)
            }
        }
    }

    /// The labels that Kubernetes would refuse for one of these queues, in one of these regions.
    pub(crate) fn check_labels<'a, 'b>(
        &self,
        queues: impl Iterator<Item = &'a Name>,
        regions: impl Iterator<Item = &'b Name> + Clone,
    ) -> Vec<Fault> {
        let keys = self.labels.keys().filter(|key| !is_label_key(key)).map(|key| {
            let cause = message!("label-key-spelling");
            Fault::at(key, cause).within("labels")
        });
        let values = queues.filter(|queue| self.serves(queue)).filter_map(|queue| {
            let mut regions = regions.clone().map(Name::as_str).chain(["r"]);
            regions.find_map(|region| fill(self.labels.iter(), queue, region).err())
        });
        keys.chain(values).collect()
    }
}

fn fill<'a>(
    labels: impl Iterator<Item = (&'a String, &'a String)>,
    queue: &str,
    region: &str,
) -> Result<Selector, Fault> {
    let filled = labels.map(|(key, template)| {
        let value = template.replace("{queue}", queue).replace(REGION, region);
        if value.is_empty() || is_label_name(&value) {
            return Ok((key.clone(), value));
        }
        let fault = Fault::at(key, message!("label-value-spelling", value));
        Err(fault.help(message!("label-value-spelling-fix")).within("labels"))
    });
    filled.collect()
}

fn is_label_key(key: &str) -> bool {
    let is_domain = |domain: &str| {
        let is_part = |part: &str| is_label_name(part) && !part.contains('_');
        domain.len() <= 253 && domain == domain.to_lowercase() && domain.split('.').all(is_part)
    };
    match key.split_once('/') {
        Some((domain, name)) => is_domain(domain) && is_label_name(name),
        None => is_label_name(key),
    }
}

fn is_label_name(name: &str) -> bool {
    let is_end = |c: char| c.is_ascii_alphanumeric();
    name.len() <= 63
        && name.starts_with(is_end)
        && name.ends_with(is_end)
        && name.chars().all(|c| is_end(c) || "-_.".contains(c))
}
