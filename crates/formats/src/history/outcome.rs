//! The words for winning, losing, not playing, and playing at home.

use crate::error::quoted;
use crate::table::{flag, is_missing};
use crate::{ReadError, Row, heading_key};

pub(super) const WON: u32 = 1;
pub(super) const LOST: u32 = 2;
/// The rank of a team whose row gives none.
pub(super) const UNRANKED: u32 = u32::MAX;

/// A finishing place, or a word for one: `2`, `2nd`, `2위`, `loss`, `패`.
pub(super) fn rank(row: Row<'_>, column: usize) -> Result<Option<u32>, ReadError> {
    let text = row.text(column);
    if let Ok(place) = text.parse::<u16>() {
        return Ok(Some(place.into()));
    }
    match row.number(column) {
        Ok(None) => return Ok(None),
        Ok(Some(place)) if place >= 0.0 && place.fract() == 0.0 => return Ok(Some(place as u32)),
        Ok(Some(_)) => {}
        Err(_) => {
            let word = heading_key(text);
            let mut endings = ["st", "nd", "rd", "th", "위", "등"].into_iter();
            let ordinal = endings.find_map(|ending| word.strip_suffix(ending)?.parse().ok());
            if let Some(place) = ordinal.or(worded(&word)) {
                return Ok(Some(place));
            }
        }
    }
    let error = row.error(column, format!("{} is not a rank", quoted(text)));
    Err(error.help("write a place such as 1 or 2, or win, loss or draw"))
}

/// A cell under a heading such as `win` or `result`: a word, or 1, 0 or 0.5 for a draw.
pub(super) fn won(row: Row<'_>, column: usize) -> Result<Option<u32>, ReadError> {
    let text = row.text(column);
    if is_missing(text) {
        return Ok(None);
    }
    of_result(text).map(Some).ok_or_else(|| {
        row.error(column, format!("{} is not a win, a loss or a draw", quoted(text)))
            .help("if the column holds places, pass --column rank=HEADING")
    })
}

/// The rank that a flag, a half or a word stands for.
pub(super) fn of_result(text: &str) -> Option<u32> {
    if let Some(rank) = worded(text) {
        return Some(rank);
    }
    match flag(text) {
        Some(true) => Some(WON),
        Some(false) => Some(LOST),
        None if is_tie(text) => Some(WON),
        _ => worded(&heading_key(text)),
    }
}

/// Those who draw share the first place.
pub(super) fn worded(word: &str) -> Option<u32> {
    match word {
        "w" | "win" | "won" | "winner" | "victory" | "승" | "승리" => Some(WON),
        "l" | "loss" | "lose" | "lost" | "loser" | "defeat" | "패" | "패배" => Some(LOST),
        _ => is_draw(word).then_some(WON),
    }
}

/// Whether a cell is half a point, or a word for a draw.
pub(super) fn is_tie(text: &str) -> bool {
    matches!(text, "0.5" | "0,5" | ".5" | "0.50" | "½" | "1/2") || is_draw(&heading_key(text))
}

pub(super) fn is_draw(word: &str) -> bool {
    matches!(word, "d" | "draw" | "drawn" | "tie" | "tied" | "무" | "무승부")
}

/// Whether this stands where an opponent would, for a player who had none.
#[inline]
pub(super) fn is_bye(text: &str) -> bool {
    text.eq_ignore_ascii_case("bye") || text.eq_ignore_ascii_case("(bye)") || text == "부전승"
}

/// Whether a place says that the player started and did not finish.
pub(super) fn is_unfinished(text: &str) -> bool {
    const WORDS: &str = "dnf dq dsq ret retired disqualified 실격 기권 리타이어";
    let word = heading_key(text);
    WORDS.split(' ').any(|known| known == word)
}

/// Whether a result or a status says that there is no result.
pub(super) fn is_unplayed(text: &str) -> bool {
    const WORDS: &str = "v vs tbd tba pp ppd pending scheduled upcoming notplayed unplayed \
        notstarted postponed cancelled canceled abandoned void noresult nocontest nc live \
        inprogress ongoing 예정 미정 취소 연기";
    let word = heading_key(text);
    let is_mark = !text.is_empty() && text.chars().all(|letter| "*?-–:_ ".contains(letter));
    is_mark || WORDS.split(' ').any(|known| known == word)
}

pub(super) fn is_home(row: Row<'_>, column: usize) -> Result<Option<bool>, ReadError> {
    row.flag(column).or_else(|error| match heading_key(row.text(column)).as_str() {
        "home" | "h" | "홈" => Ok(Some(true)),
        "away" | "a" | "neutral" | "원정" | "중립" => Ok(Some(false)),
        _ => Err(error),
    })
}
