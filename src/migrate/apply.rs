//! Carries out a plan: all versions, then the soft deletes, then each subject's settings and mode.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::error::{MigrateError, Result};
use super::id_file::{self, IdFile};
use super::journal::{Journal, SavedSubject};
use super::matching::{Action, Placed};
use super::plan::Plan;
use super::pool::Pool;
use super::setup::{self, IMPORT, Setup};
use crate::registry::{Level, Registry, RegistryError, Settings, Version};
use crate::system::interrupt;

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Behind a load balancer, a read may reach a server that has not heard of the write yet.
const READ_BACK_WAITS_MS: [u64; 4] = [0, 100, 400, 1500];
const REMAP: &str = "this registry does not keep IDs; use --ids remap";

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
    /// With when it was last saved.
    id_file: Mutex<(Option<IdFile>, Instant)>,
}

/// Whatever happens, the modes and levels that it disturbed are put back, or stay in the journal.
pub fn apply(plan: &Plan, target: &dyn Registry, journal: &Path, pool: Pool) -> Result<Applied> {
    let _deferral = interrupt::defer();
    let run = Run {
        plan,
        target,
        pool,
        placed: plan.steps.iter().map(|_| OnceLock::new()).collect(),
        open: Mutex::default(),
        id_file: Mutex::new((plan.id_file.clone(), Instant::now())),
    };
    let (creations, deletions) = (
        run.items(|action, _| *action == Action::Create),
        run.items(|action, deleted| deleted && matches!(action, Action::Create | Action::Delete)),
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
    let needs_journal = plan.goal.target.enforces_rules && !subjects.is_empty();
    let begin = || Journal::begin(journal, target, plan.imports(), entries.collect());
    let journal = needs_journal.then(begin).transpose()?;

    let done = run.write(&creations, &deletions, &subjects);
    let saved = run.save(&mut lock(&run.id_file).0);
    let is_open = |name: &str| lock(&run.open).contains(name);
    let restored = journal.map_or(Ok(()), |journal| journal.put_back(target, is_open, pool));
    match (done.and(saved), restored) {
        (Err(cause), Err(also)) => Err(MigrateError::Other(format!("{cause}\n{also}"))),
        (done, restored) => done.and(restored).map(|()| Applied {
            created: creations.len(),
            deleted: deletions.len(),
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
        // A version can be deleted only after those that refer to it.
        for wave in self.waves(deletions).iter().rev() {
            self.pool.map("soft-deleting", wave, |run| {
                run.iter().rev().try_for_each(|&index| self.delete(index))
            })?;
        }
        self.pool.map("finishing", subjects, |&subject| self.finish(subject)).map(drop)
    }

    /// Readies a subject for a write, unless the user wants to stop.
    fn open(&self, subject: usize) -> Result<&'a str> {
        if interrupt::requested() {
            return Err(MigrateError::Interrupted);
        }
        let name = self.name(subject);
        let is_first = lock(&self.open).insert(name);
        if is_first && self.plan.imports() {
            self.target.set_mode(name, Some(IMPORT)).map_err(|error| match error {
                RegistryError::Refused { status: 404 | 405 | 422 | 501, .. } => {
                    MigrateError::NotKept(format!("{error}\nWithout IMPORT mode {REMAP}"))
                }
                other => other.into(),
            })?;
        }
        Ok(name)
    }

    fn create(&self, index: usize) -> Result<()> {
        let (goal, keeps_ids) = (&self.plan.goal, self.plan.terms().keeps_ids);
        let item = &goal.items[index];
        let is_first = !lock(&self.open).contains(self.name(item.subject));
        let name = self.open(item.subject)?;
        let unplaced =
            || MigrateError::Other(format!("a reference of {name} is not on the target"));
        let wanted =
            goal.numbered(item, |need| Some(self.place_of(need)?.number)).ok_or_else(unplaced)?;
        let stop_checking = || {
            self.target
                .configure(name, &Settings { level: Some(Level::None), ..Settings::default() })
        };
        let is_checked =
            self.plan.setups[item.subject].before.level.is_some_and(|level| level != Level::None);
        if is_first && is_checked && goal.target.refusals_leave_traces {
            stop_checking()?;
        }
        let register = || self.target.register(name, &wanted, keeps_ids);
        let made = match register() {
            Err(RegistryError::Incompatible(refusal)) => match stop_checking() {
                Err(RegistryError::Unsupported(why)) => {
                    let advice = "the level must be off while such history arrives";
                    return Err(MigrateError::Other(format!("{refusal}; {advice}\n{why}")));
                }
                stopped => stopped.and_then(|()| register()),
            },
            Err(RegistryError::SecondId(refusal)) => {
                let advice = "this registry keeps each schema to one ID; use --ids remap";
                return Err(MigrateError::NotKept(format!("{refusal}; {advice}")));
            }
            outcome => outcome,
        }?;
        let found = self.read_back(name, made.number)?;
        let id = found.as_ref().map_or(made.id, |it| it.id);
        let fault = match &found {
            _ if keeps_ids && [id, made.id].iter().any(|it| it.bare() != wanted.id.bare()) => {
                format!("was stored under ID {}, not {}: {REMAP}", made.id, wanted.id)
            }
            _ if keeps_ids && made.number != wanted.number => {
                format!("was stored as version {}: {REMAP}", made.number)
            }
            None => "was accepted, but is not there".to_owned(),
            Some(found) => match goal.expected(item, &wanted).difference(found) {
                Some(how) => format!("was accepted, but what the target stored {how}"),
                None => return self.record(index, found.into()),
            },
        };
        Err(MigrateError::NotKept(format!(
            "{}@{} {fault}",
            goal.subjects[item.subject].source, item.wanted.number
        )))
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

    fn delete(&self, index: usize) -> Result<()> {
        let name = self.open(self.plan.goal.items[index].subject)?;
        Ok(self.place_of(index).map_or(Ok(()), |it| self.target.soft_delete(name, it.number))?)
    }

    /// Reads the settings afresh: the level may have been lowered, and on older servers a
    /// subject's config goes with its last live version.
    fn finish(&self, subject: usize) -> Result<()> {
        let (name, Setup { after, mode, .. }) = (self.open(subject)?, &self.plan.setups[subject]);
        let current = self.target.settings(name)?;
        setup::settle(self.target, name, &current, after)?;
        if self.plan.imports() {
            self.target.set_mode(name, mode.as_deref())?;
        }
        lock(&self.open).remove(name);
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
