//! The command line: flags to calls, one file a command.

mod annotate;
#[cfg(feature = "kafka")]
mod copy;
mod decode;
mod diff;
mod encode;
mod flags;
mod generate;
mod help;
mod identify;
mod job;
mod migrate;
mod parse;
mod prefix;
mod profiles;
mod push;
mod redact;
mod registry;
mod scan;
#[cfg(feature = "kafka")]
mod skip;
#[cfg(feature = "kafka")]
mod topics;
mod watcher;

use std::process::ExitCode;

use anyhow::{Context as _, anyhow};
use clap::{ColorChoice, CommandFactory as _, FromArgMatches as _, Parser, Subcommand};

use self::flags::Outcome;
use self::job::Given;
use crate::render::message;
use crate::system::{diagnostics, interrupt, threads};
use crate::wire::Limit;

/// Explains Avro, Protobuf and Thrift payloads byte by byte, gates schema changes, rewrites
/// schema-ID prefixes, and moves schema registries and topics
#[derive(Parser)]
#[command(name = "wirelens", version, max_term_width = 100)]
#[command(after_help = "\
Examples:
  wirelens annotate -s person.avsc payload.bin
  wirelens decode -r http://localhost:8081 kafka://localhost:9092/orders
  wirelens diff git:main:order.proto order.proto

Exit codes: 0 fine, 1 a finding, 2 the job could not be done.")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// When to use colour; `auto` honours NO_COLOR
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "General"
    )]
    color: ColorChoice,

    /// Change a limit on input, such as record-size=1G
    #[arg(long, global = true, value_name = "NAME=N", value_parser = parse_limit, help_heading = "General")]
    #[arg(long_help = describe_limits())]
    limit: Vec<(Limit, u64)>,
}

#[derive(Subcommand)]
enum Command {
    Annotate(annotate::Args),
    Decode(decode::Args),
    Encode(encode::Args),
    Scan(scan::Args),
    Identify(identify::Args),
    Redact(redact::Args),
    Diff(diff::Args),
    Prefix(prefix::Args),
    Migrate(migrate::Args),
    #[cfg(feature = "kafka")]
    Copy(Box<copy::Args>),
    Registry(registry::Args),
    #[cfg(feature = "kafka")]
    Topics(topics::Args),
    #[cfg(feature = "kafka")]
    Skip(skip::Args),
    Profiles(profiles::Args),
    Completions(generate::Completions),
    Manual(generate::Manual),
    /// copy, topics and skip need the cargo feature kafka, which this build lacks
    #[cfg(not(feature = "kafka"))]
    #[command(name = "copy", aliases = ["topics", "skip"], hide = true, disable_help_flag = true)]
    NeedsKafka {
        #[arg(value_name = "ADDRESS", trailing_var_arg = true, allow_hyphen_values = true)]
        _words: Vec<String>,
    },
}

/// Runs the command line in this process's arguments, and returns its exit code: 0 for fine,
/// 1 for a finding, 2 if the job could not be done.
pub fn run() -> ExitCode {
    let mut command = help::with_brief_help(Cli::command());
    let matches = parse::matches(&mut command);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    diagnostics::print_with(message::print);
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    cli.limit.iter().for_each(|&(limit, max)| limit.set(max));
    match on_a_deep_stack(cli.command, Given::of(&command, &matches)) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Finding) => ExitCode::from(1),
        Err(error) => {
            diagnostics::error(format_args!("{error:#}"));
            ExitCode::from(if interrupt::requested() { interrupt::EXIT_CODE } else { 2 })
        }
    }
}

fn on_a_deep_stack(command: Command, given: Given) -> anyhow::Result<Outcome> {
    let work = move || match command {
        Command::Annotate(args) => annotate::run(args, &given),
        Command::Decode(args) => decode::run(args, &given),
        Command::Encode(args) => encode::run(args, &given),
        Command::Scan(args) => scan::run(args, &given),
        Command::Identify(args) => identify::run(args, &given),
        Command::Redact(args) => redact::run(args, &given),
        Command::Diff(args) => diff::run(args),
        Command::Prefix(args) => prefix::run(args, &given),
        Command::Migrate(args) => migrate::run(args, &given),
        #[cfg(feature = "kafka")]
        Command::Copy(args) => copy::run(&args, &given),
        Command::Registry(args) => registry::run(args, &given),
        #[cfg(feature = "kafka")]
        Command::Topics(args) => topics::run(&args),
        #[cfg(feature = "kafka")]
        Command::Skip(args) => skip::run(&args),
        Command::Profiles(args) => profiles::run(&args),
        Command::Completions(args) => generate::completions(args, Cli::command()),
        Command::Manual(args) => generate::manual(args, Cli::command()),
        #[cfg(not(feature = "kafka"))]
        Command::NeedsKafka { .. } => Err(crate::system::feature::MissingFeature::KAFKA.into()),
    };
    let thread = threads::builder().spawn(work);
    let thread = thread.context("cannot allocate the stack; lower --limit nesting")?;
    thread.join().map_err(|_| anyhow!("this is a bug in wirelens; please report it"))?
}

fn parse_limit(text: &str) -> anyhow::Result<(Limit, u64)> {
    let (name, amount) = text.split_once('=').unwrap_or((text, ""));
    let limit = Limit::ALL
        .into_iter()
        .find(|limit| limit.name() == name)
        .with_context(|| format!("the limits are: {}", Limit::ALL.map(Limit::name).join(", ")))?;
    let (digits, unit) = amount.split_at(amount.find(char::is_alphabetic).unwrap_or(amount.len()));
    let shift = ["", "K", "M", "G"].iter().position(|known| known.eq_ignore_ascii_case(unit));
    let max = digits.parse::<u64>().ok().zip(shift).and_then(|(n, s)| n.checked_mul(1 << (10 * s)));
    let max =
        max.filter(|&max| max > 0).context("expected a number above 0, such as 5000 or 1G")?;
    Ok((limit, max))
}

fn describe_limits() -> String {
    let row = |l: Limit| format!("\n  {:<15}{:>10}  {}", l.name(), l.max(), l.counts());
    let rows: String = Limit::ALL.into_iter().map(row).collect();
    format!("Change a limit on input, such as record-size=1G. The defaults:\n{rows}")
}
