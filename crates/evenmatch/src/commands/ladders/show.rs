//! Printing a leaderboard.

use std::io::Write;

use clap::{Args, ValueEnum};
use evenmatch_formats::CsvWriter;
use evenmatch_ladder::{Order, View};
use evenmatch_terms::Name;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::failure::Outcome;
use crate::output;

/// Which leaderboard to print, and how.
#[derive(Args)]
pub(super) struct ShowArgs {
    /// What to order by [default: the placed first]
    #[arg(long, value_enum)]
    order: Option<OrderArg>,
    /// Only those who have played this role, by their rating in it
    #[arg(long, value_name = "NAME", conflicts_with = "order")]
    pub(super) role: Option<Name>,
    /// Only the best N players
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV that is safe to open in a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrderArg {
    /// The placed first, by visible rank, and then the others by rating
    Rank,
    /// The rating
    Rating,
    /// The rating less three deviations
    Conservative,
    /// The visible rank; placed players only
    Points,
}

impl ShowArgs {
    pub(super) fn order(&self) -> Option<Order> {
        self.order.map(|order| match order {
            OrderArg::Rank => Order::Rank,
            OrderArg::Rating => Order::Rating,
            OrderArg::Conservative => Order::Conservative,
            OrderArg::Points => Order::Points,
        })
    }

    pub(super) fn most(&self) -> usize {
        self.top.unwrap_or(usize::MAX)
    }

    /// Prints players, best first. JSON also gets the fields of `about`.
    pub(super) fn print(&self, players: &[View], about: impl Serialize) -> Outcome {
        #[derive(Serialize)]
        struct Printed<'a, A> {
            #[serde(flatten)]
            about: A,
            players: &'a [View],
        }
        let players = &players[..self.most().min(players.len())];
        if self.json {
            return output::print_json(&Printed { about, players });
        }
        let mut out = output::stdout();
        if self.csv {
            let mut csv = CsvWriter::new(&mut out);
            csv.row(View::COLUMNS)?;
            players.iter().try_for_each(|view| csv.row(view.cells(self.role.as_deref())))?;
            csv.finish()?;
        } else {
            write_table(&mut out, players, self.role.as_deref())?;
        }
        Ok(out.flush()?)
    }
}

/// Laid out by hand: a table library takes longer over these rows than rating them did.
fn write_table(out: &mut impl Write, players: &[View], role: Option<&str>) -> Outcome {
    let ranks: Vec<String> = players.iter().map(View::rank_label).collect();
    let names = players.iter().map(|view| view.id.width()).fold("player".len(), usize::max);
    let tiers = ranks.iter().map(|rank| rank.width()).fold("rank".len(), usize::max);
    let places =
        players.iter().filter_map(|view| view.position).max().unwrap_or(1).to_string().len();
    let (player, rank) = ("player", "rank");
    writeln!(
        out,
        "{:>places$}  {player:names$}  rating     ±   games  {rank:tiers$}  points",
        "#"
    )?;
    for (view, rank) in players.iter().zip(&ranks) {
        let Some((estimate, own)) = view.estimate.as_ref().zip(view.in_role(role)) else {
            continue;
        };
        let (rating, deviation) = (own.rating.round() as i64, estimate.deviation.round() as i64);
        let games = own.games;
        let (place, gap) = (
            view.position.map_or_else(|| "-".into(), |own| own.to_string()),
            names - view.id.width(),
        );
        write!(
            out,
            "{place:>places$}  {}{:gap$}  {rating:>6}  {deviation:>4}  {games:>6}  {rank}",
            view.id, ""
        )?;
        match view.points {
            Some(points) => writeln!(out, "{:gap$}  {points:>6}", "", gap = tiers - rank.width())?,
            None => writeln!(out)?,
        }
    }
    Ok(())
}
