//! One parsed file, and the way back from its descriptor to its lines.

use std::fmt::Display;
use std::sync::Arc;

use prost_types::FileDescriptorProto;

use super::edits::Edits;
use super::{edition, tokens};
use crate::format::protobuf::model::Syntax;
use crate::format::{Diagnostic, Location, Source};

/// The numbers of fields in `descriptor.proto`, of which the path to a declaration is made.
pub mod tag {
    pub const NAME: i32 = 1;
    pub const FILE_PACKAGE: i32 = 2;
    pub const FILE_IMPORT: i32 = 3;
    pub const FILE_MESSAGE: i32 = 4;
    pub const FILE_ENUM: i32 = 5;
    pub const FILE_SERVICE: i32 = 6;
    pub const FILE_EXTENSION: i32 = 7;
    pub const FILE_OPTIONS: i32 = 8;
    pub const MESSAGE_FIELD: i32 = 2;
    pub const MESSAGE_NESTED: i32 = 3;
    pub const MESSAGE_ENUM: i32 = 4;
    pub const MESSAGE_EXTENSION: i32 = 6;
    pub const MESSAGE_ONEOF: i32 = 8;
    pub const FIELD_EXTENDEE: i32 = 2;
    pub const FIELD_NUMBER: i32 = 3;
    pub const FIELD_TYPE_NAME: i32 = 6;
    pub const ENUM_VALUE: i32 = 2;
    pub const SERVICE_METHOD: i32 = 2;
    pub const METHOD_INPUT: i32 = 2;
    pub const METHOD_OUTPUT: i32 = 3;
}

#[derive(Clone, Debug)]
pub struct File {
    /// Names and options are as written. Editions stand as proto2, with features as options.
    pub proto: FileDescriptorProto,
    pub syntax: Syntax,
    pub has_custom_option: bool,
    /// The paths behind `import option`, which a descriptor set holds though no payload needs them.
    pub option_imports: Vec<String>,
    /// What messages call it.
    name: Arc<str>,
    /// The text, and what was changed before parsing it.
    text: Option<(Source, Arc<Edits>)>,
    /// Sorted by path.
    places: Arc<[Place]>,
}

#[derive(Debug)]
struct Place {
    path: Box<[i32]>,
    line_and_column: [i32; 2],
}

impl File {
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let text = &source.lossy_text();
        let error =
            |offset, message: &dyn Display| Diagnostic::at(&source.name, text, offset, message);
        let tokens = tokens::split(text);
        // As for protoc, a comment may hold any bytes.
        if let Err(not_text) = source.text()
            && tokens.iter().any(|token| token.text.contains(char::REPLACEMENT_CHARACTER))
        {
            return Err(not_text);
        }
        tokens::check_nesting(&tokens).map_err(|(offset, over)| error(offset, &over))?;
        let edits = edition::as_proto2(&tokens).map_err(|(offset, why)| error(offset, &why))?;
        let is_editions = edits.is_some();
        let mut edits = edits.unwrap_or_default();
        edits.mend(&tokens);
        let proto = protox_parse::parse(&source.name, &edits.apply(text)).map_err(|why| {
            let offset = why.span().map(|span| edits.original_offset(span.start));
            error(offset.unwrap_or(text.trim_end().len()), &why)
        })?;
        Ok(Self {
            has_custom_option: tokens::has_custom_option(&tokens),
            text: Some((source.clone(), Arc::new(edits))),
            ..Self::new(&source.name, proto, is_editions)
        })
    }

    pub fn new(name: &str, mut proto: FileDescriptorProto, is_editions: bool) -> Self {
        let locations = proto.source_code_info.take().unwrap_or_default().location.into_iter();
        let places = locations.filter_map(|it| {
            Some(Place { line_and_column: *it.span.first_chunk()?, path: it.path.into() })
        });
        let mut places: Vec<_> = places.collect();
        places.sort_by(|a, b| a.path.cmp(&b.path));
        let syntax = match proto.syntax() {
            _ if is_editions => Syntax::Editions,
            "proto3" => Syntax::Proto3,
            _ => Syntax::Proto2,
        };
        Self {
            proto,
            syntax,
            has_custom_option: false,
            option_imports: Vec::new(),
            name: name.into(),
            text: None,
            places: places.into(),
        }
    }

    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// For another file that has the same text.
    pub fn copy_for(&self, source: &Source) -> Self {
        let mut copy = self.clone().renamed(&source.name);
        copy.proto.name = Some(source.name.clone());
        copy
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_from_text(&self) -> bool {
        self.text.is_some()
    }

    pub fn package_location(&self) -> Location {
        self.location(&[tag::FILE_PACKAGE])
    }

    /// The line of the declaration at `path`.
    pub fn location(&self, path: &[i32]) -> Location {
        let line = self.line_and_column(path).map_or(0, |(line, _)| line as u32 + 1);
        Location { file: self.name.clone(), line }
    }

    /// An error or a warning about what is at `path`.
    pub fn diagnose(&self, path: &[i32], message: impl Display) -> Diagnostic {
        match (&self.text, self.line_and_column(path)) {
            (Some((source, edits)), Some((line, column))) => {
                let text = &source.lossy_text();
                let parsed = edits.apply(text);
                let start: usize = parsed.split_inclusive('\n').take(line).map(str::len).sum();
                Diagnostic::at(&self.name, text, edits.original_offset(start + column), message)
            }
            _ => Diagnostic::new(self.location(path), message),
        }
    }

    /// The error for the imports at these places, which were not found.
    pub fn lacks(&self, places: &[usize]) -> Diagnostic {
        let paths: Vec<_> =
            places.iter().map(|&at| format!("{:?}", self.proto.dependency[at])).collect();
        let next_step = match self.is_from_text() {
            true => "name the folder that it is under with -I",
            false => "build the descriptor set with --include_imports, or pass -I",
        };
        let message = format_args!("cannot find the import {}; {next_step}", paths.join(" or "));
        self.diagnose(&[tag::FILE_IMPORT, places.first().map_or(0, |&at| at as i32)], message)
    }

    /// Of `path` or else of the nearest declaration around it, counting from 0.
    fn line_and_column(&self, path: &[i32]) -> Option<(usize, usize)> {
        let place = (1..=path.len()).rev().find_map(|length| {
            self.places.binary_search_by(|place| place.path[..].cmp(&path[..length])).ok()
        })?;
        let [line, column] = self.places[place].line_and_column;
        Some((line.try_into().ok()?, column.try_into().ok()?))
    }
}
