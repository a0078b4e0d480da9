//! Files by what they define: Avro has no import statement, and a `$ref` may name an `$id`.

use std::collections::HashMap;
use std::path::Path;

use crate::format::{Language, Needs, Source};

#[derive(Default)]
pub struct Index {
    /// By an Avro type's short name in small letters, with its full name.
    types: HashMap<String, Vec<(String, Source)>>,
    ids: HashMap<String, Vec<Source>>,
    /// The Avro files that do not parse, and so may define anything.
    broken: Vec<Source>,
}

impl Index {
    /// A file that does not parse has no `needs`.
    pub fn add(&mut self, source: &Source, needs: Option<&Needs>) {
        let Some(Needs { defined, id, .. }) = needs else {
            let language = Language::of_extension(Path::new(&source.name)).flatten();
            return self.broken.extend((language == Some(Language::Avro)).then(|| source.clone()));
        };
        for name in defined {
            self.types.entry(key(name)).or_default().push((name.clone(), source.clone()));
        }
        if let Some(id) = id {
            self.ids.entry(id.clone()).or_default().push(source.clone());
        }
    }

    pub fn identified_as(&self, uri: &str) -> impl Iterator<Item = &Source> + use<'_> {
        self.ids.get(uri).into_iter().flatten()
    }

    pub fn definers_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Source> {
        self.namesakes(name).filter(move |it| it.0 == name).map(|it| &it.1)
    }

    /// The files that may explain why no file defines this type.
    pub fn clues(&self, name: &str) -> Vec<Source> {
        self.namesakes(name).map(|it| &it.1).take(1).chain(self.broken.first()).cloned().collect()
    }

    fn namesakes(&self, name: &str) -> impl Iterator<Item = &(String, Source)> + use<'_> {
        self.types.get(&key(name)).into_iter().flatten()
    }
}

fn key(name: &str) -> String {
    name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase()
}
