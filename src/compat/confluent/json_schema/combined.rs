//! The registry's rules where one side or both are `allOf`, `anyOf` or `oneOf`.

use std::collections::HashSet;

use super::checker::{Checker, Verdict};
use super::node::Node;
use crate::compat::rules::json_schema::search::Result;

/// `None` if the ordinary rules must settle it.
pub fn judge<'a>(
    checker: &mut Checker<'a>,
    from: &Node<'a>,
    to: &Node<'a>,
) -> Result<Option<Verdict>> {
    let pairs: Vec<_> = match (from.combined(), to.combined()) {
        (Some(before), Some(after)) => return both(checker, before, after).map(Some),
        (None, Some((keyword, branches))) if keyword != "allOf" || branches.len() == 1 => {
            branches.into_iter().map(|branch| (from.clone(), branch)).collect()
        }
        (Some((keyword, branches)), None) if keyword == "allOf" || branches.len() == 1 => {
            branches.into_iter().map(|branch| (branch, to.clone())).collect()
        }
        _ => Vec::new(),
    };
    for (from, to) in pairs {
        if checker.holds(&from, &to)? {
            return Ok(Some(Verdict::default()));
        }
    }
    Ok(None)
}

fn both<'a>(
    checker: &mut Checker<'a>,
    (old, before): (&str, Vec<Node<'a>>),
    (new, after): (&str, Vec<Node<'a>>),
) -> Result<Verdict> {
    let mut verdict = Verdict::default();
    let is_extended = new == "anyOf"
        || (before.len() == 1 && (after.len() == 1 || new == "oneOf"))
        || (old == "allOf" && after.len() == 1);
    if old != new && !is_extended {
        verdict.refuse("COMBINED_TYPE_CHANGED", &[new]);
        return Ok(verdict);
    }
    let (before, after) = (distinct(before), distinct(after));
    if after.len() > before.len() && new == "allOf" {
        verdict.refuse("PRODUCT_TYPE_EXTENDED", &[new]);
    } else if after.len() < before.len() && old != "allOf" {
        verdict.refuse("SUM_TYPE_NARROWED", &[new]);
    }
    let mut matching =
        Matching { before: &before, after: &after, owners: vec![None; after.len()], next: 0 };
    let mut unmatched = 0;
    for index in 0..before.len() {
        unmatched += usize::from(!matching.place(checker, index, &mut HashSet::new())?);
        if unmatched > before.len().saturating_sub(after.len()) {
            verdict.refuse("COMBINED_TYPE_SUBSCHEMAS_CHANGED", &[new]);
            break;
        }
    }
    Ok(verdict)
}

fn distinct(mut branches: Vec<Node>) -> Vec<Node> {
    let mut seen = HashSet::new();
    branches.retain(|branch| seen.insert((branch.kind, branch.sub.value)));
    branches
}

/// A largest one-to-one pairing of compatible branches, by augmenting paths.
struct Matching<'m, 'a> {
    before: &'m [Node<'a>],
    after: &'m [Node<'a>],
    /// For each new branch, the old one that has it.
    owners: Vec<Option<usize>>,
    /// Where to look first: branches mostly keep their order.
    next: usize,
}

impl<'a> Matching<'_, 'a> {
    fn place(
        &mut self,
        checker: &mut Checker<'a>,
        index: usize,
        tried: &mut HashSet<usize>,
    ) -> Result<bool> {
        for target in (self.next..self.after.len()).chain(0..self.next) {
            if !tried.contains(&target)
                && checker.holds(&self.before[index], &self.after[target])?
            {
                tried.insert(target);
                if self.owners[target]
                    .map_or(Ok(true), |owner| self.place(checker, owner, tried))?
                {
                    (self.owners[target], self.next) = (Some(index), target + 1);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
