//! A difference between two schemas, and what it does to readers in each direction.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::PathBuf;

use serde_json::Value;

use super::hits::{Hits, Uncounted};
use super::mode::Direction;
use super::rule::{Rule, RuleSet, Severity};
use crate::format::{Format, Location};

/// A payload that was really written with one schema and read with the other, and showed a break.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    /// `None` in JSON Schema, which names no types.
    pub writer_type: Option<String>,
    pub format: Format,
    pub payload: Vec<u8>,
    /// The payload's plain JSON under the writer's schema.
    pub written: Value,
    /// Such as `wrote amount = 4294967296, reads 0`.
    pub outcome: String,
    pub reader_type: Option<String>,
    pub route: Route,
}

/// How the payload got to the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// It knows only its own schema.
    Direct,
    /// It resolves the writer's schema against its own, as in Avro.
    Resolved,
    /// It gets the value as ProtoJSON.
    ProtoJson,
}

/// What one change does in one direction, by one rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub rule: Rule,
    /// The rule's own, until the change is weighed.
    pub severity: Severity,
    pub direction: Direction,
    /// A sentence that says who breaks, and how.
    pub consequence: String,
    pub fix: String,
    pub witness: Option<Box<Witness>>,
    /// The reason given by the waiver that accepts it.
    pub waiver: Option<String>,
    /// `None` if there is no sample.
    pub hits: Option<Box<Result<Hits, Uncounted>>>,
}

impl Effect {
    pub fn new(rule: Rule, direction: Direction, consequence: impl Display) -> Self {
        let (consequence, fix) = (consequence.to_string(), rule.fix().to_owned());
        let severity = rule.severity();
        Self {
            rule,
            severity,
            direction,
            consequence,
            fix,
            witness: None,
            waiver: None,
            hits: None,
        }
    }

    /// `predicate` completes "New readers of old data …", or its mirror image.
    pub fn on_readers(rule: Rule, direction: Direction, predicate: impl Display) -> Self {
        let who = direction.pick("New readers of old data", "Old readers of new data");
        Self::new(rule, direction, format_args!("{who} {predicate}."))
    }

    pub fn fixed_by(self, fix: impl Display) -> Self {
        Self { fix: fix.to_string(), ..self }
    }

    /// Why no sample can show it, if none can.
    pub fn uncountable(&self) -> Option<Uncounted> {
        match self.direction {
            _ if !self.rule.is_in(&[RuleSet::Data]) || !self.rule.shows_in_records() => {
                Some(Uncounted::Invisible)
            }
            Direction::Forward => Some(Uncounted::Unwritten),
            Direction::Backward => None,
        }
    }

    pub fn shown_by(self, witness: Option<Witness>) -> Self {
        Self { witness: witness.map(Box::new), ..self }
    }
}

/// Where a change is, and what it is. Both directions describe a change in the same words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// `Type.field`, or a JSON pointer in a JSON Schema.
    pub path: String,
    /// The package or namespace of the type that the path starts with, if it has one.
    pub namespace: String,
    /// From old to new, such as `int64 became int32`.
    pub summary: String,
    /// A checksum of what the summary leaves out, so that a waiver can tell two changes apart.
    pub digest: Option<u32>,
    /// The safe rule that names the change where it harms nobody.
    pub kind: Rule,
    /// On the side that lacks the thing, the place of its parent. `None` if the file is missing.
    pub old: Option<Location>,
    pub new: Option<Location>,
}

impl Site {
    pub fn new(
        kind: Rule,
        path: impl Display,
        summary: impl Display,
        (old, new): (&Location, &Location),
    ) -> Self {
        let (path, summary) = (path.to_string(), summary.to_string());
        let (old, new) = (Some(old.clone()), Some(new.clone()));
        Self { path, namespace: String::new(), summary, digest: None, kind, old, new }
    }

    pub fn within(self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self }
    }

    /// For a summary that is short for `whole`.
    pub fn abridging(self, whole: impl Display) -> Self {
        Self { digest: Some(crc32c::crc32c(whole.to_string().as_bytes())), ..self }
    }

    /// Another file spells a JSON pointer with the name of the file that it leads into.
    pub fn in_any_file(&self) -> Self {
        let path = self.path.find('#').map_or(&*self.path, |at| &self.path[at..]);
        Self { path: path.to_owned(), ..self.clone() }
    }

    pub fn full_path(&self) -> String {
        match self.namespace.as_str() {
            "" => self.path.clone(),
            namespace => format!("{namespace}.{}", self.path),
        }
    }

    /// The path as a waiver names it, which is the same through whatever importer it is reached.
    pub fn waived_path(&self) -> String {
        self.in_any_file().full_path()
    }

    /// The change as a waiver names it.
    pub fn change(&self) -> String {
        self.digest.map_or(self.summary.clone(), |it| format!("{} #{it:08x}", self.summary))
    }

    /// Where a reviewer should look: in the new schema, unless that is gone.
    pub fn place(&self) -> Option<&Location> {
        self.new.as_ref().or(self.old.as_ref())
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub site: Site,
    /// Empty for a change that is safe in the directions checked.
    pub effects: Vec<Effect>,
    pub rollout: Rollout,
    /// The files that show it, if they only import the one under which it is listed.
    pub found_in: Option<Inputs>,
}

/// An old and a new schema as other commands name them, each with its `-I` folders.
pub type Inputs = [(String, Vec<PathBuf>); 2];

impl Change {
    /// That of its worst effect that is not waived.
    pub fn severity(&self) -> Severity {
        let open = self.effects.iter().filter(|effect| effect.waiver.is_none());
        open.map(|effect| effect.severity).min().unwrap_or(Severity::Safe)
    }
}

/// The order in which a change can be deployed. It follows from both directions, whatever the mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rollout {
    AnyOrder,
    ReadersFirst,
    WritersFirst,
    NoOrder,
}

impl Rollout {
    /// A warning asks for an order only where nothing breaks, and never rules out both.
    pub fn after<'a>(effects: impl Iterator<Item = &'a Effect> + Clone) -> Self {
        let harms = |severity| {
            Direction::BOTH.map(|direction| {
                effects.clone().any(|e| e.direction == direction && e.rule.severity() == severity)
            })
        };
        match (harms(Severity::Breaking), harms(Severity::Warning)) {
            ([true, true], _) => Self::NoOrder,
            ([true, false], _) | ([false, false], [true, false]) => Self::WritersFirst,
            ([false, true], _) | ([false, false], [false, true]) => Self::ReadersFirst,
            _ => Self::AnyOrder,
        }
    }
}

/// The changes found so far, each once, in the order in which they were first met.
#[derive(Default)]
pub struct Changes {
    found: Vec<(Site, Vec<Effect>)>,
    by_site: HashMap<Site, usize>,
    by_path: HashMap<String, usize>,
}

impl Changes {
    /// Lists a change that has no effect so far.
    pub fn note(&mut self, site: &Site) -> usize {
        if let Some(&index) = self.by_site.get(site) {
            return index;
        }
        let index = self.found.len();
        self.by_site.insert(site.clone(), index);
        self.by_path.entry(site.full_path()).or_insert(index);
        self.found.push((site.clone(), Vec::new()));
        index
    }

    pub fn add(&mut self, site: &Site, effect: Effect) {
        let index = self.note(site);
        let effects = &mut self.found[index].1;
        match effects.iter_mut().find(|e| (e.rule, e.direction) == (effect.rule, effect.direction))
        {
            Some(known) if known.witness.is_none() && effect.witness.is_some() => *known = effect,
            Some(_) => {}
            None => effects.push(effect),
        }
    }

    /// Adds a concern that does not depend on who reads.
    pub fn caution(&mut self, site: &Site, rule: Rule, consequence: &str, fix: Option<String>) {
        for direction in Direction::BOTH {
            let effect = Effect::new(rule, direction, consequence);
            self.add(site, effect.fixed_by(fix.as_deref().unwrap_or(rule.fix())));
        }
    }

    pub fn type_added(&mut self, (namespace, name): (&str, &str), places: (&Location, &Location)) {
        self.note(&Site::new(Rule::Added, name, "type added", places).within(namespace));
    }

    pub fn type_removed(
        &mut self,
        (namespace, name): (&str, &str),
        places: (&Location, &Location),
        is_root: bool,
    ) {
        let site = Site::new(Rule::Removed, name, "type removed", places).within(namespace);
        self.note(&site);
        if is_root {
            let consequence = "The new schema has no type to read such records with.";
            self.caution(&site, Rule::DefinitionRemoved, consequence, None);
        }
    }

    /// Adds another authority's view to the change already known at this path, if there is one.
    pub fn join(&mut self, site: &Site, effect: Effect) {
        match self.by_path.get(&site.full_path()) {
            Some(&index) => self.found[index].1.push(effect),
            None => self.add(site, effect),
        }
    }

    pub fn into_vec(self) -> Vec<(Site, Vec<Effect>)> {
        self.found
    }
}
