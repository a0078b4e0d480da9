//! One pair of schemas, handed to the rules of its language.

use std::error::Error;
use std::sync::Arc;

use super::change::{Changes, Site};
use super::confluent::{self, Refusal};
use super::criteria::Criteria;
use super::mode::Direction;
use super::rule::{Rule, RuleSet};
use super::rules::{avro, json_schema, pulsar, tagged};
use super::scope::Scope;
use super::witness::evidence::Evidence;
use crate::format::{Format, Location, Model, Schema};

pub struct Pair<'a> {
    pub old: &'a Schema,
    pub new: &'a Schema,
    /// The old and the new file as a whole.
    pub files: (&'a Location, &'a Location),
    pub scope: Scope<'a>,
}

#[derive(Default)]
pub struct Judgement {
    /// With their effects in both directions, under the `data` and `json` rules.
    pub changes: Changes,
    /// In the mode's directions.
    pub refusals: Vec<Refusal>,
    /// The sets that have rules for this language.
    pub applicable: Vec<RuleSet>,
}

pub fn judge(pair: &Pair, criteria: &Criteria) -> Result<Judgement, Box<dyn Error>> {
    use RuleSet::{Data, Json, Registry};
    let Pair { old, new, files, scope } = *pair;
    let directions = criteria.mode.directions();
    let evidence = Evidence::new((old, new), criteria);
    let (mut changes, mut refusals) = (Changes::default(), Vec::new());
    let applicable = match (&old.model, &new.model) {
        (Model::Connect(_), Model::Connect(_) | Model::Avro(_))
        | (Model::Avro(_), Model::Connect(_)) => {
            // As the Avro that Confluent's converter makes of it.
            let [old, new] = [old, new].map(|it| it.clone().with_format(Format::Avro));
            return judge(&Pair { old: &old?, new: &new?, ..*pair }, criteria);
        }
        (Model::Avro(before), Model::Avro(after)) if old.format() == new.format() => {
            let schemas = (&**before, &**after);
            let is_declared = before.declared_root().and(after.declared_root()).is_some();
            let scope = match scope {
                Scope::Whole | Scope::AllBut(_) if is_declared => Scope::Roots,
                _ => scope,
            };
            let parts = scope.parts((old, new), files, &mut changes);
            let is_whole = matches!(scope, Scope::Whole | Scope::AllBut(_));
            let pairs = avro::roots(schemas, &parts, is_whole);
            let calls = is_whole.then_some(files);
            avro::judge(schemas, &pairs, calls, &evidence, &mut changes);
            avro::unpaired(schemas, (&parts, &pairs), files, &mut changes);
            for &direction in directions {
                refusals.extend(confluent::avro::refusals(schemas, &pairs, direction)?);
            }
            vec![Data, Registry]
        }
        (Model::Protobuf(before), Model::Protobuf(after)) => {
            let [from, to] = scope.parts((old, new), files, &mut changes);
            let from = tagged::Model::of_protobuf(before, &from, files.0);
            let to = tagged::Model::of_protobuf(after, &to, files.1);
            tagged::judge((&from, &to), &evidence, &mut changes)?;
            for &direction in directions {
                refusals.extend(confluent::protobuf::refusals((before, after), direction));
            }
            vec![Data, Registry, Json]
        }
        (Model::Thrift(before), Model::Thrift(after)) => {
            let [from, to] = scope.parts((old, new), files, &mut changes);
            let from = tagged::Model::of_thrift(before, &from, files.0);
            let to = tagged::Model::of_thrift(after, &to, files.1);
            tagged::judge((&from, &to), &evidence, &mut changes)?;
            vec![Data]
        }
        (Model::Json(before), Model::Json(after)) => {
            json_schema::judge((before, after), &evidence, &mut changes)?;
            for &direction in directions {
                refusals.extend(confluent::json_schema::refusals(
                    (before, after),
                    direction,
                    criteria.lenient,
                )?);
            }
            vec![Data, Registry]
        }
        (&Model::Primitive(before), &Model::Primitive(after)) => {
            pulsar::primitives((before, after), files, &mut changes);
            vec![Data]
        }
        (
            Model::KeyValue { sides: before, inline },
            Model::KeyValue { sides: after, inline: is },
        ) if inline == is => {
            return keys_and_values((before, after), pair, criteria);
        }
        _ => return Ok(other_formats(pair, directions)),
    };
    Ok(Judgement { changes, refusals, applicable })
}

fn keys_and_values(
    (before, after): (&Arc<[Schema; 2]>, &Arc<[Schema; 2]>),
    whole: &Pair,
    criteria: &Criteria,
) -> Result<Judgement, Box<dyn Error>> {
    let mut all = Judgement::default();
    for (index, part) in ["key", "value"].into_iter().enumerate() {
        let pair = Pair { old: &before[index], new: &after[index], ..*whole };
        let Judgement { changes, refusals, applicable } = judge(&pair, criteria)?;
        let within = |site: Site| Site { path: format!("{part}:{}", site.path), ..site };
        for (site, effects) in changes.into_vec() {
            let site = within(site);
            all.changes.note(&site);
            for mut effect in effects {
                // A witness is a whole payload, and this would be only a part of one.
                effect.witness = None;
                all.changes.add(&site, effect);
            }
        }
        all.refusals.extend(refusals.into_iter().map(|it| Refusal { site: within(it.site), ..it }));
        all.applicable.extend(applicable);
    }
    Ok(all)
}

fn other_formats(pair: &Pair, directions: &[Direction]) -> Judgement {
    let summary = format_args!("{} became {}", describe(pair.old), describe(pair.new));
    let site = Site::new(Rule::Changed, "(root)", summary, pair.files);
    let mut changes = Changes::default();
    changes.caution(
        &site,
        Rule::FormatChanged,
        "Neither side can read the other's payloads.",
        None,
    );
    let refusal = |&direction| Refusal {
        code: "another schema type".to_owned(),
        direction,
        site: site.clone(),
    };
    let applicable = vec![RuleSet::Data, RuleSet::Registry, RuleSet::Json];
    Judgement { changes, refusals: directions.iter().map(refusal).collect(), applicable }
}

fn describe(schema: &Schema) -> String {
    match schema.model {
        Model::Avro(_) if schema.format == Some(Format::Json) => "Pulsar's JSON".to_owned(),
        Model::Primitive(primitive) => format!("Pulsar's {}", primitive.name()),
        Model::KeyValue { inline: true, .. } => "an inline key and value".to_owned(),
        Model::KeyValue { inline: false, .. } => "a separate key and value".to_owned(),
        _ => schema.title().to_owned(),
    }
}
