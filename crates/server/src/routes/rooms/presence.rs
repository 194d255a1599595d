//! Signs of life that keep a member's place with no heartbeat of their own. Most write nothing.

use evenmatch_engine::commands::{ChangeRoom, RoomAction};
use evenmatch_engine::{Room, RoomKind};
use evenmatch_store::{Error, rooms, wall_clock};
use evenmatch_terms::{PlayerId, Span};

use crate::app::App;

/// How often a member's presence is stored: three times in each `member_timeout`.
pub(crate) fn heartbeat_interval(app: &App) -> Span {
    Span::from_millis(app.book().config().server.member_timeout.millis() / 3)
}

/// Notes that a player is there, in their party and their lobby.
pub(crate) async fn renew_presence(app: &App, player: &PlayerId) -> Result<(), Error> {
    let id = player.clone();
    for room in app.store.read(move |db| rooms::joined_by(db, &id)).await?.iter().flatten() {
        renew_presence_in(app, room, player).await?;
    }
    Ok(())
}

pub(super) async fn renew_presence_in(
    app: &App,
    room: &Room,
    player: &PlayerId,
) -> Result<(), Error> {
    let is_due = room
        .member(player)
        .is_some_and(|one| one.heard_at + heartbeat_interval(app) <= wall_clock());
    if !is_due || !room.is_open() || room.kind == RoomKind::Challenge {
        return Ok(());
    }
    let (actor, action) = (Some(player.clone()), RoomAction::Heartbeat);
    match app.run(ChangeRoom { room: room.id.clone(), kind: room.kind, actor, action }).await {
        // They may have left since the room was read.
        Ok(_) | Err(Error::Refused(_)) => Ok(()),
        Err(error) => Err(error),
    }
}
