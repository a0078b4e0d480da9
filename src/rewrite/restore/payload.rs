//! A row's key or value to its bytes, by the schema that a reader of those would take.

use clap::ValueEnum as _;

use crate::detect::{Choices, Reading, RunError, header};
use crate::format::pulsar::Primitive;
use crate::format::{ChoiceError, EncodeError, Format, Plan, Schema, Style};
use crate::prefix::{Kind, Layout, NoLayout, Placement, SchemaId, Selector, Selects};
use crate::records::{Meta, Place, Record};
use crate::rewrite::framer::{Draft, NewPrefix};
use crate::schemas::{Lookup, Miss, Wanted};

/// What a row says of one side, beside its JSON.
#[derive(Clone, Copy, Default)]
pub struct Framing<'r> {
    pub kind: Option<Kind>,
    pub id: Option<SchemaId>,
    /// From the flags, which have its schema too.
    pub replacement: Option<NewPrefix>,
    /// How it was read. A schema wins over this.
    pub format: Option<&'r str>,
    pub type_name: Option<&'r str>,
}

pub enum Unwritten {
    Run(RunError),
    Refused(Refusal),
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Misfit(#[from] EncodeError),
    #[error(transparent)]
    Choice(#[from] ChoiceError),
    #[error(transparent)]
    Layout(#[from] NoLayout),
    #[error(transparent)]
    Miss(Miss),
    #[error("a schema is needed to write this: pass its registry with -r, or its schema with -s")]
    NoSchema,
    #[error(
        "several kinds of prefix can hold the ID {0}; set prefix to glue, confluent-guid or azure"
    )]
    NoKind(SchemaId),
    #[error("{0} is not the fingerprint of this schema")]
    Fingerprint(SchemaId),
    #[error(
        "{0} has an encryption rule, which wirelens does not apply; `wirelens copy` replays \
         records as they are"
    )]
    Encrypts(String),
}

impl<T: Into<Refusal>> From<T> for Unwritten {
    fn from(refusal: T) -> Self {
        Self::Refused(refusal.into())
    }
}

impl Framing<'_> {
    /// The headers of `meta` change only where one holds an ID that does.
    pub fn write(
        self,
        choices: &Choices,
        style: Style,
        text: &str,
        meta: &mut Meta,
    ) -> Result<Vec<u8>, Unwritten> {
        let part = choices.part;
        let in_header = header::prefix(meta, part).ok().flatten();
        let old = in_header.filter(|old| {
            self.replacement.is_some() || self.kind.is_none_or(|kind| kind == old.kind())
        });
        let target = match (self.replacement, self.id.or(old.map(|old| old.id))) {
            (Some(_), _) | (_, None) => self.replacement,
            (None, Some(id)) => {
                let usual = matches!(id, SchemaId::Number(_)).then_some(Kind::Confluent);
                let kind = self.kind.or(old.map(|old| old.kind()));
                let kind = kind.or(usual).or(Kind::of(id)).ok_or(Refusal::NoKind(id))?;
                let placement = if old.is_some() { Placement::Header } else { Placement::Prefix };
                Some(NewPrefix { kind, placement, id })
            }
        };
        let format = self.format.and_then(|name| Format::from_str(name, true).ok());
        let layout =
            target.map(|it| Layout::choose(it.kind, it.placement, it.id, None)).transpose()?;
        let id = layout.zip(target).map(|(layout, target)| layout.adopt(target.id));
        // Apicurio may name the message in a header, or not at all.
        let is_unnamed = layout.is_some_and(|layout| layout.selects == Selects::ByName)
            && (format, self.type_name) == (Some(Selector::FORMAT), None)
            && self.replacement.is_none();
        let schema = self.schema(choices, id, meta, is_unnamed)?;
        let says_json = header::says_json(meta, part)
            || format == Some(Format::Json)
                && matches!(self.kind, Some(Kind::Cloudera | Kind::Azure));
        let plan = match (&schema, choices.format.or(format)) {
            (Some(schema), _) if says_json => Plan::for_writing(schema)?.in_json(),
            (Some(schema), _) => Plan::for_writing(schema)?,
            // An ID that was added to the row is likely that of another format.
            (None, _) if self.id.is_some() && self.kind.is_none() => {
                return Err(Refusal::NoSchema.into());
            }
            (None, Some(Format::Json)) => Plan::Json(None),
            (None, None) if self.format == Some("text") && id.is_none() => {
                Plan::Primitive(Primitive::String)
            }
            (None, _) => return Err(Refusal::NoSchema.into()),
        };
        let mut body = Vec::new();
        plan.write_text(style, text.as_bytes(), &mut body)?;

        let (mut draft, format) = (Draft::default(), plan.format().filter(|_| !is_unnamed));
        let reading = Reading { plan: Ok(plan), ..Reading::new(&body, old) };
        draft.frame(meta, part, &reading, format, target).map_err(Unwritten::Run)?;
        let framed = draft.over(&Record { place: Place::new("", 0), meta, key: None, value: None });
        let payload = framed.key.or(framed.value).unwrap_or_default().to_vec();
        let name = old.and_then(|old| old.layout.header_name(part));
        if name.is_none_or(|name| header::last(framed.meta, name) != header::last(meta, name)) {
            meta.headers = framed.meta.headers.clone();
        }
        Ok(payload)
    }

    /// That of the ID, or else the flags', with its type and its protocol settled.
    fn schema(
        self,
        choices: &Choices,
        id: Option<SchemaId>,
        meta: &Meta,
        is_unnamed: bool,
    ) -> Result<Option<Schema>, Unwritten> {
        let wanted = id
            .or(meta.schema_version.map(SchemaId::Version).filter(|_| self.format != Some("text")));
        let wanted = wanted.filter(|_| self.replacement.is_none() && !choices.catalog.is_empty());
        let find = |id| choices.catalog.find(Wanted::new(id, meta.topic.as_deref(), choices.part));
        let found = wanted.map(find).transpose().map_err(|error| Unwritten::Run(error.into()))?;
        let chosen = choices.type_name.as_deref();
        let (mut schema, name, is_registered) = match (found, &choices.schema) {
            (Some(Lookup::Found(entry)), _) if entry.encrypts() => {
                return Err(Refusal::Encrypts(entry.to_string()).into());
            }
            (Some(Lookup::Found(entry)), _) => {
                ((*entry.schema).clone(), self.type_name.or(chosen), true)
            }
            (None | Some(Lookup::Miss(Miss::Absent(_))), Some(given)) => {
                (given.clone(), self.type_name.filter(|_| chosen.is_none()), false)
            }
            (Some(Lookup::Miss(miss)), _) => return Err(Refusal::Miss(miss).into()),
            (None, None) => return Ok(None),
        };
        if let Some(name) = name {
            schema = schema.with_type(name)?;
        } else if is_unnamed && (is_registered || chosen.is_none()) {
            let named = header::message_name(meta, choices.part);
            let selector = named.map_or(Selector::First, |name| Selector::Name(name.to_owned()));
            schema.root = selector.messages(&schema).first().copied();
        } else if let Some(id @ SchemaId::Fingerprint(stated)) = id.filter(|_| !is_registered) {
            let known = choices.fingerprints().iter().find(|(known, _)| *known == stated);
            schema.root = Some(known.ok_or(Refusal::Fingerprint(id))?.1);
        }
        let format = self.format.and_then(|name| Format::from_str(name, true).ok());
        if let Some(format) = format.filter(|_| schema.format().is_none()) {
            schema = schema.clone().with_format(format).unwrap_or(schema);
        }
        Ok(Some(schema))
    }
}
