//! A match's teams: who played, what they were matched by, and what the result did to them.

use evenmatch_engine::{MatchRecord, result_of};
use evenmatch_ladder::Change;
use evenmatch_matcher::{QueueConfig, Seat, StandIn, Team};
use evenmatch_store::ladders::StoredResult;
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::{Name, PlayerId, PlayerResult, TeamResult, say};
use maud::{Markup, html};

use super::changes;
use super::labels::{Tone, pill};
use super::links::{Names, named_link};
use super::tables::{Column, cards, cells};
use super::translations::MESSAGES;
use super::visit::Visit;

/// A match has a record, a stored result, or both.
pub(super) struct Teams<'a> {
    pub(super) ladder: &'a Name,
    pub(super) record: Option<&'a MatchRecord>,
    pub(super) stored: Option<&'a StoredResult>,
    pub(super) names: &'a Names,
    /// The players who have a page to link to.
    pub(super) known: &'a [PlayerId],
    pub(super) queue: &'a QueueConfig,
}

impl Teams<'_> {
    pub(super) fn draw(&self, visit: &Visit) -> Markup {
        // The journal has the result as it now counts, after any correction.
        let result = self.stored.map(|stored| &stored.result);
        let result = result.or_else(|| self.record?.result.as_ref());
        let unplayed = || {
            let line_up = &self.record?.line_up;
            Some(result_of(line_up, &vec![1; line_up.teams.len()]))
        };
        let teams = result.cloned().or_else(unplayed).unwrap_or_default().teams;
        html! {
            @for (place, team) in teams.iter().enumerate() {
                @let matched = self.record.and_then(|record| record.line_up.teams.get(place));
                @let better = teams.iter().filter(|other| other.rank < team.rank).count();
                h2 {
                    (say!(visit.language, "team-heading", number = place + 1))
                    @if let Some(side) = matched.and_then(|team| team.side.as_ref()) { " · " (side) }
                    @if result.is_some() { (self.finish(visit, better + 1, team.score)) }
                    span.note { (self.expectation(visit, team, matched, teams.len())) }
                }
                div.team { (self.seats(visit, team, matched)) }
            }
        }
    }

    fn finish(&self, visit: &Visit, place: usize, score: Option<f64>) -> Markup {
        let counts = self.stored.is_none_or(|stored| !stored.void);
        let tone = if place == 1 && counts { Tone::Good } else { Tone::Plain };
        html! {
            (pill(tone, &say!(visit.language, "team-place", place)))
            @if let Some(score) = score { (pill(Tone::Plain, &say!(visit.language, "team-score", score))) }
        }
    }

    /// The mean rating, and one figure of what was expected: the one that the result was rated by,
    /// or before that the matcher's. Among more than two teams, it is given as a place.
    fn expectation(
        &self,
        visit: &Visit,
        team: &TeamResult,
        matched: Option<&Team>,
        teams: usize,
    ) -> String {
        let stayed = team.players.iter().filter(|player| !player.left && !player.joined);
        let rated = stayed.filter_map(|player| self.change(player)).find(|own| own.rating.rated);
        let share = rated.map(|own| own.rating.expected).or_else(|| matched?.win_chance);
        let expected = share.filter(|_| teams > 1).map(|share| match teams {
            2 => say!(visit.language, "team-win-chance", chance = visit.show(Unit::Share, share)),
            _ => {
                let place = 1.0 + (1.0 - share) * (teams - 1) as f64;
                say!(visit.language, "team-expected-place", place = format!("{place:.1}"))
            }
        });
        let mean = matched
            .map(|team| say!(visit.language, "team-mean", rating = format!("{:.0}", team.rating)));
        mean.into_iter().chain(expected).collect::<Vec<_>>().join(" · ")
    }

    fn change(&self, player: &PlayerResult) -> Option<&Change> {
        self.stored?.changes.iter().find(|change| change.id == player.id && change.is_game())
    }

    fn seats(&self, visit: &Visit, team: &TeamResult, matched: Option<&Team>) -> Markup {
        let columns = [
            Column::text(say!(visit.language, "player")),
            Column::text(say!(visit.language, "role")),
            Column::text(say!(visit.language, "matched-as")),
            Column::text(say!(visit.language, "wait")),
            Column::text(say!(visit.language, "points")),
            Column::text(say!(visit.language, "rating")),
        ];
        let rows = team.players.iter().enumerate().map(|(place, player)| {
            let mut seats = self.record.into_iter().flat_map(|record| record.line_up.seats());
            // The journal has its own names for bots and erased players.
            let in_place = || {
                let is_unlisted = |seat: &&Seat| team.players.iter().all(|own| own.id != seat.id);
                let is_as_played = self.stored.is_none_or(|stored| !stored.corrected);
                matched?.players.get(place).filter(is_unlisted).filter(|_| is_as_played)
            };
            let (seat, change) =
                (seats.find(|seat| seat.id == player.id).or_else(in_place), self.change(player));
            let points = |change: &Change| {
                html! { (changes::points(visit, &change.rank)) span.parts { (changes::new_rank(visit, &change.rank)) } }
            };
            cells![
                self.player(visit, player, seat),
                role(visit, player, seat),
                seat.map(|seat| self.matched_as(visit, seat)).unwrap_or_default(),
                seat.map(|seat| wait(visit, seat)).unwrap_or_default(),
                change.map(points).unwrap_or_default(),
                change.map(|change| changes::rating(visit, &change.rating)).unwrap_or_default(),
            ]
        });
        cards(&columns, rows, "–")
    }

    fn player(&self, visit: &Visit, player: &PlayerResult, seat: Option<&Seat>) -> Markup {
        let id = seat.map_or(&player.id, |seat| &seat.id);
        let has_left = player.left || self.record.is_some_and(|record| record.left.contains(id));
        html! {
            @if seat.is_some_and(|seat| seat.stand_in == Some(StandIn::Stored)) {
                (id) (pill(Tone::Plain, say!(visit.language, "stored")))
            } @else if player.fixed_rating.is_some() {
                (id) (pill(Tone::Plain, say!(visit.language, "bot")))
            } @else if self.known.contains(id) {
                (named_link(self.ladder, id, self.names))
            } @else {
                bdi { (id) } @if self.stored.is_some() { (pill(Tone::Plain, say!(visit.language, "seat-erased"))) }
            }
            @if has_left { (pill(Tone::Bad, say!(visit.language, "left"))) }
            @if player.joined { (pill(Tone::Plain, say!(visit.language, "joined-late"))) }
        }
    }

    /// The rating that the matcher used, and what a party added to it.
    fn matched_as(&self, visit: &Visit, seat: &Seat) -> Markup {
        let size = seat.party_size as usize;
        let record = self.record.filter(|record| !record.private && seat.stand_in.is_none());
        let bonus = record.and_then(|record| record.party_bonus.get(size.checked_sub(1)?));
        let bonus = bonus.copied().filter(|bonus| *bonus != 0.0);
        html! {
            (format!("{:.0}", seat.rating))
            @if let Some(bonus) = bonus {
                span.note.parts {
                    (say!(visit.language, "seat-party-bonus", bonus = format!("{bonus:+.0}"), rating = format!("{:.0}", seat.rating - bonus)))
                }
            }
            @if size > 1 {
                span.note.parts {
                    (say!(visit.language, "seat-party-size", size))
                    @if self.queue.party_pull > 0.0 { ", " (say!(visit.language, "seat-party-pull")) }
                }
            }
        }
    }
}

fn wait(visit: &Visit, seat: &Seat) -> Markup {
    html! {
        span.whole { (visit.show(Unit::Seconds, seat.wait)) }
        @if let Some(millis) = seat.latency { span.note.parts { (format!("{millis:.0} ms")) } }
    }
}

fn role(visit: &Visit, player: &PlayerResult, seat: Option<&Seat>) -> Markup {
    html! {
        (player.role.as_deref().unwrap_or_default())
        @if seat.is_some_and(|seat| seat.autofilled) {
            (pill(Tone::Bad, say!(visit.language, "autofilled")))
        } @else if seat.is_some_and(|seat| seat.off_role) {
            (pill(Tone::Pending, say!(visit.language, "off-role")))
        }
        @if let Some(character) = &player.character { span.note.parts { (character) } }
    }
}
