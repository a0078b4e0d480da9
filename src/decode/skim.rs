//! Finding a part of the JSON that a `JsonSink` wrote, without building the rest. That JSON is
//! valid, has no white space, and spells each name in one way.
//!
//! Unless it is a [`Snippet`], a value is the text from its start on, as its end is seldom needed.

use std::borrow::Cow;

use memchr::memmem::Finder;

use crate::format::json;
use crate::wire::{Cursor, JsonSink, Value};

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    /// `"name":`
    label: Finder<'static>,
}

impl Member {
    pub fn new(name: &str) -> Self {
        let mut label = Vec::new();
        JsonSink::append(Value::Text(name), &mut label);
        label.push(b':');
        Self { name: name.to_owned(), label: Finder::new(&label).into_owned() }
    }

    /// Its value in an object. Of members with one name the last counts, as it does in jq.
    #[inline]
    pub fn find<'j>(&self, object: &'j [u8]) -> Option<&'j [u8]> {
        let (mut rest, mut found) = (object.strip_prefix(b"{")?, None);
        // Searching the text is much faster than walking it, so the walk ends with the last hit.
        while let Some(hit) = self.label.find(rest) {
            let behind_hit = rest.len() - hit;
            while rest.len() > behind_hit {
                let Some(next) = behind(rest).and_then(|it| behind(it.get(1..)?)) else {
                    return found;
                };
                let Some(next) = next.strip_prefix(b",") else { return found };
                rest = next;
            }
            if let Some(value) = rest.strip_prefix(self.label.needle()) {
                found = Some(value);
                let again = self.label.find(value).and_then(|_| behind(value)?.strip_prefix(b","));
                let Some(next) = again else { break };
                rest = next;
            }
        }
        found
    }
}

/// The text of just one value.
#[derive(Clone, Copy, Debug)]
pub struct Snippet<'j>(&'j str);

impl<'j> Snippet<'j> {
    pub const NULL: Self = Self("null");

    pub fn new(json: &'j [u8]) -> Self {
        simdutf8::basic::from_utf8(json).map_or(Self::NULL, Self)
    }

    /// `json` is one value, and no more.
    pub const fn whole(json: &'j str) -> Self {
        Self(json)
    }

    /// The value that `json` starts with.
    #[inline]
    pub fn first(json: &'j str) -> Option<Self> {
        json.get(..json.len() - behind(json.as_bytes())?.len()).map(Self)
    }

    /// The string that `json` starts with, and how many bytes of `json` it takes.
    #[inline(always)]
    pub fn first_string(json: &'j str) -> Option<(Cow<'j, str>, usize)> {
        let inside = json.strip_prefix('"')?;
        match inside.split_at_checked(quote_or_escape(inside.as_bytes())?)? {
            (text, rest) if rest.starts_with('"') => Some((text.into(), text.len() + 2)),
            _ => Self::first_escaped(json),
        }
    }

    #[cold]
    fn first_escaped(json: &'j str) -> Option<(Cow<'j, str>, usize)> {
        let Self(quoted) = Self::first(json)?;
        Some((serde_json::from_str::<String>(quoted).ok()?.into(), quoted.len()))
    }

    pub const fn json(self) -> &'j str {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    /// Whether it is this string.
    pub fn is(self, text: &str) -> bool {
        self.as_str().is_some_and(|own| own == text)
    }

    #[inline]
    pub fn as_str(self) -> Option<Cow<'j, str>> {
        Self::first_string(self.0).map(|(text, _)| text)
    }

    pub fn to_value(self) -> serde_json::Value {
        json::parse_keeping_last(self.0.as_bytes()).unwrap_or_default()
    }

    /// None unless it is an object.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (Cow<'j, str>, Self)> {
        let mut parts = self.parts('{');
        std::iter::from_fn(move || Some((parts.next()?.as_str()?, parts.next()?)))
    }

    /// None unless it is a list.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.parts('[')
    }

    /// The values between its commas and colons.
    #[inline]
    fn parts(self, opener: char) -> impl Iterator<Item = Self> {
        let mut rest = self.0.strip_prefix(opener).unwrap_or_default();
        std::iter::from_fn(move || {
            let part = Self::first(rest)?;
            rest = rest.get(part.0.len() + 1..)?;
            Some(part)
        })
    }
}

/// Members may come in any order.
impl PartialEq for Snippet<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) || self.0.len() == other.0.len() && self.is_like(*other)
    }
}

impl Snippet<'_> {
    /// For two of one length.
    fn is_like(self, other: Self) -> bool {
        // The same members in another order add up to the same, and few others do.
        let sum = |json: &str| json.bytes().map(usize::from).sum::<usize>();
        self.0 == other.0
            || self.0.starts_with(['{', '['])
                && sum(self.0) == sum(other.0)
                && self.to_value() == other.to_value()
    }
}

/// The JSON that `text` starts with, as a `JsonSink` writes it.
pub fn compact(text: &[u8]) -> Option<Vec<u8>> {
    let mut json = Vec::with_capacity(text.len());
    json::read(&mut Cursor::new(text), &mut JsonSink::new(&mut json)).ok()?;
    Some(json)
}

/// The item of a list at this index.
pub fn item(list: &[u8], index: usize) -> Option<&[u8]> {
    let first = list.strip_prefix(b"[").filter(|rest| !rest.starts_with(b"]"))?;
    (0..index).try_fold(first, |rest, _| behind(rest)?.strip_prefix(b","))
}

/// Just the value that `json` starts with.
#[inline]
pub fn value(json: &[u8]) -> &[u8] {
    &json[..json.len() - behind(json).map_or(0, <[u8]>::len)]
}

/// What follows the value that `json` starts with, or `None` if no value starts there.
#[inline]
fn behind(json: &[u8]) -> Option<&[u8]> {
    let (first, mut rest) = json.split_first()?;
    let mut depth = match first {
        b'"' => return behind_string(rest),
        b'{' | b'[' => 1_usize,
        b'}' | b']' => return None,
        _ => {
            let end = rest.iter().position(|byte| matches!(byte, b',' | b'}' | b']'));
            return rest.get(end.unwrap_or(rest.len())..);
        }
    };
    while depth > 0 {
        let (byte, next) = rest.split_first()?;
        rest = next;
        match byte {
            b'"' => rest = behind_string(rest)?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    Some(rest)
}

/// `rest` starts behind the opening quote.
#[inline(always)]
fn behind_string(mut rest: &[u8]) -> Option<&[u8]> {
    loop {
        match rest.get(quote_or_escape(rest)?..)? {
            [b'"', behind @ ..] => return Some(behind),
            escaped => rest = escaped.get(2..)?,
        }
    }
}

/// Most strings are too short for a call of `memchr` to pay.
#[inline(always)]
fn quote_or_escape(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    let mut at = 0;
    while let Some(&word) = bytes[at..].first_chunk() {
        let zero_at = |byte: u8| u64::from_le_bytes(word) ^ (ONES * u64::from(byte));
        let zeros = |word: u64| word.wrapping_sub(ONES) & !word & (ONES * 0x80);
        match zeros(zero_at(b'"')) | zeros(zero_at(b'\\')) {
            0 => at += 8,
            found => return Some(at + found.trailing_zeros() as usize / 8),
        }
    }
    Some(at + bytes[at..].iter().position(|byte| matches!(byte, b'"' | b'\\'))?)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const NAMES: [&str; 5] = ["a", "b", "\"a", "a\\", "}"];

    fn any(random: &mut fastrand::Rng, depth: u32) -> Value {
        let name = |random: &mut fastrand::Rng| NAMES[random.usize(..NAMES.len())];
        let length = random.usize(..4);
        match random.u32(if depth == 0 { 3..5 } else { 0..5 }) {
            0 | 1 => (0..length).map(|_| (name(random), any(random, depth - 1))).collect(),
            2 => (0..length).map(|_| any(random, depth - 1)).collect(),
            3 => format!("\"{}\":", name(random)).into(),
            _ => [json!(null), json!(-1.5), json!(true), json!("")][length].clone(),
        }
    }

    #[test]
    fn members_and_items_are_those_that_a_parser_finds() {
        let mut random = fastrand::Rng::with_seed(14);
        let parsed = |json| serde_json::from_slice::<Value>(value(json)).unwrap();
        let wholes: Vec<_> = (0..2000).map(|_| any(&mut random, 3)).collect();
        let texts: Vec<_> = wholes.iter().map(|whole| format!("{whole},\"a\":1}}")).collect();
        for (whole, text) in wholes.iter().zip(&texts) {
            let own = Snippet::new(value(text.as_bytes()));
            let members = own.members().map(|(name, it)| (name.into_owned(), it.to_value()));
            assert!(members.eq(whole.as_object().cloned().unwrap_or_default()), "{text}");
            let items = own.items().map(Snippet::to_value);
            assert!(items.eq(whole.as_array().cloned().unwrap_or_default()), "{text}");
            for (index, name) in NAMES.into_iter().enumerate() {
                let member = Member::new(name).find(text.as_bytes()).map(parsed);
                assert_eq!(member.as_ref(), whole.get(name), "{name} in {text}");
                assert_eq!(item(text.as_bytes(), index).map(parsed).as_ref(), whole.get(index));
            }
        }
    }
}
