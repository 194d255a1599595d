//! Values on their way into a statement, and out of a row.

use evenmatch_terms::{GroupId, MatchId, Name, PlayerId, Span, TicketId, Time};
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The parameters of a statement: `params![player, now]`. Nothing is moved.
macro_rules! params {
    ($($param:expr),* $(,)?) => {
        &[$($crate::sql::Value::of(&$param)),*]
    };
}
pub(crate) use params;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value<'a> {
    Null,
    Int(i64),
    Real(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

impl<'a> Value<'a> {
    pub(crate) fn of<T: ToValue + ?Sized>(value: &'a T) -> Self {
        value.to_value()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a>(pub(crate) &'a [Value<'a>]);

impl<'a> Row<'a> {
    pub(crate) fn get<T: FromValue<'a>>(self, column: usize) -> Result<T> {
        self.0.get(column).and_then(|value| T::from_value(*value)).ok_or_else(|| {
            Error::Broken(format!("column {column} is not a {}", std::any::type_name::<T>()))
        })
    }

    /// A text column that holds JSON. NULL reads as JSON's null.
    pub(crate) fn json<T: DeserializeOwned>(self, column: usize) -> Result<T> {
        Ok(serde_json::from_str(self.get::<Option<&str>>(column)?.unwrap_or("null"))?)
    }
}

pub(crate) trait ToValue {
    fn to_value(&self) -> Value<'_>;
}

pub(crate) trait FromValue<'a>: Sized {
    fn from_value(value: Value<'a>) -> Option<Self>;
}

macro_rules! convert {
    ($($type:ty: $variant:ident, $to:expr, $from:expr;)*) => {$(
        impl ToValue for $type {
            fn to_value(&self) -> Value<'_> {
                Value::$variant($to(self))
            }
        }

        impl<'a> FromValue<'a> for $type {
            fn from_value(value: Value<'a>) -> Option<Self> {
                match value {
                    Value::$variant(inner) => $from(inner),
                    _ => None,
                }
            }
        }
    )*};
}

convert! {
    i64: Int, |n: &i64| *n, Some;
    i32: Int, |n: &i32| i64::from(*n), |n| i32::try_from(n).ok();
    u32: Int, |n: &u32| i64::from(*n), |n| u32::try_from(n).ok();
    u64: Int, |n: &u64| i64::try_from(*n).unwrap_or(i64::MAX), |n| u64::try_from(n).ok();
    usize: Int, |n: &usize| i64::try_from(*n).unwrap_or(i64::MAX), |n| usize::try_from(n).ok();
    bool: Int, |flag: &bool| i64::from(*flag), |n| Some(n != 0);
    f64: Real, |n: &f64| *n, Some;
    Time: Int, |time: &Time| time.millis(), |n| Some(Time::from_millis(n));
    Span: Int, |span: &Span| span.millis(), |n| Some(Span::from_millis(n));
    String: Text, String::as_str, |text: &str| Some(text.to_owned());
    Vec<u8>: Bytes, Vec::as_slice, |bytes: &[u8]| Some(bytes.to_vec());
    Name: Text, Name::as_str, |text| Name::new(text).ok();
    PlayerId: Text, PlayerId::as_str, |text| PlayerId::new(text).ok();
    TicketId: Text, TicketId::as_str, |text| TicketId::new(text).ok();
    MatchId: Text, MatchId::as_str, |text| MatchId::new(text).ok();
    GroupId: Text, GroupId::as_str, |text| GroupId::new(text).ok();
}

impl ToValue for str {
    fn to_value(&self) -> Value<'_> {
        Value::Text(self)
    }
}

impl ToValue for [u8] {
    fn to_value(&self) -> Value<'_> {
        Value::Bytes(self)
    }
}

impl<T: ToValue + ?Sized> ToValue for &T {
    fn to_value(&self) -> Value<'_> {
        T::to_value(self)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::to_value)
    }
}

impl<'a> FromValue<'a> for &'a str {
    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::Text(text) = value { Some(text) } else { None }
    }
}

impl<'a> FromValue<'a> for &'a [u8] {
    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::Bytes(bytes) = value { Some(bytes) } else { None }
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    fn from_value(value: Value<'a>) -> Option<Self> {
        if let Value::Null = value { Some(None) } else { T::from_value(value).map(Some) }
    }
}
