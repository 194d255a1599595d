//! How large anything on the board may be.

use evenmatch_terms::{Fault, MAX_MAGNITUDE, is_sane};

/// Seats in one group.
pub const SEATS: u32 = 100;
/// Applications that one group may have waiting, and likewise invitations.
pub const PENDING: usize = 100;
/// Refused and removed players whom a group remembers. One more pushes out the oldest.
pub const TURNED_AWAY: usize = 200;
/// Entries in a list of roles, languages, stats or latencies.
pub const LIST: usize = 32;
/// Characters in a title or a note.
pub const TEXT: usize = 200;
/// Bytes of text in a profile, and likewise in a group's roles and in its conditions.
pub const BYTES: usize = 2048;
/// Groups that one player may lead and still post another.
pub const POSTS_OF_A_PLAYER: usize = 5;
/// Groups that one player may be in or have applied to.
pub const GROUPS_OF_A_PLAYER: usize = 25;

pub(crate) fn check_list(key: &str, length: usize) -> Result<(), Fault> {
    if length > LIST {
        return Err(Fault::at(key, format!("holds at most {LIST} entries")));
    }
    Ok(())
}

pub(crate) fn check_text(key: &str, text: &str) -> Result<(), Fault> {
    if text.chars().count() > TEXT {
        return Err(Fault::at(key, format!("has at most {TEXT} characters")));
    }
    if text.chars().any(char::is_control) {
        return Err(Fault::at(key, "cannot hold control characters, such as a line break"));
    }
    Ok(())
}

pub(crate) fn check_bytes<'a>(texts: impl Iterator<Item = &'a str>) -> Result<(), Fault> {
    match texts.map(str::len).sum() {
        0..=BYTES => Ok(()),
        bytes => Err(Fault::new(format!("holds {bytes} bytes of text, and at most {BYTES} fit"))),
    }
}

pub(crate) fn check_number(key: &str, number: f64) -> Result<(), Fault> {
    if !is_sane(number) {
        return Err(Fault::at(key, format!("must be a finite number within ±{MAX_MAGNITUDE}")));
    }
    Ok(())
}
