//! Files as people save them.

mod cells;
mod encodings;
mod flexmatch;
mod kinds;
mod layouts;
mod order;
mod reported;
mod shapes;
mod workbooks;

use evenmatch_formats::{History, HistoryOptions, ReadError, Source};
use evenmatch_terms::PlayedMatch;

const CLEAN: &str = "\
match,time,team,player,rank,score
1,2026-03-01,1,감자,1,12.5
1,2026-03-01,2,호랑이,2,3
2,2026-03-14,1,호랑이,1,1500.25
2,2026-03-14,2,cy,1,1500.25
";

fn source(bytes: impl Into<Vec<u8>>) -> Source {
    Source::bytes("h.csv", bytes)
}

/// The matches, which must be the same streamed as loaded.
fn read_with(source: &Source, options: &HistoryOptions) -> Result<Vec<PlayedMatch>, ReadError> {
    let keep = |all: &mut Vec<_>, played: &PlayedMatch| {
        all.push(played.clone());
        Ok(())
    };
    let streamed = History::open(source, options)?.fold(|| Ok(Vec::new()), keep);
    assert_eq!(streamed, History::open(source, options)?.load());
    streamed
}

#[track_caller]
fn read(bytes: impl Into<Vec<u8>>) -> Vec<PlayedMatch> {
    read_with(&source(bytes), &HistoryOptions::default()).expect("the history is sound")
}

#[track_caller]
fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    read_with(&source(bytes), &HistoryOptions::default())
        .expect_err("the history has a fault")
        .to_string()
}

fn notes(source: &Source, options: &HistoryOptions) -> Vec<String> {
    let mut history = History::open(source, options).expect("the header is sound");
    history.load().expect("the rows are sound");
    history.notes()
}

/// A match as `1:ana+bo 2:cy`: each team's rank and players.
fn told(played: &PlayedMatch) -> String {
    let teams = played.result.teams.iter().map(|team| {
        let players: Vec<&str> = team.players.iter().map(|player| player.id.as_str()).collect();
        format!("{}:{}", team.rank, players.join("+"))
    });
    teams.collect::<Vec<_>>().join(" ")
}
