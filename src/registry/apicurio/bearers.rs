//! From an ID to a version that has it, which alone tells the schema's type and group.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::described::Described;
use super::own_api::{OwnApi, Release};
use crate::registry::artifacts::{Artifact, subject_of};
use crate::registry::error::Result;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Id {
    Global(i64),
    Content(i64),
}

impl Id {
    const fn both_of(version: &Described) -> [Self; 2] {
        [Self::Global(version.global_id), Self::Content(version.content_id)]
    }

    const fn parts(self) -> (&'static str, i64) {
        match self {
            Self::Global(number) => ("globalId", number),
            Self::Content(number) => ("contentId", number),
        }
    }
}

/// Release 2 searches only each artifact's latest version, so for others all are listed, once.
#[derive(Default)]
pub struct Bearers {
    subjects: Mutex<Option<HashMap<Id, String>>>,
}

impl Bearers {
    /// With its subject.
    pub fn find(&self, api: OwnApi<'_>, id: Id) -> Result<Option<(String, Described)>> {
        let (name, number) = id.parts();
        let query = format!("{name}={number}");
        if api.release == Release::Three {
            let found = api.search::<Described>("versions", &query)?.into_iter().next();
            return Ok(found.map(|it| {
                let artifact = it.artifact_id.as_deref().unwrap_or_default();
                (subject_of(it.group_id.as_deref(), artifact), it)
            }));
        }
        let subject = match api.search::<Artifact>("artifacts", &query)?.first() {
            Some(artifact) => Some(artifact.subject()),
            None => self.among_all(api, id)?,
        };
        let Some(subject) = subject else { return Ok(None) };
        let mut versions = api.numbered(&subject)?.into_iter().map(|(_, version)| version);
        Ok(versions.find(|it| Id::both_of(it).contains(&id)).map(|it| (subject, it)))
    }

    fn among_all(&self, api: OwnApi<'_>, id: Id) -> Result<Option<String>> {
        let mut known = self.subjects.lock().unwrap_or_else(PoisonError::into_inner);
        let (name, number) = id.parts();
        let is_stale = match &*known {
            Some(all) => {
                !all.contains_key(&id) && api.get(&format!("/ids/{name}s/{number}"))?.is_success()
            }
            None => true,
        };
        if is_stale {
            let mut all = HashMap::new();
            for subject in api.artifacts()?.found.iter().map(Artifact::subject) {
                for (_, version) in api.numbered(&subject)? {
                    all.extend(Id::both_of(&version).map(|id| (id, subject.clone())));
                }
            }
            *known = Some(all);
        }
        Ok(known.as_ref().and_then(|all| all.get(&id).cloned()))
    }
}
