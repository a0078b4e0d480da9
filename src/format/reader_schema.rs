//! How a consumer with its own schema reads what another schema wrote, format by format.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::avro;
use super::choice::ChoiceError;
use super::kind::TypeId;
use super::plan::Plan;
use super::schema::{Format, Model, Schema};

pub struct ReaderSchema {
    schema: Schema,
    /// The types that stand in for a writer's of the same name: none, if the user named the root.
    namesakes: HashMap<String, TypeId>,
    /// By the writer's schema, at the address that the resolution keeps alive, and its root.
    resolutions: Mutex<HashMap<(usize, TypeId), Arc<avro::Resolution>>>,
}

impl ReaderSchema {
    pub fn new(schema: Schema, type_is_chosen: bool) -> Self {
        let types = schema.types().into_iter().filter(|_| !type_is_chosen);
        let namesakes = types.map(|(id, name)| (name.to_owned(), id)).collect();
        Self { schema, namesakes, resolutions: Mutex::default() }
    }

    /// Calls `then` with the consumer's plan for a payload that `written`, of `writer`, reads.
    pub fn with_plan<T>(
        &self,
        writer: Option<&Schema>,
        written: Plan<'_>,
        then: impl FnOnce(Result<Plan<'_>, ChoiceError>) -> T,
    ) -> T {
        match writer.and_then(|writer| self.resolution(writer, written)) {
            Some(resolution) => then(Ok(Plan::Resolved(&resolution))),
            None => then(self.own_plan(written)),
        }
    }

    fn resolution(&self, writer: &Schema, written: Plan<'_>) -> Option<Arc<avro::Resolution>> {
        let (Model::Avro(reader), Model::Avro(writer), Plan::Avro(_, writer_root), false) =
            (&self.schema.model, &writer.model, written, self.schema.is_pulsar_json)
        else {
            return None;
        };
        let reader_root = self.root(written).ok()?;
        let mut resolutions = self.resolutions.lock().unwrap_or_else(PoisonError::into_inner);
        let resolution =
            resolutions.entry((Arc::as_ptr(writer).addr(), writer_root)).or_insert_with(|| {
                avro::Resolution::new(writer.clone(), writer_root, reader.clone(), reader_root)
                    .into()
            });
        Some(resolution.clone())
    }

    fn root(&self, written: Plan<'_>) -> Result<TypeId, ChoiceError> {
        let namesake = written.type_name().and_then(|name| self.namesakes.get(name).copied());
        namesake.or(self.schema.root).ok_or_else(|| self.schema.needs_type())
    }

    /// Outside Avro a consumer knows nothing of the writer's schema, and reads with its own.
    fn own_plan(&self, written: Plan<'_>) -> Result<Plan<'_>, ChoiceError> {
        let own = &self.schema;
        match (&own.model, written) {
            (Model::Protobuf(schema), Plan::Protobuf(_)) => {
                Ok(Plan::Protobuf(Some((schema, self.root(written)?))))
            }
            (Model::Thrift(schema), Plan::Thrift(_, protocol)) => {
                Ok(Plan::Thrift(Some((schema, self.root(written).ok())), protocol))
            }
            (Model::Avro(schema), Plan::WithoutLength { .. })
                if let Some(root) = own.root
                    && (schema.is_bytes(root) || schema.is_string(root)) =>
            {
                Ok(Plan::WithoutLength { is_text: schema.is_string(root) })
            }
            (Model::Avro(_), Plan::Avro(..)) if own.root.is_none() => Err(own.needs_type()),
            _ if [own.format(), written.format()] == [Some(Format::Json); 2] => Plan::of(own),
            _ => Err(ChoiceError::Reader(
                own.title(),
                written.format().map_or_else(|| written.format_name(), Format::title),
            )),
        }
    }
}
