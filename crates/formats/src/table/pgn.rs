//! Chess games in Portable Game Notation. A game's tags are its cells, and its moves are passed over.

use super::objects::Object;
use crate::{Lines, ReadError};

const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
/// The tags that say who played, when, and how it ended.
const KEPT: [&str; 7] = ["White", "Black", "Result", "Date", "Time", "UTCDate", "UTCTime"];

pub(super) fn starts_with_tag(line: &str) -> bool {
    tag(line).is_some()
}

/// A game is read down to the empty line after its tags, or else to the result after its moves.
pub(super) fn next_game(lines: &mut Lines) -> Result<Option<Object>, ReadError> {
    let (mut game, mut in_comment) = (Object::default(), false);
    loop {
        let number = lines.number() + 1;
        let Some(mut rest) = lines.next_line()?.map(str::trim) else { break };
        let is_blank = rest.is_empty();
        let has = |game: &Object, name: &str| game.cells.iter().any(|(known, _)| known == name);
        while !in_comment && let Some((name, value, after)) = tag(rest) {
            rest = after.trim_start();
            if game.line == 0 {
                game.line = number;
            }
            if has(&game, name) {
                let cause = format!("the game above has no end, so it has two `{name}` tags");
                return Err(lines.error(cause).help("put its result after its moves"));
            }
            if KEPT.contains(&name) {
                game.cells.push((name.into(), value));
            }
        }
        let is_over = match last_word(rest, &mut in_comment) {
            Some(word) if RESULTS.contains(&word) => {
                if !has(&game, "Result") {
                    game.cells.push(("Result".into(), word.into()));
                }
                true
            }
            _ => false,
        };
        let is_whole = KEPT[..3].iter().all(|name| has(&game, name));
        if game.line > 0 && (is_over || (is_whole && !in_comment && is_blank)) {
            break;
        }
        if game.line == 0 {
            game.cells.clear();
        }
    }
    Ok((game.line > 0).then(|| with_one_date(game)))
}

/// `[White "Ash, Pat"]` as its name and value, and what follows it.
fn tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = text.strip_prefix('[')?.split_once(' ')?;
    let quoted = rest.trim_start().strip_prefix('"')?;
    let is_name = !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    let (value, after) = quoted.split_once("\"]").filter(|_| is_name)?;
    Some((name, value.replace("\\\"", "\"").replace("\\\\", "\\"), after))
}

/// The last word of a line of moves, outside its comments.
fn last_word<'a>(mut rest: &'a str, in_comment: &mut bool) -> Option<&'a str> {
    let mut last = None;
    loop {
        if *in_comment {
            let Some((_, after)) = rest.split_once('}') else { return last };
            (rest, *in_comment) = (after, false);
        }
        let end = rest.find(['{', ';']).unwrap_or(rest.len());
        last = rest[..end].split_whitespace().next_back().or(last);
        let Some(after) = rest[end..].strip_prefix('{') else { return last };
        (rest, *in_comment) = (after, true);
    }
}

/// Leaves `Date` and `Time`, in UTC if the game has that. An unknown month or day is the first.
fn with_one_date(mut game: Object) -> Object {
    let mut take = |name: &str| {
        let at = game.cells.iter().position(|(known, _)| known == name)?;
        Some(game.cells.swap_remove(at).1).filter(|value| !value.starts_with('?'))
    };
    let (utc, local) = ((take("UTCDate"), take("UTCTime")), (take("Date"), take("Time")));
    let (date, time) = if utc.0.is_some() { utc } else { local };
    if let Some(date) = date {
        game.cells.push(("Date".into(), date.replace("??", "01")));
        game.cells.extend(time.map(|time| ("Time".into(), time)));
    }
    game
}
