//! Counts work in steps, so that a search ends at the same place on every machine.

/// About a millisecond.
const STEPS_BETWEEN_POLLS: u64 = 300_000;

pub(crate) struct StepBudget<'a> {
    used: u64,
    cap: u64,
    next_poll: u64,
    stopped: bool,
    stop: &'a dyn Fn() -> bool,
}

impl<'a> StepBudget<'a> {
    pub(crate) fn new(steps: u64) -> Self {
        Self::until(steps, &|| false)
    }

    /// A budget that also runs out once `stop` says so.
    pub(crate) fn until(steps: u64, stop: &'a dyn Fn() -> bool) -> Self {
        Self { used: 0, cap: steps, next_poll: 0, stopped: false, stop }
    }

    /// Counts work, and says whether more may follow.
    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        self.used += steps as u64;
        if self.used >= self.next_poll {
            self.next_poll = self.used + STEPS_BETWEEN_POLLS;
            self.stopped = self.stopped || (self.stop)();
        }
        self.used < self.cap && !self.stopped
    }

    pub(crate) fn left(&self) -> u64 {
        self.cap.saturating_sub(self.used)
    }

    /// Runs `work` on at most so many of the steps that are left.
    pub(crate) fn within<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let cap = self.cap;
        self.cap = cap.min(self.used.saturating_add(steps));
        let outcome = work(self);
        self.cap = cap;
        outcome
    }
}
