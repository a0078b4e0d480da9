//! The ways to read the body behind one prefix with one schema, best first.

use std::rc::Rc;

use super::choices::{Choices, PrefixChoice};
use super::header;
use super::reading::{NoPlan, Reading};
use crate::format::thrift::{self, Protocol};
use crate::format::{Format, Model, Plan, Schema, TypeId, avro, json, protobuf};
use crate::prefix::{Kind, Placement, Prefix, SchemaId, Selector, Selects, WithoutLength};
use crate::records::Meta;
use crate::wire::compress::{Compression, InflateError};
use crate::wire::{Fault, Span};

const SHORT: usize = 6;

/// Offers readings to `accept`, and stops at the first that it takes.
pub struct Candidates<'a, F> {
    pub choices: &'a Choices,
    pub prefix_choice: PrefixChoice,
    pub format: Option<Format>,
    pub meta: &'a Meta,
    pub accept: F,
}

impl<'a, F: FnMut(&Reading<'a>) -> bool> Candidates<'a, F> {
    /// Completes `reading`, which has its prefix and schema. True if it was accepted as it is now.
    #[inline]
    pub fn offer(&mut self, reading: &mut Reading<'a>) -> bool {
        if let Some(prefix) = reading.prefix.filter(|prefix| prefix.layout.zlib) {
            match Compression::Zlib.inflate(&reading.payload[prefix.len()..]) {
                Ok(inflated) => reading.inflated = Some(Rc::new(inflated)),
                Err(InflateError::OverLimit(over)) => {
                    let fault = Fault::over_limit(Span::at(prefix.len()), over);
                    return self.refuse_with(reading, fault);
                }
                Err(why) => return self.refuse(reading, why),
            }
        }
        let only = reading.prefix.and_then(|prefix| prefix.layout.format);
        let Some(schema) = reading.schema else {
            return self.guesses(reading, only.or(self.format));
        };
        match (&schema.model, only) {
            (Model::Avro(_), Some(Format::Json)) => self.plan(reading, Plan::Json(None)),
            (Model::Avro(avro), _) if schema.format != Some(Format::Json) => {
                self.avro(reading, schema, avro)
            }
            (Model::Protobuf(protobuf), None) => self.protobuf(reading, Some(protobuf)),
            (Model::Thrift(thrift), None) if schema.format.is_none() => {
                let protocols = likely_protocols(reading.body().rest());
                let plan = |protocol| Plan::Thrift(Some((&**thrift, schema.root)), protocol);
                protocols.into_iter().any(|protocol| self.plan(reading, plan(protocol)))
            }
            _ => match Plan::of(schema) {
                Ok(plan) if only.is_some() && plan.format() != only => false,
                Ok(plan) => self.plan(reading, plan),
                Err(why) => self.refuse(reading, why),
            },
        }
    }

    #[inline]
    fn plan(&mut self, reading: &mut Reading<'a>, plan: Plan<'a>) -> bool {
        reading.plan = Ok(plan);
        (self.accept)(reading)
    }

    /// Offers a reading that fails where its body would start, so that the failure is known.
    #[cold]
    fn refuse(&mut self, reading: &mut Reading<'a>, why: impl std::fmt::Display) -> bool {
        let body = reading.body().ahead();
        let first_byte = Span::new(body.start, body.end.min(body.start + 1));
        self.refuse_with(reading, Fault::invalid(first_byte, why))
    }

    fn refuse_with(&mut self, reading: &mut Reading<'a>, fault: Fault) -> bool {
        reading.plan = Err(NoPlan::Broken(fault));
        (self.accept)(reading)
    }

    #[inline]
    fn avro(&mut self, reading: &mut Reading<'a>, schema: &Schema, avro: &'a avro::Schema) -> bool {
        let mut root = schema.root;
        if let Some(prefix @ Prefix { id: SchemaId::Fingerprint(found), .. }) = reading.prefix
            && reading.entry.is_none()
        {
            match self.choices.fingerprints().iter().find(|(known, _)| *known == found) {
                Some(&(_, id)) => root = Some(id),
                None if self.prefix_choice == PrefixChoice::Auto => {
                    let why = "this is not the fingerprint of the given schema, so another wrote the \
                               payload; pass that one, or --prefix single-object to read it anyway";
                    let span = Span::new(prefix.layout.magic.len(), prefix.len());
                    return self.refuse_with(reading, Fault::invalid(span, why));
                }
                None => {}
            }
        }
        let Some(root) = root else {
            return self.refuse(reading, schema.needs_type());
        };
        let plan = match reading.prefix.map_or(WithoutLength::Nothing, |p| p.layout.without_length)
        {
            _ if header::says_json(self.meta, self.choices.part) => Plan::Json(None),
            WithoutLength::Nothing => Plan::Avro(avro, root),
            _ if avro.is_bytes(root) => Plan::WithoutLength { is_text: false },
            WithoutLength::BytesAndString if avro.is_string(root) => {
                Plan::WithoutLength { is_text: true }
            }
            _ => Plan::Avro(avro, root),
        };
        self.plan(reading, plan)
    }

    fn guesses(&mut self, reading: &mut Reading<'a>, only: Option<Format>) -> bool {
        let body = reading.body().rest();
        let is_json = json::opens(body);
        let formats: &[Format] = match (&only, thrift::protocol_by_magic(body)) {
            (Some(format), _) => std::slice::from_ref(format),
            _ if is_json && reading.prefix.is_some() => &[Format::Json, Format::Protobuf],
            _ if is_json => &[Format::Json, Format::Protobuf, Format::ThriftCompact],
            _ if reading.prefix.is_some() => &[Format::Protobuf],
            (None, Some(Protocol::Compact)) => &[Format::ThriftCompact, Format::Protobuf],
            // A field that is zero or empty is also a short compact struct.
            _ if body.len() <= SHORT => {
                &[Format::ThriftBinary, Format::Protobuf, Format::ThriftCompact]
            }
            _ => &Format::GUESSED,
        };
        let usual = self.choices.usual_format.get().copied().flatten();
        let usual = usual.filter(|usual| !is_json && formats.contains(usual));
        let others = formats.iter().filter(|&&format| Some(format) != usual);
        usual.iter().chain(others).any(|&format| {
            reading.selector = None;
            match Plan::guess(format) {
                Some(Plan::Protobuf(_)) => self.protobuf(reading, None),
                Some(plan) => self.plan(reading, plan),
                None => false,
            }
        })
    }

    fn protobuf(
        &mut self,
        reading: &mut Reading<'a>,
        schema: Option<&'a protobuf::Schema>,
    ) -> bool {
        let Some(prefix) = reading.prefix.filter(|p| p.layout.selects != Selects::Nothing) else {
            return match reading.schema.map_or(Ok(Plan::Protobuf(None)), Plan::of) {
                Ok(plan) => self.plan(reading, plan),
                Err(why) => self.refuse(reading, why),
            };
        };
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
            if self.selected(reading, schema) {
                return true;
            }
        }
        let why = "expected the index or name of a Protobuf message behind the schema ID";
        !has_selector && self.refuse(reading, why)
    }

    /// Apicurio may leave its `Ref` out. Its short prefix is then also Confluent's with the index
    /// forgotten, which is the likelier story, so `auto` does not read it that way.
    fn unwritten_selector(&self, prefix: Prefix<'_>) -> Option<Selector> {
        let is_like_confluent = prefix.kind() == Kind::Apicurio
            && prefix.layout.placement() == Placement::Prefix
            && self.prefix_choice == PrefixChoice::Auto;
        (prefix.layout.selects == Selects::ByName && !is_like_confluent).then(|| {
            let named = header::message_name(self.meta, self.choices.part);
            named.map_or(Selector::First, |name| Selector::Name(name.to_owned()))
        })
    }

    /// Offers the messages that the reading's selector may mean.
    fn selected(
        &mut self,
        reading: &mut Reading<'a>,
        schema: Option<&'a protobuf::Schema>,
    ) -> bool {
        let Some((selector, length)) = &reading.selector else { return false };
        let mut messages = schema.map(|schema| selector.messages(schema)).unwrap_or_default();
        let is_credible = !messages.is_empty() || !selector.could_be_a_field();
        let chosen = reading.schema.and_then(|schema| schema.root);
        let chosen = chosen.filter(|_| self.choices.type_name.is_some() && reading.entry.is_none());
        match (schema, chosen) {
            // With nothing behind it, an index is no evidence of Protobuf.
            (None, _) if self.format.is_none() && reading.body().is_at_end() => return false,
            (None, _) if is_credible => return self.plan(reading, Plan::Protobuf(None)),
            (_, Some(root)) if is_credible => messages = vec![root],
            _ => {}
        }
        let Some(schema) = schema.filter(|_| !messages.is_empty()) else {
            let span = Span::new(reading.content().1, reading.content().1 + length);
            let why = match schema {
                Some(_) => format!("the schema has no {selector}"),
                None => format!("{selector} is likelier a body whose index is missing"),
            };
            return self.refuse_with(reading, Fault::invalid(span, why));
        };
        let plan = |message: TypeId| Plan::Protobuf(Some((schema, message)));
        if messages.len() > 1 {
            // Clients count nested messages differently, and most bytes read as most messages.
            messages.sort_by_cached_key(|&message| !reading.fits(plan(message)));
        }
        messages.into_iter().any(|message| self.plan(reading, plan(message)))
    }
}

/// A binary struct starts with a small type code, and a compact one seldom does.
fn likely_protocols(body: &[u8]) -> [Protocol; 2] {
    let by_first_byte =
        || if body.first() > Some(&0x10) { Protocol::Compact } else { Protocol::Binary };
    match thrift::protocol_by_magic(body).unwrap_or_else(by_first_byte) {
        Protocol::Binary => [Protocol::Binary, Protocol::Compact],
        Protocol::Compact => [Protocol::Compact, Protocol::Binary],
    }
}
