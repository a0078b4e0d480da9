//! The pairs of types that a writer's values reach in a reader, and the way to each, along which
//! a witness is built.

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::Hash;

use serde_json::Value;

use super::evidence::{Evidence, Focus, Probe};
use crate::compat::change::{Changes, Effect, Site};
use crate::compat::mode::Direction;
use crate::compat::rule::Rule;
use crate::format::{Style, TypeId};

/// A schema of records, and how to make values of its types.
pub trait Walked {
    type Id: Copy + Eq + Hash;
    /// One step from a container to what it holds.
    type Within;
    type Sampler<'a>
    where
        Self: 'a;

    /// The JSON that its samples are in, which must lose nothing.
    const STYLE: Style;

    fn sampler(&self) -> Self::Sampler<'_>;

    /// `value` inside containers, outermost first, that hold nothing else.
    fn wrap(sampler: &Self::Sampler<'_>, steps: &[Self::Within], value: Value) -> Option<Value>;

    /// The least value of `record` that has this member.
    fn holding(
        sampler: &Self::Sampler<'_>,
        record: Self::Id,
        member: (&str, Value),
    ) -> Option<Value>;

    /// `None` if no command can be told to read the type, as with the arguments of a call.
    fn payload_type(&self, id: Self::Id) -> Option<TypeId>;
}

/// Two named types that stand for each other, and are judged on their own.
pub struct Reached<S: Walked> {
    pub written: S::Id,
    pub read: S::Id,
    /// The containers between them and their place.
    pub within: Vec<S::Within>,
    /// False if they are only meant to: the reader's union does not lead from one to the other.
    pub found: bool,
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub enum Place<'a, Id> {
    /// It is the payload, of the writer's and the reader's type.
    Root(Id, Id),
    /// It has the writer's type of the visit with this index.
    Visit(usize),
    /// In a field of the record that visit `at` is about, as the writer and the reader name it.
    Field { at: usize, written: &'a str, read: &'a str },
}

pub struct Visit<'a, S: Walked> {
    pub pair: Reached<S>,
    /// Where it was first reached.
    pub place: Place<'a, S::Id>,
}

/// One direction's pass. Each pair is visited once, however often it is used.
pub struct Walk<'a, 'c, S: Walked> {
    pub old: &'a S,
    pub new: &'a S,
    pub writer: &'a S,
    pub reader: &'a S,
    pub direction: Direction,
    pub visits: Vec<Visit<'a, S>>,
    judged: usize,
    seen: HashSet<(S::Id, S::Id, bool)>,
    pub evidence: &'a Evidence<'a>,
    pub changes: &'c mut Changes,
}

impl<'a, 'c, S: Walked> Walk<'a, 'c, S> {
    pub fn new(
        (old, new): (&'a S, &'a S),
        direction: Direction,
        evidence: &'a Evidence<'a>,
        changes: &'c mut Changes,
    ) -> Self {
        let ((writer, reader), (visits, seen)) = (direction.orient(old, new), Default::default());
        Self { old, new, writer, reader, direction, visits, judged: 0, seen, evidence, changes }
    }

    pub fn enqueue(&mut self, pair: Reached<S>, place: Place<'a, S::Id>) {
        if self.seen.insert((pair.written, pair.read, pair.found)) {
            self.visits.push(Visit { pair, place });
        }
    }

    /// Calls `judge` with the index of each visit that is queued, or that it queues.
    pub fn run(&mut self, mut judge: impl FnMut(&mut Self, usize)) {
        while self.judged < self.visits.len() {
            let at = self.judged;
            judge(self, at);
            self.judged += 1;
        }
    }

    /// The old and the new type of a visit.
    pub fn types(&self, at: usize) -> (S::Id, S::Id) {
        self.direction.orient(self.visits[at].pair.written, self.visits[at].pair.read)
    }

    pub fn effect(&self, rule: Rule, predicate: impl Display) -> Effect {
        Effect::on_readers(rule, self.direction, predicate)
    }

    /// Records an effect, with a witness if one can be made by putting `value` at `place`.
    pub fn prove<'p>(
        &mut self,
        (site, effect): (&Site, Effect),
        (place, focus): (Place<'p, S::Id>, Focus<'p>),
        value: impl FnOnce(&S::Sampler<'a>) -> Option<Value>,
    ) where
        'a: 'p,
    {
        let effect = self.evidence.prove(effect, || {
            let sampler = self.writer.sampler();
            self.probe(&sampler, value(&sampler)?, place, focus)
        });
        self.changes.add(site, effect);
    }

    /// Builds outwards from `value`, as far as the types can be a payload's.
    fn probe<'p>(
        &self,
        sampler: &S::Sampler<'_>,
        mut value: Value,
        mut place: Place<'p, S::Id>,
        focus: Focus<'p>,
    ) -> Option<Probe<'p>>
    where
        'a: 'p,
    {
        let mut trail = Vec::from_iter(focus.field);
        loop {
            place = match place {
                Place::Field { at, written, read } => {
                    value = S::holding(sampler, self.visits[at].pair.written, (written, value))?;
                    trail.push((written, read));
                    Probe::allows_depth(trail.len())?;
                    Place::Visit(at)
                }
                Place::Visit(at) if self.roots(self.visits[at].place).is_some() => {
                    value = S::wrap(sampler, &self.visits[at].pair.within, value)?;
                    self.visits[at].place
                }
                Place::Visit(_) | Place::Root(..) => {
                    trail.reverse();
                    return Some(Probe {
                        roots: self.roots(place)?,
                        value,
                        style: S::STYLE,
                        trail,
                        focus,
                    });
                }
            };
        }
    }

    /// The writer's and the reader's type that has this place, if payloads can be of them.
    fn roots(&self, place: Place<S::Id>) -> Option<(TypeId, TypeId)> {
        let (written, read) = match place {
            Place::Root(written, read) => (written, read),
            Place::Visit(at) | Place::Field { at, .. } => {
                (self.visits[at].pair.written, self.visits[at].pair.read)
            }
        };
        self.writer.payload_type(written).zip(self.reader.payload_type(read))
    }
}
