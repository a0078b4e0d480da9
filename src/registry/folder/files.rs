//! Schema files: safe names for any subject, and text that diffs well yet loses no byte.

use std::io::{self, Write as _};
use std::path::Path;

use serde_json::Value;

use super::manifest::ListedVersion;
use crate::registry::model::{Definition, SchemaType};
use crate::system::WholeFile;

const LONGEST_STEM: usize = 100;

/// The folder of a subject's files. Plain lower-case names stand as they are. Any other gets a
/// checksum after a `~`, so that names stay apart where the file system ignores case.
pub fn folder_name(subject: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "-_.".contains(c) { c } else { '_' };
    let stem: String = subject.chars().take(LONGEST_STEM).map(safe).collect();
    let stem = stem.trim_matches('.').to_ascii_lowercase();
    if is_a_windows_device(&stem) {
        format!("_{stem}~{:08x}", crc32c::crc32c(subject.as_bytes()))
    } else if stem == subject && !stem.is_empty() {
        stem
    } else {
        format!("{stem}~{:08x}", crc32c::crc32c(subject.as_bytes()))
    }
}

fn is_a_windows_device(name: &str) -> bool {
    let device = name.split('.').next().unwrap_or_default();
    let family = device.trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(family, "con" | "prn" | "aux" | "nul" | "com" | "lpt")
}

pub const fn extension(schema_type: SchemaType) -> &'static str {
    match schema_type {
        SchemaType::Avro => "avsc",
        SchemaType::Protobuf => "proto",
        SchemaType::Json | SchemaType::Pulsar => "json",
    }
}

/// The text of a one-line JSON schema indented, if [`read`] would get the very text back.
pub fn indented(definition: &Definition) -> Option<String> {
    let json: Value = serde_json::from_str(&definition.text).ok()?;
    (*json.to_string() == *definition.text).then(|| format!("{json:#}\n"))
}

/// Returns false, and writes nothing, if `path` holds something else.
pub fn write_new(path: &Path, content: &str) -> io::Result<bool> {
    match std::fs::read(path) {
        Ok(found) => return Ok(found == content.as_bytes()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut file = WholeFile::create(path)?;
    file.write_all(content.as_bytes())?;
    file.commit().map(|()| true)
}

pub fn read(root: &Path, entry: &ListedVersion) -> io::Result<Definition> {
    // A manifest from elsewhere must not be able to publish this machine's files to a registry.
    let path = root.join(&entry.file).canonicalize()?;
    if !path.starts_with(root.canonicalize()?) {
        return Err(io::Error::other("it is outside the registry's folder"));
    }
    let text = std::fs::read_to_string(path)?;
    let text = text.trim_start_matches('\u{feff}');
    let text = if entry.indented {
        serde_json::from_str::<Value>(text)?.to_string().into()
    } else {
        text.into()
    };
    Ok(Definition { schema_type: entry.schema_type, text, references: entry.references.clone() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn any_name_is_one_harmless_segment(subject in r"[./\\:aA \x00é]{0,6}|nul\.?a?|.{200}") {
            let name = folder_name(&subject);
            prop_assert!(name.len() < 128 && !name.starts_with('.') && !name.ends_with('.'));
            prop_assert!(name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '.' | '~')));
            prop_assert!(!name.is_empty() && !is_a_windows_device(&name));
        }
    }
}
