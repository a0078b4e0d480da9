//! A record's key, as rows and reports show it.

use std::fmt::{self, Display};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value as Json;

use crate::detect::{BadRecord, Detector, RunError, Verdict, Window, as_text};
use crate::format::{Plan, Style, json};
use crate::prefix::Prefix;
use crate::records::Record;
use crate::wire::{JsonSink, Value, abridged};

const SHOWN_CHARACTERS: usize = 200;

pub struct Key<'a> {
    pub bytes: &'a [u8],
    /// `None` if it can be shown only as bytes.
    pub json: Option<&'a [u8]>,
    pub verdict: Verdict<'a>,
}

/// A key that outlives its record.
#[derive(Clone, Debug)]
pub enum ShownKey {
    Json(String),
    Base64(String),
}

impl<'a> Key<'a> {
    #[inline]
    pub fn read(
        detector: &'a Detector,
        style: Style,
        record: &Record<'a>,
        buffer: &'a mut Vec<u8>,
    ) -> Result<Option<Self>, RunError> {
        let Some(bytes) = record.key else { return Ok(None) };
        buffer.clear();
        let verdict = detector.judge_into_json(record.meta, bytes, style, buffer)?;
        let json = if is_decoded(&verdict) {
            Some(&buffer[..])
        } else if let Some(text) = as_text(bytes).filter(|_| verdict.reading.schema.is_none()) {
            buffer.clear();
            JsonSink::append(Value::Text(text), buffer);
            Some(&buffer[..])
        } else {
            None
        };
        Ok(Some(Self { bytes, json, verdict }))
    }

    pub fn is_decoded(&self) -> bool {
        is_decoded(&self.verdict)
    }

    /// Whether its JSON is a string of just its bytes.
    #[inline]
    pub fn is_its_text(&self) -> bool {
        let reading = &self.verdict.reading;
        let is_text = matches!(reading.plan, Ok(Plan::Text)) && reading.window == 0;
        (is_text || !self.is_decoded()) && self.prefix().is_none()
    }

    pub fn window(&self) -> Option<Window> {
        Window::read(self.verdict.reading.split_window().1).filter(|_| self.is_decoded())
    }

    /// Unless its first bytes may look like one by chance.
    pub fn prefix(&self) -> Option<Prefix<'a>> {
        let reading = &self.verdict.reading;
        let is_sure = reading.schema.is_some() || self.verdict.doubt_of_prefix().is_none();
        reading.prefix.filter(|_| is_sure)
    }

    /// A key is bad only if it has a schema.
    pub fn problem(&self, detector: &Detector, record: &Record<'_>) -> Option<BadRecord> {
        let Verdict { reading, fault, .. } = &self.verdict;
        let fault = fault.as_ref().filter(|_| reading.schema.is_some())?;
        Some(detector.explain(record, reading, fault).with_key(Some(self.shown())))
    }

    pub fn shown(&self) -> ShownKey {
        match self.json {
            Some(json) => ShownKey::Json(String::from_utf8_lossy(json).into_owned()),
            None => ShownKey::Base64(STANDARD.encode(self.bytes)),
        }
    }
}

/// A short key reads as Protobuf or Thrift by chance too often for a guess to be of use.
#[inline]
fn is_decoded(verdict: &Verdict<'_>) -> bool {
    verdict.fault.is_none() && !verdict.reading.plan.as_ref().is_ok_and(|plan| plan.is_guess())
}

impl ShownKey {
    /// For a report on a record's value, which no trouble with the key's registry should stop.
    #[cold]
    pub fn of(detector: &Detector, style: Style, record: &Record<'_>) -> Option<Self> {
        match Key::read(detector, style, record, &mut Vec::new()) {
            Ok(key) => key.map(|key| key.shown()),
            Err(_) => record.key.map(|bytes| Self::Base64(STANDARD.encode(bytes))),
        }
    }

    /// As a row has it.
    pub fn member(&self) -> (&'static str, Json) {
        match self {
            Self::Json(text) => {
                ("key", json::parse_keeping_last(text.as_bytes()).unwrap_or_default())
            }
            Self::Base64(text) => ("key_base64", text.as_str().into()),
        }
    }
}

impl Display for ShownKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Json(text) => abridged(text, SHOWN_CHARACTERS).fmt(f),
            Self::Base64(text) => write!(f, "{} in base64", abridged(text, SHOWN_CHARACTERS)),
        }
    }
}
