//! What one schema file needs of others, found by parsing it alone.

use super::cache::Cache;
use super::declaration::Declaration;
use super::language::Language;
use super::source::Source;
use super::{avro, json, protobuf, thrift};

#[derive(Debug)]
pub struct Needs {
    pub language: Language,
    pub all: Vec<Need>,
    /// The full names of the Avro types that it offers to others.
    pub defined: Vec<String>,
    /// The URI by which other JSON Schemas may refer to it.
    pub id: Option<String>,
}

/// Each has its spellings in the order in which they are tried.
#[derive(Debug)]
pub enum Need {
    /// An import, an include, or the document behind a `$ref`.
    File(Vec<String>),
    /// An import that compilers and registries supply themselves.
    BuiltIn(Vec<String>),
    /// An Avro type.
    Type(Vec<String>),
}

impl Needs {
    /// `None` if the file does not parse.
    pub fn of(source: &Source, cache: &Cache) -> Option<Self> {
        let language = Language::of(source).ok()?;
        let file = |path| Need::File(vec![path]);
        let (mut defined, mut id) = (Vec::new(), None);
        let all = match language {
            Language::Avro if avro::is_idl(source) => {
                avro::idl_imports(source).ok()?.into_iter().map(file).collect()
            }
            Language::Avro => {
                let names = avro::names::Names::of(source).ok()?;
                defined = names.defined;
                names.borrowed.into_iter().map(Need::Type).collect()
            }
            Language::Protobuf => {
                let need = |path: String| match protobuf::is_built_in(&path) {
                    true => Need::BuiltIn(vec![path]),
                    false => file(path),
                };
                protobuf::imports(source, cache).ok()?.into_iter().map(need).collect()
            }
            Language::Thrift => {
                thrift::Schema::includes(source, cache).ok()?.into_iter().map(file).collect()
            }
            Language::JsonSchema => {
                let links = json::Links::of(source).ok()?;
                id = links.id;
                links.referred.into_iter().map(Need::File).collect()
            }
            Language::Connect | Language::Pulsar => Vec::new(),
        };
        Some(Self { language, all, defined, id })
    }

    /// Of the file that has these needs. `None` if it can only be taken as a whole.
    pub fn declarations(&self, source: &Source, cache: &Cache) -> Option<Vec<Declaration>> {
        match self.language {
            Language::Avro if avro::is_idl(source) => None,
            Language::Avro => Declaration::all_in_avro(source),
            Language::Protobuf => protobuf::declarations(source, cache),
            Language::Thrift => thrift::Schema::declarations_in(source, cache),
            Language::JsonSchema => Declaration::all_in_json_schema(source),
            Language::Connect | Language::Pulsar => None,
        }
    }
}

impl Need {
    pub fn spellings(&self) -> &[String] {
        let (Self::File(spellings) | Self::BuiltIn(spellings) | Self::Type(spellings)) = self;
        spellings
    }

    pub fn name(&self) -> &str {
        self.spellings().first().map_or("", String::as_str)
    }

    pub const fn is_built_in(&self) -> bool {
        matches!(self, Self::BuiltIn(_))
    }
}
