//! Reads one side of the records of a run, and remembers what the run has shown so far.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::choices::{Choices, PrefixChoice};
use super::error::RunError;
use super::reading::Reading;
use super::search::{Attempt, Found, Query, check};
use crate::format::{Format, Model, Plan, Schema, Style, avro, thrift};
use crate::prefix::{Part, Placement, Prefix};
use crate::records::{Batch, Form, Measure, Meta, Record};
use crate::wire::{Fault, Skim, Span};

/// How many records have a say in which format is guessed first.
const VOTERS: usize = 32;

#[derive(Clone)]
pub struct Detector {
    pub choices: Choices,
    memory: Arc<Memory>,
}

#[derive(Default)]
struct Memory {
    /// Where the first record that read only one way had its ID, if it had one.
    precedent: OnceLock<Option<Placement>>,
    warnings: Mutex<Warnings>,
}

#[derive(Default)]
struct Warnings {
    causes: BTreeSet<&'static str>,
    unsaid: Vec<String>,
}

impl Detector {
    pub fn new(choices: Choices) -> Self {
        Self { choices, memory: Arc::default() }
    }

    /// The reader for a container's records, which have no prefix and bring their schema.
    fn with_container(&self, schema: &Arc<avro::Schema>) -> Self {
        if self.choices.schema.is_some() {
            self.warn("container", || {
                "a container is read with its own schema, not with -s; \
                 to read it as another schema would, pass --reader-schema"
                    .to_owned()
            });
        }
        let mut detector = self.clone();
        detector.choices.schema = Some(Schema::of(Model::Avro(schema.clone())));
        detector.choices.prefix = PrefixChoice::None;
        detector
    }

    /// Call before reading a batch's records. It looks ahead for the record that sets the
    /// precedent, and returns the reader for them: this one, unless they bring their schema.
    pub fn prepare(&self, batch: &Batch) -> Cow<'_, Self> {
        if let Some(schema) = batch.container_schema() {
            return Cow::Owned(self.with_container(schema));
        }
        if self.choices.schema.is_none() && self.choices.format.is_none() {
            self.choices.usual_format.get_or_init(|| self.commonest_format(batch));
        }
        if self.choices.prefix == PrefixChoice::Auto && self.memory.precedent.get().is_none() {
            let precedent = batch.iter().flatten().find_map(|record| {
                let payload = self.payload(&record).filter(|payload| !payload.is_empty())?;
                // An error will be met again, and reported, when the record is read.
                let Ok(found) = self.query(record.meta, payload).search(check) else {
                    return Some(None);
                };
                let placement = found.reading.prefix.map(|prefix| prefix.layout.placement());
                (found.fault.is_none() && !found.is_ambiguous).then_some(Some(placement))
            });
            if let Some(placement) = precedent.flatten() {
                let _ = self.memory.precedent.set(placement);
            }
        }
        Cow::Borrowed(self)
    }

    /// One record may read as two formats by chance, but the first few seldom all do.
    fn commonest_format(&self, batch: &Batch) -> Option<Format> {
        let payloads =
            || batch.iter().flatten().filter_map(|record| self.payload(&record)).take(VOTERS);
        let votes = |format: Format| {
            let reads = |payload: &&[u8]| {
                Plan::guess(format).is_some_and(|plan| Reading::new(payload, None).fits(plan))
            };
            payloads().filter(reads).count()
        };
        let mut counts = Format::GUESSED.map(|format| (votes(format), format));
        counts.sort_by_key(|&(votes, _)| std::cmp::Reverse(votes));
        (counts[0].0 > counts[1].0.max(1)).then_some(counts[0].1)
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
            let why = "a schema is needed, as Avro's bytes say nothing of it: \
                       pass the writer's with -s, or its registry with -r";
            return Err(RunError::Usage(why.to_owned()));
        }
        Ok(())
    }

    /// This reader's side of the record.
    #[inline]
    pub fn payload<'a>(&self, record: &Record<'a>) -> Option<&'a [u8]> {
        match self.choices.part {
            Part::Key => record.key,
            Part::Value => record.value,
        }
    }

    #[inline]
    pub fn query<'a>(&'a self, meta: &'a Meta, payload: &'a [u8]) -> Query<'a> {
        let (choices, precedent) = (&self.choices, self.precedent());
        let prefers_prefix = precedent == Some(Placement::Prefix);
        let expects_id = choices.expects_ids || precedent.is_some();
        Query { choices, prefix: choices.prefix, prefers_prefix, expects_id, meta, payload }
    }

    #[inline]
    fn precedent(&self) -> Option<Placement> {
        self.memory.precedent.get().copied().flatten()
    }

    /// The reading of `payload`, with whatever warning it calls for.
    #[inline]
    pub fn find<'a>(
        &'a self,
        meta: &'a Meta,
        payload: &'a [u8],
        attempt: impl Attempt<'a>,
    ) -> Result<Found<'a>, RunError> {
        let found = self.query(meta, payload).search(attempt)?;
        if found.reading.prefix.is_none()
            && self.choices.schema.as_ref().is_some_and(|s| s.root.is_none())
        {
            self.insist_on_a_type(&found)?;
        }
        if found.is_ambiguous {
            self.warn_of_ambiguity(&found.reading);
        }
        if self.choices.type_name.is_some() || self.choices.format.is_some() {
            self.warn_of_a_contradiction(&found.reading);
        }
        Ok(found)
    }

    /// A bare payload needs `--type`, unless it is a stray among prefixed ones or an RPC message.
    #[cold]
    fn insist_on_a_type(&self, found: &Found<'_>) -> Result<(), RunError> {
        let reading = &found.reading;
        let Some(schema) = reading.schema.filter(|_| reading.entry.is_none()) else {
            return Ok(());
        };
        let needs_type = match schema.model {
            Model::Avro(_) | Model::Protobuf(_) => self.precedent() != Some(Placement::Prefix),
            Model::Thrift(_) => {
                found.fault.is_some() && thrift::protocol_by_magic(reading.payload).is_none()
            }
            _ => false,
        };
        if needs_type { Err(schema.needs_type().into()) } else { Ok(()) }
    }

    fn warn_of_ambiguity(&self, reading: &Reading<'_>) {
        self.warn("ambiguous", || {
            let other = reading.prefix.or_else(|| Prefix::in_payload(reading.payload, None).next());
            let kind = other.map_or("KIND", |prefix| prefix.kind().name());
            let taken = if reading.prefix.is_some() { "prefixed" } else { "bare" };
            format!(
                "some payloads read both bare and with a prefix, and were taken as {taken}; \
                 settle it with --prefix none or --prefix {kind}"
            )
        });
    }

    /// For output that, unlike an annotation, has no way to look like a guess.
    pub fn warn_of_a_guess(&self, reading: &Reading<'_>) {
        let guessed = reading
            .plan
            .as_ref()
            .ok()
            .filter(|plan| plan.is_guess())
            .and_then(|plan| plan.format());
        if let (Some(format), None) = (guessed, self.choices.format) {
            self.warn("guess", || {
                format!(
                    "with no schema, {} and its values are guesses; Avro always needs -s or -r",
                    format.title()
                )
            });
        }
    }

    /// A prefix or a registry says one thing, and `--type` or `--format` another.
    #[inline]
    fn warn_of_a_contradiction(&self, reading: &Reading<'_>) {
        let (Choices { type_name, format, .. }, Ok(plan)) = (&self.choices, &reading.plan) else {
            return;
        };
        let name = plan.type_name().unwrap_or("another type");
        if reading.entry.is_some() {
            let is_other_type = type_name
                .as_ref()
                .is_some_and(|chosen| !name.ends_with(chosen.trim_start_matches('.')));
            if is_other_type || format.is_some_and(|chosen| plan.format() != Some(chosen)) {
                self.warn("registry wins", || {
                    format!("some records were read as {name}, as the registry says; --type and --format go with -s")
                });
            }
        } else if let (Some((selector, _)), Plan::Protobuf(Some((schema, root))), Some(_)) =
            (&reading.selector, plan, type_name)
            && !selector.messages(schema).contains(root)
        {
            self.warn("other message", || {
                format!("a prefix has {selector}, which is not {name}; --type was followed")
            });
        }
    }

    /// Keeps one warning for each `cause`.
    pub fn warn(&self, cause: &'static str, text: impl FnOnce() -> String) {
        let mut warnings = self.memory.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if warnings.causes.insert(cause) {
            warnings.unsaid.push(text());
        }
    }

    /// The warnings that have arisen since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.memory.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut warnings.unsaid)
    }

    /// Finds where a value ends, for `--read concat`; `None` if the choices do not tell.
    pub fn measure(&self) -> Option<Measure> {
        let detector = self.clone();
        let is_delimited = match (&self.choices.schema, self.choices.format.and_then(Plan::guess)) {
            (Some(schema), _) => matches!(schema.model, Model::Avro(_) | Model::Thrift(_)),
            (None, guess) => matches!(guess, Some(Plan::Thrift(..))),
        };
        is_delimited.then(|| Arc::new(move |bytes: &[u8]| detector.extent(bytes)) as Measure)
    }

    /// Nothing shows where a value ends but reading it, so a prefix counts only if it was chosen.
    fn extent(&self, bytes: &[u8]) -> Result<usize, Fault> {
        let mut length = 0;
        let seems_prefixed =
            || Prefix::in_payload(bytes, None).next().filter(Prefix::is_convincing);
        if self.choices.prefix == PrefixChoice::Auto
            && let Some(prefix) = seems_prefixed()
        {
            self.warn("concat", || {
                let kind = prefix.kind().name();
                format!(
                    "values back to back are taken as bare, yet some seem to have a prefix; \
                         settle it with --prefix none or --prefix {kind}"
                )
            });
        }
        let prefix = self.choices.prefix.kind().map_or(PrefixChoice::None, PrefixChoice::Only);
        let query = Query { prefix, ..self.query(Meta::NONE, bytes) };
        let found = query.search(|reading: &Reading<'_>| {
            let mut body = reading.body();
            let Ok(plan) = reading.plan else { return check(reading) };
            plan.read_value(Style::Spec, &mut body, &mut Skim).map(|()| length = body.offset())
        });
        match found {
            Ok(found) => found.fault.map_or(Ok(length), Err),
            Err(error) => Err(Fault::invalid(Span::at(0), error)),
        }
    }
}
