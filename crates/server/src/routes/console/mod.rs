//! The console's pages.

use crate::http::Api;

pub(super) fn register(_api: &mut Api) {}
