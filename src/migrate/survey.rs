//! Reading what a registry holds. Nothing here writes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::error::Result;
use super::loss::{Finding, Loss};
use super::naming::Selection;
use super::pool::Pool;
use crate::registry::{
    Attachment, Gap, Level, LevelFault, Listing, Registry, RegistryError, Settings, Version,
};

/// All that a registry has under one name.
#[derive(Default)]
pub struct Holding {
    /// Oldest first, with the soft-deleted.
    pub versions: Vec<Version>,
    pub settings: Settings,
    pub inherited_level: Option<Level>,
    pub inherited_others: Map<String, Value>,
    /// Of a source: what no copy has, in words.
    pub extras: Vec<String>,
    pub attachments: Vec<Attachment>,
    /// Of a source: no filter chose it, but a chosen version refers to it.
    pub is_pulled_in: bool,
    /// Its own.
    pub mode: Option<String>,
    /// Of a target: the mode that it has without one of its own.
    pub inherited_mode: Option<String>,
    /// Of a target: why it cannot have the source's level.
    pub level_fault: Option<LevelFault>,
}

pub type Snapshot = BTreeMap<String, Holding>;

impl Holding {
    fn read(registry: &dyn Registry, name: &str) -> Result<Self> {
        let (settings, inherited_level) =
            (registry.settings(name)?, registry.inherited_level(name)?);
        let versions = match settings.alias() {
            Some(_) => registry.versions_behind_alias(name)?,
            None => registry.versions(name, true)?,
        };
        let inherited_others = registry.inherited_others(name)?;
        Ok(Self { versions, settings, inherited_level, inherited_others, ..Self::default() })
    }

    pub fn position(&self, number: i64) -> Option<usize> {
        self.versions.binary_search_by_key(&number, |version| version.number).ok()
    }

    pub fn version(&self, number: i64) -> Option<&Version> {
        self.position(number).map(|at| &self.versions[at])
    }

    fn is_empty(&self) -> bool {
        self.versions.is_empty()
            && self.extras.is_empty()
            && self.attachments.is_empty()
            && self.settings == Settings::default()
    }
}

/// The subjects that a selection takes.
#[derive(Default)]
pub struct Chosen {
    pub names: Vec<String>,
    /// What it would take, or might, and the source does not list.
    pub gaps: Vec<(Loss, Finding)>,
    pub warning: Option<String>,
}

pub fn choose(registry: &dyn Registry, selection: &Selection) -> Result<Chosen> {
    let (mut listings, mut chosen) = (vec![Listing::whole(selection.names())], Chosen::default());
    if !selection.is_by_name() {
        listings.extend([registry.listing(true)?, registry.aliases()?]);
    } else if selection.spans_contexts() && registry.may_have_contexts() {
        match registry.listing(true) {
            Err(error @ RegistryError::Refused { status: 401 | 403, .. }) => {
                chosen.warning = Some(format!(
                    "only the default context was searched; --source-context names another: {error}"
                ));
            }
            listing => listings.push(listing?),
        }
    }
    let mut names = BTreeSet::new();
    for listing in listings {
        names.extend(listing.names.into_iter().filter(|name| selection.takes(name)));
        for Gap { subject, why } in listing.gaps {
            if subject.as_ref().map_or(!selection.is_by_name(), |name| selection.takes(name)) {
                let subject = subject.as_deref().unwrap_or("(unknown)");
                chosen.gaps.push((Loss::Unlisted, Finding::new(subject, None, why)));
            }
        }
    }
    Ok(Chosen { names: names.into_iter().collect(), ..chosen })
}

/// The subjects that `selection` has chosen, and every subject that they refer to.
pub fn source(
    registry: &dyn Registry,
    mut names: Vec<String>,
    selection: &Selection,
    pool: Pool,
) -> Result<Snapshot> {
    let mut snapshot = Snapshot::new();
    while !names.is_empty() {
        let holdings = pool.map("reading the source", &names, |name| {
            let holding = Holding::read(registry, name)?;
            let extras = registry.extras(name, &holding.versions)?;
            let attachments = registry.attachments(name, &holding.versions)?;
            // Not every server has modes, or lets every reader see them.
            let mode = match registry.mode(name) {
                Err(RegistryError::Refused { .. }) => None,
                mode => mode?,
            };
            let is_pulled_in = !selection.takes(name);
            Ok(Holding { extras, attachments, mode, is_pulled_in, ..holding })
        })?;
        let mut referenced = BTreeSet::new();
        for (name, holding) in names.into_iter().zip(holdings) {
            let references = holding.versions.iter().flat_map(|it| &it.definition.references);
            referenced.extend(references.map(|reference| reference.subject_from(&name)));
            snapshot.insert(name, holding);
        }
        names = referenced.into_iter().filter(|name| !snapshot.contains_key(name)).collect();
    }
    snapshot.retain(|_, holding| !holding.is_empty());
    Ok(snapshot)
}

/// What the target has under a name that is to get `level`. Its other subjects are never read.
pub fn target(
    registry: &dyn Registry,
    name: &str,
    level: Option<Level>,
    with_mode: bool,
) -> Result<Holding> {
    let (mode, inherited_mode) = if with_mode {
        (registry.mode(name)?, registry.inherited_mode(name)?)
    } else {
        (None, None)
    };
    let level_fault = level.map_or(Ok(None), |level| registry.level_fault(name, level))?;
    Ok(Holding { mode, inherited_mode, level_fault, ..Holding::read(registry, name)? })
}
