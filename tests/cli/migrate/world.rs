//! Two registries and a folder to work in, and what the source holds.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::{Value, json};

use crate::fake::seed::{confluent, json_schema, proto, record, referring, with};
use crate::fake::{Apicurio, Confluent, Glue, Manner, Pulsar, Server, Service};
use crate::support::{Run, Scratch};

pub const GLUE: &str = "glue://us-east-1/events";
pub const ID_MAP: &str = "wirelens-ids.json";

pub trait Fake: Service {
    fn address(url: &str) -> String;

    /// All that it holds, for comparing one run's outcome with another's.
    fn picture(&self) -> String;
}

impl Fake for Confluent {
    fn address(url: &str) -> String {
        url.to_owned()
    }

    fn picture(&self) -> String {
        format!("{:?} {:?} {:?}", self.subjects(), self.store.schemas, self.store.destroyed)
    }
}

impl Fake for Glue {
    fn address(_: &str) -> String {
        GLUE.to_owned()
    }

    fn picture(&self) -> String {
        format!("{:?}", self.schemas)
    }
}

impl Fake for Apicurio {
    fn address(url: &str) -> String {
        format!("apicurio+{url}")
    }

    fn picture(&self) -> String {
        format!("{:?} {:?}", self.versions, self.rules)
    }
}

impl Fake for Pulsar {
    fn address(url: &str) -> String {
        format!("pulsar+{url}/public/default")
    }

    fn picture(&self) -> String {
        format!("{:?} {:?}", self.topics, self.strategies)
    }
}

pub struct World<S = Confluent, T = Confluent> {
    pub scratch: Scratch,
    pub source: Server<S>,
    pub target: Server<T>,
}

impl World {
    pub fn empty() -> Self {
        Self::to(confluent(Manner::Confluent), Manner::Confluent)
    }

    pub fn to(source: Server<Confluent>, manner: Manner) -> Self {
        Self::new(source, confluent(manner))
    }
}

impl<S: Fake, T: Fake> World<S, T> {
    pub fn new(source: Server<S>, target: Server<T>) -> Self {
        Self { scratch: Scratch::new(), source, target }
    }

    /// `SOURCE` and `TARGET` among the words of `line` stand for the two addresses.
    pub fn command(&self, line: &str) -> Command {
        let (source, target) = (S::address(&self.source.url), T::address(&self.target.url));
        let line = line.replace("SOURCE", &source).replace("TARGET", &target);
        let mut command = self.scratch.command(&line.split_whitespace().collect::<Vec<_>>());
        let glue = if source == GLUE { &self.source.url } else { &self.target.url };
        command.env("AWS_ENDPOINT_URL", glue).env("SCHEMA_REGISTRY_RETRIES_WAIT_MS", "1");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line), b"")
    }

    /// Also asserts that the source is only read.
    #[track_caller]
    pub fn migrate(&self, flags: &str) -> Run {
        let run = self.run(&format!("migrate SOURCE TARGET -X retries.wait.ms=1 {flags}"));
        assert_eq!(self.source.take_writes(), [""; 0]);
        run
    }

    /// Asserts that a finished migration, run again, writes nothing.
    #[track_caller]
    pub fn is_finished(&self, flags: &str) {
        self.target.take_requests();
        self.migrate(&format!("{flags} --apply")).exits(0).shows("0 versions created");
        assert_eq!(self.target.take_writes(), [""; 0]);
    }

    /// Asserts that both the plan and `--apply` end with a finding, and write nothing.
    #[track_caller]
    pub fn is_refused(&self, flags: &str) -> Run {
        self.migrate(flags).exits(1);
        let run = self.migrate(&format!("{flags} --apply")).exits(1).says("nothing was written");
        assert_eq!((self.target.take_writes(), self.files()), (vec![], vec![]));
        run
    }

    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.scratch.path("")).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    /// The ID map's entries for numbers.
    pub fn id_map(&self) -> BTreeMap<i64, Value> {
        let file: Value = serde_json::from_slice(&self.scratch.read(ID_MAP)).unwrap();
        let rows = file["ids"].as_array().unwrap().iter();
        rows.filter_map(|row| Some((row["old"].as_i64()?, row["new"].clone()))).collect()
    }
}

/// An order of 7 to the city "Oslo", under the ID 15 of [`shop`].
pub const ORDER: &str = "000000000f084f736c6f0e";
pub const ORDER_JSON: &str = r#"{"a":{"a":"Oslo"},"b":7}"#;

/// Avro only: gaps, a reference, a soft-deleted version, one ID in two subjects, a level of its
/// own, and history that no level but NONE allows.
pub fn shop() -> Server<Confluent> {
    let order = |types| referring(record("Order", types), &[("shop.Address", "address", 2)]);
    let registry = confluent(Manner::Confluent);
    registry
        .put("address", 2, 10, record("Address", &["string"]))
        .put("orders-value", 1, 11, order(&["shop.Address"]))
        .put("orders-value", 4, 15, order(&["shop.Address", "int"]))
        .put("returns-value", 1, 15, order(&["shop.Address", "int"]))
        .put("stock-value", 1, 20, record("Stock", &["int"]))
        .put("stock-value", 2, 21, record("Stock", &["string"]))
        .soft_delete("orders-value", 1)
        .set_level("orders-value", "FULL");
    registry
}

/// The [`shop`], and all else that Confluent can hold.
pub fn estate() -> Server<Confluent> {
    let imports = "import \"b.proto\"; import \"a.proto\"; message Invoice { A a = 1; B b = 2; }";
    let invoice = referring(proto(imports), &[("b.proto", "z/b", 1), ("a.proto", "z/a", 1)]);
    let shape = json_schema(json!({ "properties": { "at": { "$ref": "point.json" } } }));
    let tagged = with(record("Person", &["string"]), "metadata", metadata());
    let registry = shop();
    registry
        .put("z/a", 1, 30, proto("message A { int32 n = 1; }"))
        .put("z/b", 1, 31, proto("message B { string s = 1; }"))
        .put("invoices-value", 1, 32, invoice)
        .put("point", 1, 40, json_schema(json!({ "type": "array" })))
        .put("shapes-value", 1, 41, referring(shape, &[("point.json", "point", 1)]))
        .put("people-value", 1, 50, with(tagged, "ruleSet", rule_set()))
        .put("people-value", 2, 51, record("Person", &["string", "int"]))
        .put("gone-part", 1, 60, record("Part", &["int"]))
        .put(
            "gone-value",
            1,
            61,
            referring(record("Gone", &["Part"]), &[("shop.Part", "gone-part", 1)]),
        )
        .soft_delete("gone-value", 1)
        .soft_delete("gone-part", 1)
        .put(":.eu:orders-value", 1, 11, record("EuOrder", &["long"]));
    registry.call("PUT", "/config/people-value", json!({ "normalize": true }));
    registry
}

/// `shop.C` is c@1 by way of `a`, and c@2 directly. The ID 4 has these references in `order`.
pub fn diamond(manner: Manner, order: [usize; 2]) -> Server<Confluent> {
    let references = order.map(|at| [("shop.A", "a", 1), ("shop.C", "c", 2)][at]);
    let registry = confluent(manner);
    registry
        .put("c", 1, 1, record("C", &["int"]))
        .put("c", 2, 2, record("C", &["int", "int"]))
        .put("a", 1, 3, referring(record("A", &["C"]), &[("shop.C", "c", 1)]))
        .put("r", 1, 4, referring(record("R", &["A", "C"]), &references));
    registry
}

pub fn metadata() -> Value {
    json!({ "tags": { "**.a": ["PII"] }, "properties": { "owner": "sales" } })
}

pub fn rule_set() -> Value {
    json!({ "domainRules": [{ "name": "filled", "kind": "CONDITION", "expr": "message.a != ''" }] })
}
