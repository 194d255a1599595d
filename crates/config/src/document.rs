//! The TOML tree, which knows where each key and value stands in the text.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

type Node<'a> = Spanned<DeValue<'a>>;

#[derive(Clone)]
pub(crate) struct Document<'a>(Node<'a>);

impl<'a> Document<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, Vec<toml::de::Error>> {
        let (table, errors) = DeTable::parse_recoverable(text);
        let mut root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        quote_dates(&mut root);
        if errors.is_empty() { Ok(Self(root)) } else { Err(errors) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.get_ref().as_table().is_some_and(DeTable::is_empty)
    }

    pub(crate) fn deserializer(&self) -> ValueDeserializer<'a> {
        self.0.clone().into()
    }

    pub(crate) fn get(&self, path: &[impl AsRef<str>]) -> Option<&DeValue<'a>> {
        let step = |node, key: &dyn AsRef<str>| child(node, key.as_ref()).map(|(_, value)| value);
        path.iter().try_fold(&self.0, |node, key| step(node, key)).map(Spanned::get_ref)
    }

    /// Where to point for `path`: at its value if that is plain, or else at the nearest key.
    pub(crate) fn span(&self, path: &[String]) -> Option<Range<usize>> {
        let (mut node, mut span) = (&self.0, None);
        for (depth, key) in path.iter().enumerate() {
            let Some((key_span, value)) = child(node, key) else {
                // The word `ladders` in another ladder's header would only mislead.
                let is_another = depth == 1 && path[0] == "ladders";
                return span.filter(|_| !is_another);
            };
            let is_plain = !value.get_ref().is_table() && !value.get_ref().is_array();
            (node, span) = (value, Some(if is_plain { value.span() } else { key_span }));
        }
        span
    }

    /// The path of the innermost key or value that stands exactly at `span`.
    pub(crate) fn path_at(&self, span: &Range<usize>) -> Option<Vec<String>> {
        path_at(&self.0, span)
    }

    /// Takes out what is at `path`, or puts it under `new_key`. An item takes its list with it,
    /// so that no other item changes its place.
    pub(crate) fn remove(&mut self, path: &[String], new_key: Option<&str>) -> Option<()> {
        let (last, parents) = path.split_last()?;
        let parent = parents.iter().try_fold(&mut self.0, |node, key| match node.get_mut() {
            DeValue::Table(table) => table.get_mut(key.as_str()),
            DeValue::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
            _ => None,
        })?;
        let DeValue::Table(table) = parent.get_mut() else { return self.remove(parents, None) };
        let (key, value) = table.remove_entry(last.as_str())?;
        if let Some(new_key) = new_key.filter(|new_key| !table.contains_key(*new_key)) {
            table.insert(Spanned::new(key.span(), new_key.to_owned().into()), value);
        }
        Some(())
    }
}

/// Each child's key, where that stands, and its value.
fn children<'n, 'a>(node: &'n Node<'a>) -> Vec<(String, Range<usize>, &'n Node<'a>)> {
    match node.get_ref() {
        DeValue::Table(table) => table
            .iter()
            .map(|(key, value)| (key.get_ref().to_string(), key.span(), value))
            .collect(),
        DeValue::Array(items) => (0..)
            .zip(items)
            .map(|(at, item): (u32, _)| (at.to_string(), item.span(), item))
            .collect(),
        _ => Vec::new(),
    }
}

fn child<'n, 'a>(node: &'n Node<'a>, key: &str) -> Option<(Range<usize>, &'n Node<'a>)> {
    match node.get_ref() {
        DeValue::Table(table) => table.get_key_value(key).map(|(key, value)| (key.span(), value)),
        DeValue::Array(items) => {
            items.get(key.parse::<usize>().ok()?).map(|item| (item.span(), item))
        }
        _ => None,
    }
}

fn path_at(node: &Node<'_>, span: &Range<usize>) -> Option<Vec<String>> {
    children(node).into_iter().find_map(|(key, key_span, value)| {
        let here = (key_span == *span || value.span() == *span).then(Vec::new);
        path_at(value, span).or(here).map(|rest| [vec![key], rest].concat())
    })
}

/// A time may be written bare, as TOML allows. One without a zone is UTC.
fn quote_dates(node: &mut Node<'_>) {
    match node.get_mut() {
        DeValue::Table(table) => table.iter_mut().for_each(|(_, value)| quote_dates(value)),
        DeValue::Array(items) => items.iter_mut().for_each(quote_dates),
        DeValue::Datetime(moment) => {
            let clock = if moment.time.is_none() { "T00:00:00" } else { "" };
            let zone = if moment.offset.is_none() { "Z" } else { "" };
            *node.get_mut() = DeValue::String(format!("{moment}{clock}{zone}").into());
        }
        _ => {}
    }
}
