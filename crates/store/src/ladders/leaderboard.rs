//! Leaderboards. Ties go to the player whom the store saw first, and a page starts after the last
//! row of the one before, so that paging neither repeats nor skips anyone who stands still.

use std::fmt;
use std::str::FromStr;

use evenmatch_ladder::{Order, View};
use evenmatch_terms::{Fault, Name, PlayerId};
use schemars::JsonSchema;
use serde::Serialize;

use super::chunks::ListKey;
use super::generation::Generation;
use super::levels::Levels;
use super::list::{BEFORE_ALL, List};
use super::season_board::SeasonBoard;
use super::{keys, rows};
use crate::sql::Db;
use crate::{Error, Result, players};

/// Which leaderboard to read, and which part of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LeaderboardSelection {
    /// The order. By default, the ladder's own.
    pub order: Option<Order>,
    /// Those who have played this role, by their rating in it.
    pub role: Option<Name>,
    /// An earlier season.
    pub season: Option<u32>,
    /// Which part.
    pub window: LeaderboardPart,
    /// The most players to give.
    pub most: usize,
}

/// A part of a leaderboard.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum LeaderboardPart {
    /// The best.
    Top,
    /// The page after another.
    After(Cursor),
    /// A player with their neighbours.
    Around(PlayerId),
    /// Only these players.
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
pub struct Cursor(ListKey);

impl LeaderboardSelection {
    /// The best `most` players, in the ladder's own order.
    pub fn top(most: usize) -> Self {
        Self { order: None, role: None, season: None, window: LeaderboardPart::Top, most }
    }
}

/// One page of a leaderboard.
pub fn leaderboard(
    db: &mut Db,
    ladder: &Name,
    listing: &LeaderboardSelection,
) -> Result<Leaderboard> {
    let generation = Generation::live(db, ladder)?;
    let board = SeasonBoard::of(db, &generation, listing.season)?;
    let order = match (&listing.role, listing.order) {
        (None, order) => order.unwrap_or(generation.config().leaderboard),
        (Some(_), None | Some(Order::Rating)) => Order::Rating,
        (Some(_), Some(_)) => {
            return Err(Fault::at("order", "a role's leaderboard is by rating").into());
        }
    };
    let season = board.state.season();
    if order == Order::Points && !board.rules.config().ranked {
        return Ok(Leaderboard { players: Vec::new(), order, season, next: None });
    }
    if order != Order::Points || !board.has_all_placed() {
        board.must_be_whole()?;
    }
    let list = List::open(db, board.key, order, listing.role.as_ref())?;
    let mut found = window(db, board.key, &list, listing)?;
    let has_more =
        found.len() > listing.most && !matches!(listing.window, LeaderboardPart::Among(_));
    found.truncate(listing.most);
    let next = found.last().filter(|_| has_more).map(|place| Cursor(*place).to_string());

    let keys: Vec<u64> = found.iter().map(|place| place.1).collect();
    let (ids, standings) = (keys::ids(db, &keys)?, board.rows(db, &generation, &keys)?);
    let levels = Levels::load(db, board.key)?;
    let show = |key| {
        let standing = standings.get(key)?;
        let mut view = board.view(ids.get(key)?, standing, db.now());
        levels.locate(&mut view, standing);
        Some(view)
    };
    Ok(Leaderboard { players: keys.iter().filter_map(show).collect(), order, season, next })
}

/// The places in a listing's window, and one more if there is one.
fn window(
    db: &mut Db,
    board: u64,
    list: &List<'_>,
    listing: &LeaderboardSelection,
) -> Result<Vec<ListKey>> {
    let most = listing.most.saturating_add(1);
    match &listing.window {
        LeaderboardPart::Top => list.after(db, BEFORE_ALL, most),
        LeaderboardPart::After(cursor) => list.after(db, cursor.0, most),
        LeaderboardPart::Among(ids) => {
            let keys: Vec<u64> = keys::find(db, ids)?.into_values().collect();
            Ok(list.places_of(&rows::load(db, board, &keys)?))
        }
        LeaderboardPart::Around(id) => {
            let key = players::key(db, id)?;
            let unlisted = || Error::NotFound(format!("`{id}` is not on this leaderboard"));
            let own = list
                .places_of(&rows::load(db, board, key.as_slice())?)
                .pop()
                .ok_or_else(unlisted)?;
            let first =
                list.before(db, own, listing.most.saturating_sub(1) / 2)?.pop().unwrap_or(own);
            list.after(db, (first.0, first.1 - 1), most)
        }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (score, player) = self.0;
        write!(out, "{:x}-{player:x}", score.to_bits())
    }
}

impl FromStr for Cursor {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let parts: Option<Vec<u64>> =
            text.split('-').map(|part| u64::from_str_radix(part, 16).ok()).collect();
        match parts.as_deref() {
            Some(&[score, player]) if f64::from_bits(score).is_finite() => {
                Ok(Self((f64::from_bits(score), player)))
            }
            _ => Err(Fault::new("this is not a cursor").help("pass the `next` of the page before")),
        }
    }
}
