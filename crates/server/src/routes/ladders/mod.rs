//! Standings, leaderboards, seasons and corrections.

mod corrections;
mod leaderboards;
mod moderation;
mod request;
mod results;
mod seasons;
mod standings;

use crate::http::Api;

pub(super) fn register(api: &mut Api) {
    standings::register(api);
    leaderboards::register(api);
    results::register(api);
    seasons::register(api);
    moderation::register(api);
    corrections::register(api);
}
