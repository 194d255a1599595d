//! Leaderboards. Ties go to the player whom the store saw first, and a page starts after the last
//! row of the one before, so that paging neither repeats nor skips anyone who stands still.

use std::fmt;
use std::str::FromStr;

use evenmatch_ladder::{Order, View};
use evenmatch_terms::{Fault, Name, PlayerId};
use schemars::JsonSchema;
use serde::Serialize;

use super::fold::Fold;
use super::list::{BEFORE_ALL, List, Place};
use super::seasons::Board;
use super::{counts, keys};
use crate::sql::Db;
use crate::{Error, Result, players};

/// Which leaderboard to read, and which part of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The order. By default, the ladder's own.
    pub order: Option<Order>,
    /// Those who have played this role, by their rating in it.
    pub role: Option<Name>,
    /// An earlier season.
    pub season: Option<u32>,
    /// Which part.
    pub window: Window,
    /// The most players to give.
    pub most: usize,
}

/// A part of a leaderboard.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Window {
    /// The best.
    Top,
    /// The page after another.
    After(Cursor),
    /// A player with their neighbours.
    Around(PlayerId),
    /// Only these players, with positions among themselves.
    Among(Vec<PlayerId>),
}

/// One page of a leaderboard.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Leaderboard {
    /// The players, best first.
    pub players: Vec<View>,
    /// What they are ordered by.
    pub order: Order,
    /// The season.
    pub season: u32,
    /// Pass this as `after` for the next page. Null on the last.
    pub next: Option<String>,
}

/// The place after which a page starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cursor {
    place: Place,
    position: u64,
}

impl Listing {
    /// The best `most` players, in the ladder's own order.
    pub fn top(most: usize) -> Self {
        Self { order: None, role: None, season: None, window: Window::Top, most }
    }
}

/// One page of a leaderboard.
pub fn leaderboard(db: &mut Db, ladder: &Name, listing: &Listing) -> Result<Leaderboard> {
    let fold = Fold::live(db, ladder)?;
    let board = Board::of(db, &fold, listing.season)?;
    let order = match (&listing.role, listing.order) {
        (None, order) => order.unwrap_or(board.rules.config().leaderboard),
        (Some(_), None | Some(Order::Rating)) => Order::Rating,
        (Some(_), Some(_)) => {
            return Err(Fault::at("order", "a role's leaderboard is by rating").into());
        }
    };
    let list = List { board: board.key, order, role: listing.role.as_ref() };
    let (ahead, mut found) = window(db, &list, listing)?;
    let has_more = found.len() > listing.most && !matches!(listing.window, Window::Among(_));
    found.truncate(listing.most);
    let last = found.last().filter(|_| has_more);
    let next = last.map(|place| {
        Cursor { place: *place, position: ahead.saturating_add(found.len() as u64) }.to_string()
    });

    let keys: Vec<u64> = found.iter().map(|place| place.1).collect();
    let (ids, standings) = (keys::ids(db, &keys)?, board.rows(db, &fold, &keys)?);
    let show = |key| Some(board.view(ids.get(key)?, standings.get(key)?, db.now()));
    let mut players: Vec<View> = keys.iter().filter_map(show).collect();
    for (place, view) in players.iter_mut().enumerate() {
        view.position = Some(ahead.saturating_add(place as u64 + 1));
    }
    match listing.window {
        _ if order != Order::Points => {}
        Window::Among(_) => share_places_among(&mut players),
        _ => share_places(&mut players, &counts::by_points(db, board.key)?),
    }
    Ok(Leaderboard { players, order, season: board.state.season(), next })
}

/// Gives each player the position that their points have on the whole board.
fn share_places(players: &mut [View], counts: &[(i32, u64)]) {
    let ranked = counts.iter().map(|(_, heads)| heads).sum();
    let (mut counts, mut ahead) = (counts.iter().peekable(), 0);
    for view in players {
        while let Some((_, heads)) = counts.next_if(|(total, _)| Some(*total) > view.total) {
            ahead += heads;
        }
        view.locate(ahead, ranked);
    }
}

fn share_places_among(players: &mut [View]) {
    for place in 1..players.len() {
        if players[place].total == players[place - 1].total {
            players[place].position = players[place - 1].position;
        }
    }
}

/// How many places are ahead of a listing's window, and those in it with one more if there is one.
fn window(db: &mut Db, list: &List<'_>, listing: &Listing) -> Result<(u64, Vec<Place>)> {
    let most = listing.most.saturating_add(1);
    match &listing.window {
        Window::Top => Ok((0, list.after(db, BEFORE_ALL, most)?)),
        Window::After(cursor) => Ok((cursor.position, list.after(db, cursor.place, most)?)),
        Window::Among(ids) => {
            let keys: Vec<u64> = keys::find(db, ids)?.into_values().collect();
            Ok((0, list.places_of(db, &keys)?))
        }
        Window::Around(id) => {
            let key = players::key(db, id)?;
            let unlisted = || Error::NotFound(format!("`{id}` is not on this leaderboard"));
            let own = list.places_of(db, key.as_slice())?.pop().ok_or_else(unlisted)?;
            let first =
                list.before(db, own, listing.most.saturating_sub(1) / 2)?.pop().unwrap_or(own);
            Ok((list.count_before(db, first)?, list.after(db, (first.0, first.1 - 1), most)?))
        }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:x}-{:x}-{:x}", self.place.0.to_bits(), self.place.1, self.position)
    }
}

impl FromStr for Cursor {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let parts: Option<Vec<u64>> =
            text.split('-').map(|part| u64::from_str_radix(part, 16).ok()).collect();
        match parts.as_deref() {
            Some(&[score, player, position]) if f64::from_bits(score).is_finite() => {
                Ok(Self { place: (f64::from_bits(score), player), position })
            }
            _ => Err(Fault::new("this is not a cursor").help("pass the `next` of the page before")),
        }
    }
}
