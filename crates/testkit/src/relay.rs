//! A network between a client and PostgreSQL, which a test can slow, split and redirect.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use crate::postgres::{address_in, with_port};

/// Passes connections on a loopback port to a database. It cuts them when it is dropped.
pub struct Relay {
    url: String,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    target: Mutex<String>,
    one_way: Duration,
    clients: Mutex<Vec<Weak<TcpStream>>>,
    splits_replies: AtomicBool,
    stops_at: Mutex<Option<&'static str>>,
    has_stopped: AtomicBool,
    round_trips: AtomicU64,
    is_closed: AtomicBool,
}

impl Relay {
    /// A relay to the database at `url`, which adds `delay` to each round trip, half each way.
    pub fn start(url: &str, delay: Duration) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let target = Mutex::new(address_in(url).into());
        let shared = Arc::new(Shared { target, one_way: delay / 2, ..Shared::default() });
        let relay = Self { url: with_port(url, listener.local_addr().unwrap().port()), shared };
        let shared = Arc::clone(&relay.shared);
        thread::spawn(move || {
            for client in listener.incoming().take_while(|_| !shared.is_closed.load(SeqCst)) {
                // A server that is down closes the client's connection.
                let _ = client.and_then(|client| link(client, &shared));
            }
        });
        relay
    }

    /// The database's URL by way of the relay.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Sends new connections to the server at `url`, as a name does after a failover.
    pub fn redirect(&self, url: &str) {
        *self.shared.target.lock().unwrap() = address_in(url).into();
    }

    /// Ends every connection.
    pub fn cut(&self) {
        for client in self.shared.clients.lock().unwrap().iter().filter_map(Weak::upgrade) {
            let _ = client.shutdown(Shutdown::Both);
        }
    }

    /// From now on, replies come a few bytes at a time, so that no two messages come together.
    pub fn split_replies(&self) {
        self.shared.splits_replies.store(true, SeqCst);
    }

    /// The next connection to send this text gets nothing more through, from that text on.
    pub fn stop_at(&self, text: &'static str) {
        self.shared.has_stopped.store(false, SeqCst);
        *self.shared.stops_at.lock().unwrap() = Some(text);
    }

    /// Whether the text given to [`Relay::stop_at`] has come.
    pub fn has_stopped(&self) -> bool {
        self.shared.has_stopped.load(SeqCst)
    }

    /// How often a client has sent something after it was sent something, over all connections.
    pub fn round_trips(&self) -> u64 {
        self.shared.round_trips.load(SeqCst)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, SeqCst);
        self.cut();
        // This wakes the thread that accepts.
        let _ = TcpStream::connect(address_in(&self.url));
    }
}

fn link(client: TcpStream, shared: &Arc<Shared>) -> io::Result<()> {
    let target = shared.target.lock().unwrap().clone();
    let [client, server] = [client, TcpStream::connect(target)?].map(Arc::new);
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    shared.clients.lock().unwrap().push(Arc::downgrade(&client));

    let was_answered = Arc::new(AtomicBool::new(false));
    let (answered, state, mut has_stopped) = (Arc::clone(&was_answered), Arc::clone(shared), false);
    let arrives = move || {
        state.round_trips.fetch_add(answered.swap(false, SeqCst).into(), SeqCst);
    };
    let state = Arc::clone(shared);
    carry(&client, &server, shared.one_way, arrives, move |mut server, bytes| {
        if has_stopped {
            return Ok(());
        }
        let mut stops_at = state.stops_at.lock().unwrap();
        let stop = stops_at
            .and_then(|text| bytes.windows(text.len()).position(|part| part == text.as_bytes()));
        has_stopped = stops_at.take_if(|_| stop.is_some()).is_some();
        drop(stops_at);
        server.write_all(&bytes[..stop.unwrap_or(bytes.len())])?;
        state.has_stopped.fetch_or(has_stopped, SeqCst);
        Ok(())
    });
    let state = Arc::clone(shared);
    carry(
        &server,
        &client,
        shared.one_way,
        || (),
        move |mut client, bytes| {
            was_answered.store(true, SeqCst);
            if !state.splits_replies.load(SeqCst) {
                return client.write_all(bytes);
            }
            // The shortest message has five bytes.
            bytes.chunks(5).try_for_each(|piece| {
                sleep(Duration::from_micros(20));
                client.write_all(piece)
            })
        },
    );
    Ok(())
}

/// One thread reads and another writes, so that the delay does not limit how much is under way.
fn carry(
    from: &Arc<TcpStream>,
    to: &Arc<TcpStream>,
    delay: Duration,
    mut on_arrival: impl FnMut() + Send + 'static,
    mut deliver: impl FnMut(&TcpStream, &[u8]) -> io::Result<()> + Send + 'static,
) {
    let (from, to) = (Arc::clone(from), Arc::clone(to));
    let (sender, under_way) = mpsc::sync_channel::<(Instant, Vec<u8>)>(1024);
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 18];
        while let Ok(length @ 1..) = (&*from).read(&mut buffer) {
            on_arrival();
            if sender.send((Instant::now() + delay, buffer[..length].into())).is_err() {
                break;
            }
        }
    });
    thread::spawn(move || {
        let _ = under_way.iter().try_for_each(|(due, bytes)| {
            sleep(due.saturating_duration_since(Instant::now()));
            deliver(&to, &bytes)
        });
        let _ = to.shutdown(Shutdown::Both);
    });
}
