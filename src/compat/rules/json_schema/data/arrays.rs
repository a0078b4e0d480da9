//! The keywords of arrays that hold subschemas.

use serde_json::Value;

use super::checker::Checker;
use super::gap::{Gap, Lead, Step, Verdict};
use super::writer::{Writer, item_of, tuple_length};
use crate::compat::rules::json_schema::keyword::Types;
use crate::compat::rules::json_schema::search::Result;
use crate::compat::rules::json_schema::sub::Sub;

pub fn judge<'a>(
    checker: &mut Checker<'a>,
    writer: &Writer<'a>,
    part: &Sub<'a>,
    verdict: &mut Verdict<'a>,
) -> Result<()> {
    // The position after the longest tuple stands for all the later ones.
    let last = writer.parts.iter().chain([part]).map(tuple_length).max().unwrap_or(0);
    for index in (0..=last).take_while(|&index| (index as u64) < writer.size("Items").1) {
        let written = writer.item(index);
        if written.types == Types::NONE {
            break;
        }
        let Some(read) = item_of(part, index) else { continue };
        if !written.parts.is_empty() {
            verdict.include(Step::Item(index), checker.fit(written, &read)?);
        } else if !checker.takes(written, &read)? {
            let holds_it = |&(_, value): &(&str, &Value)| {
                [Some(value), value.get(index)]
                    .into_iter()
                    .flatten()
                    .any(|it| std::ptr::eq(it, read.value))
            };
            let keyword = part.keywords().find(holds_it).map_or("items", |(keyword, _)| keyword);
            verdict.fail(Gap::tightened(part, keyword).led_by(Lead::Inside(Step::Item(index))));
        }
    }
    contains(checker, writer, part, verdict)
}

fn contains<'a>(
    checker: &mut Checker<'a>,
    writer: &Writer<'a>,
    part: &Sub<'a>,
    verdict: &mut Verdict<'a>,
) -> Result<()> {
    let Some(read) = part.child("contains") else { return Ok(()) };
    let range = |it: &Sub| {
        let count = |keyword| it.get(keyword).and_then(Value::as_f64);
        (count("minContains").unwrap_or(1.0), count("maxContains").unwrap_or(f64::INFINITY))
    };
    let (least, most) = range(part);
    let (mut has_enough, mut has_few_enough) =
        (least == 0.0, most >= writer.size("Items").1 as f64);
    for known in &writer.parts {
        let Some(written) = known.child("contains") else { continue };
        has_enough = has_enough || (range(known).0 >= least && checker.implies(&written, &read)?);
        has_few_enough =
            has_few_enough || (range(known).1 <= most && checker.implies(&read, &written)?);
    }
    if !(has_enough && has_few_enough) {
        let is_changed = |keyword: &&str| {
            part.get(keyword).is_some_and(|value| writer.all(keyword).all(|it| it != value))
        };
        let keyword = ["contains", "minContains", "maxContains"].into_iter().find(is_changed);
        verdict.fail(Gap::tightened(part, keyword.unwrap_or("contains")).suspected());
    }
    Ok(())
}
