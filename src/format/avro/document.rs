//! A schema's JSON as a tree that remembers where each value stands. Comments are allowed.

use std::fmt::Display;
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::format::{Diagnostic, Location, Source};
use crate::wire::Limit;

/// A record is an object, which holds a list, which holds an object for each field.
const JSON_LEVELS_A_TYPE: u64 = 3;
/// Enough bytes of a line for any excerpt.
const EXCERPT_BYTES: usize = 160;

#[derive(Clone, Debug)]
pub struct Json {
    /// `None` for a value that was generated and stands nowhere in the file.
    pub offset: Option<usize>,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(Value),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// `value`, with all its parts placed at `offset`.
    pub fn placed(value: Value, offset: Option<usize>) -> Self {
        let place = |value| Self::placed(value, offset);
        let content = match value {
            Value::Array(items) => Content::List(items.into_iter().map(place).collect()),
            Value::Object(members) => {
                Content::Object(members.into_iter().map(|(key, v)| (key, place(v))).collect())
            }
            scalar => Content::Scalar(scalar),
        };
        Self { offset, content }
    }

    /// Of members with the same name, the last.
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.members().iter().rfind(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match &self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn members(&self) -> &[(String, Self)] {
        match &self.content {
            Content::Object(members) => members,
            _ => &[],
        }
    }

    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => items.iter().map(Self::to_value).collect(),
            Content::Object(members) => {
                members.iter().map(|(key, value)| (key.clone(), value.to_value())).collect()
            }
        }
    }
}

/// The texts that a schema comes from. Offsets run on from one file into the next.
#[derive(Debug, Default)]
pub struct Files(Vec<File>);

#[derive(Debug)]
struct File {
    start: usize,
    name: Arc<str>,
    text: String,
    line_breaks: Vec<usize>,
}

impl Files {
    /// Returns the offset at which the file starts.
    pub fn add(&mut self, name: &str, text: &str) -> usize {
        let line_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let start = self.size();
        self.0.push(File { start, name: name.into(), text: text.to_owned(), line_breaks });
        start
    }

    fn size(&self) -> usize {
        self.0.last().map_or(0, |file| file.start + file.text.len())
    }

    /// The file that `offset` lies in, and the offset within it.
    fn find(&self, offset: usize) -> Option<(&File, usize)> {
        let file = self.0[..self.0.partition_point(|file| file.start <= offset)].last()?;
        Some((file, offset - file.start))
    }
}

/// A schema in JSON, placed by offsets into texts that need not be JSON.
#[derive(Debug)]
pub struct Document {
    pub root: Json,
    pub files: Files,
}

impl Document {
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let text = source.text()?;
        let mut parser = Parser { file: &source.name, text, offset: 0 };
        let root = parser.value(0)?;
        if parser.peek()?.is_some() {
            return Err(parser.error("expected the end of the file after the schema"));
        }
        let mut files = Files::default();
        files.add(&source.name, text);
        Ok(Self { root, files })
    }

    pub fn locate(&self, json: &Json) -> Location {
        let Some((file, offset)) = self.files.find(json.offset.unwrap_or(0)) else {
            return Location::default();
        };
        let line = file.line_breaks.partition_point(|&at| at < offset) as u32 + 1;
        Location { file: file.name.clone(), line: json.offset.map_or(0, |_| line) }
    }

    pub fn diagnose(&self, json: &Json, message: impl Display) -> Diagnostic {
        let Some((file, offset)) = json.offset.and_then(|offset| self.files.find(offset)) else {
            return Diagnostic::new(self.locate(json), message);
        };
        // Only the text nearby is searched, so that many warnings still take linear time.
        let start = file.text.floor_char_boundary(offset.saturating_sub(EXCERPT_BYTES));
        let mut found = Diagnostic::at(&file.name, &file.text[start..], offset - start, message);
        found.location = self.locate(json);
        found
    }
}

/// A value in a schema file.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub document: &'a Document,
    pub json: &'a Json,
}

impl<'a> Place<'a> {
    pub fn to(self, json: &'a Json) -> Self {
        Self { json, ..self }
    }

    pub fn diagnose(self, message: impl Display) -> Diagnostic {
        self.document.diagnose(self.json, message)
    }

    pub fn get(self, name: &str) -> Option<Self> {
        self.json.get(name).map(|json| self.to(json))
    }

    /// A member that `owner` cannot do without.
    pub fn require(self, name: &str, owner: &str) -> Result<Self, Diagnostic> {
        self.get(name).ok_or_else(|| self.diagnose(format_args!("{owner} needs \"{name}\"")))
    }

    pub fn text(self) -> Result<&'a str, Diagnostic> {
        let text = self.json.as_str().filter(|text| !text.is_empty());
        text.ok_or_else(|| self.diagnose("expected a name in double quotes"))
    }

    pub fn items(self) -> Result<impl Iterator<Item = Self>, Diagnostic> {
        let items = self.json.as_list().ok_or_else(|| self.diagnose("expected a list"))?;
        Ok(items.iter().map(move |json| self.to(json)))
    }

    pub fn attributes(self, structural: &[&str]) -> Map<String, Value> {
        let others = self.json.members().iter().filter(|(key, _)| !structural.contains(&&**key));
        others.map(|(key, value)| (key.clone(), value.to_value())).collect()
    }

    pub fn aliases(self) -> impl Iterator<Item = &'a str> {
        let listed = self.json.get("aliases").and_then(Json::as_list);
        listed.unwrap_or_default().iter().filter_map(Json::as_str)
    }
}

struct Parser<'a> {
    file: &'a str,
    text: &'a str,
    offset: usize,
}

impl Parser<'_> {
    fn error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::at(self.file, self.text, self.offset, message)
    }

    /// The next byte that is neither white space nor part of a comment.
    fn peek(&mut self) -> Result<Option<u8>, Diagnostic> {
        loop {
            let rest = self.text[self.offset..].trim_ascii_start();
            self.offset = self.text.len() - rest.len();
            if rest.starts_with("//") {
                self.offset += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let length =
                    comment.find("*/").ok_or_else(|| self.error("this comment has no end"));
                self.offset += length? + "/**/".len();
            } else {
                return Ok(rest.bytes().next());
            }
        }
    }

    fn eat(&mut self, byte: u8) -> Result<bool, Diagnostic> {
        let found = self.peek()? == Some(byte);
        self.offset += usize::from(found);
        Ok(found)
    }

    fn value(&mut self, depth: u64) -> Result<Json, Diagnostic> {
        let first = self.peek()?;
        let offset = Some(self.offset);
        let levels = depth.div_ceil(JSON_LEVELS_A_TYPE);
        Limit::SchemaNesting.check(levels).map_err(|over| self.error(over))?;
        let content = match first {
            Some(b'[') => Content::List(self.sequence(b']', |parser| parser.value(depth + 1))?),
            Some(b'{') => Content::Object(self.sequence(b'}', |parser| parser.member(depth + 1))?),
            Some(_) => Content::Scalar(self.scalar()?),
            None => return Err(self.error("expected JSON, but the file ends here")),
        };
        Ok(Json { offset, content })
    }

    fn sequence<T>(
        &mut self,
        closer: u8,
        mut item: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        self.offset += 1;
        let mut items = Vec::new();
        let shown = char::from(closer);
        while !self.eat(closer)? {
            if !items.is_empty() && !self.eat(b',')? {
                return Err(self.error(format_args!("expected `,` or `{shown}`")));
            }
            if self.peek()? == Some(closer) {
                return Err(self.error(format_args!("JSON allows no comma before `{shown}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: u64) -> Result<(String, Json), Diagnostic> {
        let name = if self.peek()? == Some(b'"') { self.scalar()? } else { Value::Null };
        let Value::String(name) = name else {
            return Err(self.error("expected a member's name in double quotes"));
        };
        if !self.eat(b':')? {
            return Err(self.error("expected `:`"));
        }
        Ok((name, self.value(depth)?))
    }

    fn scalar(&mut self) -> Result<Value, Diagnostic> {
        let rest = &self.text[self.offset..];
        let (token, expected) = if rest.starts_with('"') {
            (rest, "this string has no closing quote, or holds a line break or a bad escape")
        } else {
            let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
            (&rest[..end.unwrap_or(rest.len())], "expected a JSON value; text needs double quotes")
        };
        let mut values = serde_json::Deserializer::from_str(token).into_iter();
        let value = values.next().and_then(Result::ok).ok_or_else(|| self.error(expected))?;
        self.offset += values.byte_offset();
        Ok(value)
    }
}
