//! Webhook deliveries that failed.

use crate::http::Api;

pub(super) fn register(_api: &mut Api) {}
