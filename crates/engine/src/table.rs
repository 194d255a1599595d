//! Loaded records of one kind, with a note of which have changed.

use std::hash::Hash;

use foldhash::HashMap;

/// Loaded records of one kind, with a note of which have changed.
pub struct Table<K, V> {
    /// `None` is a key that was looked for, and not found. Boxes keep the map cheap to grow.
    rows: HashMap<K, Option<Box<TableEntry<V>>>>,
    changed: Vec<K>,
    /// Whether every record that exists is here, so that nothing needs loading.
    is_complete: bool,
}

struct TableEntry<V> {
    value: V,
    is_new: bool,
    is_changed: bool,
}

/// A record that must be saved.
pub struct Changed<'a, K, V> {
    /// Its key.
    pub key: K,
    /// What it now holds.
    pub value: &'a V,
    /// Whether it was made since the last save.
    pub is_new: bool,
}

impl<K: Clone + Ord + Hash, V> Table<K, V> {
    pub(crate) fn new(is_complete: bool) -> Self {
        Self { rows: HashMap::default(), changed: Vec::new(), is_complete }
    }

    /// Takes in a stored record, or with `None` the news that there is none.
    pub fn load(&mut self, key: K, value: Option<V>) {
        self.rows.insert(
            key,
            value.map(|value| Box::new(TableEntry { value, is_new: false, is_changed: false })),
        );
    }

    /// Whether it is known if there is a record under this key.
    pub fn is_loaded(&self, key: &K) -> bool {
        self.is_complete || self.rows.contains_key(key)
    }

    /// The record under a key.
    ///
    /// # Panics
    /// If the key was not loaded, which means that a command read more than it said it needs.
    pub fn get(&self, key: &K) -> Option<&V> {
        let row = self.rows.get(key);
        assert!(row.is_some() || self.is_complete, "a command read a record that it did not name");
        Some(&row?.as_ref()?.value)
    }

    pub(crate) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let row = self.rows.get_mut(key);
        assert!(row.is_some() || self.is_complete, "a command read a record that it did not name");
        let row = row?.as_mut()?;
        if !std::mem::replace(&mut row.is_changed, true) {
            self.changed.push(key.clone());
        }
        Some(&mut row.value)
    }

    pub(crate) fn insert(&mut self, key: K, value: V) {
        self.rows.insert(
            key.clone(),
            Some(Box::new(TableEntry { value, is_new: true, is_changed: true })),
        );
        self.changed.push(key);
    }

    /// Forgets a record that has no unsaved change.
    pub fn remove(&mut self, key: &K) -> Option<V> {
        Some(self.rows.remove(key)??.value)
    }

    /// Every loaded record, in no order.
    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.rows.values().flatten().map(|row| &row.value)
    }

    /// The records that have changed since the last call, in the order of their keys.
    pub fn take_changed(&mut self) -> Vec<Changed<'_, K, V>> {
        let mut keys = std::mem::take(&mut self.changed);
        keys.sort_unstable();
        let mut were_new = Vec::with_capacity(keys.len());
        for key in &keys {
            let row = self.rows.get_mut(key).and_then(Option::as_mut);
            were_new.push(row.is_some_and(|row| {
                row.is_changed = false;
                std::mem::take(&mut row.is_new)
            }));
        }
        let rows = &self.rows;
        let changed = |(key, is_new)| {
            let value = &rows.get(&key)?.as_ref()?.value;
            Some(Changed { key, value, is_new })
        };
        keys.into_iter().zip(were_new).filter_map(changed).collect()
    }
}
