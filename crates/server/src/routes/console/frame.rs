//! What surrounds every page.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use evenmatch_telemetry::view::Language;
use evenmatch_terms::say;
use maud::{DOCTYPE, Markup, html};

use super::menu::{Section, menu};
use super::problems::TRANSLATED;
use super::translations::MESSAGES;
use super::visit::{LANGUAGE_COOKIE, Visit};
use crate::http::{self, Answer, Problem};

pub(super) struct Page {
    title: String,
    /// Choices and forms. They stay as they are while the body refreshes.
    controls: Markup,
    body: Markup,
    is_live: bool,
    problem: Option<Problem>,
}

pub(super) struct Frame<'a> {
    pub(super) visit: &'a Visit,
    /// `None` before the login, when there is no menu.
    pub(super) section: Option<Section>,
    /// Where the choice of the other language leads.
    pub(super) address: String,
}

impl Page {
    pub(super) fn new(title: impl Into<String>, body: Markup) -> Self {
        Self { title: title.into(), controls: html! {}, body, is_live: false, problem: None }
    }

    pub(super) fn with_controls(self, controls: Markup) -> Self {
        Self { controls, ..self }
    }

    /// Shows a problem above the body, and answers with its status.
    pub(super) fn with_problem(self, problem: Problem) -> Self {
        Self { problem: Some(problem), ..self }
    }

    /// Has the browser fetch the body again every few seconds.
    pub(super) fn live(self) -> Self {
        Self { is_live: true, ..self }
    }
}

impl Frame<'_> {
    pub(super) fn around(&self, page: Answer<Page>) -> Response {
        let visit = self.visit;
        let page = page.unwrap_or_else(|problem| {
            let title = match problem.status() {
                StatusCode::NOT_FOUND => say!(visit.language, "not-found"),
                StatusCode::FORBIDDEN => say!(visit.language, "not-allowed"),
                _ => say!(visit.language, "page-failed"),
            };
            Page::new(title, html! {}).with_problem(problem)
        });
        let mut response = http::html(self.document(&page));
        *response.status_mut() = page.problem.as_ref().map_or(StatusCode::OK, Problem::status);
        let cookie = visit.chosen_language().map(|language| {
            let cookie = Cookie::build((LANGUAGE_COOKIE, language.code())).path("/console");
            cookie.max_age(Duration::days(365)).same_site(SameSite::Lax).to_string()
        });
        if let Some(Ok(cookie)) = cookie.map(HeaderValue::try_from) {
            response.headers_mut().append(header::SET_COOKIE, cookie);
        }
        response
    }

    fn document(&self, page: &Page) -> Markup {
        let visit = self.visit;
        html! {
            (DOCTYPE)
            html lang=(visit.language.code()) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (page.title) " · evenmatch" }
                    link rel="icon" href="data:,";
                    @for sheet in ["base", "health", "console"] {
                        link rel="stylesheet" href={ "/assets/" (sheet) ".css" };
                    }
                    script src="/assets/console.js" defer {}
                }
                body.console {
                    (menu(visit, self.section, &self.address))
                    main {
                        div.heading { h1 { (page.title) } (page.controls) }
                        @if visit.follows_a_form() && self.section.is_some() {
                            p.alert #done role="status" { (say!(visit.language, "done")) }
                        }
                        @if let Some(problem) = &page.problem { (explain(visit, problem)) }
                        @if page.is_live {
                            p.alert.of-warning.floating #stale hidden {
                                (say!(visit.language, "live-stale"))
                            }
                            p.alert.of-notice.floating #held hidden {
                                (say!(visit.language, "live-held"))
                            }
                        }
                        div #body data-live[page.is_live] { (page.body) }
                    }
                }
            }
        }
    }
}

/// The API words its problems in English. A Korean page says what kind it is, and folds that away.
fn explain(visit: &Visit, problem: &Problem) -> Markup {
    if visit.language == Language::English || problem.is_of_type(TRANSLATED) {
        return html! { p.alert.of-warning role="alert" { (problem.detail()) } };
    }
    let kind = match problem.status().as_u16() {
        400 | 422 => say!(visit.language, "problem-invalid"),
        403 => say!(visit.language, "problem-forbidden"),
        404 => say!(visit.language, "problem-not-found"),
        409 => say!(visit.language, "problem-conflict"),
        429 | 503 => say!(visit.language, "problem-unavailable"),
        _ => say!(visit.language, "problem-internal"),
    };
    html! { div.alert.of-warning role="alert" { p { (kind) } (english_detail(visit, problem.detail())) } }
}

/// Folds away a text that exists only in English, on a page in another language.
pub(super) fn english_detail(visit: &Visit, text: &str) -> Markup {
    let summary = say!(visit.language, "english-detail");
    html! { details.note { summary { (summary) } p lang="en" { (text) } } }
}
