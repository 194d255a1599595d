//! Finds the senders and their messages in a chat, as KakaoTalk, Discord and WhatsApp copy it.

use super::list::Text;

/// The words of a message's time, beside its digits.
const TIME_WORDS: &str = "am pm a p m at today yesterday 오전 오후 오늘 어제 년 월 일 \
    월요일 화요일 수요일 목요일 금요일 토요일 일요일 monday tuesday wednesday thursday friday saturday sunday \
    january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec";
const LONGEST_TIME: usize = 80;

#[derive(Clone, Debug)]
pub(super) struct ChatMessage {
    /// `None` for what stands above the first message.
    pub(super) sender: Option<String>,
    pub(super) texts: Vec<Text>,
}

/// `None` if the lines are not a chat.
pub(super) fn messages(lines: &[Text]) -> Option<Vec<ChatMessage>> {
    let mut messages = vec![ChatMessage { sender: None, texts: Vec::new() }];
    let mut lines = lines.iter().peekable();
    while let Some(Text { number, text }) = lines.next() {
        let last = messages.last_mut()?;
        // Discord may put the sender, the dash and the time on lines of their own.
        let is_broken_heading = text.strip_prefix('—').is_some_and(|rest| {
            is_time(rest) || rest.is_empty() && lines.next_if(|next| is_time(&next.text)).is_some()
        });
        let (sender, body) = match heading(text) {
            _ if is_broken_heading => (last.texts.pop().map(|above| above.text), ""),
            Some((sender, body)) => (Some(sender.trim().to_owned()), body),
            None if is_date(text) => continue,
            None => (
                None,
                bracketed(text)
                    .filter(|(time, _)| is_time(time))
                    .map_or(text.as_str(), |(_, body)| body),
            ),
        };
        messages
            .extend(sender.map(|sender| ChatMessage { sender: Some(sender), texts: Vec::new() }));
        let text = body.trim().to_owned();
        messages
            .last_mut()?
            .texts
            .extend((!text.is_empty()).then_some(Text { number: *number, text }));
    }
    (messages.len() > 1).then_some(messages)
}

/// The sender, and the first line of their message.
fn heading(line: &str) -> Option<(&str, &str)> {
    let with_sender = |rest| {
        str::split_once(rest, " : ")
            .or_else(|| str::split_once(rest, ": "))
            .or_else(|| Some((str::strip_suffix(rest, ':')?, "")))
    };
    // `[민수] [오후 9:10] …`, where the name may hold brackets too.
    let kakao_desktop = || {
        let rest = line.strip_prefix('[')?;
        rest.match_indices(']').take(4).find_map(|(at, _)| {
            let (time, body) = bracketed(rest[at + 1..].trim_start())?;
            is_time(time).then_some((&rest[..at], body))
        })
    };
    // `[9:10 PM] Ana: …`
    let compact = || with_sender(bracketed(line).filter(|(time, _)| is_time(time))?.1);
    // `2026. 12. 30. 오후 9:12, 민수 : …`, `12/30/26, 21:12 - Ana: …` or `2026-12-30 21:12:00,"민수","…"`
    let exported = || {
        let ends =
            line.char_indices().take(LONGEST_TIME).filter(|(_, sign)| matches!(sign, ',' | '-'));
        let rest = &line[ends.filter(|(at, _)| is_time(&line[..*at])).last()?.0 + 1..];
        match rest.strip_prefix('"') {
            Some(cells) => cells
                .split_once("\",\"")
                .filter(|(_, body)| !body.contains("\","))
                .map(|(sender, body)| (sender, body.trim_end_matches('"'))),
            None => with_sender(rest).filter(|_| rest.starts_with(' ')),
        }
    };
    // `민수 — 오늘 오후 9:10`
    let discord = || {
        let (sender, time) = line.rsplit_once('—').or_else(|| line.rsplit_once(" - "))?;
        (is_time(time) || is_date(time)).then_some((sender, ""))
    };
    let heading = kakao_desktop().or_else(compact).or_else(exported).or_else(discord);
    heading.filter(|(sender, _)| !sender.trim().is_empty())
}

pub(super) fn bracketed(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('[')?.split_once(']')
}

/// A time of day, perhaps with its date.
pub(super) fn is_time(text: &str) -> bool {
    let is_clock =
        |bytes: &[u8]| bytes[1] == b':' && [0, 2, 3].iter().all(|at| bytes[*at].is_ascii_digit());
    has_only_time_words(text) && text.as_bytes().windows(4).any(is_clock)
}

/// A day with its year, as chats put between their days.
fn is_date(text: &str) -> bool {
    let text = text.trim_matches(['-', ' ']);
    let numbers =
        || text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
    has_only_time_words(text)
        && numbers().any(|digits| digits.len() == 4 && digits.starts_with("20"))
        && numbers().count() >= 2
}

fn has_only_time_words(text: &str) -> bool {
    let mut words =
        text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    text.len() <= LONGEST_TIME
        && words.all(|word| TIME_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
}
