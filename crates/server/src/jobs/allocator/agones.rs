//! The REST form of Agones' `AllocationService`, as its `allocation.proto` defines it.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv6Addr;

use evenmatch_config::AllocatorConfig;
use evenmatch_engine::{GameServer, MatchRecord};
use evenmatch_terms::{Fault, Name, Span};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) const PATH: &str = "gameserverallocation";

/// Kubernetes allows 256 KiB for all the annotations of an object.
const MAX_MATCH_BYTES: usize = 128 << 10;

/// How long after `timeout` an answer is still taken. Agones allocates whether or not we listen.
pub(super) const GRACE: Span = Span::from_secs(30);
const ALLOCATION_LABEL: &str = "evenmatch/allocation";

/// An `AllocationRequest`. Its annotations tell the game server which match it has.
///
/// It labels the server with `allocation`, and a repeat asks first for the server with that label.
/// So an answer that was lost costs no second server.
pub(super) fn request(
    config: &AllocatorConfig,
    known_regions: &BTreeSet<Name>,
    record: &MatchRecord,
    allocation: &str,
) -> Result<Value, Fault> {
    let region = record.line_up.region.as_ref();
    let fresh = config.selectors(&record.queue, region, known_regions.iter())?;
    let is_repeat = record.attempts > Some(1) || record.reason.is_some();
    let earlier = fresh.iter().filter(|_| is_repeat).map(|labels| {
        let mut labels = labels.clone();
        labels.insert(ALLOCATION_LABEL.into(), allocation.into());
        json!({"matchLabels": labels, "gameServerState": "ALLOCATED"})
    });
    let selectors: Vec<_> =
        earlier.chain(fresh.iter().map(|labels| json!({"matchLabels": labels}))).collect();
    let mut annotations = json!({"evenmatch/match-id": record.id, "evenmatch/queue": record.queue});
    let whole = json!(record).to_string();
    if whole.len() <= MAX_MATCH_BYTES {
        annotations["evenmatch/match"] = whole.into();
    }
    Ok(json!({
        "namespace": config.namespace,
        "gameServerSelectors": selectors,
        "metadata": {"annotations": annotations, "labels": {ALLOCATION_LABEL: allocation}},
    }))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AllocationResponse {
    #[serde(default)]
    game_server_name: String,
    address: Name,
    #[serde(default)]
    ports: Vec<Port>,
}

#[derive(Deserialize)]
struct Port {
    #[serde(default)]
    name: String,
    port: u16,
}

/// The server of an `AllocationResponse`, at its port named `default`, or else at its first.
pub(super) fn server(answer: &[u8]) -> Result<GameServer, String> {
    let answer: AllocationResponse =
        serde_json::from_slice(answer).map_err(|error| error.to_string())?;
    let (host, ports) = (&answer.address, &answer.ports);
    let address = match ports.iter().find(|port| port.name == "default").or(ports.first()) {
        Some(Port { port, .. }) if host.parse::<Ipv6Addr>().is_ok() => format!("[{host}]:{port}"),
        Some(Port { port, .. }) => format!("{host}:{port}"),
        None => host.to_string(),
    };
    let address = Name::new(&address).map_err(|error| format!("address: {error}"))?;
    let by_name: BTreeMap<_, _> = ports.iter().map(|port| (&port.name, port.port)).collect();
    let data =
        (ports.len() > 1).then(|| ("ports".to_owned(), json!(by_name))).into_iter().collect();
    Ok(GameServer { address, name: Name::new(&answer.game_server_name).ok(), data })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(answer: Value) -> Result<String, String> {
        server(answer.to_string().as_bytes()).map(|server| server.address.to_string())
    }

    #[test]
    fn the_default_port_is_preferred() {
        let ports = json!([{"name": "metrics", "port": 9100}, {"name": "default", "port": 7463}]);
        assert_eq!(
            address(json!({"address": "192.0.2.4", "ports": ports})).unwrap(),
            "192.0.2.4:7463"
        );
    }

    #[test]
    fn an_ipv6_address_is_bracketed() {
        let answer = json!({"address": "2001:db8::4", "ports": [{"port": 7000}]});
        assert_eq!(address(answer).unwrap(), "[2001:db8::4]:7000");
    }

    #[test]
    fn an_answer_without_an_address_is_no_server() {
        assert!(address(json!({"gameServerName": "a", "address": ""})).is_err());
        assert!(address(json!({})).is_err());
    }
}
