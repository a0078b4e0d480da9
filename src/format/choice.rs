//! Choosing a schema's type and format, as `--type` and `--format` do.

use super::kind::TypeId;
use super::schema::{Format, Model, Schema};

/// How many names an error lists before it says how many more there are.
const LISTED_TYPES: usize = 40;

/// `--type` or `--format` does not suit the schema.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error("the schema has no type {0:?}; its types are: {1}")]
    NoSuchType(String, String),
    #[error("{0:?} could be any of: {1}; give --type the full name")]
    AmbiguousType(String, String),
    #[error("choose the payload's type with --type: {0}")]
    NeedsType(String),
    #[error(
        "the {0} schema cannot describe {1} payloads; leave out --format, or pass another schema"
    )]
    Format(&'static str, &'static str),
    #[error("choose the protocol to write: -f thrift-binary or -f thrift-compact")]
    NeedsProtocol,
    #[error("the reader's {0} schema cannot read this {1} payload")]
    Reader(&'static str, &'static str),
    #[error(
        "the value is a whole Avro container, which a consumer of single values cannot read; \
         to resolve its rows, save it as a file and pass that"
    )]
    Container,
}

impl Schema {
    /// Chooses the root by its full name, or by an end of it that only one type has.
    pub fn with_type(self, name: &str) -> Result<Self, ChoiceError> {
        let types = self.types();
        let is_root = match (&self.model, self.root) {
            (Model::Avro(schema), Some(root)) => schema.type_name(root) == name,
            // These have one type, whatever it is called.
            (model, _) => matches!(model, Model::Json(_) | Model::Connect(_)),
        };
        if is_root {
            return Ok(self);
        }
        let wanted = name.trim_start_matches('.');
        let suffix = format!(".{wanted}");
        let mut matches: Vec<_> = types.iter().copied().filter(|t| t.1 == wanted).collect();
        if matches.is_empty() {
            matches.extend(types.iter().filter(|t| t.1.ends_with(&suffix)));
        }
        let root = match matches[..] {
            [(root, _)] => Some(root),
            [] => return Err(ChoiceError::NoSuchType(name.to_owned(), listed(&types))),
            _ => return Err(ChoiceError::AmbiguousType(name.to_owned(), listed(&matches))),
        };
        Ok(Self { root, ..self })
    }

    /// Chooses a Thrift protocol, JSON text in place of Avro's binary, or Avro for Connect.
    pub fn with_format(self, format: Format) -> Result<Self, ChoiceError> {
        if let (Model::Connect(schema), Format::Avro) = (&self.model, format) {
            return Ok(Self::of(Model::Avro(schema.to_avro())));
        }
        match self.model.parts().formats.contains(&format) {
            true => Ok(Self { format: Some(format), ..self }),
            false => Err(ChoiceError::Format(self.title(), format.title())),
        }
    }

    /// The error for a payload whose type nothing has settled.
    pub fn needs_type(&self) -> ChoiceError {
        ChoiceError::NeedsType(listed(&self.types()))
    }
}

fn listed(types: &[(TypeId, &str)]) -> String {
    let names: Vec<_> = types.iter().take(LISTED_TYPES).map(|&(_, name)| name).collect();
    match types.len() - names.len() {
        _ if names.is_empty() => "(it names none)".to_owned(),
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
