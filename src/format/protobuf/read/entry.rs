//! Which passes a payload takes, for each kind of sink.

use std::cell::{Cell, RefCell};
use std::fmt::Arguments;

use super::reader::{Reader, Scratch, Stop};
use super::scalar::accepts;
use super::scan::{Raw, Scanner};
use super::walk::Walker;
use crate::format::protobuf::model::Message;
use crate::format::protobuf::schema::Schema;
use crate::format::{Style, TypeId};
use crate::wire::{Check, Cursor, Fault, Mark, Sink, Span, Step, on_trial};

thread_local! {
    /// So that a record allocates nothing.
    static ROOM: RefCell<(Vec<Raw>, Scratch)> = RefCell::default();
    /// How many of the next records go straight to replaying.
    static WARY: Cell<u32> = const { Cell::new(0) };
}

/// A writer that puts fields out of order does so in most records, and each would be read twice.
const WARY_RECORDS: u32 = 16;

/// Reads a message, which takes the rest of the window.
pub fn read<S: Sink>(
    schema: &Schema,
    root: TypeId,
    style: Style,
    cursor: &mut Cursor<'_>,
    sink: &mut S,
) -> Result<(), Fault> {
    check_size(cursor)?;
    let payload = Payload { schema, root, style, cursor };
    if S::ANNOTATES {
        payload.annotate(sink)?;
    } else if let wary @ 1.. = WARY.get() {
        WARY.set(wary - 1);
        payload.replay(sink)?;
    } else {
        let checkpoint = sink.checkpoint();
        if payload.value(true, sink).is_err() {
            // Once for the whole record: trying again at each level would take exponential time.
            sink.rewind(checkpoint);
            payload.replay(sink)?;
            WARY.set(WARY_RECORDS);
        }
    }
    cursor.take_rest();
    Ok(())
}

/// Checks a message that is likely bad, which streaming would only find to be so.
pub fn check_suspect(
    schema: &Schema,
    root: TypeId,
    style: Style,
    cursor: &Cursor<'_>,
) -> Result<(), Fault> {
    check_size(cursor)?;
    Payload { schema, root, style, cursor }.replay(&mut Check)
}

/// Reads the rest of the window as a message that no schema describes.
pub fn guess<S: Sink>(cursor: &mut Cursor<'_>, sink: &mut S) -> Result<(), Fault> {
    check_size(cursor)?;
    let mut scan = Scanner::new(cursor.clone(), Vec::new());
    if S::ANNOTATES {
        scan.show_fields(None, sink)?;
    } else {
        scan.guess_object(cursor.ahead(), sink)?;
    }
    cursor.take_rest();
    Ok(())
}

/// Whether `body` is whole fields, each as `message` declares it. None is looked into.
pub fn declares_all(message: &Message, body: Cursor<'_>) -> bool {
    let mut scan = Scanner::new(body, Vec::new());
    on_trial(|| {
        loop {
            match scan.next() {
                Ok(Some(raw))
                    if message.field(raw.number()).is_some_and(|it| accepts(it, raw.tag)) => {}
                end => break matches!(end, Ok(None)),
            }
        }
    })
}

#[inline]
fn check_size(cursor: &Cursor<'_>) -> Result<(), Fault> {
    let too_long = |_| Fault::invalid(Span::at(cursor.offset()), "no message is as long as 2 GiB");
    i32::try_from(cursor.ahead().end).map(drop).map_err(too_long)
}

#[derive(Clone, Copy)]
pub struct Payload<'a> {
    pub schema: &'a Schema,
    pub root: TypeId,
    pub style: Style,
    pub cursor: &'a Cursor<'a>,
}

impl Payload<'_> {
    pub fn value<S: Sink>(self, streams: bool, sink: &mut S) -> Result<(), Stop> {
        ROOM.with_borrow_mut(|(index, scratch)| {
            index.clear();
            scratch.entries.clear();
            let mut scan = Scanner::new(self.cursor.clone(), std::mem::take(index));
            let Self { schema, style, .. } = self;
            let mut reader = Reader { schema, style, streams, scan: &mut scan, scratch, sink };
            let outcome = reader.message(self.root, self.cursor.ahead());
            *index = scan.index;
            outcome
        })
    }

    pub fn replay<S: Sink>(self, sink: &mut S) -> Result<(), Fault> {
        self.value(false, sink).map_err(|stop| match stop {
            Stop::Fault(fault) => fault,
            Stop::Unsettled => Fault::invalid(self.cursor.ahead(), "its fields are out of order"),
        })
    }

    /// Walks the bytes, and then lets the reader of values comment on them. So the two cannot
    /// disagree on what is overridden or missing.
    fn annotate<S: Sink>(self, sink: &mut S) -> Result<(), Fault> {
        let mut scan = Scanner::new(self.cursor.clone(), Vec::new());
        Walker { schema: self.schema, scan: &mut scan, sink }.message(self.root, None)?;
        let plain = Self { style: Style::Plain, ..self };
        plain
            .replay(&mut Relay { sink, carries: Carries::Marks })
            .or_else(|_| plain.replay(&mut Relay { sink, carries: Carries::Path }))
    }
}

#[derive(PartialEq, Eq)]
enum Carries {
    Marks,
    /// The steps, which lead to the fault.
    Path,
}

/// Passes on part of what the reader of values finds, to a sink that has all the bytes already.
struct Relay<'s, S> {
    sink: &'s mut S,
    carries: Carries,
}

impl<S: Sink> Sink for Relay<'_, S> {
    const FORGIVES: bool = S::FORGIVES;

    fn enter(&mut self, step: Step<'_>) {
        if self.carries == Carries::Path {
            self.sink.enter(step);
        }
    }

    fn leave(&mut self) {
        if self.carries == Carries::Path {
            self.sink.leave();
        }
    }

    fn mark(&mut self, offset: usize, mark: Mark, text: Arguments<'_>) {
        if self.carries == Carries::Marks {
            self.sink.mark(offset, mark, text);
        }
    }
}
