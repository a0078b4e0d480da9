//! The checks of a job, in their order.

use std::path::Path;

use anyhow::{Context as _, ensure};

use super::given::Given;
use super::input::{InputFlags, Source};
use super::needs::Run;
use super::new_prefix::NewPrefixFlags;
use super::output::{Destination, OutputFlags, Writes, claim_rejects};
use super::readers::Readers;
use super::schemas::{ConsumerFlags, KeyFlags, SchemaFlags, Schemas};
use super::task::{Parts, Task};
use crate::cli::flags::ClientFlags;
use crate::decode::{Criterion, Selector};
use crate::format::Style;
use crate::prefix::Kind;
use crate::records::{ByteOutput, Form, Input, Intake, Keeping, Output, OutputOptions, Rejects};
use crate::rewrite::GuardedOutput;
use crate::system::Properties;
use crate::system::paths::{Access, Paths};

/// The flags that every command with a job has.
#[derive(clap::Args)]
pub struct JobFlags {
    #[command(flatten)]
    input: InputFlags,

    #[command(flatten)]
    schemas: SchemaFlags,

    #[command(flatten)]
    client: ClientFlags,
}

#[cfg(feature = "kafka")]
impl JobFlags {
    pub const fn unwraps(&self) -> bool {
        !self.input.unwrap.is_empty()
    }
}

/// What a command wants beyond its [`JobFlags`].
#[derive(Default)]
pub struct Request<'a> {
    pub task: Task,
    pub parts: Parts,
    pub keys: KeyFlags,
    pub consumer: ConsumerFlags,
    /// Which JSON values are shown as, and selected by.
    pub style: Style,
    pub criteria: Vec<Criterion>,
    pub max: Option<u64>,
    /// With the kind that `--to` names.
    pub new_prefix: Option<(&'a NewPrefixFlags, Option<Kind>)>,
    pub writes: Writes<'a>,
    pub rejects: Option<&'a Path>,
}

pub struct Job<'a> {
    pub input: Input,
    pub readers: Readers,
    pub selector: Selector,
    pub outputs: Outputs<'a>,
}

/// What a job may write. Nothing is created until it is asked for.
pub struct Outputs<'a> {
    destination: Destination,
    /// With the form to write, if the output is records.
    records: Option<(&'a OutputFlags, Form)>,
    rejects: Option<&'a Path>,
    properties: Properties,
}

impl<'a> Request<'a> {
    pub fn check(self, flags: &JobFlags, given: &Given) -> anyhow::Result<Job<'a>> {
        let Self { task, parts, writes, rejects, .. } = self;
        let usual_form = (task == Task::Encode).then_some(Form::Json);
        let source = flags.input.source(usual_form)?;
        let destination = writes.destination()?;
        // New IDs, and the schemas to write with, are the output's.
        let written = destination.kafka().filter(|_| self.new_prefix.is_some());
        let topic = written.or(source.kafka().filter(|_| task != Task::Encode));
        let properties = flags.client.load()?.at(topic.map_or("", |topic| &topic.brokers))?;
        let (mut values, keys) = flags.schemas.over(&self.keys, topic, parts, &properties)?;
        values.written_topic = written.and_then(|it| it.only_topic()).map(str::to_owned);
        let schemas = Schemas { values: &values, keys: &keys, consumer: &self.consumer };

        ensure!(
            !source.is_glob() || !destination.is_topic(),
            "several topics cannot go into one; `wirelens copy` takes a glob"
        );

        let registries = schemas.registries(&properties);
        let mut run = Run {
            given,
            task,
            parts,
            adds_prefix: self.new_prefix.is_some(),
            reads_topic: source.is_topic(),
            reads_pulsar: source.is_pulsar(),
            reads_one_pulsar_message: source.is_one_pulsar_message(),
            writes_topic: destination.is_topic(),
            reads: source.form().unwrap_or(Form::Raw),
            writes: self.form_written(source.form(), &destination),
            reads_containers: source.form() == Some(Form::Container),
            has_registry: !registries.is_empty(),
            has_registry_server: registries.iter().any(|address| !Path::new(address).is_dir()),
            has_schema_file: schemas.has_file(),
            has_subject: schemas.has_subject(),
        };
        run.refuse_idle_flags()?;
        let mut readers = Readers::load(&schemas, task, parts, self.new_prefix, &properties)?;
        self.check_paths(&run, &source, &destination)?;

        // A run that prints as it goes needs no other sign of life.
        let is_silent = task == Task::Count
            || (task == Task::Convert && !matches!(destination, Destination::Stdout));
        let has_one_form = source.has_one_form();
        let mut input = source.open(&properties, readers.clues(), is_silent)?;
        input.unwrap_values(&flags.input.unwrap);
        readers.is_unwrapped = !flags.input.unwrap.is_empty();
        // Without --read, only now is a container told from a raw payload.
        run.reads_containers = has_one_form && input.form() == Form::Container;
        run.writes = self.form_written(Some(input.form()), &destination);
        run.refuse_idle_flags()?;
        readers.expect(input.form())?;
        run.writes.map_or(Ok(()), |form| readers.check_output(form))?;
        readers.survey(&mut input);
        if given.has("schema") {
            readers.watch_given_schema();
        }

        let selector = Selector::new(readers.of_rows(self.style), self.criteria, self.max);
        let records = writes.flags().zip(run.writes);
        Ok(Job {
            input,
            readers,
            selector,
            outputs: Outputs { destination, records, rejects, properties },
        })
    }

    /// `None` if no records are written, or if their form follows an input's that is not known.
    fn form_written(&self, read: Option<Form>, destination: &Destination) -> Option<Form> {
        let follow = |read: Form| match (self.task, read) == (Task::Encode, Form::Json) {
            true if self.parts == Parts::Both => Form::Records,
            true => Form::Raw,
            false => read.default_output(),
        };
        self.writes.flags()?.form(destination).or(read.map(follow))
    }

    fn check_paths(
        &self,
        run: &Run<'_>,
        source: &Source,
        destination: &Destination,
    ) -> anyhow::Result<()> {
        let keeps_all = !run.reads.keeps_metadata() || run.writes.is_some_and(Form::keeps_metadata);
        let keeps_data = matches!(self.task, Task::Convert | Task::Encode);
        let may_be_input = keeps_data && run.reads.is_writable() && keeps_all;
        let mut paths = Paths::default();
        source.claim(&mut paths);
        destination.claim(if may_be_input { Access::Rewrite } else { Access::Write }, &mut paths);
        self.rejects.map_or(Ok(()), |path| claim_rejects(path, &mut paths))?;
        Ok(paths.check()?)
    }
}

impl Outputs<'_> {
    pub fn keeps_keys(&self) -> bool {
        self.records.is_some_and(|(_, form)| form.keeps_metadata())
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.destination, Destination::Stdout)
    }

    /// The topic that is written, with its properties.
    #[cfg(feature = "kafka")]
    pub fn topic(&self) -> Option<(&crate::records::Address, &Properties)> {
        let Destination::Topic(address, own) = &self.destination else { return None };
        Some((address, own.as_ref().unwrap_or(&self.properties)))
    }

    pub fn text(&self) -> anyhow::Result<ByteOutput> {
        Ok(ByteOutput::create(self.destination.path())?)
    }

    /// What the output takes, if it is a topic.
    pub fn intake(&self) -> anyhow::Result<Option<Intake>> {
        let may_restamp = self.records.is_some_and(|(flags, _)| flags.may_restamp());
        self.destination.intake(&self.properties, may_restamp)
    }

    /// Like [`Self::records`] for a file, in a run that writes nothing.
    pub fn discarding(&self, schema: Option<String>) -> anyhow::Result<GuardedOutput> {
        let (flags, form) = self.records.context("this command writes no records")?;
        let options = OutputOptions { path: None, form, schema, codec: flags.codec() };
        Ok(GuardedOutput::new(Output::discarding(options)?))
    }

    /// `schema` is the Avro JSON for a container's header.
    pub fn records(&self, input: &Input, schema: Option<String>) -> anyhow::Result<GuardedOutput> {
        let (flags, form) = self.records.context("this command writes no records")?;
        let path = self.destination.path().map(Path::to_owned);
        let options = OutputOptions { path, form, schema, codec: flags.codec() };
        let output = self.destination.open(options, input, &self.properties, flags.may_restamp());
        Ok(GuardedOutput::new(output?))
    }

    /// The file for what a copy from `input` to `output` drops.
    pub fn rejects(
        &self,
        input: &Input,
        output: &GuardedOutput,
    ) -> anyhow::Result<Option<Rejects>> {
        let keeping = if output.output.is_draft() { Keeping::Whole } else { Keeping::AsItGoes };
        Ok(self.rejects.map(|path| Rejects::create(path, input.form(), keeping)).transpose()?)
    }
}
