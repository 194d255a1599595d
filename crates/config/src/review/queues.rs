//! The review of one queue.

use evenmatch_matcher::{AttributeTest, Limit, Policy, QueueConfig, Value};
use evenmatch_rating::ModelKind;
use evenmatch_terms::{Name, closest};

use super::Review;
use crate::Level::{self, Advice, Warning};

/// Up to this many teams, a match is a contest of sides and not a crowd.
const FEW_TEAMS: usize = 4;
/// A party this large is a team of its own, which solo players cannot match.
const LARGE_PARTY: usize = 4;
/// Words that players are likely to mean as "I don't mind".
const INDIFFERENT: [&str; 4] = ["any", "random", "all", "*"];

pub(super) fn review(review: &mut Review<'_>, name: &Name, queue: &QueueConfig) {
    let ladder = review.config.ladder(queue.ladder.as_ref().unwrap_or(name));
    // An unfair match matters more when ranks are at stake.
    let stakes = if ladder.ranked { Warning } else { Advice };
    if queue.team_count() > 1 {
        review_model(review, queue, ladder.model);
        review_fairness(review, queue, stakes);
        review_parties(review, queue, stakes);
        if ladder.ranked {
            review_ranked_parties(review, queue);
        }
    }
    review_short_matches(review, queue);
    review_lists(review, queue);
    review_widening(review, queue);
    review_costs(review, queue);
    review_ladder_name(review, queue);
}

fn review_model(review: &mut Review<'_>, queue: &QueueConfig, model: ModelKind) {
    let (teams, size) = (queue.team_count(), queue.largest_team());
    let fix = "set its ladder's `model = \"even\"`, or try each on your own history with `evenmatch compare`";
    let (level, cause) = match model {
        ModelKind::Elo | ModelKind::Glicko2 if size > 1 => (
            Warning,
            format!(
                "the model `{model}` was made for 1v1: in teams of {size} it is slow to tell teammates apart"
            ),
        ),
        ModelKind::Elo | ModelKind::Glicko2 if teams > 2 => (
            Advice,
            format!(
                "the model `{model}` was made for 1v1: it takes a match of {teams} for many duels"
            ),
        ),
        ModelKind::PlackettLuce | ModelKind::BradleyTerry if teams > 2 * FEW_TEAMS => (
            Warning,
            format!(
                "the model `{model}` grows overconfident in matches of {teams} teams, unless it is fitted"
            ),
        ),
        _ => return,
    };
    review.say(level, "ladder", cause, fix);
}

fn review_fairness(review: &mut Review<'_>, queue: &QueueConfig, stakes: Level) {
    let limits = &queue.limits;
    let gap_limits = [&limits.team_gap, &limits.team_distance, &limits.win_chance];
    let limits_gap = gap_limits.iter().any(|limit| limit.is_some()) || queue.min_quality.is_some();
    let has_teams = queue.largest_team() > 1;
    if has_teams && !limits_gap && queue.team_count() <= FEW_TEAMS {
        let cause = "there is no team gap limit, so a quiet hour can give a lopsided match";
        let fix = "add `team_gap = [{ after = \"0s\", max = 25 }, { after = \"2m\", max = 50 }]`";
        review.say(stakes, "limits.team_gap", cause, fix);
    }
    if limits.spread.is_none() && (has_teams || !limits_gap) {
        let cause = "there is no limit on spread, so a beginner can meet the very best";
        review.say(stakes, "limits.spread", cause, "add `spread = 400`");
    }
    if let Some(spread) = limits.spread.as_ref().filter(|_| queue.uncertainty_window > 0.0) {
        let cause = format!(
            "a newcomer's match may pass the limit on spread of {}, by {} of their deviations",
            spread.at(queue.timeout) as f32,
            queue.uncertainty_window
        );
        let fix = "remove it: uncertain ratings already wait less for a close match";
        review.say(stakes, "uncertainty_window", cause, fix);
    }
}

fn review_parties(review: &mut Review<'_>, queue: &QueueConfig, stakes: Level) {
    let may_queue =
        |size: &usize| queue.party_sizes.is_empty() || queue.party_sizes.contains(&(*size as u32));
    let sizes: Vec<usize> = (2..=queue.largest_team()).filter(may_queue).collect();
    // Where every party is the same size, none has an edge.
    if sizes.is_empty() || queue.party_sizes.len() == 1 {
        return;
    }
    if queue.party_bonus.is_empty() {
        let cause = "there is no party bonus, so friends who queue together will beat solo players";
        let usual = [60, 110, 140, 175].into_iter().zip(2..=queue.largest_team());
        let usual: Vec<_> = usual.map(|(bonus, size)| format!("{size} = {bonus}")).collect();
        let fix = format!("start from `party_bonus = {{ {} }}`", usual.join(", "));
        review.say(stakes, "party_bonus", cause, fix);
    } else if let Some(pair) =
        sizes.windows(2).find(|pair| queue.bonus(pair[1]) < queue.bonus(pair[0]))
    {
        let cause =
            format!("a party of {} gets less of a bonus than a party of {}", pair[1], pair[0]);
        review.say(Warning, "party_bonus", cause, "list every size: one that is left out gets 0");
    }
}

fn review_ranked_parties(review: &mut Review<'_>, queue: &QueueConfig) {
    let listed = queue.party_sizes.iter().max().map(|size| *size as usize);
    let largest = listed.unwrap_or(queue.largest_team());
    if largest > 1 && queue.max_party_gap.is_none() && queue.party_pull < 1.0 {
        let cause = "a party counts as its mean, so a duo of 2400 and 600 meets players of 1500";
        review.say(Warning, "max_party_gap", cause, "add `max_party_gap = 500`");
    }
    let takes_solos = queue.party_sizes.is_empty() || queue.party_sizes.contains(&1);
    let mismatch = queue.limits.party_mismatch.as_ref().map(|limit| limit.at(queue.timeout));
    if largest >= LARGE_PARTY
        && takes_solos
        && queue.sides.is_empty()
        && queue.team_count() <= FEW_TEAMS
        && mismatch.is_none_or(|most| most >= (largest - 1) as f64)
    {
        let cause = format!("a party of {largest} can meet a team of solo players");
        let fix = format!("set `party_mismatch = {}` under `limits`", largest - 2);
        review.say(Warning, "limits.party_mismatch", cause, fix);
    }
}

fn review_short_matches(review: &mut Review<'_>, queue: &QueueConfig) {
    let sides = queue.shape();
    let short_teams = sides.iter().any(|side| side.min_team_size.is_some());
    let may_be_short = short_teams || sides.iter().any(|side| side.min_teams.is_some());
    if !(may_be_short || queue.bots.is_some()) || queue.match_size() <= 2 {
        return;
    }
    let cause = "one long wait starts a match with empty seats, however fast it is filling";
    if queue.policy == Policy::Eager {
        let fix = "use `policy = \"lookahead\"`, which weighs empty seats against the wait";
        review.say(Advice, "policy", cause, fix);
    } else if queue.costs.empty_seats == 0.0 {
        review.say(Warning, "costs.empty_seats", cause, "start from `empty_seats = 6`");
    }
}

fn review_lists(review: &mut Review<'_>, queue: &QueueConfig) {
    for (place, rule) in queue.attributes.iter().enumerate() {
        let words = match &rule.default {
            Some(Value::Text(word)) => std::slice::from_ref(word),
            Some(Value::List(words)) => words,
            _ => continue,
        };
        let is_misread = |word: &&Name| {
            INDIFFERENT.contains(&word.to_lowercase().as_str()) && !rule.is_wildcard(word)
        };
        let Some(word) = words.iter().find(is_misread) else { continue };
        let fix = match rule.rule {
            AttributeTest::Overlap => format!("add `wildcards = [\"{word}\"]`"),
            AttributeTest::Equal => format!("use `rule = \"overlap\", wildcards = [\"{word}\"]`"),
            _ => continue,
        };
        let cause = format!(
            "`{word}` is a value like any other here, so those who have it never join one who chose"
        );
        review.say(Warning, &format!("attributes.{place}.default"), cause, fix);
    }
}

fn review_widening(review: &mut Review<'_>, queue: &QueueConfig) {
    let timeout = queue.timeout;
    let limits = queue.limits.named().map(|(key, limit)| (format!("limits.{key}"), limit));
    let rules = queue.attributes.iter().enumerate();
    let distances =
        rules.map(|(at, rule)| (format!("attributes.{at}.distance"), rule.distance.as_ref()));
    for (key, limit) in limits.chain(distances) {
        match limit {
            Some(limit @ Limit::Linear(line)) if line.max.is_none() && line.per_second > 0.0 => {
                let reach = limit.at(timeout) as f32;
                let cause = format!("the widening has no cap: it reaches {reach} after {timeout}");
                review.say(
                    Warning,
                    &key,
                    cause,
                    "add `max`: past it, no match is better than this one",
                );
            }
            Some(Limit::Steps(steps)) => {
                if let Some(late) = steps.iter().position(|step| step.after > timeout) {
                    let cause = format!("tickets expire after {timeout}, before this step");
                    review.say(
                        Advice,
                        &format!("{key}.{late}"),
                        cause,
                        "bring it forward, or lengthen `timeout`",
                    );
                }
            }
            _ => {}
        }
    }
}

fn review_costs(review: &mut Review<'_>, queue: &QueueConfig) {
    if queue.policy == Policy::Lookahead && queue.costs.wait == 0.0 {
        let cause = "waiting is free, so tickets hold out for a perfect match until they expire";
        review.say(Warning, "costs.wait", cause, "start from `wait = 3`");
    }
    let minds_roles = queue.costs.off_role > 0.0 || queue.limits.off_role.is_some();
    if queue.roles.len() > 1 && !minds_roles {
        let cause = "a second-choice role is free, so first choices count for nothing";
        review.say(Advice, "costs.off_role", cause, "start from `off_role = 80`");
    }
}

fn review_ladder_name(review: &mut Review<'_>, queue: &QueueConfig) {
    let config = review.config;
    let Some(name) = queue.ladder.as_ref().filter(|name| !config.lists_ladder(name)) else {
        return;
    };
    let listed = config.ladders.keys().filter(|other| config.lists_ladder(other));
    if let Some(meant) = closest(name, listed.map(Name::as_str)) {
        let cause =
            format!("no ladder `{name}` is listed, so it starts empty, with default settings");
        review.say(Warning, "ladder", cause, format!("did you mean `{meant}`?"));
    }
}
