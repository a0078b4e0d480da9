//! Apicurio's native v3 API. A subject is an artifact, and its group stands as its context.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use url::Url;

use super::abilities::Abilities;
use super::api::Registry;
use super::artifacts::{Artifact, Artifacts, DEFAULT_GROUP, subject_of};
use super::error::{RegistryError, Result};
use super::http::{Http, Reply, Request, segment};
use super::level::Level;
use super::listing::Listing;
use super::model::{Definition, Found, Reference, Registered, SchemaType, Settings, Version};
use super::subject::{self, DEFAULT_CONTEXT};
use crate::prefix::SchemaId;
use crate::system::Endpoint;

const API: &str = "/apis/registry/v3";
const PAGE: usize = 500;
const LONGEST_NAME: usize = 512;

pub struct Apicurio {
    http: Http,
    address: String,
    /// Whether producers write global IDs. A prefix does not tell.
    uses_global_ids: bool,
}

/// A version as lists and searches describe it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    group_id: Option<String>,
    artifact_id: Option<String>,
    version: String,
    global_id: i64,
    content_id: i64,
    artifact_type: String,
    state: Option<String>,
    #[serde(flatten)]
    notes: Notes,
}

/// What people write on an artifact or a version.
#[derive(Deserialize)]
struct Notes {
    name: Option<String>,
    description: Option<String>,
    labels: Option<Map<String, Value>>,
}

impl Notes {
    fn exist(&self) -> bool {
        self.name.iter().chain(&self.description).any(|text| !text.is_empty())
            || self.labels.as_ref().is_some_and(|labels| !labels.is_empty())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pointer {
    group_id: Option<String>,
    artifact_id: String,
    #[serde(default)]
    version: String,
    #[serde(default)]
    name: Option<String>,
}

impl Described {
    fn schema_type(&self) -> Option<SchemaType> {
        Abilities::COMMON_TYPES.iter().copied().find(|known| known.name() == self.artifact_type)
    }

    fn is(&self, state: &str) -> bool {
        self.state.as_deref() == Some(state)
    }
}

impl Apicurio {
    /// `?ids=global` in `url`, or the serializers' own property, chooses the numbering.
    pub fn new(mut url: Url, endpoint: &Endpoint) -> Result<Self> {
        let in_url =
            url.query_pairs().find(|(key, _)| key == "ids").map(|(_, ids)| ids.into_owned());
        let ids = in_url.or_else(|| endpoint.get("apicurio.registry.use-id").map(str::to_owned));
        let uses_global_ids = match ids.map(|ids| ids.to_ascii_lowercase()).as_deref() {
            Some("global" | "globalid") => true,
            Some("content" | "contentid") | None => false,
            Some(_) => {
                return Err(RegistryError::Setup(
                    "Apicurio's IDs are global or content".to_owned(),
                ));
            }
        };
        let root = url.path().trim_end_matches('/').trim_end_matches(API).to_owned();
        url.set_path(&format!("{root}{API}"));
        let http = Http::new(url, endpoint)?;
        let address = format!("apicurio+{}", http.base().trim_end_matches(API));
        Ok(Self { http, address, uses_global_ids })
    }

    fn get(&self, path: String) -> Result<Reply> {
        self.http.send(&Request::get(path))
    }

    /// A whole list, or `None` if its owner is not there. `path` has a query already.
    fn list<T: DeserializeOwned>(&self, path: &str, member: &str) -> Result<Option<Vec<T>>> {
        let mut all = Vec::new();
        loop {
            let reply = self.get(format!("{path}&offset={}&limit={PAGE}", all.len()))?;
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

    /// For a list that every Apicurio has, so that its absence means a wrong address.
    fn search<T: DeserializeOwned>(&self, member: &str, query: &str) -> Result<Vec<T>> {
        let found = self.list(&format!("/search/{member}?{query}"), member)?;
        found.ok_or_else(|| self.no_api())
    }

    fn no_api(&self) -> RegistryError {
        RegistryError::failed(&self.address, format!("there is no {API} here"))
    }

    fn set_state(&self, subject: &str, version: &Described, state: &str) -> Result<()> {
        let path = format!("{}/versions/{}/state", artifact(subject), segment(&version.version));
        self.http.send(&Request::put(path, &json!({ "state": state })))?.success().map(drop)
    }

    /// The versions of an artifact, oldest first, each with its number: its name if all names are
    /// numbers, and else its position.
    fn numbered(&self, subject: &str) -> Result<Vec<(i64, Described)>> {
        let path = format!("{}/versions?orderby=globalId&order=asc", artifact(subject));
        let all: Vec<Described> = self.list(&path, "versions")?.unwrap_or_default();
        let names: Option<Vec<_>> =
            all.iter().map(|described| number_in(&described.version)).collect();
        let numbers = names.unwrap_or_else(|| (1..).take(all.len()).collect());
        let mut numbered: Vec<_> = numbers.into_iter().zip(all).collect();
        numbered.sort_by_key(|&(number, _)| number);
        Ok(numbered)
    }

    fn id_of(&self, described: &Described) -> SchemaId {
        if self.uses_global_ids {
            SchemaId::GlobalId(described.global_id)
        } else {
            SchemaId::ContentId(described.content_id)
        }
    }

    /// `None` for an artifact that is no schema. Content is fetched by its own ID, which works
    /// whatever the version's state.
    fn definition(&self, described: &Described, subject: &str) -> Result<Option<Definition>> {
        let Some(schema_type) = described.schema_type() else {
            return Ok(None);
        };
        let content = format!("/ids/contentIds/{}", described.content_id);
        let pointers: Vec<Pointer> = self.get(format!("{content}/references"))?.json()?;
        let reply = self.get(content)?.success()?;
        let text = str::from_utf8(&reply.body)
            .map_err(|why| RegistryError::failed(&reply.request, why))?;
        let references = pointers.into_iter().map(|pointer| self.reference(pointer, subject));
        let references = references.collect::<Result<_>>()?;
        Ok(Some(Definition { schema_type, text: text.into(), references }))
    }

    fn reference(&self, pointer: Pointer, referrer: &str) -> Result<Reference> {
        let subject = subject_of(pointer.group_id.as_deref(), &pointer.artifact_id);
        let numbered = self.numbered(&subject)?;
        let found = numbered.iter().find(|(_, described)| described.version == pointer.version);
        let &(version, _) = found.ok_or_else(|| {
            let why =
                format!("{referrer} refers to {subject}@{}, which is not there", pointer.version);
            RegistryError::failed(&self.address, why)
        })?;
        let subject = subject::relative(subject::context_of(referrer), &subject);
        Ok(Reference { name: pointer.name.unwrap_or_default(), subject, version })
    }

    fn pointer(&self, reference: &Reference, referrer: &str) -> Result<Value> {
        let subject = reference.subject_from(referrer);
        let named = self.numbered(&subject)?.into_iter().find(|&(n, _)| n == reference.version);
        let version =
            named.map_or_else(|| reference.version.to_string(), |(_, found)| found.version);
        let (group, artifact) = (group_of(&subject), subject::split(&subject).1);
        Ok(
            json!({ "groupId": group, "artifactId": artifact, "version": version, "name": reference.name }),
        )
    }

    fn load(&self, subject: &str, number: i64, described: &Described) -> Result<Option<Version>> {
        Ok(self.definition(described, subject)?.map(|definition| Version {
            deleted: described.is("DISABLED"),
            ..Version::plain(number, self.id_of(described), definition)
        }))
    }

    fn rule(&self, owner: &str) -> Result<Option<Level>> {
        #[derive(Deserialize)]
        struct Rule {
            config: Level,
        }
        let rule: Option<Rule> =
            self.get(format!("{owner}/rules/COMPATIBILITY"))?.json_if_found()?;
        Ok(rule.map(|rule| rule.config))
    }
}

impl Registry for Apicurio {
    fn address(&self) -> &str {
        &self.address
    }

    fn subjects(&self, deleted: bool) -> Result<Vec<String>> {
        Ok(self.listing(deleted)?.names)
    }

    /// This has the artifacts that are no schemas too.
    fn listing(&self, _deleted: bool) -> Result<Listing> {
        let artifacts = Artifacts::search(&self.http, "")?.ok_or_else(|| self.no_api())?;
        let names = artifacts.found.iter().map(Artifact::subject).collect();
        Ok(Listing { names, gaps: artifacts.gap().into_iter().collect() })
    }

    fn versions(&self, subject: &str, deleted: bool) -> Result<Vec<Version>> {
        let mut numbered = self.numbered(subject)?;
        numbered.retain(|(_, found)| !found.is("DRAFT") && (deleted || !found.is("DISABLED")));
        let load =
            |(number, described): &(i64, _)| self.load(subject, *number, described).transpose();
        numbered.iter().filter_map(load).collect()
    }

    fn version(&self, subject: &str, number: i64) -> Result<Option<Version>> {
        let found = self.numbered(subject)?.into_iter().find(|&(other, _)| other == number);
        found.map_or(Ok(None), |(_, described)| self.load(subject, number, &described))
    }

    fn may_have(&self, id: SchemaId) -> bool {
        matches!(id, SchemaId::GlobalId(_) | SchemaId::ContentId(_) | SchemaId::Number(_))
    }

    /// In both numberings.
    fn ids(&self) -> Result<Vec<SchemaId>> {
        let all: Vec<Described> = self.search("versions", "orderby=globalId&order=asc")?;
        let both =
            |it: Described| [SchemaId::GlobalId(it.global_id), SchemaId::ContentId(it.content_id)];
        Ok(all.into_iter().flat_map(both).collect())
    }

    fn by_id(&self, id: SchemaId, _subject: &str) -> Result<Option<Found>> {
        let query = match id {
            SchemaId::GlobalId(n) => format!("globalId={n}"),
            SchemaId::Number(n) if self.uses_global_ids => format!("globalId={n}"),
            SchemaId::ContentId(n) | SchemaId::Number(n) => format!("contentId={n}"),
            _ => return Ok(None),
        };
        let Some(described) = self.search::<Described>("versions", &query)?.into_iter().next()
        else {
            return Ok(None);
        };
        let artifact = described.artifact_id.as_deref().unwrap_or_default();
        let subject = subject_of(described.group_id.as_deref(), artifact);
        let (definition, version) =
            (self.definition(&described, &subject)?, number_in(&described.version));
        Ok(definition.map(|definition| Found::plain(definition, Some(subject), version)))
    }

    fn settings(&self, subject: &str) -> Result<Settings> {
        Ok(Settings { level: self.rule(&artifact(subject))?, ..Settings::default() })
    }

    fn inherited_level(&self, subject: &str) -> Result<Option<Level>> {
        let of_group = self.rule(&format!("/groups/{}", segment(&group_of(subject))))?;
        let level = if of_group.is_some() { of_group } else { self.rule("/admin")? };
        Ok(level.or(Some(Level::None)))
    }

    fn extras(&self, subject: &str, _versions: &[Version]) -> Result<Vec<String>> {
        let rules =
            self.get(format!("{}/rules", artifact(subject)))?.json_if_found::<Vec<String>>()?;
        let rules = rules.into_iter().flatten().filter(|rule| rule != "COMPATIBILITY");
        let mut extras: Vec<_> = rules.map(|rule| format!("its {rule} rule")).collect();
        let notes: Option<Notes> = self.get(artifact(subject))?.json_if_found()?;
        extras.extend(
            notes.filter(Notes::exist).map(|_| "its title, description or labels".to_owned()),
        );
        for (number, found) in self.numbered(subject)? {
            let name = &found.version;
            let losses = [
                (
                    found.schema_type().is_none(),
                    format!("all of this {} artifact", found.artifact_type),
                ),
                (found.is("DRAFT"), format!("all of the draft {name}")),
                (
                    found.is("DEPRECATED") || found.is("SUNSET"),
                    format!("the state of version {name}"),
                ),
                (
                    number.to_string() != *name,
                    format!("the name of version {name}, which becomes {number}"),
                ),
                (
                    found.notes.exist(),
                    format!("the title, description or labels of version {name}"),
                ),
            ];
            extras.extend(losses.into_iter().filter_map(|(applies, loss)| applies.then_some(loss)));
        }
        extras.dedup();
        Ok(extras)
    }

    fn abilities(&self) -> Result<Abilities> {
        Ok(Abilities {
            references: Abilities::COMMON_TYPES,
            contexts: true,
            soft_deletes: true,
            sets_global_level: true,
            name_fault: |name| {
                (matches!(name, "" | "." | "..") || name.chars().count() > LONGEST_NAME)
                    .then_some("an artifact's name has up to 512 characters")
            },
            ..Abilities::basic("Apicurio")
        })
    }

    fn register(&self, subject: &str, version: &Version, _keep_id: bool) -> Result<Registered> {
        #[derive(Deserialize)]
        struct Answer {
            version: Described,
        }
        let Definition { schema_type, text, references } = &version.definition;
        let references = references.iter().map(|reference| self.pointer(reference, subject));
        let is_proto = *schema_type == SchemaType::Protobuf;
        let content = json!({
            "content": **text,
            "contentType": if is_proto { "application/x-protobuf" } else { "application/json" },
            "references": references.collect::<Result<Vec<_>>>()?,
        });
        let body = json!({
            "artifactId": subject::split(subject).1,
            "artifactType": schema_type,
            "firstVersion": { "content": content },
        });
        // Unlike the route that adds a version, this one can be repeated without adding two.
        let group = group_of(subject);
        let path = format!("/groups/{}/artifacts?ifExists=FIND_OR_CREATE_VERSION", segment(&group));
        let Answer { version: made } =
            self.http.send(&Request::post(path, &body))?.compatible()?.json()?;
        if made.is("DISABLED") {
            self.set_state(subject, &made, "ENABLED")?;
        }
        let listed = self
            .numbered(subject)?
            .into_iter()
            .find(|(_, found)| found.global_id == made.global_id);
        let unlisted = || {
            RegistryError::failed(&self.address, format!("{subject} lacks the version just added"))
        };
        Ok(Registered { id: self.id_of(&made), number: listed.ok_or_else(unlisted)?.0 })
    }

    fn soft_delete(&self, subject: &str, number: i64) -> Result<()> {
        let mut numbered = self.numbered(subject)?;
        numbered.retain(|(other, found)| *other == number && !found.is("DISABLED"));
        numbered.iter().try_for_each(|(_, found)| self.set_state(subject, found, "DISABLED"))
    }

    fn configure(&self, subject: &str, settings: &Settings) -> Result<()> {
        let rules = match subject::split(subject) {
            (DEFAULT_CONTEXT, "") => "/admin/rules".to_owned(),
            (_, "") => format!("/groups/{}/rules", segment(&group_of(subject))),
            _ => format!("{}/rules", artifact(subject)),
        };
        let own = format!("{rules}/COMPATIBILITY");
        let Some(level) = settings.level else {
            let reply = self.http.send(&Request::delete(own))?;
            return if reply.status == 404 { Ok(()) } else { reply.success().map(drop) };
        };
        let rule = json!({ "ruleType": "COMPATIBILITY", "config": level });
        let mut reply = self.http.send(&Request::post(rules, &rule))?;
        if reply.status == 409 {
            reply = self.http.send(&Request::put(own, &rule))?;
        }
        reply.success().map(drop)
    }
}

fn number_in(version: &str) -> Option<i64> {
    version.parse().ok().filter(|number: &i64| *number > 0 && number.to_string() == version)
}

fn group_of(subject: &str) -> String {
    match subject::context_of(subject) {
        DEFAULT_CONTEXT => DEFAULT_GROUP.to_owned(),
        context => context.replacen('.', "", 1).replace("%3A", ":"),
    }
}

fn artifact(subject: &str) -> String {
    format!(
        "/groups/{}/artifacts/{}",
        segment(&group_of(subject)),
        segment(subject::split(subject).1)
    )
}
