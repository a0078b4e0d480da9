//! The ways to read the body behind one prefix with one schema, best first.

use std::fmt::Display;

use super::choices::PrefixChoice;
use super::query::Query;
use super::reading::{NoPlan, Reading};
use super::{header, text};
use crate::format::{Format, Plan, Schema, TypeId, json};
use crate::prefix::{Kind, Placement, Prefix, SchemaId, Selector, Selects};
use crate::records::ContainerValue;
use crate::wire::{Fault, Span};

/// How a candidate stands against those that follow it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// If it is sound, it is the reading.
    Ahead,
    /// Only how well each fits can tell.
    Level,
}

/// Hands readings to `offer`, and stops at the first that it takes.
pub struct Candidates<'q, 'a, F> {
    pub query: &'q Query<'a>,
    pub offer: F,
}

impl<'a, F: FnMut(&Reading<'a>, Standing) -> bool> Candidates<'_, 'a, F> {
    /// Completes `reading`, which has its prefix and schema. True if it was taken as it is now.
    #[inline]
    pub fn of(&mut self, reading: &mut Reading<'a>) -> bool {
        match (reading.inflate(), reading.schema) {
            (Err(fault), _) => self.refuse_with(reading, fault),
            (Ok(()), Some(schema)) => self.with_schema(reading, schema),
            (Ok(()), None) => self.without_schema(reading),
        }
    }

    #[inline]
    fn plan(&mut self, reading: &mut Reading<'a>, plan: Plan<'a>, standing: Standing) -> bool {
        reading.plan = Ok(plan);
        (self.offer)(reading, standing)
    }

    /// Offers a reading that fails where its body would start, so that the failure is known.
    #[cold]
    fn refuse(&mut self, reading: &mut Reading<'a>, why: impl Display) -> bool {
        let body = reading.body().ahead();
        let first_byte = Span::new(body.start, body.end.min(body.start + 1));
        self.refuse_with(reading, Fault::invalid(first_byte, why))
    }

    fn refuse_with(&mut self, reading: &mut Reading<'a>, fault: Fault) -> bool {
        reading.plan = Err(NoPlan::Broken(fault));
        (self.offer)(reading, Standing::Ahead)
    }

    #[inline]
    fn with_schema(&mut self, reading: &mut Reading<'a>, schema: &'a Schema) -> bool {
        if let Some(prefix) = reading.prefix.filter(|it| it.selects(schema.format())) {
            return self.with_selector(reading, prefix);
        }
        let root = match self.root(reading, schema) {
            Ok(root) => root,
            Err(fault) => return self.refuse_with(reading, fault),
        };
        let plan = match Plan::of_type(schema, root) {
            Ok(plan) => self.as_framed(reading, plan),
            Err(why) => return self.refuse(reading, why),
        };
        if let Some(prefix) = reading.prefix
            && prefix.layout.format.is_some_and(|only| plan.format() != Some(only))
        {
            let (kind, title) = (prefix.kind().name(), schema.title());
            return self.refuse(reading, format_args!("the {kind} prefix cannot carry {title}"));
        }
        let Some(variants) = plan.variants(schema, reading.body().rest()) else {
            return self.plan(reading, plan, Standing::Ahead);
        };
        let standing = if variants.first_is_ahead { Standing::Ahead } else { Standing::Level };
        variants.plans.into_iter().any(|plan| self.plan(reading, plan, standing))
    }

    /// The type that a fingerprint names in the user's schema, or else the schema's root.
    #[inline]
    fn root(&self, reading: &Reading<'a>, schema: &Schema) -> Result<Option<TypeId>, Fault> {
        let Some(prefix @ Prefix { id: SchemaId::Fingerprint(stated), .. }) =
            reading.prefix.filter(|_| reading.entry.is_none())
        else {
            return Ok(schema.root);
        };
        match self.query.choices.fingerprints().iter().find(|(known, _)| *known == stated) {
            Some(&(_, id)) => Ok(Some(id)),
            None if self.query.prefix != PrefixChoice::Auto => Ok(schema.root),
            None => Err(Fault::invalid(
                Span::new(prefix.layout.magic.len(), prefix.len()),
                "the fingerprint does not match the schema of -s; pass the writer's schema, or \
                 --prefix single-object to read it anyway",
            )),
        }
    }

    /// `plan` as the serializer that wrote this prefix and these headers bends it.
    #[inline]
    fn as_framed(&self, reading: &Reading<'a>, plan: Plan<'a>) -> Plan<'a> {
        let layout = reading.prefix.map(|prefix| prefix.layout);
        if layout.is_some_and(|layout| layout.format == Some(Format::Json))
            || header::says_json(self.query.meta, self.query.choices.part)
        {
            return plan.in_json();
        }
        match layout.zip(plan.blob()) {
            Some((layout, blob)) if layout.without_length.drops(blob) => plan.without_length(),
            _ => plan,
        }
    }

    fn without_schema(&mut self, reading: &mut Reading<'a>) -> bool {
        if let Some(format) = reading.format {
            return self.guess(reading, format);
        }
        let (payload, setting) = (reading.payload, self.query.setting);
        if reading.prefix.is_none() && ContainerValue::opens(payload) {
            reading.plan = Err(NoPlan::Container);
            return (self.offer)(reading, Standing::Ahead);
        }
        if reading.prefix.is_none() && text::is_string(payload) {
            if setting.is_file && text::spellings(payload).iter().any(|it| it.is_unmistakable) {
                return false;
            }
            let usual = setting.usual_format.filter(|_| !text::is_words(payload));
            let mut formats = json::opens(payload).then_some(Format::Json).into_iter().chain(usual);
            return formats.any(|format| self.guess(reading, format))
                || self.plan(reading, Plan::Text, Standing::Ahead);
        }
        let body = reading.body().rest();
        let formats = Format::likely(body, reading.prefix.is_some());
        let usual = setting.usual_format.filter(|it| !json::opens(body) && formats.contains(it));
        let others = formats.iter().copied().filter(|&format| Some(format) != usual);
        usual.into_iter().chain(others).any(|format| self.guess(reading, format))
    }

    fn guess(&mut self, reading: &mut Reading<'a>, format: Format) -> bool {
        reading.selector = None;
        match reading.prefix.filter(|prefix| prefix.selects(Some(format))) {
            Some(prefix) => self.with_selector(reading, prefix),
            None => Plan::guess(format).is_some_and(|it| self.plan(reading, it, Standing::Ahead)),
        }
    }

    /// Offers the body behind each way to read the message's index or name.
    fn with_selector(&mut self, reading: &mut Reading<'a>, prefix: Prefix<'a>) -> bool {
        let (payload, inflated) = (reading.payload, reading.inflated.clone());
        let content = inflated.as_deref().map_or(&payload[prefix.len()..], Vec::as_slice);
        let selects = prefix.layout.selects;
        let in_header = prefix.header_rest.filter(|_| selects == Selects::ByPath);
        let written = Selector::read(selects, in_header.unwrap_or(content))
            .filter(|&(_, length)| in_header.is_none_or(|rest| rest.len() == length))
            .map(|(selector, length)| (selector, if in_header.is_some() { 0 } else { length }));
        let mut has_selector = false;
        for selector in written.chain(self.unwritten_selector(prefix).map(|found| (found, 0))) {
            has_selector = true;
            reading.selector = Some(selector);
            if self.selected(reading) {
                return true;
            }
        }
        let why = "expected the index or name of a Protobuf message after the schema ID";
        !has_selector && self.refuse(reading, why)
    }

    /// Apicurio may leave its `Ref` out. Its short prefix is then also Confluent's with the index
    /// forgotten, which is the likelier story, so `auto` does not read it that way.
    fn unwritten_selector(&self, prefix: Prefix<'_>) -> Option<Selector> {
        let is_like_confluent = prefix.kind() == Kind::Apicurio
            && prefix.layout.placement() == Placement::Prefix
            && self.query.prefix == PrefixChoice::Auto;
        (prefix.layout.selects == Selects::ByName && !is_like_confluent).then(|| {
            let named = header::message_name(self.query.meta, self.query.choices.part);
            named.map_or(Selector::First, |name| Selector::Name(name.to_owned()))
        })
    }

    /// Offers the messages that the reading's selector may mean.
    fn selected(&mut self, reading: &mut Reading<'a>) -> bool {
        let Some((selector, length)) = &reading.selector else { return false };
        let schema = reading.schema;
        let is_chosen = self.query.choices.type_name.is_some() && !reading.is_by_registry();
        if let Some(schema) = schema.filter(|_| !is_chosen)
            && let usual @ Some(_) = selector.usual_message(schema)
            && let Ok(plan) = Plan::of_type(schema, usual)
        {
            return self.plan(reading, plan, Standing::Ahead);
        }
        let mut messages = schema.map(|schema| selector.messages(schema)).unwrap_or_default();
        let is_credible = !messages.is_empty() || !selector.could_be_a_field();
        match (schema, Plan::guess(Selector::FORMAT)) {
            // With nothing behind it, an index is no evidence of Protobuf.
            (None, _) if reading.format.is_none() && reading.body().is_at_end() => return false,
            (None, Some(plan)) if is_credible => return self.plan(reading, plan, Standing::Ahead),
            (Some(schema), _) if is_credible && is_chosen => messages = Vec::from_iter(schema.root),
            _ => {}
        }
        let Some(schema) = schema.filter(|_| !messages.is_empty()) else {
            let span = Span::new(reading.content().1, reading.content().1 + length);
            let why = match schema {
                Some(_) => format!("the schema has no {selector}"),
                None => format!("{selector} is implausible; the message index is probably missing"),
            };
            return self.refuse_with(reading, Fault::invalid(span, why));
        };
        // Clients count nested messages differently, and most bytes read as most messages.
        let standing = if messages.len() == 1 { Standing::Ahead } else { Standing::Level };
        let mut plans = messages.into_iter().flat_map(|id| Plan::of_type(schema, Some(id)));
        plans.any(|plan| self.plan(reading, plan, standing))
    }
}
