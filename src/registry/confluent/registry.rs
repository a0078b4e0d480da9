//! The registry trait over Confluent's routes.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, OnceLock, PoisonError};

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;
use uuid::Uuid;

use super::attachments::Attachments;
use super::dialect::Dialect;
use super::lookup::Lookup;
use super::routes::{Stored, find, is_miss, list, scoped, send, settled};
use super::{unlisted, writing};
use crate::prefix::SchemaId;
use crate::registry::abilities::Abilities;
use crate::registry::api::Registry;
use crate::registry::apicurio::{OwnApi, Release};
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, Reply, Request, segment};
use crate::registry::level::Level;
use crate::registry::listing::Listing;
use crate::registry::model::{Admission, Attachment, Found, Registered, Settings, Version};
use crate::registry::subject;
use crate::system::Endpoint;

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

    fn lookup(&self) -> Lookup<'_> {
        let is_ccompat = self.address.contains("/apis/ccompat/");
        Lookup { http: &self.http, has_context: self.context.is_some(), is_ccompat }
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
        self.lookup().may_have(id)
    }

    fn by_id(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        self.lookup().by_id(id, subject)
    }

    fn for_reader(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        self.lookup().for_reader(id, subject)
    }

    fn ids(&self) -> Result<Vec<SchemaId>> {
        self.lookup().ids()
    }

    fn subjects_of(&self, id: SchemaId, reader: &str) -> Result<Vec<(String, i64)>> {
        self.lookup().subjects_of(id, reader)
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
        writing::admission(&self.http, subject, version, after)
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
        let is_known = || Ok(self.by_id(version.id.bare(), subject)?.is_some());
        writing::register(&self.http, &self.address, subject, version, keep_id, is_known)
    }

    fn soft_delete(&self, subject: &str, number: i64) -> Result<()> {
        writing::soft_delete(&self.http, subject, number)
    }

    fn configure(&self, subject: &str, settings: &Settings) -> Result<()> {
        if subject::split(subject).1.is_empty() {
            self.settings_by_context.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
        writing::configure(&self.http, subject, settings)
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
        writing::set_mode(&self.http, subject, mode, || self.dialect())
    }
}
