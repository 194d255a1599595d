//! Everything that is kept about one player: giving it to them, and erasing it.
//!
//! Both cost in proportion to the records that name the player, and an erasure also reads the open
//! rooms. To cover a new kind of record:
//!
//! - Add a field for it to `export::ExportContents`. Other players' names are then taken out of it.
//! - If it has rows keyed by the player, delete them in `erase::unlink`.
//! - If it holds free text, index that with `text_mentions::set`, and rewrite it in `erase::rewrite_texts`.
//! - If it has events, list their players in `Event::mentions`, and any new field that holds an id
//!   or free text in the engine's `privacy/fields.rs`.

mod erase;
mod export;
mod lookup;
mod rewrite;

pub use erase::{erase, last_erasure};
pub use export::{Export, export};
