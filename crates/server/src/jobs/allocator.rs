//! Asks the studio's webhook or Agones for game servers.

use super::Jobs;

pub(super) fn start(_jobs: &mut Jobs) {}
