//! Reading Apicurio's own API, in which releases 2 and 3 differ little.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::described::{Described, Notes};
use crate::registry::artifacts::{Artifacts, DEFAULT_GROUP};
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, Reply, Request, segment};
use crate::registry::model::Version;
use crate::registry::subject::{self, DEFAULT_CONTEXT};

const PAGE: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Release {
    Two,
    Three,
}

impl Release {
    pub const fn path(self) -> &'static str {
        match self {
            Self::Two => "/apis/registry/v2",
            Self::Three => "/apis/registry/v3",
        }
    }

    /// The newest whose API is below `root`.
    pub fn find(root: &Http) -> Result<Option<Self>> {
        for release in [Self::Three, Self::Two] {
            let reply = OwnApi { root, release }.get("/search/artifacts?offset=0&limit=1")?;
            if reply.json_if_found::<Value>()?.is_some() {
                return Ok(Some(release));
            }
        }
        Ok(None)
    }
}

#[derive(Clone, Copy)]
pub struct OwnApi<'h> {
    pub root: &'h Http,
    pub release: Release,
}

impl OwnApi<'_> {
    pub fn route(self, path: &str) -> String {
        format!("{}{path}", self.release.path())
    }

    pub fn get(self, path: &str) -> Result<Reply> {
        self.root.send(&Request::get(self.route(path)))
    }

    /// A whole list, or `None` if its owner is not there. `path` has a query already.
    fn list<T: DeserializeOwned>(self, path: &str, member: &str) -> Result<Option<Vec<T>>> {
        let mut all = Vec::new();
        loop {
            let reply = self.get(&format!("{path}&offset={}&limit={PAGE}", all.len()))?;
            let request = reply.request.clone();
            let Some(mut page) = reply.json_if_found::<Map<String, Value>>()? else {
                return Ok(None);
            };
            let items: Vec<T> = serde_json::from_value(page.remove(member).unwrap_or_default())
                .map_err(|error| RegistryError::failed(request, error))?;
            let is_empty = items.is_empty();
            all.extend(items);
            if is_empty || page.get("count").and_then(Value::as_u64) <= Some(all.len() as u64) {
                return Ok(Some(all));
            }
        }
    }

    /// For a list that the release always has, so that its absence means a wrong address.
    pub fn search<T: DeserializeOwned>(self, member: &str, query: &str) -> Result<Vec<T>> {
        self.list(&format!("/search/{member}?{query}"), member)?.ok_or_else(|| self.absence())
    }

    pub fn artifacts(self) -> Result<Artifacts> {
        Artifacts::search(self.root, self.release.path())?.ok_or_else(|| self.absence())
    }

    fn absence(self) -> RegistryError {
        let advice = match self.release {
            Release::Two => String::new(),
            Release::Three => {
                format!("; for Apicurio 2, end the address in {}", Release::Two.path())
            }
        };
        let why = format!("there is no {} here{advice}", self.release.path());
        RegistryError::failed(self.root.base(), why)
    }

    /// The versions of an artifact, oldest first, each with its number: its name if all names are
    /// numbers, and else its position.
    pub fn numbered(self, subject: &str) -> Result<Vec<(i64, Described)>> {
        let path = format!("{}/versions?orderby=globalId&order=asc", artifact(subject));
        let all: Vec<Described> = self.list(&path, "versions")?.unwrap_or_default();
        let names: Option<Vec<_>> = all.iter().map(Described::number).collect();
        let numbers = names.unwrap_or_else(|| (1..).take(all.len()).collect());
        let mut numbered: Vec<_> = numbers.into_iter().zip(all).collect();
        numbered.sort_by_key(|&(number, _)| number);
        Ok(numbered)
    }

    /// What the artifact has beyond `versions` and its level.
    pub fn extras(self, subject: &str, versions: &[Version]) -> Result<Vec<String>> {
        let rules = self.get(&format!("{}/rules", artifact(subject)))?;
        let rules = rules.json_if_found::<Vec<String>>()?.into_iter().flatten();
        let rules = rules.filter(|rule| rule != "COMPATIBILITY");
        let mut extras: Vec<_> = rules.map(|rule| format!("its {rule} rule")).collect();
        // In release 2, an artifact's notes are its latest version's.
        if self.release == Release::Three {
            let notes: Option<Notes> = self.get(&artifact(subject))?.json_if_found()?;
            let notes = notes.filter(|it| it.go_beyond(versions));
            extras.extend(notes.map(|_| "its title, description or labels".to_owned()));
        }
        for (number, found) in self.numbered(subject)? {
            extras.extend(found.extras(number, versions));
        }
        extras.dedup();
        Ok(extras)
    }
}

pub fn group_of(subject: &str) -> String {
    match subject::context_of(subject) {
        DEFAULT_CONTEXT => DEFAULT_GROUP.to_owned(),
        context => context.replacen('.', "", 1).replace("%3A", ":"),
    }
}

pub fn artifact(subject: &str) -> String {
    format!(
        "/groups/{}/artifacts/{}",
        segment(&group_of(subject)),
        segment(subject::split(subject).1)
    )
}
