//! Seasons: the current one, the archive, and ending one.

use evenmatch_ladder::{Act, Census, JournalEntry, Reset, State, View};
use evenmatch_terms::{Name, Points, Time};
use schemars::JsonSchema;
use serde::Serialize;

use super::generation::Generation;
use super::players::StoredPlayers;
use super::season_board::SeasonBoard;
use super::{AdminAction, LeaderboardSelection, Signature, acts, batch, leaderboard, rows};
use crate::sql::{Db, params};
use crate::{Result, Store};

const PREVIEWED: usize = 10;

/// A season's dates.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Season {
    /// Its number, from 1.
    pub season: u32,
    /// When it opened.
    pub opened: Time,
    /// When it ended. Null for the current one.
    pub ended: Option<Time>,
    /// For the current one, when the schedule will end it.
    pub ends: Option<Time>,
}

/// What ending the season now would do.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SeasonPreview {
    /// The season as it would be archived.
    pub ending: Census,
    /// The kind of reset.
    pub reset: Reset,
    /// The mean rating afterwards.
    pub next_mean_rating: Option<Points>,
    /// Where each tier above the lowest would start.
    pub next_cuts: Vec<Points>,
    /// The best players now.
    pub before: Vec<View>,
    /// The same players as they would enter the next season.
    pub after: Vec<View>,
}

/// Every season of a ladder, oldest first.
pub fn seasons(db: &mut Db, ladder: &Name) -> Result<Vec<Season>> {
    let generation = Generation::live(db, ladder)?;
    let dates = |state: &State, ended: Option<Time>| Season {
        season: state.season(),
        opened: state.opened(),
        ended,
        ends: state.ends().filter(|_| ended.is_none()),
    };
    let mut seasons = db.all(
        "SELECT state, ended FROM ladder_seasons WHERE board > $1 AND board < $2 ORDER BY board",
        params![generation.board_of(0), generation.board()],
        |row| Ok(dates(&row.json(0)?, row.get(1)?)),
    )?;
    seasons.push(dates(&generation.state, None));
    Ok(seasons)
}

/// How a ladder's players are spread over its tiers now.
pub fn census(db: &mut Db, ladder: &Name) -> Result<Census> {
    season(db, ladder, None)
}

/// How they were spread at the end of a season, or are now.
pub fn season(db: &mut Db, ladder: &Name, season: Option<u32>) -> Result<Census> {
    let generation = Generation::live(db, ladder)?;
    SeasonBoard::of(db, &generation, season)?.census(db)
}

/// What ending the current season now would do.
pub fn preview_season(db: &mut Db, ladder: &Name) -> Result<SeasonPreview> {
    let (generation, now) = (Generation::live(db, ladder)?, db.now());
    let before = leaderboard(db, ladder, &LeaderboardSelection::top(PREVIEWED))?.players;
    let keys = super::keys::find(db, before.iter().map(|view| &view.id))?;
    let mut rows = rows::current(db, &generation, &keys.values().copied().collect::<Vec<_>>())?;
    let mut next = generation.resume().quiet(true);
    for (id, row) in keys.iter().filter_map(|(id, key)| Some((id, rows.remove(key)?))) {
        next.restore(id, row);
    }
    next.apply(&JournalEntry::new(now, rollover(db, &generation)?));
    let show = |view: &View| Some(generation.rules.view(&view.id, next.standing(&view.id)?, now));
    let (ending, config) = (census(db, ladder)?, &generation.config().season);
    Ok(SeasonPreview {
        reset: config.reset,
        next_mean_rating: ending.mean_rating.map(|mean| config.carry(mean)),
        next_cuts: if generation.config().ranked {
            next.state().cuts().to_vec()
        } else {
            Vec::new()
        },
        after: before.iter().filter_map(show).collect(),
        before,
        ending,
    })
}

/// Ends a season, and says whether this call did: one that is over already stays as it is. Players
/// are then carried into the next by [`super::upkeep`]. It blocks.
pub fn end_season(
    store: &Store,
    ladder: &Name,
    season: u32,
    signature: &Signature,
) -> Result<bool> {
    signature.check()?;
    let (name, signature) = (ladder.clone(), signature.clone());
    let act = store.read(move |db| {
        let generation = Generation::live(db, &name)?;
        SeasonBoard::of(db, &generation, Some(season))?
            .ended
            .is_none()
            .then(|| rollover(db, &generation))
            .transpose()
    });
    let (Some(act), name) = (act.wait()?, ladder.clone()) else { return Ok(false) };
    let ended = store.write(move |tx| {
        let mut generation = Generation::live(tx, &name)?;
        if generation.state.season() != season {
            return Ok(false);
        }
        generation.must_be_settled()?;
        if let Some(seats) =
            generation.schedule().seats(&mut StoredPlayers { db: tx, generation: &generation })?
        {
            batch::enact(tx, &mut generation, seats)?;
        }
        let position = batch::enact(tx, &mut generation, act.clone())?;
        acts::record(
            tx,
            &generation,
            position,
            None,
            &AdminAction::EndSeason { season },
            &signature,
        )
        .map(|()| true)
    });
    ended.wait()
}

/// The act that ends the current season.
pub(super) fn rollover(db: &mut Db, generation: &Generation) -> Result<Act> {
    let now = db.now();
    generation.schedule().rollover(&mut StoredPlayers { db, generation }, now)
}
