//! The pages at `/split` and `/split/group`, with their styles and scripts.

use std::sync::LazyLock;

use evenmatch_terms::{Catalog, Language};
use maud::{DOCTYPE, PreEscaped, html};

use crate::http::{self, Api, RawCall};

/// The pages' words in both languages, as a JavaScript module.
static MESSAGES_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let catalog = Catalog::new(
        include_str!("../../../assets/split/en.ftl"),
        include_str!("../../../assets/split/ko.ftl"),
    );
    let [english, korean] = [Language::English, Language::Korean].map(|it| catalog.all(it));
    format!("export default {};\n", serde_json::json!({ "en": english, "ko": korean }))
});

macro_rules! assets {
    ($api:ident, $media_type:literal, $($file:literal),+) => {
        $($api.asset(concat!("GET /assets/", $file), $media_type, include_str!(concat!("../../../assets/", $file)));)+
    };
}

pub(super) fn register(api: &mut Api) {
    api.page("GET /split", |call: RawCall| async move {
        let body = include_str!("../../../assets/split/body.html");
        Ok(http::html(page(body, "page.js", call.app.gate.is_locked())))
    });
    api.page("GET /split/group", |call: RawCall| async move {
        let body = include_str!("../../../assets/split/group.html");
        Ok(http::html(page(body, "group-page.js", call.app.gate.is_locked())))
    });
    api.asset("GET /assets/split/messages.js", "text/javascript; charset=utf-8", &MESSAGES_SCRIPT);
    assets!(api, "text/css; charset=utf-8", "base.css", "split/page.css");
    assets!(
        api,
        "text/javascript; charset=utf-8",
        "split/columns.js",
        "split/dom.js",
        "split/evening.js",
        "split/export.js",
        "split/group-page.js",
        "split/groups.js",
        "split/language.js",
        "split/options.js",
        "split/page.js",
        "split/reading.js",
        "split/roster.js",
        "split/server.js",
        "split/steps.js",
        "split/storage.js",
        "split/teams.js"
    );
}

fn page(body: &str, script: &str, needs_key: bool) -> maud::Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Fair teams · evenmatch" }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/assets/base.css";
                link rel="stylesheet" href="/assets/split/page.css";
                script type="module" src={ "/assets/split/" (script) } {}
            }
            body data-locked[needs_key] {
                noscript { "This page needs JavaScript. 이 페이지는 자바스크립트가 필요합니다." }
                (PreEscaped(include_str!("../../../assets/split/frame.html")))
                (PreEscaped(body))
            }
        }
    }
}
