//! The shape of every command: name the records that it needs, then decide on them.

use crate::event::Event;
use crate::needs::Needs;
use crate::refusal::Refusal;
use crate::step::Step;

/// Something that is asked of the engine.
pub trait Command {
    /// What the caller is told.
    type Answer;

    /// Names the records that [`Command::decide`] will read. It is asked again after each load,
    /// until nothing is missing.
    fn needs(&self, needs: &mut Needs<'_>);

    /// Changes the records and announces it, or refuses and changes nothing.
    fn decide(&self, step: &mut Step<'_>) -> Result<Self::Answer, Refusal>;

    /// Adds to the answer what ladders have since filled into the events.
    fn complete(_answer: &mut Self::Answer, _events: &[Event]) {}

    /// Whether it brings new load, so that an overloaded service refuses it first.
    fn is_new_load(&self) -> bool {
        false
    }

    /// About how many records it changes, by which a store sizes its batches.
    fn weight(&self) -> usize {
        1
    }
}
