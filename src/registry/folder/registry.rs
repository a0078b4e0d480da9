//! The registry trait over a folder. Files are written at once, and the manifest on `flush`.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::files;
use super::manifest::{self, ListedVersion, Manifest};
use crate::prefix::SchemaId;
use crate::registry::abilities::{Abilities, Ids, Metadata};
use crate::registry::api::Registry;
use crate::registry::error::{RegistryError, Result};
use crate::registry::level::Level;
use crate::registry::model::{Found, Registered, SchemaType, Settings, Version};
use crate::registry::subject;
use crate::system::{Lock, WholeFile, paths};

const ALL_TYPES: &[SchemaType] =
    &[SchemaType::Avro, SchemaType::Protobuf, SchemaType::Json, SchemaType::Pulsar];

pub struct Folder {
    root: PathBuf,
    address: String,
    state: Mutex<State>,
}

struct State {
    manifest: Manifest,
    /// By an ID's scope and the bare ID: the subjects and versions that have it.
    uses: HashMap<(String, SchemaId), Vec<(String, i64)>>,
    /// The scopes in which each bare ID has a use.
    scopes: HashMap<SchemaId, BTreeSet<String>>,
    highest_id: i64,
    is_changed: bool,
}

impl State {
    fn index(&mut self, subject: &str, entry: &ListedVersion) {
        let guid = entry.guid.as_ref().and_then(|guid| guid.parse().ok()).map(SchemaId::Guid);
        for id in entry.schema_id().into_iter().chain(guid) {
            self.scopes.entry(id.bare()).or_default().insert(key(id, subject).0);
            self.uses
                .entry(key(id, subject))
                .or_default()
                .push((subject.to_owned(), entry.version));
        }
        self.highest_id = self.highest_id.max(entry.id.as_i64().unwrap_or_default());
    }

    fn entries(&self, subject: &str) -> &[ListedVersion] {
        self.manifest.subjects.get(subject).map_or(&[], |found| &found.versions)
    }

    fn position(&self, subject: &str, number: i64) -> std::result::Result<usize, usize> {
        self.entries(subject).binary_search_by_key(&number, |entry| entry.version)
    }

    fn change(&mut self, subject: &str) -> &mut manifest::Subject {
        self.is_changed = true;
        self.manifest.subjects.entry(subject.to_owned()).or_default()
    }
}

fn key(id: SchemaId, subject: &str) -> (String, SchemaId) {
    (subject::scope_of(id, subject).to_owned(), id.bare())
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        let path = root.join(manifest::FILE_NAME);
        if !path.exists() {
            let (shown, name) = (root.display(), manifest::FILE_NAME);
            let why = if root.is_dir() {
                format!("it has no {name}")
            } else {
                "there is no such folder".to_owned()
            };
            return Err(RegistryError::Setup(format!(
                "{shown} is not a registry: {why}. A server's address starts with http://, and \
                 `wirelens migrate URL FOLDER --apply` makes a folder"
            )));
        }
        Ok(Self::with(root, Manifest::read(&path)?))
    }

    pub fn open_or_empty(root: &Path) -> Result<Self> {
        if root.join(manifest::FILE_NAME).exists() || root.is_file() {
            return Self::open(root);
        }
        let folder = Self::with(root, Manifest::empty());
        folder.state().is_changed = true;
        Ok(folder)
    }

    fn with(root: &Path, manifest: Manifest) -> Self {
        let mut state = State {
            manifest: Manifest::empty(),
            uses: HashMap::new(),
            scopes: HashMap::new(),
            highest_id: 0,
            is_changed: false,
        };
        for (name, subject) in &manifest.subjects {
            subject.versions.iter().for_each(|entry| state.index(name, entry));
        }
        let listed = manifest.subjects.values().flat_map(|subject| &subject.versions);
        for file in listed.map(|entry| &*entry.file).chain([manifest::FILE_NAME, ""]) {
            paths::keep(&root.join(file), "a part of a registry's folder");
        }
        state.manifest = manifest;
        Self {
            root: root.to_owned(),
            address: root.display().to_string(),
            state: Mutex::new(state),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn load(&self, entry: ListedVersion) -> Result<Version> {
        let fail = |why: String| RegistryError::failed(self.root.join(&entry.file).display(), why);
        Ok(Version {
            number: entry.version,
            id: entry.schema_id().ok_or_else(|| fail(format!("{} is not an ID", entry.id)))?,
            guid: entry.guid.as_ref().and_then(|guid| guid.parse().ok()),
            definition: files::read(&self.root, &entry).map_err(|error| fail(error.to_string()))?,
            metadata: entry.metadata,
            rule_set: entry.rule_set,
            deleted: entry.deleted,
        })
    }

    fn uses(&self, id: SchemaId, subject: &str) -> Vec<(String, i64)> {
        if matches!(id, SchemaId::Fingerprint(_)) {
            return Vec::new();
        }
        self.state().uses.get(&key(id, subject)).cloned().unwrap_or_default()
    }

    /// As Confluent's server does, this follows a subject into the context where it has the ID.
    fn uses_for_reader(&self, id: SchemaId, reader: &str) -> Vec<(String, i64)> {
        let (context, name) = subject::split(reader);
        if matches!(id, SchemaId::Version(_)) {
            return self.uses(id, &subject::join(context, subject::pulsar_name(name)));
        }
        let scopes = self.state().scopes.get(&id.bare()).cloned().unwrap_or_default();
        let scopes =
            scopes.iter().filter(|it| context == subject::DEFAULT_CONTEXT && it.starts_with('.'));
        let mut uses = scopes.map(|context| self.uses(id, &subject::join(context, name)));
        let own = uses.find(|uses| uses.iter().any(|(it, _)| subject::split(it).1 == name));
        own.unwrap_or_else(|| self.uses(id, reader))
    }

    fn first_of(&self, uses: Vec<(String, i64)>) -> Result<Option<Found>> {
        let Some((subject, number)) = uses.into_iter().next() else {
            return Ok(None);
        };
        Ok(self.version(&subject, number)?.map(|version| Found::in_subject(subject, version)))
    }

    /// Writes a version's file beside any other that has its name, and returns where.
    fn store(&self, subject: &str, number: i64, extension: &str, content: &str) -> Result<String> {
        let stem = format!("schemas/{}/{number}", files::folder_name(subject));
        let mut file = format!("{stem}.{extension}");
        for clash in 2.. {
            let path = self.root.join(&file);
            if files::write_new(&path, content)
                .map_err(|why| RegistryError::failed(path.display(), why))?
            {
                break;
            }
            file = format!("{stem}~{clash}.{extension}");
        }
        Ok(file)
    }
}

impl Registry for Folder {
    fn address(&self) -> &str {
        &self.address
    }

    fn identity(&self) -> String {
        self.root.canonicalize().as_ref().unwrap_or(&self.root).display().to_string()
    }

    fn is_local(&self) -> bool {
        true
    }

    fn subjects(&self, deleted: bool) -> Result<Vec<String>> {
        let state = self.state();
        let is_wanted =
            |name: &&String| deleted || state.entries(name).iter().any(|entry| !entry.deleted);
        Ok(state.manifest.subjects.keys().filter(is_wanted).cloned().collect())
    }

    fn versions(&self, subject: &str, deleted: bool) -> Result<Vec<Version>> {
        let entries = self.state().entries(subject).to_vec();
        entries
            .into_iter()
            .filter(|entry| deleted || !entry.deleted)
            .map(|entry| self.load(entry))
            .collect()
    }

    fn version(&self, subject: &str, number: i64) -> Result<Option<Version>> {
        let state = self.state();
        let entry =
            state.position(subject, number).ok().map(|at| state.entries(subject)[at].clone());
        drop(state);
        entry.map(|entry| self.load(entry)).transpose()
    }

    fn may_have(&self, id: SchemaId) -> bool {
        self.state().scopes.contains_key(&id.bare())
    }

    fn by_id(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        self.first_of(self.uses(id, subject))
    }

    fn for_reader(&self, id: SchemaId, subject: &str) -> Result<Option<Found>> {
        let mut uses = self.uses_for_reader(id, subject);
        uses.sort_by_key(|(name, _)| subject::split(name).1 != subject::split(subject).1);
        self.first_of(uses)
    }

    fn subjects_of(&self, id: SchemaId, reader: &str) -> Result<Vec<(String, i64)>> {
        Ok(self.uses_for_reader(id, reader))
    }

    fn ids(&self) -> Result<Vec<SchemaId>> {
        Ok(self.state().scopes.keys().copied().collect())
    }

    fn settings(&self, subject: &str) -> Result<Settings> {
        let state = self.state();
        Ok(state
            .manifest
            .subjects
            .get(subject)
            .map(|found| found.settings.clone())
            .unwrap_or_default())
    }

    fn inherited_level(&self, _subject: &str) -> Result<Option<Level>> {
        Ok(Some(Level::Backward))
    }

    fn global_level(&self, context: &str) -> Result<Option<Level>> {
        Ok(self.state().manifest.global_levels.get(context).copied())
    }

    fn set_global_level(&self, context: &str, level: Level) -> Result<()> {
        let mut state = self.state();
        state.is_changed = true;
        state.manifest.global_levels.insert(context.to_owned(), level);
        Ok(())
    }

    fn abilities(&self) -> Result<Abilities> {
        Ok(Abilities {
            ids: Ids::Any,
            guids: true,
            types: ALL_TYPES,
            references: ALL_TYPES,
            contexts: true,
            soft_deletes: true,
            type_changes: true,
            metadata: Metadata::All,
            rule_sets: true,
            other_settings: true,
            disabled_level: true,
            sets_global_level: true,
            revives_in_place: true,
            enforces_rules: false,
            ..Abilities::basic("a folder")
        })
    }

    fn reserve(&self) -> Result<Option<Lock>> {
        let fail = |why: &str| RegistryError::failed(&self.address, why);
        std::fs::create_dir_all(&self.root).map_err(|error| fail(&error.to_string()))?;
        let path = self.root.join(manifest::FILE_NAME);
        let lock = Lock::beside(&path).ok_or_else(|| {
            fail("another migration to this folder is running; wait for it to end")
        })?;
        if path.exists() && Manifest::read(&path)? != self.state().manifest {
            return Err(fail(
                "another migration has changed it since the plan; run this one again",
            ));
        }
        Ok(Some(lock))
    }

    fn register(&self, subject: &str, version: &Version, keep_id: bool) -> Result<Registered> {
        let mut state = self.state();
        let (id, number) = if keep_id {
            (version.id, version.number)
        } else {
            let last = state.entries(subject).last().map_or(0, |entry| entry.version);
            (SchemaId::Number(state.highest_id.saturating_add(1)), last.saturating_add(1))
        };
        let position = match state.position(subject, number) {
            Err(free) => free,
            Ok(at) if state.entries(subject)[at].id == ListedVersion::stored_id(id) => {
                state.change(subject).versions[at].deleted = false;
                return Ok(Registered { id, number });
            }
            Ok(_) => {
                let why = format!("{subject}@{number} is taken");
                return Err(RegistryError::failed(&self.address, why));
            }
        };
        let definition = &version.definition;
        let indented = files::indented(definition);
        let content = indented.as_deref().unwrap_or(&definition.text);
        let entry = ListedVersion {
            version: number,
            id: ListedVersion::stored_id(id),
            guid: version.guid.map(|guid| guid.to_string()),
            schema_type: definition.schema_type,
            file: self.store(subject, number, files::extension(definition.schema_type), content)?,
            indented: indented.is_some(),
            references: definition.references.clone(),
            metadata: version.metadata.clone(),
            rule_set: version.rule_set.clone(),
            deleted: false,
        };
        state.index(subject, &entry);
        state.change(subject).versions.insert(position, entry);
        Ok(Registered { id, number })
    }

    fn soft_delete(&self, subject: &str, number: i64) -> Result<()> {
        let mut state = self.state();
        if let Ok(at) = state.position(subject, number) {
            state.change(subject).versions[at].deleted = true;
        }
        Ok(())
    }

    fn configure(&self, subject: &str, settings: &Settings) -> Result<()> {
        self.state().change(subject).settings.clone_from(settings);
        Ok(())
    }

    fn flush(&self) -> Result<()> {
        let mut state = self.state();
        if !state.is_changed {
            return Ok(());
        }
        let path = self.root.join(manifest::FILE_NAME);
        let write = || {
            let text = serde_json::to_string_pretty(&state.manifest)? + "\n";
            std::fs::create_dir_all(&self.root)?;
            WholeFile::write_durably(&path, text.as_bytes())
        };
        write().map_err(|error| RegistryError::failed(path.display(), error))?;
        state.is_changed = false;
        Ok(())
    }
}
