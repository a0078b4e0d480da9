//! What a copy changes in a record. The plan, the run and the proof all ask here.

use std::borrow::Cow;

use super::names::Names;
use crate::detect::{Detector, Query, RunError, check, header};
use crate::prefix::{IdMap, Prefix};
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
        let rewrite = |map| Conversion::Rewrite(Rewrite { map: Some(map), to: None, placement: None });
        let (conversion, detectors) = (map.map(rewrite), detectors.into_iter().map(Cow::Owned));
        let detectors = detectors.collect();
        Self { conversion, detectors, takes_any_payload: true, dropped_headers, on_error }
    }

    /// Leaves in `draft` what is to be written for `record`, unless it [drops](Self::drops) that.
    #[inline]
    pub(super) fn edit(&self, record: &Record<'_>, draft: &mut Draft) -> Result<Fate, RunError> {
        draft.reset();
        let mut fate = Fate::Converted;
        if let Some(conversion) = &self.conversion {
            let mut detectors = &self.detectors[..];
            if let [first, rest @ ..] = detectors
                && !self.concerns(first, record)?
            {
                detectors = rest;
            }
            if let [rest @ .., last] = detectors
                && self.detectors.len() > 1
                && !self.concerns(last, record)?
            {
                detectors = rest;
            }
            fate = conversion.apply(detectors, record, draft)?;
        }
        if fate.failure().is_some() {
            draft.reset();
        }
        let is_dropped = |name: &str| self.dropped_headers.matches(name);
        if record.meta.headers.iter().any(|header| is_dropped(&header.key)) {
            draft.headers(record.meta).retain(|header| !is_dropped(&header.key));
        }
        Ok(fate)
    }

    pub(super) fn drops(&self, fate: &Fate) -> bool {
        self.on_error == OnError::Drop && fate.failure().is_some()
    }

    /// Whether this side of `record` has a schema ID, or may have one that the map would change.
    #[inline]
    fn concerns(&self, detector: &Detector, record: &Record<'_>) -> Result<bool, RunError> {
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
        if query.evident_prefix().is_some() {
            return Ok(true);
        }
        let verdict = query.judge(check)?;
        let moves = |it: Prefix<'_>| map.get(it.id).is_some_and(|new| new.id.bare() != it.id.bare());
        Ok(verdict.reading.prefix.is_some_and(|it| verdict.doubt_of_prefix().is_none() || moves(it)))
    }
}
