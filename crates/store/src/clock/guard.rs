//! Holds each reading of a clock against the monotonic clock, and follows a jump once it has lasted.

use std::time::{Instant, SystemTime};

use evenmatch_terms::{Span, Time};
use parking_lot::Mutex;

/// A smaller difference is drift, or a reading that was slow to arrive.
const TOLERANCE: Span = Span::from_secs(2);
/// How long a jump must last. A time service corrects a clock well within this.
const PROBATION: Span = Span::from_secs(300);
/// A start sooner than this after the time that the store last saw is an ordinary restart.
const ORDINARY_GAP: Span = Span::from_secs(900);

static SYSTEM: Mutex<Guard> = Mutex::new(Guard::NEW);
static DATABASE: Mutex<Guard> = Mutex::new(Guard::NEW);

/// This machine's time, without any jump that has not lasted.
pub fn wall_clock() -> Time {
    let mut guard = SYSTEM.lock();
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let reading = Time::from_millis(i64::try_from(since_1970.as_millis()).unwrap_or(i64::MAX));
    guard.read(reading, uptime())
}

/// A fresh reading of the database's clock, without any jump that has not lasted.
pub(crate) fn of_database(reading: Time) -> Time {
    DATABASE.lock().read(reading, uptime())
}

/// Holds both clocks against the time that the store last saw.
pub(super) fn resume(last_seen: Time) {
    wall_clock();
    [&SYSTEM, &DATABASE].iter().for_each(|guard| guard.lock().resume(last_seen, uptime()));
}

/// `now`, or the store's own time while the gap since then is not confirmed.
pub(super) fn confirmed(now: Time) -> Time {
    let held = [&SYSTEM, &DATABASE].map(|guard| guard.lock().held_at(uptime()));
    held.into_iter().flatten().fold(now, Time::min)
}

fn uptime() -> Span {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    Span::from_millis(i64::try_from(START.elapsed().as_millis()).unwrap_or(i64::MAX))
}

/// One clock under watch. Its state is kept as origins: the time at which the uptime was zero.
struct Guard {
    origin: Option<Time>,
    /// The latest time given, so that drift never turns it back.
    latest: Time,
    /// A jump that is not followed yet.
    jump: Option<Probation>,
    /// The store's own time, while a gap since then is not confirmed.
    gap: Option<Probation>,
}

#[derive(Clone, Copy)]
struct Probation {
    origin: Time,
    /// The uptime at which it has lasted.
    until: Span,
}

impl Guard {
    const NEW: Self = Self { origin: None, latest: Time::ZERO, jump: None, gap: None };

    fn read(&mut self, reading: Time, uptime: Span) -> Time {
        let read = reading - uptime;
        let agrees = |origin: Time| (read - origin).millis().abs() <= TOLERANCE.millis();
        let trusted = *self.origin.get_or_insert(read);
        let probation = Probation { origin: read, until: uptime + PROBATION };
        if agrees(trusted) {
            (self.origin, self.jump) = (Some(read), None);
        } else if let Some(gap) = self.gap.as_mut().filter(|gap| uptime < gap.until) {
            // The time at the start was never confirmed, so this one is as good.
            gap.until = probation.until;
            (self.origin, self.latest) = (Some(read.max(gap.origin)), Time::ZERO);
            self.gap.take_if(|gap| read <= gap.origin + ORDINARY_GAP);
        } else if let Some(jump) = self.jump.filter(|jump| agrees(jump.origin)) {
            if uptime >= jump.until {
                tracing::warn!(from = %(trusted + uptime), to = %reading, "the clock's jump has lasted, and is followed");
                (self.origin, self.latest, self.jump) = (Some(read), Time::ZERO, None);
            }
        } else {
            tracing::warn!(from = %(trusted + uptime), to = %reading, "the clock jumped: it is followed if that lasts {PROBATION}");
            self.jump = Some(probation);
        }
        self.latest = self.latest.max(self.origin.unwrap_or(read) + uptime);
        self.latest
    }

    fn resume(&mut self, last_seen: Time, uptime: Span) {
        let (Some(origin), stored) = (self.origin, last_seen - uptime) else { return };
        if origin + TOLERANCE < stored {
            self.origin = Some(stored);
        } else if origin > stored + ORDINARY_GAP {
            self.gap = Some(Probation { origin: stored, until: uptime + PROBATION });
        }
    }

    fn held_at(&self, uptime: Span) -> Option<Time> {
        self.gap.filter(|gap| uptime < gap.until).map(|gap| gap.origin + uptime)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON: i64 = 1_800_000_000;
    const YEAR: i64 = 365 * 86_400;

    /// What a guard gives, in seconds after noon, when its clock is off by `error` at `uptime`.
    fn read(guard: &mut Guard, uptime: i64, error: i64) -> i64 {
        let reading = Time::from_millis((NOON + uptime + error) * 1000);
        guard.read(reading, Span::from_secs(uptime)).millis() / 1000 - NOON
    }

    fn started(error: i64) -> Guard {
        let mut guard = Guard::NEW;
        read(&mut guard, 0, error);
        guard.resume(Time::from_millis(NOON * 1000), Span::ZERO);
        guard
    }

    fn held(guard: &Guard, uptime: i64) -> Option<i64> {
        guard.held_at(Span::from_secs(uptime)).map(|time| time.millis() / 1000 - NOON)
    }

    #[test]
    fn a_jump_either_way_is_followed_only_once_it_has_lasted() {
        for jump in [YEAR, 60, -60, -YEAR] {
            let mut guard = started(0);
            let readings = [(1, jump), (4, jump), (5, 0), (200, jump), (499, jump), (500, jump)];
            let given = readings.map(|(uptime, error)| read(&mut guard, uptime, error));
            assert_eq!(given, [1, 4, 5, 200, 499, 500 + jump]);
        }
    }

    #[test]
    fn drift_is_followed_and_never_turns_time_back() {
        let mut guard = started(0);
        let given = [(10, 2), (11, 0), (20, -2)].map(|(up, error)| read(&mut guard, up, error));
        assert_eq!(given, [12, 12, 18]);
    }

    #[test]
    fn a_long_outage_is_believed_at_once_and_confirmed_later() {
        let mut guard = started(YEAR);
        assert_eq!((read(&mut guard, 299, YEAR), held(&guard, 299)), (YEAR + 299, Some(299)));
        assert_eq!(held(&guard, 300), None);
    }

    #[test]
    fn a_clock_that_was_ahead_at_the_start_is_never_confirmed() {
        let mut guard = started(YEAR);
        assert_eq!([3, 301].map(|uptime| read(&mut guard, uptime, 0)), [3, 301]);
    }

    #[test]
    fn a_clock_that_is_behind_at_the_start_runs_on_from_the_store() {
        assert_eq!(read(&mut started(-YEAR), 3, -YEAR), 3);
    }
}
