//! Which field or enum value of the new schema stands for which of the old.

use std::collections::{HashMap, HashSet};

use super::model::Member;

pub enum Pair<'a, T> {
    /// One number; the names may differ.
    Kept(&'a T, &'a T),
    /// One name under two numbers.
    Moved(&'a T, &'a T),
    Removed(&'a T),
    Added(&'a T),
}

/// Names decide first, since a name under another number is a value that goes astray. What is
/// left pairs by number.
pub fn pair<'a, T: AsRef<Member>>(old: &'a [T], new: &'a [T]) -> Vec<Pair<'a, T>> {
    let name = |it: &'a T| it.as_ref().name.as_str();
    let number = |it: &T| it.as_ref().number;
    let is_kept = |(before, after)| name(before) == name(after) && number(before) == number(after);
    if old.len() == new.len() && old.iter().zip(new).all(is_kept) {
        return old.iter().zip(new).map(|(before, after)| Pair::Kept(before, after)).collect();
    }
    let old_names: HashSet<_> = old.iter().map(name).collect();
    let new_names: HashMap<_, _> = new.iter().map(|it| (name(it), it)).collect();
    let fresh: Vec<_> = new.iter().filter(|it| !old_names.contains(name(it))).collect();
    let mut unclaimed: HashMap<_, _> = fresh.iter().rev().map(|&it| (number(it), it)).collect();
    let mut claimed = HashSet::new();
    let mut pairs = Vec::new();
    for before in old {
        pairs.push(match new_names.get(name(before)) {
            Some(after) if number(after) == number(before) => Pair::Kept(before, after),
            Some(after) => Pair::Moved(before, after),
            None => unclaimed.remove(&number(before)).map_or(Pair::Removed(before), |after| {
                claimed.insert(name(after));
                Pair::Kept(before, after)
            }),
        });
    }
    pairs.extend(fresh.into_iter().filter(|it| !claimed.contains(name(it))).map(Pair::Added));
    pairs
}

/// The members that changed their number, to see a swap or a shift as the one change that it is.
pub struct Moves<'a>(HashMap<(i64, i64), &'a str>);

impl<'a> Moves<'a> {
    pub fn among<T: AsRef<Member>>(pairs: &[Pair<'a, T>]) -> Self {
        let moves = pairs.iter().filter_map(|pair| match *pair {
            Pair::Moved(old, new) => {
                Some(((old.as_ref().number, new.as_ref().number), old.as_ref().name.as_str()))
            }
            _ => None,
        });
        Self(moves.collect())
    }

    pub fn swapped_with(&self, old: &Member, new: &Member) -> Option<&'a str> {
        self.0.get(&(new.number, old.number)).copied()
    }

    /// `None` for the second half of a swap, and for those that an earlier member pushed along.
    pub fn summary(&self, old: &Member, new: &Member) -> Option<String> {
        let (from, to) = (old.number, new.number);
        if let Some(other) = self.swapped_with(old, new) {
            return (from < to).then(|| format!("swapped numbers {from} and {to} with {other}"));
        }
        // Thrift's implicit ids count downwards.
        let (old_step, new_step) = (if from < 0 { -1 } else { 1 }, if to < 0 { -1 } else { 1 });
        let moved_alike = |distance: i64| {
            let (from, to) = (from + distance * old_step, to + distance * new_step);
            self.0.contains_key(&(from, to)) && !self.0.contains_key(&(to, from))
        };
        (!moved_alike(-1)).then(|| match (1..).take_while(|&it| moved_alike(it)).count() {
            0 => format!("number {from} became {to}"),
            followers => {
                format!("number {from} became {to}, and the next {followers} moved with it")
            }
        })
    }
}
