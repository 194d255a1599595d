//! Tickets that still wait, and the period that a report states.

use evenmatch_telemetry::view::{Language, report_sections};
use evenmatch_telemetry::{AlertKind, AlertMonitor, Fact, Health, Period, Settings, Waiters};
use evenmatch_terms::{Span, Time};

use crate::play::{DUEL, formed, waiter};

fn minute(minutes: i64) -> Time {
    Time::ZERO + Span::from_secs(60 * minutes)
}

fn queued(id: u64) -> Fact {
    let players = vec![waiter(id, 1500.0, 0)];
    Fact::Queued(Waiters { at: minute(0), queue: DUEL, region: None, players })
}

#[test]
fn tickets_that_are_stuck_count_in_the_report_and_raise_the_alert() {
    let mut health = Health::default();
    (0..202).for_each(|id| health.record(&queued(id)));
    let pair = vec![waiter(0, 1500.0, 60), waiter(1, 1500.0, 60)];
    health.record(&Fact::Formed(formed(minute(1), pair)));
    let period = Period { now: Some(minute(11)), ..Period::default() };
    let report = health.report(&Settings::default(), period);

    let (waiting, waits) =
        (report.queues[0].waiting.unwrap(), report.queues[0].overall.wait.unwrap());
    assert_eq!((waiting.tickets, waiting.longest), (200, 660.0));
    assert_eq!((waits.count, waits.p90, waits.unmatched_share), (202, 660.0, 0.0));
    assert_eq!(report.until, Some(minute(11)));
    assert!(
        report.alerts[0].message.ends_with("Tickets still waiting: 200, the longest for 660 s.")
    );
}

#[test]
fn many_quick_matches_do_not_hide_a_stuck_crowd_and_the_alert_clears_with_it() {
    let mut monitor = AlertMonitor::new(Settings::default());
    (0..200).for_each(|id| monitor.record(&queued(id)));
    for id in 1000..11_000 {
        monitor.record(&Fact::Formed(formed(minute(1), vec![waiter(id, 1500.0, 2)])));
    }
    assert_eq!(monitor.active(minute(1)), []);
    assert_eq!(monitor.active(minute(11))[0].kind, AlertKind::Wait);
    for id in 0..200 {
        monitor.record(&Fact::Formed(formed(minute(12), vec![waiter(id, 1500.0, 720)])));
    }
    assert_eq!(monitor.active(minute(12)), []);
}

#[test]
fn a_ticket_whose_end_was_never_seen_does_not_wait_for_ever() {
    let longest_wait = Some(Span::from_secs(600));
    let mut monitor = AlertMonitor::new(Settings { longest_wait, ..Settings::default() });
    (0..200).for_each(|id| monitor.record(&queued(id)));
    assert_eq!([9, 11].map(|at| monitor.active(minute(at)).len()), [1, 0]);
}

#[test]
fn a_report_states_its_period_and_says_when_it_has_no_data() {
    let period = Period { from: Some(minute(0)), to: Some(minute(90)), now: None };
    let page = |health: &Health| {
        report_sections(&health.report(&Settings::default(), period), Language::English).0
    };
    let mut health = Health::default();
    assert!(page(&health).contains("From 1970-01-01 00:00:00 to 1970-01-01 01:30:00 UTC. No data"));
    assert!(!page(&health).contains("No alerts"));
    health.record(&queued(1));
    assert!(page(&health).contains("01:30:00 UTC.") && !page(&health).contains("No data:"));
}
