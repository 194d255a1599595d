//! A statement as PostgreSQL gets it: its text, and parameters that name their own types.
//!
//! Nothing is prepared ahead, since a pooler may run each transaction on another server connection.

use std::fmt::Write;

use bytes::BytesMut;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, RowStream};

use crate::sql::driver::Params;
use crate::sql::{FromValue, Value};
use crate::{Error, Result};

type Failure = Box<dyn std::error::Error + Sync + Send>;

/// It owns its parts, so that it can stay in flight.
pub(super) struct Statement {
    sql: String,
    params: Vec<(Encoded, Type)>,
}

/// A parameter in PostgreSQL's binary form.
#[derive(Debug)]
struct Encoded(Option<Vec<u8>>);

impl Statement {
    pub(super) fn new(sql: &str, params: Params<'_>) -> Result<Self> {
        let params = match params {
            Params::One(values) => values.iter().map(scalar).collect(),
            Params::Keys { fixed, keys } => {
                fixed.iter().map(scalar).chain([array(keys.iter())?]).collect()
            }
            Params::Rows { width, values } if values.len() == width => {
                values.iter().map(scalar).collect()
            }
            Params::Rows { width, values } => return Self::over_rows(sql, width, values),
        };
        Ok(Self { sql: sql.into(), params })
    }

    /// Each parameter that differs between rows becomes an array, and a column of one `unnest`.
    fn over_rows(sql: &str, width: usize, values: &[Value<'_>]) -> Result<Self> {
        let column = |place: usize| values[place..].iter().step_by(width);
        let mut varies: Vec<bool> =
            (0..width).map(|place| column(place).any(|value| *value != values[place])).collect();
        if !varies.contains(&true) {
            // Rows that are all alike still need an array to give their number.
            varies[values.iter().position(|value| *value != Value::Null).unwrap_or(0)] = true;
        }
        let encode =
            |place| if varies[place] { array(column(place)) } else { Ok(scalar(&values[place])) };
        let params = (0..width).map(encode).collect::<Result<_>>()?;
        let sql = with_unnest(sql, &varies)
            .ok_or_else(|| Error::Broken(format!("this cannot run on many rows: {sql}")))?;
        Ok(Self { sql, params })
    }

    /// Gives the number of rows changed.
    pub(super) async fn execute(self, client: &Client) -> Result<u64, tokio_postgres::Error> {
        let params: Vec<(&(dyn ToSql + Sync), Type)> =
            self.params.iter().map(|(param, kind)| (param as _, kind.clone())).collect();
        client.execute_typed(&self.sql, &params).await
    }

    pub(super) async fn query(self, client: &Client) -> Result<RowStream, tokio_postgres::Error> {
        client.query_typed_raw(&self.sql, self.params).await
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        let params = self.params.iter().map(|(param, _)| param.0.as_ref().map_or(0, Vec::len));
        self.sql.len() + params.sum::<usize>()
    }
}

/// Rewrites a statement for one row into one that takes its varying parameters from arrays.
fn with_unnest(sql: &str, varies: &[bool]) -> Option<String> {
    let list = |prefix: &str| {
        let places = (1..=varies.len()).filter(|place| varies[place - 1]);
        places.map(|place| format!("{prefix}{place}")).collect::<Vec<_>>().join(", ")
    };
    let source = format!("unnest({}) AS batch({})", list("$"), list("batch_"));

    let mut pieces = sql.trim_start().split('$');
    let mut sql = pieces.next()?.to_owned();
    for piece in pieces {
        let digits = piece.bytes().take_while(u8::is_ascii_digit).count();
        let place: usize = piece[..digits].parse().ok()?;
        let prefix = if *varies.get(place.checked_sub(1)?)? { "batch_" } else { "$" };
        write!(sql, "{prefix}{piece}").ok()?;
    }

    let joint = match sql.get(..6)? {
        "INSERT" => {
            let (head, rest) = sql.split_at(find_outside_brackets(&sql, "VALUES")?);
            let rest = rest.split_once('(')?.1;
            let (row, tail) = rest.split_at(find_outside_brackets(rest, ")")?);
            return Some(format!("{head}SELECT {row} FROM {source}{}", &tail[1..]));
        }
        "UPDATE" => "FROM",
        "DELETE" => "USING",
        "SELECT" => ",",
        _ => return None,
    };
    let (head, tail) = sql.split_at(find_outside_brackets(&sql, "WHERE")?);
    Some(format!("{head}{joint} {source} {tail}"))
}

fn find_outside_brackets(sql: &str, word: &str) -> Option<usize> {
    let mut depth = 0;
    sql.char_indices().find_map(|(at, character)| {
        let is_found = depth == 0 && sql[at..].starts_with(word);
        depth += i32::from(character == '(') - i32::from(character == ')');
        is_found.then_some(at)
    })
}

fn scalar(value: &Value<'_>) -> (Encoded, Type) {
    let (bytes, kind) = match *value {
        // The server takes its type from the statement.
        Value::Null => return (Encoded(None), Type::UNKNOWN),
        Value::Int(number) => (number.to_be_bytes().into(), Type::INT8),
        Value::Real(number) => (number.to_be_bytes().into(), Type::FLOAT8),
        Value::Text(text) => (text.into(), Type::TEXT),
        Value::Bytes(bytes) => (bytes.into(), Type::BYTEA),
    };
    (Encoded(Some(bytes)), kind)
}

fn array<'a>(values: impl Iterator<Item = &'a Value<'a>> + Clone) -> Result<(Encoded, Type)> {
    fn encode<'a, T: FromValue<'a> + ToSql>(
        values: impl Iterator<Item = &'a Value<'a>>,
        kind: Type,
    ) -> Result<(Encoded, Type)> {
        let values: Option<Vec<Option<T>>> =
            values.map(|value| FromValue::from_value(*value)).collect();
        let values = values.ok_or_else(|| Error::Broken("a column has mixed types".into()))?;
        let mut bytes = BytesMut::new();
        values.to_sql(&kind, &mut bytes).map_err(|error| Error::Broken(error.to_string()))?;
        Ok((Encoded(Some(bytes.into())), kind))
    }
    match values.clone().find(|value| **value != Value::Null) {
        Some(Value::Real(_)) => encode::<f64>(values, Type::FLOAT8_ARRAY),
        Some(Value::Text(_)) => encode::<&str>(values, Type::TEXT_ARRAY),
        Some(Value::Bytes(_)) => encode::<&[u8]>(values, Type::BYTEA_ARRAY),
        _ => encode::<i64>(values, Type::INT8_ARRAY),
    }
}

impl ToSql for Encoded {
    fn to_sql(&self, _: &Type, out: &mut BytesMut) -> Result<IsNull, Failure> {
        let Some(bytes) = &self.0 else { return Ok(IsNull::Yes) };
        out.extend_from_slice(bytes);
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl<'a> FromSql<'a> for Value<'a> {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> Result<Self, Failure> {
        Ok(match *kind {
            Type::INT8 => Self::Int(i64::from_sql(kind, raw)?),
            Type::INT4 => Self::Int(i32::from_sql(kind, raw)?.into()),
            Type::BOOL => Self::Int(bool::from_sql(kind, raw)?.into()),
            Type::FLOAT8 => Self::Real(f64::from_sql(kind, raw)?),
            Type::TEXT => Self::Text(str::from_utf8(raw)?),
            Type::BYTEA => Self::Bytes(raw),
            _ => return Err(format!("a column is a {kind}: cast it").into()),
        })
    }

    fn from_sql_null(_: &Type) -> Result<Self, Failure> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}
