//! Costly work takes turns, so that however many players ask for it, the rest wait behind little.

use std::num::NonZero;
use std::time::Duration;

use tokio::sync::Semaphore;

/// Longer than the largest page or write takes. Work that goes on beyond it, such as a long poll,
/// is only waiting.
const LONGEST_TURN: Duration = Duration::from_millis(10);

/// As many turns at once as half of the processor's cores.
pub(super) struct Turns(Semaphore);

impl Default for Turns {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self(Semaphore::new(cores.div_ceil(2)))
    }
}

impl Turns {
    /// Starts the work when its turn has come. Turns are given in the order of asking.
    pub(super) async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let turn = self.0.acquire().await;
        let mut work = std::pin::pin!(work);
        if let Ok(outcome) = tokio::time::timeout(LONGEST_TURN, &mut work).await {
            return outcome;
        }
        drop(turn);
        work.await
    }
}
