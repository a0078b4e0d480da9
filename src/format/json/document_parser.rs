//! Parses a schema file in JSON, with messages for the person who typed it.

use std::fmt::Display;

use serde_json::Value;

use super::positioned::{Content, Json, Members};
use crate::format::Diagnostic;
use crate::wire::Limit;

/// A record is an object, which holds a list, which holds an object for each field.
const JSON_LEVELS_A_TYPE: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// With comments, as Java's Avro allows them. Nesting is counted in types.
    Avro,
    Strict,
}

pub struct Parser<'a> {
    file: &'a str,
    text: &'a str,
    dialect: Dialect,
    offset: usize,
    pub repeated_member: Option<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub const fn new(file: &'a str, text: &'a str, dialect: Dialect) -> Self {
        Self { file, text, dialect, offset: 0, repeated_member: None }
    }

    pub fn whole_file(&mut self) -> Result<Json, Diagnostic> {
        let root = self.value(0)?;
        match self.peek()? {
            Some(_) => Err(self.error("expected the end of the file after the schema")),
            None => Ok(root),
        }
    }

    /// The text up to the end of its first value.
    pub fn first_value(mut self) -> Result<&'a str, Diagnostic> {
        self.value(0).map(|_| &self.text[..self.offset])
    }

    fn error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::at(self.file, self.text, self.offset, message)
    }

    /// The next byte that is neither white space nor part of a comment.
    fn peek(&mut self) -> Result<Option<u8>, Diagnostic> {
        loop {
            let rest = self.text[self.offset..].trim_ascii_start();
            self.offset = self.text.len() - rest.len();
            if self.dialect == Dialect::Strict {
                return Ok(rest.bytes().next());
            } else if rest.starts_with("//") {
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
        let levels = match self.dialect {
            Dialect::Avro => depth.div_ceil(JSON_LEVELS_A_TYPE),
            Dialect::Strict => depth,
        };
        Limit::SchemaNesting.check(levels).map_err(|over| self.error(over))?;
        let content = match first {
            Some(b'[') => Content::List(self.sequence(b']', |parser| parser.value(depth + 1))?),
            Some(b'{') => self.object(depth + 1)?,
            Some(_) => Content::Scalar(self.scalar()?),
            None => return Err(self.error("expected a value, but the file ends here")),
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

    fn object(&mut self, depth: u64) -> Result<Content, Diagnostic> {
        let mut members = Members::new();
        self.sequence(b'}', |parser| parser.member(depth, &mut members))?;
        Ok(Content::Object(members))
    }

    fn member(&mut self, depth: u64, members: &mut Members) -> Result<(), Diagnostic> {
        let name = if self.peek()? == Some(b'"') { self.scalar()? } else { Value::Null };
        let Value::String(name) = name else {
            return Err(self.error("expected a member's name in double quotes"));
        };
        if !self.eat(b':')? {
            return Err(self.error("expected `:`"));
        }
        if self.repeated_member.is_none() && members.contains_key(&name) {
            let message = format_args!("the member {name:?} occurs twice; the last one counts");
            self.repeated_member = Some(self.error(message));
        }
        members.insert(name, self.value(depth)?);
        Ok(())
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
