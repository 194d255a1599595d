//! Teams for a terminal, with names of any width lined up.

use comfy_table::{CellAlignment, Table, presets};
use evenmatch_formats::roster::{Split, SplitAnswer, Wording};

pub(super) fn tables(answer: &SplitAnswer) -> String {
    let section = |(title, split): (Option<String>, &Split)| {
        let title = title.map(|title| format!("== {title} =="));
        title.into_iter().chain(lines(split, answer.wording())).collect::<Vec<_>>().join("\n")
    };
    answer.splits().map(section).collect::<Vec<_>>().join("\n\n")
}

fn lines(split: &Split, wording: Wording) -> Vec<String> {
    // One table for all teams, so that their columns agree.
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    let first_column = usize::from(split.lane_gaps.is_empty());
    for seat in split.teams.iter().flat_map(|team| &team.players) {
        table.add_row(&wording.seat(seat)[first_column..]);
    }
    if let Some(ratings) = table.column_mut(2 - first_column) {
        ratings.set_cell_alignment(CellAlignment::Right);
    }
    let mut rows = table.lines().map(|row| format!(" {}", row.trim_end()));
    let mut lines = Vec::new();
    for (number, team) in (1..).zip(&split.teams) {
        lines.push(wording.team(number, team));
        lines.extend(rows.by_ref().take(team.players.len()));
        lines.push(String::new());
    }
    lines.extend(wording.bench(split));
    lines.extend(wording.summary(split));
    lines.extend(wording.cautions(split).iter().map(|caution| format!("! {caution}")));
    lines
}
