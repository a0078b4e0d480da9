//! Topics, groups or headers, chosen by name or by glob.

use globset::{Glob, GlobSet, GlobSetBuilder};

use crate::records::is_glob;

#[derive(Default)]
pub struct Names {
    patterns: Vec<String>,
    globs: GlobSet,
}

impl Names {
    pub fn new(patterns: &[String]) -> Result<Self, globset::Error> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            globs.add(Glob::new(pattern)?);
        }
        Ok(Self { patterns: patterns.to_vec(), globs: globs.build()? })
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.globs.is_match(name)
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    /// Those that are no glob.
    pub fn plain(&self) -> impl Iterator<Item = &String> {
        self.patterns.iter().filter(|pattern| !is_glob(pattern))
    }

    /// For each glob, what all names that it matches start with.
    pub fn glob_stems(&self) -> Vec<&str> {
        let is_special = |letter: char| is_glob(letter.encode_utf8(&mut [0; 4]));
        self.patterns.iter().filter_map(|it| Some(it.split_once(is_special)?.0)).collect()
    }
}
