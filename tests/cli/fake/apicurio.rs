//! Apicurio's native v3 API, with short pages and with global IDs that differ from content IDs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::http::{Request, Response};
use super::schemas;
use super::server::Service;

const PAGE: usize = 2;
const FIRST_GLOBAL_ID: usize = 101;

#[derive(Default)]
pub struct Apicurio {
    /// As the API describes them, oldest first.
    pub versions: Vec<Value>,
    /// The first has the content ID 1.
    contents: Vec<Value>,
    /// Compatibility rules, by the path of their owner.
    pub rules: BTreeMap<String, Value>,
    /// By artifact. Its versions do not show them.
    pub labels: BTreeMap<String, Value>,
}

impl Service for Apicurio {
    fn handle(&mut self, request: &Request) -> Response {
        let path = request.segments();
        let path: Vec<_> = path.iter().map(String::as_str).collect();
        let path = path.strip_prefix(&["apis", "registry", "v3"]);
        let missing = || Response::json(404, json!({ "title": "Not found" }));
        path.and_then(|path| self.route(request, path)).unwrap_or_else(missing)
    }
}

impl Apicurio {
    fn route(&mut self, request: &Request, path: &[&str]) -> Option<Response> {
        let list = |member: &str, items: Vec<Value>| {
            Response::json(200, json!({ "count": items.len(), member: request.page(items, PAGE) }))
        };
        Some(match (request.method.as_str(), path) {
            ("GET", ["search", "artifacts"]) => {
                let by_name =
                    |it: &Value| (format!("{}{}", it["groupId"], it["artifactId"]), it.clone());
                let artifacts: BTreeMap<_, _> = self.versions.iter().map(by_name).collect();
                list("artifacts", artifacts.into_values().collect())
            }
            ("GET", ["search", "versions"]) => {
                let has = |it: &Value, key| request.query(key) == Some(it[key].to_string());
                let all = self.versions.iter().cloned();
                list(
                    "versions",
                    all.filter(|it| has(it, "globalId") || has(it, "contentId")).collect(),
                )
            }
            ("GET", ["ids", "contentIds", id, rest @ ..]) => {
                let content = self.contents.get(id.parse::<usize>().ok()?.checked_sub(1)?)?;
                match rest {
                    [] => Response::text(200, content["content"].as_str()?),
                    _ => {
                        Response::json(200, content.get("references").cloned().unwrap_or(json!([])))
                    }
                }
            }
            ("POST", ["groups", group, "artifacts"]) => self.create(group, &request.json()),
            ("GET", ["groups", group, "artifacts", artifact]) => {
                self.of(group, artifact).next()?;
                Response::json(200, json!({ "labels": self.labels.get(*artifact) }))
            }
            ("GET", ["groups", group, "artifacts", artifact, "versions"]) => {
                let versions: Vec<_> = self.of(group, artifact).map(|it| it.clone()).collect();
                (!versions.is_empty()).then(|| list("versions", versions))?
            }
            ("PUT", ["groups", group, "artifacts", artifact, "versions", version, "state"]) => {
                let found = self.of(group, artifact).find(|it| it["version"] == *version)?;
                found["state"] = request.json()["state"].take();
                Response::text(204, "")
            }
            (method, [owner @ .., "rules"] | [owner @ .., "rules", "COMPATIBILITY"]) => {
                if let ["groups", group, "artifacts", artifact] = owner {
                    self.of(group, artifact).next()?;
                }
                self.rule(method, owner.join("/"), path.len() > owner.len() + 1, request.json())?
            }
            _ => return None,
        })
    }

    fn rule(&mut self, method: &str, owner: String, is_one: bool, rule: Value) -> Option<Response> {
        let known = self.rules.get(&owner).cloned();
        match (method, is_one) {
            ("GET", true) => return Some(Response::json(200, known?)),
            ("GET", false) => {
                return Some(Response::json(200, Vec::from_iter(known.map(|_| "COMPATIBILITY"))));
            }
            ("POST", false) if known.is_some() => return Some(Response::text(409, "{}")),
            ("POST", false) => self.rules.insert(owner, rule),
            ("PUT", true) => self.rules.insert(known.map(|_| owner)?, rule),
            _ => Some(self.rules.remove(&owner)?),
        };
        Some(Response::text(204, ""))
    }

    fn of(&mut self, group: &str, artifact: &str) -> impl Iterator<Item = &mut Value> {
        self.versions.iter_mut().filter(move |it| {
            it["groupId"].as_str().unwrap_or("default") == group && it["artifactId"] == artifact
        })
    }

    /// Finds or creates a version.
    fn create(&mut self, group: &str, body: &Value) -> Response {
        let (artifact, first) = (body["artifactId"].as_str().unwrap(), &body["firstVersion"]);
        let known = self.contents.iter().position(|content| *content == first["content"]);
        let content_id = known.unwrap_or(self.contents.len()) + 1;
        let earlier: Vec<_> = self.of(group, artifact).map(|it| it.clone()).collect();
        if let Some(found) = earlier.iter().find(|it| it["contentId"] == content_id) {
            return Response::json(200, json!({ "version": found }));
        }
        let owners = [format!("groups/{group}/artifacts/{artifact}"), "admin".to_owned()];
        if let Some(rule) = owners.iter().find_map(|owner| self.rules.get(owner))
            && let Some(latest) = earlier.last()
        {
            let old = &self.contents[latest["contentId"].as_u64().unwrap() as usize - 1]["content"];
            let words = [&rule["config"], &body["artifactType"], old, &first["content"]["content"]];
            let [level, kind, old, new] = words.map(|word| word.as_str().unwrap());
            if !schemas::allows(level, kind, old, new) {
                return Response::json(400, json!({ "name": "RuleViolationException" }));
            }
        }
        self.contents.extend(known.is_none().then(|| first["content"].clone()));
        let version = json!({
            "groupId": (group != "default").then_some(group),
            "artifactId": artifact,
            "version": first.get("version").unwrap_or(&json!((earlier.len() + 1).to_string())),
            "globalId": FIRST_GLOBAL_ID + self.versions.len(),
            "contentId": content_id,
            "artifactType": body["artifactType"],
            "state": "ENABLED",
        });
        self.versions.push(version.clone());
        Response::json(200, json!({ "version": version }))
    }
}
