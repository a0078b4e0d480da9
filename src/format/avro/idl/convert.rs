//! From IDL to a flat list of types in JSON, each placed at its line of the IDL.

use std::collections::HashMap;

use super::outline::{Site, message_key};
use super::staging::Staging;
use crate::format::avro::names::{absolute, defined_name};
use crate::format::avro::schema::split_name;
use crate::format::json::{Content, Document, Json, Members};
use crate::format::{Diagnostic, Imports, Source};
use crate::wire::Limit;

/// The crate nests each type inside its first user, recursively, so a chain of types needs stack.
const STACK_A_CONTAINER: usize = 32 << 10;
const STACK_A_LEVEL: usize = 128 << 10;
/// The members that hold types.
const HOLDERS: [&str; 6] = ["type", "items", "values", "request", "response", "errors"];

/// The file as a protocol, with the main type under `schema`, and the crate's warnings.
pub fn convert(
    source: &Source,
    imports: &dyn Imports,
) -> Result<(Document, Vec<Diagnostic>), Diagnostic> {
    let staging = Staging::new(source, imports)?;
    let nesting = usize::try_from(Limit::SchemaNesting.max()).unwrap_or(usize::MAX);
    let chains = staging.containers.saturating_mul(STACK_A_CONTAINER);
    let thread = std::thread::Builder::new()
        .stack_size(nesting.saturating_mul(STACK_A_LEVEL).saturating_add(chains));
    let failed =
        |why: &str| Diagnostic::in_file(&source.name, format_args!("cannot compile it: {why}"));
    let (root, warnings) = std::thread::scope(|scope| {
        let running = thread.spawn_scoped(scope, || protocol(&staging));
        let running = running.map_err(|error| failed(&error.to_string()))?;
        running.join().map_err(|_| failed("the IDL parser failed"))?
    })?;
    Ok((Document::new(root, staging.files), warnings))
}

fn protocol(staging: &Staging) -> Result<(Json, Vec<Diagnostic>), Diagnostic> {
    let run = |path| avdl::Idl::new().convert(path).map_err(|report| staging.diagnose(&report));
    let mut hoister = Hoister { sites: &staging.sites, types: HashMap::new() };
    let mut members = Members::from([("protocol".to_owned(), Json::placed("".into(), None))]);
    if staging.main.is_some() {
        let mut main = Json::placed(run(staging.path(0))?.json, None);
        hoister.hoist(&mut main, "", staging.main);
        members.insert("schema".to_owned(), main);
    }
    let mut output = run(staging.wrapper()?)?;
    hoister.hoist(&mut Json::placed(output.json["types"].take(), None), "", None);
    let mut messages = Json::placed(output.json["messages"].take(), None);
    hoister.hoist_messages(&mut messages);
    members.insert("messages".to_owned(), messages);
    let mut types: Vec<_> = hoister.types.into_iter().collect();
    types.sort_by_cached_key(|(name, json)| (json.offset.unwrap_or(usize::MAX), name.clone()));
    let types = Content::List(types.into_iter().map(|(_, json)| json).collect());
    members.insert("types".to_owned(), Json { offset: None, content: types });
    let warnings = output.warnings.iter().map(|report| staging.diagnose(report)).collect();
    Ok((Json { offset: None, content: Content::Object(members) }, warnings))
}

/// Takes each definition out of its first user, and leaves its name there.
struct Hoister<'a> {
    sites: &'a HashMap<String, Site>,
    types: HashMap<String, Json>,
}

impl Hoister<'_> {
    /// `json` is a type, a field or a list of either. It is placed at `offset`.
    fn hoist(&mut self, json: &mut Json, namespace: &str, offset: Option<usize>) {
        if let Some(name) = defined_name(json, namespace) {
            let definition = std::mem::replace(json, Json::placed(absolute(&name).into(), offset));
            let definition = self.definition(definition, &name);
            self.types.insert(name, definition);
            return;
        }
        json.offset = offset;
        match &mut json.content {
            Content::Scalar(_) => {}
            Content::List(items) => items.iter_mut().for_each(|i| self.hoist(i, namespace, offset)),
            Content::Object(members) => {
                // The crate lists annotations in an order that changes from run to run.
                members.sort_keys();
                for (key, value) in members {
                    value.offset = offset;
                    if HOLDERS.contains(&key.as_str()) {
                        self.hoist(value, namespace, offset);
                    }
                }
            }
        }
    }

    fn hoist_messages(&mut self, messages: &mut Json) {
        let Content::Object(messages) = &mut messages.content else { return };
        for (name, message) in messages {
            let offset = self.sites.get(&message_key(name)).map(|site| site.offset);
            self.hoist(message, "", offset);
        }
    }

    fn definition(&mut self, mut json: Json, name: &str) -> Json {
        let site = self.sites.get(name);
        self.hoist_members(&mut json, split_name(name).0, site);
        if let Content::Object(members) = &mut json.content {
            members.sort_keys();
            members.insert("name".to_owned(), Json::placed(absolute(name).into(), json.offset));
        }
        json
    }

    fn hoist_members(&mut self, json: &mut Json, namespace: &str, site: Option<&Site>) {
        json.offset = site.map(|site| site.offset);
        let Content::Object(members) = &mut json.content else { return };
        for (key, value) in members {
            value.offset = json.offset;
            if let ("fields" | "symbols", Content::List(items)) = (key.as_str(), &mut value.content)
            {
                for item in items {
                    let name = item.text_of("name").or(item.as_str()).unwrap_or_default();
                    let offset = site.and_then(|site| site.members.get(name).copied());
                    self.hoist(item, namespace, offset.or(json.offset));
                }
            }
        }
    }
}
