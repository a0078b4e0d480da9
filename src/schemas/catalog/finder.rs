//! Finds schemas by ID or by name. A hit takes no lock.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use super::entry::{Entry, Key, Lookup, Miss, Registered, Unusable, Wanted};
use super::holdings::Holdings;
use super::misses::Misses;
use super::table::Table;
use crate::prefix::SchemaId;
use crate::registry::{Registry, RegistryError, subject};
use crate::system::diagnostics::warn_once;
use crate::system::threads;

/// How many fetches may be under way at once.
const TURNS: usize = 16;
/// IDs are asked for by the subjects of this many topics. For any more, one list of the subjects
/// shows whether the topic makes a difference.
const TOPICS_ASKED: usize = 64;
/// How many subjects' histories are searched for an ID that is not in the record's own.
const SUBJECTS_SEARCHED: usize = 8;

pub struct Catalog {
    holdings: Vec<Holdings>,
    /// The topic of records that do not name theirs.
    topic: Option<String>,
    entries: Table<Key, Entry>,
    misses: Misses,
    topics: Table<Box<str>, ()>,
    topic_count: AtomicUsize,
    /// By topic, whether its values have a subject.
    value_subjects: Table<Box<str>, OnceLock<bool>>,
    /// One is held during a fetch, so that two cores do not both make it.
    turns: [Mutex<()>; TURNS],
    /// Kept, or each core would sit through the same timeouts in turn.
    failure: OnceLock<RegistryError>,
}

/// Why `SUBJECT@VERSION` gives no schema.
#[derive(Debug, thiserror::Error)]
pub enum NameError {
    #[error(transparent)]
    Registry(#[from] RegistryError),
    #[error(transparent)]
    Unusable(#[from] Arc<Unusable>),
    #[error("there is no file {0}; if it is a subject, pass its registry with -r")]
    NoRegistry(String),
    #[error("there is no file {spec}, and {addresses} has no subject {subject}")]
    NoSubject { spec: String, addresses: String, subject: String },
    #[error("{subject} has no version {number}; its versions are {live:?}")]
    NoVersion { subject: String, number: i64, live: Vec<i64> },
}

impl Catalog {
    /// `topic` is that of the records that do not name their own.
    pub fn new(registries: Vec<Box<dyn Registry>>, topic: Option<String>) -> Self {
        let places = registries.into_iter().enumerate();
        Self::of(places.map(|(at, it)| Holdings::new(it, at, None)).collect(), topic)
    }

    /// For records whose IDs are those of `context`.
    pub fn in_context(registry: Box<dyn Registry>, context: Option<&str>) -> Self {
        Self::of(vec![Holdings::new(registry, 0, context)], None)
    }

    fn of(holdings: Vec<Holdings>, topic: Option<String>) -> Self {
        let (entries, misses, topics, topic_count, turns, failure) = Default::default();
        let value_subjects = Table::default();
        Self {
            holdings,
            topic,
            entries,
            misses,
            topics,
            topic_count,
            value_subjects,
            turns,
            failure,
        }
    }

    /// That of the records that do not name their own.
    pub fn topic(&self) -> Option<&str> {
        self.topic.as_deref()
    }

    pub fn registries(&self) -> Vec<&dyn Registry> {
        self.holdings.iter().map(|it| &*it.registry).collect()
    }

    pub fn first_registry(&self) -> Option<&dyn Registry> {
        self.holdings.first().map(|it| &*it.registry)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.holdings.is_empty()
    }

    /// The schema in the first registry that has the ID.
    #[inline]
    pub fn find(&self, wanted: Wanted<'_>) -> Result<Lookup<'_>, RegistryError> {
        if self.is_empty() {
            return Ok(Lookup::Miss(Miss::Absent(wanted.id)));
        }
        let topic = wanted.topic.or(self.topic.as_deref());
        let topic = topic.and_then(|topic| subject::deciding_part(wanted.id, topic));
        let wanted = Wanted { topic, ..wanted };
        self.known(wanted).map_or_else(|| self.seek(wanted), Ok)
    }

    #[inline]
    fn known(&self, wanted: Wanted<'_>) -> Option<Lookup<'_>> {
        let asked = wanted.topic.map(|topic| (topic, wanted.part));
        let entry = self.entries.get(hash(wanted), |(id, met_in)| {
            *id == wanted.id && met_in.as_ref().map(|(topic, part)| (&**topic, *part)) == asked
        });
        entry.map(answer)
    }

    #[cold]
    fn seek(&self, wanted: Wanted<'_>) -> Result<Lookup<'_>, RegistryError> {
        let id = wanted.id;
        let holders = || self.holdings.iter().filter(|it| it.registry.may_have(id));
        if holders().next().is_none() {
            let is_global = matches!(id, SchemaId::GlobalId(_));
            return Ok(Lookup::Miss(if is_global { Miss::GlobalId(id) } else { Miss::Absent(id) }));
        }
        let is_by_topic = matches!(id, SchemaId::Version(_))
            || wanted.topic.is_some_and(|topic| self.admits(topic))
            || holders().any(|it| it.tells_apart(wanted));
        let wanted = Wanted { topic: wanted.topic.filter(|_| is_by_topic), ..wanted };
        let settled = || {
            let foreseen = || self.misses.foresee(wanted, Instant::now(), || self.listed_ids());
            self.known(wanted).or_else(|| foreseen().map(Lookup::Miss))
        };
        if let Some(lookup) = settled() {
            return Ok(lookup);
        }
        let turn = &self.turns[hash(wanted) as usize % TURNS];
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lookup) = settled() {
            return Ok(lookup);
        }
        self.failure.get().cloned().map_or(Ok(()), Err)?;
        let found = holders().find_map(|it| it.by_id(wanted).transpose()).transpose();
        let Some(entry) = found.map_err(|error| self.failure.get_or_init(|| error).clone())? else {
            self.misses.add(wanted);
            return Ok(Lookup::Miss(Miss::Absent(id)));
        };
        self.warn_of_another_topic(wanted);
        Ok(answer(self.entries.insert(hash(wanted), wanted.key(), entry)))
    }

    /// Whether a registry has the subject of the topic's values. Each is asked once for a topic.
    #[inline]
    pub fn has_value_subject(&self, topic: Option<&str>) -> bool {
        let Some(topic) = topic.or(self.topic()) else { return false };
        let (table, hash) = (&self.value_subjects, crc32c::crc32c(topic.as_bytes()).into());
        let known = table.get(hash, |known| **known == *topic);
        let answer = known.unwrap_or_else(|| table.insert(hash, topic.into(), OnceLock::new()));
        *answer.get_or_init(|| self.holdings.iter().any(|it| it.has_value_subject(topic)))
    }

    /// Whether `topic` is among the first that were met.
    fn admits(&self, topic: &str) -> bool {
        let hash = crc32c::crc32c(topic.as_bytes()).into();
        if self.topics.get(hash, |known| **known == *topic).is_some() {
            return true;
        }
        let count = |count| (count < TOPICS_ASKED).then_some(count + 1);
        let counted = self.topic_count.fetch_update(Ordering::Relaxed, Ordering::Relaxed, count);
        counted.map(|_| self.topics.insert(hash, topic.into(), ())).is_ok()
    }

    /// A registry that cannot list its IDs adds none.
    fn listed_ids(&self) -> HashSet<SchemaId> {
        let lists = self.holdings.iter().flat_map(|it| it.registry.ids().unwrap_or_default());
        lists.map(SchemaId::bare).collect()
    }

    fn warn_of_another_topic(&self, wanted: Wanted<'_>) {
        if let (Some(named), Some(own)) = (&self.topic, wanted.topic)
            && subject::pulsar_name(named) != subject::pulsar_name(own)
        {
            warn_once!(
                "records of {own} are read with its own schemas, not those of --topic {named}"
            );
        }
    }

    /// `SUBJECT@VERSION`, or the latest of `SUBJECT`, in the first registry that has the subject.
    pub fn named(&self, spec: &str) -> Result<Arc<Registered>, NameError> {
        if self.is_empty() {
            return Err(NameError::NoRegistry(spec.to_owned()));
        }
        let (name, number) = subject::split_version(spec);
        for holdings in &self.holdings {
            let subject = holdings.qualify(name);
            let exact = number.map(|number| holdings.registry.version(&subject, number));
            if let Some(version) = exact.transpose()?.flatten() {
                return Ok(holdings.version(&subject, version)??);
            }
            match (holdings.history(&subject)?, number) {
                ([], _) => {}
                ([.., latest], None) => {
                    return Ok(holdings.sibling(&subject, latest).clone()??);
                }
                (history, Some(number)) => {
                    let live = history.iter().map(|it| it.version.number).collect();
                    return Err(NameError::NoVersion { subject: name.to_owned(), number, live });
                }
            }
        }
        let addresses: Vec<_> = self.holdings.iter().map(|it| it.registry.address()).collect();
        let (spec, subject) = (spec.to_owned(), name.to_owned());
        Err(NameError::NoSubject { spec, addresses: addresses.join(" or "), subject })
    }

    /// The live versions of every subject, each subject's newest first. `gaps` gets what a registry
    /// says its list may lack.
    pub fn every_version(&self, gaps: &mut Vec<String>) -> Result<Vec<Entry>, RegistryError> {
        let mut versions = Vec::new();
        for holdings in &self.holdings {
            let listing = holdings.registry.listing(false)?;
            gaps.extend(listing.gaps.into_iter().map(|gap| gap.why));
            let of_subject = |subject: &String| -> Result<Vec<_>, RegistryError> {
                let history = holdings.history(subject)?.iter().rev();
                history.map(|version| holdings.sibling(subject, version).clone()).collect()
            };
            let histories = threads::map(TURNS, &listing.names, of_subject)
                .map_err(|why| RegistryError::failed(holdings.registry.address(), why))??;
            versions.extend(histories.into_iter().flatten());
        }
        Ok(versions)
    }

    /// The subjects that hold the entry. They only add to a report, so a failure gives none.
    pub fn subjects<'e>(&self, entry: &'e Registered) -> &'e [String] {
        entry.subjects.get_or_init(|| {
            let holdings = &self.holdings[entry.registry];
            let reader = entry.subject.clone().unwrap_or_else(|| self.reader(entry));
            let uses = holdings.registry.subjects_of(entry.id, &reader).unwrap_or_default();
            let mut listed: Vec<_> = uses.into_iter().map(|(subject, _)| subject).collect();
            listed.dedup();
            if listed.is_empty() { entry.subject.iter().cloned().collect() } else { listed }
        })
    }

    /// The versions beside the entry, newest first: those of the record's own subject, or if that
    /// does not hold it, of the subjects that do. One that does not compile is left out.
    pub fn siblings<'c>(
        &'c self,
        entry: &Registered,
    ) -> impl Iterator<Item = &'c Registered> + use<'c> {
        let (holdings, reader) = (&self.holdings[entry.registry], self.reader(entry));
        let is_own = |name: &&String| subject::split(name).1 == subject::split(&reader).1;
        let subjects = self.subjects(entry);
        let searched: Vec<_> = match subjects.iter().find(is_own) {
            Some(own) => vec![own.clone()],
            None => {
                let others = subjects.iter().filter(|&name| Some(name) != entry.subject.as_ref());
                entry.subject.iter().chain(others).take(SUBJECTS_SEARCHED).cloned().collect()
            }
        };
        searched.into_iter().flat_map(move |subject| {
            let history = holdings.history(&subject).unwrap_or_default().iter().rev();
            history
                .filter_map(move |it| holdings.sibling(&subject, it).as_ref().ok()?.as_deref().ok())
        })
    }

    fn reader(&self, entry: &Registered) -> String {
        let met_in = entry.met_in.as_ref().map(|(topic, part)| (&**topic, *part));
        self.holdings[entry.registry].reader(entry.id, met_in)
    }
}

#[inline]
fn answer(entry: &Entry) -> Lookup<'_> {
    match entry {
        Ok(registered) => Lookup::Found(registered),
        Err(unusable) => Lookup::Miss(Miss::Unusable(Arc::clone(unusable))),
    }
}

/// Registries count up or draw at random, so an ID's own bits spread well. Only Pulsar's repeat
/// in every topic.
#[inline]
fn hash(wanted: Wanted<'_>) -> u64 {
    let topic = wanted.topic.unwrap_or_default();
    match wanted.id {
        SchemaId::Version(n) => n.cast_unsigned() ^ u64::from(crc32c::crc32c(topic.as_bytes())),
        SchemaId::Number(n)
        | SchemaId::GlobalId(n)
        | SchemaId::ContentId(n)
        | SchemaId::Versioned(n, _) => n.cast_unsigned().wrapping_add(topic.len() as u64),
        SchemaId::Uuid(uuid)
        | SchemaId::Guid(uuid)
        | SchemaId::Glue(uuid)
        | SchemaId::Azure(uuid) => uuid.as_u64_pair().1,
        SchemaId::Fingerprint(bits) => bits,
    }
}
