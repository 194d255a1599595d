//! One request for a page: its language, and whether its visitor has logged in.

use std::ops::Deref;

use axum::http::header;
use evenmatch_telemetry::view::{Language, Unit};

use super::frame::Frame;
use super::login;
use super::menu::Section;
use crate::access::Access;
use crate::http::{RawCall, bearer};

pub(super) const LANGUAGE_COOKIE: &str = "evenmatch_language";

pub(super) struct Visit {
    call: RawCall,
    pub(super) language: Language,
}

impl Visit {
    /// The language is the query's, else the one that was last chosen, else the browser's.
    pub(super) fn new(call: RawCall) -> Self {
        let mut visit = Self { call, language: Language::default() };
        let remembered = || visit.cookie(LANGUAGE_COOKIE)?.parse().ok();
        let accepted = || {
            let tags = visit.headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?.split(',');
            tags.filter_map(|tag| tag.trim().split(['-', ';']).next()?.parse().ok()).next()
        };
        visit.language = visit.chosen().or_else(remembered).or_else(accepted).unwrap_or_default();
        visit
    }

    pub(super) fn say(&self, english: &'static str, korean: &'static str) -> &'static str {
        self.language.pick(english, korean)
    }

    pub(super) fn show(&self, unit: Unit, figure: impl Into<Option<f64>>) -> String {
        unit.show_any(figure.into(), self.language)
    }

    pub(super) fn is_admitted(&self) -> bool {
        let gate = &self.app.gate;
        let caller = gate.identify(bearer(&self.headers));
        caller.is_ok_and(|caller| Access::READ.admit(&caller).is_ok())
            || self.cookie(login::COOKIE).is_some_and(|session| gate.knows_session(session))
    }

    /// The path and query, without any choice of language.
    pub(super) fn address(&self) -> String {
        let kept = self.pairs().filter(|(key, _)| key != "lang");
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).finish();
        [self.uri.path(), if query.is_empty() { "" } else { "?" }, &query].concat()
    }

    pub(super) fn frame(&self, section: Option<Section>) -> Frame {
        Frame {
            section,
            language: self.language,
            remembers_language: self.chosen().is_some(),
            address: self.address(),
            has_login: self.app.gate.is_locked(),
        }
    }

    fn chosen(&self) -> Option<Language> {
        self.pairs().find(|(key, _)| key == "lang")?.1.parse().ok()
    }

    fn pairs(&self) -> form_urlencoded::Parse<'_> {
        form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes())
    }

    fn cookie(&self, name: &str) -> Option<&str> {
        let lines =
            self.headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
        let mut cookies =
            lines.flat_map(|line| line.split(';')).filter_map(|pair| pair.split_once('='));
        cookies.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    }
}

impl Deref for Visit {
    type Target = RawCall;

    fn deref(&self) -> &RawCall {
        &self.call
    }
}
