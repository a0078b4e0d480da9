//! Whether a copy keeps a record, and what it changes there. The plan, the run and the proof all ask here.

use std::borrow::Cow;

use super::names::Names;
use super::scope::Scope;
use crate::decode::Choice;
use crate::detect::{Detector, Doubt, Query, RunError, check, header};
use crate::prefix::{IdMap, Part, Prefix};
use crate::records::Record;
use crate::rewrite::framer::Draft;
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
        let is_dropped = |name: &str| self.dropped_headers.matches(name);
        if record.meta.headers.iter().any(|header| is_dropped(&header.key)) {
            draft.headers(record.meta).retain(|header| !is_dropped(&header.key));
        }
        let is_kept = self.on_error != OnError::Drop || fate.failure().is_none();
        Ok(Edit { fate, is_kept })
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
        let Some(Conversion::Rewrite(Rewrite { map: Some(map), .. })) = &self.conversion else {
            return Ok(true);
        };
        let in_header = header::prefix(record.meta, detector.choices.part);
        if !self.takes_any_payload || !matches!(in_header, Ok(None)) {
            return Ok(true);
        }
        let payload = detector.payload(record).unwrap_or_default();
        if Prefix::in_payload(payload, None).next().is_none() {
            return Ok(false);
        }
        let query = Query { map: Some(map), ..detector.query(record.meta, payload) };
        if presumed == Some(detector.choices.part) || query.evident_prefix().is_some() {
            return Ok(true);
        }
        let verdict = query.judge(check)?;
        let Some(prefix) = verdict.reading.prefix else { return Ok(false) };
        Ok(match (verdict.doubt_of_prefix(), map.get(prefix.id)) {
            (None, _) => true,
            (Some(_), Some(new)) => new.id.bare() != prefix.id.bare(),
            // The registry knows this ID, so it is the map that lacks it.
            (Some(doubt), None) => matches!(doubt, Doubt::UnreadBody(_)),
        })
    }
}
