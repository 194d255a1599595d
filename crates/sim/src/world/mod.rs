//! Drives the real matcher and the real ladder from a virtual clock.

mod agenda;
mod books;
mod cast;
mod days;
mod dice;
mod game;
mod sessions;
mod shifts;
mod truth;
mod wishes;

use std::sync::mpsc;

use evenmatch_ladder::Matchable;
use evenmatch_matcher::Queue;
use evenmatch_telemetry::Report;
use evenmatch_terms::Time;

use self::agenda::Agenda;
use self::books::{Books, Post, Ratings};
use self::cast::{Cast, Presence};
use self::dice::{Dice, Purpose};
use self::shifts::Shifts;
pub use self::truth::Truth;
use self::truth::TruthTally;
use self::wishes::Wishes;
use crate::{Population, Progress, Scenario};

/// With fewer, a shift's bookkeeping costs less than waking a thread for it.
const PLAYERS_FOR_TWO_THREADS: u32 = 10_000;

struct World<'a> {
    scenario: &'a Scenario,
    population: &'a Population,
    shifts: Shifts,
    matcher: Queue,

    cast: Cast,
    /// What the ladder last said of each person.
    known: Vec<Matchable>,
    wishes: Wishes<'a>,
    dice: Dice,
    agenda: Agenda,
    days_planned: u32,
    /// The share of a newcomer's handicap that is left after a game.
    handicap_kept: f64,
    next_tick: Time,

    post: Post,
    truth: TruthTally,
}

pub(crate) fn run(scenario: &Scenario, progress: Progress) -> (Report, Truth) {
    run_on(scenario, progress, scenario.players() >= PLAYERS_FOR_TWO_THREADS)
}

fn run_on(scenario: &Scenario, progress: Progress, two_threads: bool) -> (Report, Truth) {
    let cast = Cast::new(scenario);
    let mut books = Books::open(scenario, &cast);
    let mut world = World::new(scenario, cast, &books);
    if two_threads {
        std::thread::scope(|threads| {
            let ((to_books, posts), (to_world, answers)) = (mpsc::channel(), mpsc::channel());
            let _ = to_world.send(Ratings::new());
            let books = &mut books;
            threads.spawn(move || {
                for post in posts {
                    let _ = to_world.send(books.settle(post));
                }
            });
            world.play(progress, &mut |post| {
                let _ = to_books.send(post);
                answers.recv().unwrap_or_default()
            });
        });
    } else {
        let mut last = Ratings::new();
        world.play(progress, &mut |post| std::mem::replace(&mut last, books.settle(post)));
    }
    (books.close(), world.conclude(&books))
}

impl<'a> World<'a> {
    fn new(scenario: &'a Scenario, cast: Cast, books: &Books) -> Self {
        let (population, start) = (&scenario.population, scenario.day_starts(0));
        Self {
            scenario,
            population,
            shifts: Shifts::of(scenario),
            matcher: scenario.rules.matcher(),
            known: (0..cast.people.len()).map(|person| books.known(person, start)).collect(),
            cast,
            wishes: Wishes::new(population, scenario.rules.config()),
            dice: Dice::new(scenario.seed, Purpose::Play),
            agenda: Agenda::default(),
            days_planned: 0,
            handicap_kept: libm::exp2(-1.0 / population.newcomers.half_life_games),
            next_tick: start,
            post: Post::default(),
            truth: TruthTally::default(),
        }
    }

    /// `exchange` hands the books a post, and gives their answer to the one before it.
    fn play(&mut self, progress: Progress, exchange: &mut dyn FnMut(Post) -> Ratings) {
        let count = self.shifts.count();
        exchange(self.post_for(0));
        for shift in 0..count {
            for (person, known) in exchange(self.post_for(shift + 1)) {
                self.known[person] = known;
            }
            self.run_until(self.shifts.end_of(shift));
            progress(1.0 / count as f64);
        }
        exchange(self.post_for(count + 1));
    }

    fn post_for(&mut self, shift: i64) -> Post {
        let (after, until) = (self.shifts.end_of(shift - 1), self.shifts.end_of(shift));
        while self.scenario.day_starts(self.days_planned) <= until {
            self.agenda.plan(days::plan(self.scenario, &mut self.cast, self.days_planned));
            self.days_planned += 1;
        }
        let arriving = self.agenda.arriving(after, until).collect();
        Post { shift, arriving, ..std::mem::take(&mut self.post) }
    }

    fn run_until(&mut self, end: Time) {
        let tick = self.scenario.rules.config().tick;
        loop {
            let due = self.next_tick.min(end);
            while let Some((at, step)) = self.agenda.take_due(due) {
                self.take(step, at);
            }
            if self.next_tick > end {
                return;
            }
            if self.matcher.is_empty() {
                // Nothing can come of a tick until somebody does something.
                let idle = self.agenda.next_time().map_or(end, |next| next.min(end)) - due;
                self.next_tick += tick * (idle.millis() / tick.millis());
                self.next_tick = self.next_tick.max(due + tick);
            } else {
                self.tick(due);
                self.next_tick += tick;
            }
        }
    }

    fn conclude(self, books: &Books) -> Truth {
        let people = self.cast.people.iter().enumerate();
        let active = people.filter(|(_, one)| one.games > 0 && one.presence != Presence::Gone);
        let rating = |place| books.known(place, self.shifts.last_moment).skill.rating();
        let errors: Vec<_> = active.map(|(place, one)| rating(place) - one.skill()).collect();
        self.truth.conclude(self.cast.people.len(), books.seasons, &errors)
    }
}

#[cfg(test)]
mod tests {
    use evenmatch_config::Config;

    use super::*;

    #[test]
    fn a_second_thread_changes_nothing_and_every_match_that_ends_is_rated() {
        let config =
            Config::parse("queues.q = { tick = '10s', policy = 'eager' }", "test").unwrap();
        for length in ["7s", "20m", "23h"] {
            let population = format!("players = 300\ndays = 2\nhabits.match_length = '{length}'");
            let population = Population::from_toml(&population).unwrap();
            let scenario = Scenario::new(&config, "q", &population, 1).unwrap();
            let (report, truth) = run_on(&scenario, &|_| {}, false);
            assert!(truth.matches > 0 && report.ladders[0].results == truth.matches, "{length}");
            if length != "7s" {
                assert_eq!(run_on(&scenario, &|_| {}, true), (report, truth), "{length}");
            }
        }
    }
}
