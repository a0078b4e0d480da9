//! What the target should hold, worked out from the source alone.

use std::collections::BTreeMap;
use std::collections::hash_map::{Entry, HashMap};

use serde_json::{Map, Value};

use super::compare::{Expected, substance};
use super::fit::{self, Unfit};
use super::layers::{in_order, layers};
use super::loss::{Finding, Loss, Terms};
use super::meaning::Meaning;
use super::naming::Renaming;
use super::survey::{Holding, Snapshot};
use crate::format::Bundle;
use crate::prefix::SchemaId;
use crate::registry::{
    Abilities, Attachment, Level, Reference, Resolved, Settings, Version, subject,
};

pub struct Goal {
    pub terms: Terms,
    pub target: Abilities,
    pub subjects: Vec<Subject>,
    /// By subject, and within it oldest first.
    pub items: Vec<Item>,
    /// Each item's index, after those of the items that it waits for.
    pub order: Vec<usize>,
    /// Each ID and GUID of the source, with the first item that has it: a live one, if any is.
    pub ids: Vec<(SchemaId, usize)>,
    pub losses: Vec<(Loss, Finding)>,
    /// Those of subjects that have no version to mark with one.
    pub conflicts: Vec<String>,
}

pub struct Subject {
    pub source: String,
    pub target: String,
    /// Why the target cannot have that name.
    pub name_fault: Option<String>,
    pub is_pulled_in: bool,
    pub settings: Settings,
    pub inherited_level: Option<Level>,
    pub inherited_others: Map<String, Value>,
    pub attachments: Vec<Attachment>,
}

/// One version of the source.
pub struct Item {
    pub subject: usize,
    /// In the target's terms, but for its ID and the numbers, which are the source's.
    pub wanted: Version,
    pub was_deleted: bool,
    /// Of its schema as the source has it.
    pub checksum: u32,
    pub imports: Bundle,
    /// Among its references, one name stands for two schemas.
    pub is_ambiguous: bool,
    /// The item that each reference of `wanted` leads to.
    pub needs: Vec<usize>,
    /// Items of one wave wait for none in another subject of that wave.
    pub wave: usize,
    pub fate: Fate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Carried,
    /// That item of its subject has the same schema, and the target would make one of the two.
    Twin(usize),
    Lost,
    Conflict(String),
}

impl Goal {
    /// `invalid` has the items that the target has said it would refuse, with its reasons.
    pub fn new(
        source: &Snapshot,
        renaming: &Renaming,
        target: Abilities,
        terms: Terms,
        invalid: &BTreeMap<usize, String>,
    ) -> Self {
        let (subjects, items, order, ids, losses, conflicts) = Default::default();
        let mut goal = Self { terms, target, subjects, items, order, ids, losses, conflicts };
        source.iter().for_each(|(name, holding)| goal.add(name, holding, source, renaming));
        for (&index, why) in invalid {
            goal.lose(index, Loss::Schemas, format_args!("the target refuses it: {why}"));
        }
        let by_reference = goal.link(source);
        if !goal.terms.keeps_ids {
            goal.merge_twins(&by_reference);
        }
        goal.keep_live_what_must_be(&by_reference);
        goal.schedule();
        goal.check_names();
        goal.check_ids();
        goal
    }

    /// How `version`, which is the item's with the target's numbers, should read back.
    pub fn expected<'a>(&'a self, item: &'a Item, version: &'a Version) -> Expected<'a> {
        let subject = &self.subjects[item.subject].target;
        let Item { imports, is_ambiguous, .. } = item;
        Expected {
            subject,
            version,
            imports,
            terms: &self.terms,
            target: &self.target,
            is_ambiguous: *is_ambiguous,
        }
    }

    /// The item's version with its references pointing at where `number_of` says that they are.
    pub fn numbered(
        &self,
        item: &Item,
        number_of: impl Fn(usize) -> Option<i64>,
    ) -> Option<Version> {
        let mut version = item.wanted.clone();
        if !self.terms.keeps_ids {
            for (reference, &need) in version.definition.references.iter_mut().zip(&item.needs) {
                reference.version = number_of(need)?;
            }
        }
        Some(version)
    }

    /// The item that stands for this one on the target: itself, or its twin.
    pub fn bearer(&self, index: usize) -> usize {
        if let Fate::Twin(twin) = self.items[index].fate { twin } else { index }
    }

    pub fn finding(&self, index: usize, message: impl std::fmt::Display) -> Finding {
        let item = &self.items[index];
        Finding::new(&self.subjects[item.subject].source, Some(item.wanted.number), message)
    }

    fn lose(&mut self, index: usize, loss: Loss, why: impl std::fmt::Display) {
        self.losses.push((loss, self.finding(index, why)));
        if loss == Loss::Schemas {
            self.items[index].fate = Fate::Lost;
        }
    }

    fn add(&mut self, name: &str, holding: &Holding, source: &Snapshot, renaming: &Renaming) {
        let (subject, target) = (self.subjects.len(), renaming.apply(name));
        let mut settings = holding.settings.clone();
        if let Some(alias) = holding.settings.alias() {
            let renamed = renaming.apply(&subject::resolve(subject::context_of(name), alias));
            settings.other["alias"] =
                subject::relative(subject::context_of(&target), &renamed).into();
        }
        self.losses
            .extend(holding.extras.iter().map(|it| (Loss::Extras, Finding::new(name, None, it))));
        self.subjects.push(Subject {
            source: name.to_owned(),
            name_fault: fit::name_fault(&target, &self.target),
            target,
            is_pulled_in: holding.is_pulled_in,
            settings,
            inherited_level: holding.inherited_level,
            inherited_others: holding.inherited_others.clone(),
            attachments: holding.attachments.clone(),
        });
        let latest = holding.versions.iter().rfind(|it| !it.deleted).or(holding.versions.last());
        let only_type =
            latest.filter(|_| !self.target.type_changes).map(|it| it.definition.schema_type);
        for version in &holding.versions {
            let (index, wanted, was_deleted) = (self.items.len(), version.clone(), version.deleted);
            let (imports, needs, wave) = Default::default();
            self.items.push(Item {
                subject,
                wanted,
                was_deleted,
                checksum: version.definition.checksum(),
                imports,
                is_ambiguous: false,
                needs,
                wave,
                fate: Fate::Carried,
            });
            if only_type.is_some_and(|only| only != version.definition.schema_type) {
                self.lose(
                    index,
                    Loss::Schemas,
                    "on the target, a subject's versions have one type",
                );
            } else if let Err(why) = self.fit(index, source, renaming) {
                self.lose(index, Loss::Schemas, why);
            }
        }
    }

    fn fit(&mut self, index: usize, source: &Snapshot, renaming: &Renaming) -> Result<(), Unfit> {
        let item = &mut self.items[index];
        let Subject { source: name, name_fault, .. } = &self.subjects[item.subject];
        name_fault.clone().map_or(Ok(()), |why| Err(Unfit::Name(why)))?;
        let fetch = |subject: &str, number| {
            Ok(source
                .get(subject)
                .and_then(|it| it.version(number))
                .map(|it| it.definition.clone()))
        };
        let resolved =
            Resolved::gather("the source".to_owned(), &item.wanted.definition, name, fetch)?;
        let ambiguity = fit::ambiguity(&resolved, source);
        item.wanted.definition = fit::definition(
            &item.wanted.definition,
            &resolved,
            ambiguity.as_deref(),
            &self.target,
        )?;
        fit::rename_references(&mut item.wanted.definition, name, renaming);
        (item.imports, item.is_ambiguous) = (resolved.imports, ambiguity.is_some());
        for (loss, why) in fit::shed(&mut item.wanted, &self.target, self.terms.keeps_ids) {
            self.lose(index, loss, why);
        }
        Ok(())
    }

    /// Fills in `needs`, and returns the items that are carried, each after those that it needs.
    fn link(&mut self, source: &Snapshot) -> Vec<usize> {
        let originals =
            || source.iter().flat_map(|(name, it)| it.versions.iter().map(move |v| (name, v)));
        let places = originals().map(|(name, version)| (name.clone(), version.number));
        let indexes: HashMap<_, _> = places.zip(0..).collect();
        for (index, (name, original)) in originals().enumerate() {
            let references = &original.definition.references;
            let item = &mut self.items[index];
            if item.fate == Fate::Carried && !item.wanted.definition.references.is_empty() {
                let find = |it: &Reference| indexes.get(&(it.subject_from(name), it.version));
                item.needs = references.iter().filter_map(find).copied().collect();
                if item.needs.len() < references.len() {
                    self.lose(index, Loss::Schemas, "it refers to a version that the source lacks");
                }
            }
        }
        let waits =
            self.items.iter().map(|item| item.needs.iter().map(|&need| (need, 1)).collect());
        let mut order = in_order(&layers(&waits.collect::<Vec<_>>()));
        order.retain(|&index| {
            let is_lost = |index: &usize| self.items[*index].fate == Fate::Lost;
            if !is_lost(&index) && self.items[index].needs.iter().any(is_lost) {
                self.lose(
                    index,
                    Loss::Schemas,
                    "it refers to a version that the target cannot hold",
                );
            }
            self.items[index].fate == Fate::Carried
        });
        order
    }

    /// A target that numbers versions itself knows a schema again, and adds no second version.
    /// Of such twins the last live one is carried, so that the latest version stays the latest.
    fn merge_twins(&mut self, by_reference: &[usize]) {
        let mut class_of: Vec<_> = (0..self.items.len()).collect();
        let mut classes = HashMap::new();
        for &index in by_reference {
            let Item { subject, wanted, imports, needs, .. } = &self.items[index];
            let needs: Vec<_> = needs.iter().map(|&need| class_of[need]).collect();
            let annexes =
                [&wanted.metadata, &wanted.rule_set].map(|it| it.as_ref().and_then(substance));
            let annexes = (!self.target.overlooks_annotations).then_some(annexes);
            let meaning = Meaning::to(&self.target, &wanted.definition, imports);
            let identity = (*subject, wanted.definition.schema_type, meaning, needs, annexes);
            let twins: &mut Vec<_> = classes.entry(identity).or_default();
            twins.push(index);
            class_of[index] = twins[0];
        }
        for twins in classes.into_values() {
            let rank = |&index: &usize| (!self.items[index].was_deleted, index);
            let Some(bearer) = twins.iter().copied().max_by_key(rank) else { continue };
            for twin in twins.into_iter().filter(|&twin| twin != bearer) {
                self.items[twin].fate = Fate::Twin(bearer);
            }
        }
        for index in 0..self.items.len() {
            self.items[index].needs =
                self.items[index].needs.iter().map(|&need| self.bearer(need)).collect();
        }
    }

    fn keep_live_what_must_be(&mut self, by_reference: &[usize]) {
        let mut is_needed = vec![false; self.items.len()];
        for &index in by_reference.iter().rev() {
            let obstacle = match (self.target.soft_deletes, is_needed[index]) {
                (false, _) => {
                    Some("the target has no soft deletes, so it arrives as a live version")
                }
                (true, true) => {
                    Some("a live version refers to it, so it arrives as a live one too")
                }
                (true, false) => None,
            };
            let item = &mut self.items[index];
            if item.fate != Fate::Carried {
                continue;
            }
            item.wanted.deleted &= obstacle.is_none();
            if !item.wanted.deleted && self.target.enforces_rules {
                item.needs.iter().for_each(|&need| is_needed[need] = true);
            }
            if let Some(why) = obstacle.filter(|_| item.was_deleted) {
                self.lose(index, Loss::Deleted, why);
            }
        }
    }

    /// A version waits for the one before it, and for those that it refers to.
    fn schedule(&mut self) {
        let mut waits = vec![Vec::new(); self.items.len()];
        let mut previous = None;
        for (index, item) in
            self.items.iter().enumerate().filter(|(_, it)| it.fate == Fate::Carried)
        {
            let is_beside = |other: &usize| self.items[*other].subject == item.subject;
            let awaited =
                item.needs.iter().copied().chain(previous.replace(index).filter(is_beside));
            waits[index].extend(awaited.map(|other| (other, usize::from(!is_beside(&other)))));
        }
        let waves = layers(&waits);
        self.order = in_order(&waves);
        for (item, wave) in self.items.iter_mut().zip(waves) {
            item.wave = wave.unwrap_or_else(|| {
                let why = "references and the order of versions form a cycle";
                item.fate = Fate::Conflict(why.to_owned());
                usize::MAX
            });
        }
    }

    fn check_names(&mut self) {
        let mut owners = HashMap::new();
        for (index, Subject { source, target, .. }) in self.subjects.iter().enumerate() {
            let owner = *owners.entry(target).or_insert(source);
            if owner == source {
                continue;
            }
            let is_own = |item: &&mut Item| item.subject == index && item.fate != Fate::Lost;
            let mut items = self.items.iter_mut().filter(is_own).peekable();
            if items.peek().is_none() {
                self.conflicts.push(format!(
                    "{owner} and {source} both become {target}; give one another name with \
                     --rename"
                ));
            }
            items.for_each(|item| {
                item.fate = Fate::Conflict(format!("{owner} also becomes {target}"))
            });
        }
    }

    /// Kept IDs are told apart by their context on the target. An ID map has no contexts.
    fn check_ids(&mut self) {
        let (mut owners, mut conflicts) = (HashMap::new(), Vec::new());
        let mut items =
            Vec::from_iter(self.items.iter().enumerate().filter(|(_, it)| it.fate != Fate::Lost));
        // Where a target gives each subject its own ID, that of a retired one may not last.
        items.sort_by_key(|(_, item)| item.was_deleted);
        for (index, item) in items {
            let (id, target) = (item.wanted.id, &self.subjects[item.subject].target);
            let is_scoped = self.terms.keeps_ids || matches!(id, SchemaId::Version(_));
            let scope = if is_scoped { subject::scope_of(id, target) } else { "" };
            match owners.entry((scope, id)) {
                Entry::Vacant(free) => {
                    free.insert(index);
                    let guid = item.wanted.guid.map(SchemaId::Guid);
                    self.ids.extend([id].into_iter().chain(guid).map(|id| (id, index)));
                }
                Entry::Occupied(taken) => conflicts.push((index, self.clash(*taken.get(), item))),
            }
        }
        for (index, why) in conflicts.into_iter().filter_map(|(index, why)| Some((index, why?))) {
            self.items[index].fate = Fate::Conflict(why);
        }
    }

    /// What keeps two items from sharing their ID, if anything does.
    fn clash(&self, owner: usize, item: &Item) -> Option<String> {
        let (first, id) = (&self.items[owner], item.wanted.id);
        let [ours, theirs] = [item, first].map(|it| &self.subjects[it.subject]);
        let differ = |a: &str, b: &str| subject::scope_of(id, a) != subject::scope_of(id, b);
        let place = format!("{}@{}", theirs.source, first.wanted.number);
        let advice = "; migrate one --source-context at a time";
        if let Some(how) = self.expected(item, &item.wanted).difference(&first.wanted) {
            let advice = if differ(&ours.source, &theirs.source) { advice } else { "" };
            return Some(format!(
                "in the source, ID {id} is also that of {place}, which {how}{advice}"
            ));
        }
        differ(&ours.target, &theirs.target).then(|| {
            format!(
                "ID {id} is also that of {place}, and one ID map cannot serve two contexts{advice}"
            )
        })
    }
}
