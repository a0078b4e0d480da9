//! Avro IDL. The avdl crate turns it into JSON; this finds its imports and its lines.

mod convert;
mod outline;
mod staging;

pub use convert::convert;

use crate::format::{Diagnostic, Source};

pub fn is_idl(source: &Source) -> bool {
    source.name.to_ascii_lowercase().ends_with(".avdl")
}

/// The paths that a file imports, as it spells them.
pub fn idl_imports(source: &Source) -> Result<Vec<String>, Diagnostic> {
    let outline = outline::outline(&source.name, source.text()?)?;
    Ok(outline.imports.iter().map(|(_, path)| path.bare()).collect())
}
