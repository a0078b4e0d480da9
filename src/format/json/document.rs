//! A schema file in JSON, which knows the line of each of its values.

use std::fmt::Display;
use std::sync::Arc;

use serde_json::Value;

use super::outline::Outline;
use super::tree::Tree;
use crate::format::{Diagnostic, Location, Source};
use crate::wire::{Cursor, FaultKind, Limit};

#[derive(Debug)]
pub struct Document {
    pub name: Arc<str>,
    pub value: Value,
    /// About a member that occurs twice.
    pub warning: Option<Diagnostic>,
    text: String,
    line_ends: Vec<usize>,
    outline: Outline,
}

impl Document {
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let text = source.text()?;
        let at =
            |offset, message: &dyn Display| Diagnostic::at(&source.name, text, offset, message);
        let mut cursor = Cursor::new(text.as_bytes());
        let parsed = Tree::read(&mut cursor.clone()).and_then(|tree| {
            let outline = Outline::read(&mut cursor)?;
            cursor.finish().map(|()| (tree, outline))
        });
        let (tree, outline) =
            parsed.map_err(|fault| match Limit::SchemaNesting.check(Limit::Nesting.max()) {
                Err(tighter) if fault.kind() == FaultKind::Limit => at(fault.offset(), &tighter),
                _ => at(fault.offset(), &fault.message().replace("the payload", "the file")),
            })?;
        for node in outline.nodes() {
            Limit::SchemaNesting.check(node.depth).map_err(|over| at(node.span.start, &over))?;
        }
        Ok(Self {
            name: source.name.as_str().into(),
            value: tree.value,
            warning: tree.repeat.map(|repeat| {
                at(repeat.offset(), &format_args!("{}; the last one counts", repeat.message()))
            }),
            text: text.to_owned(),
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
            outline,
        })
    }

    /// Of the value at `pointer`, or else of the innermost one on the way there.
    pub fn location(&self, pointer: &str) -> Location {
        let offset = self.outline.span(pointer).start;
        let line = self.line_ends.partition_point(|&end| end < offset) as u32 + 1;
        Location { file: self.name.clone(), line }
    }

    pub fn error(&self, pointer: &str, message: impl Display) -> Diagnostic {
        Diagnostic::at(&self.name, &self.text, self.outline.span(pointer).start, message)
    }

    /// The value at `pointer` as a file of its own, in which each line keeps its number.
    pub fn excerpt(&self, pointer: &str) -> Source {
        let lines_before = "\n".repeat(self.location(pointer).line as usize - 1);
        Source::new(&*self.name, lines_before + &self.text[self.outline.span(pointer).range()])
    }
}
