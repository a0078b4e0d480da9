//! From the gaps in both directions to changes, each named as the schema's author would.

use std::collections::HashSet;

use serde_json::Value;

use super::checker::{Checker, OpenNames};
use super::gap::{Gap, Topic};
use super::roots::{has_siblings, roots};
use super::witness::Trial;
use super::writer::Writer;
use crate::compat::change::{Changes, Effect, Site, Witness};
use crate::compat::mode::Direction;
use crate::compat::rule::{Rule, Severity};
use crate::compat::rules::json_schema::search::{Result, Rules as _};
use crate::compat::rules::json_schema::sub::Sub;
use crate::compat::witness::evidence::{Evidence, quote};
use crate::format::json::Schema;
use crate::wire::count;

pub fn judge(
    (old, new): (&Schema, &Schema),
    evidence: &Evidence,
    changes: &mut Changes,
) -> Result<()> {
    let tops = [old, new].map(Sub::root);
    let mut readings = vec![roots(&tops[0], &tops[1], changes)];
    // Without `$schema`, what stands beside a `$ref` counts for some validators only.
    if tops.iter().any(|top| !top.is_declared && top.documents().any(has_siblings)) {
        readings.push(roots(&tops[0].heeding_siblings(), &tops[1].heeding_siblings(), changes));
    }
    for direction in Direction::BOTH {
        let mut harmed = HashSet::new();
        for (roots, is_certain) in readings.iter().zip([true, false]) {
            each_gap((old, new), roots, direction, |gap, site, trial| {
                let is_first =
                    gap.rule.severity() != Severity::Safe && harmed.insert(site.path.clone());
                if is_certain {
                    changes.note(site);
                    record((gap, site), direction, (evidence, trial), changes);
                } else if is_first {
                    let predicate =
                        "may refuse values, if their validator applies the keywords beside a $ref";
                    let rule = match gap.rule.severity() {
                        Severity::Breaking => Rule::NotJudged,
                        Severity::Warning | Severity::Safe => gap.rule,
                    };
                    let effect = Effect::on_readers(rule, direction, predicate);
                    changes.add(site, effect.fixed_by("Name the draft in \"$schema\"."));
                }
            })?;
        }
    }
    Ok(())
}

/// Looks for the witness of one gap.
type Prover<'p> = &'p dyn Fn(&Evidence) -> Option<Witness>;

/// Calls `found` with each gap, its site, and the means to look for its witness.
fn each_gap<'a>(
    (old, new): (&'a Schema, &'a Schema),
    roots: &[(Sub<'a>, Sub<'a>)],
    direction: Direction,
    mut found: impl FnMut(&Gap<'a>, &Site, Prover),
) -> Result<()> {
    let mut checker = Checker::default();
    for (before, after) in roots {
        let (written, read) = direction.orient(before, after);
        let (root, _) =
            checker.settle(&(Writer::of([written.clone()]), read.resolved(), OpenNames::Unused))?;
        let (pairs, visits) = (&checker.search.pairs, checker.search.visits(root));
        for visit in &visits {
            let ((writer, ..), verdict) = &pairs[visit.id];
            for gap in &verdict.findings {
                let counterpart = counterpart(gap, writer, direction.pick(old, new));
                found(gap, &site(gap, counterpart.unwrap_or(written), direction), &|evidence| {
                    let way = std::iter::successors(visit.via, |&(at, _)| visits[at].via);
                    let trial = Trial {
                        schemas: direction.orient(old, new),
                        patterns: &checker.patterns,
                        writer,
                        holders: way.map(|(at, step)| (&pairs[visits[at].id].0.0, step)).collect(),
                    };
                    trial.witness(gap, evidence)
                });
            }
        }
    }
    Ok(())
}

fn record(
    (gap, site): (&Gap, &Site),
    direction: Direction,
    (evidence, trial): (&Evidence, Prover),
    changes: &mut Changes,
) {
    match gap.topic {
        _ if gap.rule.severity() == Severity::Safe => {}
        Topic::Foreign(keyword) => {
            let consequence =
                format!("No rule covers {keyword} in this draft, so its effect cannot be judged.");
            changes.caution(site, Rule::NotJudged, &consequence, None);
        }
        _ => {
            let effect = effect(gap.rule, gap, direction);
            let witness = evidence.wants(&effect).then(|| trial(evidence)).flatten();
            let is_doubtful = gap.is_suspicion && witness.is_none();
            changes.add(
                site,
                if is_doubtful {
                    self::effect(Rule::NotJudged, gap, direction)
                } else {
                    effect.shown_by(witness)
                },
            );
        }
    }
}

fn effect(rule: Rule, gap: &Gap, direction: Direction) -> Effect {
    let name = match gap.topic {
        Topic::Everything => "this schema",
        Topic::Keyword(name) | Topic::Foreign(name) | Topic::Requirement(name) => name,
        Topic::ReadersProperty(name) | Topic::WritersProperty(name) => name,
    };
    let predicate = match (rule, gap.topic) {
        (Rule::NotJudged, _) if name == "format" => {
            "may refuse values, if their validator checks formats".to_owned()
        }
        (Rule::NotJudged, _) => {
            format!("may refuse values: this change to {name} cannot be judged")
        }
        (Rule::UnitChanged | Rule::MeaningChanged, _) => {
            "take the value for another logical type of Kafka Connect".to_owned()
        }
        (Rule::RequiredFieldMissing, _) => format!("refuse a document that lacks {name}"),
        (Rule::PropertyInOpenObject, _) => {
            format!("refuse a document that uses the name {name} for something else")
        }
        (Rule::PropertyNotAllowed, Topic::WritersProperty(_)) => {
            format!("refuse a document that has {name}")
        }
        (Rule::PropertyNotAllowed, _) => {
            "refuse a document with a property that they do not declare".to_owned()
        }
        (Rule::TypeMismatch, _) => "refuse values of a type that the writer allows".to_owned(),
        (Rule::EnumValueRefused, _) => "refuse a value that they do not list".to_owned(),
        (Rule::UnionBranchMissing, _) => {
            "refuse a value that fits none of their branches".to_owned()
        }
        (Rule::OneOfOverlap, _) => "refuse a value that fits two of their branches".to_owned(),
        _ => format!("refuse values that {name} rules out"),
    };
    let effect = Effect::on_readers(rule, direction, predicate);
    match (rule, direction) {
        (Rule::PropertyInOpenObject, _) => effect,
        (Rule::RequiredFieldMissing, Direction::Backward) => effect.fixed_by(format_args!(
            "Leave {name} out of \"required\"; validators do not fill in a default."
        )),
        (Rule::NotJudged | Rule::OneOfOverlap | Rule::UnitChanged | Rule::MeaningChanged, _)
        | (_, Direction::Backward) => effect,
        _ => effect.fixed_by(
            "Deploy the new schema to every reader before any writer makes use of the change.",
        ),
    }
}

/// The writer's subschema that has, or would have, what the gap is about.
fn counterpart<'w, 'a>(gap: &Gap<'a>, writer: &'w Writer<'a>, own: &Schema) -> Option<&'w Sub<'a>> {
    let parts = || writer.parts.iter().filter(|part| part.is_in(own));
    let (path, has) =
        (gap.part.path(), |keyword| parts().find(|part| part.value.get(keyword).is_some()));
    let in_the_same_place = parts().find(|part| part.path() == path);
    match gap.topic {
        Topic::Keyword(keyword) | Topic::Foreign(keyword) => {
            in_the_same_place.filter(|it| it.value.get(keyword).is_some()).or(has(keyword))
        }
        Topic::WritersProperty(name) => writer.declarer(name),
        _ => in_the_same_place.or(has("properties")),
    }
    .or(in_the_same_place)
    .or(parts().next())
}

fn site(gap: &Gap, written: &Sub, direction: Direction) -> Site {
    let (old, new) = direction.orient(written, &gap.part);
    let lone = |(holder, name): (&Sub, &str), kind: Rule| {
        let label = if holder.names("required").any(|it| it == name) { "required " } else { "" };
        let schema = holder.member("properties", name).map(|it| described(it.resolved().value));
        (kind, format!("{}: {label}{}", kind.id(), schema.unwrap_or_default()))
    };
    let (steps, (kind, summary)) = match gap.topic {
        Topic::Everything => (
            vec![],
            (Rule::Changed, format!("{} became {}", described(old.value), described(new.value))),
        ),
        Topic::Keyword(keyword) | Topic::Foreign(keyword) => {
            (vec![keyword], keyword_change(old.value.get(keyword), new.value.get(keyword)))
        }
        Topic::ReadersProperty(name) => (
            vec!["properties", name],
            lone((&gap.part, name), direction.pick(Rule::Added, Rule::Removed)),
        ),
        Topic::WritersProperty(name) => (
            vec!["properties", name],
            lone((written, name), direction.pick(Rule::Removed, Rule::Added)),
        ),
        Topic::Requirement(name) => (
            vec!["properties", name],
            (Rule::Changed, direction.pick("became required", "is no longer required").to_owned()),
        ),
    };
    // What gave way to a `$ref` was lost there, and not in the definition that this leads to.
    let reference = (kind == Rule::Removed).then(|| new.reference_in_place_of(old)).flatten();
    let edited = reference.as_ref().unwrap_or(new);
    let places = (&old.location_of(&steps), &edited.location_of(&steps));
    let site = Site::new(kind, edited.path_to(&steps), summary, places);
    let (Topic::Keyword(keyword) | Topic::Foreign(keyword)) = gap.topic else { return site };
    let [before, after] = [old, new].map(|it| &it.value[keyword]);
    let is_told_whole = |it: &Value| !it.is_array() && !quote(it).ends_with('…');
    match is_told_whole(before) && is_told_whole(after) {
        true => site,
        false => site.abridging(format_args!("{before} {after}")),
    }
}

fn keyword_change(old: Option<&Value>, new: Option<&Value>) -> (Rule, String) {
    match (old, new) {
        (None, Some(new)) => (Rule::Added, format!("added: {}", quote(new))),
        (Some(old), None) => (Rule::Removed, format!("removed: {}", quote(old))),
        (Some(Value::Array(old)), Some(Value::Array(new))) if old != new => {
            let parts = [("gains", new, old), ("loses", old, new)].map(|(verb, these, those)| {
                let those: HashSet<_> = those.iter().collect();
                match these.iter().filter(|it| !those.contains(it)).collect::<Vec<_>>()[..] {
                    [] => None,
                    [only] => Some(format!("{verb} {}", quote(only))),
                    [first, ref others @ ..] => Some(format!(
                        "{verb} {} and {}",
                        quote(first),
                        count(others.len(), "other")
                    )),
                }
            });
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            (
                Rule::Changed,
                if parts.is_empty() { "reordered".to_owned() } else { parts.join(", ") },
            )
        }
        (Some(old), Some(new)) if old != new => {
            (Rule::Changed, format!("{} became {}", quote(old), quote(new)))
        }
        _ => (Rule::Changed, "what it applies to or refers to changed".to_owned()),
    }
}

/// A schema in a word, where it has a type.
fn described(schema: &Value) -> String {
    schema["type"].as_str().map_or_else(|| quote(schema), str::to_owned)
}
