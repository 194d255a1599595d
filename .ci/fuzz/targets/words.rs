//! Any file of a user's own tiers and roles is refused, or gives sane ratings.

#![no_main]

use evenmatch_formats::roster::{Hooks, Roster, SplitOptions};
use evenmatch_terms::is_sane;

const PASTE: &str = "ana gold 2\nbo 나무1 keeper\ncy stone\ndi 1500";

libfuzzer_sys::fuzz_target!(|words: &str| {
    let mut options = SplitOptions::default();
    (options.words, options.skip_bad) = (Some(words.into()), true);
    let Ok(roster) = Roster::paste(PASTE, options) else { return };
    let Ok(answer) = roster.split(Hooks::default()) else { return };
    let mut seats = answer.split.teams.iter().flat_map(|team| &team.players);
    assert!(seats.all(|seat| is_sane(seat.rating)));
});
