//! Lists and maps, from the indexed occurrences of their field.

use super::reader::{Flow, MapEntry, Reader, shape};
use super::scalar;
use super::scan::{Raw, Run, Tag};
use crate::format::Style;
use crate::format::protobuf::model::{Field, Kind, Presence};
use crate::wire::{Sink, Step};

impl<'a, S: Sink> Reader<'a, '_, S> {
    /// The member for a list or a map, and then one for what readers would not put into it.
    pub fn repeated(&mut self, field: &Field, run: Run) -> Flow {
        let (top, checkpoint) = (self.scan.index.len(), self.sink.checkpoint());
        self.sink.enter(Step::Field(field.member(self.style)));
        self.sink.begin(shape(field));
        let length = self.contents(field, run)?;
        self.sink.end(shape(field));
        self.sink.leave();
        if length == 0 && (self.style == Style::Spec || field.is_extension) {
            self.sink.rewind(checkpoint);
        }
        self.strays(top)
    }

    /// The items or entries, and how many there are. Strays are left on top of the index.
    pub fn contents(&mut self, field: &Field, run: Run) -> Flow<usize> {
        if let Some((key, value)) = self.sides(field) {
            return self.entries([field, key, value], run);
        }
        let mut length = 0;
        for at in run {
            self.items(field, self.scan.index[at], &mut length)?;
        }
        Ok(length)
    }

    /// The key and the value, if the field is a map.
    #[inline]
    pub fn sides(&self, field: &Field) -> Option<(&'a Field, &'a Field)> {
        let (Presence::Map, Kind::Message(entry)) = (field.presence, field.kind) else {
            return None;
        };
        self.schema[entry].key_and_value()
    }

    /// What one occurrence adds to a list.
    pub fn items(&mut self, field: &Field, raw: Raw, length: &mut usize) -> Flow {
        if scalar::is_packed(field, raw.tag) {
            self.packed(field, raw, length)
        } else {
            self.item(field, raw, length)
        }
    }

    #[inline(always)]
    pub fn enter_key(&mut self, key: &Field, raw: Raw) -> Flow {
        match key.kind.is_packable() {
            true => self.sink.enter(Step::Key(scalar::key(key, raw, &[])?)),
            false => self.sink.enter_text(raw.body(), self.scan.cursor.text(raw.body()))?,
        }
        Ok(())
    }

    fn packed(&mut self, field: &Field, list: Raw, length: &mut usize) -> Flow {
        let tag = Tag::new(field.number, scalar::wire_type(field));
        let resume = self.scan.enter(list.body());
        while !self.scan.cursor.is_at_end() {
            let start = self.scan.cursor.offset();
            let bits = self.scan.bits(tag.wire(), "a number")?;
            self.item(field, Raw::new(tag, start, self.scan.cursor.since(start), bits), length)?;
        }
        self.scan.cursor.revisit(resume);
        Ok(())
    }

    #[inline(always)]
    fn item(&mut self, field: &Field, raw: Raw, length: &mut usize) -> Flow {
        if scalar::is_stray(self.schema, field, raw) {
            self.scan.index.push(raw);
            return Ok(());
        }
        self.sink.enter(Step::Index(*length));
        self.value(field, raw)?;
        self.sink.leave();
        *length += 1;
        Ok(())
    }

    fn entries(&mut self, fields @ [map, key, value]: [&Field; 3], run: Run) -> Flow<usize> {
        let (top, first) = (self.scan.index.len(), self.scratch.entries.len());
        for at in run {
            let entry = self.entry(fields, self.scan.index[at])?;
            self.scratch.entries.push(entry);
        }
        self.drop_duplicates(map, key, first)?;
        let mut length = 0;
        for at in first..self.scratch.entries.len() {
            let entry = self.scratch.entries[at].clone();
            if entry.is_known {
                self.enter_key(key, entry.key)?;
                match self.scan.index[entry.values.clone()] {
                    [only] => self.value(value, only)?,
                    _ => self.merged(value, entry.values, entry.whole.body())?,
                }
                self.sink.leave();
                length += 1;
            }
        }
        self.scan.index.truncate(top);
        let strays = self.scratch.entries.drain(first..).filter(|entry| !entry.is_known);
        self.scan.index.extend(strays.map(|entry| entry.whole));
        Ok(length)
    }

    /// Indexes one entry. If the map has no place for all that it holds, it stays whole.
    #[inline]
    fn entry(&mut self, [map, key, value]: [&Field; 3], whole: Raw) -> Flow<MapEntry> {
        self.check_wire_type(map, whole)?;
        let mut rest = self.scan.gather(whole.body())?;
        if let [first, second] = self.scan.index[rest.clone()]
            && (first.number(), second.number()) == (key.number, value.number)
            && !scalar::is_stray(self.schema, value, second)
        {
            self.check_wire_type(key, first)?;
            return Ok(MapEntry {
                whole,
                key: first,
                values: rest.start + 1..rest.end,
                is_known: true,
            });
        }
        self.scan.sort(rest.clone());
        let keys = self.scan.split_off(&mut rest, key.number);
        let values = self.scan.split_off(&mut rest, value.number);
        let is_stray = |&raw: &Raw| scalar::is_stray(self.schema, value, raw);
        let is_known = rest.is_empty() && !self.scan.index[values.clone()].iter().any(is_stray);
        if !is_known {
            self.vet(map, whole)?;
        }
        Ok(MapEntry { whole, key: self.last(key, keys)?.unwrap_or_default(), values, is_known })
    }

    /// Keeps the last entry of each key, of those from `first` on, in wire order.
    fn drop_duplicates(&mut self, map: &Field, key: &Field, first: usize) -> Flow {
        let cursor = self.scan.cursor.clone();
        let identity = |entry: &MapEntry| match key.kind.is_packable() {
            true => (entry.is_known, scalar::significant(key.kind, entry.key.bits), &[][..]),
            false => (entry.is_known, 0, cursor.bytes(entry.key.body())),
        };
        let entries = &mut self.scratch.entries[first..];
        if have_few_and_distinct_keys(entries, identity) {
            return Ok(());
        }
        entries.sort_unstable_by_key(|entry| (identity(entry), entry.whole.start()));
        let mut kept = first;
        for at in first..self.scratch.entries.len() {
            let entry = self.scratch.entries[at].clone();
            let next = self.scratch.entries.get(at + 1);
            if entry.is_known && next.is_some_and(|next| identity(next) == identity(&entry)) {
                self.discard(map, entry.whole, "entry with this key")?;
            } else {
                self.scratch.entries[kept] = entry;
                kept += 1;
            }
        }
        self.scratch.entries.truncate(kept);
        self.scratch.entries[first..].sort_unstable_by_key(|entry| entry.whole.start());
        Ok(())
    }
}

/// The usual case, which is settled sooner by comparing all pairs than by sorting.
#[inline]
fn have_few_and_distinct_keys<K: Eq>(
    entries: &[MapEntry],
    identity: impl Fn(&MapEntry) -> K,
) -> bool {
    let is_new = |(at, entry)| entries[..at].iter().all(|other| identity(other) != identity(entry));
    entries.len() <= 12 && entries.iter().enumerate().all(is_new)
}
