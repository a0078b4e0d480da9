//! References to a subject's latest version, which some of Confluent's releases store as they are.

use super::survey::Snapshot;
use crate::registry::{Definition, Reference, Resolved};

/// Gives each the number that it is read as. A server leaves one open where another import had
/// reached that file first, so that import's version counts, and else the subject's latest.
pub fn pin(source: &mut Snapshot) {
    let is_open = |it: &Reference| it.version == Reference::LATEST;
    let mut pinned = Vec::new();
    for (name, holding) in source.iter() {
        for (at, version) in holding.versions.iter().enumerate() {
            if version.definition.references.iter().any(is_open) {
                pinned.push((name.clone(), at, references(&version.definition, name, source)));
            }
        }
    }
    for (name, at, references) in pinned {
        source.entry(name).or_default().versions[at].definition.references = references;
    }
}

fn references(definition: &Definition, referrer: &str, source: &Snapshot) -> Vec<Reference> {
    let number = |subject: &str, number| match number {
        Reference::LATEST => {
            let versions = &source.get(subject)?.versions;
            versions.iter().rfind(|it| !it.deleted).or(versions.last()).map(|it| it.number)
        }
        number => Some(number),
    };
    let fetch = |subject: &str, wanted| {
        let version = number(subject, wanted).and_then(|it| source.get(subject)?.version(it));
        Ok(version.map(|it| it.definition.clone()))
    };
    let resolved = Resolved::gather(String::new(), definition, referrer, fetch);
    let rivals = resolved.map(|it| it.rivals).unwrap_or_default();
    let mut references = definition.references.clone();
    for reference in references.iter_mut().filter(|it| it.version == Reference::LATEST) {
        let subject = reference.subject_from(referrer);
        let first =
            rivals.iter().find(|(name, [first, _])| *name == reference.name && first.0 == subject);
        let wanted = first.map_or(Reference::LATEST, |(_, [first, _])| first.1);
        reference.version = number(&subject, wanted).unwrap_or(wanted);
    }
    references
}
