//! Delivers events to the studio's webhooks.

use super::Jobs;

pub(super) fn start(_jobs: &mut Jobs) {}
