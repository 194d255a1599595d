//! Reads matches on one thread while another learns from them.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::{mem, panic, thread};

use evenmatch_terms::{MatchId, MatchResult, PlayedMatch};

/// Enough to make a handover cheap, and few enough to stay in the cache.
const SEATS_IN_A_BATCH: usize = 1024;
const BATCHES_AHEAD: usize = 2;

type Batch = Vec<PlayedMatch>;

/// The reader's end.
pub(super) struct Pipeline {
    batch: Batch,
    seats: usize,
    full: SyncSender<Batch>,
    /// Matches that have been learned from come back, so that their memory is used again.
    recycled: Receiver<Batch>,
    spare: Batch,
}

/// Gives `step` each match that `read` passes on, in order, and then gives what `read` returned.
pub(super) fn run<T: Send, E>(
    read: impl FnOnce(&mut Pipeline) -> T + Send,
    mut step: impl FnMut(&PlayedMatch) -> Result<(), E>,
) -> Result<T, E> {
    thread::scope(|threads| {
        let ((full, batches), (give_back, recycled)) = (sync_channel(BATCHES_AHEAD), channel());
        let reader = threads.spawn(move || {
            let mut pipeline =
                Pipeline { batch: Batch::new(), seats: 0, full, recycled, spare: Batch::new() };
            let outcome = read(&mut pipeline);
            pipeline.flush();
            outcome
        });
        for batch in batches {
            batch.iter().try_for_each(&mut step)?;
            let _ = give_back.send(batch);
        }
        Ok(reader.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

impl Pipeline {
    /// Takes a match, and leaves a recycled one in its place. False once no more are wanted.
    pub(super) fn pass(&mut self, played: &mut PlayedMatch) -> bool {
        if self.spare.is_empty() {
            self.spare = self.recycled.try_recv().unwrap_or_default();
        }
        let blank = || PlayedMatch::new(MatchId::literal("none yet"), None, MatchResult::default());
        self.seats += played.result.teams.iter().map(|team| team.players.len()).sum::<usize>();
        self.batch.push(mem::replace(played, self.spare.pop().unwrap_or_else(blank)));
        self.seats < SEATS_IN_A_BATCH || self.flush()
    }

    fn flush(&mut self) -> bool {
        let next = Batch::with_capacity(self.batch.len());
        self.seats = 0;
        self.full.send(mem::replace(&mut self.batch, next)).is_ok()
    }
}
