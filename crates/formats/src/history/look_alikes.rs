//! Names that were probably meant for one player.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use crate::error::listed;

/// A note on names that differ only in letter case, width, spacing or style of punctuation.
///
/// They stay different players, since a game's ids are exact. But in a sheet that people typed, they
/// are mostly slips.
///
/// ```
/// let note = evenmatch_formats::look_alikes(["ana", "bo", "Ana"].into_iter());
/// assert!(note.unwrap().contains("count as different players: `Ana`, `ana`"));
/// ```
pub fn look_alikes<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    const MOST_NAMED: usize = 5;
    // Most ids are plain already, and so need no key of their own.
    let mut by_key: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for name in names.clone().filter(|name| !is_plain(name)) {
        by_key.entry(plain(name)).or_default().insert(name);
    }
    for name in names.filter(|name| is_plain(name)) {
        if let Some(spellings) = by_key.get_mut(name) {
            spellings.insert(name);
        }
    }
    let mut groups = by_key.into_values().filter(|spellings| spellings.len() > 1);
    let mut named: Vec<String> = groups.by_ref().take(MOST_NAMED).map(listed).collect();
    named.extend(
        Some(groups.count()).filter(|more| *more > 0).map(|more| format!("and {more} more")),
    );
    (!named.is_empty()).then(|| {
        let named = named.join("; ");
        format!(
            "these names look alike, but count as different players: {named} (--merge-alike makes them one)"
        )
    })
}

fn is_plain(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

/// What names that look alike have in common.
pub(super) fn plain(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).filter_map(plain_letter).collect()
}

/// Whether two names have the same [`plain`] form.
pub(super) fn look_alike(a: &str, b: &str) -> bool {
    fn letters(ascii: &str) -> impl Iterator<Item = char> {
        ascii.chars().filter_map(|letter| plain_letter(letter.to_ascii_lowercase()))
    }
    if a.is_ascii() && b.is_ascii() { letters(a).eq(letters(b)) } else { plain(a) == plain(b) }
}

fn plain_letter(letter: char) -> Option<char> {
    match letter {
        '‐'..='―' => Some('-'),
        ' ' | '.' | '*' | '\'' | '"' | '`' | '‘'..='‟' => None,
        letter => Some(letter),
    }
}
