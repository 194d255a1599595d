//! Walking one ordered list of one board, by its index.

use evenmatch_ladder::{Order, Standing};
use evenmatch_terms::Name;

use super::counts;
use super::rows::{self, sort_key};
use crate::Result;
use crate::sql::{Db, Value};

/// A sort key, and the player who has it. The lower is ahead.
pub(super) type Place = (f64, u64);

pub(super) const BEFORE_ALL: Place = (f64::MIN, 0);

pub(super) struct List<'a> {
    pub(super) board: u64,
    pub(super) order: Order,
    pub(super) role: Option<&'a Name>,
}

impl List<'_> {
    /// The places of those of these players who are listed, in order.
    pub(super) fn places_of(&self, db: &mut Db, players: &[u64]) -> Result<Vec<Place>> {
        let score = |standing: &Standing| match self.role {
            Some(role) => standing.role_scores().find(|own| own.0 == role).map(|own| own.1),
            None => standing.score(self.order),
        };
        let standings = rows::load(db, self.board, players)?;
        let mut places: Vec<Place> =
            standings.iter().filter_map(|(key, row)| Some((sort_key(score(row)?), *key))).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(places)
    }

    /// Up to `most` places behind this one, nearest first.
    pub(super) fn after(&self, db: &mut Db, place: Place, most: usize) -> Result<Vec<Place>> {
        self.nearest(db, place, (">", "ASC"), most)
    }

    /// Up to `most` places ahead of this one, nearest first.
    pub(super) fn before(&self, db: &mut Db, place: Place, most: usize) -> Result<Vec<Place>> {
        self.nearest(db, place, ("<", "DESC"), most)
    }

    /// How many places are ahead of this one. Only a role's list has no levels to add up.
    pub(super) fn count_before(&self, db: &mut Db, place: Place) -> Result<u64> {
        let score = sort_key(place.0);
        let (above, edge) = match self.role {
            Some(_) => (0, BEFORE_ALL.0),
            None => (
                counts::above(db, self.board, self.order, score)?.0,
                sort_key(counts::ceiling(self.order, score)),
            ),
        };
        let (column, (rows, mut params)) = (self.column(), self.beyond(&place, "<"));
        params.push(Value::of(&edge));
        let sql = format!("SELECT COUNT(*) {rows} AND {column} > ${}", params.len());
        Ok(above + db.one(&sql, &params, |row| row.get::<u64>(0))?.unwrap_or(0))
    }

    fn nearest(
        &self,
        db: &mut Db,
        place: Place,
        (side, way): (&str, &str),
        most: usize,
    ) -> Result<Vec<Place>> {
        let (column, (rows, mut params)) = (self.column(), self.beyond(&place, side));
        params.push(Value::of(&most));
        let limit = params.len();
        let sql = format!(
            "SELECT {column}, player {rows} ORDER BY {column} {way}, player {way} LIMIT ${limit}"
        );
        db.all(&sql, &params, |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The clauses that choose the rows on one side of a place, and their parameters.
    fn beyond<'p>(&'p self, place: &'p Place, side: &str) -> (String, Vec<Value<'p>>) {
        let column = self.column();
        let list = match self.role {
            Some(_) => "ladder_roles WHERE role = $4".into(),
            None => format!("ladder_standings WHERE {column} IS NOT NULL"),
        };
        let mut params = vec![Value::of(&self.board), Value::of(&place.0), Value::of(&place.1)];
        params.extend(self.role.map(Value::of));
        (format!("FROM {list} AND board = $1 AND ({column}, player) {side} ($2, $3)"), params)
    }

    fn column(&self) -> &'static str {
        match self.order {
            _ if self.role.is_some() => "by_role",
            Order::Points => "by_points",
            Order::Conservative => "by_conservative",
            _ => "by_rating",
        }
    }
}
