//! Finding schemas by their IDs, in the context that a consumer would.

use serde::Deserialize;

use super::routes::{Stored, is_miss, list, send, settled};
use crate::prefix::SchemaId;
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{Http, Request, segment};
use crate::registry::model::Found;
use crate::registry::subject::{self, DEFAULT_CONTEXT};

pub struct Lookup<'a> {
    pub http: &'a Http,
    /// The address keeps to one context.
    pub has_context: bool,
    /// The address is Apicurio's Confluent API, whose IDs are content IDs.
    pub is_ccompat: bool,
}

impl Lookup<'_> {
    pub fn may_have(&self, id: SchemaId) -> bool {
        self.id_route(id, "").is_some()
    }

    pub fn by_id(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        let Some((route, scope)) = self.id_route(id, subject) else {
            return Ok(None);
        };
        let path = if scope.is_empty() { route } else { format!("{route}?{scope}") };
        let reply = send(self.http, Request::get(path))?;
        // Servers from before GUIDs do not have their route.
        let is_guid = matches!(id.bare(), SchemaId::Uuid(_));
        if is_miss(&reply) || (is_guid && reply.status == 404) {
            return Ok(None);
        }
        let found = reply.json::<Stored>()?.into_found();
        // A GUID is found in any context.
        if is_guid { self.located(found, id, subject).map(Some) } else { Ok(Some(found)) }
    }

    pub fn for_reader(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        if let Some(((route, _), query)) =
            self.id_route(id, subject).zip(self.by_subject(id, subject))
        {
            let reply = send(self.http, Request::get(format!("{route}?{query}")))?;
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

    pub fn ids(&self) -> Result<Vec<SchemaId>> {
        #[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
        struct Listed {
            subject: String,
            version: i64,
            id: i64,
        }
        let path = format!("/schemas?deleted=true&subjectPrefix={}", segment(":*:"));
        let mut listed: Vec<Listed> = list(self.http, &path)?;
        if listed.is_empty() {
            // A server without contexts takes that for the start of a name.
            listed = list(self.http, "/schemas?deleted=true")?;
        }
        Ok(listed.into_iter().map(|it| SchemaId::Number(it.id)).collect())
    }

    pub fn subjects_of(&self, id: SchemaId, reader: &str) -> Result<Vec<(String, i64)>> {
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
                list(self.http, &format!("{route}/versions?deleted=true&{scope}"))?;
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
            let reply = send(self.http, Request::get(format!("/schemas/guids/{guid}/ids")))?;
            let ids: Vec<Numbered> = reply.json_if_found()?.unwrap_or_default();
            let route = |found: &Numbered| {
                self.id_route(SchemaId::Number(found.id), &subject::join(&found.context, ""))
            };
            routes = ids.iter().filter_map(route).collect();
        }
        let uses = routes.iter().map(|(route, scope)| uses_at(route, scope));
        Ok(uses.collect::<Result<Vec<_>>>()?.concat())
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
            SchemaId::ContentId(number) if self.is_ccompat => number,
            _ => return None,
        };
        let fits = (0..=i32::MAX.into()).contains(&number);
        fits.then(|| (format!("/schemas/ids/{number}"), scope))
    }

    /// The query that lets the server look for `id` in whichever context has `subject`.
    fn by_subject(&self, id: SchemaId, subject: &str) -> Option<String> {
        let is_open = matches!(id, SchemaId::Number(_))
            && !self.has_context
            && !subject.is_empty()
            && subject::context_of(subject) == DEFAULT_CONTEXT;
        is_open.then(|| format!("subject={}", segment(subject)))
    }

    /// A server that hides its contexts may have any. One that lacks the route has none.
    fn may_have_other_contexts(&self) -> Result<bool> {
        let reply = settled(send(self.http, Request::get("/contexts"))?)?;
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
}
