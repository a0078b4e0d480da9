//! Confluent's routes over a [`Store`], in the manner of each server that has them.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash as _, Hasher as _};

use serde_json::{Value, json};

use super::http::{Request, Response};
use super::server::Service;
use super::store::{Manner, Outcome, Store, Subject};

const NO_ROUTE: u32 = 404;
const NO_METHOD: u32 = 405;

#[derive(Clone)]
pub struct Confluent {
    pub store: Store,
    /// The most items in one page of a list.
    pub page: usize,
}

impl Service for Confluent {
    fn handle(&mut self, request: &Request) -> Response {
        let path = request.segments();
        let path: Vec<_> = path.iter().map(String::as_str).collect();
        let error = |status, code| {
            Response::json(
                status,
                json!({ "error_code": code, "message": format!("error {code}") }),
            )
        };
        match self.route(request, path.strip_prefix(&["apis", "ccompat", "v7"]).unwrap_or(&path)) {
            Ok(body) => Response::json(200, body),
            Err(NO_ROUTE) => Response::json(404, "Not Found"),
            Err(NO_METHOD) => Response::json(405, "Method Not Allowed"),
            Err(code @ 409) => error(409, code),
            Err(code @ 44302) => error(422, code),
            Err(code) => error((code / 100) as u16, code),
        }
    }
}

impl Confluent {
    pub fn new(manner: Manner) -> Self {
        Self { store: Store::new(manner), page: usize::MAX }
    }

    /// The subjects that have anything at all, for comparing one registry with another.
    pub fn subjects(&self) -> BTreeMap<String, Subject> {
        let mut subjects = self.store.subjects.clone();
        subjects.retain(|_, subject| *subject != Subject::default());
        subjects
    }

    fn route(&mut self, request: &Request, path: &[&str]) -> Outcome<Value> {
        let (method, manner) = (request.method.as_str(), self.store.manner);
        let (_, name) = self.store.locate("", path.get(1).unwrap_or(&""));
        match (method, path) {
            (_, ["subjects", _, rest @ ..]) => self.subject(request, &name, rest),
            ("GET", ["schemas", rest @ ..]) => self.schemas(request, rest),
            (_, ["config"] | ["config", _]) => self.config(request, &name),
            (_, ["mode"] | ["mode", _]) => self.mode(request, &name),
            ("GET", ["subjects"]) => {
                let deleted = request.flag("deleted");
                // Karapace lists a name that has nothing but a config as deleted.
                let is_listed = |subject: &Subject| {
                    !subject.numbers(deleted).is_empty()
                        || (deleted && manner == Manner::Karapace && !subject.config.is_empty())
                };
                let listed = self.store.subjects.iter().filter(|(_, subject)| is_listed(subject));
                let names = listed.map(|(name, _)| name).filter(|name| !name.is_empty());
                Ok(self.list(request, names.map(|name| json!(name))))
            }
            (_, ["subjects"]) => Err(NO_METHOD),
            ("GET", [""]) => Ok(json!({})),
            ("GET", ["contexts"]) if manner.is_confluent() => Ok(json!(["."])),
            ("GET", ["contexts"]) if manner == Manner::Apicurio => Ok(json!([":.:"])),
            ("GET", ["apis", "registry", "v2", "search", "artifacts"])
                if manner == Manner::Apicurio =>
            {
                let held = self.store.subjects.iter().filter(|(_, it)| !it.versions.is_empty());
                let all: Vec<_> = held.map(|(name, _)| json!({ "id": name })).collect();
                Ok(json!({ "count": all.len(), "artifacts": request.page(all, self.page) }))
            }
            ("GET", ["apis", "registry", "v2", "groups", _, "artifacts", name, "versions"]) => {
                let describe = |number: i64| {
                    let (id, version) = (self.store.content(name, number).0, number.to_string());
                    json!({ "version": version, "contentId": id, "globalId": 0, "type": "AVRO" })
                };
                let all = Vec::from_iter(self.store.numbers(name, true).into_iter().map(describe));
                Ok(json!({ "count": all.len(), "versions": request.page(all, self.page) }))
            }
            ("GET", ["status", "ready"]) if manner == Manner::Redpanda => Ok(json!({})),
            ("GET", ["_health"]) if manner == Manner::Karapace => {
                Ok(json!({ "status": { "schema_registry_ready": true } }))
            }
            _ => Err(NO_ROUTE),
        }
    }

    fn list(&self, request: &Request, items: impl Iterator<Item = Value>) -> Value {
        match self.store.manner {
            Manner::Karapace | Manner::Redpanda => items.collect(),
            _ => request.page(items, self.page),
        }
    }

    fn subject(&mut self, request: &Request, name: &str, path: &[&str]) -> Outcome<Value> {
        let alias = self.store.subjects.get(name).and_then(|it| it.config.get("alias")?.as_str());
        let name = &alias.unwrap_or(name).to_owned();
        let (deleted, permanent) = (request.flag("deleted"), request.flag("permanent"));
        let (visible, live) = (self.store.numbers(name, deleted), self.store.numbers(name, false));
        match (request.method.as_str(), path) {
            ("POST", ["versions"]) => {
                let (id, version) = self.store.register(name, &request.json())?;
                Ok(match self.store.manner {
                    Manner::Confluent => self.version(name, version),
                    _ => json!({ "id": id }),
                })
            }
            ("POST", []) | ("GET", ["versions"]) if visible.is_empty() => Err(40401),
            ("POST", []) => {
                let content = self.store.parse(name, &request.json())?;
                let found = visible.iter().rfind(|&&n| *self.store.content(name, n).1 == content);
                let mut version = self.version(name, *found.ok_or(40403_u32)?);
                if self.store.manner == Manner::Karapace {
                    version.as_object_mut().unwrap().remove("references");
                }
                Ok(version)
            }
            ("GET", ["versions"]) => Ok(self.list(request, visible.into_iter().map(Value::from))),
            ("GET", ["versions", _])
                if live.is_empty() && self.store.manner == Manner::Apicurio =>
            {
                Err(40401)
            }
            ("GET", ["versions", version]) => Ok(self.version(name, pick(version, &visible)?)),
            ("GET", ["versions", version, "referencedby"]) => {
                Ok(self.store.referrers(name, pick(version, &visible)?, deleted).into())
            }
            ("DELETE", ["versions", version]) => {
                let number = pick(version, &self.store.numbers(name, true))?;
                match (live.contains(&number), permanent) {
                    (true, true) => Err(40407),
                    (false, false) => Err(40406),
                    _ => self.store.delete(name, &[number], permanent).map(|()| number.into()),
                }
            }
            ("DELETE", []) => {
                let numbers = self.store.numbers(name, permanent);
                match (live.is_empty(), permanent) {
                    _ if self.store.numbers(name, true).is_empty() => Err(40401),
                    (false, true) => Err(40405),
                    (true, false) => Err(40404),
                    _ => self.store.delete(name, &numbers, permanent).map(|()| numbers.into()),
                }
            }
            _ => Err(NO_ROUTE),
        }
    }

    fn version(&self, name: &str, number: i64) -> Value {
        let (id, content) = self.store.content(name, number);
        let mut version = self.with_guid(content);
        (version["subject"], version["version"]) = (name.into(), number.into());
        version["id"] = id.into();
        version
    }

    /// Like the real ones, a GUID follows from the content alone.
    fn with_guid(&self, content: &Value) -> Value {
        let mut described = content.clone();
        if self.store.manner == Manner::Confluent {
            let mut hasher = DefaultHasher::new();
            content.hash(&mut hasher);
            let hash = hasher.finish();
            described["guid"] = uuid::Uuid::from_u64_pair(hash, !hash).to_string().into();
        }
        described
    }

    /// An unqualified subject that lacks the ID leads to a context in which it has it.
    fn context_of(&self, id: i64, subject: &str) -> String {
        let (context, name) = self.store.locate("", subject);
        let has_id = |name: &str| {
            self.store
                .subjects
                .get(name)
                .is_some_and(|it| it.versions.values().any(|it| it.0 == id))
        };
        let contexts = self.store.subjects.keys().map(|name| self.store.locate("", name).0);
        let mut others = contexts.filter(|_| context.is_empty() && !has_id(&name));
        others.find(|other| has_id(&self.store.locate(other, &name).1)).unwrap_or(context)
    }

    fn schemas(&self, request: &Request, path: &[&str]) -> Outcome<Value> {
        let id = path.get(1).and_then(|id| id.parse().ok()).unwrap_or(-1);
        let context = self.context_of(id, &request.query("subject").unwrap_or_default());
        match path {
            [] if self.store.manner.is_confluent() => {
                let prefix = request.query("subjectPrefix").unwrap_or_default().replace(":*:", "");
                let found =
                    self.store.subjects.iter().filter(|(name, _)| name.starts_with(&prefix));
                let versions = found.flat_map(|(name, subject)| {
                    let numbers = subject.numbers(request.flag("deleted"));
                    numbers.into_iter().map(|number| self.version(name, number))
                });
                Ok(self.list(request, versions))
            }
            ["types"] => Ok(json!(["JSON", "AVRO", "PROTOBUF"])),
            ["ids", _] => {
                self.store.schemas.get(&(context, id)).map(|it| self.with_guid(it)).ok_or(40403)
            }
            ["ids", _, "versions"] => {
                let mut uses = Vec::new();
                for (name, subject) in &self.store.subjects {
                    let mut numbers = subject.numbers(request.flag("deleted"));
                    numbers.retain(|number| subject.versions[number].0 == id);
                    let last = numbers.last().filter(|_| self.store.locate("", name).0 == context);
                    uses.extend(last.map(|number| json!({ "subject": name, "version": number })));
                }
                Ok(self.list(request, uses.into_iter()))
            }
            ["guids", guid, rest @ ..] if self.store.manner == Manner::Confluent => {
                let all = self.store.schemas.iter().map(|(key, it)| (key, self.with_guid(it)));
                let mut found = all.filter(|(_, content)| content["guid"] == *guid);
                if rest.is_empty() {
                    return found.next().map(|(_, content)| content).ok_or(40403);
                }
                Ok(found
                    .map(|(key, _)| json!({ "context": format!(".{}", key.0), "id": key.1 }))
                    .collect())
            }
            _ => Err(NO_ROUTE),
        }
    }

    fn config(&mut self, request: &Request, scope: &str) -> Outcome<Value> {
        let store = &mut self.store;
        let own = store.subjects.get(scope).map(|it| it.config.clone()).unwrap_or_default();
        let inherits = scope.is_empty() || request.flag("defaultToGlobal");
        match request.method.as_str() {
            "GET" if !own.is_empty() => Ok(own.into()),
            "GET" if inherits => Ok(json!({ "compatibilityLevel": store.level(scope) })),
            "GET" if store.manner == Manner::Apicurio => {
                Ok(json!({ "compatibilityLevel": "NONE" }))
            }
            "GET" if store.manner == Manner::Karapace && store.numbers(scope, true).is_empty() => {
                Err(40401)
            }
            "GET" => Err(40408),
            "PUT" => {
                store.writable(scope)?;
                let Value::Object(mut given) = request.json() else { return Err(42203) };
                let level = given.remove("compatibility");
                let base = level.as_ref().map(|it| it.as_str().unwrap().replace("_TRANSITIVE", ""));
                if !matches!(base.as_deref(), None | Some("NONE" | "BACKWARD" | "FORWARD" | "FULL"))
                {
                    return Err(42203);
                }
                if store.manner == Manner::Apicurio && base.as_deref() == Some("NONE") {
                    // There NONE is the lack of a rule, so the global one holds.
                    store.subject(scope).config.clear();
                    return Ok(request.json());
                }
                given.retain(|_, _| store.manner.is_confluent());
                given.extend(level.map(|level| ("compatibilityLevel".to_owned(), level)));
                store.subject(scope).config.extend(given);
                Ok(request.json())
            }
            _ => {
                store.writable(scope)?;
                store.subject(scope).config.clear();
                Ok(json!({ "compatibility": store.level(scope) }))
            }
        }
    }

    fn mode(&mut self, request: &Request, scope: &str) -> Outcome<Value> {
        let store = &mut self.store;
        let inherits = scope.is_empty() || request.flag("defaultToGlobal");
        let has_own = store.subjects.get(scope).is_some_and(|subject| subject.mode.is_some());
        match (request.method.as_str(), store.manner) {
            ("GET", Manner::Karapace) if !inherits && store.numbers(scope, true).is_empty() => {
                return Err(40401);
            }
            ("GET", manner) if inherits || has_own || manner == Manner::Karapace => {}
            ("GET", _) => return Err(40409),
            (_, Manner::Karapace) => return Err(NO_METHOD),
            ("PUT", _) => {
                let mode = request.json()["mode"].take();
                store.set_mode(scope, mode.as_str().unwrap_or(""), request.flag("force"))?;
            }
            _ => drop(store.subject(scope).mode.take().ok_or(40401_u32)?),
        }
        Ok(json!({ "mode": store.mode(scope) }))
    }
}

fn pick(version: &str, numbers: &[i64]) -> Outcome<i64> {
    let latest = *numbers.last().ok_or(40401_u32)?;
    match version.parse() {
        _ if matches!(version, "latest" | "-1") => Ok(latest),
        Ok(number) if numbers.contains(&number) => Ok(number),
        Ok(1..) => Err(40402),
        _ => Err(42202),
    }
}
