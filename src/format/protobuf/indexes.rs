//! The ways in which registries' prefixes point at one message of a file.

use super::model::Message;
use super::schema::Schema;
use crate::format::TypeId;

/// Which nested messages a writer counts, likeliest first: the blocks in the text, as Java does;
/// all, as protoc lists them; no map entries even if written, as after normalisation.
const COUNTINGS: [fn(&Message) -> bool; 3] =
    [|message| message.is_written, |_| true, |message| !message.is_map_entry];

impl Schema {
    /// The messages that Confluent's message indexes may stand for, likeliest first.
    pub fn message_at(&self, path: &[u32]) -> Vec<TypeId> {
        let mut found = Vec::new();
        for id in COUNTINGS.into_iter().filter_map(|counts| self.follow(path, counts)) {
            if !self[id].is_map_entry && !found.contains(&id) {
                found.push(id);
            }
        }
        found
    }

    /// The message at index 0, unless a map or a group implies it, and so writers disagree.
    #[inline]
    pub fn first_message(&self) -> Option<TypeId> {
        let first = self.indexed_file().messages.first().copied();
        first.filter(|&id| self[id].is_written && !self[id].is_map_entry)
    }

    /// Confluent's message indexes as Java's reader counts them. An imported message has none.
    pub fn message_path(&self, id: TypeId) -> Option<Vec<u32>> {
        let mut path = Vec::new();
        let mut siblings = &self.indexed_file().messages;
        self.indexed_file().all_messages.contains(&id.0).then_some(())?;
        loop {
            // A message's id comes before those of the messages inside it.
            let written = siblings.iter().filter(|&&sibling| self[sibling].is_written).zip(0..);
            let (&around, index) = written.take_while(|&(&sibling, _)| sibling <= id).last()?;
            path.push(index);
            if around == id {
                return Some(path);
            }
            siblings = &self[around].nested;
        }
    }

    /// The message at Glue's index: its place among all of the file's, sorted by full name.
    pub fn glue_message(&self, index: u64) -> Option<TypeId> {
        self.indexed_file().by_name.get(usize::try_from(index).ok()?).copied()
    }

    pub fn glue_index(&self, id: TypeId) -> Option<u64> {
        self.indexed_file().by_name.iter().position(|&other| other == id).map(|at| at as u64)
    }

    /// The message that Apicurio's `Ref` names.
    pub fn top_level_message(&self, simple_name: &str) -> Option<TypeId> {
        self.indexed_file().messages.iter().copied().find(|&id| self[id].name() == simple_name)
    }

    fn follow(&self, path: &[u32], counts: fn(&Message) -> bool) -> Option<TypeId> {
        let mut siblings = &self.indexed_file().messages;
        let mut found = None;
        for &index in path {
            let id = *siblings.iter().filter(|&&id| counts(&self[id])).nth(index as usize)?;
            siblings = &self[id].nested;
            found = Some(id);
        }
        found
    }
}
