//! One schema of a side, before and after it is compiled.

use std::path::PathBuf;
use std::rc::Rc;

use crate::format::{Diagnostic, Imports, Language, Location, Schema, Source};
use crate::registry::{Resolved, SchemaType};

/// One schema, not yet compiled.
pub enum Uncompiled {
    /// With the `-I` folders by which another command finds the same imports.
    File(Source, Rc<dyn Imports>, Vec<PathBuf>),
    Registered(Resolved),
}

pub struct Version<'e> {
    pub entry: &'e Uncompiled,
    pub schema: Schema,
    /// The file as a whole.
    pub file: Location,
}

impl Version<'_> {
    pub fn with_type(self, name: &str) -> Result<Self, Diagnostic> {
        let schema = self.schema.with_type(name);
        Ok(Self {
            schema: schema.map_err(|why| Diagnostic::in_file(self.entry.name(), why))?,
            ..self
        })
    }
}

impl Uncompiled {
    /// As `--schema` takes it.
    pub fn name(&self) -> &str {
        &self.source().name
    }

    pub fn include(&self) -> &[PathBuf] {
        match self {
            Self::File(.., include) => include,
            Self::Registered(_) => &[],
        }
    }

    pub fn compile(&self) -> Result<Version<'_>, Diagnostic> {
        let schema = match self {
            Self::File(source, imports, _) => Schema::compile(source, &**imports),
            Self::Registered(resolved) => resolved.compile(),
        }?;
        Ok(Version { entry: self, schema, file: Location { file: self.name().into(), line: 0 } })
    }

    pub fn source(&self) -> &Source {
        match self {
            Self::File(source, ..) => source,
            Self::Registered(resolved) => &resolved.source,
        }
    }

    /// Pulsar's schemas say which message a payload is.
    pub fn names_its_root(&self) -> bool {
        match self {
            Self::File(source, ..) => Language::of(source) == Ok(Language::Pulsar),
            Self::Registered(resolved) => resolved.schema_type == SchemaType::Pulsar,
        }
    }
}
