//! Reading a container, and finding the next block behind a damaged one.

use std::borrow::Cow;
use std::sync::Arc;

use clap::ValueEnum as _;

use super::codec::Codec;
use super::layout::{self, Embedded, SyncMarker};
use crate::format::{DraftId, Drafts, Format, Source, Style};
use crate::records::batch::{Batch, FULL_BYTES, FULL_RECORDS, Piece};
use crate::records::error::InputError;
use crate::records::frame::{Payload, Traced};
use crate::records::record::Spot;
use crate::records::stream::{Ahead, Cut, Framing, Stream};
use crate::wire::{Cursor, Fault, JsonSink, Limit, Skim, Span, Trace, count};

/// A block with more records is spread over several batches.
const LARGE_BLOCK: u64 = 16 * FULL_RECORDS as u64;

pub struct Container {
    /// A bad header is damage, not an error, so that `annotate` can show it.
    header: Result<(usize, Arc<Settings>), Fault>,
    /// The large block ahead, as far as it is not yet in a batch.
    large: Option<OpenBlock<'static>>,
    /// The records that the blocks in the current batch claim.
    claimed: u64,
}

struct Settings {
    embedded: Arc<Embedded>,
    codec: Codec,
    sync: SyncMarker,
}

/// What lies where a block should.
enum Found {
    Block {
        size: usize,
        records: u64,
    },
    /// Bytes up to the end of the next sync marker, if there is one.
    Damaged {
        size: Option<usize>,
        fault: Fault,
    },
    Needs(usize),
}

/// A block's records, decompressed.
struct OpenBlock<'a> {
    bytes: Cow<'a, [u8]>,
    /// Where they lie among the bytes that the batch has read, if they need no copying.
    in_batch: Option<usize>,
    position: usize,
    records: u64,
}

impl Container {
    /// Reads the header, but leaves it in the stream.
    pub fn open(stream: &mut Stream) -> Result<Self, InputError> {
        let (name, mut needed) = (stream.name.clone(), 1);
        let header = loop {
            let ahead = stream.peek(needed)?;
            let mut cursor = Cursor::new(ahead.bytes);
            match layout::header(&mut cursor, &mut Skim) {
                Ok(header) => break Ok((cursor.offset(), Settings::of(&header, &name)?.into())),
                Err(fault) => match ahead.retry_after(fault) {
                    Ok(size) => needed = size,
                    Err(fault) => break Err(fault),
                },
            }
        };
        Ok(Self { header, large: None, claimed: 0 })
    }

    pub fn embedded(&self) -> Option<Arc<Embedded>> {
        self.header.as_ref().ok().map(|(_, settings)| settings.embedded.clone())
    }
}

const BAD_HEADER: &str = "If it is not an Avro container, name its form with --read.";

impl Framing for Container {
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        let settings = match &self.header {
            Err(fault) => return ahead.give_up(format_args!("{fault}\n{BAD_HEADER}"), batch),
            Ok((size, _)) if ahead.offset == 0 => return Cut::Took(*size),
            Ok((_, settings)) => settings,
        };
        match settings.find(&ahead) {
            Found::Needs(size) => Cut::Needs(size),
            Found::Damaged { size: None, fault } => {
                let cause = format_args!("in the last block, {fault}\nThe file may be cut short.");
                ahead.give_up(cause, batch)
            }
            Found::Damaged { size: Some(size), fault } => {
                let cause =
                    format_args!("in this block, {fault}\nReading continues with the next block.");
                batch.push_damage(ahead.spot(), cause, &ahead.bytes[..size]);
                Cut::Took(size)
            }
            Found::Block { size, records: records @ ..=LARGE_BLOCK } => {
                let first = batch.next_number;
                batch.push(ahead.spot(), ahead.piece(0, size));
                batch.next_number = first.saturating_add(records);
                self.claimed += records;
                // What compressed data holds is not known yet, and may be far larger.
                batch.is_closed =
                    settings.codec != Codec::Null || self.claimed >= FULL_RECORDS as u64;
                Cut::Took(size)
            }
            Found::Block { size, .. } => {
                let open = || {
                    let content = settings.open(&ahead.bytes[..size], None, ahead.spot(), batch)?;
                    Some(OpenBlock { bytes: content.bytes.into_owned().into(), ..content })
                };
                let is_full = |batch: &Batch, size| batch.is_full() || size >= FULL_BYTES;
                self.large = self.large.take().or_else(open).and_then(|mut content| {
                    let is_done = content.split(settings, is_full, ahead.spot(), batch, None);
                    (!is_done).then_some(content)
                });
                Cut::Took(if self.large.is_some() { 0 } else { size })
            }
        }
    }

    fn cut_nothing(&mut self, batch: &mut Batch) {
        batch.push_damage(Spot::Whole, format_args!("the input is empty\n{BAD_HEADER}"), &[]);
    }

    fn seal(&mut self, batch: &mut Batch) {
        self.claimed = 0;
        let Ok((_, settings)) = self.header.clone() else { return };
        batch.container_schema = Some(settings.embedded.schema.clone());
        batch.unpack = Some(Box::new(move |batch| {
            let mut drafts = batch.drafts.take();
            batch.expand(|batch, spot, at, block| {
                if let Some(mut content) = settings.open(block, Some(at), spot, batch) {
                    content.split(&settings, |_, _| false, spot, batch, drafts.as_mut());
                }
            });
            batch.drafts = drafts;
        }));
    }

    fn trace_one(&mut self, ahead: Ahead<'_>, _: &mut Payload<'_>) -> Traced {
        let header = |bytes| {
            Trace::of(bytes, |sink| layout::header(&mut Cursor::new(bytes), sink).map(drop))
        };
        let settings = match &self.header {
            Err(_) => return Traced::Last(header(ahead.bytes)),
            Ok((size, _)) if ahead.offset == 0 => {
                return Traced::Frame { trace: header(&ahead.bytes[..*size]), records: 0 };
            }
            Ok((_, settings)) => settings,
        };
        let (size, records) = match settings.find(&ahead) {
            Found::Needs(size) => return Traced::Needs(size),
            Found::Damaged { size: None, .. } => return Traced::Last(settings.trace(ahead.bytes)),
            Found::Damaged { size: Some(size), .. } => (size, 1),
            Found::Block { size, records } => (size, records),
        };
        Traced::Frame { trace: settings.trace(&ahead.bytes[..size]), records }
    }
}

impl Settings {
    fn of(header: &layout::Header<'_>, input: &str) -> Result<Self, InputError> {
        let name = String::from_utf8_lossy(header.codec);
        let codec = Codec::from_str(&name, true)
            .map_err(|_| InputError::Codec { input: input.to_owned(), codec: name.into() })?;
        let source = Source::new(format!("the schema in {input}"), header.schema);
        Ok(Self { embedded: Embedded::compile(&source)?.into(), codec, sync: header.sync })
    }

    fn find(&self, ahead: &Ahead<'_>) -> Found {
        let mut cursor = Cursor::new(ahead.bytes);
        let block = layout::block_start(&mut cursor, &mut Skim).and_then(|(records, _)| {
            layout::sync(&mut cursor, &mut Skim, Some(&self.sync))?;
            Ok(Found::Block { size: cursor.offset(), records })
        });
        block.unwrap_or_else(|fault| match ahead.retry_after(fault) {
            Ok(size) => Found::Needs(size),
            Err(fault) => {
                let marker = memchr::memmem::find(ahead.bytes, &self.sync);
                let more = ahead.enough_to_retry(1);
                if marker.is_none() && !ahead.is_all && more <= Limit::RecordSize.max() {
                    return Found::Needs(more as usize);
                }
                Found::Damaged { size: marker.map(|at| at + self.sync.len()), fault }
            }
        })
    }

    /// Decompresses a block, or reports it as damage.
    fn open<'a>(
        &self,
        block: &'a [u8],
        in_batch: Option<usize>,
        spot: Spot,
        batch: &mut Batch,
    ) -> Option<OpenBlock<'a>> {
        let mut cursor = Cursor::new(block);
        let (records, data) = layout::block_start(&mut cursor, &mut Skim).ok()?;
        match self.codec.inflate(cursor.bytes(data), data) {
            Ok(bytes) => {
                let in_batch =
                    in_batch.filter(|_| self.codec == Codec::Null).map(|at| at + data.start);
                Some(OpenBlock { bytes, in_batch, position: 0, records })
            }
            Err(fault) => {
                let (records, why) = (count(records, "record"), fault.message());
                batch.push_damage(spot, format_args!("a block of {records} is lost: {why}"), block);
                None
            }
        }
    }

    /// Leaves the cursor behind a record. One that has no JSON, such as for bad text, may yet end.
    #[inline]
    fn pass_record(
        &self,
        block: &mut Cursor<'_>,
        drafts: Option<&mut Drafts>,
    ) -> Result<Option<DraftId>, Fault> {
        let mut behind = block.clone();
        let read =
            |sink: &mut JsonSink| self.embedded.read(Style::Plain, &mut behind, sink).is_ok();
        let draft = drafts.and_then(|drafts| drafts.make(Format::Avro, block.rest(), read));
        match draft {
            Some(_) => *block = behind,
            None => self.embedded.read(Style::Plain, block, &mut Skim)?,
        }
        Ok(draft)
    }

    fn trace(&self, block: &[u8]) -> Trace {
        Trace::of(block, |sink| {
            let mut cursor = Cursor::new(block);
            let start = layout::block_start(&mut cursor, sink)?;
            layout::block_content(&cursor, start, (&self.embedded, self.codec), sink)?;
            layout::sync(&mut cursor, sink, Some(&self.sync)).map(drop)
        })
    }
}

impl OpenBlock<'_> {
    /// Moves records into `batch` until it `is_full` with so many bytes of them. True once the
    /// block is done with.
    fn split(
        &mut self,
        settings: &Settings,
        is_full: impl Fn(&Batch, usize) -> bool,
        spot: Spot,
        batch: &mut Batch,
        mut drafts: Option<&mut Drafts>,
    ) -> bool {
        let (first, mut cursor) = (self.position, Cursor::at(&self.bytes, self.position));
        // Any copying is done together at the end; `start` is where the next record will lie.
        let (piece, mut start): (fn(Span) -> Piece, _) = match self.in_batch {
            Some(at) => (Piece::Read, at + first),
            None => (Piece::Made, batch.made.len()),
        };
        let is_done = loop {
            if self.records == 0 {
                break cursor.finish().map(|()| true);
            } else if is_full(batch, start) {
                break Ok(false);
            }
            let draft = match settings.pass_record(&mut cursor, drafts.as_deref_mut()) {
                Ok(draft) => draft,
                Err(fault) => break Err(fault),
            };
            let span = cursor.since(self.position);
            if span.is_empty()
                && let Err(over) = Limit::EmptyItems.check(self.records)
            {
                break Err(Fault::over_limit(Span::at(span.end), over));
            }
            batch.push_drafted(spot, piece(Span::new(start, start + span.len())), draft);
            start += span.len();
            (self.position, self.records) = (span.end, self.records - 1);
        };
        if self.in_batch.is_none() {
            batch.made.extend_from_slice(&self.bytes[first..self.position]);
        }
        is_done.unwrap_or_else(|fault| {
            let (why, lost) = (fault.message(), count(self.records, "record"));
            let cause = match self.records {
                0 => format!("the block has more data than its record count says: {why}"),
                _ => format!(
                    "{why}\nThe rest of the block is lost: {lost}. `wirelens annotate` shows it."
                ),
            };
            batch.push_damage(spot, cause, &self.bytes[self.position..]);
            true
        })
    }
}
