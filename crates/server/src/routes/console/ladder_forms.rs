//! The forms that act on a player's standings: suspend, reinstate, adjust and void.

use std::collections::BTreeSet;

use evenmatch_ladder::Rank;
use evenmatch_store::ladders::{self, MOST_ADJUSTED, RebuildProposal};
use evenmatch_store::wall_clock;
use evenmatch_telemetry::view::Unit;
use evenmatch_terms::{Name, PlayerId, Span, say};
use maud::{Markup, html};
use serde::Deserialize;

use super::forms::{FormOutcome, choice, chosen, done, form, no_choice, parsed, text};
use super::frame::Page;
use super::links::player_link;
use super::player::standings;
use super::problems::invalid;
use super::tables::{Column, cards, cells};
use super::translations::MESSAGES;
use super::visit::Visit;
use crate::http::Answer;

/// No ladder's name is empty, so that value stands for all of them.
const EVERYWHERE: &str = "";

#[derive(Deserialize)]
pub(super) struct OfPlayer {
    pub(super) id: PlayerId,
}

#[derive(Deserialize)]
struct OfStanding {
    ladder: Name,
    id: PlayerId,
}

pub(super) async fn suspend_form(visit: Visit) -> Answer<Page> {
    let OfPlayer { id } = visit.query()?;
    let ladders = suspendable_from(&visit, &id).await?;
    let lengths = [
        ("1d", say!(visit.language, "suspend-for-a-day")),
        ("7d", say!(visit.language, "suspend-for-a-week")),
        ("30d", say!(visit.language, "suspend-for-30-days")),
        ("", say!(visit.language, "suspend-indefinitely")),
    ];
    let fields = html! {
        p { (player_link("", &id)) }
        p.note { (say!(visit.language, "suspend-note")) }
        (ladder_choice(&visit, &ladders))
        (choice(&visit, ("length", say!(visit.language, "for-how-long")), None, lengths))
    };
    let title = say!(visit.language, "suspend");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn suspend(visit: Visit) -> Answer<FormOutcome> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    let until = match chosen(&visit, "length")?.as_str() {
        "" => None,
        length => Some(wall_clock() + length.parse::<Span>().map_err(|_| no_choice(&visit))?),
    };
    let (ladders, player) =
        (chosen_ladders(&visit, suspendable_from(&visit, &id).await?)?, id.clone());
    let write = visit.app.write(move |tx, book| {
        ladders.iter().try_for_each(|on| ladders::suspend(tx, book, on, &player, until, &signature))
    });
    write.await?;
    done("player", &[("id", &id)])
}

pub(super) async fn reinstate_form(visit: Visit) -> Answer<Page> {
    let OfPlayer { id } = visit.query()?;
    let ladders = suspended_from(&visit, &id).await?;
    let fields = html! { p { (player_link("", &id)) } (ladder_choice(&visit, &ladders)) };
    let title = say!(visit.language, "lift-a-suspension");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn reinstate(visit: Visit) -> Answer<FormOutcome> {
    let (OfPlayer { id }, signature) = (visit.query()?, visit.signature()?);
    let ladders = chosen_ladders(&visit, suspended_from(&visit, &id).await?)?;
    let player = id.clone();
    let write = visit.app.store.write(move |tx| {
        ladders.iter().try_for_each(|ladder| ladders::reinstate(tx, ladder, &player, &signature))
    });
    write.await?;
    done("player", &[("id", &id)])
}

/// The ladders of the config, and any others that the player is on.
async fn suspendable_from(visit: &Visit, id: &PlayerId) -> Answer<BTreeSet<Name>> {
    let id = id.clone();
    let read = visit.app.read(move |db, book| {
        let own = ladders::of_player(db, &id)?;
        Ok(book.config().ladders.keys().cloned().chain(own).collect::<BTreeSet<_>>())
    });
    Ok(read.await?)
}

async fn suspended_from(visit: &Visit, id: &PlayerId) -> Answer<BTreeSet<Name>> {
    let id = id.clone();
    let standings = visit.app.store.read(move |db| standings(db, &id)).await?.into_iter();
    Ok(standings.filter_map(|(ladder, view)| view.suspension.map(|_| ladder)).collect())
}

fn ladder_choice(visit: &Visit, ladders: &BTreeSet<Name>) -> Markup {
    let all = (EVERYWHERE, say!(visit.language, "every-ladder"));
    let each = ladders.iter().map(|ladder| (ladder.as_str(), ladder.as_str()));
    choice(visit, ("ladder", say!(visit.language, "where")), None, std::iter::once(all).chain(each))
}

fn chosen_ladders(visit: &Visit, mut ladders: BTreeSet<Name>) -> Answer<BTreeSet<Name>> {
    let chosen = chosen(visit, "ladder")?;
    ladders.retain(|ladder| chosen == EVERYWHERE || *ladder == chosen.as_str());
    if ladders.is_empty() { Err(no_choice(visit)) } else { Ok(ladders) }
}

pub(super) async fn adjust_form(visit: Visit) -> Answer<Page> {
    let OfStanding { ladder, id } = visit.query()?;
    let label = say!(visit.language, "adjust-points-field");
    let fields = html! {
        p { (player_link(&ladder, &id)) " · " (ladder) }
        (text(&visit, "points", label, ""))
        p.note { (say!(visit.language, "adjust-note")) }
    };
    let title = say!(visit.language, "adjust-points");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn adjust(visit: Visit) -> Answer<FormOutcome> {
    let (OfStanding { ladder, id }, signature) = (visit.query()?, visit.signature()?);
    let fits = |points: &i32| *points != 0 && (-MOST_ADJUSTED..=MOST_ADJUSTED).contains(points);
    let Some(points) = parsed(&visit, "points").filter(fits) else {
        return Err(invalid(say!(visit.language, "adjust-bad-points")));
    };
    let (name, player) = (ladder.clone(), id.clone());
    visit
        .app
        .store
        .write(move |tx| ladders::adjust(tx, &name, &player, points, &signature))
        .await?;
    done("player", &[("ladder", &ladder), ("id", &id)])
}

pub(super) async fn void_form(visit: Visit) -> Answer<Page> {
    let OfStanding { ladder, id } = visit.query()?;
    let mut proposal = RebuildProposal::default();
    proposal.void_players = vec![id.clone()];
    let preview = refund_preview(&visit, &ladder, proposal).await?;
    let fields = html! {
        p { (player_link(&ladder, &id)) " · " (ladder) }
        p.note { (say!(visit.language, "void-player-note")) }
        (preview)
    };
    let title = say!(visit.language, "void-their-results");
    Ok(Page::new(title, form(&visit, title, fields)))
}

pub(super) async fn void(visit: Visit) -> Answer<FormOutcome> {
    let (OfStanding { ladder, id }, signature) = (visit.query()?, visit.signature()?);
    let (name, player) = (ladder.clone(), id.clone());
    let store = &visit.app.store;
    store.write(move |tx| ladders::void_player(tx, &name, &player, None, &signature)).await?;
    done("player", &[("ladder", &ladder), ("id", &id)])
}

/// Whom these voids would move, and how far.
pub(super) async fn refund_preview(
    visit: &Visit,
    ladder: &Name,
    mut proposal: RebuildProposal,
) -> Answer<Markup> {
    proposal.refund = true;
    let (store, name) = (visit.app.store.clone(), ladder.clone());
    let work = move || ladders::preview(&store, &name, &proposal, |_, _| {});
    let preview = tokio::task::spawn_blocking(work).await??;
    let (changed, tiers, shown) = (preview.changed, preview.changed_tier, preview.movers.len());
    let rating = |rating: Option<f64>| visit.show(Unit::Points, rating.map(f64::round));
    let rank = |rank: &Option<Rank>| {
        rank.as_ref().map_or_else(|| "–".into(), |rank| format!("{rank} ({})", rank.points))
    };
    let rows = preview.movers.iter().map(|mover| {
        cells![
            player_link(ladder, &mover.id),
            format!("{} → {}", rating(mover.rating), rating(mover.new_rating)),
            format!("{} → {}", rank(&mover.rank), rank(&mover.new_rank)),
        ]
    });
    let columns = [
        Column::text(say!(visit.language, "player")),
        Column::text(say!(visit.language, "rating")),
        Column::wide(say!(visit.language, "rank")),
    ];
    Ok(html! {
        h2 { (say!(visit.language, "preview")) }
        p { (say!(visit.language, "void-preview-counts", changed, tiers)) }
        (cards(&columns, rows, say!(visit.language, "void-preview-empty")))
        @if changed > shown as u64 { p.note { (say!(visit.language, "void-preview-more")) } }
    })
}
