//! The ID map on disk. It only grows, so that several runs can share one.

use std::path::{Path, PathBuf};

use super::error::{MigrateError, Result};
use super::goal::Goal;
use super::matching::Placed;
use crate::prefix::{IdMap, Kind, Mapped, SchemaId};
use crate::system::WholeFile;

#[derive(Clone)]
pub struct IdFile {
    pub path: PathBuf,
    pub map: IdMap,
}

impl IdFile {
    pub fn open(path: &Path) -> Result<Self> {
        let map = if path.exists() { IdMap::load(path)? } else { IdMap::default() };
        Ok(Self { path: path.to_owned(), map })
    }

    pub fn save(&self) -> Result<()> {
        WholeFile::write_durably(&self.path, self.map.to_json().as_bytes()).map_err(|error| {
            MigrateError::in_file(&self.path, format_args!("cannot write the ID map: {error}"))
        })
    }
}

/// Adds the IDs that `map` lacks, of the items that `place_of` knows a place for, and returns them.
pub fn extend(
    map: &mut IdMap,
    goal: &Goal,
    place_of: impl Fn(usize) -> Option<Placed>,
) -> Vec<SchemaId> {
    let mut added = Vec::new();
    for &(old, index) in &goal.ids {
        let Some(placed) = place_of(goal.bearer(index)) else { continue };
        let new = match (old, placed.guid) {
            (SchemaId::Guid(_), Some(guid)) => SchemaId::Guid(guid),
            _ => placed.id,
        };
        // Pulsar's records carry a version in place of an ID, and no prefix.
        let is_pulsars = [old, new].iter().any(|id| matches!(id, SchemaId::Version(_)));
        let format = goal.items[index].wanted.definition.schema_type.format();
        let mapped = Mapped { id: new.bare(), kind: kind(old, new), format };
        if !is_pulsars && map.get(old).is_none() && map.insert_mapped(old, mapped).is_ok() {
            added.push(old);
        }
    }
    added
}

/// The prefix that the target's clients read, or `None` where a record's own still does.
fn kind(old: SchemaId, new: SchemaId) -> Option<Kind> {
    use SchemaId::{ContentId, GlobalId, Number};
    match (old, new) {
        (Number(_), Number(_)) | (GlobalId(_) | ContentId(_), GlobalId(_) | ContentId(_)) => None,
        (_, Number(_)) => Some(Kind::Confluent),
        (_, GlobalId(_) | ContentId(_)) => Some(Kind::Apicurio),
        _ => Kind::of(new),
    }
}
