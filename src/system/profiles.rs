//! The user's own file of profiles, and what may be written to. `@NAME` stands for a profile's
//! cluster or registry wherever an address of one is expected.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs, io};

use encoding_rs::UTF_8;
use globset::Glob;
use serde::{Deserialize, Deserializer};

use super::paths;
use super::properties_file::{self, BROKERS, REGISTRY_URL};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profiles {
    profiles: BTreeMap<String, Profile>,
    #[serde(skip)]
    file: PathBuf,
}

/// Its registry's address may hold a password, so there is no `Debug`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Profile {
    #[serde(skip)]
    pub name: String,
    #[serde(deserialize_with = "texts")]
    brokers: Vec<String>,
    registry: Option<String>,
    pub(super) properties: Option<PathBuf>,
    /// `false`, unlike its lack, lets this profile write where another is read-only.
    read_only: Option<bool>,
    topics: BTreeMap<String, TopicSchema>,
}

/// The schema flags of these names, for the topics that a glob matches.
#[derive(Default, Deserialize, PartialEq, Eq)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TopicSchema {
    pub schema: Option<PathBuf>,
    #[serde(deserialize_with = "texts")]
    pub include: Vec<PathBuf>,
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    pub format: Option<String>,
    pub key_schema: Option<PathBuf>,
    pub key_type: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Cluster,
    Registry,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum ProfileError {
    #[error("cannot read the profiles in {}: {why}", file.display())]
    Unreadable { file: PathBuf, why: String },
    #[error("{}:{line}: {why}", file.display())]
    Syntax { file: PathBuf, line: usize, why: String },
    #[error("the profile {name}: {why}")]
    Invalid { name: String, why: String },
    #[error(
        "there is no profile {name}: {} has {known}. For a file of that name, write ./@{name}",
        file.display()
    )]
    Unknown { name: String, file: PathBuf, known: String },
    #[error("the profile {name} has no {key}; add that to it in {}", file.display())]
    Lacks { name: String, key: &'static str, file: PathBuf },
    #[error("the profile {name} is read-only, so nothing was written; see {}", file.display())]
    ReadOnly { name: String, file: PathBuf },
    #[error(
        "this address belongs to the profile {name}, which is read-only, so nothing was written; \
         to write to it, name a profile that has read-only = false in {}",
        file.display()
    )]
    ReadOnlyAddress { name: String, file: PathBuf },
}

/// The profile's name in `@NAME` or `@NAME/TOPIC`.
pub fn name_in(address: &str) -> Option<&str> {
    address.strip_prefix('@')?.split('/').next()
}

impl Profiles {
    /// Read when first needed, so that a run which has no use for the file does not depend on it.
    pub fn of_user() -> Result<&'static Self, ProfileError> {
        static LOADED: OnceLock<Result<Profiles, ProfileError>> = OnceLock::new();
        let load = || match env::var_os("WIRELENS_CONFIG").filter(|path| !path.is_empty()) {
            // Unit tests share the environment of whoever runs them.
            _ if cfg!(any(test, fuzzing)) => Ok(Self::default()),
            Some(path) => Self::read(at_home(Path::new(&path)), true),
            None => Self::read(config_folder().join("wirelens").join("config.toml"), false),
        };
        LOADED.get_or_init(load).as_ref().map_err(Clone::clone)
    }

    fn read(file: PathBuf, is_named: bool) -> Result<Self, ProfileError> {
        paths::keep(&file, "the file of profiles");
        // A relative name is left of a user without a home. A broken link is not the lack of a file.
        let is_absent = |error: io::Error| {
            matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
        };
        if !is_named && (file.is_relative() || file.symlink_metadata().is_err_and(is_absent)) {
            return Ok(Self { file, ..Self::default() });
        }
        match fs::read(&file) {
            Ok(bytes) => Self::parse(&UTF_8.decode(&bytes).0, file),
            Err(error) => Err(ProfileError::Unreadable { file, why: error.to_string() }),
        }
    }

    pub fn parse(text: &str, file: PathBuf) -> Result<Self, ProfileError> {
        let mut all: Self = toml::from_str(text).map_err(|error| {
            // The line is not quoted, as it may hold a password.
            let line = error.span().map_or(1, |span| text[..span.start].split('\n').count());
            ProfileError::Syntax { file: file.clone(), line, why: error.message().to_owned() }
        })?;
        for (name, profile) in &mut all.profiles {
            profile.name.clone_from(name);
            profile.settle(file.parent().unwrap_or(Path::new("")))?;
        }
        Ok(Self { file, ..all })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn iter(&self) -> impl Iterator<Item = &Profile> {
        self.profiles.values()
    }

    pub fn get(&self, name: &str) -> Result<&Profile, ProfileError> {
        self.profiles.get(name).ok_or_else(|| {
            let known: Vec<_> = self.profiles.keys().map(String::as_str).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            ProfileError::Unknown { name: name.to_owned(), file: self.file.clone(), known }
        })
    }

    /// What `address` stands for: itself, unless it names a profile.
    pub fn resolve(address: &str, service: Service) -> Result<String, ProfileError> {
        let Some(name) = address.strip_prefix('@') else { return Ok(address.to_owned()) };
        let all = Self::of_user()?;
        all.get(name.trim_end_matches('/'))?.address(service)?.ok_or_else(|| {
            let key = match service {
                Service::Cluster => "brokers",
                Service::Registry => "registry",
            };
            ProfileError::Lacks { name: name.to_owned(), key, file: all.file.clone() }
        })
    }

    /// Whether what the user has named `address` may be written to. `is_there` tells whether a
    /// profile's address leads to the same place. A file that cannot be read permits nothing.
    pub fn permit_write(
        address: &str,
        service: Service,
        is_there: impl Fn(&str) -> bool,
    ) -> Result<(), ProfileError> {
        let all = Self::of_user()?;
        let file = all.file.clone();
        match name_in(address).map(|name| all.get(name)).transpose()? {
            Some(Profile { read_only: Some(false), .. }) => return Ok(()),
            Some(Profile { read_only: Some(true), name, .. }) => {
                return Err(ProfileError::ReadOnly { name: name.clone(), file });
            }
            Some(Profile { read_only: None, .. }) | None => {}
        }
        for profile in all.iter().filter(|profile| profile.is_read_only()) {
            if profile.address(service)?.is_some_and(|address| is_there(&address)) {
                return Err(ProfileError::ReadOnlyAddress { name: profile.name.clone(), file });
            }
        }
        Ok(())
    }
}

impl Profile {
    pub fn is_read_only(&self) -> bool {
        self.read_only == Some(true)
    }

    /// Its own, or else the one in its properties.
    pub fn address(&self, service: Service) -> Result<Option<String>, ProfileError> {
        let (own, keys) = match service {
            Service::Cluster => (Some(self.brokers.join(",")), &BROKERS[..]),
            Service::Registry => (self.registry.clone(), &[REGISTRY_URL][..]),
        };
        let address = match own.filter(|address| !address.is_empty()) {
            Some(own) => Some(own),
            None => self.pairs().map(|mut pairs| keys.iter().find_map(|&it| pairs.remove(it)))?,
        };
        Ok(address.filter(|address| !address.is_empty()))
    }

    pub(super) fn pairs(&self) -> Result<BTreeMap<String, String>, ProfileError> {
        let pairs = self.properties.as_deref().map(properties_file::read).transpose();
        Ok(pairs.map_err(|error| self.invalid(error))?.unwrap_or_default())
    }

    pub fn has_topics(&self) -> bool {
        !self.topics.is_empty()
    }

    /// The entry of that name, or else the longest glob that matches.
    pub fn schema_of(&self, topic: &str) -> Result<Option<&TopicSchema>, ProfileError> {
        let matches =
            |glob: &str| Glob::new(glob).is_ok_and(|it| it.compile_matcher().is_match(topic));
        let mut found: Vec<_> = self.topics.iter().filter(|(glob, _)| matches(glob)).collect();
        let rank = |glob: &str| (glob == topic, glob.len());
        found.sort_by_key(|(glob, _)| rank(glob));
        match found[..] {
            [.., (one, its), (other, others)] if rank(one) == rank(other) && its != others => {
                Err(self.invalid(format_args!(
                    "both {one:?} and {other:?} match {topic}; give that topic an entry of its own"
                )))
            }
            _ => Ok(found.last().map(|&(_, schema)| schema)),
        }
    }

    pub fn invalid(&self, why: impl std::fmt::Display) -> ProfileError {
        ProfileError::Invalid { name: self.name.clone(), why: why.to_string() }
    }

    /// Checks what TOML cannot, and has every path lead from `folder`.
    fn settle(&mut self, folder: &Path) -> Result<(), ProfileError> {
        let is_legal = |c: char| c.is_alphanumeric() || "._-".contains(c);
        if self.name.is_empty() || !self.name.chars().all(is_legal) {
            return Err(self.invalid("a name has only letters, digits, ., _ and -"));
        }
        for brokers in &mut self.brokers {
            let bare = brokers.trim().trim_end_matches('/');
            *brokers = bare.strip_prefix("kafka://").unwrap_or(bare).to_owned();
        }
        let is_foreign =
            |it: &String| it.contains('@') || it.starts_with("pulsar") && it.contains("://");
        if self.brokers.iter().any(is_foreign) {
            return Err(self.invalid("brokers lists Kafka's HOST:PORT, without credentials"));
        }
        if let Some(error) = self.topics.keys().find_map(|glob| Glob::new(glob).err()) {
            return Err(self.invalid(error));
        }
        let whole = |path: &Path| folder.join(at_home(path));
        self.properties = self.properties.as_deref().map(whole);
        // Past a drive's letter, a colon is a scheme's or a port's.
        let is_folder = |it: &&mut String| !it.is_empty() && it.rfind(':').is_none_or(|at| at == 1);
        if let Some(registry) = self.registry.as_mut().filter(is_folder) {
            *registry = whole(Path::new(registry)).to_string_lossy().into_owned();
        }
        for topic in self.topics.values_mut() {
            topic.include.iter_mut().for_each(|path| *path = whole(path));
            for name in topic.schema.iter_mut().chain(&mut topic.key_schema) {
                let text = name.to_string_lossy();
                let is_subject = text.contains('@') && !whole(name).exists();
                if !is_subject && !text.starts_with("git:") {
                    *name = whole(name);
                }
            }
        }
        Ok(())
    }
}

fn config_folder() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
    let home = env::home_dir().unwrap_or_default();
    if cfg!(windows) {
        variable("APPDATA").unwrap_or_default()
    } else if cfg!(target_os = "macos") {
        home.join("Library/Application Support")
    } else {
        variable("XDG_CONFIG_HOME").unwrap_or(home.join(".config"))
    }
}

/// With the user's home for a leading `~`.
fn at_home(path: &Path) -> PathBuf {
    let inside = path.strip_prefix("~").ok().zip(env::home_dir());
    inside.map_or(path.to_owned(), |(rest, home)| home.join(rest))
}

/// A text or a list of them.
fn texts<'de, D: Deserializer<'de>, T: From<String>>(from: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string in quotes, or a list of them")]
    enum Texts {
        One(String),
        Several(Vec<String>),
    }

    Ok(match Texts::deserialize(from)? {
        Texts::One(text) => vec![text.into()],
        Texts::Several(texts) => texts.into_iter().map(T::from).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_topic_gets_its_own_entry_or_the_longest_glob() {
        let globs = ["*", "otlp.*", "otlp.logs", "otlp.log*.v?", "*.spans"];
        let entry = |glob| format!("[profiles.p.topics.{glob:?}]\ntype = {glob:?}\n");
        let text = globs.map(entry).concat() + &entry("zipkin*");
        let all = Profiles::parse(&text, "config.toml".into()).unwrap();
        let chosen = |topic| {
            let entry = all.get("p").unwrap().schema_of(topic);
            entry.map(|entry| entry.unwrap().type_name.as_deref().unwrap())
        };
        assert_eq!(chosen("orders").unwrap(), "*");
        assert_eq!(chosen("otlp.traces").unwrap(), "otlp.*");
        assert_eq!(chosen("otlp.logs").unwrap(), "otlp.logs");
        assert_eq!(chosen("otlp.logs.v2").unwrap(), "otlp.log*.v?");
        assert!(chosen("zipkin.spans").unwrap_err().to_string().contains("both"));
    }
}
