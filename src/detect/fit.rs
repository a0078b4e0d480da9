//! How well one plan explains some bytes. Protobuf and Thrift read almost anything as unknown
//! fields, so that a plan reads at all says little.

use std::fmt::Arguments;

use super::text::as_text;
use crate::format::{Plan, Style};
use crate::wire::{Coding, Cursor, Fault, Mark, Sink, Span, Step, Value, is_replaced, varint};

#[derive(Clone, Debug, Default)]
pub struct Fit {
    pub fault: Option<Fault>,
    /// Fields that the schema declares, the one with the fault too.
    pub declared: u32,
    /// Fields that it does not, without those inside them.
    pub unknown: u32,
    /// Fields that a later one replaces, which no serializer writes.
    pub overridden: u32,
    /// How much the unknown fields' numbers look like ones that people choose.
    pub plausibility: i64,
    /// Whether one of those numbers is out of all usual range.
    pub has_wild_number: bool,
    /// Whether a varint holds the replacement character.
    pub has_replaced_number: bool,
    /// Values that read, but that the schema's own writer would not write: a number too wide for
    /// its type or padded with zeros, or one that its enum lacks.
    pub odd_values: u32,
    /// The bytes that read as the text and numbers that people have, less those that do not.
    pub naturalness: i64,
}

impl Fit {
    pub fn of(plan: Plan<'_>, mut body: Cursor<'_>) -> Self {
        let mut tally = Tally { fit: Self::default(), bytes: body.clone(), unknown_depth: 0 };
        let fault = plan.read(Style::Plain, &mut body, &mut tally).err();
        Self { fault, ..tally.fit }
    }

    /// Ranks schemas that all read the same bytes: greater is likelier.
    pub fn score(&self) -> i64 {
        i64::from(self.declared) - i64::from(self.unknown) - i64::from(self.overridden)
    }

    /// Whether it reads as what `plan`'s own writer would write.
    pub const fn is_clean(&self, plan: Plan<'_>) -> bool {
        let has_strangers = if plan.is_guess() { self.has_wild_number } else { self.unknown > 0 };
        self.fault.is_none() && !has_strangers
    }

    /// Whether it has fields, and the schema knows none.
    pub const fn is_foreign(&self) -> bool {
        self.declared == 0 && self.unknown > 0
    }
}

struct Tally<'a> {
    fit: Fit,
    bytes: Cursor<'a>,
    /// How far inside an unknown field the reader is.
    unknown_depth: u32,
}

impl Sink for Tally<'_> {
    /// So that fields come in wire order, those before a fault too.
    const ANNOTATES: bool = true;

    fn enter(&mut self, step: Step<'_>) {
        match step {
            _ if self.unknown_depth > 0 => self.unknown_depth += 1,
            Step::Field(_) => self.fit.declared += 1,
            Step::Number(number) => {
                // Thrift's implicit IDs count down from -1.
                let (plausibility, is_wild) = match number {
                    1..16 => (2, false),
                    16..128 => (0, false),
                    -200..2048 => (-1, false),
                    _ => (-3, true),
                };
                self.fit.unknown += 1;
                self.fit.plausibility += plausibility;
                self.fit.has_wild_number |= is_wild;
                self.unknown_depth = 1;
            }
            Step::Key(_) | Step::Index(_) => {}
        }
    }

    fn leave(&mut self) {
        self.unknown_depth = self.unknown_depth.saturating_sub(1);
    }

    fn value(&mut self, span: Span, coding: Coding, value: Value<'_>) {
        if matches!(coding, Coding::Varint | Coding::Zigzag) {
            let bytes = self.bytes.bytes(span);
            self.fit.has_replaced_number |= is_replaced(bytes);
            self.fit.odd_values += u32::from(is_odd(bytes, coding, value));
        }
        let size = span.len() as i64;
        self.fit.naturalness += is_natural(value).map_or(0, |is| if is { size } else { -size });
    }

    fn mark(&mut self, _: usize, mark: Mark, _: Arguments<'_>) {
        self.fit.overridden += u32::from(mark == Mark::Overridden);
        self.fit.odd_values += u32::from(mark == Mark::Unknown && self.unknown_depth == 0);
    }
}

/// Whether a varint holds more than the `value` that was made of it.
fn is_odd(bytes: &[u8], coding: Coding, value: Value<'_>) -> bool {
    let Ok((bits, _)) = varint::read(bytes) else { return false };
    let is_cut = match (coding, value) {
        (Coding::Zigzag, Value::Int(n)) => n != varint::unzigzag(bits),
        // Some writers give a negative 32-bit number five bytes, not ten.
        (_, Value::Int(n)) => n.cast_unsigned() != bits && u32::try_from(bits).is_err(),
        (_, Value::Uint(n)) => n != bits,
        (_, Value::Bool(_)) => bits > 1,
        _ => false,
    };
    is_cut || matches!(bytes, [_, .., 0])
}

/// `None` for the kinds of value of which any is as likely as another.
fn is_natural(value: Value<'_>) -> Option<bool> {
    let is_usual = |x: f64| (1e-9..1e15).contains(&x.abs());
    match value {
        Value::Text(text) => Some(as_text(text.as_bytes()).is_some()),
        Value::Double(x) if x != 0.0 => Some(is_usual(x)),
        Value::Float(x) if x != 0.0 => Some(is_usual(x.into())),
        _ => None,
    }
}
