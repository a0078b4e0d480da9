//! All the artifacts of an Apicurio, in every group, by the search that 2.x and 3.x share.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::error::Result;
use super::http::{Http, Request};
use super::listing::Gap;
use super::subject;

pub const DEFAULT_GROUP: &str = "default";

/// No order is unique, and a database may put ties in another order on each page. So each further
/// pass has another order, and pages that end elsewhere.
const PASSES: [(&str, usize); 4] = [
    ("orderby=name&order=asc", 500),
    ("orderby=name&order=desc", 487),
    ("orderby=createdOn&order=asc", 463),
    ("orderby=createdOn&order=desc", 431),
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    pub group_id: Option<String>,
    #[serde(alias = "id")]
    pub artifact_id: String,
    #[serde(alias = "type")]
    pub artifact_type: Option<String>,
}

pub struct Artifacts {
    pub found: BTreeSet<Artifact>,
    /// How many the server says that it has.
    count: usize,
}

impl Artifact {
    pub fn subject(&self) -> String {
        subject_of(self.group_id.as_deref(), &self.artifact_id)
    }
}

impl Artifacts {
    /// `None` if there is no such API below `api`.
    pub fn search(http: &Http, api: &str) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Page {
            artifacts: Vec<Artifact>,
            count: usize,
        }
        let mut all = Self { found: BTreeSet::new(), count: 0 };
        for (order, limit) in PASSES {
            let (mut seen, mut offset) = (BTreeSet::new(), 0);
            loop {
                let path = format!("{api}/search/artifacts?{order}&offset={offset}&limit={limit}");
                let Some(page) = http.send(&Request::get(path))?.json_if_found::<Page>()? else {
                    return Ok(None);
                };
                let known = seen.len();
                (all.count, offset) = (page.count, offset + page.artifacts.len());
                seen.extend(page.artifacts);
                if seen.len() == known || offset >= all.count {
                    break;
                }
            }
            all.found.append(&mut seen);
            if all.gap().is_none() {
                break;
            }
        }
        Ok(Some(all))
    }

    pub fn gap(&self) -> Option<Gap> {
        let (found, count) = (self.found.len(), self.count);
        (found < count).then(|| {
            Gap::unnamed(format!("Apicurio counts {count} artifacts, and its pages show {found}"))
        })
    }
}

/// A group stands as a context. That cannot hold a colon, so a group's is escaped.
pub fn subject_of(group: Option<&str>, artifact: &str) -> String {
    match group {
        None | Some(DEFAULT_GROUP) => artifact.to_owned(),
        Some(group) => subject::join(&format!(".{}", group.replace(':', "%3A")), artifact),
    }
}
