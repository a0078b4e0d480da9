//! The ID map on disk. It only grows, so that several runs between two registries can share one.

use std::path::{Path, PathBuf};

use super::error::{FileError, Result};
use super::goal::Goal;
use super::matching::Placed;
use crate::prefix::{IdMap, Kind, Mapped, SchemaId};
use crate::registry::{Registry, check_ends};
use crate::system::WholeFile;

#[derive(Clone)]
pub struct IdFile {
    pub path: PathBuf,
    pub map: IdMap,
}

impl IdFile {
    /// Fails for the map of another source or target.
    pub fn open(path: &Path, source: &dyn Registry, target: &dyn Registry) -> Result<Self> {
        let mut map = if path.exists() { IdMap::load(path)? } else { IdMap::default() };
        check_ends(&map, [Some(source), Some(target)])
            .map_err(|why| FileError::ForeignMap(why).at(path))?;
        map.adopt(source.identity(), target.identity());
        Ok(Self { path: path.to_owned(), map })
    }

    pub fn save(&self) -> Result<()> {
        WholeFile::write_durably(&self.path, self.map.to_json().as_bytes())
            .map_err(|error| FileError::MapUnwritten(error).at(&self.path))
    }
}

/// Adds the IDs that `map` lacks, of the items that `place_of` knows a place for, and returns them.
pub fn extend(
    map: &mut IdMap,
    goal: &Goal,
    place_of: impl Fn(usize) -> Option<Placed>,
) -> Vec<SchemaId> {
    let (mut added, mut in_source, mut in_target) = (Vec::new(), Vec::new(), Vec::new());
    for &(old, index) in &goal.ids {
        let Some(placed) = place_of(goal.bearer(index)) else { continue };
        let new = match (old, placed.guid) {
            (SchemaId::Guid(_), Some(guid)) => SchemaId::Guid(guid),
            _ => placed.id,
        };
        // Pulsar's records carry a version in place of an ID, and no prefix.
        if [old, new].iter().any(|id| matches!(id, SchemaId::Version(_))) {
            continue;
        }
        let item = &goal.items[index];
        if !matches!(old, SchemaId::Guid(_)) {
            let subject = &goal.subjects[item.subject];
            in_source.push((old, subject.source.as_str(), item.checksum));
            in_target.push((new, subject.target.as_str(), placed.checksum));
        }
        let format = item.wanted.definition.schema_type.format();
        let mapped = Mapped { id: new.bare(), kind: kind(old, new), format };
        if map.get(old).is_none() && map.insert_mapped(old, mapped).is_ok() {
            added.push(old);
        }
    }
    map.mark([&in_source, &in_target]);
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
