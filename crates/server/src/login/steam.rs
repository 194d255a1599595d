//! Steam's session tickets, checked by `ISteamUserAuth/AuthenticateUserTicket` of its Web API.

use evenmatch_config::SteamLogin;
use evenmatch_terms::Fault;
use serde::Deserialize;

use crate::http::{Answer, Problem};
use crate::outgoing::{self, Client};

#[derive(Deserialize)]
struct SteamAnswer {
    response: SteamResponse,
}

#[derive(Deserialize)]
struct SteamResponse {
    params: Option<SteamUser>,
    error: Option<SteamError>,
}

#[derive(Deserialize)]
struct SteamUser {
    result: String,
    steamid: String,
    #[serde(default)]
    publisherbanned: bool,
}

#[derive(Deserialize)]
struct SteamError {
    errordesc: String,
}

pub(super) fn publisher_key(config: &SteamLogin) -> Result<String, Fault> {
    let key = std::env::var(&config.key_env).ok().filter(|key| !key.is_empty());
    key.ok_or_else(|| Fault::at("key_env", format!("the variable {} is not set", config.key_env)))
}

/// The 64-bit id of the user whose ticket this is.
pub(super) async fn steam_id(client: &Client, config: &SteamLogin, ticket: &str) -> Answer<String> {
    if !ticket.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Fault::at("ticket", "must be the ticket's bytes in hexadecimal").into());
    }
    let url =
        format!("{}/ISteamUserAuth/AuthenticateUserTicket/v1/", config.url.trim_end_matches('/'));
    let mut url = outgoing::address("url", &url).map_err(Problem::internal)?;
    url.query_pairs_mut()
        .append_pair("key", &publisher_key(config).map_err(Problem::internal)?)
        .append_pair("appid", &config.app_id.to_string())
        .append_pair("ticket", ticket)
        .append_pair("identity", &config.identity);
    let SteamAnswer { response } = client.fetch(&url).await.map_err(|error| {
        tracing::warn!(%error, "Steam could not check a ticket");
        Problem::unavailable("Steam could not check the ticket: try again")
    })?;
    match (response.params.filter(|user| user.result == "OK"), response.error) {
        (Some(user), _) if user.publisherbanned => {
            Err(Problem::forbidden("the publisher has banned this Steam account"))
        }
        (Some(user), _) => Ok(user.steamid),
        (None, error) => {
            let cause = error.map_or("it gave no reason".into(), |error| error.errordesc);
            Err(Problem::login_refused(format!("Steam refused the ticket: {cause:.200}")))
        }
    }
}
