//! The stream of committed events, as this node sees it.
//!
//! Each reader has its own cursor. One that keeps up is served from memory, and one that falls
//! behind from the store, so a slow reader costs nobody else anything.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Duration;

use evenmatch_engine::{Event, Recorded, Topic};
use evenmatch_store::{Error, PAGE_BYTES, Store, events, mentions};
use evenmatch_terms::PlayerId;
use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc, watch};

/// The memory that recent events may take.
const RECENT_BYTES: usize = 24 << 20;
/// A page ends at this many events, or at [`PAGE_BYTES`].
const PAGE: usize = 500;
const INBOX: usize = 64;
/// How often the store is asked for other nodes' events.
const POLL: Duration = Duration::from_millis(25);
const POLL_ALONE: Duration = Duration::from_secs(1);

pub(crate) type Events = Vec<Arc<Recorded>>;

pub(crate) struct Feed {
    store: Store,
    head: watch::Sender<u64>,
    state: Mutex<FeedState>,
}

#[derive(Default)]
struct FeedState {
    /// The newest events, without gaps, each with its size.
    recent: VecDeque<(Arc<Recorded>, usize)>,
    bytes: usize,
    inboxes: HashMap<Topic, Vec<Arc<Inbox>>>,
}

/// Spares the reader of one topic from being woken by all the others.
#[derive(Default)]
struct Inbox {
    events: Mutex<Events>,
    arrived: Notify,
}

/// A reader's place in the stream.
pub(crate) struct Follower {
    feed: Arc<Feed>,
    cursor: u64,
    topic: Option<(Topic, Arc<Inbox>)>,
    /// The inbox holds the topic's events after this position. Earlier ones are paged through.
    inbox_from: u64,
    /// The bytes of one player's events that were read from the store, since they were last taken.
    bytes_read: usize,
}

impl Feed {
    pub(crate) async fn start(store: Store, is_only_node: bool) -> Result<Arc<Self>, Error> {
        let (committed, commits) = mpsc::unbounded_channel();
        store.on_commit(move |events| {
            if !events.is_empty() {
                let _ = committed.send(events);
            }
        });
        let head = watch::Sender::new(store.read(events::head).await?);
        let feed = Arc::new(Self { store, head, state: Mutex::default() });
        let poll = if is_only_node { POLL_ALONE } else { POLL };
        tokio::spawn(keep_up(Arc::downgrade(&feed), commits, poll));
        Ok(feed)
    }

    /// The position of the newest event that this node has seen.
    pub(crate) fn head(&self) -> u64 {
        *self.head.borrow()
    }

    /// Waits until this node has seen an event that is known to be committed.
    pub(crate) async fn reach(&self, position: u64) {
        let _ = self.head.subscribe().wait_for(|head| *head >= position).await;
    }

    /// A reader of the events after a position: all of them, or those about one topic.
    pub(crate) fn follow(self: &Arc<Self>, after: u64, topic: Option<Topic>) -> Follower {
        let mut state = self.state.lock();
        let topic = topic.map(|topic| {
            let inbox = Arc::<Inbox>::default();
            state.inboxes.entry(topic.clone()).or_default().push(Arc::clone(&inbox));
            (topic, inbox)
        });
        let (feed, inbox_from) = (Arc::clone(self), self.head());
        Follower { feed, cursor: after, topic, inbox_from, bytes_read: 0 }
    }

    /// A reader of what happens to one topic from now on.
    pub(crate) fn watch(self: &Arc<Self>, topic: Topic) -> Follower {
        self.follow(self.head(), Some(topic))
    }

    /// Takes in events that follow on from the head. False if some are missing before them.
    fn publish(&self, events: Events) -> bool {
        let mut state = self.state.lock();
        let mut head = self.head();
        let is_next = events.first().is_none_or(|first| first.position <= head + 1);
        for event in events {
            if event.position == head + 1 {
                head += 1;
                state.add(event);
            }
        }
        self.head.send_if_modified(|old| std::mem::replace(old, head) != head);
        is_next
    }

    /// Takes in what other nodes have committed.
    async fn catch_up(&self) -> Result<(), Error> {
        loop {
            let head = self.head();
            let read = self.store.read(move |db| {
                let page = events::page(db, head, PAGE)?;
                let newest = if page.is_empty() { 0 } else { events::head(db)? };
                Ok((page.last().is_none_or(|last| last.position >= newest), page))
            });
            let (is_last, page) = read.await?;
            let page: Events = page.into_iter().map(Arc::new).collect();
            let first = page.first().map(|event| event.position);
            // A node that was away for longer than retention skips what is gone.
            if let Some(first) = first.filter(|first| *first > head + 1) {
                self.state.lock().forget();
                self.head.send_replace(first - 1);
            }
            self.publish(page);
            if is_last {
                return Ok(());
            }
        }
    }

    async fn stored(&self, after: u64) -> Result<Events, Error> {
        let page = self.store.read(move |db| events::page(db, after, PAGE)).await?;
        Ok(page.into_iter().map(Arc::new).collect())
    }

    /// Some events that follow on from a position before the head.
    async fn page(&self, after: u64) -> Result<Events, Error> {
        let recent = self.state.lock().page(after);
        let page = match recent {
            Some(page) => page,
            None => self.stored(after).await?,
        };
        if page.first().is_none_or(|first| first.position != after + 1) {
            return Err(Error::NotFound(format!("the events after {after} are no longer kept")));
        }
        Ok(page)
    }
}

async fn keep_up(feed: Weak<Feed>, mut commits: mpsc::UnboundedReceiver<Events>, poll: Duration) {
    loop {
        let committed = tokio::time::timeout(poll, commits.recv()).await;
        let Some(feed) = feed.upgrade() else { return };
        if !committed.ok().flatten().is_some_and(|events| feed.publish(events))
            && let Err(error) = feed.catch_up().await
        {
            tracing::debug!(%error, "cannot read events");
            tokio::time::sleep(POLL * 8).await;
        }
    }
}

impl FeedState {
    fn add(&mut self, event: Arc<Recorded>) {
        if matches!(event.event, Event::PlayerErased {}) {
            self.forget();
        }
        let topics = event.event.topics();
        for inbox in topics.iter().filter_map(|topic| self.inboxes.get(topic)).flatten() {
            let mut events = inbox.events.lock();
            if events.len() < INBOX {
                events.push(Arc::clone(&event));
            }
            inbox.arrived.notify_one();
        }
        let size = event.event.size();
        self.bytes += size;
        self.recent.push_back((event, size));
        while self.bytes > RECENT_BYTES
            && let Some((_, size)) = self.recent.pop_front()
        {
            self.bytes -= size;
        }
    }

    fn forget(&mut self) {
        self.recent.clear();
        self.bytes = 0;
    }

    fn page(&self, after: u64) -> Option<Events> {
        let skip = (after + 1).checked_sub(self.recent.front()?.0.position)?;
        let page = self.recent.iter().skip(usize::try_from(skip).ok()?).take(PAGE);
        let mut bytes = 0;
        let page = page.take_while(|(_, size)| {
            bytes += size;
            bytes - size < PAGE_BYTES
        });
        Some(page.map(|(event, _)| Arc::clone(event)).collect())
    }
}

impl Follower {
    /// The position up to which events have been given, or passed over.
    pub(crate) fn cursor(&self) -> u64 {
        self.cursor
    }

    /// Whether the next step reads earlier events, and so will not wait for new ones.
    pub(crate) fn is_catching_up(&self) -> bool {
        self.cursor < self.inbox_from
    }

    pub(crate) fn take_bytes_read(&mut self) -> usize {
        std::mem::take(&mut self.bytes_read)
    }

    /// The next events, in order, once there are any. Dropping the future loses none.
    pub(crate) async fn next(&mut self) -> Result<Events, Error> {
        loop {
            let events = self.step().await?;
            if !events.is_empty() {
                return Ok(events);
            }
        }
    }

    /// Like [`Follower::next`], but a page that holds nothing of the topic gives an empty list.
    pub(crate) async fn step(&mut self) -> Result<Events, Error> {
        let Some((topic, inbox)) = self.topic.clone() else {
            let _ = self.feed.head.subscribe().wait_for(|head| *head > self.cursor).await;
            return self.next_page().await;
        };
        if self.is_catching_up() {
            let mut page = match &topic {
                Topic::Player(player) if self.inbox_from - self.cursor > PAGE as u64 => {
                    self.next_page_of(player.clone()).await?
                }
                _ => self.next_page().await?,
            };
            page.retain(|event| event.event.topics().contains(&topic));
            return Ok(page);
        }
        // Other topics' events wake nobody, so a reader who is behind them must not wait.
        if self.cursor >= self.feed.head() {
            inbox.arrived.notified().await;
        }
        let mut events = {
            let _no_publishing = self.feed.state.lock();
            self.inbox_from = self.feed.head();
            std::mem::take(&mut *inbox.events.lock())
        };
        // A full inbox may have missed some, which the next steps page through.
        let is_whole = events.len() < INBOX;
        events.retain(|event| event.position > self.cursor);
        let last = events.last().map_or(0, |event| event.position);
        self.cursor = self.cursor.max(if is_whole { self.inbox_from } else { last });
        Ok(events)
    }

    /// Reads only the events that name the player, so it costs nothing to pass over the rest.
    async fn next_page_of(&mut self, player: PlayerId) -> Result<Events, Error> {
        let span = (self.cursor, self.inbox_from);
        let (page, next) =
            self.feed.store.read(move |db| mentions::page(db, &player, span, PAGE)).await?;
        self.cursor = next;
        self.bytes_read += page.iter().map(|recorded| recorded.event.size()).sum::<usize>();
        Ok(page.into_iter().map(Arc::new).collect())
    }

    async fn next_page(&mut self) -> Result<Events, Error> {
        let page = self.feed.page(self.cursor).await?;
        self.cursor = page.last().map_or(self.cursor, |event| event.position);
        Ok(page)
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        let Some((topic, inbox)) = self.topic.take() else { return };
        let mut state = self.feed.state.lock();
        if let Some(inboxes) = state.inboxes.get_mut(&topic) {
            inboxes.retain(|other| !Arc::ptr_eq(other, &inbox));
            if inboxes.is_empty() {
                state.inboxes.remove(&topic);
            }
        }
    }
}
