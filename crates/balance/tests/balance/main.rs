//! The balancer, through its public API.

#![allow(clippy::unwrap_used)]

mod assignment;
mod brute_force;
mod draws;
mod group;
mod rules;
