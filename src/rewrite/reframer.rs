//! `prefix strip`, `add` and `rewrite`, one record at a time. Bytes are changed only where the
//! verdict is certain of the prefix.

use std::borrow::Cow;
use std::fmt::Display;

use super::framer::{Draft, NewPrefix};
use super::meaning::{NewIdMeaning, OldIdMeanings};
use crate::detect::{
    Choices, Detector, Doubt, NoPlan, PrefixChoice, Query, RunError, Verdict, check, header,
};
use crate::format::{Format, Plan};
use crate::prefix::{
    IdMap, Kind, Layout, Mapped, Part, Placement, Prefix, SchemaId, Selector, Selects,
};
use crate::records::Record;

pub enum Conversion {
    Strip,
    Add(NewPrefix, NewIdMeaning),
    Rewrite(Rewrite),
}

/// Of what is `None` here, a record keeps its own.
pub struct Rewrite {
    pub map: Option<IdMap>,
    pub to: Option<Kind>,
    pub placement: Option<Placement>,
    /// Keys are written as they are, and the user has not said that they should be.
    pub minds_keys: bool,
    meanings: OldIdMeanings,
}

/// What became of a record, or of one part of it.
pub enum Fate {
    Tombstone,
    Empty,
    Converted,
    /// Its ID is not in the map.
    Unmapped(String),
    /// It has no prefix that can be made out, or for `add`, no body.
    Unframed(String),
    /// A copy's flags leave it out.
    Unselected,
    /// They cannot tell whether to.
    Unjudged(String),
}

impl Fate {
    /// Why the record cannot be converted.
    #[inline]
    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Unmapped(why) | Self::Unframed(why) | Self::Unjudged(why) => Some(why),
            Self::Tombstone | Self::Empty | Self::Converted | Self::Unselected => None,
        }
    }
}

impl Conversion {
    pub fn add(target: NewPrefix) -> Self {
        Self::Add(target, NewIdMeaning::default())
    }

    /// Changes the part of each of `detectors`, in `draft`. If a part cannot be converted, its fate
    /// is the record's, which is left as it was.
    #[inline]
    pub fn apply(
        &self,
        detectors: &[Cow<'_, Detector>],
        record: &Record<'_>,
        draft: &mut Draft,
    ) -> Result<Fate, RunError> {
        draft.reset();
        let map = match self {
            Self::Rewrite(rewrite) => rewrite.map.as_ref(),
            Self::Strip | Self::Add(..) => None,
        };
        if let (Some(map), [values], Some(key)) = (map, detectors, record.key)
            && matches!(self, Self::Rewrite(Rewrite { minds_keys: true, .. }))
        {
            refuse_a_stranded_key(&values.choices, map, record, key)?;
        }
        let (mut is_converted, mut is_empty) = (false, false);
        for detector in detectors {
            let payload = detector.payload(record);
            let query = Query { map, ..detector.query(record.meta, payload.unwrap_or_default()) };
            let next = match payload {
                Some(_) => Payload(&query).apply(self, draft)?,
                None => Payload(&query).apply_to_null(self, draft)?,
            };
            match next {
                Fate::Unmapped(_) | Fate::Unframed(_) => {
                    draft.reset();
                    return Ok(next);
                }
                Fate::Converted => is_converted = true,
                _ => is_empty = matches!(next, Fate::Empty),
            }
        }
        Ok(match (is_converted, is_empty) {
            (true, _) => Fate::Converted,
            (false, true) => Fate::Empty,
            (false, false) => Fate::Tombstone,
        })
    }
}

/// A key that keeps its old ID is lost once the old registry is gone, and one that gets a new ID
/// belongs in another partition. Only the user can choose.
fn refuse_a_stranded_key(
    values: &Choices,
    map: &IdMap,
    record: &Record<'_>,
    key: &[u8],
) -> Result<(), RunError> {
    let meta = record.meta;
    let moves = |it: &Prefix<'_>| map.get(it.id).is_some_and(|new| new.id.bare() != it.id.bare());
    let stays_behind = |it: &Prefix<'_>| map.get(it.id).is_none();
    let in_header = header::prefix(meta, Part::Key).ok().flatten();
    let mut prefixes = in_header.into_iter().chain(Prefix::in_payload(key, None));
    if !prefixes.any(|it| moves(&it) || stays_behind(&it)) {
        return Ok(());
    }
    let keys = Detector::new(Choices::new(Part::Key, values.catalog.clone()));
    let verdict = Query { map: Some(map), ..keys.query(meta, key) }.judge(check)?;
    let Some(prefix @ Prefix { id, .. }) = verdict.possible_prefix() else { return Ok(()) };
    let doubt = verdict.doubt_of_prefix();
    let is_likely = doubt.is_none() || verdict.reading.entry.is_some();
    let why = match doubt {
        _ if is_likely && stays_behind(&prefix) => format!(
            "has the ID {id}, which is not in the map; add it and pass --part both to rewrite keys too"
        ),
        _ if !moves(&prefix) => return Ok(()),
        None => {
            format!("has the ID {id}, which the map changes; pass --part both to rewrite keys too")
        }
        Some(doubt) => {
            format!(
                "starts like the ID {id} of the map, but {doubt}; --part both rewrites keys too"
            )
        }
    };
    let place = record.place;
    Err(RunError::Usage(format!("{place}: its key {why}; --part value leaves keys as they are")))
}

impl Rewrite {
    pub fn new(map: Option<IdMap>, to: Option<Kind>, placement: Option<Placement>) -> Self {
        Self { map, to, placement, minds_keys: false, meanings: OldIdMeanings::default() }
    }

    /// Where the ID of `prefix` leads; `None` if the map lacks it.
    #[inline]
    fn new_id(&self, prefix: Prefix<'_>) -> Option<Mapped> {
        let same = Mapped { id: prefix.id, kind: None, format: None };
        self.map.as_ref().map_or(Some(same), |map| map.get(prefix.id).copied())
    }

    /// The layout that the new ID gets.
    #[inline(always)]
    fn layout(&self, old: &'static Layout, new: Mapped) -> Result<&'static Layout, RunError> {
        let kind = self.to.or(new.kind).unwrap_or(old.kind);
        if self.map.is_none() && (kind == Kind::SingleObject) != (old.kind == Kind::SingleObject) {
            let why = "a fingerprint cannot be used as a registry's ID, nor the reverse; map them \
                       with --id OLD=NEW";
            return Err(RunError::Usage(why.to_owned()));
        }
        let stays = self.placement.is_none_or(|placement| placement == old.placement());
        if kind == old.kind && stays && old.holds(new.id) {
            return Ok(old);
        }
        self.other_layout(old, kind, new.id)
    }

    fn other_layout(
        &self,
        old: &Layout,
        kind: Kind,
        id: SchemaId,
    ) -> Result<&'static Layout, RunError> {
        // An ID stays in its header if the new kind has such a form.
        let fits = |&placement: &Placement| Layout::choose(kind, placement, id, None).is_ok();
        let placement = self.placement.or(Some(old.placement()).filter(fits));
        Layout::choose(kind, placement.unwrap_or(Placement::Prefix), id, old.format)
            .map_err(|why| RunError::Usage(format!("{why}; choose the kind with --to")))
    }
}

/// The key or the value of one record.
#[derive(Clone, Copy)]
struct Payload<'q, 'a>(&'q Query<'a>);

impl<'a> Payload<'_, 'a> {
    #[inline]
    fn apply(self, job: &Conversion, draft: &mut Draft) -> Result<Fate, RunError> {
        let &Query { meta, payload, .. } = self.0;
        let in_header = match header::prefix(meta, self.part()) {
            Ok(found) => found.is_some(),
            Err(name) => {
                return Ok(self.unframed(format_args!("the header {name} holds no schema ID")));
            }
        };
        match job {
            Conversion::Add(..) if in_header => {
                Ok(self.unframed("it already has a schema ID in a header"))
            }
            Conversion::Add(..) if payload.is_empty() && !self.is_protobuf() => Ok(Fate::Empty),
            Conversion::Strip | Conversion::Rewrite(_) if payload.is_empty() && !in_header => {
                Ok(Fate::Empty)
            }
            Conversion::Strip => self.strip(draft),
            Conversion::Add(target, meaning) => {
                meaning.check(target.id, meta, self.0.choices)?;
                self.add(*target, draft)
            }
            Conversion::Rewrite(rewrite) => self.rewrite(rewrite, draft),
        }
    }

    /// In Protobuf, no bytes are a message too, whose fields all have their defaults.
    fn is_protobuf(self) -> bool {
        let schema = self.0.choices.schema.as_ref();
        schema.and_then(|it| it.format()).or(self.0.format) == Some(Selector::FORMAT)
    }

    /// Null stays null, but a header beside it must not keep the old ID.
    fn apply_to_null(self, job: &Conversion, draft: &mut Draft) -> Result<Fate, RunError> {
        let (meta, part) = (self.0.meta, self.part());
        let Ok(Some(prefix)) = header::prefix(meta, part) else { return Ok(Fate::Tombstone) };
        match job {
            Conversion::Add(..) => {}
            Conversion::Strip => draft.remove_id(meta, part, prefix),
            Conversion::Rewrite(rewrite) => {
                let Some(new) = rewrite.new_id(prefix) else { return Ok(self.unmapped(prefix)) };
                draft.old_ids[part as usize] = Some(prefix.id);
                match rewrite.layout(prefix.layout, new)? {
                    layout if layout.is_like(prefix.layout) => {
                        draft.swap_id_in_header(meta, part, prefix, layout, new.id);
                    }
                    _ => draft.remove_id(meta, part, prefix),
                }
            }
        }
        Ok(Fate::Tombstone)
    }

    fn strip(self, draft: &mut Draft) -> Result<Fate, RunError> {
        let verdict = self.0.judge(check)?;
        match self.certain_prefix(&verdict) {
            Ok(prefix) => self.convert(prefix, verdict, None, draft),
            Err(fate) => Ok(fate),
        }
    }

    fn add(self, target: NewPrefix, draft: &mut Draft) -> Result<Fate, RunError> {
        let choices = self.0.choices;
        choices.schema.as_ref().map(Plan::of).transpose()?;
        // Here a kind names what to write, and not what is there.
        let prefix =
            if choices.prefix.kind().is_some() { PrefixChoice::Auto } else { choices.prefix };
        let mut verdict = Query { prefix, ..*self.0 }.judge(check)?;
        let is_sound = verdict.fault.is_none();
        match (verdict.doubt(), verdict.reading.prefix) {
            (Some(doubt @ Doubt::BareOrPrefixed(_)), _) => return Ok(self.unframed(doubt)),
            (_, Some(prefix)) if is_sound || prefix.is_convincing() => {
                return Ok(self.unframed(
                    "it has a prefix already; change it with `prefix rewrite`, or if it has none, \
                     pass --prefix none",
                ));
            }
            (_, Some(_)) => {
                verdict = Query { prefix: PrefixChoice::None, ..*self.0 }.judge(check)?
            }
            (_, None) => {}
        }
        let reading = &verdict.reading;
        let format = reading.schema.and_then(|schema| schema.format()).or(reading.format);
        match &verdict.fault {
            Some(fault) if reading.schema.is_some() => {
                return Ok(self.unframed(format_args!("the schema does not read it: {fault}")));
            }
            Some(fault) if format.is_some() && !verdict.is_unchecked() => {
                return Ok(self.unframed(format_args!("it is not in the format of -f: {fault}")));
            }
            None if reading.guessed_format() == Some(Selector::FORMAT) => {
                return Ok(self.unframed(
                    "it reads as Protobuf, which needs a message index; pass -s, -f protobuf or \
                     -f avro",
                ));
            }
            _ => {}
        }
        self.frame(&verdict, format, Some(target), draft)
    }

    #[inline]
    fn rewrite(self, rewrite: &Rewrite, draft: &mut Draft) -> Result<Fate, RunError> {
        if let Some(kind) = self.second_prefix(rewrite)? {
            return Ok(self.unframed(format_args!(
                "it has a schema ID in a header, and also starts like the {} prefix; if it has \
                 both, remove the header with `wirelens prefix strip`, and if not, pass -r or -s",
                kind.name()
            )));
        }
        // --to promises a record that this kind's consumers read, which takes a look at the body.
        let (prefix, verdict) = match self.0.evident_prefix().filter(|_| rewrite.to.is_none()) {
            Some(prefix) => (prefix, None),
            None => {
                let verdict = self.0.judge(check)?;
                let entry = verdict.reading.entry.filter(|_| rewrite.map.is_some());
                entry.map_or(Ok(()), |entry| rewrite.meanings.check(entry))?;
                let found = verdict.reading.prefix.filter(|&it| rewrite.new_id(it).is_none());
                match found.map_or_else(|| self.certain_prefix(&verdict), Ok) {
                    Ok(prefix) => (prefix, Some(verdict)),
                    Err(fate) => return Ok(fate),
                }
            }
        };
        let Some(new) = rewrite.new_id(prefix) else { return Ok(self.unmapped(prefix)) };
        draft.old_ids[self.part() as usize] = Some(prefix.id);
        let layout = rewrite.layout(prefix.layout, new)?;
        if !layout.is_like(prefix.layout) {
            let verdict = verdict.map_or_else(|| self.0.judge(check), Ok)?;
            let target = NewPrefix { kind: layout.kind, placement: layout.placement(), id: new.id };
            return self.convert(prefix, verdict, Some(target), draft);
        }
        if let Some(verdict) = verdict.filter(|_| rewrite.to.is_some())
            && let Err(NoPlan::Broken(fault)) = &verdict.reading.plan
        {
            return Ok(self.unframed(fault));
        }
        draft.swap_id(self.0.meta, self.part(), self.0.payload, prefix, layout, new.id);
        Ok(Fate::Converted)
    }

    /// A prefix besides the ID in a header, which would keep its old ID or end up behind a new one.
    /// Avro may start like a prefix by chance, so a schema that reads the payload rules it out.
    #[inline]
    fn second_prefix(self, rewrite: &Rewrite) -> Result<Option<Kind>, RunError> {
        let Ok(Some(stated)) = header::prefix(self.0.meta, self.part()) else { return Ok(None) };
        let Some(new) = rewrite.new_id(stated) else { return Ok(None) };
        let leaves_header = rewrite.layout(stated.layout, new)?.placement() == Placement::Prefix;
        let is_mapped = |id| rewrite.map.as_ref().is_some_and(|map| map.get(id).is_some());
        let mut prefixes = Prefix::in_payload(self.0.payload, None).filter(Prefix::is_convincing);
        let Some(second) = prefixes.find(|it| leaves_header || is_mapped(it.id)) else {
            return Ok(None);
        };
        let verdict = self.0.judge(check)?;
        let is_bare = verdict.fault.is_none() && verdict.reading.schema.is_some();
        Ok((!is_bare).then(|| second.kind()))
    }

    /// The verdict's prefix, or the fate of a payload that has none for certain.
    fn certain_prefix(self, verdict: &Verdict<'a>) -> Result<Prefix<'a>, Fate> {
        match (verdict.doubt_of_prefix(), &verdict.fault) {
            (Some(Doubt::UnreadBody(_)), Some(fault)) if verdict.reading.plan.is_err() => {
                Err(self.unframed(fault))
            }
            (Some(doubt @ Doubt::UnreadBody(_)), Some(fault)) => {
                Err(self.unframed(format_args!("{fault}; {doubt}")))
            }
            (Some(doubt), _) => Err(self.unframed(doubt)),
            (None, _) => {
                verdict.reading.prefix.ok_or_else(|| self.unframed("it has no schema-ID prefix"))
            }
        }
    }

    /// Puts the body behind `target`. Where the body starts depends on its format.
    fn convert(
        self,
        prefix: Prefix<'a>,
        verdict: Verdict<'a>,
        target: Option<NewPrefix>,
        draft: &mut Draft,
    ) -> Result<Fate, RunError> {
        let (reading, is_sound) = (&verdict.reading, verdict.fault.is_none());
        let read_as = reading.plan.as_ref().ok().filter(|plan| is_sound && !plan.is_guess());
        let format = read_as.and_then(|plan| plan.format()).or(reading.format);
        if reading.schema.is_some() {
            return match format {
                None if !is_sound => Ok(self.unframed(Doubt::UnreadBody(prefix.kind()))),
                _ => self.frame(&verdict, format, target, draft),
            };
        }
        let judge_as = |format| {
            let prefix = PrefixChoice::Only(prefix.kind());
            Query { prefix, format: Some(format), ..*self.0 }.judge(check)
        };
        match (format, &reading.miss) {
            (None, Some(miss)) if target.is_none() => Ok(Fate::Unmapped(self.say(miss))),
            // Bytes that cannot be Protobuf have no index to convert, whatever else they are.
            (None, _)
                if prefix.layout.may_select_in_payload()
                    && (target.is_none() || judge_as(Selector::FORMAT)?.fault.is_none()) =>
            {
                let missing = |miss| Fate::Unmapped(self.say(miss));
                reading.miss.as_ref().map(missing).ok_or_else(|| self.needs_format())
            }
            (None, _) => self.frame(&judge_as(Format::Avro)?, None, target, draft),
            (Some(stated), Some(_)) => self.frame(&judge_as(stated)?, format, target, draft),
            (Some(_), None)
                if self.0.prefix == PrefixChoice::Auto && has_chance_index(&verdict) =>
            {
                Ok(self.unframed(format_args!(
                    "it does not read as Protobuf, so the length of its prefix is in doubt; if it \
                     is Protobuf, pass --prefix {}",
                    prefix.kind().name()
                )))
            }
            (Some(_), None) => self.frame(&verdict, format, target, draft),
        }
    }

    /// A damaged body is carried over, as long as its start is known.
    fn frame(
        self,
        verdict: &Verdict<'a>,
        format: Option<Format>,
        target: Option<NewPrefix>,
        draft: &mut Draft,
    ) -> Result<Fate, RunError> {
        let (reading, meta) = (&verdict.reading, self.0.meta);
        if let Err(NoPlan::Broken(fault)) = &reading.plan {
            return Ok(self.unframed(fault));
        }
        if let Some(NewPrefix { kind, .. }) = target {
            let is_apicurios = matches!(kind, Kind::Apicurio | Kind::ApicurioLong);
            if header::says_json(meta, self.part()) && !is_apicurios {
                return Ok(self.unframed(format_args!(
                    "its body is Avro written as JSON, and consumers of the {} prefix read only \
                     the binary form; pipe `wirelens decode` to `wirelens encode --json spec`",
                    kind.name()
                )));
            }
            if let Some(doubt @ Doubt::EitherType(..)) = verdict.doubt()
                && reading.prefix.is_some_and(|old| old.layout.selects != kind.selects())
            {
                return Ok(self.unframed(doubt));
            }
        }
        if let (Some(NewPrefix { kind, .. }), &Ok(plan)) = (target, &reading.plan)
            && reading.prefix.is_some_and(|old| old.layout.selects != kind.selects())
            && let Some(name) = plan.type_name().filter(|_| format == Some(Selector::FORMAT))
            && kind.selects() != Selects::Nothing
            && Selector::naming(kind.selects(), plan).is_none()
        {
            let kind = kind.name();
            return Ok(self.unframed(format_args!("the {kind} prefix has no way to name {name}")));
        }
        draft.frame(meta, self.part(), reading, format, target)?;
        Ok(Fate::Converted)
    }

    #[inline]
    const fn part(self) -> Part {
        self.0.choices.part
    }

    #[cold]
    fn say(self, why: impl Display) -> String {
        format!("{}: {why}", self.part().name())
    }

    fn unframed(self, why: impl Display) -> Fate {
        Fate::Unframed(self.say(why))
    }

    fn unmapped(self, prefix: Prefix<'_>) -> Fate {
        Fate::Unmapped(self.say(format_args!("the ID {} is not in the map", prefix.id)))
    }

    fn needs_format(self) -> RunError {
        let keys_flag = if self.part() == Part::Key { " (--key-schema beside values)" } else { "" };
        RunError::Usage(format!(
            "the format of the {}s is unknown, and a Protobuf prefix is longer than others: pass \
             -f FORMAT, a schema with -s{keys_flag}, or a registry with -r",
            self.part().name()
        ))
    }
}

/// Whether what was taken for a message index may be the start of a body in another format. Only
/// the index 0 is too usual to doubt.
fn has_chance_index(verdict: &Verdict<'_>) -> bool {
    let reading = &verdict.reading;
    let is_unsupported = verdict.fault.is_some() || reading.body().is_at_end();
    match &reading.selector {
        Some((Selector::Path { unsigned: true, .. }, 1..)) => is_unsupported,
        Some((Selector::Path { .. }, 2..)) => verdict.fault.is_some(),
        _ => false,
    }
}
