//! What the targets in `fuzz/` run: parsers fed any bytes, and the properties that must hold.
//! A finding is a panic.

mod avro;
mod properties;
mod protobuf;
mod records;
mod schemas;
mod settings;
mod thrift;
mod writers;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::detect::Choices;
use crate::format::{Bundle, Schema, Source};
use crate::prefix::Part;
use crate::schemas::Catalog;
use crate::system::threads;
use crate::wire::Limit;

pub const AVRO: Target = Target { check: avro::check, seeds: avro::seeds };
pub const PROTOBUF: Target = Target { check: protobuf::check, seeds: protobuf::seeds };
pub const THRIFT: Target = Target { check: thrift::check, seeds: thrift::seeds };
pub const RECORDS: Target = Target { check: records::check, seeds: records::seeds };
pub const SCHEMAS: Target = Target { check: schemas::check, seeds: schemas::seeds };
pub const SETTINGS: Target = Target { check: settings::check, seeds: settings::seeds };
pub const WRITERS: Target = Target { check: writers::check, seeds: writers::seeds };

/// An input's first byte chooses what the rest is read as.
#[derive(Clone, Copy)]
pub struct Target {
    check: fn(usize, &[u8]),
    seeds: fn() -> Vec<(usize, Vec<u8>)>,
}

impl Target {
    /// Seeds the `corpus` folder, and lowers the limits whose work would slow the search.
    pub fn prepare(self, corpus: &Path) {
        Limit::RecordSize.set(1 << 16);
        Limit::InflatedSize.set(1 << 16);
        Limit::EmptyItems.set(1 << 10);
        Limit::DecimalSize.set(1 << 10);
        std::fs::create_dir_all(corpus).unwrap();
        for (index, (choice, bytes)) in (self.seeds)().into_iter().enumerate() {
            let seed = [&[choice as u8], &bytes[..]].concat();
            std::fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
        }
    }

    /// Runs on the stack that the program gives its own threads.
    pub fn run(self, input: &[u8]) {
        let Some((&choice, bytes)) = input.split_first() else { return };
        std::thread::scope(|scope| {
            threads::builder().spawn_scoped(scope, || (self.check)(choice.into(), bytes)).unwrap();
        });
    }
}

fn fixture(name: &str) -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
    Source::new(name, std::fs::read(path).unwrap())
}

fn imports() -> Bundle {
    Bundle([("common.thrift".to_owned(), fixture("thrift/common.thrift"))].into())
}

fn compile(source: &Source) -> Schema {
    Schema::compile(source, &imports()).unwrap()
}

fn choices(part: Part, schema: Option<&Schema>) -> Choices {
    static NO_REGISTRY: LazyLock<Arc<Catalog>> =
        LazyLock::new(|| Catalog::new(Vec::new(), None).into());
    let mut choices = Choices::new(part, NO_REGISTRY.clone());
    choices.schema = schema.cloned();
    choices
}

#[test]
fn every_seed_has_the_properties() {
    for target in [AVRO, PROTOBUF, THRIFT, RECORDS, SCHEMAS, SETTINGS, WRITERS] {
        for (choice, bytes) in (target.seeds)() {
            target.run(&[&[choice as u8], &bytes[..]].concat());
        }
    }
}
