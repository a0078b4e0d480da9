//! An IDL file and all that it imports, copied to a scratch folder. The avdl crate reads only
//! from the disk, whereas imports may come from a git revision.

use std::collections::HashMap;
use std::path::PathBuf;

use miette::Report;
use tempfile::TempDir;

use super::outline::{Site, outline};
use crate::format::avro::names;
use crate::format::json::document::Files;
use crate::format::json::{Dialect, Document, Json};
use crate::format::{Diagnostic, Imports, Source};
use crate::wire::Limit;

/// Each file's copy is named by its index, and the schema's own is the first.
pub struct Staging {
    folder: TempDir,
    sources: Vec<Source>,
    pub files: Files,
    /// By full name, with offsets into `files`.
    pub sites: HashMap<String, Site>,
    /// The offset of the first file's `schema` statement.
    pub main: Option<usize>,
    /// At least the number of types that hold others, in all files.
    pub containers: usize,
}

impl Staging {
    pub fn new(source: &Source, imports: &dyn Imports) -> Result<Self, Diagnostic> {
        let folder = tempfile::tempdir().map_err(|error| no_scratch(source, error))?;
        let (sources, files, sites) = (Vec::new(), Files::default(), HashMap::new());
        let mut staging = Self { folder, sources, files, sites, main: None, containers: 0 };
        staging.add(source, "idl", imports, 0)?;
        Ok(staging)
    }

    pub fn path(&self, index: usize) -> PathBuf {
        self.folder.path().join(index.to_string())
    }

    /// A protocol that only imports the first file. It lists every type, whatever that file is.
    pub fn wrapper(&self) -> Result<PathBuf, Diagnostic> {
        self.save(self.sources.len(), "protocol Wrapper { import idl \"0\"; }")
    }

    fn save(&self, index: usize, text: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.path(index);
        std::fs::write(&path, text).map_err(|error| no_scratch(&self.sources[0], error))?;
        Ok(path)
    }

    fn add(
        &mut self,
        source: &Source,
        kind: &str,
        imports: &dyn Imports,
        depth: u64,
    ) -> Result<usize, Diagnostic> {
        if let Some(index) = self.sources.iter().position(|known| known.name == source.name) {
            return Ok(index);
        }
        let index = self.sources.len();
        self.sources.push(source.clone());
        let base = self.files.add(&source.name, source.text()?);
        let copy = match kind {
            "idl" => self.add_idl(source, base, imports, depth)?,
            _ => self.add_json(source, base)?,
        };
        self.save(index, &copy).map(|_| index)
    }

    /// Returns the text with its imports renamed, and padded so that offsets stay as they are.
    fn add_idl(
        &mut self,
        source: &Source,
        base: usize,
        imports: &dyn Imports,
        depth: u64,
    ) -> Result<String, Diagnostic> {
        let text = source.text()?;
        let outline = outline(&source.name, text)?;
        self.main = self.main.or(outline.main.filter(|_| depth == 0));
        self.containers += outline.containers;
        self.note_sites(outline.sites, base);
        let (mut copy, mut copied) = (String::new(), 0);
        for (kind, path) in outline.imports.iter().filter(|(_, path)| path.text.starts_with('"')) {
            let error = |message| Diagnostic::at(&source.name, text, path.offset, message);
            Limit::ImportDepth.check(depth + 1).map_err(|over| error(over.to_string()))?;
            let missing = || error(format!("cannot find {}; name its folder with -I", path.text));
            let imported = imports.open(&path.bare(), &source.name)?.ok_or_else(missing)?;
            let name = format!("\"{}\"", self.add(&imported, kind, imports, depth + 1)?);
            let padding = " ".repeat(path.text.len().saturating_sub(name.len()));
            copy.extend([&text[copied..path.offset], &name, &padding]);
            copied = path.offset + path.text.len();
        }
        Ok(copy + &text[copied..])
    }

    fn add_json(&mut self, source: &Source, base: usize) -> Result<String, Diagnostic> {
        let document = Document::parse(source, Dialect::Avro)?;
        let sites = names::definitions(&document)?.into_iter().map(|definition| {
            let listed = definition.json.get("fields").or(definition.json.get("symbols"));
            let members = listed.and_then(Json::as_list).unwrap_or_default().iter();
            let names = members.map(|member| member.get("name").unwrap_or(member));
            let members = names.filter_map(|name| Some((name.as_str()?.to_owned(), name.offset?)));
            let offset = definition.json.offset.unwrap_or_default();
            (definition.name, Site { offset, members: members.collect() })
        });
        self.note_sites(sites.collect(), base);
        let json = document.root.to_value().to_string();
        self.containers += json.matches(['{', '[']).count();
        Ok(json)
    }

    fn note_sites(&mut self, sites: Vec<(String, Site)>, base: usize) {
        for (name, mut site) in sites {
            site.offset += base;
            site.members.values_mut().for_each(|offset| *offset += base);
            self.sites.entry(name).or_insert(site);
        }
    }

    /// One of the crate's errors or warnings, told of the real files.
    pub fn diagnose(&self, report: &Report) -> Diagnostic {
        // The other links of the chain say only which file was being read.
        let is_context = |text: &String| {
            ["parse ", "resolve ", "import "].iter().any(|verb| text.starts_with(verb))
        };
        let mut causes = report.chain().rev().map(ToString::to_string);
        let cause = causes.find(|text| !is_context(text)).unwrap_or_else(|| report.to_string());
        let mut message = without_position(&cause).replace('\n', " ");
        message.extend(report.help().map(|help| format!("; {help}")));
        for (index, source) in self.sources.iter().enumerate().rev() {
            message = message.replace(&self.path(index).display().to_string(), &source.name);
        }
        match self.place(report) {
            Some((name, text, offset)) => Diagnostic::at(name, text, offset, message),
            None => Diagnostic::in_file(&self.sources[0].name, message),
        }
    }

    fn place(&self, report: &Report) -> Option<(&str, &str, usize)> {
        let label = report.labels()?.next()?;
        let contents = report.source_code()?.read_span(&(0, 0).into(), 0, 0).ok()?;
        let copy = contents.name()?.rsplit(std::path::is_separator).next()?;
        let source = self.sources.get(copy.parse::<usize>().ok()?)?;
        Some((&source.name, source.text().ok()?, label.offset()))
    }
}

/// Drops a leading `line 3:14` or `Line 3, char 14:`, which a diagnostic says in its own way.
fn without_position(message: &str) -> &str {
    let error = || message.strip_prefix("line ")?.split_once(' ');
    let warning = || message.strip_prefix("Line ")?.split_once(": ");
    error().or_else(warning).map_or(message, |(_, rest)| rest)
}

fn no_scratch(source: &Source, error: std::io::Error) -> Diagnostic {
    let message = format_args!("IDL is compiled in a temporary folder; check TMPDIR: {error}");
    Diagnostic::in_file(&source.name, message)
}
