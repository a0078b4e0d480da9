//! A schema file in JSON, which knows the line of each of its values.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::document_parser::{Dialect, Parser};
use super::positioned::Json;
use crate::format::{Diagnostic, Location, Source};

/// Enough bytes of a line for any excerpt.
const EXCERPT_BYTES: usize = 160;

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
    /// A warning about the first member that occurs twice.
    pub repeated_member: Option<Diagnostic>,
    value: OnceLock<Value>,
}

impl Document {
    pub fn new(root: Json, files: Files) -> Self {
        Self { root, files, repeated_member: None, value: OnceLock::new() }
    }

    pub fn parse(source: &Source, dialect: Dialect) -> Result<Self, Diagnostic> {
        let text = source.text()?;
        let mut parser = Parser::new(&source.name, text, dialect);
        let root = parser.whole_file()?;
        let mut files = Files::default();
        files.add(&source.name, text);
        Ok(Self { repeated_member: parser.repeated_member, ..Self::new(root, files) })
    }

    /// Of the first file.
    pub fn name(&self) -> &str {
        self.files.0.first().map_or("", |file| &file.name)
    }

    /// The same JSON without positions.
    pub fn value(&self) -> &Value {
        self.value.get_or_init(|| self.root.to_value())
    }

    /// Of the value at `pointer`, or else of the innermost one on the way there.
    pub fn location(&self, pointer: &str) -> Location {
        self.locate(self.root.nearest(pointer))
    }

    pub fn error(&self, pointer: &str, message: impl Display) -> Diagnostic {
        self.diagnose(self.root.nearest(pointer), message)
    }

    /// The value at `pointer` as a file of its own, in which each line keeps its number.
    pub fn excerpt(&self, pointer: &str) -> Result<Source, Diagnostic> {
        let json = self.root.nearest(pointer);
        let found = json.offset.and_then(|offset| self.files.find(offset));
        let text = found.map_or("", |(file, offset)| &file.text[offset..]);
        let value = Parser::new(self.name(), text, Dialect::Avro).first_value()?;
        let lines_before = "\n".repeat(self.locate(json).line.saturating_sub(1) as usize);
        Ok(Source::new(self.name(), lines_before + value))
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
        let others =
            self.json.members().iter().filter(|(key, _)| !structural.contains(&key.as_str()));
        others.map(|(key, value)| (key.clone(), value.to_value())).collect()
    }

    pub fn aliases(self) -> impl Iterator<Item = &'a str> {
        let listed = self.json.get("aliases").and_then(Json::as_list);
        listed.unwrap_or_default().iter().filter_map(Json::as_str)
    }
}
