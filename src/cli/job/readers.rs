//! A job's schemas, loaded and settled, and the tools that a command makes of them.

use std::sync::Arc;

use anyhow::{Context as _, bail, ensure};

use super::new_prefix::NewPrefixFlags;
use super::schemas::Schemas;
use super::task::{Parts, Task};
use crate::decode::{Consumer, Decoder};
use crate::detect::{Choices, Detector, PrefixChoice};
use crate::format::{Format, Plan, Schema, Style};
use crate::prefix::{Kind, Part, Placement};
use crate::records::{Clues, Form, Input};
use crate::rewrite::{Encoder, NewPrefix, NullMeans, Restorer};
use crate::schemas::Library;
use crate::system::Properties;

pub struct Readers {
    task: Task,
    parts: Parts,
    /// For the side that the schema flags describe.
    main: Detector,
    /// For keys beside values.
    keys: Detector,
    consumer: Option<Arc<Consumer>>,
    /// For [`Task::Identify`].
    library: Library,
    new_prefix: Option<NewPrefix>,
    /// Whether `--unwrap` stands before them.
    pub(super) is_unwrapped: bool,
    /// Whether a flag asks for that prefix, and not only a subject's version in `-s`.
    prefix_is_asked_for: bool,
}

impl Readers {
    pub(super) fn load(
        schemas: &Schemas<'_>,
        task: Task,
        parts: Parts,
        new_prefix: Option<(&NewPrefixFlags, Option<Kind>)>,
        properties: &Properties,
    ) -> anyhow::Result<Self> {
        let mut main = schemas.choices(task, parts.main(), properties)?;
        let consumer = schemas.consumer(&mut main)?.map(Arc::new);
        let prefix_is_asked_for = main.prefix.kind().is_some()
            || new_prefix.is_some_and(|(flags, _)| task != Task::Encode || flags.is_given());
        let new_prefix = new_prefix.map(|(flags, to)| flags.resolve(to, schemas, &mut main));
        let new_prefix = new_prefix.transpose()?.flatten();
        if task == Task::Encode && new_prefix.is_some() && main.prefix == PrefixChoice::None {
            bail!("--id conflicts with --prefix none; leave one of them out");
        }
        let keys = Detector::new(schemas.key_choices(task, parts, &main)?);
        let library = (task == Task::Identify).then(|| schemas.library(&main.catalog));
        let (main, library) = (Detector::new(main), library.transpose()?.unwrap_or_default());
        Ok(Self {
            task,
            parts,
            main,
            keys,
            consumer,
            library,
            new_prefix,
            prefix_is_asked_for,
            is_unwrapped: false,
        })
    }

    /// `None` where the input is JSON, which the schemas do not describe.
    pub(super) fn clues(&self) -> Option<Clues> {
        (self.task != Task::Encode).then(|| clues(&self.main))
    }

    /// Takes in the input's form, and fails where no record in it could be read.
    pub(super) fn expect(&mut self, form: Form) -> anyhow::Result<()> {
        if matches!(self.task, Task::Show | Task::Count) {
            self.main.expect(form)?;
        }
        if self.task == Task::Show || self.consumer.is_some() {
            self.main.require_schema(form)?;
        }
        Ok(())
    }

    /// The user named the schema, so a run that never uses it is a mistake.
    pub(super) fn watch_given_schema(&mut self) {
        self.main.watch_given_schema();
    }

    /// Learns from the input's first records how to settle ties. `prefix` settles none.
    pub(super) fn survey(&mut self, input: &mut Input) {
        if matches!(self.task, Task::Show | Task::Count) {
            self.main.survey(input);
        }
    }

    /// Fails where the job's records could not be read back from `form`.
    pub(super) fn check_output(&mut self, form: Form) -> anyhow::Result<()> {
        let choices = &self.main.choices;
        let format = choices.schema.as_ref().and_then(Schema::format).or(choices.format);
        ensure!(
            form != Form::Concat || format != Some(Format::Protobuf),
            "concatenated Protobuf messages cannot be split again; use --write delimited or len32"
        );
        self.new_prefix.take_if(|_| form == Form::Container && !self.prefix_is_asked_for);
        let Some(prefix) = self.new_prefix else { return Ok(()) };
        ensure!(
            form != Form::Container,
            "a container holds its schema, and its records have no prefix; leave out --id"
        );
        ensure!(
            prefix.placement == Placement::Prefix || form.keeps_metadata(),
            "the schema ID goes in a header, which the {form} form would lose; \
             use --write records, or --place prefix"
        );
        Ok(())
    }

    pub const fn new_prefix(&self) -> Option<NewPrefix> {
        self.new_prefix
    }

    /// The schema as a container's header holds it, if it is Avro's.
    pub fn container_schema(&self) -> Option<String> {
        self.main.choices.container_schema()
    }

    pub fn detector_and_library(self) -> (Detector, Library) {
        (self.main, self.library)
    }

    pub fn key_and_value(self) -> [Detector; 2] {
        [self.keys, self.main]
    }

    /// One for each side that the job reads, keys first.
    pub fn detectors(self) -> Vec<Detector> {
        let keys = (self.parts == Parts::Both).then_some(self.keys);
        keys.into_iter().chain([self.main]).collect()
    }

    /// Its `values` read the side that the schema flags describe.
    pub fn decoder(&self, style: Style) -> Decoder {
        let (values, keys) = (self.main.clone(), self.keys.clone());
        Decoder {
            values,
            keys,
            style,
            consumer: self.consumer.clone(),
            is_unwrapped: self.is_unwrapped,
        }
    }

    /// For both sides of a record as they are, whichever the job is about.
    pub(super) fn of_rows(&self, style: Style) -> Decoder {
        let decoder = self.decoder(style);
        if self.parts != Parts::Key {
            return decoder;
        }
        let values = Detector::new(Choices::new(Part::Value, self.main.choices.catalog.clone()));
        Decoder { values, keys: decoder.values, consumer: None, ..decoder }
    }

    pub fn restorer(&self, style: Style) -> Restorer {
        let (values, keys) = (self.main.choices.clone(), self.keys.clone());
        Restorer { values, keys, style, target: self.new_prefix }
    }

    pub fn encoder(&self, style: Style, null: Option<NullMeans>) -> anyhow::Result<Encoder<'_>> {
        let choices = &self.main.choices;
        let plan = match &choices.schema {
            None if choices.format == Some(Format::Json) => Plan::Json(None),
            schema => Plan::for_writing(
                schema.as_ref().context("encode needs a schema: pass -s, or -r with --id")?,
            )?,
        };
        Ok(Encoder::new((plan, choices), style, null, self.new_prefix))
    }
}

/// What tells where a record of the input ends.
pub(super) fn clues(detector: &Detector) -> Clues {
    let own = detector.clone();
    let is_sound = move |payload: &[u8]| own.reads(payload);
    Clues { measure: detector.measure(), is_sound: Some(Arc::new(is_sound)) }
}
