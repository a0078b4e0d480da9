//! The keywords that choose: `anyOf`, `oneOf`, `not` and `if`.

use std::collections::HashSet;

use serde_json::Value;

use super::checker::{Checker, OpenNames};
use super::gap::{Gap, Lead, Step, Topic, Verdict};
use super::writer::{Sum, Writer};
use crate::compat::rule::Rule;
use crate::compat::rules::json_schema::keyword::{Patterns, Types};
use crate::compat::rules::json_schema::search::Result;
use crate::compat::rules::json_schema::sub::Sub;
use crate::wire::Limit;

/// How many choices and properties deep to look for what tells two schemas apart.
const TELLING_DEPTH: u32 = 3;

/// Each thing that the writer may choose must fit a branch of the reader's choice.
pub fn choice<'a>(
    checker: &mut Checker<'a>,
    writer: &Writer<'a>,
    sum: &Sum<'a>,
) -> Result<Verdict<'a>> {
    let mut ways: Vec<_> = writer.sums.iter().collect();
    ways.sort_by_key(|(holder, keyword)| (holder.path() != sum.0.path(), *keyword != sum.1));
    let mut first = None;
    for way in ways.iter().copied().map(Some).chain(ways.is_empty().then_some(None)) {
        let branches = sum.0.branches(sum.1);
        let mut choice =
            Choice { checker, sum, branches, placed: Vec::new(), verdict: Verdict::default() };
        let cases = way.map_or_else(|| vec![writer.clone()], |way| writer.cases(way));
        let written = way.map(|(holder, keyword)| holder.branches(keyword)).unwrap_or_default();
        for (origin, case) in cases.into_iter().enumerate() {
            choice.place(case, origin, &written)?;
        }
        if sum.1 == "oneOf" {
            choice.overlaps(way.filter(|way| way.1 == "oneOf"))?;
        }
        if choice.verdict.holds {
            return Ok(choice.verdict);
        }
        first.get_or_insert(choice.verdict);
    }
    Ok(first.unwrap_or_default())
}

struct Choice<'c, 'a> {
    checker: &'c mut Checker<'a>,
    sum: &'c Sum<'a>,
    branches: Vec<Sub<'a>>,
    placed: Vec<Placed<'a>>,
    verdict: Verdict<'a>,
}

/// Values from the writer's branch `origin` that fit the reader's branch `target`.
struct Placed<'a> {
    case: Writer<'a>,
    origin: usize,
    target: usize,
}

impl<'a> Choice<'_, 'a> {
    /// `case` comes from the branch `origin` of those `written`.
    fn place(&mut self, case: Writer<'a>, origin: usize, written: &[Sub<'a>]) -> Result<()> {
        let (known, included) = (self.placed.len(), self.verdict.inner.len());
        // A branch that takes it whatever it holds is better than one that has new properties.
        for open_names in [OpenNames::Anything, self.checker.open_names] {
            if self.try_place(&case, (origin, open_names), 0)? {
                return Ok(());
            }
            self.placed.truncate(known);
            self.verdict.inner.truncate(included);
        }
        // The branch that was meant for it names the real cause.
        let patterns = &self.checker.patterns;
        let others = written.iter().enumerate().filter(|&(at, _)| at != origin);
        let taken: HashSet<_> = others.map(|(_, branch)| branch.value).collect();
        let free = self.order().filter(|&at| !taken.contains(self.branches[at].value));
        let readers: Vec<_> =
            free.map(|at| (at, Writer::of([self.branches[at].clone()]))).collect();
        let mut alike =
            readers.iter().filter(|(_, reader)| !disjoint(&case, reader, patterns, TELLING_DEPTH));
        let mut kin = readers.iter().filter(|(_, reader)| case.types.meets(reader.types));
        match alike.next().or(kin.next().filter(|_| kin.next().is_none())) {
            Some(&(at, _)) => {
                self.verdict.include(Step::Same, self.checker.fit(case, &self.branches[at])?)
            }
            None => {
                let gap =
                    Gap::new(Rule::UnionBranchMissing, &self.sum.0, Topic::Keyword(self.sum.1));
                self.verdict.fail(gap.led_by(Lead::Case(case)));
            }
        }
        Ok(())
    }

    /// The reader's branches, from the one after the last that was taken: most keep their order.
    fn order(&self) -> impl Iterator<Item = usize> + use<> {
        let next = self.placed.last().map_or(0, |last| last.target + 1);
        (next..self.branches.len()).chain(0..next)
    }

    fn try_place(
        &mut self,
        case: &Writer<'a>,
        (origin, open_names): (usize, OpenNames),
        depth: u64,
    ) -> Result<bool> {
        Limit::Nesting.check(depth)?;
        if case.types == Types::NONE {
            return Ok(true);
        }
        for target in self.order() {
            let branch = &self.branches[target];
            let outcome = self.checker.assuming(open_names, |it| it.fit(case.clone(), branch))?;
            if outcome.1 {
                self.verdict.include(Step::Same, outcome);
                self.placed.push(Placed { case: case.clone(), origin, target });
                return Ok(true);
            }
        }
        let pieces = case.pieces();
        for piece in &pieces {
            if !self.try_place(piece, (origin, open_names), depth + 1)? {
                return Ok(false);
            }
        }
        Ok(!pieces.is_empty())
    }

    /// `oneOf` refuses a value that fits two branches. The writer's own `oneOf` rules that out
    /// for a branch that has not grown.
    fn overlaps(&mut self, exclusive: Option<&Sum<'a>>) -> Result<()> {
        let origins =
            exclusive.map(|(holder, keyword)| holder.branches(keyword)).unwrap_or_default();
        for (at, branch) in self.branches.iter().enumerate() {
            let mut within = None;
            let fed = self.placed.iter().filter(|it| it.target == at).map(|it| it.origin);
            for origin in fed.chain([at]).filter(|&origin| origin < origins.len()) {
                if within.is_none() && self.checker.implies(branch, &origins[origin])? {
                    within = Some(origin);
                }
            }
            let reader = Writer::of([branch.clone()]);
            let patterns = &self.checker.patterns;
            let rivals = self
                .placed
                .iter()
                .filter(|it| it.target != at && within.is_none_or(|origin| origin == it.origin))
                .map(|it| &it.case)
                .filter(|case| !disjoint(case, &reader, patterns, TELLING_DEPTH));
            for case in rivals {
                let lead = Lead::Case(case.clone().with(branch));
                // Only an object that uses an open name can fit a branch that requires it.
                let is_telling = |name: &&str| {
                    self.checker.open_names == OpenNames::Unused
                        && case.types & reader.types == Types::OBJECT
                        && case.sums.is_empty()
                        && case.leaves_open(name, patterns)
                };
                let Some(name) = reader.required().find(is_telling) else {
                    let gap = Gap::new(Rule::OneOfOverlap, &self.sum.0, Topic::Keyword("oneOf"));
                    self.verdict.fail(gap.suspected().led_by(lead));
                    break;
                };
                let topic = Topic::ReadersProperty(name);
                let gap = Gap::new(Rule::PropertyInOpenObject, &branch.resolved(), topic);
                self.verdict.findings.push(gap.led_by(lead));
            }
        }
        Ok(())
    }
}

pub fn negation<'a>(
    checker: &mut Checker<'a>,
    writer: &Writer<'a>,
    part: &Sub<'a>,
    verdict: &mut Verdict<'a>,
) -> Result<()> {
    let Some(refused) = part.child("not") else { return Ok(()) };
    let mut holds =
        disjoint(writer, &Writer::of([refused.clone()]), &checker.patterns, TELLING_DEPTH);
    for avoided in writer.children("not") {
        holds = holds || checker.implies(&refused, &avoided)?;
    }
    if !holds {
        verdict.fail(
            Gap::tightened(part, "not")
                .suspected()
                .led_by(Lead::Case(writer.clone().with(&refused))),
        );
    }
    Ok(())
}

pub fn condition<'a>(
    checker: &mut Checker<'a>,
    writer: &Writer<'a>,
    part: &Sub<'a>,
    verdict: &mut Verdict<'a>,
) -> Result<()> {
    let Some(test) = part.child("if") else { return Ok(()) };
    let mut candidates: Vec<_> =
        writer.parts.iter().filter_map(|it| Some((it, it.child("if")?))).collect();
    candidates.sort_by_cached_key(|(known, its_test)| {
        (its_test.value != test.value, known.path() != part.path())
    });
    let mut twin = None;
    for (known, its_test) in candidates {
        if twin.is_none()
            && checker.implies(&its_test, &test)?
            && checker.implies(&test, &its_test)?
        {
            twin = Some((known, its_test));
        }
    }
    for keyword in ["then", "else"] {
        let Some(read) = part.child(keyword) else { continue };
        let promise = twin.as_ref().and_then(|(known, _)| known.child(keyword));
        let premise = twin.as_ref().map_or(&test, |(_, its_test)| its_test);
        let given = (keyword == "then").then_some(premise).into_iter().chain(&promise);
        let case = given.fold(writer.clone(), Writer::with);
        if promise.is_some() {
            verdict.include(Step::Same, checker.fit(case, &read)?);
        } else if !checker.takes(case.clone(), &read)? {
            let keyword = if twin.is_some() { keyword } else { "if" };
            verdict.fail(Gap::tightened(part, keyword).suspected().led_by(Lead::Case(case)));
        }
    }
    Ok(())
}

/// Whether no value can keep to both. False where that cannot be shown.
fn disjoint<'a>(a: &Writer<'a>, b: &Writer<'a>, patterns: &Patterns, depth: u32) -> bool {
    let shared = a.types & b.types;
    // Numbers have several spellings.
    let is_exact = |value: &&Value| !value.is_number() || value.is_i64();
    let is_scalar = |value: &&Value| is_exact(value) && !value.is_array() && !value.is_object();
    let lists_differ = a.values().zip(b.values()).is_some_and(|(a, b)| {
        let known: HashSet<_> = a.iter().collect();
        a.iter().chain(&b).all(is_scalar) && !b.iter().any(|value| known.contains(value))
    });
    if shared == Types::NONE || lists_differ {
        return true;
    }
    let Some(depth) = depth.checked_sub(1) else { return false };
    let by_cases = |a: &Writer<'a>, b| {
        a.sums.iter().any(|sum| a.cases(sum).iter().all(|case| disjoint(case, b, patterns, depth)))
    };
    let tells =
        |name| disjoint(&a.property(name, patterns), &b.property(name, patterns), patterns, depth);
    (shared == Types::OBJECT && a.required().chain(b.required()).any(tells))
        || by_cases(a, b)
        || by_cases(b, a)
}
