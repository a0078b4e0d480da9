//! Payloads that mostly fit a schema, with all that the format allows and writers seldom do.

use fastrand::Rng;

use crate::format::TypeId;
use crate::format::protobuf::{Field, Kind, Presence, Scalar, Schema};
use crate::wire::varint;

const NUMBERS: [u64; 9] = [0, 1, 1, 2, 7, 5_000_000, 1 << 31, 1 << 40, u64::MAX - 1];
const TEXTS: [&str; 8] =
    ["", "a", "a", "b_c", "é\n\"", "x/modern.Event", "x/modern.Scalars", "x/google.protobuf.Value"];

pub struct Generator<'a> {
    schema: &'a Schema,
    random: Rng,
    /// Of a hundred messages, how many have fields that are unknown, repeated or out of order.
    unruly: u8,
}

impl<'a> Generator<'a> {
    pub fn new(schema: &'a Schema, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        Self { schema, unruly: [0, 10, 60][random.usize(..3)], random }
    }

    pub fn message(&mut self, id: TypeId, depth: usize) -> Vec<u8> {
        let message = &self.schema[id];
        let is_unruly = self.random.u8(..100) < self.unruly;
        let mut parts = Vec::new();
        for field in &message.fields {
            let is_wanted = field.presence == Presence::Required || message.fields.len() <= 2;
            let is_leaf = !matches!(field.kind, Kind::Message(_));
            if (depth > 0 || is_leaf) && self.random.u8(..10) < if is_wanted { 9 } else { 3 } {
                let most = if field.is_repeated() || is_unruly { 3 } else { 1 };
                for _ in 0..self.random.usize(1..=most) {
                    parts.push(self.field(field, depth.saturating_sub(1)));
                }
            }
        }
        if is_unruly {
            let unknown: [&[u8]; 3] =
                [b"\xf8\x01\x05", b"\xfa\x01\x02\x08\x01", b"\xf3\x01\xf4\x01"];
            parts.extend(unknown.get(self.random.usize(..9)).map(|bytes| bytes.to_vec()));
            if self.random.bool() {
                self.random.shuffle(&mut parts);
            }
        }
        parts.concat()
    }

    /// Changes, adds or removes a byte, or cuts the payload.
    pub fn damage(&mut self, bytes: &mut Vec<u8>) {
        let at = self.random.usize(..=bytes.len());
        match self.random.u8(..4) {
            0 => bytes.truncate(at),
            1 if at < bytes.len() => bytes[at] ^= 1 << self.random.u8(..8),
            2 if at < bytes.len() => drop(bytes.remove(at)),
            _ => bytes.insert(at, self.random.u8(..)),
        }
    }

    fn field(&mut self, field: &Field, depth: usize) -> Vec<u8> {
        let (mut wire, mut body) = self.value(field.kind, depth);
        if field.is_repeated() && wire != 2 && self.random.bool() {
            wire = 2;
            body = (0..self.random.usize(..3)).flat_map(|_| self.value(field.kind, 0).1).collect();
        }
        let tag =
            |wire: u64, out: &mut Vec<u8>| varint::write(u64::from(field.number) << 3 | wire, out);
        let mut out = Vec::new();
        if field.delimited {
            tag(3, &mut out);
            tag(4, &mut body);
        } else {
            tag(wire, &mut out);
            if wire == 2 {
                varint::write(body.len() as u64, &mut out);
            }
        }
        [out, body].concat()
    }

    /// A wire type and a body.
    fn value(&mut self, kind: Kind, depth: usize) -> (u64, Vec<u8>) {
        let number = NUMBERS[self.random.usize(..NUMBERS.len())];
        match kind {
            Kind::Message(id) => (2, self.message(id, depth)),
            Kind::Scalar(Scalar::String) if self.random.u8(..) < 4 => (2, vec![0xff]),
            Kind::Scalar(Scalar::String) => (2, TEXTS[self.random.usize(..TEXTS.len())].into()),
            // These are also messages of several types, for an `Any` to hold.
            Kind::Scalar(Scalar::Bytes) => (
                2,
                [&b""[..], b"\x10\x01", b"\x18\x01\x10\x01", b"\x1a\x00"][self.random.usize(..4)]
                    .into(),
            ),
            Kind::Scalar(Scalar::Double) => (1, (number as f64 / 8.0).to_le_bytes().into()),
            Kind::Scalar(Scalar::Float) => (5, ((number % 999) as f32 / 8.0).to_le_bytes().into()),
            Kind::Scalar(Scalar::Fixed64 | Scalar::Sfixed64) => (1, number.to_le_bytes().into()),
            Kind::Scalar(Scalar::Fixed32 | Scalar::Sfixed32) => {
                (5, (number as u32).to_le_bytes().into())
            }
            _ => {
                let mut body = Vec::new();
                varint::write(number, &mut body);
                (0, body)
            }
        }
    }
}
