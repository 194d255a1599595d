//! What an admin does outside the ladders, by the API or the console. Each goes in the audit log.

use std::sync::Arc;

use evenmatch_engine::commands::Forgive;
use evenmatch_engine::{Erasure, QueueState, RegionTerms};
use evenmatch_store::audit::{self, ServiceAction};
use evenmatch_store::ladders::Signature;
use evenmatch_store::{Error, privacy, queues};
use evenmatch_terms::{Name, PlayerId};

use crate::app::App;
use crate::http::Answer;

impl App {
    pub(crate) async fn lift_cooldown(&self, id: PlayerId, signature: Signature) -> Answer<()> {
        let write = self.write(move |tx, book| {
            tx.run(book, Forgive(id.clone()))?;
            audit::record(tx, Some(&id), &ServiceAction::LiftCooldown {}, &signature)
        });
        Ok(write.await?)
    }

    pub(crate) async fn export_player(
        &self,
        id: PlayerId,
        signature: Signature,
    ) -> Answer<privacy::Export> {
        let (player, action) = (id.clone(), ServiceAction::Export {});
        let export = self.store.read(move |db| privacy::export(db, &player)).await?;
        self.store.write(move |tx| audit::record(tx, Some(&id), &action, &signature)).await?;
        Ok(export)
    }

    pub(crate) async fn erase_player(
        self: Arc<Self>,
        id: PlayerId,
        mut signature: Signature,
    ) -> Answer<()> {
        let erasure = Erasure::new(&self.book(), id.clone(), PlayerId::literal("(erased)"), []);
        signature.reason = signature.reason.map(|reason| erasure.of_text(&reason));
        signature.check()?;
        // A task of its own, so that it goes on if the caller hangs up.
        let task = tokio::spawn(async move {
            privacy::erase(&self.store, self.book(), id).await?;
            let action = ServiceAction::Erase {};
            self.store.write(move |tx| audit::record(tx, None, &action, &signature)).await?;
            self.gate.load_keys(&self.store).await
        });
        Ok(task.await??)
    }

    pub(crate) async fn set_queue_state(
        &self,
        queue: Name,
        state: QueueState,
        signature: Signature,
    ) -> Answer<()> {
        let write = self.write(move |tx, book| {
            book.queue(&queue).map_err(|fault| Error::NotFound(fault.to_string()))?;
            queues::set_state(tx, &queue, state)?;
            let action = ServiceAction::SetQueueState { queue: queue.clone(), state };
            audit::record(tx, None, &action, &signature)
        });
        Ok(write.await?)
    }

    /// Only closing and opening are logged, since a fleet may change its costs every few seconds.
    pub(crate) async fn change_region(
        &self,
        region: Name,
        change: impl Fn(RegionTerms) -> RegionTerms + Send + 'static,
        signature: Signature,
    ) -> Answer<()> {
        let write = self.store.write(move |tx| {
            let old = queues::regions(tx)?.remove(&region).unwrap_or_default();
            let new = change(old);
            queues::set_region(tx, &region, new)?;
            if new.closed == old.closed {
                return Ok(());
            }
            let action = ServiceAction::SetRegion { region: region.clone(), closed: new.closed };
            audit::record(tx, None, &action, &signature)
        });
        Ok(write.await?)
    }
}
