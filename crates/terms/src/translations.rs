//! This crate's messages, in English and Korean.

use crate::Catalog;

pub(crate) static MESSAGES: Catalog = Catalog::new(include_str!("en.ftl"), include_str!("ko.ftl"));
