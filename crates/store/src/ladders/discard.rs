//! Deleting a generation that was replaced, a part at a time. Each part is one range of an index,
//! so the whole takes time in proportion to the rows.

use super::checkpoint::Checkpoint;
use super::generation;
use crate::sql::{Value, params};
use crate::{Result, Tx};

const DELETED_AT_ONCE: usize = 1000;

/// Deletes a part of a generation, and says whether any is left.
pub(super) fn step(tx: &mut Tx<'_>, generation: u64, ladder: u64) -> Result<bool> {
    let boards = generation::boards(generation);
    let boards = params![boards.0, boards.1];
    if delete_part(tx, "ladder_changes WHERE generation = $1", params![generation])? {
        return Ok(true);
    }
    let sql =
        "SELECT board FROM ladder_standings WHERE board BETWEEN $1 AND $2 ORDER BY board LIMIT 1";
    while let Some(board) = tx.one(sql, boards, |row| row.get::<u64>(0))? {
        if delete_part(tx, "ladder_standings WHERE board = $1", params![board])? {
            return Ok(true);
        }
    }
    let chunks = "DELETE FROM ladder_lists WHERE (board, list, score, player) IN
        (SELECT board, list, score, player FROM ladder_lists WHERE board BETWEEN $1 AND $2 LIMIT $3)";
    if tx.changed(chunks, &[&boards[..], params![DELETED_AT_ONCE]].concat())?
        == DELETED_AT_ONCE as u64
    {
        return Ok(true);
    }
    if Checkpoint::find(tx, ladder)?.is_none()
        && delete_part(tx, "ladder_checkpoint_standings WHERE ladder = $1", params![ladder])?
    {
        return Ok(true);
    }
    for table in ["ladder_moves", "ladder_levels", "ladder_seasons"] {
        tx.execute(&format!("DELETE FROM {table} WHERE board BETWEEN $1 AND $2"), boards)?;
    }
    tx.execute("DELETE FROM ladder_folds WHERE generation = $1", params![generation])?;
    Ok(false)
}

/// Deletes the first players' share of `rows`, and says whether any may be left.
fn delete_part(tx: &mut Tx<'_>, rows: &str, params: &[Value<'_>]) -> Result<bool> {
    let find =
        format!("SELECT player FROM {rows} ORDER BY player LIMIT 1 OFFSET {DELETED_AT_ONCE}");
    let last: Option<u64> = tx.one(&find, params, |row| row.get(0))?;
    let delete = format!("DELETE FROM {rows} AND player <= ${}", params.len() + 1);
    tx.execute(&delete, &[params, params![last.unwrap_or(u64::MAX)]].concat())?;
    Ok(last.is_some())
}
