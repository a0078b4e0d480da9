//! What a file imports, found without following any import.

use std::collections::HashSet;

use super::load::given;
use crate::format::{Cache, Diagnostic, Source};

/// Of a descriptor set, those that it does not hold itself.
pub fn imports(source: &Source, cache: &Cache) -> Result<Vec<String>, Diagnostic> {
    let files = given(source, cache)?;
    let held: HashSet<_> = files.iter().map(|file| file.proto.name()).collect();
    let paths = files.iter().flat_map(|file| &file.proto.dependency);
    Ok(paths.filter(|path| !held.contains(path.as_str())).cloned().collect())
}
