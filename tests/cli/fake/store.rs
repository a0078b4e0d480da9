//! What a registry with Confluent's API holds, and the rules by which that changes, traps included.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value, json};

use super::schemas;

/// An `error_code`, whose first three digits are the status.
pub type Outcome<T> = Result<T, u32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Manner {
    /// Release 8.1, licensed.
    Confluent,
    /// Release 7.2 as to compatibility, which IMPORT does not skip, and 7.7 otherwise: no GUIDs,
    /// rule sets dropped in silence, and a subject's config and mode gone with its last version.
    Community,
    /// Before 25.3: no IMPORT mode, yet a chosen ID is honoured, if it and its schema are new.
    Redpanda,
    /// Answers 200 and ignores a chosen ID.
    Karapace,
    /// Apicurio's ccompat: the same, although it accepts and reports IMPORT.
    Apicurio,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subject {
    /// By number: the ID, and whether the version is soft-deleted.
    pub versions: BTreeMap<i64, (i64, bool)>,
    pub config: Map<String, Value>,
    pub mode: Option<String>,
}

#[derive(Clone)]
pub struct Store {
    pub manner: Manner,
    /// The global config and mode are those of the empty name.
    pub subjects: BTreeMap<String, Subject>,
    /// By context and ID: the members that make up a schema's identity.
    pub schemas: BTreeMap<(String, i64), Value>,
    ids: HashMap<(String, Value), i64>,
    /// Each version that was overwritten or hard-deleted.
    pub destroyed: Vec<String>,
}

impl Manner {
    pub fn is_confluent(self) -> bool {
        matches!(self, Self::Confluent | Self::Community)
    }
}

impl Subject {
    pub fn numbers(&self, deleted: bool) -> Vec<i64> {
        let wanted = self.versions.iter().filter(|(_, (_, is_deleted))| deleted || !is_deleted);
        wanted.map(|(&number, _)| number).collect()
    }
}

impl Store {
    pub fn new(manner: Manner) -> Self {
        let (subjects, schemas, ids, destroyed) = Default::default();
        Self { manner, subjects, schemas, ids, destroyed }
    }

    /// The context, empty for the default one, and the name as lists show it.
    pub fn locate(&self, context: &str, name: &str) -> (String, String) {
        let qualified = name.strip_prefix(":.").and_then(|rest| rest.split_once(':'));
        match qualified.filter(|_| self.manner.is_confluent()).unwrap_or((context, name)) {
            ("", name) => (String::new(), name.to_owned()),
            (context, name) => (context.to_owned(), format!(":.{context}:{name}")),
        }
    }

    pub fn subject(&mut self, name: &str) -> &mut Subject {
        self.subjects.entry(name.to_owned()).or_default()
    }

    pub fn numbers(&self, name: &str, deleted: bool) -> Vec<i64> {
        self.subjects.get(name).map(|subject| subject.numbers(deleted)).unwrap_or_default()
    }

    /// The ID and the content of a version that exists.
    pub fn content(&self, name: &str, number: i64) -> (i64, &Value) {
        let (id, _) = self.subjects[name].versions[&number];
        (id, &self.schemas[&(self.locate("", name).0, id)])
    }

    /// The subject's own setting, or else its context's. The global one reaches no named context.
    fn inherit<T>(&self, name: &str, setting: impl Fn(&Subject) -> Option<T>) -> Option<T> {
        let (_, scope) = self.locate(&self.locate("", name).0, "");
        [name, &scope].into_iter().find_map(|name| setting(self.subjects.get(name)?))
    }

    pub fn level(&self, name: &str) -> String {
        let level = |it: &Subject| Some(it.config.get("compatibilityLevel")?.as_str()?.to_owned());
        let default = if self.manner == Manner::Apicurio { "NONE" } else { "BACKWARD" };
        self.inherit(name, level).unwrap_or(default.to_owned())
    }

    pub fn mode(&self, name: &str) -> String {
        self.inherit(name, |subject| subject.mode.clone()).unwrap_or("READWRITE".to_owned())
    }

    pub fn writable(&self, name: &str) -> Outcome<()> {
        if self.mode(name) == "READONLY" { Err(42205) } else { Ok(()) }
    }

    /// What a body stands for, once it is checked and printed again.
    pub fn parse(&self, name: &str, body: &Value) -> Outcome<Value> {
        let kind = body["schemaType"].as_str().unwrap_or("AVRO");
        let mut references = body["references"].as_array().cloned().unwrap_or_default();
        let refuses_json = matches!(self.manner, Manner::Karapace | Manner::Redpanda);
        if kind == "JSON" && refuses_json && !references.is_empty() {
            return Err(44302);
        }
        for reference in &mut references {
            let numbers = self.numbers(&self.referenced(name, reference), true);
            if reference["version"] == -1 {
                reference["version"] = numbers.last().copied().into();
            }
            numbers.iter().find(|&&number| reference["version"] == number).ok_or(42201_u32)?;
        }
        let known: Vec<_> = references.iter().filter_map(|it| it["name"].as_str()).collect();
        let (text, sorts) =
            (body["schema"].as_str().unwrap_or(""), self.manner == Manner::Karapace);
        let text = schemas::reprint(kind, text, &known, sorts).ok_or(42201_u32)?;
        let members = [
            ("schema", true, json!(text)),
            ("schemaType", kind != "AVRO", json!(kind)),
            ("references", !references.is_empty(), json!(references)),
            ("metadata", self.manner.is_confluent(), body["metadata"].clone()),
            ("ruleSet", self.manner == Manner::Confluent, body["ruleSet"].clone()),
        ];
        let kept = members.into_iter().filter(|(_, is_kept, value)| *is_kept && !value.is_null());
        Ok(kept.map(|(name, _, value)| (name, value)).collect())
    }

    fn referenced(&self, referrer: &str, reference: &Value) -> String {
        self.locate(&self.locate("", referrer).0, reference["subject"].as_str().unwrap()).1
    }

    /// The IDs of the versions that refer to this one.
    pub fn referrers(&self, name: &str, number: i64, deleted: bool) -> Vec<i64> {
        let versions = self.subjects.iter().flat_map(|(referrer, subject)| {
            subject.numbers(deleted).into_iter().map(move |number| (referrer, number))
        });
        let refers = |(referrer, own): (&String, i64)| {
            let (id, content) = self.content(referrer, own);
            let is_it =
                |it: &Value| it["version"] == number && self.referenced(referrer, it) == name;
            content["references"].as_array()?.iter().any(is_it).then_some(id)
        };
        versions.filter_map(refers).collect()
    }

    /// Returns the ID and the version's number.
    pub fn register(&mut self, name: &str, body: &Value) -> Outcome<(i64, i64)> {
        let mut content = self.parse(name, body)?;
        let (context, is_confluent) = (self.locate("", name).0, self.manner.is_confluent());
        let obeys = is_confluent || self.manner == Manner::Redpanda;
        let [id, number] = ["id", "version"].map(|key| body[key].as_i64().filter(|_| obeys));
        let imports = is_confluent && self.mode(name) == "IMPORT";
        let live = self.numbers(name, false);
        let previous = live.last().map(|&latest| self.content(name, latest).1.clone());
        for member in ["metadata", "ruleSet"] {
            if let Some(inherited) = previous.as_ref().and_then(|previous| previous.get(member))
                && !imports
                && content.get(member).is_none()
            {
                content[member] = inherited.clone();
            }
        }
        for &own in live.iter().filter(|&&own| number.is_none_or(|number| number == own)) {
            let (own_id, own_content) = self.content(name, own);
            if *own_content == content && id.is_none_or(|id| id == own_id) {
                return Ok((own_id, own));
            }
        }
        self.writable(name)?;
        if is_confluent && imports != id.is_some() {
            return Err(42205);
        }
        if let Some(id) = id.filter(|_| self.manner == Manner::Redpanda)
            && (self.schemas.contains_key(&(context.clone(), id))
                || self.ids.contains_key(&(context.clone(), content.clone())))
        {
            return Err(42207);
        }
        if !imports || self.manner == Manner::Community {
            previous.map_or(Ok(()), |previous| self.check(name, &previous, &content))?;
        }
        let in_context = (context.clone(), 0)..=(context.clone(), i64::MAX);
        let next_id = self.schemas.range(in_context).next_back().map_or(1, |(key, _)| key.1 + 1);
        let id = id.or(self.ids.get(&(context.clone(), content.clone())).copied());
        let id = id.unwrap_or(next_id);
        if *self.schemas.entry((context.clone(), id)).or_insert(content.clone()) != content {
            return Err(42205);
        }
        self.ids.insert((context, content), id);
        let number = number.unwrap_or(self.numbers(name, true).last().map_or(1, |last| last + 1));
        self.store(name, number, id);
        Ok((id, number))
    }

    fn check(&self, name: &str, old: &Value, new: &Value) -> Outcome<()> {
        let level = self.level(name);
        let [old_text, new_text] = [old, new].map(|content| content["schema"].as_str().unwrap());
        let kind = new["schemaType"].as_str().unwrap_or("AVRO");
        let is_allowed = level == "NONE"
            || (old["schemaType"] == new["schemaType"]
                && schemas::allows(&level, kind, old_text, new_text));
        if is_allowed { Ok(()) } else { Err(409) }
    }

    /// Nothing guards a number that is taken, or a soft-deleted version that has the same ID.
    fn store(&mut self, name: &str, number: i64, id: i64) {
        if self.subject(name).versions.insert(number, (id, false)).is_some() {
            self.destroyed.push(format!("{name}@{number}"));
        }
        for twin in self.numbers(name, true) {
            let is_twin = twin < number && self.subjects[name].versions[&twin] == (id, true);
            if is_twin && self.manner.is_confluent() && self.referrers(name, twin, true).is_empty()
            {
                self.destroy(name, twin);
            }
        }
    }

    fn destroy(&mut self, name: &str, number: i64) {
        self.subject(name).versions.remove(&number);
        self.destroyed.push(format!("{name}@{number}"));
    }

    pub fn delete(&mut self, name: &str, numbers: &[i64], permanent: bool) -> Outcome<()> {
        self.writable(name)?;
        if numbers.iter().any(|&number| !self.referrers(name, number, permanent).is_empty()) {
            return Err(42206);
        }
        for number in numbers {
            self.subject(name).versions.get_mut(number).unwrap().1 = true;
            if permanent {
                self.destroy(name, *number);
            }
        }
        let counts_deleted = self.manner != Manner::Community;
        if self.numbers(name, counts_deleted).is_empty() {
            let subject = self.subject(name);
            (subject.config, subject.mode) = Default::default();
        }
        Ok(())
    }

    pub fn set_mode(&mut self, scope: &str, mode: &str, force: bool) -> Outcome<()> {
        let has_import = self.manner != Manner::Redpanda;
        if !(matches!(mode, "READWRITE" | "READONLY") || (mode == "IMPORT" && has_import)) {
            return Err(42204);
        }
        if mode == "IMPORT" && !force && self.mode(scope) != "IMPORT" {
            let is_wide = scope.is_empty() || scope.ends_with(':');
            let in_scope = |name: &&String| *name == scope || (is_wide && name.starts_with(scope));
            let names: Vec<_> = self.subjects.keys().filter(in_scope).cloned().collect();
            if names.iter().any(|name| !self.numbers(name, false).is_empty()) {
                return Err(42205);
            }
            for name in names {
                self.numbers(&name, true).into_iter().for_each(|n| self.destroy(&name, n));
            }
        }
        self.subject(scope).mode = Some(mode.to_owned());
        Ok(())
    }
}
