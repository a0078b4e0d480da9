//! The subjects that `GET /subjects` leaves out.

use std::collections::HashSet;

use serde::Deserialize;

use super::routes::{list, send};
use crate::registry::abilities::Abilities;
use crate::registry::apicurio::OwnApi;
use crate::registry::artifacts::{Artifact, DEFAULT_GROUP};
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, Request, segment};
use crate::registry::listing::{Gap, Listing};

const APICURIO_PAGE: usize = 1000;
/// Apicurio drops other artifacts after paging, so a page can be empty before the end.
const APICURIO_EMPTY_PAGES: usize = 10;

/// Confluent's aliases, which need have no version. Only the search for schemas names them.
pub fn aliases(http: &Http) -> Result<Listing> {
    #[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
    struct Latest {
        subject: String,
        aliases: Option<Vec<String>>,
    }
    let everywhere = segment(":*:");
    let path =
        format!("/schemas?aliases=true&latestOnly=true&deleted=true&subjectPrefix={everywhere}");
    match list::<Latest>(http, &path) {
        Ok(all) => {
            Ok(Listing::whole(all.into_iter().filter_map(|it| it.aliases).flatten().collect()))
        }
        Err(error @ RegistryError::Refused { status: 401 | 403, .. }) => {
            let gap = Gap::unnamed(format!("any aliases, which cannot be listed: {error}"));
            Ok(Listing { names: Vec::new(), gaps: vec![gap] })
        }
        // A server without this search is older than aliases.
        Err(RegistryError::Refused { status: 400 | 404 | 405 | 422, .. }) => Ok(Listing::default()),
        Err(error) => Err(error),
    }
}

/// Apicurio's Confluent API lists one group, and up to release 3.1 only its first 1,000 subjects.
/// Its own API names the rest. `is_wanted` judges each subject that is found that way.
pub fn apicurio(
    http: &Http,
    own_api: Result<Option<OwnApi<'_>>>,
    deleted: bool,
    is_wanted: impl Fn(&str) -> Result<bool>,
) -> Result<Listing> {
    let mut listing = Listing::whole(apicurio_pages(http, deleted)?);
    let artifacts = match own_api.transpose().map(|api| api?.artifacts()) {
        Some(Ok(artifacts)) => artifacts,
        unanswered => {
            let error = unanswered.and_then(Result::err);
            let cause =
                error.map_or("is not at this address".to_owned(), |it| format!("fails: {it}"));
            listing.gaps.push(Gap::unnamed(format!(
                "any subjects in other groups or past the list's limit; only Apicurio's own API \
                 names them, and that {cause}"
            )));
            return Ok(listing);
        }
    };
    let listed: HashSet<_> = listing.names.iter().cloned().collect();
    for artifact in &artifacts.found {
        let Artifact { group_id, artifact_id, artifact_type } = artifact;
        let group = group_id.as_deref().unwrap_or(DEFAULT_GROUP);
        let is_schema = |name: &&str| Abilities::COMMON_TYPES.iter().any(|it| it.name() == *name);
        // A server can be set to put the group into the subject.
        if [artifact.subject(), format!("{group}:{artifact_id}")]
            .iter()
            .any(|it| listed.contains(it))
        {
            continue;
        }
        let why = match artifact_type.as_deref().filter(|name| !is_schema(name)) {
            Some(other) => format!("all of this {other} artifact"),
            None if group != DEFAULT_GROUP => format!(
                "it is in the group {group}, which Apicurio's Confluent API does not list; \
                 an apicurio+http(s):// address reads every group"
            ),
            None => {
                listing.names.extend(is_wanted(artifact_id)?.then(|| artifact_id.clone()));
                continue;
            }
        };
        listing.gaps.push(Gap { subject: Some(artifact.subject()), why });
    }
    listing.gaps.extend(artifacts.gap());
    Ok(listing)
}

fn apicurio_pages(http: &Http, deleted: bool) -> Result<Vec<String>> {
    let (mut all, mut seen, mut barren) = (Vec::new(), HashSet::new(), 0);
    for offset in (0..).step_by(APICURIO_PAGE) {
        let path = format!("/subjects?deleted={deleted}&offset={offset}&limit={APICURIO_PAGE}");
        let page: Vec<String> = send(http, Request::get(path))?.json()?;
        let before = all.len();
        all.extend(page.into_iter().filter(|name| seen.insert(name.clone())));
        barren = if all.len() == before { barren + 1 } else { 0 };
        if barren == APICURIO_EMPTY_PAGES {
            break;
        }
    }
    Ok(all)
}
