//! A page that stands alone, as a file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Language, STYLE};

/// A whole HTML file, with its style inside it.
pub fn document(title: &str, body: &Markup, language: Language) -> String {
    let page = html! {
        (DOCTYPE)
        html lang=(language.code()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · evenmatch" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("document.css"))) (PreEscaped(STYLE)) }
            }
            body { p.brand { "evenmatch" } h1 { (title) } (body) }
        }
    };
    page.into_string()
}
