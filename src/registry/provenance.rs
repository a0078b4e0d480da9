//! Whether an ID map belongs to the registries of a run.

use super::api::Registry;
use super::error::{RegistryError, Result};
use crate::prefix::{IdMap, MapEnd};

#[derive(Debug, thiserror::Error)]
pub enum ForeignMap {
    #[error(
        "the ID map leads from {from} to {to}, and in {registry} its IDs are other schemas or \
         none; give the map that `wirelens migrate` wrote for that registry"
    )]
    Mismatch { from: String, to: String, registry: String },
    #[error("cannot tell whether the ID map is this registry's: {0}")]
    Unchecked(#[from] RegistryError),
}

impl ForeignMap {
    pub fn new([source, target]: [&MapEnd; 2], registry: &dyn Registry) -> Self {
        let (from, to) = (source.address.clone(), target.address.clone());
        Self::Mismatch { from, to, registry: registry.address().to_owned() }
    }
}

/// For a run that reads old records through `registries`: one of them must be the map's source,
/// unless all are its target. A map that does not know its registries passes.
pub fn check_map(map: &IdMap, registries: &[&dyn Registry]) -> std::result::Result<(), ForeignMap> {
    let Some([source, target]) = map.ends() else { return Ok(()) };
    if registries.iter().any(|registry| registry.is_at(source)) {
        return Ok(());
    }
    let mut stranger = None;
    for &registry in registries {
        if registry.is(source)? {
            return Ok(());
        }
        if stranger.is_none() && !registry.is(target)? {
            stranger = Some(registry);
        }
    }
    stranger.map_or(Ok(()), |registry| Err(ForeignMap::new([source, target], registry)))
}

/// For a run from one registry to another: each that is known must be that end of the map.
pub fn check_ends(
    map: &IdMap,
    registries: [Option<&dyn Registry>; 2],
) -> std::result::Result<(), ForeignMap> {
    let Some(ends) = map.ends() else { return Ok(()) };
    for (end, registry) in ends.into_iter().zip(registries) {
        if let Some(registry) = registry
            && !registry.is(end)?
        {
            return Err(ForeignMap::new(ends, registry));
        }
    }
    Ok(())
}

impl dyn Registry + '_ {
    /// A registry has many addresses, and a backup is as good as the original. So at another
    /// address, the schemas that the map has marked decide: some are there, and none differs.
    pub fn is(&self, end: &MapEnd) -> Result<bool> {
        if self.is_at(end) {
            return Ok(true);
        }
        let mut has_any = false;
        for (id, subject, checksum) in end.marks() {
            let scope = self.context().map_or_else(|| subject.to_owned(), |_| self.qualify(""));
            match self.by_id(id, &scope)? {
                Some(found) if found.definition.checksum() != checksum => return Ok(false),
                found => has_any |= found.is_some(),
            }
        }
        Ok(has_any)
    }

    fn is_at(&self, end: &MapEnd) -> bool {
        self.context().is_none() && self.identity() == end.address
    }
}
