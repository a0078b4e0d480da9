//! The flags that say where records come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use strum::{EnumMessage as _, VariantArray as _};

use crate::cli::watcher::Stderr;
use crate::records::{
    Address, Clues, FileOptions, Form, GroupStart, Input, Origin, Selection, TopicAddress, Wrapper,
    parse_time,
};
use crate::system::Properties;
use crate::system::paths::{Access, Paths};

pub const TOPICS: &str = "Kafka topics";

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// A file, - for standard input (the default), kafka://HOST:PORT/TOPIC, @PROFILE/TOPIC or
    /// pulsar://HOST:PORT/TENANT/NAMESPACE/TOPIC
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// One payload, in hex
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["inputs", "base64"])]
    hex: Option<String>,

    /// One payload, in base64
    #[arg(long, value_name = "TEXT", conflicts_with = "inputs")]
    base64: Option<String>,

    /// Input format [default: raw; an Avro container is detected]
    #[arg(long, value_name = "FORM", value_parser = forms(|_| true), ignore_case = true)]
    read: Option<Form>,

    /// Remove these encodings from each value, outermost first
    #[arg(long, value_name = "LAYER", value_delimiter = ',', ignore_case = true)]
    pub unwrap: Vec<Wrapper>,

    /// Also read aborted and open transactions of a topic or a segment
    #[arg(long)]
    uncommitted: bool,

    #[command(flatten)]
    selection: SelectionFlags,
}

#[derive(Clone, clap::Args)]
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

    /// End each partition at this offset, inclusive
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

    #[command(flatten)]
    group: GroupFlags,

    /// Stop after reading N records in total
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    count: Option<u64>,

    /// Wait for new records, until Ctrl-C
    #[arg(long)]
    follow: bool,
}

#[derive(Clone, Debug, clap::Args)]
#[group(multiple = false)]
pub struct GroupFlags {
    /// Start at this consumer group's committed offsets; the group is not changed
    #[arg(long, value_name = "NAME")]
    from_group: Option<String>,

    /// Read only the record at each of this consumer group's committed offsets
    #[arg(long, value_name = "NAME", conflicts_with = "follow")]
    at_group: Option<String>,
}

impl GroupFlags {
    pub fn start(&self) -> Option<GroupStart> {
        let name = self.from_group.clone().or(self.at_group.clone())?;
        Some(GroupStart { name, takes_one: self.at_group.is_some() })
    }
}

/// An input that is not yet open.
pub enum Source {
    Files { origins: Vec<Origin>, form: Option<Form>, uncommitted: bool },
    Topic { address: TopicAddress, selection: Box<Selection> },
}

impl InputFlags {
    /// Files are in the `usual` form unless `--read` says otherwise.
    pub fn source(&self, usual: Option<Form>) -> anyhow::Result<Source> {
        let uncommitted = self.uncommitted;
        let Some(address) = self.inputs.iter().find_map(|it| topic(it)).transpose()? else {
            let (origins, form) = (self.origins(), self.read.or(usual));
            return Ok(Source::Files { origins, form, uncommitted });
        };
        ensure!(self.inputs.len() == 1, "a topic must be the only input; run once for each");
        let selection = Selection { uncommitted, ..self.selection.selection() };
        if let Some((from, to)) = selection.from_offset.zip(selection.to_offset) {
            ensure!(from <= to, "--from-offset {from} is greater than --to-offset {to}");
        }
        Ok(Source::Topic { address, selection: selection.into() })
    }

    fn origins(&self) -> Vec<Origin> {
        let inline = self.hex.clone().map(Origin::Hex).or(self.base64.clone().map(Origin::Base64));
        let origins: Vec<_> = self.inputs.iter().map(|name| origin(name)).chain(inline).collect();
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
            group: self.group.start(),
            follow,
            ..Selection::default()
        }
    }
}

impl Source {
    /// One input, for a command that reads records only on the side.
    pub fn sample(name: &Path, form: Option<Form>, count: Option<u64>) -> anyhow::Result<Self> {
        let Some(address) = topic(name).transpose()? else {
            ensure!(count.is_none(), "--count needs a topic as the input");
            return Ok(Self::Files { origins: vec![origin(name)], form, uncommitted: false });
        };
        let is_fit = form.is_none_or(|form| form == Form::Records);
        ensure!(is_fit, "--read is for files; leave it out for a topic");
        Ok(Self::Topic { address, selection: Selection { count, ..Selection::default() }.into() })
    }

    pub const fn is_topic(&self) -> bool {
        matches!(self, Self::Topic { .. })
    }

    pub fn is_glob(&self) -> bool {
        matches!(self, Self::Topic { address: TopicAddress::Kafka(it), .. } if it.only_topic().is_none())
    }

    pub const fn kafka(&self) -> Option<&Address> {
        match self {
            Self::Topic { address: TopicAddress::Kafka(address), .. } => Some(address),
            Self::Topic { .. } | Self::Files { .. } => None,
        }
    }

    pub const fn is_pulsar(&self) -> bool {
        matches!(self, Self::Topic { address: TopicAddress::Pulsar(_), .. })
    }

    pub const fn is_one_pulsar_message(&self) -> bool {
        matches!(self, Self::Topic { address: TopicAddress::Pulsar(it), .. } if it.message.is_some())
    }

    /// `None` where only the first bytes will tell a container from a raw payload.
    pub const fn form(&self) -> Option<Form> {
        match self {
            Self::Files { form, .. } => *form,
            Self::Topic { .. } => Some(Form::Records),
        }
    }

    /// Whether the first input's form is that of all.
    pub fn has_one_form(&self) -> bool {
        !matches!(self, Self::Files { origins, form: None, .. } if origins.len() > 1)
    }

    pub fn claim(&self, paths: &mut Paths) {
        let Self::Files { origins, .. } = self else { return };
        if origins.contains(&Origin::Stdin) {
            paths.stdin();
        }
        let files = origins.iter().filter_map(Origin::path);
        files.for_each(|path| paths.file(Access::Input, "an input", path));
    }

    pub fn open(
        self,
        properties: &Properties,
        clues: Option<Clues>,
        shows_progress: bool,
    ) -> anyhow::Result<Input> {
        let watcher = Stderr::new(shows_progress);
        Ok(match self {
            Self::Files { origins, form, uncommitted } => {
                let clues = clues.unwrap_or_default();
                Input::files(FileOptions { origins, form, clues, uncommitted })?
            }
            Self::Topic { address, selection } => {
                Input::topic(&address, &selection, properties, Arc::new(watcher))?
            }
        })
    }
}

fn origin(name: &Path) -> Origin {
    if name == "-" { Origin::Stdin } else { Origin::File(name.to_owned()) }
}

fn topic(name: &Path) -> Option<anyhow::Result<TopicAddress>> {
    TopicAddress::parse(name.to_str()?).map(|parsed| Ok(parsed?))
}

/// A topic to write to.
pub fn address(name: &Path) -> Option<anyhow::Result<Address>> {
    topic(name).map(|topic| match topic? {
        TopicAddress::Kafka(address) if address.only_topic().is_some() => Ok(address),
        TopicAddress::Kafka(_) => bail!("the output cannot be a glob; name one topic"),
        TopicAddress::Pulsar(_) => {
            bail!("wirelens cannot write to Pulsar topics; write to a file or to Kafka")
        }
    })
}

/// Takes every form, so that a read-only one gets its own message, but lists only those `shown`.
pub fn forms(shown: fn(Form) -> bool) -> impl TypedValueParser<Value = Form> {
    let value = |&form: &Form| {
        let help = form.get_documentation().unwrap_or_default();
        PossibleValue::new(<&str>::from(form)).help(help).hide(!shown(form))
    };
    PossibleValuesParser::new(Form::VARIANTS.iter().map(value)).try_map(|name| name.parse::<Form>())
}
