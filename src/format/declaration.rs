//! A schema file cut into what it declares, to tell which of its users a change can reach.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::avro::names::definitions;
use super::json::{Dialect, Document, step};
use super::source::Source;

/// It may have names and mentions to spare, but lacks none.
pub struct Declaration {
    /// What others use it by, without a namespace. None if it bears on the whole file.
    pub names: Vec<String>,
    /// The same only if it means the same, given the same for all that it mentions.
    pub content: Vec<u8>,
    pub mentions: Vec<String>,
}

impl Declaration {
    /// The mention of something that has no name.
    pub const ANYTHING: &str = "*";

    pub(super) fn all_in_avro(source: &Source) -> Option<Vec<Self>> {
        let document = Document::parse(source, Dialect::Avro).ok()?;
        let short = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
        let mentions = |value: &Value| within(value).filter_map(Value::as_str).map(short).collect();
        let root = Self { names: vec![], content: vec![], mentions: mentions(document.value()) };
        let named = definitions(&document).ok()?.into_iter().map(|it| {
            let value = it.json.to_value();
            let content = format!("{} {value}", it.name).into();
            Self { names: vec![short(&it.name)], content, mentions: mentions(&value) }
        });
        Some(named.chain([root]).collect())
    }

    pub(super) fn all_in_json_schema(source: &Source) -> Option<Vec<Self>> {
        const HOLDERS: [&str; 2] = ["definitions", "$defs"];
        let mut root = Document::parse(source, Dialect::Strict).ok()?.root.to_value();
        // Below an `$id`, a pointer no longer starts at the top of the file.
        if within(&root).skip(1).any(|it| it["$id"].is_string() || it["id"].is_string()) {
            return None;
        }
        let target = |reference: &str| {
            let pointer = percent_decode_str(reference.split_once('#')?.1).decode_utf8().ok()?;
            let (holder, rest) = pointer.strip_prefix('/')?.split_once('/')?;
            let name = rest.split('/').next().filter(|_| HOLDERS.contains(&holder))?;
            Some(format!("/{name}"))
        };
        let declare = |names, label: &str, value: &Value| {
            let keywords = ["$ref", "$dynamicRef", "$recursiveRef"];
            let references = within(value).flat_map(|it| keywords.map(|key| it[key].as_str()));
            let mentions =
                references.flatten().map(|it| target(it).unwrap_or(Self::ANYTHING.into()));
            Self { names, content: format!("{label} {value}").into(), mentions: mentions.collect() }
        };
        let mut all = Vec::new();
        for holder in HOLDERS {
            let Some(Value::Object(members)) = root.get_mut(holder) else { continue };
            for (name, value) in std::mem::take(members) {
                all.push(declare(vec![step(&name)], &format!("{holder} {name}"), &value));
            }
        }
        all.push(declare(Vec::new(), "", &root));
        Some(all)
    }
}

/// A value, and then all that it holds at any depth.
fn within(value: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        let value = pending.pop()?;
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(|members| members.values()));
        Some(value)
    })
}
