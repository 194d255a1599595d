//! One webhook of the config, and the count of its attempts.

use evenmatch_config::WebhookConfig;
use evenmatch_engine::Event;
use evenmatch_terms::{Fault, Name, Span};
use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use reqwest::Url;

use crate::outgoing::{self, Client, TlsFiles, WebhookSigner};

pub(super) type DeliveryAttempts = Family<DeliveryLabels, Counter>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub(super) struct DeliveryLabels {
    webhook: String,
    outcome: &'static str,
}

/// One webhook of the config, ready to be called.
pub(super) struct Webhook {
    pub(super) name: Name,
    pub(super) config: WebhookConfig,
    pub(super) url: Url,
    pub(super) client: Client,
}

impl Webhook {
    pub(super) fn new(name: &Name, config: &WebhookConfig) -> Result<Self, Fault> {
        let prepare = || {
            for (place, pattern) in config.events.iter().enumerate() {
                Event::check_pattern(pattern)
                    .map_err(|fault| fault.within(place).within("events"))?;
            }
            let signer = WebhookSigner::from_environment(&config.secret_env)?;
            Ok(Self {
                name: name.clone(),
                config: config.clone(),
                url: outgoing::address("url", &config.url)?,
                client: Client::new(TlsFiles::default(), Some(signer), config.timeout, Span::ZERO)?,
            })
        };
        prepare().map_err(|fault: Fault| fault.within(name).within("webhooks"))
    }

    pub(super) fn counter(&self, attempts: &DeliveryAttempts, outcome: &'static str) -> Counter {
        attempts.get_or_create(&DeliveryLabels { webhook: self.name.to_string(), outcome }).clone()
    }
}
