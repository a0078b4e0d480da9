//! Whether a copy keeps a record, and what it changes there. The plan, the run and the proof all ask here.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::names::Names;
use super::scope::Scope;
use crate::decode::Choice;
use crate::detect::{Choices, Detector, Doubt, PrefixChoice, Query, RunError, check, header};
use crate::prefix::{IdMap, Kind, Part, Placement, Prefix, SchemaId};
use crate::records::Record;
use crate::rewrite::framer::{Draft, NewPrefix};
use crate::rewrite::reframer::{Conversion, Fate, Rewrite};
use crate::rewrite::triage::OnError;

pub struct Editor {
    pub(super) conversion: Option<Conversion>,
    /// One for each side to convert, keys first.
    pub(super) detectors: Vec<Cow<'static, Detector>>,
    /// A key or a value without a schema ID is left alone. Otherwise it is a failure.
    takes_any_payload: bool,
    dropped_headers: Names,
    pub(super) on_error: OnError,
    pub(super) scope: Scope,
}

pub(super) struct Edit {
    pub fate: Fate,
    /// The record belongs on the target.
    pub is_kept: bool,
}

impl Editor {
    /// For a `prefix` command, which has every record converted.
    pub fn converting(conversion: Conversion, detectors: Vec<Detector>, on_error: OnError) -> Self {
        let editor = Self::new(None, detectors, Names::default(), on_error);
        Self { conversion: Some(conversion), takes_any_payload: false, ..editor }
    }

    pub fn new(
        map: Option<IdMap>,
        detectors: Vec<Detector>,
        dropped_headers: Names,
        on_error: OnError,
    ) -> Self {
        let rewrite = |map| Conversion::Rewrite(Rewrite::new(Some(map), None, None));
        let (conversion, detectors) = (map.map(rewrite), detectors.into_iter().map(Cow::Owned));
        let detectors = detectors.collect();
        let scope = Scope::default();
        Self { conversion, detectors, takes_any_payload: true, dropped_headers, on_error, scope }
    }

    pub fn within(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Decides whether `record` is copied, and leaves in `draft` what is then to be written.
    #[inline]
    pub(super) fn edit(&self, record: &Record<'_>, draft: &mut Draft) -> Result<Edit, RunError> {
        draft.reset();
        let unjudged = match self.scope.choose(record)? {
            Choice::Kept => None,
            Choice::Left | Choice::Valueless => {
                return Ok(Edit { fate: Fate::Unselected, is_kept: false });
            }
            Choice::Bad(why) | Choice::Unjudged(why) => Some(why),
        };
        // A value that starts like an ID nearly always has one, and converting it judges it anyway.
        let fate = match self.convert(record, Some(Part::Value), draft) {
            Ok(fate) if fate.failure().is_none() => fate,
            Ok(_) | Err(_) if self.takes_any_payload => self.convert(record, None, draft)?,
            failure => failure?,
        };
        let fate = unjudged.map_or(fate, |why| Fate::Unjudged(why.without_place().to_string()));
        if record.meta.headers.iter().any(|header| self.dropped_headers.matches(&header.key)) {
            self.drop_headers(record, draft);
        }
        let is_kept = self.on_error != OnError::Drop || fate.failure().is_none();
        Ok(Edit { fate, is_kept })
    }

    /// A header that says how to read the record goes only by its own name, and not by a glob.
    fn drop_headers(&self, record: &Record<'_>, draft: &mut Draft) {
        let (meta, dropped) = (record.meta, &self.dropped_headers);
        let is_needed = |name: &String| {
            let last = meta.headers.iter().rposition(|header| header.key == *name);
            last.is_some_and(|index| header::framing(meta, index).is_some())
                && dropped.plain().all(|named| named != name)
        };
        draft
            .headers(meta)
            .retain(|header| !dropped.matches(&header.key) || is_needed(&header.key));
    }

    /// Whether nothing but a value's first bytes says that it has an ID.
    pub(super) fn presumes_ids(&self) -> bool {
        let is_untold = |it: &Choices| it.catalog.is_empty() && it.prefix == PrefixChoice::Auto;
        self.takes_any_payload && self.detectors.iter().all(|it| is_untold(&it.choices))
    }

    pub(super) fn is_told_the_prefix(&self) -> bool {
        self.detectors.iter().all(|it| it.choices.prefix != PrefixChoice::Auto)
    }

    /// A checksum of what it does, but for the ID map's entries. It is stored, so it must stay.
    pub(super) fn flags(&self) -> u32 {
        let spelt = |kind: Option<Kind>, placement: Option<Placement>| {
            let place =
                placement.map(|it| if it == Placement::Header { "header" } else { "prefix" });
            [kind.map(Kind::name), place].map(Option::unwrap_or_default).join(" ")
        };
        let conversion = match &self.conversion {
            None => String::new(),
            Some(Conversion::Strip) => "strip".to_owned(),
            Some(Conversion::Add(NewPrefix { kind, placement, id }, _)) => {
                format!("add {id} {}", spelt(Some(*kind), Some(*placement)))
            }
            Some(Conversion::Rewrite(Rewrite { map, to, placement, .. })) => {
                format!("rewrite {} {}", map.is_some(), spelt(*to, *placement))
            }
        };
        let parts = self.detectors.iter().map(|it| it.choices.part.name());
        let headers: BTreeSet<_> =
            self.dropped_headers.patterns().iter().map(String::as_str).collect();
        let words: Vec<_> = [&*conversion].into_iter().chain(parts).chain(headers).collect();
        crc32c::crc32c(words.join("\0").as_bytes())
    }

    /// A checksum of each entry of the ID map, by its old ID. They are stored too.
    pub(super) fn mappings(&self) -> BTreeMap<SchemaId, u32> {
        let checksum = |(old, new)| (old, crc32c::crc32c(format!("{old}={new}").as_bytes()));
        self.map().into_iter().flat_map(IdMap::pairs).map(checksum).collect()
    }

    #[inline]
    pub(super) const fn map(&self) -> Option<&IdMap> {
        match &self.conversion {
            Some(Conversion::Rewrite(rewrite)) => rewrite.map.as_ref(),
            Some(Conversion::Strip | Conversion::Add(..)) | None => None,
        }
    }

    /// Converts the parts that have a schema ID. The `presumed` one has, if it starts like that.
    #[inline]
    fn convert(
        &self,
        record: &Record<'_>,
        presumed: Option<Part>,
        draft: &mut Draft,
    ) -> Result<Fate, RunError> {
        // There are at most two, so those that are wanted lie together.
        let mut wanted = self.detectors.len()..0;
        for (index, detector) in self.detectors.iter().enumerate() {
            if self.concerns(detector, record, presumed)? {
                wanted = wanted.start.min(index)..index + 1;
            }
        }
        match (&self.conversion, self.detectors.get(wanted)) {
            (Some(conversion), Some(detectors @ [_, ..])) => {
                conversion.apply(detectors, record, draft)
            }
            _ => {
                draft.reset();
                Ok(Fate::Converted)
            }
        }
    }

    /// Whether this side of `record` has a schema ID, or may have one that the map would change.
    #[inline]
    fn concerns(
        &self,
        detector: &Detector,
        record: &Record<'_>,
        presumed: Option<Part>,
    ) -> Result<bool, RunError> {
        let Some(map) = self.map() else { return Ok(true) };
        let in_header = header::prefix(record.meta, detector.choices.part);
        if !self.takes_any_payload || !matches!(in_header, Ok(None)) {
            return Ok(true);
        }
        let payload = detector.payload(record).unwrap_or_default();
        if Prefix::in_payload(payload, detector.choices.prefix.kind()).next().is_none() {
            return Ok(false);
        }
        let query = Query { map: Some(map), ..detector.query(record.meta, payload) };
        if presumed == Some(detector.choices.part) || query.evident_prefix().is_some() {
            return Ok(true);
        }
        let verdict = query.judge(check)?;
        let Some(prefix) = verdict.possible_prefix() else { return Ok(false) };
        Ok(match (verdict.doubt_of_prefix(), map.get(prefix.id)) {
            (None, _) => true,
            (Some(_), Some(new)) => new.id.bare() != prefix.id.bare(),
            // The registry knows this ID, so it is the map that lacks it.
            (Some(Doubt::UnreadBody(_)), None) => true,
            (Some(_), None) if verdict.reading.entry.is_some() => true,
            // Only the map of a migration is known to have every ID.
            (Some(doubt), None) => doubt == Doubt::LongKey && map.ends().is_none(),
        })
    }
}
