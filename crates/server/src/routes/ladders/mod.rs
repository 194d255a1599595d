//! Standings, leaderboards, seasons and corrections.

use crate::http::Api;
use crate::jobs::Jobs;

pub(super) fn register(_api: &mut Api) {}

pub(super) fn start(_jobs: &mut Jobs) {}
