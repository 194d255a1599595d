//! How often one address may log in.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Once;
use std::time::Instant;

use axum::http::HeaderMap;
use evenmatch_config::LoginConfig;
use foldhash::HashMap;
use parking_lot::Mutex;

use crate::access::{Allowance, Bucket};
use crate::http::{Answer, Problem};

const FORWARDED_FOR: &str = "x-forwarded-for";
/// Past so many addresses at once, the rest share one allowance.
const MAX_ADDRESSES: usize = 500_000;
const SHARED_ADDRESS: IpAddr = IpAddr::V6(Ipv6Addr::UNSPECIFIED);

#[derive(Default)]
pub(crate) struct LoginLimits(Mutex<HashMap<IpAddr, Used>>);

#[derive(Default)]
struct Used {
    attempts: Bucket,
    new_guests: Bucket,
}

impl LoginLimits {
    pub(crate) fn count_attempt(&self, address: IpAddr, config: &LoginConfig) -> Answer<()> {
        let allowance = Allowance::in_seconds(config.attempts_per_minute, 60);
        self.take(
            address,
            |used| &mut used.attempts,
            allowance,
            "too many logins from this address",
        )
    }

    pub(crate) fn count_new_guest(&self, address: IpAddr, config: &LoginConfig) -> Answer<()> {
        let allowance = Allowance::in_seconds(config.new_guests_per_hour, 3600);
        let cause = "too many new guests from this address";
        self.take(address, |used| &mut used.new_guests, allowance, cause)
    }

    /// Forgets the addresses that have gone quiet.
    pub(crate) fn forget_idle(&self) {
        let (now, mut all) = (Instant::now(), self.0.lock());
        all.retain(|_, used| !(used.attempts.is_full(now) && used.new_guests.is_full(now)));
        let room = all.len() * 2;
        all.shrink_to(room);
    }

    fn take(
        &self,
        address: IpAddr,
        bucket: fn(&mut Used) -> &mut Bucket,
        allowance: Allowance,
        cause: &str,
    ) -> Answer<()> {
        let mut all = self.0.lock();
        let has_room = all.len() < MAX_ADDRESSES || all.contains_key(&address);
        let used = all.entry(if has_room { address } else { SHARED_ADDRESS }).or_default();
        let taken = bucket(used).take(1.0, allowance, Instant::now());
        taken.map_err(|wait| Problem::too_many_requests(cause, wait))
    }
}

/// The address that a request counts against: the last hop that is not one of the studio's proxies.
/// An IPv6 user has a whole /64, so that counts as one address.
pub(crate) fn client_address(peer: IpAddr, headers: &HeaderMap, config: &LoginConfig) -> IpAddr {
    static WARNING: Once = Once::new();
    if config.trusted_proxies.is_empty() && headers.contains_key(FORWARDED_FOR) {
        WARNING.call_once(|| {
            tracing::warn!(%peer, "a login came through a proxy: list it in login.trusted_proxies");
        });
    }
    let lines = headers.get_all(FORWARDED_FOR).iter().rev();
    let mut hops =
        lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')).map(parse_hop);
    let mut address = peer.to_canonical();
    while config.trusts(address)
        && let Some(Some(earlier)) = hops.next()
    {
        address = earlier.to_canonical();
    }
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        IpAddr::V4(_) => address,
    }
}

/// Some proxies write a port too.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().ok().or_else(|| hop.parse().ok().as_ref().map(SocketAddr::ip))
}
