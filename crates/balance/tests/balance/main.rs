//! The balancer, through its public API.

#![allow(clippy::unwrap_used)]

mod brute_force;
mod draws;
mod group;
mod rules;
