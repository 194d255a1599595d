//! Running the engine's commands: load what they all need, let each decide, save what changed.
//!
//! Round trips grow with batches, not commands. Rows are locked as they are loaded, each table's in
//! the order of its keys: rooms, matches, tickets, players, and ladders last. The few commands
//! that find their keys in another order can deadlock on PostgreSQL, and are then run again.

mod load;
mod save;

use evenmatch_engine::{Command, Event, Needs, Refusal, Rulebook, Step};

use self::load::Loaded;
use crate::{Result, Tx};

/// A command of any type, which keeps its own answer.
pub(crate) trait Task {
    fn needs(&self, needs: &mut Needs<'_>);
    fn decide(&mut self, step: &mut Step<'_>);
    fn complete(&mut self, events: &[Event]);
}

pub(crate) struct Asked<C: Command> {
    pub(crate) command: C,
    pub(crate) answer: Option<Result<C::Answer, Refusal>>,
}

impl<C: Command> Task for Asked<C> {
    fn needs(&self, needs: &mut Needs<'_>) {
        self.command.needs(needs);
    }

    fn decide(&mut self, step: &mut Step<'_>) {
        self.answer = Some(self.command.decide(step));
    }

    fn complete(&mut self, events: &[Event]) {
        if let Some(Ok(answer)) = &mut self.answer {
            C::complete(answer, events);
        }
    }
}

impl Tx<'_> {
    /// Runs one of the engine's commands as a part of this transaction.
    pub fn run<C: Command>(&mut self, book: &Rulebook, command: C) -> Result<C::Answer> {
        Ok(self.run_all(book, [command])?.remove(0)?)
    }

    /// Runs some of the engine's commands together, and gives each one's answer.
    pub fn run_all<C: Command>(
        &mut self,
        book: &Rulebook,
        commands: impl IntoIterator<Item = C>,
    ) -> Result<Vec<Result<C::Answer, Refusal>>> {
        let mut asked: Vec<Asked<C>> =
            commands.into_iter().map(|command| Asked { command, answer: None }).collect();
        let mut tasks: Vec<&mut dyn Task> = asked.iter_mut().map(|task| task as _).collect();
        run(self, book, &mut tasks, |_, _| Ok(()))?;
        Ok(asked.into_iter().filter_map(|task| task.answer).collect())
    }
}

/// Runs tasks in order. `admit` may first take some out, once their records have been loaded, so
/// that a check of its own can share the load's round trips.
pub(crate) fn run<'t>(
    tx: &mut Tx<'_>,
    book: &Rulebook,
    tasks: &mut Vec<&'t mut dyn Task>,
    admit: impl FnOnce(&mut Tx<'_>, &mut Vec<&'t mut dyn Task>) -> Result<()>,
) -> Result<()> {
    let mut loaded = Loaded::new();
    loaded.meet(tx, book, |needs| tasks.iter().for_each(|task| task.needs(needs)))?;
    admit(tx, tasks)?;
    for task in tasks.iter_mut() {
        // An earlier command may have changed what this one needs.
        loaded.meet(tx, book, |needs| task.needs(needs))?;
        task.decide(&mut Step::new(book, &mut loaded.records, tx.now()));
    }
    save::records(tx, &mut loaded)?;
    save::ladders(tx, &mut loaded)?;
    tasks.iter_mut().for_each(|task| task.complete(&loaded.records.events));
    loaded.records.events.into_iter().try_for_each(|event| tx.emit(event))
}
