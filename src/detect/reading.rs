//! One way to read a payload: a prefix or none, and a plan for the body.

use std::fmt::{self, Display};
use std::rc::Rc;

use super::fit::Fit;
use super::text;
use super::window::Window;
use crate::format::{Format, Plan, Schema, Style, json};
use crate::prefix::{Kind, Part, Prefix, SchemaId, Selector};
use crate::records::ContainerValue;
use crate::schemas::{Miss, Registered};
use crate::wire::compress::Compression;
use crate::wire::{
    Annotator, Check, Coding, Cursor, Fault, Role, Sink, Span, Trace, Trail, on_trial,
};

#[derive(Clone)]
pub struct Reading<'a> {
    pub payload: &'a [u8],
    pub prefix: Option<Prefix<'a>>,
    /// What lies behind a prefix that says zlib.
    pub inflated: Option<Rc<Vec<u8>>>,
    /// Which Protobuf message the prefix names, and how many bytes of the payload that takes.
    pub selector: Option<(Selector, usize)>,
    /// How many bytes at the end of a key are its window.
    pub window: usize,
    /// The body's format, if the record, a registry, the ID map or `-f` states it.
    pub format: Option<Format>,
    /// What a registry has under the ID, or why none had anything.
    pub entry: Option<&'a Registered>,
    pub miss: Option<Miss>,
    pub schema: Option<&'a Schema>,
    pub plan: Result<Plan<'a>, NoPlan>,
}

/// Why no plan is at hand.
#[derive(Clone, Debug)]
pub enum NoPlan {
    NoSchema,
    /// Only registries say how to read, and it has no ID to look up.
    NoId {
        others_have_one: bool,
    },
    Broken(Fault),
    /// It needs none: the payload is an Avro container, which brings its schema.
    Container,
}

impl NoPlan {
    /// What is wrong with a payload that is [`Self::NoId`].
    pub fn lack_of_id(others_have_one: bool) -> String {
        format!(
            "it has no schema ID{}, so the registry's deserializers reject it; to read it anyway, \
             pass its schema with -s or its format with -f",
            if others_have_one { ", unlike other records of the input" } else { "" }
        )
    }
}

impl<'a> Reading<'a> {
    /// A reading that has yet to get its schema and plan.
    #[inline]
    pub fn new(payload: &'a [u8], prefix: Option<Prefix<'a>>) -> Self {
        Self {
            payload,
            prefix,
            inflated: None,
            selector: None,
            window: 0,
            format: None,
            entry: None,
            miss: None,
            schema: None,
            plan: Err(NoPlan::NoSchema),
        }
    }

    /// Whether `payload` can be read with neither a schema nor a guess.
    pub(super) fn describes_itself(payload: &[u8]) -> bool {
        text::is_string(payload)
            || (json::opens(payload) && text::as_text(payload).is_some())
            || ContainerValue::opens(payload)
    }

    /// Whether the schema is the one that a registry has under the ID.
    #[inline]
    pub fn is_by_registry(&self) -> bool {
        self.entry.zip(self.schema).is_some_and(|(entry, used)| std::ptr::eq(&*entry.schema, used))
    }

    /// The type that its prefix has chosen among the schema's, in so many words.
    #[inline]
    pub fn named_type(&self) -> Option<&'a str> {
        let (selector, length) = self.selector.as_ref()?;
        let is_written = *length > 0 || matches!(selector, Selector::Path { .. });
        self.plan.as_ref().ok().filter(|_| is_written)?.type_name()
    }

    /// Whether the body is still compressed.
    #[inline]
    pub(super) fn is_deflated(&self) -> bool {
        self.inflated.is_none() && self.prefix.is_some_and(|prefix| prefix.layout.zlib)
    }

    /// Decompresses the body, if the prefix says so.
    #[inline]
    pub(super) fn inflate(&mut self) -> Result<(), Fault> {
        if self.is_deflated() {
            self.inflated = Some(Rc::new(self.inflated_body()?));
        }
        Ok(())
    }

    #[cold]
    fn inflated_body(&self) -> Result<Vec<u8>, Fault> {
        let body = self.body();
        let first_byte = Span::new(body.offset(), body.ahead().end.min(body.offset() + 1));
        Compression::Zlib.inflate(body.rest()).map_err(|it| it.at(first_byte))
    }

    /// The payload without its window, and the window.
    #[inline]
    pub fn split_window(&self) -> (&'a [u8], &'a [u8]) {
        self.payload.split_at(self.payload.len() - self.window)
    }

    /// The bytes that hold the selector and the body, and where in them the selector starts.
    #[inline]
    pub fn content(&self) -> (&[u8], usize) {
        match &self.inflated {
            Some(inflated) => (inflated, 0),
            None => (self.split_window().0, self.prefix.map_or(0, |prefix| prefix.len())),
        }
    }

    /// A cursor at the start of the body.
    #[inline]
    pub fn body(&self) -> Cursor<'_> {
        let (bytes, start) = self.content();
        Cursor::at(bytes, start + self.selector.as_ref().map_or(0, |&(_, length)| length))
    }

    /// Reads the body, all of which must be used.
    #[inline]
    pub fn read<S: Sink>(&self, style: Style, sink: &mut S) -> Result<(), Fault> {
        match &self.plan {
            Ok(plan) => plan.read(style, &mut self.body(), sink),
            Err(why) => self.read_unplanned(why, style, sink),
        }
    }

    /// Whether it reads, without the cost of saying how many bytes are left over.
    pub(super) fn is_sound(&self) -> bool {
        match self.plan {
            Ok(plan) => self.reads_as(plan),
            Err(_) => self.read(Style::Plain, &mut Check).is_ok(),
        }
    }

    fn reads_as(&self, plan: Plan<'_>) -> bool {
        let mut body = self.body();
        on_trial(|| plan.read_value(Style::Plain, &mut body, &mut Check)).is_ok()
            && body.is_at_end()
    }

    #[cold]
    fn read_unplanned<S: Sink>(
        &self,
        why: &NoPlan,
        style: Style,
        sink: &mut S,
    ) -> Result<(), Fault> {
        let message = match (why, &self.miss, self.prefix) {
            (NoPlan::Container, ..) => return ContainerValue(self.body()).read(style, sink),
            (NoPlan::Broken(fault), ..) => return Err(fault.clone()),
            (NoPlan::NoId { others_have_one }, ..) => NoPlan::lack_of_id(*others_have_one),
            (NoPlan::NoSchema, Some(miss), _) => miss.to_string(),
            (NoPlan::NoSchema, None, Some(prefix)) => format!(
                "a schema is needed to read this: pass the registry that has ID {} with -r, \
                 or the writer's schema with -s",
                prefix.id
            ),
            (NoPlan::NoSchema, None, None) => {
                "this is not Protobuf, Thrift or JSON. If it is Avro, a schema is needed: pass \
                 the writer's schema with -s"
                    .to_owned()
            }
        };
        Err(Fault::invalid(Span::at(self.body().offset()), message))
    }

    /// How well `plan` explains the body.
    pub fn fit(&self, plan: Plan<'_>) -> Fit {
        Fit::of(plan, self.body())
    }

    /// Whether `plan` reads the body as its own writer's.
    pub fn fits(&self, plan: Plan<'_>) -> bool {
        self.clean_fit(plan).is_some()
    }

    /// Most plans that are tried fail, which a glance or a plain reading finds sooner.
    pub(super) fn clean_fit(&self, plan: Plan<'_>) -> Option<Fit> {
        let reads = plan.may_fit(self.body()) && self.reads_as(plan);
        reads.then(|| self.fit(plan)).filter(|fit| fit.is_clean(plan))
    }

    /// Whether the body has fields, and `plan` knows none. The first few bytes mostly settle that.
    pub(super) fn is_foreign_to(&self, plan: Plan<'_>) -> bool {
        if plan.opens_as_declared(&self.body()) {
            return false;
        }
        let head = self.body().rest().first_chunk::<16>();
        on_trial(|| {
            head.is_none_or(|head| Fit::of(plan, Cursor::new(head)).declared == 0)
                && self.fit(plan).is_foreign()
        })
    }

    /// The format, if nothing but the body's own bytes speaks for it.
    #[inline]
    pub fn guessed_format(&self) -> Option<Format> {
        self.plan.as_ref().ok().filter(|plan| plan.is_guess() && self.format.is_none())?.format()
    }

    /// The same, or the encoding that was taken where the schema has several.
    pub(super) fn inferred_format(&self) -> Option<Format> {
        self.guessed_format().or_else(|| self.variants().and(self.plan.as_ref().ok()?.format()))
    }

    /// Whether each of the schema's encodings reads the body, as they do an empty struct.
    pub(super) fn reads_in_every_encoding(&self) -> bool {
        self.variants().is_some_and(|plans| plans.into_iter().all(|plan| self.reads_as(plan)))
    }

    fn variants(&self) -> Option<[Plan<'a>; 2]> {
        Some(self.plan.as_ref().ok()?.variants(self.schema?, self.body().rest())?.plans)
    }

    /// The other formats that read all of a body whose format was guessed.
    pub fn alternatives(&self) -> Vec<Format> {
        let Some(taken) = self.guessed_format() else { return Vec::new() };
        let reads = |plan| self.fit(plan).fault.is_none();
        let others = Format::GUESSED.into_iter().filter(|&format| format != taken);
        others.filter(|&format| Plan::guess(format).is_some_and(reads)).collect()
    }

    /// Where the first fault lies.
    pub fn trail(&self) -> Trail<'_> {
        Trail::of(self.content().0, |sink| match self.plan {
            Err(NoPlan::Container) => ContainerValue(self.body()).annotate(sink),
            _ => self.read(Style::Plain, sink),
        })
    }

    /// Every byte of the payload with its meaning. A trace that is not `whole` has only the fault
    /// and its path.
    pub fn trace(&self, whole: bool) -> Trace {
        if !whole {
            return self.trail().to_trace();
        }
        let (datum, window) = self.split_window();
        Trace::of(self.payload, |sink| {
            let length = self.prefix.map_or(0, |prefix| prefix.len());
            if let Some(prefix) = self.prefix.filter(|_| length > 0) {
                let text = format_args!("{}", Label::of(prefix, Part::Value));
                sink.token(Span::new(0, length), Role::Prefix, Coding::Bytes, text);
            }
            match &self.inflated {
                Some(inflated) => {
                    let content = Trace::of(inflated, |sink| self.annotate_content(sink));
                    sink.compressed(Span::new(length, datum.len()), "zlib", content);
                }
                None => self.annotate_content(sink)?,
            }
            Window::read(window).inspect(|window| window.annotate(datum.len(), sink));
            Ok(())
        })
    }

    fn annotate_content(&self, sink: &mut Annotator) -> Result<(), Fault> {
        if let Some((selector, length @ 1..)) = &self.selector {
            let span = Span::new(self.content().1, self.content().1 + length);
            sink.token(span, Role::Prefix, Coding::Bytes, format_args!("{selector}"));
        }
        match self.plan {
            Err(NoPlan::Container) => ContainerValue(self.body()).annotate(sink),
            _ => self.read(Style::Plain, sink),
        }
    }
}

/// A prefix as reports name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub kind: Kind,
    pub id: SchemaId,
    /// The name of the header that holds the ID, if one does.
    pub header: Option<&'static str>,
}

impl Label {
    pub fn of(prefix: Prefix<'_>, part: Part) -> Self {
        Self { kind: prefix.kind(), id: prefix.id, header: prefix.layout.header_name(part) }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.id {
            SchemaId::Guid(_) => "GUID",
            SchemaId::Glue(_) => "schema version",
            SchemaId::Fingerprint(_) => "fingerprint",
            SchemaId::GlobalId(_) => "global ID",
            SchemaId::ContentId(_) => "content ID",
            _ => "schema ID",
        };
        write!(f, "{}, {noun} {}", self.kind.title(), self.id)
    }
}
