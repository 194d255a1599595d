//! The review of one ladder.

use std::f64::consts::LN_10;

use evenmatch_ladder::{LadderConfig, Reset, SeasonConfig};
use evenmatch_matcher::QueueConfig;
use evenmatch_rating::{EloConfig, ModelKind};
use evenmatch_terms::{Name, Span, closest};

use super::Review;
use crate::Level::{Advice, Warning};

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
        let fix =
            format!("set `ladder = \"{name}\"` in a queue, unless its results come from elsewhere");
        let unlisted = config.ladders.keys().filter(|other| !config.lists_ladder(other));
        match closest(name, unlisted.map(Name::as_str)) {
            Some(other) => {
                let cause = format!(
                    "no queue rates on this ladder, but one rates on {other:?} with default settings"
                );
                review.say(Warning, "", cause, fix);
            }
            None => review.say(Advice, "", "no queue rates on this ladder", fix),
        }
    }
    if !queues.is_empty() && queues.iter().all(|queue| queue.team_count() == 1) {
        return;
    }
    let largest = queues.iter().map(|queue| queue.largest_team()).max().unwrap_or(1);
    if largest > 1 && queues.iter().any(|queue| queue.largest_team() == 1) {
        let cause = "solo and team queues share this rating, though they test different skills";
        review.say(Advice, "", cause, "give each a ladder, and link them with `borrow_from`");
    }
    let games =
        season_length(&ladder.season).unwrap_or(USUAL_SEASON).days_f64() / 7.0 * games_per_week;
    let pace = format!("a season is about {games:.0} games at {games_per_week} a week");
    if ladder.model == ModelKind::Elo {
        review_k(review, ladder, games, &pace);
    }
    if ladder.ranked {
        review_placement(review, ladder, games, &pace);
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
fn review_k(review: &mut Review<'_>, ladder: &LadderConfig, games: f64, pace: &str) {
    const MOST_WANDER: f64 = 70.0;
    const LONGEST_CAREER: u32 = 10_000;
    let elo = &ladder.rating.elo;
    let key = if elo.k.is_some() { "rating.elo.k" } else { "rating.elo.k_by_games" };
    let placing = ladder.placement.most_games();
    let played = 0..(games.ceil() as u32).min(LONGEST_CAREER);
    let left: f64 = played.map(|game| (1.0 - k_at(elo, game, placing) * SLOPE).max(0.0)).product();
    if left > 1.0 / 3.0 {
        let cause = format!(
            "K is too small: {pace}, and they leave {:.0}% of a newcomer's error",
            left * 100.0
        );
        let fix = "raise K for the first games, lengthen the season, or use `model = \"even\"`";
        review.say(Warning, key, cause, fix);
    }
    let settled = k_at(elo, LONGEST_CAREER, 0);
    let wander = (settled / (8.0 * SLOPE)).sqrt();
    if wander > MOST_WANDER {
        let cause = format!(
            "K is too large: at {settled}, luck alone moves a veteran by ±{wander:.0} points"
        );
        review.say(Warning, key, cause, "let K fall to between 16 and 32 with `k_by_games`");
    }
}

fn k_at(elo: &EloConfig, game: u32, placing: u32) -> f64 {
    let usual = elo.k_by_games.iter().rfind(|step| step.from <= game).map_or(0.0, |step| step.k);
    elo.k.unwrap_or(if game < placing { usual.max(elo.placement_k) } else { usual })
}

fn review_placement(review: &mut Review<'_>, ladder: &LadderConfig, games: f64, pace: &str) {
    let placement = &ladder.placement;
    // Placement that ends at a deviation has no length to judge.
    let first = placement.deviation.is_none().then(|| placement.most_games());
    let lengths =
        [("placement.games", first), ("season.placement_games", ladder.season.placement_games)];
    let most = (games / 4.0).floor().max(1.0);
    for (key, length) in lengths {
        if let Some(length) = length.filter(|length| f64::from(*length) > most) {
            let cause = format!("placement takes {length} games, and {pace}");
            review.say(Warning, key, cause, format!("use at most {most}, or lengthen the season"));
        }
    }
    if first.is_some_and(|length| length < 3) {
        let cause = "after so little placement, a first rank is mostly luck";
        review.say(Advice, "placement.games", cause, "use 5 to 10 games");
    }
}

fn review_season(review: &mut Review<'_>, ladder: &LadderConfig) {
    let season = &ladder.season;
    if season.length.is_none() && season.ends.is_empty() {
        let cause = "there is no season policy, so ranks go stale unless you end seasons by hand";
        review.say(
            Advice,
            "season",
            cause,
            "add `season = { length = \"12w\", reset = \"soft\" }`",
        );
    }
    if season.reset == Reset::Hard {
        let cause =
            "a hard reset forgets everyone's skill, so each season opens with lopsided matches";
        review.say(Warning, "season.reset", cause, "use \"soft\", with `keep = 0.75`");
    }
    if let (Some(decay), Some(length)) = (&ladder.decay, season_length(season))
        && decay.after >= length
    {
        let cause = format!("a season of {length} ends before any decay starts");
        review.say(Advice, "decay.after", cause, "shorten it, or remove `decay`");
    }
}
