//! The registry trait over Apicurio's own API. That of release 2 is only read.

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::bearers::{Bearers, Id};
use super::described::Described;
use super::own_api::{OwnApi, Release, artifact, group_of};
use crate::prefix::SchemaId;
use crate::registry::abilities::Abilities;
use crate::registry::api::Registry;
use crate::registry::artifacts::{Artifact, subject_of};
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, Request, segment};
use crate::registry::level::Level;
use crate::registry::listing::Listing;
use crate::registry::model::{
    Definition, Found, Reference, Registered, SchemaType, Settings, Version,
};
use crate::registry::subject::{self, DEFAULT_CONTEXT};
use crate::system::Endpoint;

const LONGEST_NAME: usize = 512;

pub struct Apicurio {
    http: Http,
    release: Release,
    address: String,
    /// Whether producers write global IDs. A prefix does not tell.
    uses_global_ids: bool,
    bearers: Bearers,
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
        let path = url.path().trim_end_matches('/').to_owned();
        let release =
            if path.ends_with(Release::Two.path()) { Release::Two } else { Release::Three };
        url.set_path(path.trim_end_matches(release.path()));
        let http = Http::new(url, endpoint)?;
        let suffix = if release == Release::Two { release.path() } else { "" };
        let address = format!("apicurio+{}{suffix}", http.base());
        Ok(Self { http, release, address, uses_global_ids, bearers: Bearers::default() })
    }

    const fn api(&self) -> OwnApi<'_> {
        OwnApi { root: &self.http, release: self.release }
    }

    fn set_state(&self, subject: &str, version: &Described, state: &str) -> Result<()> {
        let path = format!("{}/versions/{}/state", artifact(subject), segment(&version.version));
        self.http
            .send(&Request::put(self.api().route(&path), &json!({ "state": state })))?
            .success()
            .map(drop)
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
        let pointers: Vec<Pointer> = self.api().get(&format!("{content}/references"))?.json()?;
        let reply = self.api().get(&content)?.success()?;
        let text = str::from_utf8(&reply.body)
            .map_err(|why| RegistryError::failed(&reply.request, why))?;
        let references = pointers.into_iter().map(|pointer| self.reference(pointer, subject));
        let references = references.collect::<Result<_>>()?;
        Ok(Some(Definition { schema_type, text: text.into(), references }))
    }

    fn reference(&self, pointer: Pointer, referrer: &str) -> Result<Reference> {
        let subject = subject_of(pointer.group_id.as_deref(), &pointer.artifact_id);
        let numbered = self.api().numbered(&subject)?;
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
        let named =
            self.api().numbered(&subject)?.into_iter().find(|&(n, _)| n == reference.version);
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
            self.api().get(&format!("{owner}/rules/COMPATIBILITY"))?.json_if_found()?;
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
        let artifacts = self.api().artifacts()?;
        let names = artifacts.found.iter().map(Artifact::subject).collect();
        Ok(Listing { names, gaps: artifacts.gap().into_iter().collect() })
    }

    fn versions(&self, subject: &str, deleted: bool) -> Result<Vec<Version>> {
        let mut numbered = self.api().numbered(subject)?;
        numbered.retain(|(_, found)| !found.is("DRAFT") && (deleted || !found.is("DISABLED")));
        let load =
            |(number, described): &(i64, _)| self.load(subject, *number, described).transpose();
        numbered.iter().filter_map(load).collect()
    }

    fn version(&self, subject: &str, number: i64) -> Result<Option<Version>> {
        let found = self.api().numbered(subject)?.into_iter().find(|&(other, _)| other == number);
        found.map_or(Ok(None), |(_, described)| self.load(subject, number, &described))
    }

    fn may_have(&self, id: SchemaId) -> bool {
        matches!(id, SchemaId::GlobalId(_) | SchemaId::ContentId(_) | SchemaId::Number(_))
    }

    /// In both numberings. Release 2 has no such list.
    fn ids(&self) -> Result<Vec<SchemaId>> {
        if self.release == Release::Two {
            return Ok(Vec::new());
        }
        let all: Vec<Described> = self.api().search("versions", "orderby=globalId&order=asc")?;
        let both =
            |it: Described| [SchemaId::GlobalId(it.global_id), SchemaId::ContentId(it.content_id)];
        Ok(all.into_iter().flat_map(both).collect())
    }

    fn by_id(&self, id: SchemaId, _subject: &str) -> Result<Option<Found>> {
        let id = match id {
            SchemaId::GlobalId(n) => Id::Global(n),
            SchemaId::Number(n) if self.uses_global_ids => Id::Global(n),
            SchemaId::ContentId(n) | SchemaId::Number(n) => Id::Content(n),
            _ => return Ok(None),
        };
        let Some((subject, described)) = self.bearers.find(self.api(), id)? else {
            return Ok(None);
        };
        let definition = self.definition(&described, &subject)?;
        Ok(definition.map(|definition| Found::plain(definition, Some(subject), described.number())))
    }

    fn settings(&self, subject: &str) -> Result<Settings> {
        Ok(Settings { level: self.rule(&artifact(subject))?, ..Settings::default() })
    }

    fn inherited_level(&self, subject: &str) -> Result<Option<Level>> {
        let of_group = self.rule(&format!("/groups/{}", segment(&group_of(subject))))?;
        let level = if of_group.is_some() { of_group } else { self.rule("/admin")? };
        Ok(level.or(Some(Level::None)))
    }

    fn extras(&self, subject: &str, versions: &[Version]) -> Result<Vec<String>> {
        self.api().extras(subject, versions)
    }

    fn abilities(&self) -> Result<Abilities> {
        if self.release == Release::Two {
            return Err(RegistryError::Setup(format!(
                "wirelens only reads Apicurio 2's own API; as a target, name {}/apis/ccompat/v7",
                self.http.base()
            )));
        }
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
            self.http.send(&Request::post(self.api().route(&path), &body))?.compatible()?.json()?;
        if made.is("DISABLED") {
            self.set_state(subject, &made, "ENABLED")?;
        }
        let listed = self
            .api()
            .numbered(subject)?
            .into_iter()
            .find(|(_, found)| found.global_id == made.global_id);
        let unlisted = || {
            RegistryError::failed(&self.address, format!("{subject} lacks the version just added"))
        };
        Ok(Registered { id: self.id_of(&made), number: listed.ok_or_else(unlisted)?.0 })
    }

    fn soft_delete(&self, subject: &str, number: i64) -> Result<()> {
        let mut numbered = self.api().numbered(subject)?;
        numbered.retain(|(other, found)| *other == number && !found.is("DISABLED"));
        numbered.iter().try_for_each(|(_, found)| self.set_state(subject, found, "DISABLED"))
    }

    fn configure(&self, subject: &str, settings: &Settings) -> Result<()> {
        let rules = match subject::split(subject) {
            (DEFAULT_CONTEXT, "") => "/admin/rules".to_owned(),
            (_, "") => format!("/groups/{}/rules", segment(&group_of(subject))),
            _ => format!("{}/rules", artifact(subject)),
        };
        let rules = self.api().route(&rules);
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
