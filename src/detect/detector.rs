//! Judges the keys or the values of a run. It has no state that reading changes, so a record's
//! verdict does not depend on its batch or on the core that takes it.

use std::borrow::Cow;
use std::sync::Arc;

use super::bad_record::BadRecord;
use super::choices::{Choices, PrefixChoice};
use super::contest::{Attempt, check};
use super::diagnosis::{Case, diagnose, wrapped};
use super::error::RunError;
use super::given_schema::GivenSchema;
use super::hint::Hint;
use super::query::{Query, Setting};
use super::reading::Reading;
use super::verdict::{Doubt, Verdict};
use crate::format::{Format, Plan, Schema, Style};
use crate::prefix::{Part, Placement};
use crate::records::{Batch, Form, Input, Meta, Record};
use crate::system::diagnostics::warn_once;
use crate::wire::{Fault, JsonSink, Trail, on_trial};

/// How many records are searched for one that reads only one way.
const LOOK_AHEAD: usize = 64;

#[derive(Clone)]
pub struct Detector {
    pub choices: Choices,
    setting: Setting,
    /// The topic that `setting` is of.
    topic: Option<Arc<str>>,
    /// Shared by all clones, if the user gave `-s`.
    given: Option<Arc<GivenSchema>>,
}

impl Detector {
    pub fn new(choices: Choices) -> Self {
        Self { choices, setting: Setting::default(), topic: None, given: None }
    }

    /// From now on, notes whether any record is read with the schema of `-s`.
    pub fn watch_given_schema(&mut self) {
        self.given = Some(Arc::default());
    }

    /// At the end of a run: fails if `-s` did nothing, though the user takes it for the schema.
    pub fn check_given_schema(&self) -> Result<(), RunError> {
        self.given.as_deref().map_or(Ok(()), GivenSchema::check)
    }

    /// Reads ahead to the first record that reads only one way, which settles the ties of others.
    /// That is nearly always the first, so a live input is not kept waiting.
    pub fn survey(&mut self, input: &mut Input) {
        self.setting.is_file = input.form() == Form::Raw;
        // These have no prefixes, and `annotate` reads their framing in place of batches.
        if matches!(input.form(), Form::Container | Form::Pulsar) {
            return;
        }
        let (mut left, mut setting) = (LOOK_AHEAD, None);
        input.look_ahead(|batch| {
            let mut records = batch.iter().take(left).flatten();
            setting = records.find_map(|it| Some((self.setting_of(&it)?, it.meta.topic.clone())));
            left = left.saturating_sub(batch.iter().len());
            setting.is_none() && left > 0
        });
        (self.setting, self.topic) = setting.unwrap_or((self.setting, None));
    }

    /// `None` if the record is empty, or reads in several ways.
    fn setting_of(&self, record: &Record<'_>) -> Option<Setting> {
        let payload = self.payload(record).filter(|payload| !payload.is_empty())?;
        // An error will be met again, and reported, when the record is read.
        let Ok(verdict) = self.query(record.meta, payload).judge(check) else {
            return Some(self.setting);
        };
        let (reading, is_sound) = (&verdict.reading, verdict.fault.is_none());
        let is_tied = matches!(verdict.doubt(), Some(Doubt::BareOrPrefixed(_)))
            || (is_sound && !reading.alternatives().is_empty())
            || reading.reads_in_every_encoding();
        let is_sure = reading.entry.is_some() || verdict.doubt_of_prefix().is_none();
        (!is_tied).then(|| Setting {
            usual_id: reading.prefix.filter(|_| is_sure).map(|prefix| prefix.layout.placement()),
            usual_format: reading.inferred_format().filter(|_| is_sound),
            ..self.setting
        })
    }

    /// The detector for a batch's records: this one, unless they bring their schema.
    pub fn prepare(&self, batch: &Batch) -> Cow<'_, Self> {
        let Some(schema) = batch.container_schema() else { return Cow::Borrowed(self) };
        let (mut detector, schema) = (self.clone(), Schema::from(schema.clone()));
        if let Some(given) = detector.given.take() {
            given.note_rival(&self.choices, &schema, "the one in a container's header");
        }
        detector.choices.schema = Some(schema);
        detector.choices.prefix = PrefixChoice::None;
        Cow::Owned(detector)
    }

    /// Takes in what the input's form says of its records.
    pub fn expect(&mut self, form: Form) -> Result<(), RunError> {
        if self.choices.part == Part::Key && !form.keeps_metadata() {
            let why = format!(
                "--part asks for keys, and the {form} form has none; use the records form or a topic"
            );
            return Err(RunError::Usage(why));
        }
        if form == Form::Json {
            self.choices.format.get_or_insert(Format::Json);
        }
        Ok(())
    }

    /// Fails at once where no record of an input in `form` could be read.
    pub fn require_schema(&self, form: Form) -> Result<(), RunError> {
        let Choices { format, schema, catalog, .. } = &self.choices;
        if *format == Some(Format::Avro)
            && schema.is_none()
            && catalog.is_empty()
            && form != Form::Container
        {
            let why = "a schema is needed to read Avro: pass the writer's schema with -s, or its \
                       registry with -r";
            return Err(RunError::Usage(why.to_owned()));
        }
        Ok(())
    }

    /// This detector's part of the record.
    #[inline]
    pub fn payload<'a>(&self, record: &Record<'a>) -> Option<&'a [u8]> {
        match self.choices.part {
            Part::Key => record.key,
            Part::Value => record.value,
        }
    }

    #[inline]
    pub fn query<'a>(&'a self, meta: &'a Meta, payload: &'a [u8]) -> Query<'a> {
        let Self { choices, setting, topic, .. } = self;
        // That one topic has IDs does not make another's values bad for having none.
        let is_apart =
            meta.topic != *topic && choices.schema.is_none() && !choices.catalog.is_empty();
        let setting = if is_apart { Setting::default() } else { *setting };
        let (prefix, format) = (choices.prefix, choices.format);
        Query { choices, setting, prefix, format, map: None, meta, payload }
    }

    /// The verdict on `payload`, with a warning for each flag that it goes against.
    #[inline(always)]
    pub fn judge<'a>(
        &'a self,
        meta: &'a Meta,
        payload: &'a [u8],
        attempt: impl Attempt<'a>,
    ) -> Result<Verdict<'a>, RunError> {
        let mut verdict = Verdict::open(payload);
        self.reach(meta, &mut verdict, attempt).map(|()| verdict)
    }

    /// The same for a verdict that is open, and is too large to move for every record.
    #[inline(always)]
    pub fn reach<'a>(
        &'a self,
        meta: &'a Meta,
        verdict: &mut Verdict<'a>,
        attempt: impl Attempt<'a>,
    ) -> Result<(), RunError> {
        self.query(meta, verdict.reading.payload).reach(verdict, attempt)?;
        let Choices { schema, type_name, format, .. } = &self.choices;
        if let Some(schema) = schema.as_ref().filter(|schema| schema.root.is_none()) {
            self.insist_on_a_type(schema, verdict)?;
        }
        if let Some(given) = &self.given {
            given.note(&self.choices, verdict);
        }
        if type_name.is_some() || format.is_some() {
            self.warn_of_unheeded_flags(&verdict.reading);
        }
        Ok(())
    }

    /// Also appends the payload's JSON as its writer meant it. After a fault, that is junk.
    #[inline(always)]
    pub fn judge_into_json<'a>(
        &'a self,
        meta: &'a Meta,
        payload: &'a [u8],
        style: Style,
        out: &mut Vec<u8>,
    ) -> Result<Verdict<'a>, RunError> {
        let start = out.len();
        self.judge(meta, payload, |reading: &Reading<'a>| {
            out.truncate(start);
            reading.read(style, &mut JsonSink::new(out))
        })
    }

    /// A bare payload needs `--type`, unless it is a stray among prefixed ones or names its own.
    #[inline]
    fn insist_on_a_type(&self, schema: &Schema, verdict: &Verdict<'_>) -> Result<(), RunError> {
        let reading = &verdict.reading;
        let needs_type = verdict.fault.is_some()
            && reading.prefix.is_none()
            && reading.entry.is_none()
            && self.setting.usual_id != Some(Placement::Prefix)
            && schema.needs_type_for(reading.payload);
        if needs_type { Err(schema.needs_type().into()) } else { Ok(()) }
    }

    /// A prefix or a registry says one thing, and `--type` or `--format` another.
    #[inline]
    fn warn_of_unheeded_flags(&self, reading: &Reading<'_>) {
        let (Choices { schema, type_name, format, .. }, Ok(plan)) = (&self.choices, &reading.plan)
        else {
            return;
        };
        let name = || plan.type_name().unwrap_or("another type");
        if reading.is_by_registry() {
            let is_other_type = |chosen: &String| !name().ends_with(chosen.trim_start_matches('.'));
            let is_unheeded = type_name.as_ref().is_some_and(is_other_type)
                || format.is_some_and(|chosen| plan.format() != Some(chosen));
            if is_unheeded && schema.is_none() {
                warn_once!(
                    "some records were read as {}, by their schema ID; --type and --format do not \
                     apply to those",
                    name()
                );
            }
        } else if let (Some((selector, _)), Some(schema), Some(_)) =
            (&reading.selector, reading.schema, type_name)
            && schema.root.is_some_and(|root| !selector.messages(schema).contains(&root))
        {
            warn_once!(
                "a prefix names a different message, but it was read as {}, as --type says",
                name()
            );
        }
    }

    /// The fault with its path and its likely causes.
    #[cold]
    pub fn explain(&self, record: &Record<'_>, reading: &Reading<'_>, fault: &Fault) -> BadRecord {
        let trail = on_trial(|| reading.trail());
        let hints = self.diagnose(record.meta, reading, fault, &trail);
        // Protobuf's value is not read in wire order. Of several faults, the path is the first's.
        let is_later = |first: &Fault| reading.plan.is_ok() && first.offset() < fault.offset();
        let first =
            trail.fault.as_ref().filter(|it| is_later(it)).and_then(|_| reading.trail().fault);
        let fault = first.as_ref().unwrap_or(fault);
        BadRecord::new(record.place, self.choices.part, (reading, fault), trail.path(), hints)
    }

    pub fn hints(&self, meta: &Meta, reading: &Reading<'_>, fault: &Fault) -> Vec<Hint> {
        self.diagnose(meta, reading, fault, &reading.trail())
    }

    fn diagnose(
        &self,
        meta: &Meta,
        reading: &Reading<'_>,
        fault: &Fault,
        trail: &Trail<'_>,
    ) -> Vec<Hint> {
        diagnose(&Case { query: self.query(meta, reading.payload), reading, fault, trail })
    }

    /// Whether `payload` reads in some format. Nothing is said to the user.
    pub fn reads(&self, payload: &[u8]) -> bool {
        self.query(Meta::NONE, payload).judge(check).is_ok_and(|verdict| {
            verdict.fault.is_none() && !verdict.reading.plan.is_ok_and(Plan::is_plain)
        })
    }

    /// What sound text may spell.
    pub fn hint_for_text(&self, meta: &Meta, payload: &[u8]) -> Option<Hint> {
        wrapped(self.query(meta, payload))
    }
}
