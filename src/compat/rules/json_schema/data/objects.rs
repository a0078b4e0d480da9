//! The keywords of objects.

use std::collections::HashSet;

use serde_json::json;

use super::checker::{Checker, OpenNames};
use super::gap::{Gap, Lead, Step, Topic, Verdict};
use super::pattern;
use super::sample::OTHER_NAME;
use super::writer::{Rest, Writer, conjuncts, in_place};
use crate::compat::rule::Rule;
use crate::compat::rules::json_schema::keyword::{Draft, Types, assertion, is_inert};
use crate::compat::rules::json_schema::search::Result;
use crate::compat::rules::json_schema::sub::{Sub, strings};

struct Objects<'o, 'a> {
    checker: &'o mut Checker<'a>,
    writer: &'o Writer<'a>,
    part: &'o Sub<'a>,
    verdict: &'o mut Verdict<'a>,
    /// The names that the writer always sets.
    required: HashSet<&'a str>,
}

pub fn judge<'a>(
    checker: &mut Checker<'a>,
    writer: &Writer<'a>,
    part: &Sub<'a>,
    verdict: &mut Verdict<'a>,
) -> Result<()> {
    let mut objects =
        Objects { checker, writer, part, verdict, required: writer.required().collect() };
    objects.properties()?;
    objects.patterns()?;
    if let Some(rest) = Rest::of(part) {
        objects.rest(&rest)?;
    }
    objects.unevaluated();
    objects.dependencies()?;
    objects.names()
}

fn inside<'a>(name: &str) -> Lead<'a> {
    Lead::Inside(Step::Member(name.to_owned()))
}

/// False too where `schema` has a keyword that cannot be tried on its own.
fn takes_each(schema: &Sub, names: &[&str]) -> bool {
    schema.value.is_object()
        && schema.keywords().all(|(keyword, value)| {
            ["type", "enum", "const", "pattern", "minLength", "maxLength"].contains(&keyword)
                && assertion(keyword, value)
                    .is_some_and(|it| names.iter().all(|name| it.is_valid(&json!(name))))
        })
}

impl<'a> Objects<'_, 'a> {
    fn written(&self, name: &str) -> Writer<'a> {
        self.writer.property(name, &self.checker.patterns)
    }

    fn properties(&mut self) -> Result<()> {
        let (writer, part) = (self.writer, self.part);
        let is_added =
            |name| writer.declarer(name).is_none() && part.member("properties", name).is_some();
        let missing: Vec<_> =
            part.names("required").filter(|name| !self.required.contains(name)).collect();
        for &name in &missing {
            let topic = if is_added(name) {
                Topic::ReadersProperty(name)
            } else {
                Topic::Requirement(name)
            };
            self.verdict.fail(Gap::new(Rule::RequiredFieldMissing, part, topic));
        }
        let missing: HashSet<_> = missing.into_iter().collect();
        for (name, read) in part.members("properties") {
            let written = self.written(name);
            if !is_added(name) {
                self.verdict
                    .include(Step::Member(name.to_owned()), self.checker.fit(written, &read)?);
            } else if !missing.contains(name) {
                self.added(name, written, &read)?;
            }
        }
        Ok(())
    }

    /// An optional property that only the reader declares.
    fn added(&mut self, name: &'a str, written: Writer<'a>, read: &Sub<'a>) -> Result<()> {
        let part = self.part;
        let gap = |rule| Gap::new(rule, part, Topic::ReadersProperty(name)).led_by(inside(name));
        let mut is_open = written.parts.iter().all(|it| it.keywords().all(|(it, _)| is_inert(it)));
        if self.checker.takes(written, read)? {
            self.verdict.findings.push(gap(Rule::Added));
            return Ok(());
        }
        // A name that the writer declares under a condition is in use.
        let conditional = self.writer.children("then").chain(self.writer.children("else"));
        for declared in conditional.filter_map(|it| it.resolved().member("properties", name)) {
            is_open &= self.checker.implies(&declared, read)?;
        }
        match self.checker.open_names {
            _ if !is_open => self.verdict.fail(gap(Rule::ConstraintTightened)),
            // Where the writer has a choice, one of its branches may declare the name.
            OpenNames::Unused if self.writer.sums.is_empty() => {
                self.verdict.findings.push(gap(Rule::PropertyInOpenObject))
            }
            OpenNames::Unused | OpenNames::Anything => {
                self.verdict.fail(gap(Rule::PropertyInOpenObject))
            }
        }
        Ok(())
    }

    fn patterns(&mut self) -> Result<()> {
        let known = self.writer.members("patternProperties");
        for (pattern, read) in self.part.members("patternProperties") {
            for (name, _) in self.writer.members("properties") {
                if self.checker.patterns.matches(pattern, name) {
                    let outcome = self.checker.fit(self.written(name), &read)?;
                    self.verdict.include(Step::Member(name.to_owned()), outcome);
                }
            }
            let example = pattern::example(pattern, 0);
            let same = known.iter().filter(|(it, _)| *it == pattern);
            let same = Writer::of(same.map(|(_, written)| written.clone()));
            if !same.parts.is_empty() {
                self.verdict.include(Step::Member(example), self.checker.fit(same, &read)?);
                continue;
            }
            // Any of the writer's patterns may match some of the same names.
            let mut holds = self.checker.takes(self.writer.other_properties(), &read)?;
            for (_, written) in &known {
                holds &= self.checker.implies(written, &read)?;
            }
            if !holds {
                self.verdict.fail(
                    Gap::tightened(self.part, "patternProperties")
                        .suspected()
                        .led_by(inside(&example)),
                );
            }
        }
        Ok(())
    }

    fn rest(&mut self, rest: &Rest<'a>) -> Result<()> {
        let (writer, part) = (self.writer, self.part);
        for (name, _) in writer.members("properties") {
            if !rest.exempts(name, &self.checker.patterns)
                && !self.checker.takes(self.written(name), &rest.schema)?
            {
                let gap = Gap::new(Rule::PropertyNotAllowed, part, Topic::WritersProperty(name));
                self.verdict.fail(gap.led_by(inside(name)));
            }
        }
        for (pattern, written) in writer.members("patternProperties") {
            let is_kept =
                rest.others.iter().any(|it| it.member("patternProperties", pattern).is_some());
            if !is_kept && !self.checker.implies(&written, &rest.schema)? {
                let gap = Gap::tightened(part, "patternProperties").suspected();
                self.verdict.fail(gap.led_by(inside(&pattern::example(pattern, 0))));
            }
        }
        let written = writer.other_properties();
        let has_schemas =
            rest.schema.value.is_object() && written.parts.iter().any(|it| it.value.is_object());
        if has_schemas {
            let outcome = self.checker.fit(written, &rest.schema)?;
            self.verdict.include(Step::Member(OTHER_NAME.to_owned()), outcome);
        } else if !self.checker.takes(written, &rest.schema)? {
            let rule = if *rest.schema.value == false {
                Rule::PropertyNotAllowed
            } else {
                Rule::ConstraintTightened
            };
            self.verdict.fail(
                Gap::new(rule, part, Topic::Keyword(rest.keyword)).led_by(inside(OTHER_NAME)),
            );
        }
        Ok(())
    }

    /// Which names are left over depends on the branches that a value takes. That is judged only
    /// where each of the writer's branches has a counterpart that declares all that it did.
    fn unevaluated(&mut self) {
        let (part, keyword) = (self.part, "unevaluatedProperties");
        if part.get(keyword).is_none_or(|it| *it == true) {
            return;
        }
        let after = in_place(part);
        let keeps = |before: &Sub, after: &Sub| {
            let kept = |keyword| {
                before
                    .members(keyword)
                    .iter()
                    .all(|(name, _)| after.member(keyword, name).is_some())
            };
            let takes_all = |it: &Sub| it.get("additionalProperties").or(it.get(keyword)).is_some();
            kept("properties") && kept("patternProperties") && takes_all(before) == takes_all(after)
        };
        let corresponds = |written: &Sub<'a>| {
            let before = in_place(written);
            before.len() <= after.len()
                && before.iter().zip(&after).all(|(before, after)| keeps(before, after))
        };
        let is_unconditional = after.len() == conjuncts(part).len();
        if !is_unconditional
            && !self.writer.parts.iter().filter(|it| it.get(keyword).is_some()).any(corresponds)
        {
            self.verdict.fail(Gap::tightened(part, keyword).suspected());
        }
    }

    fn dependencies(&mut self) -> Result<()> {
        const KEYWORDS: [&str; 3] = ["dependencies", "dependentRequired", "dependentSchemas"];
        for keyword in KEYWORDS {
            for (name, read) in self.part.members(keyword) {
                let (mut known, mut is_doubtful) = (Vec::new(), false);
                for (part, written) in
                    self.writer.parts.iter().flat_map(|part| KEYWORDS.map(|it| (part, it)))
                {
                    let promise = part.member(written, name);
                    // 2019-09 retired `dependencies`, and only some validators still apply it.
                    if written == "dependencies"
                        && part.draft >= Draft::Y2019
                        && (written != keyword || self.part.draft < Draft::Y2019)
                    {
                        is_doubtful |= promise.is_some();
                    } else {
                        known.extend(promise);
                    }
                }
                let (lists, schemas): (Vec<_>, Vec<_>) =
                    known.into_iter().partition(|it| it.value.is_array());
                let holds = match read.value.is_array() {
                    _ if self.written(name).types == Types::NONE => true,
                    true => {
                        let promised: HashSet<_> =
                            lists.iter().flat_map(|it| strings(it.value)).collect();
                        strings(read.value).all(|it| {
                            it == name || promised.contains(it) || self.required.contains(it)
                        })
                    }
                    false => self
                        .checker
                        .takes(schemas.iter().fold(self.writer.clone(), Writer::with), &read)?,
                };
                if !holds {
                    let gap = Gap::tightened(self.part, keyword).led_by(inside(name));
                    self.verdict.fail(if is_doubtful { gap.suspected() } else { gap });
                }
            }
        }
        Ok(())
    }

    fn names(&mut self) -> Result<()> {
        let Some(read) = self.part.child("propertyNames") else { return Ok(()) };
        if self.writer.names().is_some_and(|names| takes_each(&read, &names)) {
            return Ok(());
        }
        let written = Writer::of(self.writer.children("propertyNames")).within(Types::STRING);
        if !self.checker.takes(written.clone(), &read)? {
            self.verdict.fail(
                Gap::tightened(self.part, "propertyNames").suspected().led_by(Lead::Names(written)),
            );
        }
        Ok(())
    }
}
