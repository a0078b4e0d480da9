//! Framing that `annotate` shows: container headers and blocks, and Pulsar frames.

use std::ops::Range;
use std::sync::Arc;

use super::record::Meta;
use crate::wire::{
    Annotator, Coding, Cursor, Fault, Name, Role, Sink, Skim, Span, Step, Trace, Trail,
};

/// One stretch of an input. An input's frames cover each of its bytes once.
pub struct Frame {
    pub input: Arc<str>,
    /// Where the trace's first byte lies in the input.
    pub offset: u64,
    /// The numbers of the records in it.
    pub records: Range<u64>,
    pub trace: Trace,
}

/// Annotates one Pulsar message's payload, which is the cursor's window.
pub type Payload<'f> = dyn FnMut(&Meta, &mut Cursor<'_>, &mut Annotator) -> Result<(), Fault> + 'f;

/// What a form made of the bytes ahead, when asked to show them.
pub enum Traced {
    Frame {
        trace: Trace,
        records: u64,
    },
    /// Behind this trace, which ends in a fault, no frame can be found.
    Last(Trace),
    /// It cannot go on until at least this many bytes are there.
    Needs(usize),
}

impl Traced {
    pub fn unread(bytes: &[u8]) -> Self {
        Self::Last(Trace::of(bytes, |sink| {
            let span = Span::new(0, bytes.len());
            sink.token(span, Role::Unread, Coding::Bytes, format_args!("not read"));
            Ok(())
        }))
    }
}

/// A sink for framing, so that one parser serves both to split and to annotate.
pub trait FrameSink: Sink {
    /// Reads the `content` of compressed bytes. Only a sink that describes bytes reports those.
    fn inflated(
        &mut self,
        _span: Span,
        _codec: &str,
        content: &[u8],
        read: impl FnOnce(&mut Cursor<'_>, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        read(&mut Cursor::new(content), self)
    }

    fn enter_named(&mut self, name: &str) {
        if Self::ANNOTATES {
            self.enter(Step::Field(&Name::new(name)));
        }
    }
}

impl FrameSink for Skim {}

impl FrameSink for Trail<'_> {}

impl FrameSink for Annotator {
    /// A fault in the content stays in the content's own trace.
    fn inflated(
        &mut self,
        span: Span,
        codec: &str,
        content: &[u8],
        read: impl FnOnce(&mut Cursor<'_>, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let content = Trace::of(content, |sink| read(&mut Cursor::new(content), sink));
        self.compressed(span, codec, content);
        Ok(())
    }
}
