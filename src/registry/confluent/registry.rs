//! The registry trait over Confluent's routes.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, OnceLock, PoisonError};

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use url::Url;
use uuid::Uuid;

use super::attachments::Attachments;
use super::dialect::Dialect;
use super::routes::{self, Stored, error_code, find, is_miss, list, send, settled};
use super::unlisted;
use crate::prefix::SchemaId;
use crate::registry::abilities::Abilities;
use crate::registry::api::Registry;
use crate::registry::apicurio::{OwnApi, Release};
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, Reply, Request, segment};
use crate::registry::level::Level;
use crate::registry::listing::Listing;
use crate::registry::model::{Admission, Attachment, Found, Registered, Settings, Version};
use crate::registry::subject::{self, DEFAULT_CONTEXT};
use crate::system::Endpoint;

/// Invalid, too large, and Karapace's for references in a type that has none there.
const UNFIT_SCHEMA: [u32; 3] = [42201, 42209, 44302];
const INVALID_MODE: u32 = 42204;
const ID_REFUSED: u32 = 42207;
const ALREADY_SOFT_DELETED: u32 = 40406;
/// Apicurio lists no more versions than this, whatever the paging.
const APICURIO_VERSIONS: usize = 500;

pub struct Confluent {
    http: Http,
    /// Where the address is Apicurio's `/apis/ccompat/…`, what lies above that.
    root: Option<Http>,
    address: String,
    context: Option<String>,
    dialect: OnceLock<Result<Dialect>>,
    apicurio: OnceLock<Result<Option<Release>>>,
    settings_by_context: Mutex<HashMap<String, Settings>>,
    modes_by_context: Mutex<HashMap<String, Option<String>>>,
    attachments: Attachments,
}

#[derive(Deserialize)]
struct Config {
    #[serde(rename = "compatibilityLevel")]
    level: Option<Level>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

impl From<Config> for Settings {
    fn from(Config { level, mut other }: Config) -> Self {
        other.retain(|_, value| !value.is_null());
        Self { level, other }
    }
}

#[derive(Deserialize)]
struct Mode {
    mode: String,
}

impl Confluent {
    /// A base that ends in `/contexts/NAME` stands for that context.
    pub fn new(mut base: Url, endpoint: &Endpoint) -> Result<Self> {
        let mut path = base.path().trim_end_matches('/').to_owned();
        // A URL's parser takes the default context's name for the current folder, and drops it.
        if path.ends_with("/contexts") {
            path.push_str("/.");
        }
        let mut context = None;
        if let Some((root, name)) = path.rsplit_once("/contexts/") {
            let name = percent_decode_str(name).decode_utf8_lossy();
            context = Some(
                subject::parse_context(&name)
                    .map_err(|why| RegistryError::Setup(why.to_string()))?,
            );
            base.set_path(root);
        }
        let root = path.split_once("/apis/ccompat/").map(|(root, _)| {
            let mut base = base.clone();
            base.set_path(root);
            Http::new(base, endpoint)
        });
        let http = Http::new(base, endpoint)?;
        let suffix = context.as_ref().map(|context| format!("/contexts/{context}"));
        let address = format!("{}{}", http.base(), suffix.unwrap_or_default());
        Ok(Self {
            http,
            root: root.transpose()?,
            address,
            context,
            dialect: OnceLock::new(),
            apicurio: OnceLock::new(),
            settings_by_context: Mutex::default(),
            modes_by_context: Mutex::default(),
            attachments: Attachments::default(),
        })
    }

    fn dialect(&self) -> Result<Dialect> {
        self.dialect.get_or_init(|| Dialect::detect(&self.http)).clone()
    }

    /// Apicurio's own API, which shows what its Confluent API does not.
    fn own_api(&self) -> Result<Option<OwnApi<'_>>> {
        let root = self.root.as_ref().unwrap_or(&self.http);
        let release = self.apicurio.get_or_init(|| Release::find(root)).clone()?;
        Ok(release.map(|release| OwnApi { root, release }))
    }

    fn numbers(&self, subject: &str, deleted: bool) -> Result<BTreeSet<i64>> {
        let path = format!("/subjects/{}/versions?deleted={deleted}", segment(subject));
        let mut numbers: BTreeSet<i64> = list(&self.http, &path)?.into_iter().collect();
        if numbers.len() == APICURIO_VERSIONS && self.dialect()? == Dialect::Apicurio {
            let latest = self.stored(subject, "latest", deleted)?.map_or(0, |latest| latest.number);
            for number in 1..=latest {
                if !numbers.contains(&number)
                    && self.stored(subject, &number.to_string(), deleted)?.is_some()
                {
                    numbers.insert(number);
                }
            }
        }
        Ok(numbers)
    }

    fn stored(&self, subject: &str, version: &str, deleted: bool) -> Result<Option<Version>> {
        let path = format!("/subjects/{}/versions/{version}?deleted={deleted}", segment(subject));
        let stored: Option<Stored> = find(&self.http, &path)?;
        // An unqualified name that matches nothing falls through to other contexts.
        let is_here = |stored: &Stored| {
            let found = stored.subject.as_deref().unwrap_or(subject);
            subject::context_of(found) == subject::context_of(subject)
        };
        Ok(stored.filter(is_here).and_then(Stored::into_version))
    }

    /// Apicurio 2 lists the versions of a subject that has no live one, and serves them only by ID.
    fn retired(&self, subject: &str, number: i64) -> Result<Option<Version>> {
        let Some(api) = self.own_api()? else { return Ok(None) };
        let listed = api.numbered(subject)?.into_iter().filter(|&(other, _)| other == number);
        // A setting of the server chooses which of the two its Confluent API goes by.
        for id in listed.flat_map(|(_, it)| [it.content_id, it.global_id]).map(SchemaId::Number) {
            if self.subjects_of(id, "")?.contains(&(subject.to_owned(), number)) {
                return Ok(self.by_id(id, "")?.map(|it| Version::plain(number, id, it.definition)));
            }
        }
        Ok(None)
    }

    /// The route of an ID, and the query that puts it in the context of `subject`.
    fn id_route(&self, id: SchemaId, subject: &str) -> Option<(String, String)> {
        let scope = match subject::context_of(subject) {
            DEFAULT_CONTEXT => String::new(),
            context => format!("subject={}", segment(&subject::join(context, ""))),
        };
        let number = match id {
            SchemaId::Guid(guid) | SchemaId::Uuid(guid) => {
                return Some((format!("/schemas/guids/{guid}"), String::new()));
            }
            SchemaId::Number(number) => number,
            SchemaId::ContentId(number) if self.address.contains("/apis/ccompat/") => number,
            _ => return None,
        };
        let fits = (0..=i32::MAX.into()).contains(&number);
        fits.then(|| (format!("/schemas/ids/{number}"), scope))
    }

    /// The query that lets the server look for `id` in whichever context has `subject`.
    fn by_subject(&self, id: SchemaId, subject: &str) -> Option<String> {
        let is_open = matches!(id, SchemaId::Number(_))
            && self.context.is_none()
            && !subject.is_empty()
            && subject::context_of(subject) == DEFAULT_CONTEXT;
        is_open.then(|| format!("subject={}", segment(subject)))
    }

    /// A server that hides its contexts may have any. One that lacks the route has none.
    fn may_have_other_contexts(&self) -> Result<bool> {
        let reply = settled(send(&self.http, Request::get("/contexts"))?)?;
        Ok(reply.status != 404 && reply.json::<Vec<String>>().ok().is_none_or(|all| all.len() > 1))
    }

    /// Adds the subject where a reply lacks it, as references mean the subjects of its context.
    fn located(&self, mut found: Found, id: SchemaId, reader: &str) -> Result<Found> {
        if found.subject.is_none() && !found.definition.references.is_empty() {
            let is_elsewhere = |(name, _): &(String, i64)| {
                subject::context_of(name) != subject::context_of(reader)
            };
            (found.subject, found.version) =
                self.subjects_of(id, reader)?.into_iter().min_by_key(is_elsewhere).unzip();
        }
        Ok(found)
    }

    /// What the context of `subject` has in force at `route`.
    fn in_force(&self, route: &str, subject: &str) -> Result<Reply> {
        // On recent servers, the plain route is the default context's and does not reach the others.
        let scope = subject::join(subject::context_of(subject), "");
        if !scope.is_empty() {
            let path = format!("{route}/{}?defaultToGlobal=true", segment(&scope));
            let reply = send(&self.http, Request::get(path))?;
            if !is_miss(&reply) {
                return Ok(reply);
            }
        }
        send(&self.http, Request::get(route))
    }

    fn inherited_settings(&self, subject: &str) -> Result<Settings> {
        once_a_context(&self.settings_by_context, subject, || {
            Ok(self.in_force("/config", subject)?.json::<Config>()?.into())
        })
    }

    /// Sends a write that may find its work done already.
    fn undo(&self, path: String) -> Result<()> {
        let reply = send(&self.http, Request::delete(path))?;
        if is_miss(&reply) { Ok(()) } else { reply.success().map(drop) }
    }
}

/// `route` for a subject, a context, or with an empty name for the whole registry.
fn scoped(route: &str, name: &str) -> String {
    if name.is_empty() { route.to_owned() } else { format!("{route}/{}", segment(name)) }
}

fn once_a_context<T: Clone>(
    known: &Mutex<HashMap<String, T>>,
    subject: &str,
    ask: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(match known.entry(subject::context_of(subject).to_owned()) {
        Entry::Occupied(answer) => answer.get().clone(),
        Entry::Vacant(free) => free.insert(ask()?).clone(),
    })
}

impl Registry for Confluent {
    fn address(&self) -> &str {
        &self.address
    }

    fn identity(&self) -> String {
        self.http.base().to_owned()
    }

    fn context(&self) -> Option<&str> {
        self.context.as_deref()
    }

    fn subjects(&self, deleted: bool) -> Result<Vec<String>> {
        Ok(self.listing(deleted)?.names)
    }

    fn listing(&self, deleted: bool) -> Result<Listing> {
        let names = list(&self.http, &format!("/subjects?deleted={deleted}"))?;
        if self.dialect()? != Dialect::Apicurio {
            return Ok(Listing::whole(names));
        }
        let is_wanted = |name: &str| Ok(deleted || !self.numbers(name, false)?.is_empty());
        unlisted::apicurio(&self.http, self.own_api(), deleted, is_wanted)
    }

    fn aliases(&self) -> Result<Listing> {
        let has_aliases = matches!(self.dialect()?, Dialect::Confluent { .. });
        if has_aliases { unlisted::aliases(&self.http) } else { Ok(Listing::default()) }
    }

    fn versions(&self, subject: &str, deleted: bool) -> Result<Vec<Version>> {
        let numbers = self.numbers(subject, deleted)?;
        // Only recent servers mark a deleted version, but all leave it out of the plain list.
        let live = if deleted && !numbers.is_empty() {
            let path = format!("/subjects/{}/versions?deleted=false", segment(subject));
            let first_page: BTreeSet<i64> = find(&self.http, &path)?.unwrap_or_default();
            if first_page == numbers { first_page } else { self.numbers(subject, false)? }
        } else {
            numbers.clone()
        };
        let fetch = |&number: &i64| {
            let version = self.version(subject, number)?.ok_or_else(|| {
                let why = format!("{subject}@{number} is listed but cannot be read; try again");
                RegistryError::failed(&self.address, why)
            })?;
            // Apicurio lists a version by its name, and answers with its position.
            Ok(Version { number, deleted: !live.contains(&number), ..version })
        };
        numbers.iter().map(fetch).collect()
    }

    fn has_subject(&self, subject: &str) -> Result<bool> {
        let path = format!("/subjects/{}/versions?deleted=false", segment(subject));
        let numbers: Option<Vec<i64>> = find(&self.http, &path)?;
        Ok(numbers.is_some_and(|numbers| !numbers.is_empty()))
    }

    /// An alias redirects every route below `/subjects`, but not this search.
    fn versions_behind_alias(&self, subject: &str) -> Result<Vec<Version>> {
        let search = |deleted: bool| -> Result<Vec<Version>> {
            let path = format!("/schemas?subjectPrefix={}&deleted={deleted}", segment(subject));
            let found: Vec<Stored> = list(&self.http, &path)?;
            let own = found.into_iter().filter(|it| it.subject.as_deref() == Some(subject));
            Ok(own.filter_map(Stored::into_version).collect())
        };
        let mut versions = search(true)?;
        if !versions.is_empty() {
            let live: HashSet<_> = search(false)?.iter().map(|it| it.number).collect();
            versions.iter_mut().for_each(|it| it.deleted = !live.contains(&it.number));
            versions.sort_by_key(|it| it.number);
        }
        Ok(versions)
    }

    fn version(&self, subject: &str, number: i64) -> Result<Option<Version>> {
        match self.stored(subject, &number.to_string(), true)? {
            None if self.dialect()? == Dialect::Apicurio => self.retired(subject, number),
            found => Ok(found),
        }
    }

    fn may_have(&self, id: SchemaId) -> bool {
        self.id_route(id, "").is_some()
    }

    fn by_id(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        let Some((route, scope)) = self.id_route(id, subject) else {
            return Ok(None);
        };
        let path = if scope.is_empty() { route } else { format!("{route}?{scope}") };
        let reply = send(&self.http, Request::get(path))?;
        // Servers from before GUIDs do not have their route.
        let is_guid = matches!(id.bare(), SchemaId::Uuid(_));
        if is_miss(&reply) || (is_guid && reply.status == 404) {
            return Ok(None);
        }
        let found = reply.json::<Stored>()?.into_found();
        // A GUID is found in any context.
        if is_guid { self.located(found, id, subject).map(Some) } else { Ok(Some(found)) }
    }

    fn for_reader(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        if let Some(((route, _), query)) =
            self.id_route(id, subject).zip(self.by_subject(id, subject))
        {
            let reply = send(&self.http, Request::get(format!("{route}?{query}")))?;
            // Producers may name subjects after records, and their consumers ask by the ID alone.
            match reply.status {
                403 if self.may_have_other_contexts()? => {
                    return Err(RegistryError::Setup(format!(
                        "these credentials may not read the subject {subject}, so the context of \
                         the ID {id} is unknown; add /contexts/NAME to -r, or /contexts/. for the \
                         default one"
                    )));
                }
                403 | 404 | 422 => {}
                _ => {
                    return self
                        .located(reply.json::<Stored>()?.into_found(), id, subject)
                        .map(Some);
                }
            }
        }
        self.by_id(id, subject)
    }

    fn ids(&self) -> Result<Vec<SchemaId>> {
        #[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
        struct Listed {
            subject: String,
            version: i64,
            id: i64,
        }
        let path = format!("/schemas?deleted=true&subjectPrefix={}", segment(":*:"));
        let mut listed: Vec<Listed> = list(&self.http, &path)?;
        if listed.is_empty() {
            // A server without contexts takes that for the start of a name.
            listed = list(&self.http, "/schemas?deleted=true")?;
        }
        Ok(listed.into_iter().map(|it| SchemaId::Number(it.id)).collect())
    }

    fn subjects_of(&self, id: SchemaId, reader: &str) -> Result<Vec<(String, i64)>> {
        #[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
        struct Use {
            subject: String,
            version: i64,
        }
        #[derive(Deserialize)]
        struct Numbered {
            context: String,
            id: i64,
        }
        let uses_at = |route: &str, scope: &str| -> Result<Vec<(String, i64)>> {
            let uses: Vec<Use> =
                list(&self.http, &format!("{route}/versions?deleted=true&{scope}"))?;
            Ok(uses.into_iter().map(|found| (found.subject, found.version)).collect())
        };
        let Some((route, scope)) = self.id_route(id, reader) else {
            return Ok(Vec::new());
        };
        match self.by_subject(id, reader).map(|query| uses_at(&route, &query)) {
            None | Some(Err(RegistryError::Refused { status: 403 | 422, .. })) => {}
            Some(Ok(uses)) if uses.is_empty() => {}
            Some(uses) => return uses,
        }
        let mut routes = vec![(route, scope)];
        if let SchemaId::Uuid(guid) = id.bare() {
            let reply = send(&self.http, Request::get(format!("/schemas/guids/{guid}/ids")))?;
            let ids: Vec<Numbered> = reply.json_if_found()?.unwrap_or_default();
            let route = |found: &Numbered| {
                self.id_route(SchemaId::Number(found.id), &subject::join(&found.context, ""))
            };
            routes = ids.iter().filter_map(route).collect();
        }
        let uses = routes.iter().map(|(route, scope)| uses_at(route, scope));
        Ok(uses.collect::<Result<Vec<_>>>()?.concat())
    }

    fn settings(&self, subject: &str) -> Result<Settings> {
        let path = scoped("/config", subject);
        let own: Option<Config> = find(&self.http, &path)?;
        let Settings { mut level, other } = own.map(Settings::from).unwrap_or_default();
        // Apicurio also says NONE of a subject that has no rule, and so inherits the global one.
        if level == Some(Level::None)
            && self.dialect()? == Dialect::Apicurio
            && self.inherited_level(subject)? != level
        {
            let in_force: Option<Config> =
                find(&self.http, &format!("{path}?defaultToGlobal=true"))?;
            level = in_force.and_then(|it| it.level).filter(|&it| it == Level::None);
        }
        Ok(Settings { level, other })
    }

    fn inherited_level(&self, subject: &str) -> Result<Option<Level>> {
        Ok(self.inherited_settings(subject)?.level.or(Some(Level::Backward)))
    }

    fn inherited_others(&self, subject: &str) -> Result<Map<String, Value>> {
        Ok(self.inherited_settings(subject)?.other)
    }

    fn extras(&self, subject: &str, versions: &[Version]) -> Result<Vec<String>> {
        if self.dialect()? != Dialect::Apicurio {
            return Ok(Vec::new());
        }
        match self.own_api() {
            Ok(Some(api)) => api.extras(subject, versions),
            Ok(None) | Err(RegistryError::Refused { .. }) => Ok(vec![
                "any labels, descriptions and rules, as Apicurio's own API does not answer"
                    .to_owned(),
            ]),
            Err(error) => Err(error),
        }
    }

    fn attachments(&self, subject: &str, versions: &[Version]) -> Result<Vec<Attachment>> {
        let has_any = matches!(self.dialect()?, Dialect::Confluent { .. });
        if has_any { self.attachments.of(&self.http, subject, versions) } else { Ok(Vec::new()) }
    }

    fn admission(&self, subject: &str, version: &Version, after: Option<i64>) -> Result<Admission> {
        let after = after.map_or("latest".to_owned(), |number| number.to_string());
        let path = format!("/compatibility/subjects/{}/versions/{after}", segment(subject));
        let reply = send(&self.http, Request::post(path, &routes::submission(version)))?;
        if reply.status == 413 || error_code(&reply).is_some_and(|it| UNFIT_SCHEMA.contains(&it)) {
            return Ok(Admission::Invalid(reply.refusal().to_string()));
        }
        Ok(match reply.member("is_compatible").as_deref() {
            Some("true") => Admission::Taken,
            Some("false") => Admission::Incompatible,
            _ => Admission::Unknown,
        })
    }

    fn abilities(&self) -> Result<Abilities> {
        let abilities = self.dialect()?.abilities();
        // A server that has GUIDs misses this one. Any other lacks the route.
        let reply = send(&self.http, Request::get(format!("/schemas/guids/{}", Uuid::nil())))?;
        let guids = is_miss(&settled(reply)?);
        // Confluent has allowed them since 7.2, but only the GUIDs of 8.0 show its age.
        Ok(Abilities { guids, may_refuse_second_ids: !guids, ..abilities })
    }

    fn register(&self, subject: &str, version: &Version, keep_id: bool) -> Result<Registered> {
        #[derive(Deserialize)]
        struct Answer {
            id: i64,
            version: Option<i64>,
        }
        let route = format!("/subjects/{}", segment(subject));
        let mut body = routes::submission(version);
        if keep_id {
            body["id"] = version.id.to_json();
            body["version"] = version.number.into();
        }
        let post = |path: &str, body: &Value| send(&self.http, Request::post(path, body));
        let versions = format!("{route}/versions");
        let mut reply = post(&versions, &body)?;
        if keep_id && error_code(&reply) == Some(ID_REFUSED) {
            if self.by_id(version.id.bare(), subject)?.is_none() {
                return Err(RegistryError::SecondId(reply.refusal().to_string()));
            }
            // Older Redpanda refuses an ID that it has, yet gives it to the same schema unasked.
            let mut unasked = routes::submission(version);
            unasked["version"] = version.number.into();
            reply = post(&versions, &unasked)?;
        }
        let answer: Answer = reply.compatible()?.json()?;
        let number = match answer.version {
            Some(number) => Some(number),
            None if keep_id => Some(version.number),
            None => post(&route, &body)?.json::<Answer>()?.version,
        };
        let unnumbered =
            || RegistryError::failed(&self.address, "a reply lacks the version number");
        Ok(Registered { id: SchemaId::Number(answer.id), number: number.ok_or_else(unnumbered)? })
    }

    fn soft_delete(&self, subject: &str, number: i64) -> Result<()> {
        let path = format!("/subjects/{}/versions/{number}", segment(subject));
        let reply = send(&self.http, Request::delete(path))?;
        if error_code(&reply) == Some(ALREADY_SOFT_DELETED) {
            Ok(())
        } else {
            reply.success().map(drop)
        }
    }

    fn configure(&self, subject: &str, settings: &Settings) -> Result<()> {
        let path = scoped("/config", subject);
        if subject::split(subject).1.is_empty() {
            self.settings_by_context.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
        let mut body = settings.other.clone();
        body.extend(settings.level.map(|level| ("compatibility".to_owned(), json!(level))));
        if body.is_empty() {
            return self.undo(path);
        }
        send(&self.http, Request::put(path, &body.into()))?.success().map(drop)
    }

    fn mode(&self, subject: &str) -> Result<Option<String>> {
        let reply = send(&self.http, Request::get(scoped("/mode", subject)))?;
        Ok(reply.json_if_found::<Mode>()?.map(|found| found.mode))
    }

    /// Credentials that are good for some subjects may not be allowed to read this.
    fn inherited_mode(&self, subject: &str) -> Result<Option<String>> {
        once_a_context(&self.modes_by_context, subject, || {
            Ok(settled(self.in_force("/mode", subject)?)?.json::<Mode>().ok().map(|it| it.mode))
        })
    }

    fn set_mode(&self, subject: &str, mode: Option<&str>) -> Result<()> {
        let path = scoped("/mode", subject);
        let Some(mode) = mode else {
            return self.undo(path);
        };
        // Without `force`, entering IMPORT hard-deletes the subject's soft-deleted versions.
        let request = Request::put(format!("{path}?force=true"), &json!({ "mode": mode }));
        let reply = send(&self.http, request)?;
        // Redpanda before 25.3 has no IMPORT mode, and takes chosen IDs without one.
        let is_old_redpanda = matches!(self.dialect()?, Dialect::Redpanda { .. })
            && error_code(&reply) == Some(INVALID_MODE);
        if is_old_redpanda { Ok(()) } else { reply.success().map(drop) }
    }
}
