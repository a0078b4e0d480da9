//! The rules for the methods of services. What a method carries is judged as any payload is.

use std::collections::{HashMap, HashSet};

use crate::compat::change::{Changes, Site};
use crate::compat::rule::Rule;
use crate::format::Location;

pub struct Method<Id> {
    pub namespace: String,
    /// `Service.method`
    pub name: String,
    pub exchange: Exchange,
    /// What else a caller may rely on, to follow the exchange in a sentence.
    pub promises: String,
    /// The types of what a call carries, and then of what only a reply does.
    pub payloads: Vec<Id>,
    pub location: Location,
}

/// What passes between the two ends of a call, which must agree on it.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Exchange {
    #[strum(to_string = "a oneway method")]
    Oneway,
    #[strum(to_string = "a void method")]
    Void,
    #[strum(to_string = "a method with one result")]
    Unary,
    #[strum(to_string = "a method with a stream of requests")]
    ClientStream,
    #[strum(to_string = "a method with a stream of responses")]
    ServerStream,
    #[strum(to_string = "a method with a stream each way")]
    BothStream,
}

impl<Id> Method<Id> {
    fn describe(&self) -> String {
        format!("{}{}", self.exchange, self.promises)
    }

    fn key(&self) -> (&str, &str) {
        (&self.namespace, &self.name)
    }

    fn site(&self, kind: Rule, summary: String, places: (&Location, &Location)) -> Site {
        Site::new(kind, &self.name, summary, places).within(&self.namespace)
    }
}

/// Each old method with the new one of its name, which may have come to another namespace.
fn successors<'m, Id>(
    old: &'m [Method<Id>],
    new: &'m [Method<Id>],
) -> impl Iterator<Item = (&'m Method<Id>, Option<&'m Method<Id>>)> {
    let known: HashSet<_> = old.iter().map(Method::key).collect();
    let exact: HashMap<_, _> = new.iter().map(|it| (it.key(), it)).collect();
    let moved = new.iter().filter(|it| !known.contains(&it.key()));
    let moved: HashMap<_, _> = moved.map(|it| (&it.name, it)).collect();
    old.iter().map(move |it| (it, exact.get(&it.key()).or(moved.get(&it.name)).copied()))
}

/// The old one and the new.
type Both<T> = (T, T);

/// The old and the new type of each payload of the methods that both sides have, with the two
/// methods and the payload's index in them.
pub fn payloads<'m, Id: Copy>(
    old: &'m [Method<Id>],
    new: &'m [Method<Id>],
) -> impl Iterator<Item = (Both<&'m Method<Id>>, usize, Both<Id>)> {
    successors(old, new).filter_map(|(old, new)| Some((old, new?))).flat_map(|(old, new)| {
        // A reply that came or went has a finding of its own.
        let comparable = if old.exchange == new.exchange { usize::MAX } else { 1 };
        let pairs = old.payloads.iter().copied().zip(new.payloads.iter().copied());
        pairs.take(comparable).enumerate().map(move |(index, pair)| ((old, new), index, pair))
    })
}

/// `files` are the places of the old and the new file as a whole.
pub fn judge<Id>(
    (old, new): (&[Method<Id>], &[Method<Id>]),
    files: (&Location, &Location),
    changes: &mut Changes,
) {
    let may_fail = "Payloads are unaffected, but calls between old and new code may fail.";
    let mut kept = HashSet::new();
    for (before, after) in successors(old, new) {
        let Some(after) = after else {
            let summary = format!("removed: {}", before.describe());
            let site = before.site(Rule::Removed, summary, (&before.location, files.1));
            changes.caution(&site, Rule::ServiceChanged, may_fail, None);
            continue;
        };
        kept.insert(after.key());
        let summary = format!("{} became {}", before.describe(), after.describe());
        let site = after.site(Rule::Changed, summary, (&before.location, &after.location));
        if before.exchange != after.exchange {
            let consequence = "Old and new code disagree on how many messages make a call, so calls fail or hang.";
            changes.caution(&site, Rule::CallChanged, consequence, None);
        } else if before.promises != after.promises {
            changes.caution(&site, Rule::ServiceChanged, may_fail, None);
        }
    }
    for it in new.iter().filter(|it| !kept.contains(&it.key())) {
        let summary = format!("added: {}", it.describe());
        changes.note(&it.site(Rule::Added, summary, (files.0, &it.location)));
    }
}
