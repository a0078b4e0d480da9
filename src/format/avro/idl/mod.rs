//! Avro IDL. The avdl crate turns it into JSON; this finds its imports and its lines.

#[cfg(feature = "avdl")]
mod convert;
mod outline;
#[cfg(feature = "avdl")]
mod staging;

#[cfg(feature = "avdl")]
pub use convert::convert;

use crate::format::{Diagnostic, Source};

#[cfg(not(feature = "avdl"))]
pub fn convert(
    source: &Source,
    _: &dyn crate::format::Imports,
) -> Result<(crate::format::json::Document, Vec<Diagnostic>), Diagnostic> {
    Err(Diagnostic::in_file(&source.name, crate::system::feature::MissingFeature::AVDL))
}

pub fn is_idl(source: &Source) -> bool {
    source.name.to_ascii_lowercase().ends_with(".avdl")
}

/// The paths that a file imports, as it spells them.
pub fn idl_imports(source: &Source) -> Result<Vec<String>, Diagnostic> {
    let outline = outline::outline(&source.name, source.text()?)?;
    Ok(outline.imports.iter().map(|(_, path)| path.bare()).collect())
}
