//! Learns a population from recorded tickets.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use evenmatch_engine::{TicketStatus, TraceLine, observe};
use evenmatch_matcher::Player;
use evenmatch_terms::{Fault, Name, PlayerId, Span, Time};
use foldhash::{HashMap, HashSet};

use crate::population::{
    MOST_PLAYERS, MOST_RECORDED, MOST_REGIONS, Observed, ObservedRegion, Population,
};
use crate::sample::Sample;

const FEWEST_TICKETS: usize = 50;
const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;
/// A player whose next ticket comes within this many seconds has played on, and not come back.
const SAME_SESSION: f64 = 1.5 * HOUR;
/// In an export of under a day, each rate of arrival rests on about this many tickets.
const TICKETS_FOR_A_RATE: usize = 200;
/// By default a simulation runs for as long as the export, but within these numbers of tickets.
const USUAL_TICKETS: (f64, f64) = (20_000.0, 300_000.0);
const MOST_TICKETS: f64 = 2e6;
const MOST_WAITS_FITTED: usize = 5000;

impl Population {
    /// Replaces what is assumed about the players with what one queue's recorded tickets show.
    pub fn learn(&mut self, trace: &[TraceLine], queue: &str) -> Result<(), Fault> {
        let mut lines: Vec<&TraceLine> =
            trace.iter().filter(|line| line.queue == queue && !line.players.is_empty()).collect();
        lines.sort_by(|a, b| a.at.total_cmp(&b.at));
        if lines.len() < FEWEST_TICKETS {
            let count = lines.len();
            let fault =
                Fault::new(format!("{count} tickets of `{queue}` are too few to learn from"));
            return Err(fault.help(format!("export a period with at least {FEWEST_TICKETS}")));
        }
        let coverage = Coverage::of(&lines)?;
        let returns = Returns::of(&lines);
        let players = lines.iter().flat_map(|line| &line.players);
        let ratings =
            Sample::of(&players.clone().filter_map(|player| player.rating).collect::<Vec<_>>());
        let head_count = players.map(|player| &player.id).collect::<HashSet<_>>().len();
        let observed = Observed {
            players: head_count.min(MOST_PLAYERS as usize) as u32,
            cycle: Span::from_secs_f64(coverage.span.min(DAY)),
            again: rounded(returns.gaps.len() as f64 / lines.len() as f64),
            again_after: Span::from_secs_f64(median(returns.gaps).unwrap_or(SAME_SESSION)),
            returning: rounded(returns.later as f64 / lines.len() as f64),
            ratings_move: returns.ratings_move,
            regions: by_region(&lines)
                .into_iter()
                .map(|(name, lines)| coverage.region(name, &lines))
                .collect(),
        };

        let per_second = lines.len() as f64 / coverage.span;
        let secs = coverage.span.max(USUAL_TICKETS.0 / per_second).min(7.0 * DAY);
        // A run covers the whole cycle, unless that is more than can be simulated.
        let secs = secs
            .min((USUAL_TICKETS.1 / per_second).max(coverage.span.min(DAY)))
            .min(MOST_TICKETS / per_second);
        let secs = if secs >= DAY { (secs / DAY).round() * DAY } else { secs.ceil() };
        (self.days, self.length) =
            (Some((secs / DAY).ceil() as u32), Some(Span::from_secs_f64(secs)));
        (self.players, self.start) = (Some(observed.players), coverage.start());
        (self.skill.mean, self.skill.spread) =
            (ratings.mean.round().clamp(0.0, 1e4), ratings.deviation.round().min(1e4));
        if let Some(away) = median(returns.away) {
            // With the pause that follows it, most matches are over before their players queue again.
            self.habits.match_length = Span::from_secs_f64((0.7 * away).max(1.0));
        }
        if let Some((median, spread)) = patience(&lines) {
            (self.habits.patience, self.habits.patience_spread) =
                (Span::from_secs_f64(median), spread);
        }
        // The recorded arrivals already lack those who left.
        (self.churn.return_chance, self.churn.cut) = (1.0, 0.0);
        self.observed = Some(observed);
        self.check().into_iter().next().map_or(Ok(()), Err)
    }
}

/// The time that a trace covers.
struct Coverage {
    /// The `at` of its first ticket, and that moment by the clock if it is known.
    first: (f64, Option<Time>),
    /// In seconds.
    span: f64,
}

impl Coverage {
    fn of(lines: &[&TraceLine]) -> Result<Self, Fault> {
        let (first, last) = (lines[0], lines[lines.len() - 1]);
        if last.at - first.at < 1.0 {
            return Err(Fault::new(
                "the tickets all arrive within a second, which shows no rate of arrival",
            ));
        }
        Ok(Self { first: (first.at, first.time), span: last.at - first.at })
    }

    /// The seconds from midnight to the first ticket, if the trace shows a daily rhythm.
    fn time_of_day(&self) -> Option<f64> {
        (self.span >= DAY)
            .then(|| self.first.1.map_or(self.first.0, Time::secs_f64).rem_euclid(DAY))
    }

    fn start(&self) -> Option<Time> {
        Some(self.first.1? - Span::from_secs_f64(self.time_of_day().unwrap_or(0.0)))
    }

    fn region(&self, name: Option<&Name>, lines: &[&TraceLine]) -> ObservedRegion {
        let (cycle, lead) = (self.span.min(DAY), self.time_of_day().unwrap_or(0.0));
        let parts =
            self.time_of_day().map_or((lines.len() / TICKETS_FOR_A_RATE).clamp(1, 24), |_| 24);
        let part = cycle / parts as f64;
        let mut counts = vec![0.0; parts];
        for line in lines {
            counts[((line.at - self.first.0 + lead) / part) as usize % parts] += 1.0;
        }
        // The seconds of one part of the cycle that have passed by some moment.
        let passed = |place: usize, secs: f64| {
            (secs / cycle).floor() * part
                + (secs.rem_euclid(cycle) - place as f64 * part).clamp(0.0, part)
        };
        let rate = |(place, count): (usize, &f64)| {
            rounded(count * HOUR / (passed(place, lead + self.span) - passed(place, lead)))
        };
        // An irrational stride, so that a rhythm in the trace does not bias what is kept.
        let kept = lines.len().min(MOST_RECORDED);
        let pick = |number: usize| match kept == lines.len() {
            true => number,
            false => ((number as f64 * SQRT_2).fract() * lines.len() as f64) as usize,
        };
        ObservedRegion {
            name: name.cloned(),
            tickets_per_hour: counts.iter().enumerate().map(rate).collect(),
            tickets: (0..kept).map(|number| anonymous(lines[pick(number)])).collect(),
        }
    }
}

/// How players come back, judged by the first player of each ticket.
#[derive(Default)]
struct Returns {
    /// The seconds from one ticket to the next in the same session.
    gaps: Vec<f64>,
    /// The same from the start of a match.
    away: Vec<f64>,
    /// The tickets of players who came back after longer.
    later: usize,
    ratings_move: bool,
}

impl Returns {
    fn of(lines: &[&TraceLine]) -> Self {
        let (mut returns, mut latest) = (Self::default(), HashMap::default());
        for line in lines {
            let Some(earlier) = latest.insert(&line.players[0].id, *line) else { continue };
            returns.ratings_move |= earlier.players[0].rating != line.players[0].rating;
            let gap = line.at - earlier.at;
            if gap > SAME_SESSION {
                returns.later += 1;
                continue;
            }
            returns.gaps.push(gap);
            match earlier.ended {
                Some(ended) if ended.status != TicketStatus::Matched => {}
                ended => returns.away.push(gap - ended.map_or(0.0, |ended| ended.after)),
            }
        }
        returns
    }
}

/// The tickets by their nearest region. The smallest of very many regions go with those that name none.
fn by_region<'a>(lines: &[&'a TraceLine]) -> BTreeMap<Option<&'a Name>, Vec<&'a TraceLine>> {
    let mut regions: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for line in lines {
        regions.entry(observe::home_region(&line.players)).or_default().push(*line);
    }
    let mut names: Vec<_> = regions.keys().copied().filter(Option::is_some).collect();
    names.sort_by_key(|name| std::cmp::Reverse(regions[name].len()));
    for name in names.into_iter().skip(MOST_REGIONS - 1) {
        let lines = regions.remove(&name).unwrap_or_default();
        regions.entry(None).or_default().extend(lines);
    }
    regions
}

/// A ticket's players with the ticket's attributes as their own, and with nobody's id.
fn anonymous(line: &TraceLine) -> Vec<Player> {
    let anonymous = |player: &Player| {
        let mut player = player.clone();
        player.id = PlayerId::literal("p");
        (player.avoid, player.avoid_as_teammate) = (Vec::new(), Vec::new());
        let attributes = line.attributes.iter().chain(player.attributes.iter());
        player.attributes = attributes.map(|(name, value)| (name.clone(), value.clone())).collect();
        player
    };
    line.players.iter().map(anonymous).collect()
}

/// The likeliest log-normal patience: its median in seconds, and the deviation of its logarithm.
/// A ticket that was not cancelled shows only that its players had more patience than they needed.
fn patience(lines: &[&TraceLine]) -> Option<(f64, f64)> {
    let endings = lines.iter().filter_map(|line| line.ended);
    let (cancelled, others): (Vec<_>, Vec<_>) =
        endings.partition(|ended| ended.status == TicketStatus::Cancelled);
    if cancelled.is_empty() {
        return (!others.is_empty()).then_some((DAY, 0.1));
    }
    // Each kind is thinned on its own, so that a few cancels among many matches all count.
    let [(cancelled, cancel_weight), (others, other_weight)] = [cancelled, others].map(|endings| {
        let step = endings.len().div_ceil(MOST_WAITS_FITTED).max(1);
        let logs: Vec<f64> =
            endings.iter().step_by(step).map(|ended| libm::log(ended.after.max(0.001))).collect();
        let weight = endings.len() as f64 / logs.len().max(1) as f64;
        (logs, weight)
    });
    let likelihood = |centre: f64, spread: f64| {
        let density = |log: &f64| -0.5 * ((log - centre) / spread).powi(2) - libm::log(spread);
        let outlasts =
            |log: &f64| libm::log(libm::erfc((log - centre) / (spread * SQRT_2)).max(1e-300));
        cancel_weight * cancelled.iter().map(density).sum::<f64>()
            + other_weight * others.iter().map(outlasts).sum::<f64>()
    };
    let best_centre =
        |spread| peak(libm::log(0.01), libm::log(DAY), |centre| likelihood(centre, spread));
    let spread = peak(0.1, 3.0, |spread| likelihood(best_centre(spread), spread));
    Some((libm::exp(best_centre(spread)), rounded(spread)))
}

/// Where a function with one peak is highest, by ternary search.
fn peak(mut low: f64, mut high: f64, height: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..16 {
        let third = (high - low) / 3.0;
        if height(low + third) <= height(high - third) { low += third } else { high -= third }
    }
    low.midpoint(high)
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

fn rounded(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4
}
