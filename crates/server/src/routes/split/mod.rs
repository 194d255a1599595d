//! Custom games.

use crate::http::Api;

pub(super) fn register(_api: &mut Api) {}
