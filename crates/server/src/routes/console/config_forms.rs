//! The forms that change the rules. Nothing is put in force that has not been previewed.

use axum::http::StatusCode;
use evenmatch_config::{Finding, Level};
use evenmatch_store::configs;
use maud::{Markup, html};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::config::changes;
use super::forms::{Next, bare_form, code, confirmation, done, form, parsed, reason};
use super::frame::Page;
use super::parts::{Tone, pill, version_link};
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
    let is_overtaken = parsed(&visit, "base").is_some_and(|base: u64| base != newest.version);
    let content = html! {
        input type="hidden" name="base" value=(newest.version);
        @if is_overtaken {
            p.alert.of-warning { (visit.say("The rules changed while you were editing. Your text would undo that change: read the difference again.", "편집하는 동안 규칙이 바뀌었습니다. 이대로 적용하면 그 변경이 취소되니 변경 내용을 다시 확인하세요.")) }
        }
        (code("source", visit.say("Config", "설정"), &source, 22))
        p.note { (visit.say("Keys that name an outside address, a secret or a file can be changed only in the config file.", "외부 주소, 비밀 값, 파일을 가리키는 키는 설정 파일에서만 바꿀 수 있습니다.")) }
        div.row { button name="step" value="preview" formnovalidate formaction={ (visit.address()) "#preview" } { (visit.say("Preview", "미리 보기")) } }
        @if let Some(preview) = &preview {
            div #preview { (consequences(&visit, preview)) }
            @if preview.is_valid && !preview.difference.is_empty() {
                input type="hidden" name="previewed" value=(digest(&source));
                (reason(&visit))
                div.row { button.primary { (visit.say("Put in force", "적용")) } }
            }
        }
    };
    Ok(Page::new(visit.say("Edit the rules", "규칙 편집"), bare_form(&visit, content)))
}

pub(super) async fn edit(visit: Visit) -> Answer<Next> {
    let newest = visit.app.store.read(configs::newest).await?;
    let source = edited_source(&visit, &newest.source);
    let Some(source) = source.filter(|_| visit.typed("step").is_none()) else {
        return Ok(Next::Redraw);
    };
    if visit.typed("previewed") != Some(digest(&source)) {
        return Err(visit.refusal(
            "The text has changed since its preview. Read the new preview, and then put it in force.",
            "미리 본 뒤에 내용이 바뀌었습니다. 새 미리 보기를 확인한 다음 적용하세요.",
        ));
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
    let preview = visit.app.preview_config(source, visit.language).await?;
    let fields = html! {
        input type="hidden" name="base" value=(preview.base_version);
        p { (version_link(&visit, version)) }
        (consequences(&visit, &preview))
    };
    let title = visit.say("Go back to a version", "이전 버전으로 되돌리기");
    Ok(Page::new(title, form(&visit, visit.say("Put in force", "적용"), fields)))
}

pub(super) async fn restore(visit: Visit) -> Answer<Next> {
    let OfVersion { version } = visit.query()?;
    let source = visit.app.earlier_config(version).await?;
    put_in_force(&visit, source).await
}

async fn put_in_force(visit: &Visit, source: String) -> Answer<Next> {
    let approval = Approval {
        signature: visit.signature()?,
        base_version: Some(parsed(visit, "base").unwrap_or(0)),
        is_confirmed: visit.typed("confirm").is_some(),
    };
    match visit.app.change_config(source, approval).await {
        Err(problem) if problem.is_of_type("needs-confirmation") => Err(visit.problem(
            StatusCode::CONFLICT,
            "Part of this cannot be undone. Tick the box to confirm.",
            "되돌릴 수 없는 변경이 있습니다. 확인란을 선택하세요.",
        )),
        outcome => outcome.and_then(|_| done("config", &[])),
    }
}

/// The text that was sent, with the line breaks of the one in force. A browser sends all as CRLF.
fn edited_source(visit: &Visit, in_force: &str) -> Option<String> {
    let source = visit.typed("source")?;
    Some(if in_force.contains("\r\n") { source } else { source.replace("\r\n", "\n") })
}

fn digest(source: &str) -> String {
    Sha256::digest(source).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn consequences(visit: &Visit, preview: &Preview) -> Markup {
    let ended = preview.ended_tickets;
    let findings = html! {
        h2 { (visit.say("Findings", "검사 결과")) }
        @if preview.findings.is_empty() { p { (visit.say("The check finds nothing.", "검사에서 발견된 문제가 없습니다.")) } }
        @for found in &preview.findings { (finding(visit, found)) }
    };
    html! {
        @if !preview.is_valid { (findings) }
        (changes(visit, &preview.difference, preview.notes.as_ref()))
        @if preview.is_valid { (findings) }
        @if ended > 0 {
            p.alert.of-warning { (visit.language.pick(
                format!("Waiting tickets that no longer fit, and would end: {ended}."),
                format!("새 규칙에 맞지 않아 종료되는 대기 티켓: {ended}개."),
            )) }
        }
        @if preview.is_valid && !preview.irreversible.is_empty() {
            div.alert.of-warning {
                p { b { (visit.say("Going back would not undo this:", "이전 버전으로 돌아가도 되돌릴 수 없습니다:")) } }
                @for change in &preview.irreversible { p { (irreversible(visit, change)) } }
                (confirmation(visit.say("I know that this cannot be undone.", "되돌릴 수 없음을 확인했습니다.")))
            }
        }
    }
}

fn finding(visit: &Visit, finding: &Finding) -> Markup {
    let level = match finding.level() {
        Level::Error => pill(Tone::Bad, visit.say("error", "오류")),
        Level::Warning => pill(Tone::Pending, visit.say("warning", "경고")),
        _ => pill(Tone::Plain, visit.say("advice", "참고")),
    };
    let line =
        finding.line().map(|line| visit.language.pick(format!("line {line}"), format!("{line}행")));
    html! {
        p.finding {
            (level) " " span.note { (line.unwrap_or_default()) } " "
            span lang="en" { (finding.to_string()) @if let Some(fix) = finding.fix() { " (" (fix) ")" } }
        }
    }
}

/// A change is given as its key, a colon and its cause in English.
fn irreversible(visit: &Visit, change: &str) -> String {
    let path = change.rsplit_once(": ").map_or(change, |(path, _)| path);
    let cause = match path.rsplit('.').next() {
        Some("retention") => "보관 기간이 지난 티켓, 매치, 이벤트가 삭제됩니다",
        Some("model") => "저장된 모든 결과의 레이팅을 다시 계산합니다",
        Some("tiers") => "플레이어의 티어를 새 기준으로 다시 산정합니다",
        Some("season") => "이 변경으로 끝난 시즌은 다시 열 수 없습니다",
        _ => return change.into(),
    };
    visit.language.pick(change.into(), format!("{path}: {cause}"))
}
