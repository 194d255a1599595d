//! Part of a list, bounded in items and in bytes.

use crate::Result;
use crate::sql::{Db, Row, Value};

/// A page takes no more items once it has this much JSON.
pub const PAGE_BYTES: usize = 1 << 20;

/// Part of a list. It may be short although it is not the last.
pub struct Page<T> {
    /// The items, in the list's order.
    pub items: Vec<T>,
    /// Whether more items follow.
    pub has_more: bool,
    most: usize,
    bytes: usize,
}

impl<T> Page<T> {
    /// An empty page with room for `most` items.
    pub fn new(most: usize) -> Self {
        Self { items: Vec::new(), has_more: false, most, bytes: 0 }
    }

    /// Adds the list's next item, of so many bytes, if there is room.
    pub fn offer(&mut self, bytes: usize, item: impl FnOnce() -> Result<T>) -> Result<()> {
        self.has_more = self.items.len() == self.most || self.bytes >= PAGE_BYTES;
        if !self.has_more {
            self.bytes += bytes;
            self.items.push(item()?);
        }
        Ok(())
    }

    /// The key of the last item, if more follow it.
    pub fn next<K>(&self, key: impl FnOnce(&T) -> K) -> Option<K> {
        self.items.last().filter(|_| self.has_more).map(key)
    }
}

impl Db {
    /// The first page of a query's rows. Its `LIMIT` must be one more than `most`.
    pub(crate) fn page<T>(
        &mut self,
        sql: &str,
        params: &[Value<'_>],
        most: usize,
        read: impl Fn(Row<'_>) -> Result<T>,
    ) -> Result<Page<T>> {
        let length = |value: &Value<'_>| if let Value::Text(text) = value { text.len() } else { 0 };
        let mut page = Page::new(most);
        self.each(sql, params, |row| page.offer(row.0.iter().map(length).sum(), || read(row)))?;
        Ok(page)
    }
}
