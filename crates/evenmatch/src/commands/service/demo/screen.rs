//! What the demo shows: a view that is redrawn on a terminal, and plain lines elsewhere.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use console::{Term, style, truncate_str};
use serde_json::Value;

use super::api::Api;
use super::crowd::QUEUES;
use super::scoreboard::Scoreboard;
use crate::failure::Outcome;
use crate::output;

const HEADINGS: [&str; 8] =
    ["queue", ">waiting", ">playing", ">played", ">wait", ">gap", ">fit", "leader"];
const LEGEND: &str = "gap: points between teams; fit: correlation of ratings with hidden skill";
const REDRAW: Duration = Duration::from_secs(1);
/// Where lines cannot be redrawn, the table is printed with every so many rounds of news.
const ROUNDS_BETWEEN_TABLES: u64 = 10;
const FLAGS_IN_VIEW: usize = 3;
const NEWS_IN_VIEW: usize = 12;

pub(super) struct Screen {
    terminal: Option<Term>,
    /// The lines of the last view, which the next replaces.
    height: usize,
    news: VecDeque<String>,
    flags_shown: usize,
    rounds: u64,
    next_round: Instant,
}

impl Screen {
    pub(super) fn open(url: &str) -> Outcome<Self> {
        output::print(format_args!(
            "Bots of hidden skill queue, play and report through the HTTP API. Ctrl-C stops.\n\
             Console: {}\n\
             API:     {url}/openapi.json\n\
             The console has a stuck queue, smurfs, a dispute and an experiment to deal with.\n",
            style(format!("{url}/console")).bold(),
        ))?;
        let terminal = Some(Term::buffered_stdout())
            .filter(|terminal| terminal.is_term() && !console::is_dumb());
        let (news, next_round) = (VecDeque::new(), Instant::now());
        Ok(Self { terminal, height: 0, news, flags_shown: 0, rounds: 0, next_round })
    }

    pub(super) fn update(&mut self, api: &Api, scoreboard: &mut Scoreboard) -> Outcome {
        if Instant::now() < self.next_round {
            return Ok(());
        }
        (self.next_round, self.rounds) = (Instant::now() + REDRAW, self.rounds + 1);
        self.show(api, scoreboard, self.rounds.is_multiple_of(ROUNDS_BETWEEN_TABLES))
    }

    pub(super) fn close(mut self, api: &Api, scoreboard: &mut Scoreboard) -> Outcome {
        let has_fresh_table = self.rounds > 0 && self.rounds.is_multiple_of(ROUNDS_BETWEEN_TABLES);
        self.show(api, scoreboard, !has_fresh_table)?;
        output::note(
            "To run it for your own game: evenmatch init, then evenmatch serve --config FILE",
        );
        Ok(())
    }

    fn show(&mut self, api: &Api, scoreboard: &mut Scoreboard, with_table: bool) -> Outcome {
        let news = std::mem::take(&mut scoreboard.news).into_values();
        if let Some(terminal) = self.terminal.clone() {
            self.news.extend(news);
            self.news.drain(..self.news.len().saturating_sub(NEWS_IN_VIEW));
            return self.redraw(&terminal, &table(api, scoreboard)?, &scoreboard.flags);
        }
        let shown = std::mem::replace(&mut self.flags_shown, scoreboard.flags.len());
        scoreboard.flags[shown..].iter().cloned().chain(news).try_for_each(output::print)?;
        if with_table {
            output::print(format_args!("\n{}\n {LEGEND}\n", table(api, scoreboard)?))?;
        }
        Ok(())
    }

    fn redraw(&mut self, terminal: &Term, table: &str, flags: &[String]) -> Outcome {
        /// The greeting above the view, and the cursor's line below it.
        const OTHER_LINES: usize = 7;
        let (rows, columns) = terminal.size();
        let room = usize::from(rows).saturating_sub(OTHER_LINES);
        let mut lines: Vec<String> = table.lines().map(str::to_owned).collect();
        lines.extend([format!(" {}", style(LEGEND).dim()), String::new()]);
        let flags = flags.iter().rev().take(FLAGS_IN_VIEW);
        lines.extend(flags.map(|flag| format!(" {}", style(flag).yellow())));
        let too_many = (lines.len() + self.news.len()).saturating_sub(room);
        lines.extend(self.news.iter().skip(too_many).map(|line| format!(" {line}")));
        lines.truncate(room);

        terminal.clear_line()?;
        terminal.clear_last_lines(std::mem::replace(&mut self.height, lines.len()))?;
        for line in lines {
            terminal.write_line(&truncate_str(line.trim_end(), columns.into(), "…"))?;
        }
        Ok(terminal.flush()?)
    }
}

fn table(api: &Api, scoreboard: &mut Scoreboard) -> Outcome<String> {
    let list: Value = api.get("/v1/queues")?;
    let mut table = output::table(&HEADINGS);
    for (name, _) in QUEUES {
        let mut queues = list["queues"].as_array().into_iter().flatten();
        let waiting = queues.find(|queue| queue["name"] == name).map(|queue| &queue["waiting"]);
        let figures = scoreboard.queues.entry(name.into()).or_default();
        let figure = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        table.add_row([
            name.into(),
            figure(waiting.map(Value::to_string)),
            figures.started.saturating_sub(figures.finished).to_string(),
            figures.finished.to_string(),
            figure(figures.wait_and_gap().map(|[wait, _]| format!("{wait:.1}s"))),
            figure(figures.wait_and_gap().map(|[_, gap]| format!("{gap:.0}"))),
            figure(figures.accuracy().map(|fit| format!("{fit:.2}"))),
            figure(leader(&api.get(&format!("/v1/ladders/{name}/leaderboard?limit=1"))?)),
        ]);
    }
    Ok(table.trim_fmt())
}

fn leader(leaderboard: &Value) -> Option<String> {
    let best = leaderboard["players"].get(0)?;
    Some(format!("{} {:.0}", best["id"].as_str()?, best["rating"].as_f64()?))
}
