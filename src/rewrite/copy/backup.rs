//! A copy into a file, which appears whole or not at all.

use super::checkpoint::Checkpoints;
use super::error::{CopyError, Result};
use super::job::CopyJob;
use super::side::RecordsFile;
use crate::records::{Codec, Form, Output, OutputOptions, Ranges, Reach};
use crate::rewrite::framer::Draft;
use crate::rewrite::triage::{Step, Triage};

/// Writes what the file holds, which the source may no longer have, and then what is `left`.
/// Returns how many records are new.
pub fn write(
    job: &CopyJob,
    file: &RecordsFile,
    left: &Ranges,
    checkpoints: &mut Checkpoints,
    triage: &mut Triage,
) -> Result<u64> {
    if file.path.exists() && left.values().all(|range| range.is_empty()) {
        return Ok(0);
    }
    let (path, codec) = (Some(file.path.clone()), Codec::default());
    let mut out = Output::create(OutputOptions { path, form: Form::Records, schema: None, codec })?;
    if !file.partitions.is_empty() {
        let mut old = file.open()?;
        while let Some(batch) = old.next_batch()? {
            for record in batch.iter() {
                out.write(&record?)?;
            }
        }
    }
    let (mut draft, mut written) = (Draft::default(), 0);
    let feed = job.source.read(left.clone(), Reach::End)?.watched_by((job.watch)("copying"));
    feed.drain(|item| {
        let (at, _, record) = match item {
            Ok(found) => found,
            Err(damage) if triage.damage(damage)? == Step::Stop => return Err(CopyError::Stopped),
            Err(_) => return Ok(()),
        };
        let edit = job.editor.edit(record, &mut draft)?;
        if triage.record(record, edit.fate)? == Step::Stop {
            return Err(CopyError::Stopped);
        }
        if edit.is_kept {
            out.write(&draft.over(record))?;
            written += 1;
            checkpoints.get_mut(at).into_iter().for_each(|it| it.written.end += 1);
        }
        Ok(())
    })?;
    triage.settle()?;
    out.finish()?;
    for (at, left) in left {
        let mark = checkpoints.get_mut(at).and_then(|it| it.marks.get_mut(&at.number));
        mark.into_iter().for_each(|mark| mark.next = left.end);
    }
    Ok(written)
}
