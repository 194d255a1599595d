//! What surrounds every page.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use evenmatch_telemetry::view::Language;
use maud::{DOCTYPE, Markup, html};

use super::menu::{Section, menu};
use super::visit::{LANGUAGE_COOKIE, TRANSLATED, Visit};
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
                StatusCode::NOT_FOUND => visit.say("Not found", "찾을 수 없습니다"),
                StatusCode::FORBIDDEN => visit.say("Not allowed", "권한이 없습니다"),
                _ => visit.say("This page cannot be shown", "페이지를 표시할 수 없습니다"),
            };
            Page::new(title, html! {}).with_problem(problem)
        });
        let mut response = http::html(self.document(&page));
        *response.status_mut() = page.problem.as_ref().map_or(StatusCode::OK, Problem::status);
        let cookie = visit.chosen().map(|language| {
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
                            p.alert #done role="status" { (visit.say("Done.", "처리했습니다.")) }
                        }
                        @if let Some(problem) = &page.problem { (explain(visit, problem)) }
                        @if page.is_live {
                            p.alert.of-warning.floating #stale hidden {
                                (visit.say("The server is not answering. These figures are old.", "서버가 응답하지 않습니다. 화면의 수치는 이전 값입니다."))
                            }
                            p.alert.of-notice.floating #held hidden {
                                (visit.say("Refreshing waits while text is selected.", "텍스트를 선택한 동안에는 새로 고치지 않습니다."))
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
        400 | 422 => "입력한 값이 올바르지 않습니다.",
        403 => "이 작업을 할 권한이 없습니다.",
        404 => "요청한 항목이 없거나 더 이상 보관되어 있지 않습니다.",
        409 => "현재 상태에서는 처리할 수 없습니다. 그사이 바뀐 내용이 있는지 확인하세요.",
        429 | 503 => "서버가 지금은 처리할 수 없습니다. 잠시 후 다시 시도하세요.",
        _ => "서버에서 오류가 발생했습니다. 원인은 서버 로그에 있습니다.",
    };
    html! {
        div.alert.of-warning role="alert" {
            p { (kind) }
            details.note { summary { "기술 정보(영문)" } p lang="en" { (problem.detail()) } }
        }
    }
}
