//! Any text in place of a rating is refused or is a sane rating, in every game and letter case.

#![no_main]

use evenmatch_formats::roster::{Hooks, Roster, RosterEntry, Skill, SplitOptions};
use evenmatch_terms::{Points, is_sane};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for game in ["lol", "overwatch", "valorant"] {
        let read = rating(text, game);
        assert!(read.is_none_or(is_sane));
        assert_eq!(read, rating(&text.to_ascii_uppercase(), game));
    }
});

fn rating(text: &str, game: &str) -> Option<Points> {
    let mut options = SplitOptions::default();
    options.game = Some(game.into());
    let mut entries = vec![RosterEntry::named("typed"), RosterEntry::named("other")];
    entries[0].rating = Some(Skill::Text(text.into()));
    entries[1].rating = Some(Skill::Number(1500.0));
    let roster = Roster::of(entries, options).expect("the game is a built-in one");
    let answer = roster.split(Hooks::default()).ok()?;
    let mut seats = answer.split.teams.iter().flat_map(|team| &team.players);
    Some(seats.find(|seat| seat.name == "typed").expect("both players are seated").rating)
}
