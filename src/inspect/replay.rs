//! One record read through two registries: as it is through the old, rewritten through the new.

use std::borrow::Cow;

use super::error::InspectError;
use super::framer::Draft;
use super::reader::Reader;
use super::reading::Reading;
use super::reframer::{Fate, Job};
use crate::format::{Style, json};
use crate::records::Record;
use crate::wire::JsonSink;

/// For the key or for the value.
pub struct Replay<'j> {
    pub old: Reader,
    pub new: Reader,
    /// `None` where the IDs stay as they are.
    pub rewrite: Option<&'j Job>,
}

pub enum Replayed {
    /// No schema of the old registry reads it.
    Foreign,
    Same,
    /// Says how.
    Different(String),
}

impl Replay<'_> {
    pub fn record(&self, record: &Record<'_>) -> Result<Replayed, InspectError> {
        let Ok(before) = read(&self.old, record)? else {
            return Ok(Replayed::Foreign);
        };
        let mut draft = Draft::default();
        if let Some(job) = self.rewrite
            && let Fate::Unmapped(why) | Fate::Unframed(why) =
                job.apply(&[Cow::Borrowed(&self.old)], record, &mut draft)?
        {
            return Ok(Replayed::Different(why));
        }
        let is_same = |after: &[u8]| {
            let value = json::parse(after).ok();
            after == before || (value.is_some() && value == json::parse(&before).ok())
        };
        Ok(match read(&self.new, &draft.over(record))? {
            Ok(after) if is_same(&after) => Replayed::Same,
            Ok(_) => Replayed::Different("it reads as another value through the target".to_owned()),
            Err(why) => Replayed::Different(format!("it cannot be read through the target: {why}")),
        })
    }
}

/// The JSON of the reader's side, by a schema from its registry, or else why there is none.
fn read(reader: &Reader, record: &Record<'_>) -> Result<Result<Vec<u8>, String>, InspectError> {
    let Some(payload) = reader.payload(record) else {
        return Ok(Err("it is null".to_owned()));
    };
    let mut out = Vec::new();
    let found = reader.find(record.meta, payload, |reading: &Reading<'_>| {
        out.clear();
        reading.read(Style::Plain, &mut JsonSink(&mut out))
    })?;
    Ok(match (found.reading.entry, found.fault) {
        (None, _) => Err("its schema ID is not there".to_owned()),
        (_, Some(fault)) => Err(fault.to_string()),
        (_, None) => Ok(out),
    })
}
