//! Parsing the arguments so that a password in one of them goes nowhere but to its server.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command, Error};

use crate::system::secret;

/// The values that may hold a URL with credentials, as they are not taken for a name to print.
const DISCREET: [&str; 8] =
    ["ADDRESS", "SOURCE", "TARGET", "KEY=VALUE", "COMMAND", "TEXT", "NAME[=TEXT]", "JQ"];

/// Exits if the arguments are wrong, or ask for help.
pub fn matches(command: &mut Command) -> ArgMatches {
    let words: Vec<OsString> = std::env::args_os().collect();
    let parsed = command.try_get_matches_from_mut(&words);
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let checked = parsed.and_then(|matches| check(command, &matches, &words).map(|()| matches));
    checked.unwrap_or_else(|error| without_credentials(error, &words).exit())
}

fn check(command: &Command, matches: &ArgMatches, words: &[String]) -> Result<(), Error> {
    let refusal = |why: String| Err(Error::raw(ErrorKind::InvalidValue, why + "\n"));
    for arg in command.get_arguments() {
        let mut values =
            matches.try_get_raw(arg.get_id().as_str()).ok().flatten().into_iter().flatten();
        let name = value_name(arg);
        if !DISCREET.contains(&name.as_str())
            && values.any(|value| secret::user_info(&value.to_string_lossy()).is_some())
        {
            let place = arg.get_long().map_or(name, |flag| format!("--{flag}"));
            return refusal(format!(
                "{place} cannot be a URL with credentials. Name a registry with -r, and put a \
                 cluster's login in a file for -F"
            ));
        }
    }
    let is_cluster = |word: &String| {
        let has = |scheme| word.to_lowercase().contains(scheme);
        ["kafka://", "pulsar://", "pulsar+ssl://"].into_iter().any(has) || word.starts_with('@')
    };
    if matches.try_contains_id("token_command").unwrap_or(false) && !words.iter().any(is_cluster) {
        return refusal(
            "--token-command is for brokers; for a registry, use -X bearer.auth.token.command=COMMAND"
                .to_owned(),
        );
    }
    let inner =
        matches.subcommand().and_then(|(name, it)| Some((command.find_subcommand(name)?, it)));
    inner.map_or(Ok(()), |(command, matches)| check(command, matches, words))
}

fn value_name(arg: &Arg) -> String {
    arg.get_value_names().and_then(<[_]>::first).map(ToString::to_string).unwrap_or_default()
}

/// clap's message quotes the argument, or its parser's words about it, in several places.
fn without_credentials(mut error: Error, words: &[String]) -> Error {
    let hide = |text: &str| {
        words.iter().fold(text.to_owned(), |text, word| secret::hide_user_info(&text, word))
    };
    let text = error.render().to_string();
    if hide(&text) != text {
        error = Error::raw(error.kind(), hide(text.trim_start_matches("error: ")));
    }
    error
}
