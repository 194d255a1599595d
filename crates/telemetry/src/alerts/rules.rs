//! Decides which figures of a report are alarming.

use evenmatch_terms::Name;

use crate::report::rounded;
use crate::view::Language;
use crate::{Alert, AlertKind, AlertsConfig, LadderReport, QueueReport, Report, Severity, Slice};

/// On a ladder without the named tier, the top tiers are those meant for this share of players.
const TOP_SHARE: f64 = 0.0501;

pub(crate) fn raised_by(report: &Report, config: &AlertsConfig) -> Vec<Alert> {
    let mut alerts = Vec::new();
    if !config.enabled {
        return alerts;
    }
    for queue in &report.queues {
        alerts.extend(wait(queue, config));
        alerts.extend(queue.by_band.iter().filter_map(|band| band_win_rate(queue, band, config)));
    }
    for ladder in &report.ladders {
        alerts.extend(top_tiers(ladder, config));
        alerts.extend(placement(ladder, config));
    }
    for alert in &mut alerts {
        alert.message = alert.message_in(Language::English);
        alert.cause = alert.cause_in(Language::English).into();
        alert.settings = alert.settings_to_check();
    }
    alerts.sort_by_key(|alert| alert.severity);
    alerts
}

fn band_win_rate(queue: &QueueReport, band: &Slice, config: &AlertsConfig) -> Option<Alert> {
    let rule = &config.band_win_rate;
    let wins = band.figures.wins.filter(|wins| rule.enabled && wins.games >= rule.min_games)?;
    let noise = config.standard_errors * wins.standard_error;
    // With millions of games any shortfall is beyond noise, so it must also be large enough to matter.
    let foreseen = wins.actual - wins.predicted <= noise.max((rule.win_rate - 0.5) / 2.0);
    (wins.actual >= rule.win_rate && wins.actual - 0.5 > noise).then(|| Alert {
        severity: if foreseen { Severity::Notice } else { Severity::Warning },
        queue: Some(queue.queue.clone()),
        subject: Some(band.name.clone()),
        expected: Some(wins.predicted),
        ..warning(AlertKind::BandWinRate, &queue.ladder, wins.actual, rule.win_rate, wins.games)
    })
}

fn wait(queue: &QueueReport, config: &AlertsConfig) -> Option<Alert> {
    let rule = &config.wait;
    let wait = queue.overall.wait.filter(|wait| rule.enabled && wait.count >= rule.min_players)?;
    let limit = rule.p90.secs_f64();
    let is_slow = wait.p90 > limit && beyond_noise(queue.long_wait_share?, 0.1, wait.count, config);
    // Many quick matches must not hide a crowd that is stuck now.
    let stuck = queue.waiting.filter(|now| now.players >= rule.min_players && now.p50 > limit);
    let (p90, players) = match stuck {
        _ if is_slow => (wait.p90, wait.count),
        stuck => stuck.map(|stuck| (stuck.p90, stuck.players))?,
    };
    Some(Alert {
        queue: Some(queue.queue.clone()),
        waiting: queue.waiting,
        ..warning(AlertKind::Wait, &None, p90, limit, players)
    })
}

fn top_tiers(ladder: &LadderReport, config: &AlertsConfig) -> Option<Alert> {
    let (rule, tiers) = (&config.top_tiers, &ladder.tiers);
    ladder.week.filter(|week| rule.enabled && *week >= rule.week)?;
    let target_from = |lowest: usize| tiers[lowest..].iter().map(|tier| tier.target).sum::<f64>();
    let named = tiers.iter().position(|tier| tier.name.eq_ignore_ascii_case(&rule.from));
    let by_share = || (1..tiers.len()).find(|lowest| target_from(*lowest) <= TOP_SHARE);
    let lowest = named.or_else(by_share).or(tiers.len().checked_sub(1))?;
    let ranked = tiers.iter().fold(0, |sum: u64, tier| sum.saturating_add(tier.players));
    let share: f64 = tiers[lowest..].iter().map(|tier| tier.share).sum();
    let target = target_from(lowest);
    let overfull = target > 0.0 && rounded(share) >= rounded(target * rule.times);
    let judged = ranked >= rule.min_players && beyond_noise(share, target, ranked, config);
    let name = Some(ladder.ladder.clone());
    (overfull && judged).then(|| Alert {
        subject: Some(tiers[lowest].name.to_string()),
        expected: Some(rounded(target)),
        ..warning(AlertKind::TopTiers, &name, share, target * rule.times, ranked)
    })
}

fn placement(ladder: &LadderReport, config: &AlertsConfig) -> Option<Alert> {
    let rule = &config.placement;
    let after = ladder.after_placement.as_ref().filter(|_| rule.enabled)?;
    let (share, chance, players) = (after.struggling_share, after.chance_share, after.players);
    let judged = players >= rule.min_players && beyond_noise(share, chance, players, config);
    let name = Some(ladder.ladder.clone());
    (share > chance + rule.share && judged).then(|| Alert {
        expected: Some(chance),
        ..warning(AlertKind::Placement, &name, share, chance + rule.share, players)
    })
}

/// Whether a share of so many players is too far above the healthy one to be luck.
fn beyond_noise(share: f64, healthy: f64, players: u64, config: &AlertsConfig) -> bool {
    share - healthy > config.standard_errors * (healthy * (1.0 - healthy) / players as f64).sqrt()
}

fn warning(
    kind: AlertKind,
    ladder: &Option<Name>,
    value: f64,
    threshold: f64,
    samples: u64,
) -> Alert {
    Alert {
        kind,
        severity: Severity::Warning,
        queue: None,
        ladder: ladder.clone(),
        subject: None,
        value: rounded(value),
        threshold: rounded(threshold),
        expected: None,
        samples,
        waiting: None,
        message: String::new(),
        cause: String::new(),
        settings: Vec::new(),
    }
}
