//! A file with all that it includes, and what a name means in each of them.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::parser::parse;
use super::syntax::{Document, Word};
use crate::format::thrift::schema::Schema;
use crate::format::{Cache, Declaration, Diagnostic, Imports, Location, Source};
use crate::wire::Limit;

pub struct File {
    source: Source,
    name: Arc<str>,
    /// What goes before its names in full: nothing for the first file, `common.` for an include.
    pub prefix: String,
    pub document: Arc<Document>,
    /// The files that it includes, by stem.
    includes: HashMap<String, Vec<usize>>,
    /// The includes that were not found. As for Apache's compiler, only using one is an error.
    pub missing: Vec<Word>,
    depth: u64,
}

/// Parses `source`, which becomes the first file, and each file that it leads to once.
pub fn load(source: &Source, imports: &dyn Imports) -> Result<Vec<File>, Diagnostic> {
    let cache = imports.cache();
    let mut files = vec![File::parse(source.clone(), String::new(), 0, &cache)?];
    let mut known = HashMap::from([(source.name.clone(), 0)]);
    let mut next = 0;
    while let Some(file) = files.get(next) {
        let depth = file.depth + 1;
        for path in file.document.includes.clone() {
            let Some(source) = imports.open(&path.text, &files[next].name)? else {
                files[next].missing.push(path);
                continue;
            };
            let stem = stem(&path.text);
            let index = *known.entry(source.name.clone()).or_insert(files.len());
            if index == files.len() {
                Limit::ImportDepth.check(depth).map_err(|over| files[next].error(&path, over))?;
                files.push(File::parse(source, format!("{stem}."), depth, &cache)?);
            }
            files[next].includes.entry(stem.to_owned()).or_default().push(index);
        }
        next += 1;
    }
    Ok(files)
}

impl Schema {
    /// The paths that a file includes, as it spells them.
    pub fn includes(source: &Source, cache: &Cache) -> Result<Vec<String>, Diagnostic> {
        let document = cache.parsed(source, || parse(source))?;
        Ok(document.includes.iter().map(|path| path.text.clone()).collect())
    }

    /// Each statement, with all its words as mentions.
    pub fn declarations_in(source: &Source, cache: &Cache) -> Option<Vec<Declaration>> {
        let document = cache.parsed(source, || parse(source)).ok()?;
        let (text, starts) = (source.lossy_text(), &document.statements);
        let ends = starts.iter().copied().skip(1).chain([text.len()]);
        let declare = |(&start, end)| {
            let statement: &str = text.get(start..end)?;
            let words = statement.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let mentions = words.filter(|it| !it.is_empty()).map(str::to_owned).collect();
            Some(Declaration { names: Vec::new(), content: statement.trim_end().into(), mentions })
        };
        let mut all: Vec<_> = starts.iter().zip(ends).map(declare).collect::<Option<_>>()?;
        let constants = document.constants.iter().map(|(name, _)| name);
        for name in document.definitions.iter().map(|(name, _)| name).chain(constants) {
            let statement =
                all[..starts.partition_point(|&it| it <= name.place.offset)].last_mut()?;
            statement.names.extend(name.text.split('.').map(str::to_owned));
        }
        Some(all)
    }
}

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}

impl File {
    fn parse(
        source: Source,
        prefix: String,
        depth: u64,
        cache: &Cache,
    ) -> Result<Self, Diagnostic> {
        let (document, name) =
            (cache.parsed(&source, || parse(&source))?, source.name.as_str().into());
        let (includes, missing) = Default::default();
        Ok(Self { source, name, prefix, document, includes, missing, depth })
    }

    /// The include that was not found, if `name` would have come from it.
    pub fn missing_include(&self, name: &str) -> Option<&Word> {
        let (qualifier, _) = name.rsplit_once('.')?;
        self.missing.iter().find(|path| stem(&path.text) == qualifier)
    }

    pub fn location(&self, word: &Word) -> Location {
        Location { file: self.name.clone(), line: word.place.line }
    }

    pub fn error(&self, word: &Word, message: impl Display) -> Diagnostic {
        let text = &self.source.lossy_text();
        Diagnostic::at(&self.name, text, word.place.offset, message)
    }

    pub fn warning(&self, word: &Word, message: impl Display) -> Diagnostic {
        Diagnostic::new(self.location(word), message)
    }
}

/// Things that files declare by name. A file sees its own, and its includes' as `stem.name`.
pub struct Scopes<'a, T> {
    files: &'a [File],
    declared: HashMap<(usize, &'a str), T>,
}

impl<'a, T: Copy> Scopes<'a, T> {
    pub fn new(files: &'a [File]) -> Self {
        Self { files, declared: HashMap::new() }
    }

    pub fn declare(&mut self, file: usize, name: &'a Word, meaning: T) -> Result<(), Diagnostic> {
        match self.declared.insert((file, &name.text), meaning) {
            Some(_) => {
                Err(self.files[file].error(name, format_args!("{} is declared twice", name.text)))
            }
            None => Ok(()),
        }
    }

    pub fn find(&self, file: usize, name: &str) -> Option<T> {
        self.declared.get(&(file, name)).copied().or_else(|| {
            let (stem, name) = name.rsplit_once('.')?;
            let mut included = self.files[file].includes.get(stem)?.iter();
            included.find_map(|&file| self.declared.get(&(file, name)).copied())
        })
    }
}
