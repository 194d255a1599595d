//! Groups that players form by hand: a looking-for-group board.
//!
//! A leader makes a [`Post`], which opens a [`Group`]. Each [`Action`] on the group either changes
//! it and gives the events that say so, or is refused and changes nothing. A [`Search`] picks out
//! groups. Nothing here reads a clock or a ladder: a [`Context`] says what the rules need to know.
//!
//! ```
//! use evenmatch_board::{Action, Actor, Context, Group, Post, Profile};
//! use evenmatch_terms::{Span, Time};
//!
//! let context = Context::new(Time::ZERO, Span::from_days(7));
//! let (ana, bo) = (Profile::new("ana".parse()?), Profile::new("bo".parse()?));
//! let post = Post::new(ana.clone(), "raid".parse()?, 2);
//! let (mut group, _) = Group::open("g1".parse()?, post, &context)?;
//!
//! group.act(&Actor::Player(bo.id.clone()), Action::Apply(bo.clone()), &context)?;
//! let accept = Action::Accept { player: bo.id, role: None };
//! let events = group.act(&Actor::Player(ana.id), accept, &context)?;
//!
//! assert_eq!(events[0].name(), "group.joined");
//! assert_eq!(group.free_seats, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod limits;

mod action;
mod conditions;
mod context;
mod event;
mod group;
mod lifecycle;
mod post;
mod profile;
mod search;
mod seating;

pub use action::{Action, Actor, Refusal};
pub use conditions::{Bounds, Conditions};
pub use context::{Context, Standing};
pub use event::{GroupEvent, GroupEventKind};
pub use group::{Group, GroupStatus, Member, Relation};
pub use post::{Edit, Post};
pub use profile::Profile;
pub use search::Search;
