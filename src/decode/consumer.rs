//! `--reader-schema`: what a consumer with its own schema makes of a record.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::detect::{NoPlan, Reading};
use crate::format::{Format, Model, Plan, Schema, TypeId, avro};
use crate::wire::{Fault, Span};

pub struct Consumer {
    schema: Schema,
    /// The types that stand in for a writer's of the same name: none, if the user named the root.
    namesakes: HashMap<String, TypeId>,
    /// By the writer's schema, at the address that the resolution keeps alive, and its root.
    resolutions: Mutex<HashMap<(usize, TypeId), Arc<avro::Resolution>>>,
}

impl Consumer {
    pub fn new(schema: Schema, type_is_chosen: bool) -> Self {
        let types = schema.types().into_iter().filter(|_| !type_is_chosen);
        let namesakes = types.map(|(id, name)| (name.to_owned(), id)).collect();
        Self { schema, namesakes, resolutions: Mutex::default() }
    }

    /// Calls `then` with the consumer's own reading of the body that the writer's has found.
    pub fn reread<T>(&self, written: &Reading<'_>, then: impl FnOnce(Reading<'_>) -> T) -> T {
        let resolution = self.resolution(written);
        let plan = match (&resolution, &written.plan) {
            (Some(resolution), _) => Ok(Plan::Resolved(resolution)),
            (None, Ok(plan)) => self.own_plan(*plan).map_err(|why| {
                NoPlan::Broken(Fault::invalid(Span::at(written.body().offset()), why))
            }),
            (None, Err(why)) => Err(why.clone()),
        };
        then(Reading { plan, ..written.clone() })
    }

    fn resolution(&self, written: &Reading<'_>) -> Option<Arc<avro::Resolution>> {
        let (Model::Avro(reader), Model::Avro(writer), &Ok(Plan::Avro(_, writer_root))) =
            (&self.schema.model, &written.schema?.model, &written.plan)
        else {
            return None;
        };
        let reader_root = self.root(writer.type_name(writer_root).into())?;
        let mut resolutions = self.resolutions.lock().unwrap_or_else(PoisonError::into_inner);
        let resolution =
            resolutions.entry((Arc::as_ptr(writer).addr(), writer_root)).or_insert_with(|| {
                avro::Resolution::new(writer.clone(), writer_root, reader.clone(), reader_root)
                    .into()
            });
        Some(resolution.clone())
    }

    fn root(&self, written: Option<&str>) -> Option<TypeId> {
        written.and_then(|name| self.namesakes.get(name).copied()).or(self.schema.root)
    }

    /// Outside Avro a consumer knows nothing of the writer's schema, and reads with its own.
    fn own_plan<'a>(&'a self, written: Plan<'a>) -> Result<Plan<'a>, String> {
        let root =
            || self.root(written.type_name()).ok_or_else(|| self.schema.needs_type().to_string());
        match (&self.schema.model, written) {
            (Model::Protobuf(schema), Plan::Protobuf(_)) => {
                Ok(Plan::Protobuf(Some((schema, root()?))))
            }
            (Model::Thrift(schema), Plan::Thrift(_, protocol)) => {
                Ok(Plan::Thrift(Some((schema, root().ok())), protocol))
            }
            (Model::Json(schema), Plan::Json(_)) => Ok(Plan::Json(Some(schema))),
            (Model::Avro(schema), Plan::WithoutLength { .. })
                if self
                    .schema
                    .root
                    .is_some_and(|root| schema.is_bytes(root) || schema.is_string(root)) =>
            {
                Ok(Plan::WithoutLength {
                    is_text: self.schema.root.is_some_and(|root| schema.is_string(root)),
                })
            }
            _ => Err(format!(
                "the reader's {} schema cannot read this {} payload",
                self.schema.title(),
                written.format().map_or("Pulsar", Format::title)
            )),
        }
    }
}
