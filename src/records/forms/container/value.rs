//! A container as the value of one record, as producers write it that have no registry.

use std::cell::RefCell;
use std::rc::Rc;

use clap::ValueEnum as _;

use super::codec::Codec;
use super::layout::{self, Embedded, Header, MAGIC};
use crate::format::{Source, Style};
use crate::records::frame::FrameSink;
use crate::wire::{Cursor, Fault, Limit, Shape, Sink, Skim, Span, Step};

thread_local! {
    /// Records of one topic mostly bring the same schema.
    static LAST_SCHEMA: RefCell<Option<Rc<Embedded>>> = const { RefCell::new(None) };
}

pub struct ContainerValue<'a>(pub Cursor<'a>);

impl ContainerValue<'_> {
    #[inline]
    pub fn opens(payload: &[u8]) -> bool {
        payload.starts_with(MAGIC)
    }

    /// Reads its rows as one list.
    pub fn read<S: Sink>(self, style: Style, sink: &mut S) -> Result<(), Fault> {
        let Self(mut cursor) = self;
        let header = layout::header(&mut cursor, &mut Skim)?;
        let (embedded, codec) = settings(&header, cursor.offset())?;
        let (mut rows, mut size) = (0, 0);
        sink.begin(Shape::List);
        while !cursor.is_at_end() {
            let (count, data) = layout::block_start(&mut cursor, &mut Skim)?;
            let content = codec.inflate(cursor.bytes(data), data)?;
            size += content.len() as u64;
            let over = |over| Fault::over_limit(data, over);
            Limit::InflatedSize.check(size).map_err(over)?;
            let empty_rows = count.saturating_add(rows as u64).saturating_sub(size);
            Limit::EmptyItems.check(empty_rows).map_err(over)?;
            let mut block = Cursor::new(&content);
            let within = |fault: Fault| Fault::new(data, fault.kind(), fault.message());
            for _ in 0..count {
                sink.enter(Step::Index(rows));
                embedded.read(style, &mut block, sink).map_err(within)?;
                sink.leave();
                rows += 1;
            }
            block.finish().map_err(within)?;
            layout::sync(&mut cursor, &mut Skim, Some(&header.sync))?;
        }
        sink.end(Shape::List);
        Ok(())
    }

    /// Reads it with its framing.
    pub fn annotate(self, sink: &mut impl FrameSink) -> Result<(), Fault> {
        let Self(mut cursor) = self;
        let header = layout::header(&mut cursor, sink)?;
        let (embedded, codec) = settings(&header, cursor.offset())?;
        while !cursor.is_at_end() {
            let block = layout::block_start(&mut cursor, sink)?;
            layout::block_content(&cursor, block, (&embedded, codec), sink)?;
            layout::sync(&mut cursor, sink, Some(&header.sync))?;
        }
        Ok(())
    }
}

/// The schema and the codec of a header that ends at `end`.
fn settings(header: &Header<'_>, end: usize) -> Result<(Rc<Embedded>, Codec), Fault> {
    let name = String::from_utf8_lossy(header.codec);
    let unknown = |_| Fault::invalid(Span::at(end), format_args!("Avro has no codec {name:?}"));
    let codec = Codec::from_str(&name, true).map_err(unknown)?;
    LAST_SCHEMA.with_borrow_mut(|last| {
        let embedded = match last.take().filter(|last| last.text.as_bytes() == header.schema) {
            Some(same) => same,
            None => Embedded::compile(&Source::new("the container's schema", header.schema))
                .map_err(|why| Fault::invalid(Span::at(end), why))?
                .into(),
        };
        Ok((last.insert(embedded).clone(), codec))
    })
}
