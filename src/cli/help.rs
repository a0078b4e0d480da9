//! `-h` shows the flags that most people need, and `--help` has the rest.

use clap::{Arg, Command};

const RARE: &str = "allow-new base64 bytes codec color concurrency count expect-version \
    from-offset full journal json keep-bad key-type lenient limit no-policy null placeholder \
    property reader-include reader-type replica-identity select-version source-context \
    subject-format target-context target-property to-offset token-command topic topic-config \
    unchecked uncommitted until unwrap version-from";

/// Flags that are usual elsewhere, but come to this command only with the group that they are in.
fn rare_in(command: &str) -> &'static str {
    match command {
        "annotate" => "around-fault at-group follow from-group header key-schema last max since",
        "decode" => "at-group from-group key-schema report",
        "scan" => "follow header hex key-schema max offset",
        "identify" => "at-group follow from-group offset prefix",
        "encode" => {
            "at-group follow from-group group hex key-schema last offset partition read since \
             target-config"
        }
        "redact" => "at-group follow from-group group header key-schema last since target-config",
        "strip" | "add" | "rewrite" => "at-group from-group group key-schema last offset since",
        "copy" => "at-group from-group group header include key-schema schema type",
        _ => "",
    }
}

pub fn with_brief_help(command: Command) -> Command {
    let rare: Vec<_> = RARE.split(' ').chain(rare_in(command.get_name()).split(' ')).collect();
    let brief = |arg: Arg| match arg.get_long().is_some_and(|flag| rare.contains(&flag)) {
        true => arg.hide_short_help(true),
        false => arg,
    };
    command.mut_args(brief).mut_subcommands(with_brief_help)
}
