//! What surrounds every page.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use evenmatch_telemetry::view::Language;
use maud::{DOCTYPE, Markup, html};

use super::menu::{Section, menu};
use super::visit::LANGUAGE_COOKIE;
use crate::http::{self, Answer};

const A_YEAR_SECS: u32 = 365 * 86_400;

pub(super) struct Page {
    title: String,
    /// Choices and forms. They stay as they are while the body refreshes.
    controls: Markup,
    body: Markup,
    is_live: bool,
}

pub(super) struct Frame {
    /// `None` before the login, when there is no menu.
    pub(super) section: Option<Section>,
    pub(super) language: Language,
    pub(super) remembers_language: bool,
    pub(super) address: String,
    pub(super) has_login: bool,
}

impl Page {
    pub(super) fn new(title: impl Into<String>, body: Markup) -> Self {
        Self { title: title.into(), controls: html! {}, body, is_live: false }
    }

    pub(super) fn with_controls(self, controls: Markup) -> Self {
        Self { controls, ..self }
    }

    /// Has the browser fetch the body again every few seconds.
    pub(super) fn live(self) -> Self {
        Self { is_live: true, ..self }
    }
}

impl Frame {
    pub(super) fn around(&self, page: Answer<Page>) -> Response {
        let status = page.as_ref().map_or_else(|problem| problem.status(), |_| StatusCode::OK);
        let page = page.unwrap_or_else(|problem| {
            let title = match status {
                StatusCode::NOT_FOUND => self.language.pick("Not found", "찾을 수 없습니다"),
                _ => self.language.pick("This page cannot be shown", "페이지를 표시할 수 없습니다"),
            };
            Page::new(title, html! { p.alert.of-warning lang="en" { (problem.detail()) } })
        });
        let mut response = http::html(self.document(&page));
        *response.status_mut() = status;
        let code = self.language.code();
        let cookie =
            format!("{LANGUAGE_COOKIE}={code}; Path=/console; Max-Age={A_YEAR_SECS}; SameSite=Lax");
        if let Some(cookie) = HeaderValue::try_from(cookie).ok().filter(|_| self.remembers_language)
        {
            response.headers_mut().append(header::SET_COOKIE, cookie);
        }
        response
    }

    fn document(&self, page: &Page) -> Markup {
        html! {
            (DOCTYPE)
            html lang=(self.language.code()) {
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
                    (menu(self))
                    main {
                        div.heading { h1 { (page.title) } (page.controls) }
                        p.alert.of-notice #stale hidden {
                            (self.language.pick("The server is not answering. These figures are old.", "서버가 응답하지 않습니다. 아래 수치는 이전 값입니다."))
                        }
                        div #body data-live[page.is_live] { (page.body) }
                    }
                }
            }
        }
    }
}
