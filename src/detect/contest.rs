//! Choosing among a payload's readings. A first byte is never trusted: a reading counts when it
//! uses every byte. They are tried best first, so a sound record is read once.

use std::cmp::Reverse;

use super::candidates::{Candidates, Standing};
use super::choices::PrefixChoice;
use super::error::RunError;
use super::evidence::{Failure, likeliest};
use super::fit::Fit;
use super::key::Long;
use super::query::Query;
use super::reading::{NoPlan, Reading};
use super::verdict::{Certainty, Doubt, Verdict};
use super::window::Window;
use super::{header, text};
use crate::format::{Format, Plan, Schema, Style};
use crate::prefix::{Part, Placement, Prefix, SchemaId, Strength};
use crate::schemas::{Lookup, Miss, Registered};
use crate::wire::{Check, Fault, Span, is_replaced};

/// Tries a reading. It is called last with the one that counts, so it may keep what it read.
pub trait Attempt<'a>: FnMut(&Reading<'a>) -> Result<(), Fault> {}

impl<'a, F: FnMut(&Reading<'a>) -> Result<(), Fault>> Attempt<'a> for F {}

/// The attempt that keeps nothing.
pub fn check(reading: &Reading<'_>) -> Result<(), Fault> {
    reading.read(Style::Plain, &mut Check)
}

impl<'a> Query<'a> {
    #[inline]
    pub fn judge(self, attempt: impl Attempt<'a>) -> Result<Verdict<'a>, RunError> {
        let mut verdict = Verdict::open(self.payload);
        self.reach(&mut verdict, attempt).map(|()| verdict)
    }

    /// Fills in an open verdict. It is large, and moving it would cost a tenth of the decoding.
    #[inline]
    pub(super) fn reach(
        &self,
        verdict: &mut Verdict<'a>,
        mut attempt: impl Attempt<'a>,
    ) -> Result<(), RunError> {
        Contest::new(self, &mut attempt, verdict).run()?;
        if self.choices.part == Part::Key
            && (verdict.fault.is_some() || verdict.reading.schema.is_none())
        {
            if let Some(windowed) = self.judge_as_windowed()? {
                *verdict = Verdict { fault: attempt(&windowed.reading).err(), ..windowed };
            } else if let Some(prefix) =
                verdict.reading.prefix.filter(|&it| self.overlaps_a_window(it))
            {
                verdict.certainty = Certainty::Doubtful(Doubt::ChancePrefix(prefix.kind()));
            }
        }
        Ok(())
    }

    /// The fault of the value that the payload starts with, where more values follow it.
    pub(super) fn first_value(self, attempt: impl Attempt<'a>) -> Result<Option<Fault>, RunError> {
        let mut verdict = Verdict::open(self.payload);
        let mut contest =
            Contest { is_open_ended: true, ..Contest::new(&self, attempt, &mut verdict) };
        Ok(if contest.is_won()? { None } else { contest.faulty().fault })
    }

    /// The verdict on a key of Kafka Streams, if that is what it is.
    fn judge_as_windowed(self) -> Result<Option<Verdict<'a>>, RunError> {
        let prefix = self.prefixes().find(Prefix::is_convincing).map_or(0, |it| it.len());
        for (payload, bytes, window) in Window::splits(self.payload) {
            // An ID's zeros pass for a time in 1970.
            if payload.len() < prefix && !window.is_recent() {
                continue;
            }
            let mut key = Verdict::open(payload);
            Contest::new(&Self { payload, ..self }, check, &mut key).run()?;
            let is_vouched_for = match key.reading.plan {
                _ if key.doubt() == Some(Doubt::LongKey) => true,
                _ if key.fault.is_some() => false,
                _ if key.reading.schema.is_some() => true,
                Ok(plan) => window.is_recent() && (!plan.is_guess() || plan.format().is_none()),
                Err(_) => false,
            };
            if is_vouched_for {
                (key.reading.payload, key.reading.window) = (self.payload, bytes.len());
                return Ok(Some(key));
            }
        }
        Ok(None)
    }
}

struct Contest<'a, 'v, A> {
    query: &'v Query<'a>,
    attempt: A,
    /// Its reading is the one being tried, and so in the end the sound one.
    verdict: &'v mut Verdict<'a>,
    failures: Vec<Failure<'a>>,
    doubt: Option<Doubt<'a>>,
    /// Whether to ask for an ID that may be chance as for any other.
    insists: bool,
    /// More follows the value, so no reading can be weighed against the whole payload.
    is_open_ended: bool,
}

/// Whether a sound reading was found.
type Won = Result<bool, RunError>;

impl<'a, 'v, A: Attempt<'a>> Contest<'a, 'v, A> {
    #[inline]
    fn new(query: &'v Query<'a>, attempt: A, verdict: &'v mut Verdict<'a>) -> Self {
        let (failures, doubt) = (Vec::new(), None);
        Self { query, attempt, verdict, failures, doubt, insists: false, is_open_ended: false }
    }

    #[inline]
    fn run(&mut self) -> Result<(), RunError> {
        while !self.is_won()? {
            let is_unasked = |it: &Failure<'_>| matches!(it.reading.miss, Some(Miss::Unasked(_)));
            if self.insists || !self.failures.iter().any(is_unasked) {
                *self.verdict = self.faulty();
                return Ok(());
            }
            (self.insists, self.failures) = (true, Vec::new());
        }
        self.verdict.certainty = self.certainty_of_the_sound();
        Ok(())
    }

    #[inline]
    fn is_won(&mut self) -> Won {
        let query @ &Query { choices, prefix: choice, meta, .. } = self.query;
        if let Some(version) = meta.schema_version.filter(|_| !choices.catalog.is_empty()) {
            return self.behind_stated(None, SchemaId::Version(version));
        }
        if choice == PrefixChoice::None {
            return Ok(self.bare());
        }
        match header::prefix(meta, choices.part) {
            Ok(Some(prefix)) if query.allows(prefix) => {
                return self.behind_stated(Some(prefix), prefix.id);
            }
            Err(name) if choice == PrefixChoice::Auto => {
                let why = format!("the header {name} holds no schema ID; --prefix none ignores it");
                let fault = Fault::invalid(Span::at(0), why);
                return Ok(self.fail(self.framed(None), NoPlan::Broken(fault)));
            }
            Ok(_) | Err(_) => {}
        }
        if let Some(prefix) = query.evident_in_payload() {
            return self.behind_stated(Some(prefix), prefix.id);
        }
        Ok((query.may_be_long() && self.as_long()?)
            || (Prefix::may_open(query.payload) && self.behind_any_prefix()?)
            || (choice == PrefixChoice::Auto && self.bare()))
    }

    /// Reads a key of eight bytes as a long, if that is likelier than an ID.
    #[cold]
    fn as_long(&mut self) -> Won {
        let (is_long, is_in_doubt) = match self.query.is_long()? {
            Long::No => (false, false),
            Long::Perhaps => (false, true),
            Long::UnlessItReads(kind) => {
                let prefixed =
                    Query { prefix: PrefixChoice::Only(kind), ..*self.query }.judge(check)?;
                (true, prefixed.fault.is_none() || prefixed.is_unchecked())
            }
            Long::Surely => (true, false),
        };
        self.doubt = is_in_doubt.then_some(Doubt::LongKey);
        Ok(is_long && self.try_one(Reading { plan: Ok(Plan::Long), ..self.framed(None) }))
    }

    /// A reading with this prefix, that has yet to get its schema and plan.
    #[inline(always)]
    fn framed(&self, prefix: Option<Prefix<'a>>) -> Reading<'a> {
        let stated = prefix.and_then(|prefix| self.query.format_behind(prefix));
        Reading { format: stated.or(self.query.format), ..Reading::new(self.query.payload, prefix) }
    }

    /// Reads by an ID that is beyond doubt.
    fn behind_stated(&mut self, prefix: Option<Prefix<'a>>, id: SchemaId) -> Won {
        if self.query.choices.catalog.is_empty() {
            return Ok(self.unregistered(prefix, None));
        }
        Ok(match self.query.look_up(id, false)? {
            Lookup::Found(entry) => {
                self.registered(prefix, entry) || self.despite_its_id(prefix, entry)
            }
            Lookup::Miss(miss) => self.unregistered(prefix, Some(miss)),
        })
    }

    /// An ID that a registry has comes first. Any other must hold against the bare reading.
    #[inline]
    fn behind_any_prefix(&mut self) -> Won {
        let query = self.query;
        let has_registries = !query.choices.catalog.is_empty();
        let insists = self.insists;
        let look_up = |prefix: Prefix<'_>| {
            let may_be_chance = !prefix.is_convincing() || query.choices.schema.is_some();
            query.look_up(prefix.id, may_be_chance && !insists)
        };
        if has_registries {
            for prefix in query.prefixes() {
                if let Lookup::Found(entry) = look_up(prefix)?
                    && self.registered(Some(prefix), entry)
                {
                    return Ok(true);
                }
            }
        }
        for prefix in query.prefixes() {
            let is_sound = match has_registries.then(|| look_up(prefix)).transpose()? {
                Some(Lookup::Found(entry)) => self.despite_its_id(Some(prefix), entry),
                Some(Lookup::Miss(miss)) => self.unregistered(Some(prefix), Some(miss)),
                None => self.unregistered(Some(prefix), None),
            };
            if is_sound {
                return Ok(self.against_bare(prefix));
            }
        }
        Ok(false)
    }

    /// Reads with the registry's schema, unless the user named another of its versions that reads.
    #[inline]
    fn registered(&mut self, prefix: Option<Prefix<'a>>, entry: &'a Registered) -> bool {
        let choices = self.query.choices;
        (choices.named.is_some() && self.with(prefix, Some(entry), choices.schema.as_ref()))
            || self.with(prefix, Some(entry), Some(&entry.schema))
    }

    /// Reads with the user's schema what the registry's does not.
    #[cold]
    fn despite_its_id(&mut self, prefix: Option<Prefix<'a>>, entry: &'a Registered) -> bool {
        let (schema, known) = (self.query.choices.schema.as_ref(), self.failures.len());
        let is_sound = schema.is_some() && self.with(prefix, Some(entry), schema);
        // The fault to tell is the one that consumers meet.
        self.failures.truncate(known);
        if is_sound {
            self.doubt = Some(Doubt::WrongId);
        }
        is_sound
    }

    #[inline(always)]
    fn with(
        &mut self,
        prefix: Option<Prefix<'a>>,
        entry: Option<&'a Registered>,
        schema: Option<&'a Schema>,
    ) -> bool {
        self.verdict.reading = Reading { entry, schema, ..self.framed(prefix) };
        let reading = &mut self.verdict.reading;
        reading.format = entry.and(schema).and_then(Schema::format).or(reading.format);
        self.enter()
    }

    /// Reads with the user's schema, or without one. Only a stated format may hide a `miss`.
    #[inline]
    fn unregistered(&mut self, prefix: Option<Prefix<'a>>, miss: Option<Miss>) -> bool {
        let mapped = prefix.and_then(|prefix| self.query.mapped(prefix)?.format);
        let is_of_the_format = |it: &&Schema| mapped.is_none() || it.format() == mapped;
        let schema = self.query.choices.schema.as_ref().filter(is_of_the_format);
        self.verdict.reading = Reading { miss, schema, ..self.framed(prefix) };
        if schema.is_some() {
            return self.enter();
        }
        let inflated = self.verdict.reading.inflate();
        let framed = self.verdict.reading.clone();
        if let Err(fault) = inflated {
            return self.fail(framed, NoPlan::Broken(fault));
        }
        if framed.miss.is_some() && self.query.format.or(mapped).is_none() {
            return self.fail(framed, NoPlan::NoSchema);
        }
        let may_be_avro = framed.format.is_none_or(|format| format == Format::Avro);
        self.enter() || (may_be_avro && self.fail(framed, NoPlan::NoSchema))
    }

    /// Reads the whole payload as the body.
    #[inline]
    fn bare(&mut self) -> bool {
        let query @ &Query { choices, setting, payload, .. } = self.query;
        if query.relies_on_registries() {
            let others_have_one = setting.usual_id.is_some();
            if others_have_one
                || (choices.expects_ids && !Reading::describes_itself(payload))
                || query.lacks_its_topics_id()
            {
                return self.fail(self.framed(None), NoPlan::NoId { others_have_one });
            }
        }
        self.with(None, None, choices.schema.as_ref()) && !self.fails_as_text()
    }

    /// Words read as the fields of any schema that skips unknown ones.
    #[inline]
    fn fails_as_text(&mut self) -> bool {
        let reading = &self.verdict.reading;
        let is_text = reading.plan.as_ref().is_ok_and(|&plan| {
            reading.schema.is_some()
                && plan.format() != Some(Format::Avro)
                && !self.is_open_ended
                && text::is_words(reading.payload)
                && reading.fit(plan).is_foreign()
        });
        if is_text {
            let why = "this is text, and matches no field of the schema";
            self.fail(reading.clone(), NoPlan::Broken(Fault::invalid(Span::new(0, 1), why)));
        }
        is_text
    }

    /// Where the bare reading is sound too, the input's other records choose which to show.
    #[inline]
    fn against_bare(&mut self, prefix: Prefix<'a>) -> bool {
        let query = self.query;
        let schema = query.choices.schema.as_ref();
        let may_open =
            |schema: &Schema| Plan::of(schema).is_ok_and(|it| it.may_open(query.payload));
        if query.prefix != PrefixChoice::Auto || !schema.is_none_or(may_open) {
            return true;
        }
        let offer = |reading: &Reading<'a>, _| reading.is_sound();
        if !(Candidates { query, offer }).of(&mut Reading { schema, ..self.framed(None) }) {
            return true;
        }
        let is_usual = query.setting.usual_id == Some(Placement::Prefix);
        let is_sound = is_usual || self.with(None, None, schema);
        self.doubt = Some(Doubt::BareOrPrefixed(prefix.kind()));
        is_sound
    }

    /// Seeks the best sound way to read the body, behind the reading's prefix and with its schema.
    #[inline]
    fn enter(&mut self) -> bool {
        let Self { query, attempt, verdict, failures, is_open_ended, .. } = self;
        let mut level = Vec::new();
        let offer = |reading: &Reading<'a>, standing| {
            let outcome = match (standing, &reading.plan) {
                // While a likelier reading lacks only bytes, this must not take the few that have come.
                _ if *is_open_ended && failures.iter().any(|it| it.fault.is_truncated()) => {
                    return false;
                }
                (Standing::Level, &Ok(plan)) if !*is_open_ended => {
                    let fit = reading.fit(plan);
                    let Some(fault) = fit.fault.clone() else {
                        level.push((fit, reading.clone()));
                        return false;
                    };
                    Err(fault)
                }
                _ if !level.is_empty() => Ok(()),
                _ => attempt(reading),
            };
            outcome.map_err(|fault| remember(failures, reading, fault)).is_ok()
        };
        let is_sound = Candidates { query, offer }.of(&mut verdict.reading);
        if level.is_empty() { is_sound } else { self.best_fit(level) }
    }

    /// Of readings that are all sound, the one in the input's usual format, or else the one whose
    /// schema declares most of what is there.
    fn best_fit(&mut self, mut level: Vec<(Fit, Reading<'a>)>) -> bool {
        let usual = self.query.setting.usual_format;
        let is_usual = |it: &Reading<'_>| usual.is_some() && it.inferred_format() == usual;
        level.sort_by_key(|(fit, reading)| Reverse((is_usual(reading), fit.score())));
        if let [(best, taken), (next, other), ..] = &level[..]
            && best.score() <= next.score()
            && let (Ok(taken), Ok(other)) = (&taken.plan, &other.plan)
        {
            self.doubt = match taken.format().zip(other.format()) {
                Some((one, other)) if one != other => Some(Doubt::EitherFormat(one, other)),
                _ => taken.type_name().zip(other.type_name()).map(|(a, b)| Doubt::EitherType(a, b)),
            };
        }
        self.try_one(level.swap_remove(0).1)
    }

    fn try_one(&mut self, reading: Reading<'a>) -> bool {
        let outcome = (self.attempt)(&reading);
        let is_sound = outcome.map_err(|it| remember(&mut self.failures, &reading, it)).is_ok();
        self.verdict.reading = reading;
        is_sound
    }

    /// Records a reading that cannot even be tried, and so is never sound.
    #[cold]
    fn fail(&mut self, reading: Reading<'a>, why: NoPlan) -> bool {
        let reading = Reading { plan: Err(why), ..reading };
        self.failures.extend(check(&reading).err().map(|fault| Failure { fault, reading }));
        false
    }

    #[inline]
    fn certainty_of_the_sound(&self) -> Certainty<'a> {
        let reading = &self.verdict.reading;
        let may_be_long = self.query.may_be_long() && reading.prefix.is_some_and(|it| it.len() > 0);
        let doubt = self.doubt.or_else(|| match reading.plan {
            _ if may_be_long && reading.schema.is_none() => Some(Doubt::LongKey),
            Ok(plan) if is_replaced(reading.payload) && is_damaged(reading, plan) => {
                Some(Doubt::Utf8Damage)
            }
            _ => None,
        });
        certainty(reading, doubt)
    }

    #[cold]
    fn faulty(&mut self) -> Verdict<'a> {
        let (query, failures) = (self.query, std::mem::take(&mut self.failures));
        if let Some(Failure { reading, fault }) = likeliest(query, failures) {
            let doubt = doubt_of_prefix(query, &reading);
            return Verdict { certainty: certainty(&reading, doubt), reading, fault: Some(fault) };
        }
        let mut reading = Reading::new(query.payload, None);
        (reading.schema, reading.format) = (query.choices.schema.as_ref(), query.format);
        if let Some(kind) = query.prefix.kind() {
            let why = format_args!("expected the {} prefix, as --prefix says", kind.name());
            let fault = Fault::invalid(Span::new(0, query.payload.len().min(1)), why);
            reading.plan = Err(NoPlan::Broken(fault));
        }
        Verdict { fault: check(&reading).err(), reading, certainty: Certainty::Certain }
    }
}

#[cold]
fn remember<'a>(failures: &mut Vec<Failure<'a>>, reading: &Reading<'a>, fault: Fault) {
    failures.push(Failure { reading: reading.clone(), fault });
}

#[inline]
fn certainty<'a>(reading: &Reading<'a>, doubt: Option<Doubt<'a>>) -> Certainty<'a> {
    match (doubt, &reading.plan) {
        (Some(doubt), _) => Certainty::Doubtful(doubt),
        (None, Ok(plan)) if plan.is_guess() => Certainty::Guess,
        (None, _) => Certainty::Certain,
    }
}

/// What has been through a text decoder is UTF-8 from end to end.
#[cold]
fn is_damaged(reading: &Reading<'_>, plan: Plan<'_>) -> bool {
    str::from_utf8(reading.payload).is_ok() && reading.fit(plan).has_replaced_number
}

/// What a prefix is worth when no sound body stands behind it.
fn doubt_of_prefix<'a>(query: &Query<'a>, reading: &Reading<'a>) -> Option<Doubt<'a>> {
    let is_found = |prefix: &Prefix<'_>| prefix.len() > 0 && query.prefix == PrefixChoice::Auto;
    let prefix = reading.prefix.filter(is_found)?;
    let kind = prefix.kind();
    let has_longer_magic =
        |other: &Prefix<'_>| other.layout.magic.len() > prefix.layout.magic.len();
    match query.strength(prefix) {
        Strength::Unmistakable => None,
        _ if reading.schema.is_some() => Some(Doubt::UnreadBody(kind)),
        _ if query.may_be_long() => Some(Doubt::LongKey),
        _ if matches!(reading.miss, Some(Miss::Unasked(_))) => Some(Doubt::ChancePrefix(kind)),
        Strength::Weak => Some(Doubt::ChancePrefix(kind)),
        Strength::Strong if query.mapped(prefix).is_some() => None,
        Strength::Strong => {
            let other = query.prefixes().find(has_longer_magic)?;
            Some(Doubt::EitherPrefix(kind, other.kind()))
        }
    }
}
