//! The flags that the user typed, as against those that have a default.

use std::collections::BTreeMap;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

/// Each flag's long name, with its last value.
pub struct Given(BTreeMap<String, String>);

impl Given {
    pub fn of(command: &Command, matches: &ArgMatches) -> Self {
        if let Some((name, matches)) = matches.subcommand()
            && let Some(command) = command.find_subcommand(name)
        {
            return Self::of(command, matches);
        }
        let flags = command.get_arguments().filter_map(|flag| {
            let (name, id) = (flag.get_long()?, flag.get_id().as_str());
            let value = matches.get_raw(id)?.next_back().unwrap_or_default().to_string_lossy();
            (matches.value_source(id)? == ValueSource::CommandLine)
                .then(|| (name.to_owned(), value.to_lowercase()))
        });
        Self(flags.collect())
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.contains_key(flag)
    }

    /// In lower case, and empty for a flag that was not given.
    pub(super) fn value(&self, flag: &str) -> &str {
        self.0.get(flag).map_or("", String::as_str)
    }
}
