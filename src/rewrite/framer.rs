//! Putting a body behind a prefix, or behind none. The body's own bytes are never re-encoded.

use crate::detect::{Reading, RunError, header};
use crate::format::{Blob, Format};
use crate::prefix::{
    Kind, Layout, Part, Placement, Prefix, SchemaId, Selector, Selects, WithoutLength,
};
use crate::records::{Batch, Header, Meta, Record};
use crate::wire::{Span, varint};

/// The prefix that is asked for.
#[derive(Clone, Copy, Debug)]
pub struct NewPrefix {
    pub kind: Kind,
    pub placement: Placement,
    pub id: SchemaId,
}

/// A record being changed. Its buffers serve one record after another.
#[derive(Default)]
pub struct Draft {
    /// The key and the value, each with whether it replaces the record's own.
    parts: [(Vec<u8>, bool); 2],
    meta: Option<Meta>,
    /// The ID that each part had, if it was rewritten.
    pub old_ids: [Option<SchemaId>; 2],
}

/// The finished drafts of a batch's records.
pub struct Drafts {
    bytes: Vec<u8>,
    changes: Vec<Changes>,
}

struct Changes {
    /// Where the new key and the new value lie.
    parts: [Option<Span>; 2],
    meta: Option<Box<Meta>>,
}

impl Drafts {
    pub fn for_batch(batch: &Batch) -> Self {
        let size = batch.iter().flatten().filter_map(|record| record.value).map(<[u8]>::len).sum();
        Self { bytes: Vec::with_capacity(size), changes: Vec::with_capacity(batch.iter().len()) }
    }

    pub const fn count(&self) -> usize {
        self.changes.len()
    }

    #[inline]
    pub fn push(&mut self, draft: &mut Draft) {
        let changes = self.changes.push_mut(Changes { parts: [None; 2], meta: None });
        for (span, (bytes, is_changed)) in changes.parts.iter_mut().zip(&draft.parts) {
            if *is_changed {
                self.bytes.extend_from_slice(bytes);
                *span = Some(Span::new(self.bytes.len() - bytes.len(), self.bytes.len()));
            }
        }
        if draft.meta.is_some() {
            changes.meta = draft.meta.take().map(Box::new);
        }
    }

    /// `original` with the changes that were pushed at `index`.
    #[inline]
    pub fn over<'a>(&'a self, index: usize, original: &Record<'a>) -> Record<'a> {
        let Changes { parts: [key, value], meta } = &self.changes[index];
        let bytes = |span: Span| &self.bytes[span.range()];
        Record {
            place: original.place,
            meta: meta.as_deref().unwrap_or(original.meta),
            key: key.map(bytes).or(original.key),
            value: value.map(bytes).or(original.value),
        }
    }
}

impl Draft {
    #[inline]
    pub fn reset(&mut self) {
        (self.parts[0].1, self.parts[1].1) = (false, false);
        self.meta = None;
        self.old_ids = [None; 2];
    }

    /// An empty buffer, whose content will replace that side.
    #[inline]
    pub fn part(&mut self, part: Part) -> &mut Vec<u8> {
        let (bytes, is_changed) = &mut self.parts[part as usize];
        *is_changed = true;
        bytes.clear();
        bytes
    }

    /// The headers to change; at first those of `original`.
    pub fn headers(&mut self, original: &Meta) -> &mut Vec<Header> {
        &mut self.meta.get_or_insert_with(|| original.clone()).headers
    }

    /// `original` with the changes.
    #[inline]
    pub fn over<'a>(&'a self, original: &Record<'a>) -> Record<'a> {
        let [key, value] = &self.parts;
        Record {
            place: original.place,
            meta: self.meta.as_ref().unwrap_or(original.meta),
            key: if key.1 { Some(&key.0) } else { original.key },
            value: if value.1 { Some(&value.0) } else { original.value },
        }
    }

    /// Removes the header that holds `prefix`, if one does.
    pub fn remove_id(&mut self, meta: &Meta, part: Part, prefix: Prefix<'_>) {
        if let Some(name) = prefix.layout.header_name(part) {
            // Older headers of that name go too, or the next reader would take one of them.
            let is_of_the_id = |key: &str| key == name || key == header::message_name_header(part);
            self.headers(meta).retain(|header| !is_of_the_id(&header.key));
        }
    }

    /// Changes the magic and the ID and nothing else. `layout` is like the old one, and holds `id`.
    #[inline]
    pub fn swap_id(
        &mut self,
        meta: &Meta,
        part: Part,
        payload: &[u8],
        old: Prefix<'_>,
        layout: &Layout,
        id: SchemaId,
    ) {
        if layout.placement() == Placement::Header {
            return self.swap_id_in_header(meta, part, old, layout, id);
        }
        let out = self.part(part);
        layout.write(id, out);
        out.extend_from_slice(&payload[old.len()..]);
    }

    pub fn swap_id_in_header(
        &mut self,
        meta: &Meta,
        part: Part,
        old: Prefix<'_>,
        layout: &Layout,
        id: SchemaId,
    ) {
        let mut value = Vec::new();
        layout.write(id, &mut value);
        value.extend_from_slice(old.header_rest.unwrap_or_default());
        let name = layout.header_name(part);
        if let Some(header) = self.headers(meta).iter_mut().rfind(|it| Some(&*it.key) == name) {
            header.value = Some(value);
        }
    }

    /// Writes the reading's body as `part`, with `target` in place of the prefix that it has.
    pub fn frame(
        &mut self,
        meta: &Meta,
        part: Part,
        reading: &Reading<'_>,
        format: Option<Format>,
        target: Option<NewPrefix>,
    ) -> Result<(), RunError> {
        if let Some(prefix) = reading.prefix {
            self.remove_id(meta, part, prefix);
        }
        let mut out = std::mem::take(self.part(part));
        let mut without_length = WithoutLength::Nothing;
        if let Some(NewPrefix { kind, placement, id }) = target {
            let layout = Layout::choose(kind, placement, id, format)?;
            let is_protobuf = format == Some(Selector::FORMAT);
            let selector = is_protobuf.then(|| selector(layout, reading)).transpose()?;
            layout.write(id, &mut out);
            without_length = layout.without_length;
            match (layout.header_name(part), selector) {
                (None, selector) => selector.iter().for_each(|selector| selector.write(&mut out)),
                (Some(name), selector) => self.move_to_header(meta, name, selector, &mut out),
            }
        }
        write_body(reading, without_length, &mut out);
        out.extend_from_slice(reading.split_window().1);
        *self.part(part) = out;
        Ok(())
    }

    /// Moves the ID in `out` to a header, and puts the selector where that kind's readers look.
    fn move_to_header(
        &mut self,
        meta: &Meta,
        name: &str,
        selector: Option<Selector>,
        out: &mut Vec<u8>,
    ) {
        let mut value = std::mem::take(out);
        match &selector {
            // Apicurio 3 looks only at the Ref, and 2 does unless a header names the message.
            Some(selector @ Selector::Name(_)) => selector.write(out),
            Some(selector) => selector.write(&mut value),
            None => {}
        }
        self.headers(meta).push(Header { key: name.to_owned(), value: Some(value) });
    }
}

/// How `layout` names the reading's Protobuf message.
fn selector(layout: &Layout, reading: &Reading<'_>) -> Result<Selector, RunError> {
    let kind = layout.kind.name();
    let old = reading.prefix.zip(reading.selector.as_ref());
    match (&reading.plan, old) {
        (_, Some((prefix, (selector, _)))) if prefix.layout.selects == layout.selects => {
            Ok(selector.clone())
        }
        (&Ok(plan), _) if let Some(name) = plan.type_name() => {
            Selector::naming(layout.selects, plan).ok_or_else(|| {
                RunError::Usage(format!("the {kind} prefix has no way to name the message {name}"))
            })
        }
        (_, None) if layout.selects == Selects::ByPath => {
            Ok(Selector::Path { indexes: vec![0], unsigned: false })
        }
        _ => Err(RunError::Usage(format!(
            "the {kind} prefix names the Protobuf message differently, so the schema is needed: \
             pass it with -s, or its registry with -r"
        ))),
    }
}

/// Appends the body, with or without the length of a top-level Avro `bytes` or `string`.
fn write_body(reading: &Reading<'_>, without_length: WithoutLength, out: &mut Vec<u8>) {
    let mut body = reading.body().rest();
    match reading.plan.as_ref().ok().and_then(|plan| plan.blob()) {
        Some(blob @ Blob { has_length: false, .. }) if !without_length.drops(blob) => {
            varint::write_zigzag(body.len() as i64, out)
        }
        Some(blob @ Blob { has_length: true, .. }) if without_length.drops(blob) => {
            body = &body[varint::read(body).map_or(0, |(_, length)| length)..];
        }
        _ => {}
    }
    out.extend_from_slice(body);
}
