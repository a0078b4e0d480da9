//! The flags that say where records come from and where they go.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use indicatif::ProgressBar;

use crate::records::{
    Address, Codec, FileOptions, Form, Input, Measure, Origin, Output, OutputOptions, Rejects,
    Selection, Topic, Watcher, parse_time,
};
use crate::render::progress;
use crate::system::{Properties, WholeFile, diagnostics};

const TOPICS: &str = "Kafka topics";

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// A file, - for standard input (the default), or kafka://HOST:PORT/TOPIC
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// One payload, in hex
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["inputs", "base64"])]
    hex: Option<String>,

    /// One payload, in base64
    #[arg(long, value_name = "TEXT", conflicts_with = "inputs")]
    base64: Option<String>,

    /// How records lie in the input [default: raw, or container by its magic]
    #[arg(long, value_name = "FORM", value_parser = forms(|_| true), ignore_case = true)]
    read: Option<Form>,

    /// From a topic or a segment, also read transactions that aborted or are still open
    #[arg(long)]
    uncommitted: bool,

    #[command(flatten)]
    selection: SelectionFlags,
}

#[derive(Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = TOPICS)]
struct SelectionFlags {
    /// Read only these partitions
    #[arg(long, value_name = "N", value_delimiter = ',')]
    partition: Vec<i32>,

    /// Read only the record at this offset
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    #[arg(conflicts_with_all = ["from_offset", "to_offset", "since", "until", "last"])]
    offset: Option<i64>,

    /// Start each partition at this offset
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    from_offset: Option<i64>,

    /// End each partition with this offset
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    to_offset: Option<i64>,

    /// Start at this time: 2024-01-02T03:04:05Z, a UTC date, milliseconds, or an age such as 15m
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<i64>,

    /// End before this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<i64>,

    /// Start this many offsets before the end of each partition
    #[arg(long, value_name = "N", value_parser = value_parser!(i64).range(0..))]
    last: Option<i64>,

    /// Stop after this many records in all
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    count: Option<u64>,

    /// Wait for new records, until Ctrl-C
    #[arg(long)]
    follow: bool,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// A file, which appears whole or not at all, or kafka://HOST:PORT/TOPIC
    #[arg(short, long, value_name = "OUTPUT")]
    output: Option<PathBuf>,

    /// How to lay out the records
    #[arg(long, value_name = "FORM", value_parser = forms(Form::is_writable), ignore_case = true)]
    write: Option<Form>,

    /// How to compress a container's blocks [default: null]
    #[arg(long, value_name = "CODEC", ignore_case = true)]
    codec: Option<Codec>,

    /// Copy topic to topic in this consumer group, to resume later or to share the work
    #[arg(long, value_name = "NAME", help_heading = TOPICS)]
    group: Option<String>,

    /// A file of client properties for the topic of -o
    #[arg(long, value_name = "FILE", help_heading = TOPICS)]
    target_config: Option<PathBuf>,

    /// One client property for the topic of -o
    #[arg(long, value_name = "KEY=VALUE", help_heading = TOPICS)]
    target_property: Vec<String>,
}

impl InputFlags {
    /// One input, for a command that reads records only on the side.
    pub fn of(input: PathBuf, read: Option<Form>, count: Option<u64>) -> Self {
        let selection = SelectionFlags { count, ..SelectionFlags::default() };
        Self { inputs: vec![input], hex: None, base64: None, read, uncommitted: false, selection }
    }

    /// For a command whose files are in `form` unless `--read` says otherwise.
    pub fn or_form(self, form: Form) -> Self {
        Self { read: self.read.or((!self.is_topic()).then_some(form)), ..self }
    }

    pub fn has_file(&self, path: &Path) -> bool {
        self.inputs.iter().any(|input| WholeFile::is_same(input, path))
    }

    fn is_topic(&self) -> bool {
        self.inputs.iter().any(|input| address(input).is_some())
    }

    pub fn open(&self, properties: &Properties, measure: Option<Measure>) -> anyhow::Result<Input> {
        self.open_as(properties, measure, None, Stderr::default())
    }

    /// For a command that prints nothing until it has read everything.
    pub fn open_with_progress(
        &self,
        properties: &Properties,
        measure: Option<Measure>,
    ) -> anyhow::Result<Input> {
        self.open_as(properties, measure, None, Stderr::with_progress())
    }

    /// For a command that writes records, since `--group` ties its input to its output.
    pub fn open_for_copy(
        &self,
        properties: &Properties,
        measure: Option<Measure>,
        output: &OutputFlags,
    ) -> anyhow::Result<Input> {
        if output.group.is_some() {
            ensure!(self.is_topic() && output.address()?.is_some(), GROUP_NEEDS_TOPICS);
            let follow = self.selection.follow;
            ensure!(
                self.selection == SelectionFlags { follow, ..SelectionFlags::default() },
                "a group decides by itself which records to read, so --group takes only --follow"
            );
        }
        match output.output {
            Some(_) => {
                self.open_as(properties, measure, output.group.clone(), Stderr::with_progress())
            }
            None => self.open(properties, measure),
        }
    }

    fn open_as(
        &self,
        properties: &Properties,
        measure: Option<Measure>,
        group: Option<String>,
        watcher: Stderr,
    ) -> anyhow::Result<Input> {
        let (form, uncommitted) = (self.read, self.uncommitted);
        let Some(address) = self.inputs.iter().find_map(|input| address(input)).transpose()? else {
            ensure!(
                self.selection == SelectionFlags::default(),
                "--partition, --offset and the other flags under \"{TOPICS}\" need a kafka:// input"
            );
            let options = FileOptions { origins: self.origins(), form, measure, uncommitted };
            return Ok(Input::files(options, &watcher)?);
        };
        ensure!(self.inputs.len() == 1, "a topic must be the only input; run once for each");
        ensure!(
            matches!(form, None | Some(Form::Records)),
            "--read is for files; leave it out for a topic"
        );
        let selection = Selection { uncommitted, group, ..self.selection.selection() };
        if let Some((from, to)) = selection.from_offset.zip(selection.to_offset) {
            ensure!(from <= to, "--from-offset {from} lies behind --to-offset {to}");
        }
        Ok(Input::topic(&address, &selection, properties, Arc::new(watcher))?)
    }

    fn origins(&self) -> Vec<Origin> {
        let named = self.inputs.iter().map(|path| match path.to_str() {
            Some("-") => Origin::Stdin,
            _ => Origin::File(path.clone()),
        });
        let inline = self.hex.clone().map(Origin::Hex).or(self.base64.clone().map(Origin::Base64));
        let origins: Vec<_> = named.chain(inline).collect();
        if origins.is_empty() { vec![Origin::Stdin] } else { origins }
    }
}

impl SelectionFlags {
    fn selection(&self) -> Selection {
        let Self { offset, since, until, last, count, follow, .. } = *self;
        let (from_offset, to_offset) = (offset.or(self.from_offset), offset.or(self.to_offset));
        let partitions = self.partition.clone();
        Selection {
            partitions,
            from_offset,
            to_offset,
            since,
            until,
            last,
            count,
            follow,
            ..Selection::default()
        }
    }
}

const GROUP_NEEDS_TOPICS: &str =
    "--group is for a copy from one kafka:// topic to another, named with -o";

impl OutputFlags {
    /// `schema` is the Avro JSON for a container's header.
    pub fn create(
        &self,
        default: Form,
        properties: &Properties,
        schema: Option<String>,
    ) -> anyhow::Result<Output> {
        self.create_behind(None, default, properties, schema)
    }

    /// The output for the records of `input`, whose form it follows and whose topic it may not be.
    pub fn create_for_copy(
        &self,
        input: &Input,
        properties: &Properties,
        schema: Option<String>,
    ) -> anyhow::Result<Output> {
        self.create_behind(input.source_topic(), input.form().default_output(), properties, schema)
    }

    /// The file for what a copy from `input` drops.
    pub fn create_rejects(&self, path: &Path, input: &Input) -> anyhow::Result<Rejects> {
        let is_output =
            self.output.as_deref().is_some_and(|output| WholeFile::is_same(output, path));
        ensure!(!is_output && path != "-", "--rejects and -o need a file each");
        Ok(Rejects::create(path, input.form(), self.is_resumable())?)
    }

    pub const fn is_resumable(&self) -> bool {
        self.group.is_some()
    }

    fn create_behind(
        &self,
        source: Option<&Topic>,
        default: Form,
        properties: &Properties,
        schema: Option<String>,
    ) -> anyhow::Result<Output> {
        ensure!(self.group.is_none() || source.is_some(), GROUP_NEEDS_TOPICS);
        let (address, form) = (self.address()?, self.write.unwrap_or(default));
        let is_container = form == Form::Container && address.is_none();
        ensure!(self.codec.is_none() || is_container, "--codec needs --write container");
        let has_own_properties = self.target_config.is_some() || !self.target_property.is_empty();
        let Some(address) = address else {
            ensure!(!has_own_properties, "--target-config and --target-property need -o kafka://…");
            let (path, codec) = (self.output.clone(), self.codec.unwrap_or_default());
            return Ok(Output::create(OutputOptions { path, form, schema, codec })?);
        };
        if self.write.is_some_and(|form| form != Form::Records) {
            bail!("--write is for files; leave it out for a topic");
        }
        // One cluster's password is never offered to another.
        let is_elsewhere = source.is_some_and(|source| source.address.brokers != address.brokers);
        let own = Properties::load(self.target_config.as_deref(), &self.target_property)?;
        let properties = if has_own_properties || is_elsewhere { &own } else { properties };
        Ok(Output::topic(&address, source, properties, Arc::new(Stderr::default()))?)
    }

    fn address(&self) -> anyhow::Result<Option<Address>> {
        self.output.as_deref().and_then(address).transpose()
    }
}

pub fn address(name: &Path) -> Option<anyhow::Result<Address>> {
    Address::parse(name.to_str()?).map(|parsed| Ok(parsed?))
}

/// Warnings, and a topic's progress: a bar on a terminal, and in a log a line now and then.
#[derive(Default)]
struct Stderr {
    shows_progress: bool,
    bar: std::sync::OnceLock<ProgressBar>,
    lines: AtomicU64,
}

impl Stderr {
    const SECONDS_A_LINE: u64 = 30;

    fn with_progress() -> Self {
        Self { shows_progress: true, ..Self::default() }
    }
}

impl Watcher for Stderr {
    fn warn(&self, text: &str) {
        diagnostics::warning(text);
    }

    fn progress(&self, read: u64, total: Option<u64>) {
        if !self.shows_progress {
            return;
        }
        let bar = self.bar.get_or_init(|| progress::bar("records", total));
        total.into_iter().for_each(|total| bar.set_length(total));
        bar.set_position(read);
        let due = bar.elapsed().as_secs() / Self::SECONDS_A_LINE;
        if bar.is_hidden() && self.lines.swap(due, Relaxed) < due {
            let of = total.map(|total| format!(" of about {total}")).unwrap_or_default();
            diagnostics::note(format_args!("read {read}{of} records"));
        }
    }

    fn end(&self) {
        self.bar.get().into_iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// Takes every form, so that a read-only one gets its own message, but lists only those `shown`.
pub fn forms(shown: fn(Form) -> bool) -> impl TypedValueParser<Value = Form> {
    let value =
        |form: Form| PossibleValue::new(form.name()).help(form.summary()).hide(!shown(form));
    let named =
        |name: &str| Form::ALL.into_iter().find(|form| form.name().eq_ignore_ascii_case(name));
    PossibleValuesParser::new(Form::ALL.map(value))
        .try_map(move |name| named(&name).ok_or("no such form"))
}
