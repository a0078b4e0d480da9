//! The flags that say where a job's output goes.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::input::{TOPICS, address, forms};
use crate::records::{Address, Codec, Form, Input, Intake, Output, OutputOptions};
use crate::rewrite::Loss;
use crate::system::paths::{Access, Paths};
use crate::system::{Location, Properties};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Write to a file (replaced atomically), kafka://HOST:PORT/TOPIC or @PROFILE/TOPIC
    #[arg(short, long, value_name = "OUTPUT")]
    output: Option<PathBuf>,

    /// Output format
    #[arg(long, value_name = "FORM", value_parser = forms(Form::is_writable), ignore_case = true)]
    write: Option<Form>,

    /// How to compress a container's blocks [default: null]
    #[arg(long, value_name = "CODEC", ignore_case = true)]
    codec: Option<Codec>,

    /// From topic to topic: the consumer group on the target that stores the progress
    #[arg(long, value_name = "NAME", help_heading = TOPICS)]
    group: Option<String>,

    /// Accept losing these on the way to the topic of -o
    #[arg(long, value_name = "WHAT", value_delimiter = ',', help_heading = TOPICS)]
    allow_loss: Vec<Loss>,

    /// A file of client properties for the topic of -o
    #[arg(long, value_name = "FILE", help_heading = TOPICS)]
    target_config: Option<PathBuf>,

    /// One client property for the topic of -o
    #[arg(long, value_name = "KEY=VALUE", help_heading = TOPICS)]
    target_property: Vec<String>,
}

/// What a command writes.
#[derive(Clone, Copy, Default)]
pub enum Writes<'a> {
    /// To standard output.
    #[default]
    Report,
    /// To this file, or to standard output.
    Json(Option<&'a Path>),
    Records(&'a OutputFlags),
}

/// An output that is not yet open.
pub enum Destination {
    Stdout,
    File(PathBuf),
    /// With the properties that were given for it alone, if any were.
    Topic(Address, Option<Properties>),
}

impl<'a> Writes<'a> {
    pub(super) const fn flags(self) -> Option<&'a OutputFlags> {
        match self {
            Self::Records(flags) => Some(flags),
            Self::Report | Self::Json(_) => None,
        }
    }

    pub(super) fn destination(self) -> anyhow::Result<Destination> {
        let name = match self {
            Self::Report => None,
            Self::Json(name) => name,
            Self::Records(flags) => flags.output.as_deref(),
        };
        let is_stdout =
            |name| name == "-" || Location::of(name).is_ok_and(|it| it == Location::STDOUT);
        let Some(name) = name.filter(|&name| !is_stdout(name)) else {
            return Ok(Destination::Stdout);
        };
        match (address(name).transpose()?, self.flags()) {
            (None, _) => Ok(Destination::File(name.to_owned())),
            (Some(address), Some(flags)) => Ok(Destination::Topic(address, flags.properties()?)),
            (Some(_), None) => bail!(
                "decode writes to a file; for a topic, pipe it to `wirelens encode -f json -o kafka://…`"
            ),
        }
    }
}

impl OutputFlags {
    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    pub fn losses(&self) -> &[Loss] {
        &self.allow_loss
    }

    pub(super) fn may_restamp(&self) -> bool {
        self.allow_loss.contains(&Loss::Timestamps)
    }

    /// Whether the flags say how records are to be written: in a form, or to a topic.
    pub fn has_form(&self) -> bool {
        self.write.is_some() || self.output.as_deref().and_then(address).is_some()
    }

    /// The form that is written, if the flags tell.
    pub(super) const fn form(&self, destination: &Destination) -> Option<Form> {
        if destination.is_topic() { Some(Form::Records) } else { self.write }
    }

    pub(super) fn codec(&self) -> Codec {
        self.codec.unwrap_or_default()
    }

    fn properties(&self) -> anyhow::Result<Option<Properties>> {
        let has_own = self.target_config.is_some() || !self.target_property.is_empty();
        let load = || Properties::of_one_side(self.target_config.as_deref(), &self.target_property);
        Ok(has_own.then(load).transpose()?)
    }
}

impl Destination {
    pub const fn is_topic(&self) -> bool {
        matches!(self, Self::Topic(..))
    }

    pub const fn kafka(&self) -> Option<&Address> {
        match self {
            Self::Topic(address, _) => Some(address),
            Self::Stdout | Self::File(_) => None,
        }
    }

    pub fn intake(&self, shared: &Properties, may_restamp: bool) -> anyhow::Result<Option<Intake>> {
        let Self::Topic(address, own) = self else { return Ok(None) };
        Ok(Some(Intake::of(address, own.as_ref().unwrap_or(shared), may_restamp)?))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stdout | Self::Topic(..) => None,
        }
    }

    pub fn claim(&self, access: Access, paths: &mut Paths) {
        match self {
            Self::Stdout => paths.stdout(),
            Self::File(path) => paths.file(access, "-o", path),
            Self::Topic(..) => {}
        }
    }

    /// The output for the records of `input`, whose topic it may not be. `options` are a file's.
    pub fn open(
        &self,
        options: OutputOptions,
        input: &Input,
        shared: &Properties,
        may_restamp: bool,
    ) -> anyhow::Result<Output> {
        let Self::Topic(address, own) = self else { return Ok(Output::create(options)?) };
        let source = input.source_topic();
        let properties = own.as_ref().unwrap_or(shared);
        Ok(Output::topic(address, source, properties, may_restamp)?)
    }
}

/// The file of `--rejects` takes no topic's name and no `-`, as `-o` does.
pub fn claim_rejects(path: &Path, paths: &mut Paths) -> anyhow::Result<()> {
    ensure!(path != "-" && address(path).is_none(), "--rejects takes the name of a file");
    paths.file(Access::Write, "--rejects", path);
    Ok(())
}
