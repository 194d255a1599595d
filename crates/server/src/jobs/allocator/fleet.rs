//! One request for a game server.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_config::{AllocatorConfig, AllocatorKind, Config};
use evenmatch_engine::{GameServer, MatchRecord, check_data};
use evenmatch_terms::{Fault, Name, Span};
use reqwest::{StatusCode, Url};
use sha2::{Digest, Sha256};

use super::agones;
use crate::outgoing::{self, Client, RequestError, TlsFiles, WebhookSigner};

/// The config's allocator, ready to be called.
pub(super) struct Fleet {
    config: AllocatorConfig,
    client: Client,
    url: Option<Url>,
    region_urls: BTreeMap<Name, Url>,
    known_regions: BTreeSet<Name>,
}

/// Why an attempt gave no server.
pub(super) struct NoServer {
    /// Players read this on their tickets, so it says nothing of the studio's network.
    pub(super) for_players: String,
    pub(super) for_the_log: String,
    /// Whether the fleet works, and has no server free.
    pub(super) is_busy: bool,
}

impl Fleet {
    /// Whether the service asks for servers, rather than being asked for matches.
    pub(super) fn is_called(config: &AllocatorConfig) -> bool {
        matches!(config.kind, AllocatorKind::Webhook | AllocatorKind::Agones)
    }

    pub(super) fn new(config: &Config) -> Result<Self, Fault> {
        let fleet = Self::prepare(&config.allocator, &config.server.regions);
        fleet.map_err(|fault| fault.within("allocator"))
    }

    /// When an answer is late, and how much longer it is then waited for, if at all.
    pub(super) fn late_answer_times(&self) -> Option<(Span, Span)> {
        (self.config.kind == AllocatorKind::Agones).then_some((self.config.timeout, agones::GRACE))
    }

    fn prepare(config: &AllocatorConfig, regions: &[Name]) -> Result<Self, Fault> {
        let grace = if config.kind == AllocatorKind::Agones { agones::GRACE } else { Span::ZERO };
        let address = |key: &str, url: &str| {
            let mut url = outgoing::address(key, url)?;
            if config.kind == AllocatorKind::Agones && !url.path().ends_with(agones::PATH) {
                url.set_path(&format!("{}/{}", url.path().trim_end_matches('/'), agones::PATH));
            }
            Ok::<_, Fault>(url)
        };
        let region_urls = config.region_urls.iter().map(|(region, url)| {
            Ok((region.clone(), address(region, url).map_err(|fault| fault.within("region_urls"))?))
        });
        let (ca_file, identity_file) = (config.ca_file.as_deref(), config.identity_file.as_deref());
        let signer =
            config.secret_env.as_deref().map(WebhookSigner::from_environment).transpose()?;
        Ok(Self {
            config: config.clone(),
            client: Client::new(
                TlsFiles { ca_file, identity_file },
                signer,
                config.timeout,
                grace,
            )?,
            known_regions: config.region_urls.keys().chain(regions).cloned().collect(),
            url: config.url.as_ref().map(|url| address("url", url)).transpose()?,
            region_urls: region_urls.collect::<Result<_, Fault>>()?,
        })
    }

    pub(super) async fn ask(&self, record: &MatchRecord) -> Result<GameServer, NoServer> {
        let of_region =
            record.line_up.region.as_ref().and_then(|region| self.region_urls.get(region));
        let Some(url) = of_region.or(self.url.as_ref()) else {
            return Err(NoServer::plainly("the region has no allocator"));
        };
        let id = allocation_id(record);
        let server = if self.config.kind == AllocatorKind::Agones {
            let request = agones::request(&self.config, &self.known_regions, record, &id)
                .map_err(|fault| fault.within("allocator"))?;
            agones::server(&self.client.call(url, &id, &request).await?)
        } else {
            let answer = self.client.call(url, &id, record).await?;
            serde_json::from_slice(&answer).map_err(|error| error.to_string())
        };
        let server: GameServer = server.map_err(RequestError::Unusable)?;
        check_data(&server.data).map_err(|fault| RequestError::Unusable(fault.to_string()))?;
        Ok(server)
    }
}

/// The same for each attempt in one region, so that an allocator can start one server for all.
fn allocation_id(record: &MatchRecord) -> String {
    let digest = Sha256::digest(record.line_up.region.as_deref().unwrap_or_default());
    let region = digest.iter().take(4).fold(0, |number, byte| number << 8 | u32::from(*byte));
    format!("alloc_{}_{}_{region:08x}", record.id, record.at.millis())
}

impl NoServer {
    fn plainly(cause: &str) -> Self {
        Self { for_players: cause.into(), for_the_log: cause.into(), is_busy: false }
    }
}

impl From<RequestError> for NoServer {
    fn from(error: RequestError) -> Self {
        let for_players = match &error {
            RequestError::Status { status, .. } => format!("the allocator answered {status}"),
            RequestError::Timeout(_) => "the allocator did not answer in time".into(),
            RequestError::Unreachable(_) => "the allocator could not be reached".into(),
            RequestError::Unusable(_) => "the allocator's answer held no address".into(),
        };
        let for_the_log = match &error {
            RequestError::Status { body, .. } if !body.is_empty() => format!("{error}: {body}"),
            _ => error.to_string(),
        };
        // This is how Agones' gateway writes gRPC's RESOURCE_EXHAUSTED.
        let is_busy =
            matches!(error, RequestError::Status { status: StatusCode::TOO_MANY_REQUESTS, .. });
        Self { for_players, for_the_log, is_busy }
    }
}

impl From<Fault> for NoServer {
    fn from(fault: Fault) -> Self {
        Self { for_the_log: fault.to_string(), ..Self::plainly("the allocator is not set up") }
    }
}
