//! A hash table that only grows, so that every core reads it without a lock.

use std::hash::{DefaultHasher, Hash, Hasher as _};
use std::sync::OnceLock;

const ROOT_BITS: u32 = 8;

/// The low bits of a hash choose a tree, and each further bit a branch.
pub struct Table<K, V>(Box<[Link<K, V>]>);

type Link<K, V> = OnceLock<Box<Node<K, V>>>;

struct Node<K, V> {
    key: K,
    value: V,
    branches: [Link<K, V>; 2],
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(std::iter::repeat_with(OnceLock::new).take(1 << ROOT_BITS).collect())
    }
}

impl<K, V> Table<K, V> {
    #[inline]
    pub fn get(&self, hash: u64, is_key: impl Fn(&K) -> bool) -> Option<&V> {
        self.seek(hash, is_key).ok()
    }

    /// The value that `key` has from now on: `value`, unless it had one.
    pub fn insert(&self, hash: u64, key: K, value: V) -> &V
    where
        K: PartialEq,
    {
        let mut node = Box::new(Node { key, value, branches: Default::default() });
        loop {
            let free = match self.seek(hash, |other| *other == node.key) {
                Ok(value) => return value,
                Err(free) => free,
            };
            match free.set(node) {
                Ok(()) => return &free.wait().value,
                Err(outrun) => node = outrun,
            }
        }
    }

    /// The value, or else the free link at which it belongs.
    #[inline]
    fn seek(&self, hash: u64, is_key: impl Fn(&K) -> bool) -> Result<&V, &Link<K, V>> {
        let (mut link, mut bits) = (&self.0[hash as usize % (1 << ROOT_BITS)], hash >> ROOT_BITS);
        while let Some(node) = link.get() {
            if is_key(&node.key) {
                return Ok(&node.value);
            }
            (link, bits) = (&node.branches[bits as usize & 1], bits.rotate_right(1));
        }
        Err(link)
    }
}

impl<K: Hash + PartialEq, V> Table<K, OnceLock<V>> {
    /// The value of `key`. One core makes it, while any other that needs it waits.
    pub fn once(&self, key: K, make: impl FnOnce() -> V) -> &V {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        self.insert(hasher.finish(), key, OnceLock::new()).get_or_init(make)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cores_that_insert_the_same_keys_all_get_the_first_value() {
        let table = Table::default();
        let fill = |core: u32| -> Vec<u32> {
            (0..2000_u64).map(|key| *table.insert(key / 4, key, core)).collect()
        };
        let seen: Vec<_> = std::thread::scope(|scope| {
            let cores: Vec<_> = (0..4).map(|core| scope.spawn(move || fill(core))).collect();
            cores.into_iter().map(|core| core.join().unwrap()).collect()
        });
        assert!(seen.iter().all(|values| *values == seen[0]));
        assert_eq!(table.get(7, |&key| key == 30), Some(&seen[0][30]));
        assert_eq!(table.get(7, |&key| key == 99), None);
    }
}
