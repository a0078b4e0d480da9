//! One record read through two registries: as it is through the old, rewritten through the new.

use std::borrow::Cow;

use super::framer::Draft;
use super::reframer::{Conversion, Fate, Rewrite};
use crate::detect::{Detector, PrefixChoice, Query, Reading, RunError};
use crate::format::{Style, json};
use crate::records::Record;
use crate::wire::JsonSink;

/// For the key or for the value.
pub struct Replay<'j> {
    pub old: Detector,
    pub new: Detector,
    /// `None` where the IDs stay as they are.
    pub rewrite: Option<&'j Conversion>,
}

pub enum Replayed {
    /// It has no ID that the old registry knows.
    Foreign,
    /// The old registry has its ID, but that schema does not read it. Says why.
    Undecodable(String),
    Same,
    /// Says how.
    Different(String),
}

/// What a registry makes of one side of a record.
enum Read {
    Json(Vec<u8>),
    NoSchema(&'static str),
    Fault(String),
}

impl Replay<'_> {
    pub fn record(&self, record: &Record<'_>) -> Result<Replayed, RunError> {
        let before = match read(&self.old, record, self.old.choices.prefix)? {
            Read::Json(before) => before,
            Read::NoSchema(_) => return Ok(Replayed::Foreign),
            Read::Fault(why) => return Ok(Replayed::Undecodable(why)),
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
        let unread =
            |why: &str| Replayed::Different(format!("it cannot be read through the target: {why}"));
        Ok(match read(&self.new, &draft.over(record), self.new_prefix(&draft))? {
            Read::Json(after) if is_same(&after) => Replayed::Same,
            Read::Json(_) => {
                Replayed::Different("it reads as another value through the target".to_owned())
            }
            Read::NoSchema(why) => unread(why),
            Read::Fault(why) => unread(&why),
        })
    }

    /// A prefix that the user had to name on the old side is as doubtful on the new.
    fn new_prefix(&self, draft: &Draft) -> PrefixChoice {
        let old_id = draft.old_ids[self.old.choices.part as usize];
        match (self.rewrite, self.old.choices.prefix.kind().zip(old_id)) {
            (Some(Conversion::Rewrite(Rewrite { map, to, .. })), Some((named, id))) => {
                let mapped = map.as_ref().and_then(|map| map.get(id)?.kind);
                PrefixChoice::Only(to.or(mapped).unwrap_or(named))
            }
            _ => self.new.choices.prefix,
        }
    }
}

fn read(detector: &Detector, record: &Record<'_>, prefix: PrefixChoice) -> Result<Read, RunError> {
    let Some(payload) = detector.payload(record) else {
        return Ok(Read::NoSchema("it is null"));
    };
    let mut out = Vec::new();
    let query = Query { prefix, ..detector.query(record.meta, payload) };
    let verdict = query.judge(|reading: &Reading<'_>| {
        out.clear();
        reading.read(Style::Plain, &mut JsonSink::new(&mut out))
    })?;
    Ok(match (verdict.reading.entry, verdict.fault) {
        (None, _) => Read::NoSchema("its schema ID is not there"),
        (_, Some(fault)) => Read::Fault(fault.to_string()),
        (_, None) => Read::Json(out),
    })
}
