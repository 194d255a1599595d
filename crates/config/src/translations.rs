//! A config's errors, findings and patch notes, in English and Korean.

use evenmatch_terms::Catalog;

pub(crate) static MESSAGES: Catalog = Catalog::new(include_str!("en.ftl"), include_str!("ko.ftl"));
