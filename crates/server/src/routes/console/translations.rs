//! The console's words, in English and Korean.

use evenmatch_terms::Catalog;

pub(super) static MESSAGES: Catalog = Catalog::new(include_str!("en.ftl"), include_str!("ko.ftl"));
