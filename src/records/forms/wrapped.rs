//! One payload over several lines, as `base64` and `xxd -p` write it unless told otherwise.
//!
//! Such lines could also be a record each, so they are joined only on evidence: some do not read
//! alone, and together they do.

use std::fmt::Display;
use std::sync::Arc;

use super::lines::{BOM, Lines};
use crate::records::batch::Batch;
use crate::records::stream::{Ahead, Cut, Framing};
use crate::system::diagnostics::warn_once;

/// Whether some bytes are one whole payload without a fault.
pub type IsSound = Arc<dyn Fn(&[u8]) -> bool + Send + Sync>;

pub type Decode<E> = fn(&[u8], &mut Vec<u8>) -> Result<(), E>;

/// Lines that run on for longer are a dump of records of one size.
const LONGEST_TEXT: usize = 8 << 20;

pub struct Wrapped<E> {
    lines: Lines<E>,
    decode: Decode<E>,
    /// Those at which the usual tools wrap.
    widths: &'static [usize],
    /// Dropped if the input starts with anything but a wrapped payload.
    is_sound: Option<IsSound>,
    has_joined: bool,
}

/// Full lines, and the shorter one that ends them.
struct Run<'a> {
    lines: Vec<&'a [u8]>,
    /// Where the last of them ends.
    end: usize,
    /// More lines of it may yet come.
    is_open: bool,
}

enum Judgement<'a> {
    Joins(Run<'a>, Vec<u8>),
    Waits,
    Apart,
}

impl<E> Wrapped<E> {
    pub const fn new(
        lines: Lines<E>,
        decode: Decode<E>,
        widths: &'static [usize],
        is_sound: Option<IsSound>,
    ) -> Self {
        Self { lines, decode, widths, is_sound, has_joined: false }
    }

    fn run<'a>(&self, ahead: &Ahead<'a>) -> Run<'a> {
        let mut run = Run { lines: Vec::new(), end: 0, is_open: !ahead.is_all };
        while run.end < ahead.bytes.len() {
            let rest = &ahead.bytes[run.end..];
            let whole = match memchr::memchr2(b'\n', b'\r', rest) {
                Some(at) if rest[at..].starts_with(b"\r\n") => &rest[..at + 2],
                Some(at) if rest[at..] != *b"\r" => &rest[..=at],
                _ if ahead.is_all => rest,
                _ => return run,
            };
            let line = whole.strip_prefix(BOM).unwrap_or(whole).trim_ascii_end();
            let width = run.lines.first().map_or(line.len(), |first| first.len());
            if !self.widths.contains(&width) || !(1..=width).contains(&line.len()) {
                return Run { is_open: false, ..run };
            }
            run.lines.push(line);
            run.end += whole.len();
            if line.len() < width || line.ends_with(b"=") {
                return Run { is_open: false, ..run };
            }
        }
        run
    }

    fn judge<'a>(&self, is_sound: &IsSound, ahead: &Ahead<'a>) -> Judgement<'a> {
        let read = |text: &[u8]| {
            let mut payload = Vec::new();
            ((self.decode)(text, &mut payload).is_ok() && is_sound(&payload)).then_some(payload)
        };
        let reads = |text: &[u8]| read(text).is_some();
        let run = self.run(ahead);
        if run.is_open {
            // A sound record from a pipe must not wait for the next.
            let may_join = run.lines.first().is_none_or(|first| !reads(first));
            let waits = may_join && ahead.bytes.len() < LONGEST_TEXT;
            return if waits { Judgement::Waits } else { Judgement::Apart };
        }
        let [first, .., last] = run.lines[..] else { return Judgement::Apart };
        if run.lines.iter().all(|line| reads(line)) {
            return Judgement::Apart;
        }
        let width = first.len();
        if let Some(payload) = read(&run.lines.concat()) {
            warn_once!("lines that are wrapped at {width} columns were joined into one payload");
            return Judgement::Joins(run, payload);
        }
        if last.len() < width && !reads(first) {
            warn_once!(
                "each line is read as a record, although the first ones look like one payload \
                 wrapped at {width} columns; if so, join them with tr -d '\\r\\n'"
            );
        }
        Judgement::Apart
    }
}

impl<E: Display + 'static> Framing for Wrapped<E> {
    #[inline]
    fn cut_one(&mut self, ahead: Ahead<'_>, batch: &mut Batch) -> Cut {
        let is_blank = ahead.bytes[0].is_ascii_whitespace();
        match self.is_sound.as_ref().filter(|_| !is_blank).map(|it| self.judge(it, &ahead)) {
            Some(Judgement::Joins(run, payload)) => {
                self.has_joined = true;
                self.lines.push_joined(&payload, run.lines.len(), batch);
                return Cut::Took(run.end);
            }
            Some(Judgement::Waits) => return Cut::Needs(ahead.bytes.len() + 1),
            Some(Judgement::Apart) if !self.has_joined => self.is_sound = None,
            Some(Judgement::Apart) | None => {}
        }
        self.lines.cut_one(ahead, batch)
    }

    fn seal(&mut self, batch: &mut Batch) {
        self.lines.seal(batch);
    }
}
