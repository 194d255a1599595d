//! Statements on many rows at once. They come in a few lengths, so that few are ever prepared.

use std::fmt::Write;
use std::ops::Range;

use super::{Db, Row, Value};
use crate::Result;

const LENGTHS: [usize; 5] = [1, 2, 4, 10, 64];
const LONGEST: usize = LENGTHS[LENGTHS.len() - 1];

impl Db {
    /// Runs `{select} IN (list)`, in as many statements as it takes. `fixed` are `$1` and on.
    pub(crate) fn each_in(
        &mut self,
        select: &str,
        fixed: &[Value<'_>],
        list: &[Value<'_>],
        mut visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        for part in list.chunks(LONGEST) {
            let length =
                LENGTHS.into_iter().find(|length| *length >= part.len()).unwrap_or(LONGEST);
            let mut params = [fixed, part].concat();
            params.resize(fixed.len() + length, part[0]);
            let mut sql = format!("{select} IN ");
            push_params(&mut sql, fixed.len()..params.len());
            self.each(&sql, &params, &mut visit)?;
        }
        Ok(())
    }

    /// Runs `{insert} VALUES rows {on_conflict}`. No two of the rows may share a key.
    pub(crate) fn insert_rows<'a, const WIDTH: usize>(
        &mut self,
        insert: &str,
        on_conflict: &str,
        rows: impl Iterator<Item = [Value<'a>; WIDTH]>,
    ) -> Result<()> {
        let (rows, most): (Vec<_>, _) = (rows.collect(), self.driver.rows_in_an_insert());
        let mut rest = &rows[..];
        while let Some(length) = LENGTHS.into_iter().rfind(|length| *length <= rest.len().min(most))
        {
            let mut sql = format!("{insert} VALUES");
            for row in 0..length {
                sql.push(if row == 0 { ' ' } else { ',' });
                push_params(&mut sql, row * WIDTH..(row + 1) * WIDTH);
            }
            let (sql, mut parts) = ([&sql, on_conflict].join(" "), rest.chunks_exact(length));
            parts.try_for_each(|part| self.execute(&sql, part.as_flattened()))?;
            rest = parts.remainder();
        }
        Ok(())
    }
}

/// Writes `($1,$2)` for the places `0..2`.
fn push_params(sql: &mut String, places: Range<usize>) {
    for place in places.clone() {
        let _ = write!(sql, "{}${}", if place == places.start { '(' } else { ',' }, place + 1);
    }
    sql.push(')');
}
