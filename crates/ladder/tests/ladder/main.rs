//! The rules of a ladder, each as a short story.

#![allow(clippy::unwrap_used)]

mod club;
mod decay;
mod farming;
mod leavers;
mod placement;
mod places;
mod promotion;
mod seasons;
mod sequences;
mod settings;
#[path = "../../benches/season/simulation.rs"]
mod simulation;
mod tiers;
mod views;
