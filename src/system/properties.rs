//! Client properties, from `-F FILE` and `-X KEY=VALUE`. Values may be secrets, so no message
//! and no `Debug` shows one.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub struct Properties {
    from_file: BTreeMap<String, String>,
    from_flags: BTreeMap<String, String>,
    ignores_environment: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum PropertiesError {
    #[error("cannot read the properties file {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{}:{line}: expected KEY=VALUE (the line is not shown, as it may hold a secret)", file.display())]
    Line { file: PathBuf, line: usize },
    #[error("-X takes KEY=VALUE, such as -X security.protocol=SSL")]
    Flag,
}

impl Properties {
    pub fn load(file: Option<&Path>, flags: &[String]) -> Result<Self, PropertiesError> {
        let from_flags = flags.iter().map(|flag| {
            let (key, value) = flag.split_once('=').ok_or(PropertiesError::Flag)?;
            Ok((key.trim().to_ascii_lowercase(), value.to_owned()))
        });
        Ok(Self {
            from_flags: from_flags.collect::<Result<_, _>>()?,
            from_file: file.map(read_file).transpose()?.unwrap_or_default(),
            ignores_environment: false,
        })
    }

    /// For a second server, to which the first one's credentials must not go.
    pub fn without_environment(self) -> Self {
        Self { ignores_environment: true, ..self }
    }

    /// The value under any of `keys`: from `-X`, else from one of the environment `variables`,
    /// else from the file.
    pub fn get(&self, keys: &[&str], variables: &[&str]) -> Option<String> {
        let find = |map: &BTreeMap<String, String>| keys.iter().find_map(|&k| map.get(k).cloned());
        let set = |name: &&str| std::env::var(name).ok().filter(|value| !value.is_empty());
        find(&self.from_flags)
            .or_else(|| variables.iter().filter(|_| !self.ignores_environment).find_map(set))
            .or_else(|| find(&self.from_file))
    }

    /// Every property, the file's first, so that a later one wins.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.from_file.iter().chain(&self.from_flags).map(|(k, v)| (k.as_str(), v.as_str()))
    }
}

/// Reads what kcat and Java both take. A backslash is itself, as in a Windows path or a password,
/// except at the end of a line, where it joins the next.
fn read_file(path: &Path) -> Result<BTreeMap<String, String>, PropertiesError> {
    let text = std::fs::read_to_string(path)
        .map_err(|error| PropertiesError::Unreadable(path.to_owned(), error))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    let mut properties = BTreeMap::new();
    while let Some((first, line)) = lines.next() {
        if first.is_empty() || first.starts_with(['#', '!']) {
            continue;
        }
        let mut whole = first.to_owned();
        while whole.ends_with('\\')
            && let Some((next, _)) = lines.next()
        {
            whole.pop();
            whole.push_str(next);
        }
        let is_key = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        let (key, value) = whole
            .split_once(['=', ':'])
            .filter(|(key, _)| key.trim_end().chars().all(is_key))
            .ok_or_else(|| PropertiesError::Line { file: path.to_owned(), line })?;
        properties.insert(key.trim_end().to_ascii_lowercase(), value.trim_start().to_owned());
    }
    Ok(properties)
}
