//! JSON text that a writer takes value by value, so that no tree stands between text and payload.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::iter::Enumerate;

use serde_json::Value;

use super::given::{Form, Given, number_length};
use super::print::print;
use super::read::read;
use super::string;
use crate::format::fit::EncodeError;
use crate::wire::{Cursor, Identity, KeyWatch, Limit, Name, Skim};

type Result<T = ()> = std::result::Result<T, EncodeError>;

/// A member's name, and where its value starts.
type Member<'a> = (Cow<'a, str>, Position);

pub struct Pull<'a> {
    text: &'a str,
    at: Position,
    /// Members mostly come in the order of their fields, and a hasty reading counts on that.
    /// Its errors are never shown: a careful one follows.
    is_hasty: bool,
    unescaped: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    offset: usize,
    depth: u64,
}

impl<'a> Pull<'a> {
    /// Has `write` append the one value in `text` to `out`.
    pub fn write(
        text: &'a [u8],
        out: &mut Vec<u8>,
        mut write: impl FnMut(&mut Self, &mut Vec<u8>) -> Result,
    ) -> Result {
        let text = simdutf8::basic::from_utf8(text).map_err(|_| not_json())?;
        let start = out.len();
        let mut attempt = |is_hasty| {
            out.truncate(start);
            let mut pull = Self::new(text.strip_prefix('\u{feff}').unwrap_or(text), is_hasty);
            write(&mut pull, out)?;
            pull.peek().map_or(Ok(()), |_| Err(not_json()))
        };
        attempt(true).or_else(|_| attempt(false))
    }

    /// Has `take` read a value that a schema holds, such as a default.
    pub fn of_value(value: &Value, take: impl FnOnce(&mut Pull<'_>) -> Result) -> Result {
        take(&mut Pull::new(&print(value), false))
    }

    fn new(text: &'a str, is_hasty: bool) -> Self {
        Self { text, at: Position::default(), is_hasty, unescaped: String::new() }
    }

    /// For a writer that goes on after an error, and so must be able to trust it.
    pub fn carefully<T>(&mut self, take: impl FnOnce(&mut Self) -> T) -> T {
        let was_hasty = std::mem::replace(&mut self.is_hasty, false);
        let taken = take(self);
        self.is_hasty = was_hasty;
        taken
    }

    #[inline]
    pub const fn position(&self) -> Position {
        self.at
    }

    #[inline]
    pub const fn seek(&mut self, position: Position) -> &mut Self {
        self.at = position;
        self
    }

    /// That of the next value.
    #[inline(always)]
    pub fn form(&mut self) -> Form {
        match self.peek() {
            Some(b'"') => Form::Text,
            Some(b'{') => Form::Object,
            Some(b'[') => Form::List,
            Some(b't' | b'f') => Form::Boolean,
            Some(b'n') => Form::Null,
            _ => Form::Number,
        }
    }

    /// Takes a scalar. A list or an object is only named, for the error that follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn scalar(&mut self) -> Result<Given<'_>> {
        match self.peek() {
            Some(b'"') if let Some(text) = self.plain_string() => Ok(Given::Text(text)),
            Some(b'0'..=b'9') => self.number().map(Given::Number).ok_or_else(not_json),
            _ => self.any_scalar(),
        }
    }

    #[inline(never)]
    fn number(&mut self) -> Option<&'a str> {
        let rest = self.text.get(self.at.offset..)?;
        let digits = rest.get(..number_length(rest.as_bytes())?)?;
        self.at.offset += digits.len();
        Some(digits)
    }

    #[inline(never)]
    fn any_scalar(&mut self) -> Result<Given<'_>> {
        let form = self.form();
        let rest = self.text.get(self.at.offset..).unwrap_or_default();
        let (given, length) = match form {
            Form::Text => match self.string()? {
                Cow::Borrowed(text) => (Given::Text(text), 0),
                Cow::Owned(text) => {
                    self.unescaped = text;
                    (Given::Text(&self.unescaped), 0)
                }
            },
            Form::Number => (Given::Number(self.number().ok_or_else(not_json)?), 0),
            Form::Object => (Given::Object, 0),
            Form::List => (Given::List, 0),
            _ if rest.starts_with("null") => (Given::Null, 4),
            _ if rest.starts_with("true") => (Given::Boolean(true), 4),
            _ if rest.starts_with("false") => (Given::Boolean(false), 5),
            Form::Null | Form::Boolean => return Err(not_json()),
        };
        self.at.offset += length;
        Ok(given)
    }

    /// Takes a null, if that is next.
    #[inline]
    pub fn null(&mut self) -> Result<bool> {
        if self.form() == Form::Null { self.any_scalar().map(|_| true) } else { Ok(false) }
    }

    /// The error for a next value that is not `what`.
    #[cold]
    pub fn expected(&mut self, what: impl std::fmt::Display) -> EncodeError {
        self.any_scalar().map_or_else(|error| error, |found| EncodeError::expected(what, found))
    }

    /// Has `take` read each item of a list, and counts them.
    #[inline]
    pub fn items(&mut self, mut take: impl FnMut(&mut Self) -> Result) -> Result<usize> {
        let (mut more, mut count) = (self.open(b"[]", "a list")?, 0);
        while more {
            take(self).map_err(|misfit| misfit.in_item(count))?;
            (more, count) = (self.more(b']')?, count + 1);
        }
        Ok(count)
    }

    /// Has `take` read each value of an object that stands for a map, and counts them.
    #[inline]
    pub fn entries(&mut self, mut take: impl FnMut(&mut Self, &str) -> Result) -> Result<usize> {
        let (start, mut keys) = (self.at, KeyWatch::default());
        let (mut more, mut count) = (self.open(b"{}", "an object")?, 0);
        while more {
            let key = self.name()?;
            keys.add(Identity::Bytes(key.as_bytes()));
            take(self, &key).map_err(|misfit| misfit.in_member(&key))?;
            (more, count) = (self.more(b'}')?, count + 1);
        }
        if keys.may_repeat() {
            self.seek(start).members()?;
        }
        Ok(count)
    }

    /// The members of an object, in the order of the fields that have these `names`.
    /// `aliases` are other names for the same fields.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fields<'n, N: Iterator<Item = &'n Name> + Clone>(
        &mut self,
        owner: &str,
        names: N,
        aliases: impl Iterator<Item = &'n Name>,
    ) -> Result<Fields<'a, N>> {
        if !self.is_hasty {
            return self.members()?.into_fields(owner, names, aliases);
        }
        let is_empty = !self.open(b"{}", "an object")?;
        Ok(Fields::InOrder { names: names.enumerate(), is_empty, has_begun: false })
    }

    /// Passes an object, and tells where its members are.
    pub fn members(&mut self) -> Result<Members<'a>> {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        let mut more = self.open(b"{}", "an object")?;
        while more {
            let name = self.name()?;
            if !seen.insert(name.clone()) {
                return Err(EncodeError::new(format_args!("the member {name:?} occurs twice")));
            }
            all.push((name, self.at));
            let mut cursor = Cursor::at(self.text.as_bytes(), self.at.offset);
            read(&mut cursor, &mut Skim).map_err(|_| not_json())?;
            self.at.offset = cursor.offset();
            more = self.more(b'}')?;
        }
        Ok(Members { all, end: self.at })
    }

    /// If the next value is `{"NAME": inner}` and `recognise` knows the name, has `take` read
    /// `inner`. Says whether it was.
    pub fn tagged<T>(
        &mut self,
        recognise: impl FnOnce(&str) -> Option<T>,
        take: impl FnOnce(&mut Self, T) -> Result,
    ) -> Result<bool> {
        let start = self.at;
        if self.form() == Form::Object && self.open(b"{}", "an object")? {
            let (name, inner) = (self.name()?, self.at);
            if let Some(meaning) = recognise(&name)
                && (self.is_hasty || self.seek(start).members()?.all.len() == 1)
            {
                take(self.seek(inner), meaning).map_err(|misfit| misfit.in_member(&name))?;
                return if self.more(b'}')? { Err(too_hasty()) } else { Ok(true) };
            }
        }
        self.at = start;
        Ok(false)
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        match self.text.as_bytes().get(self.at.offset) {
            Some(&byte) if byte > b' ' => Some(byte),
            _ => self.peek_behind_space(),
        }
    }

    #[inline(never)]
    fn peek_behind_space(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at.offset)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at.offset += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    fn accept(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at.offset += usize::from(is_next);
        is_next
    }

    /// Passes an opening bracket, and says whether an item follows.
    #[inline]
    fn open(&mut self, &[opening, closing]: &[u8; 2], what: &str) -> Result<bool> {
        if !self.accept(opening) {
            return Err(self.expected(what));
        }
        Limit::Nesting.check(self.at.depth + 1).map_err(EncodeError::new)?;
        let is_empty = self.accept(closing);
        self.at.depth += u64::from(!is_empty);
        Ok(!is_empty)
    }

    /// Passes a comma or the closing bracket, and says whether an item follows.
    #[inline(always)]
    fn more(&mut self, closing: u8) -> Result<bool> {
        if self.accept(b',') {
            return Ok(true);
        }
        self.at.depth -= 1;
        if self.accept(closing) { Ok(false) } else { Err(not_json()) }
    }

    /// A member's name, with its colon.
    #[inline]
    fn name(&mut self) -> Result<Cow<'a, str>> {
        let name = if self.peek() == Some(b'"') { self.string()? } else { return Err(not_json()) };
        if self.accept(b':') { Ok(name) } else { Err(not_json()) }
    }

    /// Takes this name, if it is next.
    #[inline(always)]
    fn accept_name(&mut self, name: &Name) -> bool {
        let length = self.text.as_bytes().get(self.at.offset..).and_then(|it| name.quoted_in(it));
        self.at.offset += length.unwrap_or(0);
        length.is_some()
    }

    /// Takes the string whose quote is next, unless it has escapes.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a str> {
        let rest = self.text.get(self.at.offset + 1..)?;
        let length = string::unescaped_length(rest.as_bytes())?;
        let text = rest.get(..length).filter(|_| rest.as_bytes().get(length) == Some(&b'"'))?;
        self.at.offset += length + 2;
        Some(text)
    }

    #[inline]
    fn string(&mut self) -> Result<Cow<'a, str>> {
        self.plain_string().map_or_else(|| self.escaped_string(), |text| Ok(text.into()))
    }

    #[inline(never)]
    fn escaped_string(&mut self) -> Result<Cow<'a, str>> {
        let mut cursor = Cursor::at(self.text.as_bytes(), self.at.offset);
        let text = string::read(&mut cursor).map_err(|_| not_json())?;
        self.at.offset = cursor.offset();
        Ok(text)
    }
}

/// An object that has been passed. No name occurs twice.
pub struct Members<'a> {
    all: Vec<Member<'a>>,
    pub end: Position,
}

impl<'a> Members<'a> {
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.all.iter().map(|(name, _)| &**name)
    }

    pub fn get(&self, wanted: &str) -> Option<Position> {
        self.all.iter().find(|(name, _)| name == wanted).map(|&(_, position)| position)
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.all.retain(|(name, _)| is_wanted(name));
    }

    /// As [`Pull::fields`].
    pub fn into_fields<'n, N: Iterator<Item = &'n Name> + Clone>(
        self,
        owner: &str,
        names: N,
        aliases: impl Iterator<Item = &'n Name>,
    ) -> Result<Fields<'a, N>> {
        let places: HashMap<_, _> = (aliases.zip(0..).chain(names.clone().zip(0..)))
            .map(|(name, place)| (name.as_str(), place))
            .collect();
        let place = |member: Member<'a>| match places.get(&*member.0) {
            Some(&place) => Ok((place, member)),
            None => {
                Err(EncodeError::unknown_member(&member.0, owner, names.clone().map(Name::as_str)))
            }
        };
        let mut members = self.all.into_iter().map(place).collect::<Result<Vec<_>>>()?;
        members.sort_by_key(|&(place, _)| place);
        if let Some([(_, (other, _)), (_, (name, _))]) =
            members.array_windows().find(|[one, next]| one.0 == next.0)
        {
            let misfit = EncodeError::new(format_args!("{other:?} names the same field"));
            return Err(misfit.in_member(name));
        }
        Ok(Fields::Sorted { members: members.into_iter(), name: "".into(), end: self.end })
    }
}

pub enum Fields<'a, N> {
    InOrder { names: Enumerate<N>, is_empty: bool, has_begun: bool },
    Sorted { members: std::vec::IntoIter<(usize, Member<'a>)>, name: Cow<'a, str>, end: Position },
}

impl<'a, 'n, N: Iterator<Item = &'n Name>> Fields<'a, N> {
    /// The place of the next field that is given. Its value is then next, and the caller must
    /// take it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, json: &mut Pull<'a>) -> Result<Option<usize>> {
        match self {
            Self::InOrder { names, is_empty, has_begun } => {
                if *is_empty || (std::mem::replace(has_begun, true) && !json.more(b'}')?) {
                    return Ok(None);
                }
                json.peek();
                for (place, name) in names {
                    if json.accept_name(name) {
                        return if json.accept(b':') { Ok(Some(place)) } else { Err(not_json()) };
                    }
                }
                Err(too_hasty())
            }
            Self::Sorted { members, name, end } => {
                let Some((place, member)) = members.next() else {
                    json.at = *end;
                    return Ok(None);
                };
                (*name, json.at) = member;
                Ok(Some(place))
            }
        }
    }

    /// The name under which that field is given, for an error. A hasty reading needs none.
    pub fn name(&self) -> &str {
        match self {
            Self::InOrder { .. } => "",
            Self::Sorted { name, .. } => name,
        }
    }
}

/// [`read`] is the one to say what is wrong, and where.
#[cold]
fn not_json() -> EncodeError {
    EncodeError::new("this is not JSON")
}

#[cold]
fn too_hasty() -> EncodeError {
    EncodeError::new("the members are not those of the fields, in their order")
}
