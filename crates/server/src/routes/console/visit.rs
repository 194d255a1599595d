//! One request for a page: its language, who its visitor is, and what they have typed.

use std::ops::Deref;
use std::sync::Arc;

use axum::http::header;
use cookie::Cookie;
use evenmatch_store::ladders::Signature;
use evenmatch_telemetry::view::{Language, Unit};
use evenmatch_terms::say;

use super::problems::invalid;
use super::translations::MESSAGES;
use crate::access::{Access, Caller};
use crate::http::{Answer, RawCall, bearer};

pub(super) const LANGUAGE_COOKIE: &str = "evenmatch_language";
pub(super) const SESSION_COOKIE: &str = "evenmatch_session";
/// The key of a query that says that a form has just been carried out.
pub(super) const DONE: &str = "done";

#[derive(Clone)]
pub(super) struct Visit {
    call: Arc<RawCall>,
    /// The key that has logged in.
    pub(super) visitor: Option<Caller>,
    pub(super) language: Language,
}

impl Visit {
    /// The language is the query's, else the one that was last chosen, else the browser's.
    pub(super) fn new(call: RawCall) -> Self {
        let mut visit = Self { call: call.into(), visitor: None, language: Language::default() };
        visit.visitor = visit.identify();
        let remembered = || visit.cookie(LANGUAGE_COOKIE)?.parse().ok();
        let accepted = || {
            let tags = visit.headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?.split(',');
            tags.filter_map(|tag| tag.trim().split(['-', ';']).next()?.parse().ok()).next()
        };
        visit.language =
            visit.chosen_language().or_else(remembered).or_else(accepted).unwrap_or_default();
        visit
    }

    pub(super) fn show(&self, unit: Unit, figure: impl Into<Option<f64>>) -> String {
        unit.show_any(figure.into(), self.language)
    }

    pub(super) fn is_admin(&self) -> bool {
        self.visitor.as_ref().is_some_and(|visitor| Access::ADMIN.admit(visitor).is_ok())
    }

    pub(super) fn follows_a_form(&self) -> bool {
        self.pairs().any(|(key, _)| key == DONE)
    }

    /// A field of the form that was sent.
    pub(super) fn field(&self, field: &str) -> Option<String> {
        let mut fields = form_urlencoded::parse(&self.body);
        fields.find(|(name, _)| name == field).map(|(_, value)| value.into_owned())
    }

    /// The same without the spaces around it, unless it was left empty.
    pub(super) fn trimmed_field(&self, field: &str) -> Option<String> {
        self.field(field).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// Who sent the form, and the reason that every form asks for.
    pub(super) fn signature(&self) -> Answer<Signature> {
        let by = self.visitor.as_ref().map(|visitor| self.app.gate.describe(visitor));
        let signature = Signature::new(by.unwrap_or_default(), self.trimmed_field("reason"));
        if signature.reason.is_none() {
            return Err(invalid(say!(self.language, "reason-missing")));
        }
        signature.check().map_err(|_| invalid(say!(self.language, "reason-too-long")))?;
        Ok(signature)
    }

    fn identify(&self) -> Option<Caller> {
        let gate = &self.app.gate;
        let caller = gate.identify(bearer(&self.headers)).ok();
        let caller = caller.filter(|caller| Access::READ.admit(caller).is_ok());
        caller.or_else(|| gate.session_holder(self.cookie(SESSION_COOKIE)?))
    }

    /// The path and query, without any choice of language.
    pub(super) fn address(&self) -> String {
        let kept = self.pairs().filter(|(key, _)| key != "lang" && key != DONE);
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(kept).finish();
        [self.uri.path(), if query.is_empty() { "" } else { "?" }, &query].concat()
    }

    pub(super) fn chosen_language(&self) -> Option<Language> {
        self.pairs().find(|(key, _)| key == "lang")?.1.parse().ok()
    }

    fn pairs(&self) -> form_urlencoded::Parse<'_> {
        form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes())
    }

    pub(super) fn cookie(&self, name: &str) -> Option<&str> {
        let lines =
            self.headers.get_all(header::COOKIE).iter().filter_map(|line| line.to_str().ok());
        let mut cookies = lines.flat_map(Cookie::split_parse).filter_map(Result::ok);
        cookies.find(|cookie| cookie.name() == name)?.value_raw()
    }
}

impl Deref for Visit {
    type Target = RawCall;

    fn deref(&self) -> &RawCall {
        &self.call
    }
}
