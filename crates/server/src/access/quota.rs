//! How much of one node a caller may use.
//!
//! Keys have a rate. A player's own device is not trusted, so each thing that it can use up has a
//! bound: requests, requests at once, connections, bytes stored and bytes read. Many players
//! within their bounds could still fill the node, so those who use much of theirs take turns.

use std::sync::Arc;
use std::time::{Duration, Instant};

use evenmatch_config::ServerConfig;
use evenmatch_engine::words;
use evenmatch_terms::{Name, PlayerId, Span};
use foldhash::{HashMap, HashSet, HashSetExt};
use parking_lot::Mutex;

use super::turns::Turns;
use crate::http::Problem;

/// The largest body that a player token may send.
pub(crate) const PLAYER_BODY_BYTES: usize = 64 << 10;
/// A player's requests under way, such as streams and long polls.
const AT_ONCE: usize = 16;
/// A player's connections that are kept open between requests.
const CONNECTIONS: usize = 32;
/// What a write is taken to store besides its body: its rows, and its events.
const BYTES_OF_A_WRITE: usize = 1 << 10;

/// What each different word of a body is taken to store, in the index that erasure searches.
const BYTES_OF_A_WORD: usize = 32;
/// The words of an ordinary request, which [`BYTES_OF_A_WRITE`] covers.
const FREE_WORDS: usize = 32;

/// A player is a heavy user once they have used this share of their bytes, or of [`AT_ONCE`].
const HEAVY_SHARE: f64 = 0.25;
/// The bytes a second that heavy users' turns may move, for each two cores. Either takes about a
/// fifth of one core.
const HEAVY_READS: f64 = 16e6;
const HEAVY_WRITES: f64 = 1e6;

/// What a player's request draws on, besides their rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// It stores something new.
    Write,
    /// It only reads.
    Read,
    /// It answers for, or ends, something that exists. That must work however much else was used.
    Unmetered,
}

#[derive(Default)]
pub(crate) struct Quotas {
    keys: Mutex<HashMap<Name, Bucket>>,
    players: Mutex<Players>,
    turns: Turns,
    /// An answer to a match, or a cancel, must not wait behind reads and new writes.
    unmetered_turns: Turns,
}

#[derive(Default)]
struct Players {
    accounts: HashMap<PlayerId, Account>,
    /// The requests under way of all of them.
    under_way: usize,
}

#[derive(Default)]
struct Account {
    requests: Bucket,
    written: Bucket,
    read: Bucket,
    under_way: usize,
    /// Each connection whose last request was this player's holds a clone.
    connections: Arc<()>,
}

/// A player's request that is under way, until this is dropped.
pub(crate) struct Permit {
    quotas: Arc<Quotas>,
    player: PlayerId,
    usage: Usage,
    rate: f64,
}

impl Quotas {
    pub(crate) fn admit_key(&self, id: &Name, server: &ServerConfig) -> Result<(), Problem> {
        let (allowance, now) =
            (Allowance::requests(server.key_requests_per_second), Instant::now());
        let mut keys = self.keys.lock();
        let taken = keys.entry(id.clone()).or_default().take(1.0, allowance, now);
        taken.map_err(|wait| Problem::too_many_requests("too many requests a second", wait))
    }

    pub(crate) fn admit_player(
        self: &Arc<Self>,
        player: &PlayerId,
        usage: Usage,
        server: &ServerConfig,
        most_connections: usize,
    ) -> Result<Permit, Problem> {
        let (rate, now) = (server.player_requests_per_second, Instant::now());
        let refusal = |cause| move |wait| Problem::too_many_requests(cause, wait);
        let mut players = self.players.lock();
        // The rest is kept for keys and probes.
        if players.under_way
            >= most_connections - most_connections.div_ceil(10).min(most_connections / 2)
        {
            return Err(Problem::unavailable("too many connections (server.max_connections)"));
        }
        let account = players.accounts.entry(player.clone()).or_default();
        let requests = account.requests.take(1.0, Allowance::requests(rate), now);
        requests.map_err(refusal("too many requests a second"))?;
        // Room is left to accept a match, whatever else the player has open.
        if account.under_way >= if usage == Usage::Read { AT_ONCE } else { AT_ONCE + 4 } {
            let cause = format!("a player may have {AT_ONCE} streams and long polls at once");
            return Err(Problem::too_many_requests(cause, Span::from_secs(1)));
        }
        let rate = f64::from(rate);
        if usage == Usage::Read {
            let read = account.read.take(0.0, Allowance::read(rate), now);
            read.map_err(refusal("this player has read too much in a short time"))?;
        }
        account.under_way += 1;
        players.under_way += 1;
        Ok(Permit { quotas: Arc::clone(self), player: player.clone(), usage, rate })
    }

    /// What a connection holds while it counts as a player's. `None` if they have enough of them.
    pub(crate) fn count_connection(&self, player: &PlayerId) -> Option<Arc<()>> {
        let players = self.players.lock();
        let count = &players.accounts.get(player)?.connections;
        (Arc::strong_count(count) <= CONNECTIONS).then(|| Arc::clone(count))
    }

    /// Counts bytes that were read for a player. It is their next reads that wait for them.
    pub(crate) fn charge_read(&self, player: &PlayerId, bytes: usize, rate: f64) {
        if let Some(account) = self.players.lock().accounts.get_mut(player) {
            account.read.charge(bytes as f64, Allowance::read(rate), Instant::now());
            if account.is_heavy(rate) {
                self.turns.pause(Duration::from_secs_f64(bytes as f64 / HEAVY_READS));
            }
        }
    }

    /// Reads for a player: at once, or in its turn if they are a heavy user.
    pub(crate) async fn read_for<T>(
        &self,
        player: &PlayerId,
        rate: f64,
        work: impl Future<Output = T>,
    ) -> T {
        if self.is_heavy(player, rate) { self.turns.run(work).await } else { work.await }
    }

    fn is_heavy(&self, player: &PlayerId, rate: f64) -> bool {
        self.players.lock().accounts.get(player).is_some_and(|account| account.is_heavy(rate))
    }

    /// Forgets the callers who have gone quiet.
    pub(crate) fn forget_idle(&self) {
        let now = Instant::now();
        self.keys.lock().retain(|_, bucket| !bucket.is_full(now));
        let accounts = &mut self.players.lock().accounts;
        accounts.retain(|_, account| {
            let buckets = [account.requests, account.written, account.read];
            account.under_way + Arc::strong_count(&account.connections) > 1
                || !buckets.iter().all(|bucket| bucket.is_full(now))
        });
        accounts.shrink_to(accounts.len() * 2);
    }
}

impl Account {
    fn is_heavy(&self, rate: f64) -> bool {
        let now = Instant::now();
        let shares = [
            self.written.share_used(Allowance::written(rate), now),
            self.read.share_used(Allowance::read(rate), now),
            self.under_way as f64 / AT_ONCE as f64,
        ];
        shares.into_iter().any(|share| share > HEAVY_SHARE)
    }
}

impl Permit {
    /// Runs the request's handler: at once, or in its turn if the player is a heavy user. It refuses
    /// a write for which they have no allowance left.
    pub(crate) async fn run<T>(
        &self,
        body: &[u8],
        handler: impl Future<Output = Result<T, Problem>>,
    ) -> Result<T, Problem> {
        let written = if self.usage == Usage::Write { self.charge_write(body)? } else { 0.0 };
        if !self.quotas.is_heavy(&self.player, self.rate) {
            return handler.await;
        }
        let turns = match self.usage {
            Usage::Unmetered => &self.quotas.unmetered_turns,
            Usage::Read | Usage::Write => &self.quotas.turns,
        };
        let work = async {
            turns.pause(Duration::from_secs_f64(written / HEAVY_WRITES));
            handler.await
        };
        turns.run(work).await
    }

    /// Gives the bytes that a write of this body is taken to store.
    fn charge_write(&self, body: &[u8]) -> Result<f64, Problem> {
        let (allowance, now) = (Allowance::written(self.rate), Instant::now());
        // Any body can be sent by a player who has waited long enough.
        let cost = |words: usize| {
            let bytes = body.len() + words.saturating_sub(FREE_WORDS) * BYTES_OF_A_WORD;
            (BYTES_OF_A_WRITE + bytes).min(2 * PLAYER_BODY_BYTES) as f64
        };
        let refusal = |wait| {
            Problem::too_many_requests("this player has written too much in a short time", wait)
        };
        // Counting words takes time, which a write that is refused in any case does not get.
        self.with_account(|account| account.written.check(cost(0), allowance, now))
            .map_err(refusal)?;
        let mut different = HashSet::with_capacity(body.len() / 8);
        different.extend(words(str::from_utf8(body).unwrap_or_default()));
        let cost = cost(different.len());
        self.with_account(|account| account.written.take(cost, allowance, now)).map_err(refusal)?;
        Ok(cost)
    }

    fn with_account<T>(&self, work: impl FnOnce(&mut Account) -> T) -> T {
        work(self.quotas.players.lock().accounts.entry(self.player.clone()).or_default())
    }

    /// Counts the answer's body.
    pub(crate) fn send(&self, bytes: usize) {
        self.quotas.charge_read(&self.player, bytes, self.rate);
    }

    /// Counts part of a stream. It had no turn, so it puts off nobody's.
    pub(crate) fn stream(&self, bytes: usize) {
        let allowance = Allowance::read(self.rate);
        self.with_account(|account| account.read.charge(bytes as f64, allowance, Instant::now()));
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut players = self.quotas.players.lock();
        players.under_way -= 1;
        players.accounts.entry(self.player.clone()).and_modify(|account| account.under_way -= 1);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    per_second: f64,
    burst: f64,
}

/// Bytes follow the rate of requests, so that one setting gives players more of everything.
impl Allowance {
    /// So many at once, and as many again over each such period.
    pub(crate) fn in_seconds(count: u32, seconds: u32) -> Self {
        Self { per_second: f64::from(count) / f64::from(seconds), burst: count.into() }
    }

    fn requests(rate: u32) -> Self {
        Self::in_seconds(rate, 1)
    }

    /// By default 160 KiB at once, and then 320 bytes a second: a small write every four seconds.
    fn written(rate: f64) -> Self {
        Self { per_second: 16.0 * rate, burst: (8192.0 * rate).max(2.0 * PLAYER_BODY_BYTES as f64) }
    }

    /// By default 1 MiB at once, and then 20 KiB a second.
    fn read(rate: f64) -> Self {
        Self { per_second: 1024.0 * rate, burst: 1024.0 * 51.2 * rate }
    }
}

/// A token bucket, kept as the moment at which it is full again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bucket(Option<Instant>);

impl Bucket {
    /// Takes so much, or says how long until it could.
    pub(crate) fn take(
        &mut self,
        amount: f64,
        allowance: Allowance,
        now: Instant,
    ) -> Result<(), Span> {
        self.check(amount, allowance, now).map(|()| self.charge(amount, allowance, now))
    }

    fn check(self, amount: f64, allowance: Allowance, now: Instant) -> Result<(), Span> {
        let wait = self.seconds_to_fill(now) + (amount - allowance.burst) / allowance.per_second;
        if wait > 0.001 { Err(Span::from_secs_f64(wait)) } else { Ok(()) }
    }

    fn share_used(self, allowance: Allowance, now: Instant) -> f64 {
        self.seconds_to_fill(now) * allowance.per_second / allowance.burst
    }

    fn seconds_to_fill(self, now: Instant) -> f64 {
        self.0.map_or(0.0, |full| full.saturating_duration_since(now).as_secs_f64())
    }

    fn charge(&mut self, amount: f64, allowance: Allowance, now: Instant) {
        let from = self.0.map_or(now, |full| full.max(now));
        self.0 = Some(from + Duration::from_secs_f64(amount / allowance.per_second));
    }

    pub(crate) fn is_full(self, now: Instant) -> bool {
        self.0.is_none_or(|full| full <= now)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_bucket_gives_its_burst_and_then_its_rate() {
        let (mut bucket, allowance, start) =
            (Bucket::default(), Allowance::requests(20), Instant::now());
        let mut taken_at = |millis| {
            let now = start + Duration::from_millis(millis);
            (0..100).filter(|_| bucket.take(1.0, allowance, now).is_ok()).count()
        };
        assert_eq!([0, 500, 60_000].map(&mut taken_at), [20, 10, 20]);
    }

    #[test]
    fn a_heavy_user_waits_for_a_turn_and_a_light_one_does_not() {
        let (quotas, server) = (Arc::<Quotas>::default(), ServerConfig::default());
        let admit = |id| quotas.admit_player(&PlayerId::literal(id), Usage::Read, &server, 100);
        let (light, heavy) = (admit("ana").unwrap(), admit("bo").unwrap());
        heavy.send(1 << 20);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let _entered = runtime.enter();
        let is_run_at_once =
            |permit: &Permit| permit.run(b"", async { Ok(()) }).now_or_never().is_some();
        let endless = || Box::pin(heavy.run(b"", std::future::pending::<Result<(), _>>()));
        let mut others: Vec<_> = std::iter::repeat_with(endless).take(1000).collect();
        assert!(others.iter_mut().all(|work| work.now_or_never().is_none()));
        assert_eq!([&light, &heavy].map(is_run_at_once), [true, false]);
        drop(others);
        runtime.block_on(heavy.run(b"", async { Ok(()) })).unwrap();
    }

    #[test]
    fn what_was_charged_beyond_the_burst_must_be_waited_for() {
        let (mut bucket, allowance, now) =
            (Bucket::default(), Allowance::read(20.0), Instant::now());
        bucket.charge(f64::from((1 << 20) + (60 << 10)), allowance, now);
        assert_eq!(bucket.take(0.0, allowance, now), Err(Span::from_secs(3)));
    }
}
