//! Carries out a plan: all versions, then the soft deletes, then each subject's settings and mode,
//! and last the global level. It writes nothing that the plan does not have.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::error::{MigrateError, NotKept, Result};
use super::global::GlobalChange;
use super::id_file::{self, IdFile};
use super::journal::{Journal, SavedSubject};
use super::matching::{Action, Placed};
use super::plan::Plan;
use super::pool::Pool;
use super::setup::{self, IMPORT, Lift, Setup};
use crate::prefix::SchemaId;
use crate::registry::{Level, Registry, RegistryError, Settings, Version};
use crate::system::interrupt;

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Behind a load balancer, a read may reach a server that has not heard of the write yet.
const READ_BACK_WAITS_MS: [u64; 4] = [0, 100, 400, 1500];

/// How much was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Applied {
    pub created: usize,
    pub deleted: usize,
    pub settings: usize,
}

struct Run<'a> {
    plan: &'a Plan,
    target: &'a dyn Registry,
    pool: Pool,
    /// For each item, where this run has put it.
    placed: Vec<OnceLock<Placed>>,
    /// The subjects that have been begun and not finished.
    open: Mutex<HashSet<&'a str>>,
    /// Those of them that are known to be in IMPORT mode.
    importing: Mutex<HashSet<&'a str>>,
    /// With when it was last saved.
    id_file: Mutex<(Option<IdFile>, Instant)>,
}

/// Whatever happens, the modes and levels that it disturbed are put back, or stay in the journal.
pub fn apply(plan: &Plan, target: &dyn Registry, journal: &Path, pool: Pool) -> Result<Applied> {
    let _lock = target.reserve()?;
    let _deferral = interrupt::defer();
    let run = Run {
        plan,
        target,
        pool,
        placed: plan.steps.iter().map(|_| OnceLock::new()).collect(),
        open: Mutex::default(),
        importing: Mutex::default(),
        id_file: Mutex::new((plan.id_file.clone(), Instant::now())),
    };
    let (creations, deletions) = (
        run.items(|action, _| action.registers()),
        run.items(|action, deleted| deleted && action.writes()),
    );
    let subjects = Vec::from_iter(plan.written());
    // A map that cannot be written should stop the run before it has begun.
    if let Some(file) = plan.id_file.as_ref().filter(|it| !it.path.exists()) {
        file.save()?;
    }
    let entries = subjects.iter().map(|&at| {
        let Setup { before, mode, .. } = &plan.setups[at];
        SavedSubject { name: run.name(at).to_owned(), mode: mode.clone(), settings: before.clone() }
    });
    let contexts = plan.globals.iter().filter_map(|change| change.read_only.clone());
    let entries: Vec<_> = entries.chain(contexts).collect();
    // A push changes no setting, but a schema that it makes in Glue has no level at first.
    let disturbs = !plan.terms().publishes || plan.goal.target.refusals_leave_traces;
    let needs_journal = plan.goal.target.enforces_rules && disturbs && !entries.is_empty();
    let begin = || Journal::begin(journal, target, plan.imports(), entries);
    let journal = needs_journal.then(begin).transpose()?;

    let done = run.write(&creations, &deletions, &subjects);
    let saved = run.save(&mut lock(&run.id_file).0);
    let is_open = |name: &str| lock(&run.open).contains(name);
    let restored = journal.map_or(Ok(()), |journal| journal.put_back(target, is_open, pool));
    match (done.and(saved), restored) {
        (Err(cause), Err(also)) => Err(MigrateError::Both(cause.into(), also.into())),
        (done, restored) => done.and(restored).map(|()| Applied {
            created: creations.len(),
            deleted: deletions.len() + plan.surplus.withdrawn.len(),
            settings: plan.setting_changes().count(),
        }),
    }
}

impl<'a> Run<'a> {
    fn name(&self, subject: usize) -> &'a str {
        &self.plan.goal.subjects[subject].target
    }

    fn place_of(&self, index: usize) -> Option<Placed> {
        self.placed[index].get().copied().or(self.plan.place_of(index))
    }

    /// In order, those for whose action and soft-deleted mark `is_wanted` holds.
    fn items(&self, is_wanted: impl Fn(&Action, bool) -> bool) -> Vec<usize> {
        let Plan { goal, steps, .. } = self.plan;
        let is_wanted =
            |&index: &usize| is_wanted(&steps[index].action, goal.items[index].wanted.deleted);
        goal.order.iter().copied().filter(is_wanted).collect()
    }

    /// Each wave as one list of items for each subject. The lists of a wave can run side by side.
    fn waves(&self, items: &[usize]) -> Vec<Vec<Vec<usize>>> {
        let mut waves: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
        for &index in items {
            let item = &self.plan.goal.items[index];
            waves.entry(item.wave).or_default().entry(item.subject).or_default().push(index);
        }
        waves.into_values().map(|wave| wave.into_values().collect()).collect()
    }

    fn write(&self, creations: &[usize], deletions: &[usize], subjects: &[usize]) -> Result<()> {
        let create_all = |run: &Vec<usize>| run.iter().try_for_each(|&index| self.create(index));
        let mut waves = self.waves(creations);
        // One subject goes alone, to show whether IDs are kept. A high ID is not kept by chance.
        if let Some(first) = waves.first_mut().filter(|_| self.plan.terms().keeps_ids)
            && let Some(at) =
                (0..first.len()).max_by_key(|&at| self.plan.goal.items[first[at][0]].wanted.id)
        {
            create_all(&first.remove(at))?;
        }
        for wave in waves {
            self.pool.map("writing", &wave, create_all)?;
        }
        for &(subject, placed) in &self.plan.surplus.withdrawn {
            self.delete(subject, placed)?;
        }
        let delete = |&index: &usize| {
            let subject = self.plan.goal.items[index].subject;
            self.place_of(index).map_or(Ok(()), |placed| self.delete(subject, placed))
        };
        // A version can be deleted only after those that refer to it.
        for wave in self.waves(deletions).iter().rev() {
            self.pool.map("soft-deleting", wave, |run| run.iter().rev().try_for_each(delete))?;
        }
        self.pool.map("finishing", subjects, |&subject| self.finish(subject))?;
        self.plan.globals.iter().try_for_each(|change| self.set_global_level(change))
    }

    /// Readies a subject or a context for a write, unless the user wants to stop.
    fn open(&self, name: &'a str) -> Result<&'a str> {
        if interrupt::requested() {
            return Err(MigrateError::Interrupted);
        }
        lock(&self.open).insert(name);
        let is_due = self.plan.imports() && lock(&self.importing).insert(name);
        if is_due {
            self.target.set_mode(name, Some(IMPORT)).map_err(|error| match error {
                RegistryError::Refused { status: 404 | 405 | 422 | 501, .. } => {
                    MigrateError::NotKept(NotKept::NoImportMode(error))
                }
                other => other.into(),
            })?;
        }
        Ok(name)
    }

    fn close(&self, name: &str, mode: Option<&str>) -> Result<()> {
        if self.plan.imports() {
            self.target.set_mode(name, mode)?;
        }
        lock(&self.open).remove(name);
        Ok(())
    }

    fn create(&self, index: usize) -> Result<()> {
        let (goal, keeps_ids) = (&self.plan.goal, self.plan.terms().keeps_ids);
        let item = &goal.items[index];
        let wanted = goal.numbered(item, |need| Some(self.place_of(need)?.number));
        let name = self.name(item.subject);
        let wanted = wanted.ok_or_else(|| MigrateError::Unplaced(name.to_owned()))?;
        let (made_id, made_number) = self.register(item.subject, &wanted)?;
        let found = self.read_back(name, made_number)?;
        let id = found.as_ref().map_or(made_id, |it| it.id);
        let version = format!("{}@{}", goal.subjects[item.subject].source, item.wanted.number);
        Err(MigrateError::NotKept(match &found {
            _ if keeps_ids && [id, made_id].iter().any(|it| it.bare() != wanted.id.bare()) => {
                NotKept::OtherId { version, stored: made_id, wanted: wanted.id }
            }
            _ if keeps_ids && made_number != wanted.number => {
                NotKept::OtherNumber(version, made_number)
            }
            None => NotKept::Absent(version),
            Some(found) => match goal.expected(item, &wanted).difference(found) {
                Some(how) => NotKept::Changed(version, how),
                None => return self.record(index, found.into()),
            },
        }))
    }

    /// Returns the ID and the number that the target has given it.
    fn register(&self, subject: usize, version: &Version) -> Result<(SchemaId, i64)> {
        let is_first = !lock(&self.open).contains(self.name(subject));
        let (name, lift) = (self.open(self.name(subject))?, self.plan.setups[subject].lift);
        let stop_checking = || {
            self.target
                .configure(name, &Settings { level: Some(Level::None), ..Settings::default() })
        };
        if is_first && lift == Lift::Always {
            stop_checking()?;
        }
        let register = || self.target.register(name, version, self.plan.terms().keeps_ids);
        let made = match register() {
            Err(RegistryError::Incompatible(refusal)) if self.plan.terms().publishes => {
                return Err(NotKept::Incompatible(refusal).into());
            }
            Err(RegistryError::Incompatible(refusal)) if lift == Lift::Never => {
                return Err(NotKept::Guarded(refusal).into());
            }
            Err(RegistryError::Incompatible(refusal)) => match stop_checking() {
                Err(RegistryError::Unsupported(why)) => {
                    return Err(MigrateError::LevelStuck { refusal, why });
                }
                stopped => stopped.and_then(|()| register()),
            },
            Err(RegistryError::SecondId(refusal)) => return Err(NotKept::SecondId(refusal).into()),
            outcome => outcome,
        }?;
        Ok((made.id, made.number))
    }

    fn read_back(&self, name: &str, number: i64) -> Result<Option<Version>> {
        let read = |wait| {
            std::thread::sleep(Duration::from_millis(wait));
            self.target.version(name, number).transpose()
        };
        Ok(READ_BACK_WAITS_MS.into_iter().find_map(read).transpose()?)
    }

    fn record(&self, index: usize, placed: Placed) -> Result<()> {
        self.placed[index].get_or_init(|| placed);
        let (file, saved) = &mut *lock(&self.id_file);
        if saved.elapsed() >= SAVE_EVERY {
            self.save(file)?;
            *saved = Instant::now();
        }
        Ok(())
    }

    /// The map is saved after the target, so that it never has an ID that could still be lost.
    fn save(&self, file: &mut Option<IdFile>) -> Result<()> {
        let place_of = |index| self.place_of(index);
        let has_grown = file
            .as_mut()
            .is_some_and(|it| !id_file::extend(&mut it.map, &self.plan.goal, place_of).is_empty());
        self.target.flush()?;
        file.as_ref().filter(|_| has_grown).map_or(Ok(()), IdFile::save)
    }

    fn delete(&self, subject: usize, placed: Placed) -> Result<()> {
        let name = self.open(self.name(subject))?;
        self.target.soft_delete(name, placed.number)?;
        // On older servers, a subject's mode goes with its last live version.
        lock(&self.importing).remove(name);
        Ok(())
    }

    /// Reads the settings afresh: the level may have been lowered, and on older servers a
    /// subject's config goes with its last live version.
    fn finish(&self, subject: usize) -> Result<()> {
        let (name, setup) = (self.open(self.name(subject))?, &self.plan.setups[subject]);
        let current = self.target.settings(name)?;
        setup::settle(self.target, name, &current, &setup.after)?;
        self.close(name, setup.mode.as_deref())
    }

    fn set_global_level(&self, change: &'a GlobalChange) -> Result<()> {
        let read_only = change.read_only.as_ref();
        read_only.map(|saved| self.open(&saved.name)).transpose()?;
        self.target.set_global_level(&change.context, change.after)?;
        read_only.map_or(Ok(()), |saved| self.close(&saved.name, saved.mode.as_deref()))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
