//! Rosters written at random, in every order, separator, suffix and form that the reader knows.

use std::panic::catch_unwind;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{good_players, roster};

const NAMES: &str = "민수|철수|다은|주은|달빛토끼|김지우|에이스|마동석|실바|탑건|Ana|Bo|Sam|Mia|Blue Fox|Otter#NA1|xX_Wren_Xx|Zoë";
const TIERS: [(&str, u32); 8] = [
    ("골2|골드2|골드 2|Gold 2|gold II|G2|골2요|골드2입니다", 1600),
    ("플3|플래3|플레 3|Plat 3|플3(전시즌 에메4)|Plat III (peak Diamond 4)", 1720),
    ("에메4|에4|Emerald 4|E4|에메랄드 4", 1840),
    ("에2|에메2", 1920),
    ("다4|다이아4|Diamond IV", 2000),
    ("실1|실버 1|Silver 1|S1", 1480),
    ("마스터|Master", 2160),
    ("1520|1520점", 1520),
];
const ROLES: [(&str, &str); 8] = [
    ("미드|미드요|mid|ㅁㄷ|미드만|mid only", " mid"),
    ("서폿만|서폿|support|서포터요", " support"),
    ("원딜러|원딜|adc", " adc"),
    ("미드/탑|미드&탑|mid/top|미드 탑|미드탑|mid or top|탑, 미드|주 미드 부 탑", " mid top"),
    (
        "정글 빼고 다|정글 제외|정글빼고|no jungle|anything but jg|정글 말고 아무데나",
        " adc mid support top",
    ),
    ("정글/서폿 빼고|정글 서폿 빼고 다 가능", " adc mid top"),
    ("올라인|상관 없음|아무데나|fill|상관없어요", ""),
    ("", ""),
];
const SEPARATORS: &str = " | | |, |/| / |\t| - |  ";
const SUFFIXES: &str = "||| ㅋㅋ|ㅋㅋㅋ| 🙂|🔥| (늦참)|(늦참)|~|!!| ^^| ㅠㅠ|.";
const CHATS: &str =
    "[NAME] [오후 9:10] TEXT|2026. 12. 30. 오후 9:12, NAME : TEXT|NAME — 오늘 오후 9:10\nTEXT";
const UNKNOWN: &str = "블라블라|아마도|싫어요|대충|뷁|blorp|maybe|hates|qq7|(아마도)";

struct Written {
    text: String,
    /// Each player as the tests describe them, their line, and the unknown word in it.
    players: Vec<(String, u64, Option<&'static str>)>,
}

/// Goes on after a failure, so that one run shows every seed that fails.
fn for_each_seed(check: fn(u64)) {
    let seeds = 0..std::env::var("EVENMATCH_CASES").map_or(150, |cases| cases.parse().unwrap());
    let failed: Vec<u64> = seeds.filter(|&seed| catch_unwind(|| check(seed)).is_err()).collect();
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}

#[test]
fn every_roster_is_read_exactly() {
    for_each_seed(|seed| {
        let Written { text, players } = write(seed, 0.0);
        let read = roster(&text);
        assert_eq!(read.problems, [], "seed {seed}:\n{text}");
        let expected: Vec<String> = players.into_iter().map(|(player, ..)| player).collect();
        assert_eq!(good_players(&read), expected, "seed {seed}:\n{text}");
    });
}

#[test]
fn with_unknown_words_a_player_is_read_exactly_or_their_line_is_named() {
    for_each_seed(|seed| {
        let Written { text, players } = write(seed, 0.3);
        let read = roster(&text);
        let mut found = good_players(&read);
        for (player, line, unknown) in players {
            let is_refused = read.problems.iter().any(|problem| problem.line == line);
            let is_noted = read.notes.iter().any(|note| note.contains(&format!(" {line} `")));
            let is_exact = found.contains(&player);
            found.retain(|found| *found != player);
            // A word beside a name cannot be told from a longer name. That changes no team.
            let is_longer_name = |found: &String| {
                let without = |word: &str| {
                    found.replace(&format!(" {word}"), "").replace(&format!("{word} "), "")
                };
                unknown.is_some_and(|word| without(word) == player)
            };
            let is_renamed = found.extract_if(.., |found| is_longer_name(found)).count() == 1;
            let is_sound = match unknown {
                None => is_exact,
                Some(_) => is_refused || is_noted && (is_exact || is_renamed),
            };
            assert!(
                is_sound,
                "seed {seed}, line {line}, {player}:\n{text}\n{found:?}\n{:?}\n{:?}",
                read.notes, read.problems
            );
        }
        assert!(found.is_empty(), "seed {seed}: {found:?} are misread:\n{text}");
    });
}

fn write(seed: u64, unknown_share: f64) -> Written {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut names: Vec<&str> = NAMES.split('|').collect();
    names.shuffle(rng);
    let chat = rng.random_bool(0.4).then(|| one_of(CHATS, rng));
    let is_numbered = chat.is_none() && rng.random_bool(0.3);
    let mut text =
        if chat.is_none() { one_of("||내전\n|Friday\n", rng).to_owned() } else { String::new() };
    let mut players = Vec::new();
    for (number, name) in (1..=6).zip(names) {
        let ((tiers, rating), (roles, accepted)) =
            (*TIERS.choose(rng).unwrap(), *ROLES.choose(rng).unwrap());
        let (tier, role) = (one_of(tiers, rng), one_of(roles, rng));
        let mut parts = vec![tier.to_owned(), role.to_owned()];
        parts.extend(chat.is_none().then(|| name.to_owned()));
        parts.retain(|part| !part.is_empty());
        parts.shuffle(rng);
        let unknown = rng.random_bool(unknown_share).then(|| one_of(UNKNOWN, rng));
        let mut separator = one_of(SEPARATORS, rng);
        let is_korean = |part: &String| part.starts_with(|letter| ('가'..='힣').contains(&letter));
        if let Some(word) = unknown {
            parts.insert(rng.random_range(0..=parts.len()), word.into());
        } else if parts.iter().all(is_korean)
            && (chat.is_some() || parts[0] == name && parts[1] == tier)
            && rng.random_bool(0.3)
        {
            separator = "";
        } else if parts[0] == name && separator == "/" && tier.len() > 2 && !tier.starts_with('1') {
            parts.insert(1, "97".into());
        }
        let mut suffix = one_of(SUFFIXES, rng);
        // What is run into a name is part of it.
        if parts.last().is_some_and(|last| last == name || Some(last.as_str()) == unknown)
            && !suffix.starts_with(' ')
        {
            suffix = "";
        }
        let entry = parts.join(separator) + suffix;
        text += &match chat {
            Some(form) => form.replace("NAME", name).replace("TEXT", &entry),
            None if is_numbered => format!("{number}. {entry}"),
            None => entry,
        };
        players.push((format!("{name}={rating}{accepted}"), text.lines().count() as u64, unknown));
        text.push('\n');
    }
    Written { text, players }
}

fn one_of(choices: &'static str, rng: &mut ChaCha8Rng) -> &'static str {
    choices.split('|').collect::<Vec<_>>().choose(rng).unwrap()
}
