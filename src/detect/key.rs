//! Kafka's long keys. From 16,777,216 up they start like a prefix, and three bytes are a body of
//! many schemas, so reading them proves little.

use super::choices::PrefixChoice;
use super::error::RunError;
use super::query::Query;
use super::window::Window;
use crate::prefix::{Kind, Part, Prefix};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Long {
    No,
    /// Its ID's subjects are named after no topic, so they may as well hold values.
    Perhaps,
    /// Its ID is not registered for this topic's keys, which a mirrored topic's need not be.
    UnlessItReads(Kind),
    Surely,
}

impl Query<'_> {
    /// Whether this is a key of a long's size, of which the user has said nothing.
    #[inline]
    pub(super) fn may_be_long(&self) -> bool {
        self.choices.part == Part::Key
            && self.payload.len() == size_of::<i64>()
            && self.choices.schema.is_none()
            && self.prefix == PrefixChoice::Auto
    }

    /// Whether `prefix` would reach into a window, as it does behind a key of Kafka's integers.
    #[inline]
    pub(super) fn overlaps_a_window(&self, prefix: Prefix<'_>) -> bool {
        self.choices.part == Part::Key
            && self.prefix == PrefixChoice::Auto
            && Window::splits(self.payload)
                .any(|(key, _, window)| key.len() < prefix.len() && window.is_recent())
    }

    /// Whether such a key starts like a number, and has no ID that is of this topic's keys.
    #[cold]
    pub(super) fn is_long(&self) -> Result<Long, RunError> {
        let sure_if = |is_long| if is_long { Long::Surely } else { Long::No };
        let catalog = &self.choices.catalog;
        let Some(prefix) = self.prefixes().next().filter(|&prefix| prefix.is_convincing()) else {
            let is_unmapped = self.prefixes().all(|prefix| self.mapped(prefix).is_none());
            return Ok(sure_if(is_unmapped && matches!(self.payload[0], 0 | 0xff)));
        };
        if catalog.is_empty() {
            return Ok(Long::No);
        }
        let Some(entry) = self.look_up(prefix.id, true)?.found() else { return Ok(Long::Surely) };
        let is_anothers = |subject: &String| match subject.strip_suffix("-key") {
            Some(topic) => self.meta.topic.as_deref().is_some_and(|own| own != topic),
            None => subject.ends_with("-value"),
        };
        let subjects = catalog.subjects(entry);
        if !subjects.is_empty() && subjects.iter().all(is_anothers) {
            return Ok(Long::UnlessItReads(prefix.kind()));
        }
        let is_own = subjects.iter().any(|it| it.ends_with("-key") && !is_anothers(it));
        Ok(if is_own { Long::No } else { Long::Perhaps })
    }
}
