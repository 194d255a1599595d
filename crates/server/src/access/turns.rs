//! Costly work takes turns, so that however many players ask for it, the rest wait behind little.

use std::num::NonZero;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::Instant;

/// Longer than the largest page or write takes. Work that goes on beyond it, such as a long poll,
/// is only waiting.
const LONGEST_TURN: Duration = Duration::from_millis(15);
/// A timer cannot keep a shorter pause, so such pauses add up until it can.
const SHORTEST_PAUSE: Duration = Duration::from_millis(2);

/// As many turns at once as half of the processor's cores, with pauses between them.
pub(super) struct Turns {
    free: Semaphore,
    at_once: u32,
    paused_until: Mutex<Instant>,
}

impl Default for Turns {
    fn default() -> Self {
        let at_once = std::thread::available_parallelism().map_or(1, NonZero::get).div_ceil(2);
        let paused_until = Mutex::new(Instant::now());
        Self { free: Semaphore::new(at_once), at_once: at_once as u32, paused_until }
    }
}

impl Turns {
    /// Starts the work when its turn has come. Turns are given in the order of asking.
    pub(super) async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let turn = self.free.acquire().await;
        let start = *self.paused_until.lock();
        if start > Instant::now() + SHORTEST_PAUSE {
            tokio::time::sleep_until(start).await;
        }
        let mut work = std::pin::pin!(work);
        if let Ok(outcome) = tokio::time::timeout(LONGEST_TURN, &mut work).await {
            return outcome;
        }
        drop(turn);
        work.await
    }

    /// Puts off the next turn, so that other work gets in between.
    pub(super) fn pause(&self, length: Duration) {
        let mut until = self.paused_until.lock();
        *until = Instant::now().max(*until) + length / self.at_once;
    }
}
