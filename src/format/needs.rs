//! What one schema file needs of others, found by parsing it alone.

use super::cache::Cache;
use super::declaration::Declaration;
use super::schema::Language;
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

/// How the files of one language are looked over.
struct Survey {
    language: Language,
    /// `None` if the file does not parse.
    needs: fn(&Source, &Cache, &mut Needs) -> Option<()>,
    /// `None` if it can only be taken as a whole.
    declarations: fn(&Source, &Cache) -> Option<Vec<Declaration>>,
}

const SURVEYS: [Survey; 6] = [
    Survey {
        language: Language::Avro,
        needs: |source, _, needs| {
            if avro::is_idl(source) {
                needs.all = avro::idl_imports(source).ok()?.into_iter().map(Need::file).collect();
            } else {
                let names = avro::names::Names::of(source).ok()?;
                needs.defined = names.defined;
                needs.all = names.borrowed.into_iter().map(Need::Type).collect();
            }
            Some(())
        },
        declarations: |source, _| {
            (!avro::is_idl(source)).then(|| Declaration::all_in_avro(source))?
        },
    },
    Survey {
        language: Language::Protobuf,
        needs: |source, cache, needs| {
            let need = |path: String| match protobuf::is_built_in(&path) {
                true => Need::BuiltIn(vec![path]),
                false => Need::file(path),
            };
            needs.all = protobuf::imports(source, cache).ok()?.into_iter().map(need).collect();
            Some(())
        },
        declarations: protobuf::declarations,
    },
    Survey {
        language: Language::Thrift,
        needs: |source, cache, needs| {
            let includes = thrift::Schema::includes(source, cache).ok()?;
            needs.all = includes.into_iter().map(Need::file).collect();
            Some(())
        },
        declarations: thrift::Schema::declarations_in,
    },
    Survey {
        language: Language::JsonSchema,
        needs: |source, _, needs| {
            let links = json::Links::of(source).ok()?;
            (needs.id, needs.all) =
                (links.id, links.referred.into_iter().map(Need::File).collect());
            Some(())
        },
        declarations: |source, _| Declaration::all_in_json_schema(source),
    },
    Survey::without_imports(Language::Connect),
    Survey::without_imports(Language::Pulsar),
];

impl Survey {
    const fn without_imports(language: Language) -> Self {
        Self { language, needs: |_, _, _| Some(()), declarations: |_, _| None }
    }

    fn of(language: Language) -> Option<&'static Self> {
        SURVEYS.iter().find(|survey| survey.language == language)
    }
}

impl Needs {
    /// `None` if the file does not parse.
    pub fn of(source: &Source, cache: &Cache) -> Option<Self> {
        let language = Language::of(source).ok()?;
        let mut needs = Self { language, all: Vec::new(), defined: Vec::new(), id: None };
        (Survey::of(language)?.needs)(source, cache, &mut needs).map(|()| needs)
    }

    /// Of the file that has these needs. `None` if it can only be taken as a whole.
    pub fn declarations(&self, source: &Source, cache: &Cache) -> Option<Vec<Declaration>> {
        (Survey::of(self.language)?.declarations)(source, cache)
    }
}

impl Need {
    fn file(path: String) -> Self {
        Self::File(vec![path])
    }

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
