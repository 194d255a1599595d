//! Ladders in the store.

mod checkpoints;
mod corrections;
mod late_results;
mod leaderboards;
mod merging;
mod moderation;
mod refunds;
mod results;
mod seasons;
mod sequences;

use evenmatch_engine::Event;
use evenmatch_ladder::{Imported, LadderEvent, Order, View};
use evenmatch_store::Result;
use evenmatch_store::ladders::{
    self, LadderSummary, Leaderboard, LeaderboardSelection, Recount, SettledResult, Signature,
};
use evenmatch_store::players::{self, Keys};
use evenmatch_terms::{MatchResult, Name, PlayedMatch, PlayerId, PlayerResult, Span, TeamResult};

use crate::world::World;

const CLUB: Name = Name::literal("club");

/// Elo with K = 32 and fixed cuts, so that every figure can be worked out by hand.
const PLAIN: &str = r#"
    [ladders.club]
    model = "elo"
    rating.elo.k = 32
    cuts.fixed = true
"#;

fn id(text: &str) -> PlayerId {
    text.parse().unwrap()
}

/// Teams of one, in their finishing order.
fn finish(order: &[&str]) -> MatchResult {
    let team =
        |(rank, name): (u32, &&str)| TeamResult::new(rank, vec![PlayerResult::new(id(name))]);
    MatchResult::new((1..).zip(order).map(team).collect())
}

fn admin() -> Signature {
    Signature::new("mod", Some("a reason".into()))
}

fn rating(view: &View) -> f64 {
    view.estimate.as_ref().unwrap().rating
}

fn names(page: &Leaderboard) -> Vec<&str> {
    page.players.iter().map(|view| view.id.as_str()).collect()
}

fn by(order: Order, most: usize) -> LeaderboardSelection {
    let mut listing = LeaderboardSelection::top(most);
    listing.order = Some(order);
    listing
}

impl World {
    fn dodge(&self, player: PlayerId) {
        let dodge = self.write(move |tx, _| {
            let mut keys = Keys::from_iter([(player.clone(), players::enrol(tx, &player)?)]);
            ladders::settle(tx, &CLUB, &[ladders::Settlement::Dodge(&player)], &mut keys)
        });
        dodge.unwrap();
    }

    fn settle(&self, match_id: &str, result: MatchResult) -> Result<SettledResult> {
        let id = Some(match_id.parse().unwrap());
        self.store.report(ladders::OutsideResult { ladder: CLUB, id, result, time: None }).wait()
    }

    fn beats(&self, winner: &str, loser: &str) -> SettledResult {
        let result = finish(&[winner, loser]);
        self.write(move |tx, _| ladders::report(tx, &CLUB, None, &result, None)).unwrap()
    }

    /// Puts placed players on the ladder.
    fn seed<S: AsRef<str>>(&self, players: impl IntoIterator<Item = (S, f64)>) {
        let placed = |(name, rating): (S, f64)| {
            Imported::new(id(name.as_ref()), rating, Some(60.0), Some(200))
        };
        let players: Vec<Imported> = players.into_iter().map(placed).collect();
        self.write(move |tx, _| ladders::import_ratings(tx, &CLUB, &players, false)).unwrap();
    }

    fn standing(&self, name: &str) -> View {
        self.standing_in(name, None).unwrap()
    }

    fn standing_in(&self, name: &str, season: Option<u32>) -> Result<View> {
        let player = id(name);
        self.read(move |db| ladders::view(db, &CLUB, &player, season))
    }

    fn page(&self, listing: LeaderboardSelection) -> Leaderboard {
        self.read(move |db| ladders::leaderboard(db, &CLUB, &listing)).unwrap()
    }

    fn summary(&self) -> LadderSummary {
        self.read(|db| ladders::summary(db, &CLUB)).unwrap()
    }

    fn rebuild(&self, recount: Recount) {
        self.write(move |tx, _| ladders::rebuild(tx, &CLUB, recount, &admin())).unwrap();
        self.keep_up();
    }

    /// Brings on a rebuild that no admin asked for, by a match between two outsiders.
    fn import_an_older_match(&self, name: &str) {
        let result = finish(&[&format!("{name}1"), &format!("{name}2")]);
        let time = self.now() - Span::from_days(1);
        let played = [PlayedMatch::new(name.parse().unwrap(), Some(time), result)];
        let rebuilds = self.news("ladder.rebuilt").len();
        let write = self.write(move |tx, _| {
            ladders::import_matches(tx, &CLUB, &played)?;
            ladders::end_import(tx, &CLUB)
        });
        write.unwrap();
        self.keep_up();
        assert_eq!(self.news("ladder.rebuilt").len(), rebuilds + 1);
    }

    fn history(&self, name: &str) -> Vec<ladders::HistoryEntry> {
        let player = id(name);
        self.read(move |db| ladders::history(db, &CLUB, &player, None, 1000)).unwrap()
    }

    fn keep_up(&self) {
        ladders::finish_upkeep(&self.store, || ()).unwrap();
    }

    /// The ladders' events of one type.
    fn news(&self, name: &str) -> Vec<LadderEvent> {
        let wanted = |event| match event {
            Event::Ladder(event) if event.name() == name => Some(event),
            _ => None,
        };
        self.events().into_iter().filter_map(wanted).collect()
    }
}
