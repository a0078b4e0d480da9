//! One schema of a side, before and after it is compiled.

use std::path::PathBuf;
use std::rc::Rc;

use super::imports::{Lender, TreeImports};
use super::tree::Tree;
use crate::format::{Diagnostic, Language, Location, Schema, Source};
use crate::registry::{Resolved, SchemaType};

/// One schema, not yet compiled.
#[derive(Clone)]
pub enum Uncompiled {
    File(Source, Rc<Tree>),
    Registered(Resolved),
}

pub struct Version<'e> {
    pub entry: &'e Uncompiled,
    pub schema: Schema,
    /// The file as a whole.
    pub file: Location,
    /// The `-I` folders by which another command finds the same imports.
    pub include: Vec<PathBuf>,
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

    /// The file as a whole.
    pub fn location(&self) -> Location {
        Location { file: self.name().into(), line: 0 }
    }

    pub fn source(&self) -> &Source {
        match self {
            Self::File(source, _) => source,
            Self::Registered(resolved) => &resolved.source,
        }
    }

    pub(super) fn in_tree(&self) -> Option<(&Tree, &Source)> {
        match self {
            Self::File(source, tree) => Some((tree, source)),
            Self::Registered(_) => None,
        }
    }

    pub fn compile(&self) -> Result<Version<'_>, Diagnostic> {
        self.compile_borrowing(None, &[])
    }

    /// Takes from the side of `lender` the imports that its own lacks, and those named in `broken`.
    pub fn compile_borrowing(
        &self,
        lender: Option<&Self>,
        broken: &[String],
    ) -> Result<Version<'_>, Diagnostic> {
        let (schema, include) = match self {
            Self::File(source, tree) => {
                let lender = lender.and_then(Self::in_tree);
                let lender = lender.map(|(tree, user)| Lender { tree, user, broken });
                let imports = TreeImports::new(tree, source, lender);
                (Schema::compile(source, &imports)?, imports.into_include())
            }
            Self::Registered(resolved) => (resolved.compile()?, Vec::new()),
        };
        Ok(Version { entry: self, schema, file: self.location(), include })
    }

    /// Reads the file as far as that can be done without reading its imports: it is compiled if
    /// it has none, or if something is amiss, and otherwise only parsed.
    pub fn skim(&self) -> Result<Language, Diagnostic> {
        if let Some((tree, source)) = self.in_tree()
            && let Some(needs) = tree.needs(source).filter(|it| !it.all.is_empty())
            && needs.all.iter().all(|need| {
                need.is_built_in() || tree.find(need, &source.name).is_ok_and(|it| !it.is_empty())
            })
        {
            return Ok(needs.language);
        }
        self.compile().and_then(|_| Language::of(self.source()))
    }

    /// The files that the sides of the two have so far imported from one and the same copy.
    pub fn imports_shared_with(&self, other: &Self) -> Vec<String> {
        let trees = self.in_tree().zip(other.in_tree());
        trees.map(|((mine, _), (theirs, _))| mine.shared_with(theirs)).unwrap_or_default()
    }

    /// Pulsar's schemas say which message a payload is.
    pub fn names_its_root(&self) -> bool {
        match self {
            Self::File(source, _) => Language::of(source) == Ok(Language::Pulsar),
            Self::Registered(resolved) => resolved.schema_type == SchemaType::Pulsar,
        }
    }
}
