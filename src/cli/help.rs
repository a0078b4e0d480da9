//! `-h` shows the flags that most people need, and `--help` has the rest.

use clap::{Arg, Command};

const RARE: &str = "allow-new bytes codec color concurrency count expect-version from-offset full \
    journal key-type lenient limit no-policy null placeholder property \
    reader-include reader-type replica-identity select-version source-context subject-format \
    target-context target-property to-offset token-command topic topic-config unchecked \
    uncommitted until unwrap version-from";

fn is_rare(arg: &Arg) -> bool {
    arg.get_long().is_some_and(|flag| RARE.split(' ').any(|rare| rare == flag))
}

pub fn with_brief_help(command: Command) -> Command {
    let brief = |arg: Arg| if is_rare(&arg) { arg.hide_short_help(true) } else { arg };
    command.mut_args(brief).mut_subcommands(with_brief_help)
}
