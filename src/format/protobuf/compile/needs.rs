//! What a file imports, found without following any import.

use super::binary;
use super::file::File;
use crate::format::{Diagnostic, Source};

/// A descriptor set needs only what it does not hold.
pub fn imports(source: &Source) -> Result<Vec<String>, Diagnostic> {
    let files = match binary::files(source)? {
        Some(files) => files,
        None => vec![File::parse(source)?],
    };
    let is_held = |path: &&String| files.iter().any(|file| file.proto.name() == *path);
    Ok(files
        .iter()
        .flat_map(|it| &it.proto.dependency)
        .filter(|it| !is_held(it))
        .cloned()
        .collect())
}
