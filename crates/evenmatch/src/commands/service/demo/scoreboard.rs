//! What the demo shows, gathered from the events.

use std::collections::{BTreeMap, VecDeque};

use evenmatch_engine::{Event, MatchRecord};
use evenmatch_ladder::{Announcement, LadderEvent};
use evenmatch_terms::{PlayerId, Points};

use super::crowd::{Crowd, Origin, mean};

/// Waits and gaps are averaged over this many of a queue's last matches.
const RECENT: usize = 50;

#[derive(Default)]
pub(super) struct Scoreboard {
    pub(super) queues: BTreeMap<String, QueueFigures>,
    /// Every flag that has been raised, in words.
    pub(super) flags: Vec<String>,
    /// The latest line of each kind that has yet to be shown. There is far more than can be read.
    pub(super) news: BTreeMap<&'static str, String>,
}

/// One queue's figures.
#[derive(Default)]
pub(super) struct QueueFigures {
    pub(super) started: u64,
    pub(super) finished: u64,
    /// The mean wait and the team gap of each recent match.
    recent: VecDeque<[f64; 2]>,
    /// The rating and the hidden skill of each bot who has finished a match.
    bots: BTreeMap<PlayerId, [Points; 2]>,
}

impl Scoreboard {
    pub(super) fn note(&mut self, event: &Event, crowd: &Crowd) {
        let line = match event {
            Event::MatchReady { r#match } if !r#match.private => {
                self.queues.entry(r#match.queue.to_string()).or_default().start(r#match);
                Some(line(&r#match.queue, describe(r#match)))
            }
            Event::MatchFinished(finished) => {
                let Some(queue) = &finished.queue else { return };
                let figures = self.queues.entry(queue.to_string()).or_default();
                figures.finished += 1;
                figures.bots.extend(finished.changes.iter().filter_map(|change| {
                    Some((change.id.clone(), [change.rating.after, crowd.bot(&change.id)?.skill]))
                }));
                let best =
                    finished.changes.iter().max_by_key(|change| change.rating.points() as i64);
                best.map(|best| {
                    let (id, before, after) = (&best.id, best.rating.before, best.rating.after);
                    line(
                        queue,
                        format!(
                            "{} is over: {id} goes from {before:.0} to {after:.0}",
                            finished.match_id
                        ),
                    )
                })
            }
            Event::PlayerCooldown { player, queue, .. } => {
                Some(line(queue, format!("{player} dodged; the others keep their place")))
            }
            Event::Ladder(LadderEvent { ladder, player: Some(player), news, .. }) => match news {
                Announcement::Flagged { flag } => {
                    let is_smurf = crowd.bot(player).is_some_and(|bot| bot.origin == Origin::Smurf);
                    let truth = if is_smurf { ", a true smurf," } else { "" };
                    let text = format!("{player}{truth} is flagged: {}", flag.evidence);
                    return self.flags.push(line(ladder, text));
                }
                Announcement::Placed { rank, .. } => {
                    Some(line(ladder, format!("{player} is placed in {rank}")))
                }
                Announcement::Promoted { to, .. } => {
                    Some(line(ladder, format!("{player} is promoted to {to}")))
                }
                _ => None,
            },
            Event::Group(group) if event.is("group.joined") => {
                group.player.as_ref().map(|player| {
                    line("board", format!("{player} joins a group for {}", group.activity))
                })
            }
            _ => None,
        };
        self.news.extend(line.map(|line| (event.name(), line)));
    }
}

impl QueueFigures {
    fn start(&mut self, record: &MatchRecord) {
        self.started += 1;
        let waits: Vec<f64> = record.people().map(|seat| seat.wait).collect();
        self.recent.push_front([mean(&waits), record.line_up.measures.team_gap]);
        self.recent.truncate(RECENT);
    }

    /// The mean wait and team gap of late.
    pub(super) fn wait_and_gap(&self) -> Option<[f64; 2]> {
        (!self.recent.is_empty()).then(|| means(self.recent.iter().copied()))
    }

    /// The correlation of the ratings with the hidden skills.
    pub(super) fn accuracy(&self) -> Option<f64> {
        const FEWEST_BOTS: usize = 10;
        let [rating, skill] = means(self.bots.values().copied());
        let centred = self.bots.values().map(|[x, y]| (x - rating, y - skill));
        let [xy, xx, yy] = means(centred.map(|(x, y)| [x * y, x * x, y * y]));
        (self.bots.len() >= FEWEST_BOTS).then(|| xy / (xx * yy).sqrt())
    }
}

fn means<const N: usize>(rows: impl Iterator<Item = [f64; N]> + Clone) -> [f64; N] {
    std::array::from_fn(|column| mean(&Vec::from_iter(rows.clone().map(|row| row[column]))))
}

fn line(place: &str, text: String) -> String {
    format!("{place:<7}{text}")
}

fn describe(record: &MatchRecord) -> String {
    let line_up = &record.line_up;
    let teams = line_up.teams.iter().map(|team| match team.players.as_slice() {
        [alone] => format!("{} {:.0}", alone.id, team.rating),
        _ => format!("{:.0}", team.rating),
    });
    let region = line_up.region.as_ref().map_or(String::new(), |region| format!(" in {region}"));
    let chance = 100.0 * line_up.win_chance.unwrap_or(0.5);
    format!(
        "{} starts{region}: {}, {chance:.0}% to win",
        record.id,
        Vec::from_iter(teams).join(" v ")
    )
}
