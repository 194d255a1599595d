//! The review of one queue.

use evenmatch_matcher::{AttributeTest, Limit, Policy, QueueConfig, Value};
use evenmatch_rating::ModelKind;
use evenmatch_terms::{Name, closest, message};

use super::report::{Review, add, start_from};
use crate::Level::{self, Advice, Warning};
use crate::translations::MESSAGES;

/// Up to this many teams, a match is a contest of sides and not a crowd.
const FEW_TEAMS: usize = 4;
/// A party this large is a team of its own, which solo players cannot match.
const LARGE_PARTY: usize = 4;
/// Words that players are likely to mean as "I don't mind".
const INDIFFERENT: [&str; 4] = ["any", "random", "all", "*"];

pub(super) fn review(review: &mut Review<'_>, name: &Name, queue: &QueueConfig) {
    let ladder = review.config.ladder(queue.ladder.as_ref().unwrap_or(name));
    // An unfair match matters more when ranks are at stake.
    let level = if ladder.ranked { Warning } else { Advice };
    if queue.team_count() > 1 {
        review_model(review, queue, ladder.model);
        review_fairness(review, queue, level);
        review_parties(review, queue, level);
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
    let fix = message!("review-model-fix");
    let (level, cause) = match model {
        ModelKind::Elo | ModelKind::Glicko2 if size > 1 => {
            (Warning, message!("review-duel-model-in-teams", model, size))
        }
        ModelKind::Elo | ModelKind::Glicko2 if teams > 2 => {
            (Advice, message!("review-duel-model-in-crowds", model, teams))
        }
        ModelKind::PlackettLuce | ModelKind::BradleyTerry if teams > 2 * FEW_TEAMS => {
            (Warning, message!("review-overconfident-model", model, teams))
        }
        _ => return,
    };
    review.report(level, "ladder", cause, fix);
}

fn review_fairness(review: &mut Review<'_>, queue: &QueueConfig, level: Level) {
    let limits = &queue.limits;
    let gap_limits = [&limits.team_gap, &limits.team_distance, &limits.win_chance];
    let limits_gap = gap_limits.iter().any(|limit| limit.is_some()) || queue.min_quality.is_some();
    let has_teams = queue.largest_team() > 1;
    if has_teams && !limits_gap && queue.team_count() <= FEW_TEAMS {
        let cause = message!("review-no-team-gap");
        let fix = add("team_gap = [{ after = \"0s\", max = 25 }, { after = \"2m\", max = 50 }]");
        review.report(level, "limits.team_gap", cause, fix);
    }
    if limits.spread.is_none() && (has_teams || !limits_gap) {
        let cause = message!("review-no-spread");
        review.report(level, "limits.spread", cause, add("spread = 400"));
    }
    if let Some(spread) = limits.spread.as_ref().filter(|_| queue.uncertainty_window > 0.0) {
        let cause = message!(
            "review-uncertainty-window",
            limit = spread.at(queue.timeout) as f32,
            deviations = queue.uncertainty_window
        );
        let fix = message!("review-uncertainty-window-fix");
        review.report(level, "uncertainty_window", cause, fix);
    }
}

fn review_parties(review: &mut Review<'_>, queue: &QueueConfig, level: Level) {
    let may_queue =
        |size: &usize| queue.party_sizes.is_empty() || queue.party_sizes.contains(&(*size as u32));
    let sizes: Vec<usize> = (2..=queue.largest_team()).filter(may_queue).collect();
    // Where every party is the same size, none has an edge.
    if sizes.is_empty() || queue.party_sizes.len() == 1 {
        return;
    }
    if queue.party_bonus.is_empty() {
        let cause = message!("review-no-party-bonus");
        let usual = [60, 110, 140, 175].into_iter().zip(2..=queue.largest_team());
        let usual: Vec<_> = usual.map(|(bonus, size)| format!("{size} = {bonus}")).collect();
        let fix = start_from(&format!("party_bonus = {{ {} }}", usual.join(", ")));
        review.report(level, "party_bonus", cause, fix);
    } else if let Some(pair) =
        sizes.windows(2).find(|pair| queue.bonus(pair[1]) < queue.bonus(pair[0]))
    {
        let cause = message!("review-falling-party-bonus", larger = pair[1], smaller = pair[0]);
        review.report(Warning, "party_bonus", cause, message!("review-falling-party-bonus-fix"));
    }
}

fn review_ranked_parties(review: &mut Review<'_>, queue: &QueueConfig) {
    let listed = queue.party_sizes.iter().max().map(|size| *size as usize);
    let largest = listed.unwrap_or(queue.largest_team());
    if largest > 1 && queue.max_party_gap.is_none() && queue.party_pull < 1.0 {
        let cause = message!("review-no-party-gap");
        review.report(Warning, "max_party_gap", cause, add("max_party_gap = 500"));
    }
    let takes_solos = queue.party_sizes.is_empty() || queue.party_sizes.contains(&1);
    let mismatch = queue.limits.party_mismatch.as_ref().map(|limit| limit.at(queue.timeout));
    if largest >= LARGE_PARTY
        && takes_solos
        && queue.sides.is_empty()
        && queue.team_count() <= FEW_TEAMS
        && mismatch.is_none_or(|most| most >= (largest - 1) as f64)
    {
        let cause = message!("review-party-meets-solos", largest);
        let fix = message!("review-party-meets-solos-fix", most = largest - 2);
        review.report(Warning, "limits.party_mismatch", cause, fix);
    }
}

fn review_short_matches(review: &mut Review<'_>, queue: &QueueConfig) {
    let sides = queue.shape();
    let short_teams = sides.iter().any(|side| side.min_team_size.is_some());
    let may_be_short = short_teams || sides.iter().any(|side| side.min_teams.is_some());
    if !(may_be_short || queue.bots.is_some()) || queue.match_size() <= 2 {
        return;
    }
    let cause = message!("review-starts-short");
    if queue.policy == Policy::Eager {
        let fix = message!("review-starts-short-fix");
        review.report(Advice, "policy", cause, fix);
    } else if queue.costs.empty_seats == 0.0 {
        review.report(Warning, "costs.empty_seats", cause, start_from("empty_seats = 6"));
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
            AttributeTest::Overlap => add(&format!("wildcards = [\"{word}\"]")),
            AttributeTest::Equal => message!(
                "fix-use",
                setting = format!("rule = \"overlap\", wildcards = [\"{word}\"]")
            ),
            _ => continue,
        };
        let cause = message!("review-word-is-no-wildcard", word);
        review.report(Warning, &format!("attributes.{place}.default"), cause, fix);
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
                let cause = message!("review-uncapped-widening", reach, timeout);
                review.report(Warning, &key, cause, message!("review-uncapped-widening-fix"));
            }
            Some(Limit::Steps(steps)) => {
                if let Some(late) = steps.iter().position(|step| step.after > timeout) {
                    let cause = message!("review-late-step", timeout);
                    review.report(
                        Advice,
                        &format!("{key}.{late}"),
                        cause,
                        message!("review-late-step-fix"),
                    );
                }
            }
            _ => {}
        }
    }
}

fn review_costs(review: &mut Review<'_>, queue: &QueueConfig) {
    if queue.policy == Policy::Lookahead && queue.costs.wait == 0.0 {
        let cause = message!("review-free-waiting");
        review.report(Warning, "costs.wait", cause, start_from("wait = 3"));
    }
    let minds_roles = queue.costs.off_role > 0.0 || queue.limits.off_role.is_some();
    if queue.roles.len() > 1 && !minds_roles {
        let cause = message!("review-free-off-role");
        review.report(Advice, "costs.off_role", cause, start_from("off_role = 80"));
    }
}

fn review_ladder_name(review: &mut Review<'_>, queue: &QueueConfig) {
    let config = review.config;
    let Some(name) = queue.ladder.as_ref().filter(|name| !config.lists_ladder(name)) else {
        return;
    };
    let listed = config.ladders.keys().filter(|other| config.lists_ladder(other));
    if let Some(meant) = closest(name, listed.map(Name::as_str)) {
        let cause = message!("review-unlisted-ladder", name);
        review.report(Warning, "ladder", cause, message!("did-you-mean", meant));
    }
}
