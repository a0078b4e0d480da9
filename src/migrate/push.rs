//! A folder's schemas as the source of a migration that only adds versions, as a producer would.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::apply::{self, Applied};
use super::error::Result;
use super::global::GlobalLevels;
use super::journal::Journal;
use super::loss::{Loss, Terms};
use super::matching::Action;
use super::naming::Renaming;
use super::plan::Plan;
use super::planner::Planner;
use super::pool::Pool;
use super::survey::{Holding, Snapshot};
use crate::format::{Diagnostic, Language};
use crate::prefix::SchemaId;
use crate::registry::{Definition, Reference, Registry, SchemaType, Version, subject};
use crate::schemas::{Subject, Uncompiled};
use crate::system::Lock;

/// Each file is its subject's only version, under this number.
const ONLY: i64 = 1;

pub struct Push<'a> {
    registry: &'a dyn Registry,
    source: Snapshot,
    /// Each subject with its file, after those that it refers to.
    files: Vec<(String, String)>,
    terms: Terms,
    pool: Pool,
}

/// One file, and what becomes of it.
pub struct Pushed {
    pub subject: String,
    pub file: String,
    pub action: PushAction,
    pub reason: Option<String>,
    /// Its version and ID, if the registry has it.
    pub placed: Option<(i64, SchemaId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum PushAction {
    Create,
    Same,
    Refused,
}

impl<'a> Push<'a> {
    /// Fails for a file that does not compile, or that no registry takes.
    pub fn new(subjects: &[Subject], registry: &'a dyn Registry, pool: Pool) -> Result<Self> {
        let (mut source, mut files) = (Snapshot::new(), Vec::new());
        for (Subject { name, schema, references }, id) in subjects.iter().zip(1..) {
            let own = registry.qualify(name);
            let reference = |(name, other): &(String, String)| Reference {
                name: name.clone(),
                subject: subject::relative(subject::context_of(&own), &registry.qualify(other)),
                version: ONLY,
            };
            let definition = definition(schema, references.iter().map(reference).collect())?;
            let versions = vec![Version::plain(ONLY, SchemaId::Number(id), definition)];
            files.push((own.clone(), schema.name().to_owned()));
            source.insert(own, Holding { versions, ..Holding::default() });
        }
        // A file has neither, so a version is the file's whatever the registry has added of these.
        let allowed_losses = vec![Loss::Metadata, Loss::Rules];
        let terms = Terms { keeps_ids: false, publishes: true, allowed_losses };
        Ok(Self { registry, source, files, terms, pool })
    }

    /// Reads the registry, and writes nothing.
    pub fn plan(&self) -> Result<Plan> {
        let planner = Planner {
            source: &self.source,
            levels: GlobalLevels::default(),
            renaming: &Renaming::default(),
            terms: &self.terms,
            target: self.registry,
            is_within_target: false,
            id_file: None,
            pool: self.pool,
        };
        planner.plan()
    }

    /// In the order in which they are registered.
    pub fn outcomes(&self, plan: &Plan) -> Vec<Pushed> {
        let rows: HashMap<_, _> =
            plan.rows().enumerate().map(|(at, row)| (row.subject, (row, at))).collect();
        let lost =
            plan.losses.iter().filter(|(loss, _)| matches!(loss, Loss::Schemas | Loss::Extras));
        let lost: HashMap<_, _> = lost.map(|(_, it)| (it.subject.as_str(), &it.message)).collect();
        let outcome = |(subject, file): &(String, String)| {
            let (row, at) = &rows[subject.as_str()];
            let loss = lost.get(subject.as_str()).map(|why| why.to_string());
            let latest = plan.surplus.own[*at].last();
            let later = latest.filter(|&&it| row.placed.is_some_and(|(number, _)| number < it));
            let (action, reason) = match row.action {
                Action::Create => (PushAction::Create, None),
                Action::Revive(number) => {
                    (PushAction::Create, Some(format!("it is the soft-deleted version {number}")))
                }
                Action::Same | Action::Merge(_) | Action::Delete => (
                    PushAction::Same,
                    later.map(|it| format!("version {it} stays the latest")).or(loss),
                ),
                Action::Skip => (PushAction::Refused, loss),
                Action::Conflict(why) => (PushAction::Refused, Some(why.clone())),
            };
            Pushed {
                subject: subject.clone(),
                file: file.clone(),
                action,
                reason,
                placed: row.placed,
            }
        };
        self.files.iter().map(outcome).collect()
    }

    /// Keeps a migration to this registry out, and puts back what a killed run has left.
    pub fn begin(&self) -> Result<(Lock, bool)> {
        let lock = Journal::lock(&self.journal())?;
        Ok((lock, Journal::recover(&self.journal(), self.registry, self.pool)?))
    }

    /// No file of the plan may be refused.
    pub fn apply(&self, plan: &Plan) -> Result<Applied> {
        apply::apply(plan, self.registry, &self.journal(), self.pool)
    }

    fn journal(&self) -> PathBuf {
        Journal::default_path(self.registry)
    }
}

/// The file as a registry takes it.
fn definition(file: &Uncompiled, references: Vec<Reference>) -> Result<Definition> {
    let (source, schema) = (file.source(), file.compile()?.schema);
    let refuse = |why: &str| Err(Diagnostic::in_file(file.name(), why).into());
    let extension = Path::new(file.name()).extension().unwrap_or_default().to_ascii_lowercase();
    let language = Language::of(source)?;
    let pushed = [SchemaType::Avro, SchemaType::Protobuf, SchemaType::Json];
    let Some(schema_type) = pushed.into_iter().find(|it| it.language() == language) else {
        let title = language.title();
        return refuse(&format!(
            "push registers Avro, Protobuf and JSON Schema, and this is {title}"
        ));
    };
    // A registry reads only Avro's JSON, with one type at its top.
    if schema_type == SchemaType::Avro && (extension == "avdl" || extension == "avpr") {
        let why = "a subject holds one Avro type, and this has no main one; give it an .avsc file";
        let definition = |text| Ok(Definition::new(schema_type, text));
        return schema.for_container().map_or_else(|| refuse(why), definition);
    }
    if schema_type == SchemaType::Protobuf && extension != "proto" {
        return refuse("a registry accepts .proto files, not descriptor sets");
    }
    Ok(Definition { schema_type, text: source.text()?.into(), references })
}
