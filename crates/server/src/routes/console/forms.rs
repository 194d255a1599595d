//! What every admin's form shares: who may send it, its fields, and where it leads.

use std::str::FromStr;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use evenmatch_store::ladders::Signature;
use evenmatch_terms::say;
use maud::{Markup, html};

use super::links::address;
use super::problems::{invalid, translated};
use super::translations::MESSAGES;
use super::visit::{DONE, Visit};
use crate::http::Answer;

const TOKEN: &str = "token";

/// What follows a form that was not refused.
pub(super) enum FormOutcome {
    /// The same form again, as for a preview.
    Redraw,
    Send(Response),
}

/// Leads on to a page, which says that it is done.
pub(super) fn done(page: &str, query: &[(&str, &str)]) -> Answer<FormOutcome> {
    let address = address(page, &[query, &[(DONE, "1")]].concat());
    Ok(FormOutcome::Send(Redirect::to(&address).into_response()))
}

/// Refuses all but an admin, and a form that none of our pages made. The server's guard has already
/// refused another site's `Origin`. The token holds where a proxy drops that header.
pub(super) fn authorize(visit: &Visit, is_sent: bool) -> Answer<()> {
    let Some(admin) = visit.visitor.as_ref().filter(|_| visit.is_admin()) else {
        return Err(translated(StatusCode::FORBIDDEN, say!(visit.language, "needs-admin")));
    };
    if is_sent && !visit.app.gate.is_form_token(admin, &visit.field(TOKEN).unwrap_or_default()) {
        return Err(translated(StatusCode::FORBIDDEN, say!(visit.language, "form-token-wrong")));
    }
    Ok(())
}

/// A form of these fields, a reason and one button.
pub(super) fn form(visit: &Visit, button: &str, fields: Markup) -> Markup {
    bare_form(visit, html! { (fields) (reason(visit)) div.row { button.primary { (button) } } })
}

pub(super) fn bare_form(visit: &Visit, content: Markup) -> Markup {
    let token = visit.visitor.as_ref().map(|visitor| visit.app.gate.form_token(visitor));
    html! {
        form.panel.form method="post" action=(visit.address()) {
            input type="hidden" name=(TOKEN) value=[token];
            (content)
        }
    }
}

pub(super) fn reason(visit: &Visit) -> Markup {
    html! {
        label {
            (say!(visit.language, "reason-field"))
            input name="reason" value=[visit.field("reason")] maxlength=(Signature::LONGEST_REASON) autocomplete="off" required;
        }
    }
}

/// A line of text. It holds `default` until something is typed.
pub(super) fn text(visit: &Visit, name: &str, label: &str, default: &str) -> Markup {
    let value = visit.field(name).unwrap_or_else(|| default.into());
    html! { label { (label) input name=(name) value=(value) autocomplete="off" autocapitalize="none"; } }
}

/// Several lines of code.
pub(super) fn code(name: &str, label: &str, text: &str, rows: usize) -> Markup {
    // A browser drops the first line break of a text area.
    html! { label { (label) textarea name=(name) rows=(rows) spellcheck="false" autocapitalize="none" { "\n" (text) } } }
}

/// One of several values, each given with its label. `default` is chosen until another is.
pub(super) fn choice<'a>(
    visit: &Visit,
    (name, legend): (&str, &str),
    default: Option<&str>,
    options: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Markup {
    let typed = visit.field(name);
    let chosen = typed.as_deref().or(default);
    html! {
        fieldset {
            legend { (legend) }
            @for (value, label) in options {
                label.option { input type="radio" name=(name) value=(value) checked[chosen == Some(value)] required; span { (label) } }
            }
        }
    }
}

/// A box that must be ticked.
pub(super) fn confirmation(label: &str) -> Markup {
    html! { label.option { input type="checkbox" name="confirm" required; span { (label) } } }
}

/// What a field holds, if it is filled in and can be read.
pub(super) fn parsed<T: FromStr>(visit: &Visit, name: &str) -> Option<T> {
    visit.trimmed_field(name)?.parse().ok()
}

/// The value of a [`choice`].
pub(super) fn chosen(visit: &Visit, name: &str) -> Answer<String> {
    visit.field(name).ok_or_else(|| no_choice(visit))
}

pub(super) fn no_choice(visit: &Visit) -> crate::http::Problem {
    invalid(say!(visit.language, "no-choice"))
}
