//! One writer against one of the reader's subschemas, keyword by keyword.

use super::checker::{Checker, OpenNames};
use super::gap::{Gap, Lead, Step, Topic, Verdict};
use super::writer::{Writer, conjuncts};
use super::{arrays, assertions, branches, connect, objects, opaque};
use crate::compat::rule::Rule;
use crate::compat::rules::json_schema::keyword::{Types, is_descriptive};
use crate::compat::rules::json_schema::search::{Result, Rules, Search};
use crate::compat::rules::json_schema::sub::Sub;

impl<'a> Checker<'a> {
    fn whole(&mut self, writer: &Writer<'a>, reader: &Sub<'a>) -> Result<Verdict<'a>> {
        let mut verdict = Verdict::default();
        if writer.types == Types::NONE {
            return Ok(verdict);
        }
        let parts = conjuncts(reader);
        for part in &parts {
            self.plain(writer, part, &mut verdict)?;
        }
        let sums = Writer::of([reader.clone()]).sums;
        if !verdict.holds
            && let Some(verdict) = self.by_cases(writer, reader, !sums.is_empty())?
        {
            return Ok(verdict);
        }
        for sum in &sums {
            verdict.merge(branches::choice(self, writer, sum)?);
        }
        verdict.findings.extend(connect::change_of_meaning(writer, reader));
        if let Some(written) = writer.parts.first().filter(|it| it.path() == reader.path()) {
            let changed = reader.keywords().filter(|&(keyword, value)| {
                is_descriptive(keyword) && written.value.get(keyword) != Some(value)
            });
            let listed = changed.map(|(it, _)| Gap::new(Rule::Changed, reader, Topic::Keyword(it)));
            verdict.findings.extend(listed);
        }
        Ok(verdict)
    }

    /// All but `anyOf` and `oneOf`.
    fn plain(
        &mut self,
        writer: &Writer<'a>,
        part: &Sub<'a>,
        verdict: &mut Verdict<'a>,
    ) -> Result<()> {
        if *part.value == false {
            verdict.fail(Gap::new(Rule::ConstraintTightened, part, Topic::Everything));
        }
        if part.get("type").is_some_and(|names| !writer.types.meets(Types::named(names))) {
            // The other keywords came and went with the type: this is one change.
            verdict.fail(Gap::new(Rule::TypeMismatch, part, Topic::Keyword("type")));
            return Ok(());
        }
        assertions::judge(writer, part, verdict);
        opaque::judge(writer, part, verdict);
        if writer.types.meets(Types::OBJECT) {
            objects::judge(self, &writer.within(Types::OBJECT), part, verdict)?;
        }
        if writer.types.meets(Types::ARRAY) {
            arrays::judge(self, &writer.within(Types::ARRAY), part, verdict)?;
        }
        branches::negation(self, writer, part, verdict)?;
        branches::condition(self, writer, part, verdict)
    }

    /// What the writer does not promise as a whole, it may promise in each branch of a choice.
    /// Failing that, the branches give the better account, unless the reader has a choice too.
    fn by_cases(
        &mut self,
        writer: &Writer<'a>,
        reader: &Sub<'a>,
        has_sums: bool,
    ) -> Result<Option<Verdict<'a>>> {
        let mut account = None;
        for sum in &writer.sums {
            let mut verdict = Verdict::default();
            for case in writer.cases(sum) {
                let taken = reader.get("type").map_or(Types::ANY, Types::named);
                if case.types == Types::NONE || case.types.meets(taken) {
                    verdict.include(Step::Same, self.fit(case, reader)?);
                } else {
                    // It is the choice that came or went: no type became another.
                    let gap = Gap::new(Rule::TypeMismatch, reader, Topic::Keyword(sum.1));
                    verdict.fail(gap.led_by(Lead::Case(case)));
                }
            }
            if verdict.holds {
                return Ok(Some(verdict));
            }
            account = account.or((!has_sums).then_some(verdict));
        }
        Ok(account)
    }
}

impl<'a> Rules for Checker<'a> {
    type Pair = (Writer<'a>, Sub<'a>, OpenNames);
    type Finding = Gap<'a>;
    type Step = Step;

    fn search(&mut self) -> &mut Search<Self::Pair, Gap<'a>, Step> {
        &mut self.search
    }

    fn judge(&mut self, (writer, reader, open_names): &Self::Pair) -> Result<Verdict<'a>> {
        self.assuming(*open_names, |checker| checker.whole(writer, reader))
    }
}
