//! The review of one ladder.

use std::f64::consts::LN_10;

use evenmatch_ladder::{LadderConfig, Reset, SeasonConfig};
use evenmatch_matcher::QueueConfig;
use evenmatch_rating::{EloConfig, ModelKind};
use evenmatch_terms::{Name, Span, closest, message};

use super::report::{Review, add};
use crate::Level::{Advice, Warning};
use crate::translations::MESSAGES;

/// How much one rating point moves Elo's win chance in an even game.
const SLOPE: f64 = LN_10 / 1600.0;
/// Stands in for the season of a ladder that has no schedule.
const USUAL_SEASON: Span = Span::from_days(84);

pub(super) fn review(
    review: &mut Review<'_>,
    name: &Name,
    ladder: &LadderConfig,
    games_per_week: f64,
) {
    let config = review.config;
    let queues = config.queues.iter().filter(|(queue, _)| config.ladder_of(queue) == Some(name));
    let queues: Vec<&QueueConfig> = queues.map(|(_, queue)| queue).collect();
    if queues.is_empty() && !config.queues.is_empty() {
        let fix = message!("review-unused-ladder-fix", name);
        let unlisted = config.ladders.keys().filter(|other| !config.lists_ladder(other));
        match closest(name, unlisted.map(Name::as_str)) {
            Some(other) => {
                let cause = message!("review-misspelt-ladder", other = format!("{other:?}"));
                review.report(Warning, "", cause, fix);
            }
            None => review.report(Advice, "", message!("review-unused-ladder"), fix),
        }
    }
    if !queues.is_empty() && queues.iter().all(|queue| queue.team_count() == 1) {
        return;
    }
    let largest = queues.iter().map(|queue| queue.largest_team()).max().unwrap_or(1);
    if largest > 1 && queues.iter().any(|queue| queue.largest_team() == 1) {
        let cause = message!("review-shared-ladder");
        review.report(Advice, "", cause, message!("review-shared-ladder-fix"));
    }
    let games =
        season_length(&ladder.season).unwrap_or(USUAL_SEASON).days_f64() / 7.0 * games_per_week;
    if ladder.model == ModelKind::Elo {
        review_k(review, ladder, games, games_per_week);
    }
    if ladder.ranked {
        review_placement(review, ladder, games, games_per_week);
        review_season(review, ladder);
    }
}

/// The shortest scheduled season.
fn season_length(season: &SeasonConfig) -> Option<Span> {
    let mut ends = season.ends.clone();
    ends.sort();
    season.length.or(ends.windows(2).map(|pair| pair[1] - pair[0]).min())
}

/// Each even game shrinks a rating's error by K × SLOPE, and adds noise that settles at a
/// deviation of √(K / 8 SLOPE).
fn review_k(review: &mut Review<'_>, ladder: &LadderConfig, games: f64, per_week: f64) {
    const MOST_WANDER: f64 = 70.0;
    const LONGEST_CAREER: u32 = 10_000;
    let elo = &ladder.rating.elo;
    let key = if elo.k.is_some() { "rating.elo.k" } else { "rating.elo.k_by_games" };
    let placing = ladder.placement.most_games();
    let played = 0..(games.ceil() as u32).min(LONGEST_CAREER);
    let left: f64 = played.map(|game| (1.0 - k_at(elo, game, placing) * SLOPE).max(0.0)).product();
    if left > 1.0 / 3.0 {
        let cause = message!(
            "review-small-k",
            per_week,
            games = format!("{games:.0}"),
            left = format!("{:.0}", left * 100.0)
        );
        let fix = message!("review-small-k-fix");
        review.report(Warning, key, cause, fix);
    }
    let settled = k_at(elo, LONGEST_CAREER, 0);
    let wander = (settled / (8.0 * SLOPE)).sqrt();
    if wander > MOST_WANDER {
        let cause = message!("review-large-k", settled, wander = format!("{wander:.0}"));
        review.report(Warning, key, cause, message!("review-large-k-fix"));
    }
}

fn k_at(elo: &EloConfig, game: u32, placing: u32) -> f64 {
    let usual = elo.k_by_games.iter().rfind(|step| step.from <= game).map_or(0.0, |step| step.k);
    elo.k.unwrap_or(if game < placing { usual.max(elo.placement_k) } else { usual })
}

fn review_placement(review: &mut Review<'_>, ladder: &LadderConfig, games: f64, per_week: f64) {
    let placement = &ladder.placement;
    // Placement that ends at a deviation has no length to judge.
    let first = placement.deviation.is_none().then(|| placement.most_games());
    let lengths =
        [("placement.games", first), ("season.placement_games", ladder.season.placement_games)];
    let most = (games / 4.0).floor().max(1.0);
    for (key, length) in lengths {
        if let Some(length) = length.filter(|length| f64::from(*length) > most) {
            let cause =
                message!("review-long-placement", length, per_week, games = format!("{games:.0}"));
            review.report(Warning, key, cause, message!("review-long-placement-fix", most));
        }
    }
    if first.is_some_and(|length| length < 3) {
        let cause = message!("review-short-placement");
        review.report(Advice, "placement.games", cause, message!("review-short-placement-fix"));
    }
}

fn review_season(review: &mut Review<'_>, ladder: &LadderConfig) {
    let season = &ladder.season;
    if season.length.is_none() && season.ends.is_empty() {
        let cause = message!("review-no-seasons");
        review.report(
            Advice,
            "season",
            cause,
            add("season = { length = \"12w\", reset = \"soft\" }"),
        );
    }
    if season.reset == Reset::Hard {
        let cause = message!("review-hard-reset");
        review.report(Warning, "season.reset", cause, message!("review-hard-reset-fix"));
    }
    if let (Some(decay), Some(length)) = (&ladder.decay, season_length(season))
        && decay.after >= length
    {
        let cause = message!("review-late-decay", length);
        review.report(Advice, "decay.after", cause, message!("review-late-decay-fix"));
    }
}
