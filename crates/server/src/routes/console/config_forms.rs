//! The forms that change the rules. Nothing is put in force that has not been previewed.

use axum::http::StatusCode;
use evenmatch_config::{Finding, Level};
use evenmatch_store::configs;
use evenmatch_terms::{Name, say};
use maud::{Markup, html};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::config::changes;
use super::forms::{FormOutcome, bare_form, code, confirmation, done, form, parsed, reason};
use super::frame::{Page, english_detail};
use super::labels::{Tone, pill};
use super::links::version_link;
use super::problems::{invalid, translated};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::Answer;
use crate::live_config::{Approval, Preview};

pub(super) async fn edit_form(visit: Visit) -> Answer<Page> {
    let newest = visit.app.store.read(configs::newest).await?;
    let edited = edited_source(&visit, &newest.source);
    let preview = match &edited {
        Some(source) => Some(visit.app.preview_config(source.clone(), visit.language).await?),
        None => None,
    };
    let source = edited.unwrap_or(newest.source);
    // The edit stays tied to the version that it began from, until its author is told of a newer.
    let is_outdated = parsed(&visit, "base").is_some_and(|base: u64| base != newest.version);
    let content = html! {
        input type="hidden" name="base" value=(newest.version);
        @if is_outdated {
            p.alert.of-warning { (say!(visit.language, "edit-outdated")) }
        }
        (code("source", say!(visit.language, "config"), &source, 22))
        p.note { (say!(visit.language, "edit-file-only-note")) }
        div.row { button name="step" value="preview" formnovalidate formaction={ (visit.address()) "#preview" } { (say!(visit.language, "preview")) } }
        @if let Some(preview) = &preview {
            div #preview { (consequences(&visit, preview, &source)) }
            @if preview.is_valid && !preview.difference.is_empty() {
                input type="hidden" name="previewed" value=(digest(&source));
                (reason(&visit))
                div.row { button.primary { (say!(visit.language, "put-in-force")) } }
            }
        }
    };
    Ok(Page::new(say!(visit.language, "edit-the-rules"), bare_form(&visit, content)))
}

pub(super) async fn edit(visit: Visit) -> Answer<FormOutcome> {
    let newest = visit.app.store.read(configs::newest).await?;
    let source = edited_source(&visit, &newest.source);
    let Some(source) = source.filter(|_| visit.field("step").is_none()) else {
        return Ok(FormOutcome::Redraw);
    };
    if visit.field("previewed") != Some(digest(&source)) {
        return Err(invalid(say!(visit.language, "edit-not-previewed")));
    }
    put_in_force(&visit, source).await
}

#[derive(Deserialize)]
struct OfVersion {
    version: u64,
}

pub(super) async fn restore_form(visit: Visit) -> Answer<Page> {
    let OfVersion { version } = visit.query()?;
    let source = visit.app.earlier_config(version).await?;
    let preview = visit.app.preview_config(source.clone(), visit.language).await?;
    let fields = html! {
        input type="hidden" name="base" value=(preview.base_version);
        p { (version_link(&visit, version)) }
        (consequences(&visit, &preview, &source))
    };
    let title = say!(visit.language, "restore-title");
    Ok(Page::new(title, form(&visit, say!(visit.language, "put-in-force"), fields)))
}

pub(super) async fn restore(visit: Visit) -> Answer<FormOutcome> {
    let OfVersion { version } = visit.query()?;
    let source = visit.app.earlier_config(version).await?;
    put_in_force(&visit, source).await
}

async fn put_in_force(visit: &Visit, source: String) -> Answer<FormOutcome> {
    let approval = Approval {
        signature: visit.signature()?,
        base_version: Some(parsed(visit, "base").unwrap_or(0)),
        is_confirmed: visit.field("confirm").is_some(),
    };
    match visit.app.change_config(source, approval).await {
        Err(problem) if problem.is_of_type("needs-confirmation") => {
            Err(translated(StatusCode::CONFLICT, say!(visit.language, "edit-not-confirmed")))
        }
        outcome => outcome.and_then(|_| done("config", &[])),
    }
}

/// The text that was sent, with the line breaks of the one in force. A browser sends all as CRLF.
fn edited_source(visit: &Visit, in_force: &str) -> Option<String> {
    let source = visit.field("source")?;
    Some(if in_force.contains("\r\n") { source } else { source.replace("\r\n", "\n") })
}

fn digest(source: &str) -> String {
    Sha256::digest(source).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn consequences(visit: &Visit, preview: &Preview, source: &str) -> Markup {
    let ended = preview.ended_tickets;
    let findings = html! {
        h2 { (say!(visit.language, "findings")) }
        @if preview.findings.is_empty() { p { (say!(visit.language, "findings-empty")) } }
        @for found in &preview.findings { (finding(visit, found, source)) }
    };
    html! {
        @if !preview.is_valid { (findings) }
        (changes(visit, &preview.difference, preview.notes.as_ref()))
        @if preview.is_valid { (findings) }
        @for notice in experiment_notices(visit, preview) { p.alert.of-warning { (notice) } }
        @if ended > 0 {
            p.alert.of-warning { (say!(visit.language, "preview-ended-tickets", ended)) }
        }
        @if preview.is_valid && !preview.irreversible.is_empty() {
            div.alert.of-warning {
                p { b { (say!(visit.language, "preview-irreversible")) } }
                @for change in &preview.irreversible { p { (change.in_language(visit.language).as_ref().unwrap_or(change).to_string()) } }
                (confirmation(say!(visit.language, "confirm-irreversible")))
            }
        }
    }
}

/// Experiments are tables of the config, so an edit or an earlier version can end or start one.
fn experiment_notices(visit: &Visit, preview: &Preview) -> Vec<String> {
    let book = visit.app.book();
    let changed_keys = preview.notes.iter().flat_map(|notes| &notes.unseen);
    let changed: Vec<&str> =
        changed_keys.filter_map(|key| key.strip_prefix("experiments.")).collect();
    let notice = |queue: &Name| {
        let is_about_it =
            |key: &&str| key.strip_prefix(queue.as_str()).is_some_and(|rest| rest.starts_with('.'));
        changed.iter().any(is_about_it).then(|| {
            if book.config().experiments.contains_key(queue) {
                say!(visit.language, "preview-ends-experiment", queue)
            } else {
                say!(visit.language, "preview-starts-experiment", queue)
            }
        })
    };
    book.config().queues.keys().filter_map(notice).collect()
}

fn finding(visit: &Visit, finding: &Finding, source: &str) -> Markup {
    let level = match finding.level() {
        Level::Error => pill(Tone::Bad, say!(visit.language, "level-error")),
        Level::Warning => pill(Tone::Pending, say!(visit.language, "level-warning")),
        _ => pill(Tone::Plain, say!(visit.language, "level-advice")),
    };
    let line = finding.line().map(|line| say!(visit.language, "finding-line", line));
    let in_full = |finding: &Finding| match finding.fix() {
        Some(fix) => format!("{finding} ({fix})"),
        None => finding.to_string(),
    };
    let translated = finding.in_language(visit.language).map(|finding| in_full(&finding));
    html! {
        p.finding {
            (level) " " span.note { (line.unwrap_or_default()) } " "
            @if let Some(text) = &translated {
                (text)
            } @else {
                code { (finding.path()) } " " (say!(visit.language, "finding-untranslated"))
            }
        }
        @if let Some(text) = finding.line().and_then(|line| source.lines().nth(line - 1)) {
            p.note { code { (text) } }
        }
        @if translated.is_none() { (english_detail(visit, &in_full(finding))) }
    }
}
