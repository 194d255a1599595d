//! Any paste or file is refused or read, and everyone who is read ends up in a team or on the bench.

#![no_main]

use evenmatch_formats::roster::{Hooks, Roster, SplitOptions};
use evenmatch_formats::{Source, TableOptions};
use evenmatch_terms::Span;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = SplitOptions::default();
    (options.skip_bad, options.time) = (true, Span::from_millis(2));
    let source = Source::bytes("roster", bytes);
    let Ok(roster) = Roster::read(&source, &TableOptions::default(), options) else { return };
    let Ok(answer) = roster.split(Hooks::default()) else { return };

    let seats = answer.split.teams.iter().flat_map(|team| &team.players);
    let mut placed: Vec<_> =
        seats.map(|seat| seat.name.clone()).chain(answer.split.bench).collect();
    let mut read = roster.names();
    placed.sort();
    read.sort();
    assert_eq!(placed, read);
    assert_eq!(read.len(), roster.players.len());
    assert!(answer.split.gap.is_finite());
});
