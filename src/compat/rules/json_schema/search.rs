//! Comparing schemas that refer to themselves. Each pair is judged once. A pair that is met again
//! while it is being judged is assumed to hold, and if that proves wrong the search starts over.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::wire::{Limit, OverLimit};

/// The most pairs in one search. Alternatives within alternatives can multiply them without end.
const PAIRS: usize = 300_000;

pub type Result<T> = std::result::Result<T, TooComplex>;

#[derive(Debug, thiserror::Error)]
pub enum TooComplex {
    #[error("its references lead through {0}")]
    Deep(#[from] OverLimit),
    #[error(
        "comparing these schemas takes more than {PAIRS} pairs of subschemas; compare their parts"
    )]
    Wide,
}

/// The index of a pair in its search.
pub type Id = usize;

/// What was found in one pair: findings of type `F`, and the pairs within it, each behind a step `S`.
pub struct Verdict<F, S> {
    pub holds: bool,
    pub findings: Vec<F>,
    pub inner: Vec<(S, Id)>,
}

impl<F, S> Default for Verdict<F, S> {
    fn default() -> Self {
        Self { holds: true, findings: Vec::new(), inner: Vec::new() }
    }
}

impl<F, S> Verdict<F, S> {
    pub fn fail(&mut self, finding: F) {
        self.holds = false;
        self.findings.push(finding);
    }

    pub fn include(&mut self, step: S, (id, holds): (Id, bool)) {
        self.holds &= holds;
        self.inner.push((step, id));
    }

    pub fn merge(&mut self, other: Self) {
        self.holds &= other.holds;
        self.findings.extend(other.findings);
        self.inner.extend(other.inner);
    }
}

pub struct Search<K, F, S> {
    ids: HashMap<K, Id>,
    pub pairs: Vec<(K, Verdict<F, S>)>,
    open: Vec<Id>,
    /// The open pairs that were assumed to hold.
    assumed: HashSet<Id>,
    failing: HashSet<K>,
    is_sound: bool,
}

impl<K, F, S> Default for Search<K, F, S> {
    fn default() -> Self {
        let (ids, assumed, failing) = Default::default();
        Self { ids, pairs: Vec::new(), open: Vec::new(), assumed, failing, is_sound: true }
    }
}

/// The rules that a search runs.
pub trait Rules: Sized {
    type Pair: Clone + Eq + Hash;
    type Finding;
    type Step;

    fn search(&mut self) -> &mut Search<Self::Pair, Self::Finding, Self::Step>;

    /// Judges one pair, with [`Self::compare`] for those within it.
    fn judge(&mut self, pair: &Self::Pair) -> Result<Verdict<Self::Finding, Self::Step>>;

    /// The pair's index, and whether it holds.
    fn compare(&mut self, pair: Self::Pair) -> Result<(Id, bool)> {
        let search = self.search();
        if let Some(&id) = search.ids.get(&pair) {
            let holds = search.pairs[id].1.holds;
            if holds && search.open.binary_search(&id).is_ok() {
                search.assumed.insert(id);
            }
            return Ok((id, holds));
        }
        let id = search.pairs.len();
        if id >= PAIRS {
            return Err(TooComplex::Wide);
        }
        search.open.push(id);
        Limit::Nesting.check(search.open.len() as u64)?;
        search.ids.insert(pair.clone(), id);
        let holds = !search.failing.contains(&pair);
        search.pairs.push((pair.clone(), Verdict { holds, ..Verdict::default() }));
        let mut verdict = self.judge(&pair)?;
        verdict.holds &= holds;
        let (search, holds) = (self.search(), verdict.holds);
        search.open.pop();
        search.pairs[id].1 = verdict;
        if !holds {
            search.is_sound &= !search.assumed.contains(&id);
            search.failing.insert(pair);
        }
        Ok((id, holds))
    }

    /// Like [`Self::compare`], with no wrong assumption left.
    fn settle(&mut self, root: &Self::Pair) -> Result<(Id, bool)> {
        loop {
            let outcome = self.compare(root.clone())?;
            let search = self.search();
            if search.is_sound {
                return Ok(outcome);
            }
            *search = Search { failing: std::mem::take(&mut search.failing), ..Search::default() };
        }
    }
}

/// A pair, with the index of the visit from which it was first reached and the step taken.
pub struct Visit<'s, S> {
    pub id: Id,
    pub via: Option<(usize, &'s S)>,
}

impl<K, F, S> Search<K, F, S> {
    /// The pairs that count towards `root`, nearest first.
    pub fn visits(&self, root: Id) -> Vec<Visit<'_, S>> {
        let (mut visits, mut seen) = (vec![Visit { id: root, via: None }], HashSet::from([root]));
        let mut at = 0;
        while let Some(&Visit { id, .. }) = visits.get(at) {
            let fresh = self.pairs[id].1.inner.iter().filter(|(_, inner)| seen.insert(*inner));
            visits.extend(fresh.map(|(step, id)| Visit { id: *id, via: Some((at, step)) }));
            at += 1;
        }
        visits
    }
}
