//! `prefix strip`, `add` and `rewrite`, one record at a time.

use std::borrow::Cow;

use super::framer::{Draft, NewPrefix};
use crate::detect::{
    Candidates, Detector, NoPlan, PrefixChoice, Query, Reading, RunError, check, header,
};
use crate::format::{Format, Plan, Schema, json};
use crate::prefix::{IdMap, Kind, Layout, Mapped, Part, Placement, Prefix, Selector, Selects};
use crate::records::{Meta, Record};
use crate::schemas::{Registered, Wanted};

const OTHER_FORMAT: &str = "the schema does not read it, so its format and where its body starts \
                            are in doubt; -f FORMAT settles that";

pub enum Conversion {
    Strip,
    Add(NewPrefix),
    /// Without `to` or `placement`, a record keeps its own.
    Rewrite {
        map: IdMap,
        to: Option<Kind>,
        placement: Option<Placement>,
    },
}

/// What became of a record, or of one side of it.
pub enum Fate {
    Tombstone,
    Empty,
    Converted,
    /// Its ID is not in the map.
    Unmapped(String),
    /// It has no prefix that can be made out, or for `add`, no body.
    Unframed(String),
}

impl Conversion {
    /// Changes the side of each of `detectors`, in `draft`. If a side cannot be converted, its fate
    /// is the record's.
    #[inline]
    pub fn apply(
        &self,
        detectors: &[Cow<'_, Detector>],
        record: &Record<'_>,
        draft: &mut Draft,
    ) -> Result<Fate, RunError> {
        draft.reset();
        if let (Self::Rewrite { map, .. }, [detector], Some(key)) = (self, detectors, record.key)
            && detector.choices.part == Part::Value
        {
            warn_of_a_mapped_key(detector, map, record.meta, key);
        }
        let mut fate = Fate::Tombstone;
        for detector in detectors {
            let next = match detector.payload(record) {
                Some(payload) => {
                    Payload { detector, meta: record.meta, payload }.apply(self, draft)?
                }
                None => Fate::Tombstone,
            };
            match next {
                Fate::Unmapped(_) | Fate::Unframed(_) => return Ok(next),
                _ if matches!(fate, Fate::Converted) => {}
                _ => fate = next,
            }
        }
        Ok(fate)
    }
}

/// A key that keeps its old ID is lost once the old registry is gone.
fn warn_of_a_mapped_key(values: &Detector, map: &IdMap, meta: &Meta, key: &[u8]) {
    let in_header = header::prefix(meta, Part::Key).ok().flatten();
    let moves = |it: &Prefix<'_>| map.get(it.id).is_some_and(|new| new.id.bare() != it.id.bare());
    if let Some(prefix) = in_header.into_iter().chain(Prefix::in_payload(key, None)).find(moves) {
        values.warn("keys", || {
            format!(
                "keys are left as they are, yet some have an ID that is in the map, such as {}; \
                 --part both rewrites them too",
                prefix.id
            )
        });
    }
}

/// The key or the value of one record.
#[derive(Clone, Copy)]
struct Payload<'a> {
    detector: &'a Detector,
    meta: &'a Meta,
    payload: &'a [u8],
}

impl<'a> Payload<'a> {
    #[inline]
    fn apply(self, job: &Conversion, draft: &mut Draft) -> Result<Fate, RunError> {
        let in_header = match header::prefix(self.meta, self.detector.choices.part) {
            Ok(found) => found,
            Err(name) => {
                return Ok(self.unframed(format_args!("the header {name} holds no schema ID")));
            }
        };
        match job {
            _ if self.payload.is_empty() && in_header.is_none() => {
                if matches!(job, Conversion::Add(_)) {
                    self.detector.warn("empty", || {
                        "empty records stay empty, though in Protobuf they are messages of defaults".to_owned()
                    });
                }
                Ok(Fate::Empty)
            }
            Conversion::Strip => self.strip(in_header, draft),
            Conversion::Add(_) if in_header.is_some() => {
                Ok(self.unframed("it has a schema ID in a header already"))
            }
            Conversion::Add(target) => self.add(*target, draft),
            Conversion::Rewrite { map, to, placement } => {
                let kind = self.detector.choices.prefix.kind();
                let mut unmapped = None;
                let in_payload =
                    Prefix::in_payload(self.payload, kind).take_while(|_| in_header.is_none());
                // Apicurio's short prefix differs from Confluent's only in what follows it.
                let in_payload = in_payload.filter(|prefix| {
                    !(kind.is_none()
                        && prefix.kind() == Kind::Confluent
                        && Selector::is_name(&self.payload[prefix.len()..]))
                });
                for prefix in in_header.into_iter().chain(in_payload) {
                    match map.get(prefix.id) {
                        Some(new) => return self.rewrite(prefix, new, *to, *placement, draft),
                        None if unmapped.is_some_and(|first: Prefix<'_>| first.is_convincing()) => {
                        }
                        None if prefix.is_convincing() => unmapped = Some(prefix),
                        None => unmapped = unmapped.or(Some(prefix)),
                    }
                }
                Ok(match unmapped {
                    Some(prefix) => Fate::Unmapped(
                        self.say(format_args!("the ID {} is not in the map", prefix.id)),
                    ),
                    None => self.unframed("it has no schema-ID prefix"),
                })
            }
        }
    }

    fn strip(self, in_header: Option<Prefix<'a>>, draft: &mut Draft) -> Result<Fate, RunError> {
        let found = self.detector.find(self.meta, self.payload, check)?;
        let Some(prefix) = in_header.or(found.reading.prefix) else {
            return Ok(self.unframed("it has no schema-ID prefix"));
        };
        // Bare Avro that starts with a null looks like a prefix with a huge ID.
        let is_sure = found.fault.is_none()
            || found.reading.entry.is_some()
            || prefix.is_convincing()
            || prefix.kind() == Kind::ConfluentGuid
            || self.detector.choices.prefix != PrefixChoice::Auto;
        if !is_sure {
            let (id, kind) = (prefix.id, prefix.kind().name());
            return Ok(self.unframed(format_args!(
                "it seems to have no prefix; if {id} is its ID, pass --prefix {kind}"
            )));
        }
        let may_be_glue = || Prefix::in_payload(self.payload, Some(Kind::Glue)).next().is_some();
        let is_auto = self.detector.choices.prefix == PrefixChoice::Auto;
        if found.fault.is_some()
            && is_auto
            && in_header.is_none()
            && prefix.kind() == Kind::Cloudera
            && may_be_glue()
        {
            return Ok(self.unframed("its prefix could be cloudera or glue; pass --prefix, or -s"));
        }
        let format = self.format(prefix, None)?.or_else(|| {
            json::parse(found.reading.body().rest())
                .ok()
                .filter(|value| value.is_object())
                .map(|_| Format::Json)
        });
        match (format, &found.reading.plan) {
            (None, Err(NoPlan::UnknownId(id))) => {
                Ok(Fate::Unmapped(self.say(format_args!("no registry has the ID {id}"))))
            }
            (None, _) if found.reading.schema.is_none() && may_have_selector(prefix) => {
                Err(self.needs_format())
            }
            _ if self.doubts_schema(prefix, None)? => Ok(self.unframed(OTHER_FORMAT)),
            _ => self.convert(prefix, format, None, draft),
        }
    }

    fn add(self, target: NewPrefix, draft: &mut Draft) -> Result<Fate, RunError> {
        let choices = &self.detector.choices;
        let bare =
            Query { prefix: PrefixChoice::None, ..self.detector.query(self.meta, self.payload) };
        let found = bare.search(check)?;
        found.reading.schema.map(Plan::of).transpose()?;
        let format = choices.schema.as_ref().and_then(Schema::format).or(choices.format);
        let looks_prefixed =
            Prefix::in_payload(self.payload, None).any(|prefix| prefix.is_convincing());
        match (&found.fault, &found.reading.plan) {
            (Some(_), _)
                if looks_prefixed
                    && (choices.schema.is_some() || format.is_some_and(|f| f != Format::Avro)) =>
            {
                return Ok(self.unframed("it has a prefix already; `prefix rewrite` changes one"));
            }
            (Some(fault), _) if choices.schema.is_some() => {
                return Ok(self.unframed(format_args!("the schema does not read it: {fault}")));
            }
            (Some(_), _) if looks_prefixed => self.detector.warn("prefixed", || {
                "some records seem to have a prefix already, and got a second; -s would tell"
                    .to_owned()
            }),
            (None, Ok(plan)) if format.is_none() && plan.format() == Some(Format::Protobuf) => {
                self.detector.warn("protobuf", || {
                    "some records read as Protobuf, and got no message index; if they are, pass -s or -f protobuf".to_owned()
                });
            }
            _ => {}
        }
        draft.frame(self.meta, choices.part, &found.reading, format, Some(target))?;
        Ok(Fate::Converted)
    }

    #[inline]
    fn rewrite(
        self,
        prefix: Prefix<'a>,
        new: &Mapped,
        to: Option<Kind>,
        placement: Option<Placement>,
        draft: &mut Draft,
    ) -> Result<Fate, RunError> {
        let old = prefix.layout;
        let kind = to.or(new.kind).unwrap_or(old.kind);
        if kind == old.kind
            && placement.is_none_or(|p| p == old.placement())
            && self.swap_id(prefix, old, new, draft)
        {
            return Ok(Fate::Converted);
        }
        // An ID stays in its header if the new kind has such a form.
        let fits = |placement| Layout::choose(kind, placement, new.id, None).is_ok();
        let placement =
            placement.or(Some(old.placement()).filter(|&p| fits(p))).unwrap_or(Placement::Prefix);
        let layout = Layout::choose(kind, placement, new.id, old.format)
            .map_err(|why| RunError::Usage(format!("{why}; choose the kind with --to")))?;
        if layout.is_like(old) && self.swap_id(prefix, layout, new, draft) {
            return Ok(Fate::Converted);
        }
        let format = self.format(prefix, new.format)?;
        // Bytes that cannot be Protobuf have no index to convert, whatever else they are.
        if format.is_none()
            && may_have_selector(prefix)
            && self.open(prefix, Some(Format::Protobuf))?.1
        {
            return Err(self.needs_format());
        }
        if self.doubts_schema(prefix, new.format)? {
            return Ok(self.unframed(OTHER_FORMAT));
        }
        self.convert(prefix, format, Some(NewPrefix { kind, placement, id: new.id }), draft)
    }

    /// Changes the magic and the ID and nothing else. False if the ID does not fit `layout`.
    #[inline]
    fn swap_id(self, prefix: Prefix<'a>, layout: &Layout, new: &Mapped, draft: &mut Draft) -> bool {
        let part = self.detector.choices.part;
        let (Some(name), Some(rest)) = (layout.header_name(part), prefix.header_rest) else {
            let out = draft.part(part);
            let fits = layout.write(new.id, out).is_some();
            out.extend_from_slice(&self.payload[prefix.len()..]);
            return fits;
        };
        let mut value = Vec::new();
        let fits = layout.write(new.id, &mut value).is_some();
        if let Some(header) = draft.headers(self.meta).iter_mut().rfind(|header| header.key == name)
        {
            header.value = Some([&value, rest].concat());
        }
        fits
    }

    /// The body's format, as far as anything but its bytes tells.
    fn format(
        self,
        prefix: Prefix<'_>,
        mapped: Option<Format>,
    ) -> Result<Option<Format>, RunError> {
        let choices = &self.detector.choices;
        let given = choices.schema.as_ref().and_then(Schema::format).or(choices.format);
        Ok(self.own_format(prefix)?.or(mapped).or(given))
    }

    fn registered(self, prefix: Prefix<'_>) -> Result<Option<&'a Registered>, RunError> {
        let choices = &self.detector.choices;
        let wanted = Wanted::new(prefix.id, self.meta.topic.as_deref(), choices.part);
        Ok(choices.catalog.find(wanted)?.found())
    }

    /// The format that the prefix or its registry states.
    fn own_format(self, prefix: Prefix<'_>) -> Result<Option<Format>, RunError> {
        let entry = self.registered(prefix)?;
        let has_index = prefix.layout.selects == Selects::ByPath
            && prefix.header_rest.is_some_and(|rest| !rest.is_empty());
        let registered = entry.and_then(|entry| entry.schema.format());
        Ok(prefix.layout.format.or(registered).or(has_index.then_some(Format::Protobuf)))
    }

    /// Whether only `-s` tells where the body starts, and the body speaks against it.
    fn doubts_schema(self, prefix: Prefix<'a>, mapped: Option<Format>) -> Result<bool, RunError> {
        let choices = &self.detector.choices;
        let is_stated = self.own_format(prefix)?.or(mapped).or(choices.format).is_some();
        if choices.schema.is_none() || is_stated || !may_have_selector(prefix) {
            return Ok(false);
        }
        let format = self.format(prefix, mapped)?;
        Ok(check(&self.open(prefix, format)?.0).is_err()
            && (format == Some(Format::Protobuf) || self.open(prefix, Some(Format::Protobuf))?.1))
    }

    /// The reading behind `prefix`, and whether it is sound. A damaged body is still carried over.
    fn open(
        self,
        prefix: Prefix<'a>,
        format: Option<Format>,
    ) -> Result<(Reading<'a>, bool), RunError> {
        let choices = &self.detector.choices;
        let entry = self.registered(prefix)?;
        let given = choices.schema.as_ref().filter(|schema| schema.format() == format);
        let schema = entry.map(|entry| &*entry.schema).or(given);
        let mut reading = Reading { schema, entry, ..Reading::new(self.payload, Some(prefix)) };
        let mut first = None;
        // Only Protobuf's body must be read, to learn where it starts.
        let accept = |reading: &Reading<'a>| {
            first.get_or_insert_with(|| reading.clone());
            format != Some(Format::Protobuf) || check(reading).is_ok()
        };
        let (prefix_choice, format) = (choices.prefix, format.or(Some(Format::Avro)));
        let is_sound = Candidates { choices, prefix_choice, format, meta: self.meta, accept }
            .offer(&mut reading);
        Ok((first.filter(|_| !is_sound).unwrap_or(reading), is_sound))
    }

    fn convert(
        self,
        prefix: Prefix<'a>,
        format: Option<Format>,
        target: Option<NewPrefix>,
        draft: &mut Draft,
    ) -> Result<Fate, RunError> {
        let (reading, _) = self.open(prefix, format)?;
        if let Err(NoPlan::Broken(fault)) = &reading.plan {
            return Ok(self.unframed(fault));
        }
        draft.frame(self.meta, self.detector.choices.part, &reading, format, target)?;
        Ok(Fate::Converted)
    }

    #[cold]
    fn say(self, why: impl std::fmt::Display) -> String {
        format!("{}: {why}", self.detector.choices.part.name())
    }

    fn unframed(self, why: impl std::fmt::Display) -> Fate {
        Fate::Unframed(self.say(why))
    }

    fn needs_format(self) -> RunError {
        let part = self.detector.choices.part;
        let keys_flag = if part == Part::Key { " (--key-schema beside values)" } else { "" };
        RunError::Usage(format!(
            "a Protobuf prefix is longer than others, and nothing says which format the {}s have: \
             pass -f FORMAT, a schema with -s{keys_flag}, or a registry with -r",
            part.name()
        ))
    }
}

/// Whether the payload may name a Protobuf message before its body.
fn may_have_selector(prefix: Prefix<'_>) -> bool {
    match prefix.layout.selects {
        Selects::Nothing => false,
        Selects::ByPath => prefix.layout.placement() == Placement::Prefix,
        Selects::ByRank | Selects::ByName => true,
    }
}
