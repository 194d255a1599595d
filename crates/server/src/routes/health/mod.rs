//! The health report and its alerts.

use crate::http::Api;
use crate::jobs::Jobs;

pub(super) fn register(_api: &mut Api) {}

pub(super) fn start(_jobs: &mut Jobs) {}

#[derive(Default)]
pub(crate) struct State;
