//! The words of reports, charts and alerts, in English and Korean.

use evenmatch_terms::Catalog;

pub(crate) static MESSAGES: Catalog = Catalog::new(include_str!("en.ftl"), include_str!("ko.ftl"));
