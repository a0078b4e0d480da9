//! The flags that say what a payload is: schema, format, registries and prefix.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, anyhow, bail, ensure};
use clap::ValueEnum as _;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::task::{Parts, Task};
use super::topic_schema;
use crate::decode::Consumer;
use crate::detect::{Choices, PrefixChoice};
use crate::format::{Format, Model, Schema};
use crate::prefix::{Kind, Part};
use crate::records::Address;
use crate::registry;
use crate::schemas::{Catalog, Library, Sides};
use crate::system::{Properties, diagnostics};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct SchemaFlags {
    /// The writer's schema: .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, or a
    /// Connect or Pulsar schema. Also git:REV:PATH, or SUBJECT@VERSION with -r
    #[arg(short, long, value_name = "FILE")]
    schema: Option<PathBuf>,

    /// Also look in this folder for imports and named types
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,

    /// The payload's message, record or struct, by its full or short name
    #[arg(short = 't', long = "type", value_name = "NAME")]
    type_name: Option<String>,

    /// The payload's format [default: from the schema or the bytes]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// The schema registry; repeat it if a topic uses several [default: from the profile,
    /// schema.registry.url, or SCHEMA_REGISTRY_URL]
    #[arg(short, long, value_name = "ADDRESS")]
    registry: Vec<String>,

    /// The kind of schema-ID prefix
    #[arg(long, value_name = "KIND", default_value = "auto", value_parser = prefixes(), ignore_case = true)]
    prefix: PrefixChoice,

    /// The topic that a dump came from, for looking up its schemas in a registry
    #[arg(long, value_name = "NAME")]
    topic: Option<String>,

    /// The output, whose consumers will look a new ID up.
    #[arg(skip)]
    pub(super) written_topic: Option<String>,
}

/// For `copy`, which needs a schema only to select by.
#[cfg(feature = "kafka")]
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct SchemaFileFlags {
    /// For --where: the schema of values that have none in a registry
    #[arg(short, long, value_name = "FILE")]
    schema: Option<PathBuf>,

    /// Also look in this folder for imports and named types
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,

    /// The payload's message, record or struct, by its full or short name
    #[arg(short = 't', long = "type", value_name = "NAME")]
    type_name: Option<String>,
}

#[cfg(feature = "kafka")]
impl SchemaFileFlags {
    pub fn decoder(
        &self,
        keys: &KeyFlags,
        topic: Option<&Address>,
        registry: Option<&str>,
        properties: &Properties,
    ) -> anyhow::Result<crate::decode::Decoder> {
        let Self { schema, include, type_name } = self.clone();
        let registry = registry.map(str::to_owned).into_iter().collect();
        let values = &SchemaFlags { schema, include, type_name, registry, ..Default::default() };
        let (values, keys) = &values.over(keys, topic, Parts::Both, properties)?;
        let schemas = Schemas { values, keys, consumer: &ConsumerFlags::default() };
        let values = schemas.choices(Task::Show, Part::Value, properties)?;
        let keys = schemas.key_choices(Task::Show, Parts::Both, &values)?;
        let [values, keys] = [values, keys].map(crate::detect::Detector::new);
        Ok(crate::decode::Decoder {
            values,
            keys,
            style: Default::default(),
            consumer: None,
            is_unwrapped: false,
        })
    }
}

/// For the commands that read keys too.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct KeyFlags {
    /// The schema of keys that have none in a registry
    #[arg(long, value_name = "FILE")]
    key_schema: Option<PathBuf>,

    /// The keys' root type, in --key-schema or else in --schema
    #[arg(long, value_name = "NAME")]
    key_type: Option<String>,
}

/// For the commands that turn records into JSON.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct ConsumerFlags {
    /// Read as a consumer with this schema would: Avro's defaults, promotions and aliases apply
    #[arg(long, value_name = "FILE")]
    reader_schema: Option<PathBuf>,

    /// The root type in --reader-schema [default: the type with the writer's name, or else the
    /// schema's root]
    #[arg(long, value_name = "NAME", requires = "reader_schema")]
    reader_type: Option<String>,

    /// Look in this folder for the imports of --reader-schema [default: those of -I]
    #[arg(long, value_name = "DIR", requires = "reader_schema")]
    reader_include: Vec<PathBuf>,
}

/// All the flags that name a schema. A command that lacks a group has its defaults.
pub struct Schemas<'a> {
    pub values: &'a SchemaFlags,
    pub keys: &'a KeyFlags,
    pub consumer: &'a ConsumerFlags,
}

impl SchemaFlags {
    /// These and `keys`, with what the profile of `topic` has for what they leave open.
    pub(super) fn over(
        &self,
        keys: &KeyFlags,
        topic: Option<&Address>,
        parts: Parts,
        properties: &Properties,
    ) -> anyhow::Result<(Self, KeyFlags)> {
        let (mut main, mut keys) = (self.clone(), keys.clone());
        let topic = topic.filter(|_| self.schema.is_none());
        let entry = topic.map(|it| topic_schema::of(it, properties)).transpose()?.flatten();
        let Some(entry) = entry else { return Ok((main, keys)) };
        main.include.extend_from_slice(&entry.include);
        if parts == Parts::Key {
            let shared = entry.key_type.as_ref().and(entry.schema.clone());
            main.schema = entry.key_schema.clone().or(shared);
            main.type_name = main.type_name.or(entry.key_type.clone());
            return Ok((main, keys));
        }
        let format = entry.format.as_deref().map(|name| {
            Format::from_str(name, true).map_err(|why| anyhow!("the profile's format: {why}"))
        });
        main.schema.clone_from(&entry.schema);
        main.type_name = main.type_name.or(entry.type_name.clone());
        main.format = main.format.or(format.transpose()?);
        if parts == Parts::Both && keys.key_schema.is_none() {
            keys.key_schema.clone_from(&entry.key_schema);
            keys.key_type = keys.key_type.or(entry.key_type.clone());
        }
        Ok((main, keys))
    }
}

impl Schemas<'_> {
    /// Those of `-r`, or else the one that is configured.
    pub fn registries(&self, properties: &Properties) -> Vec<String> {
        let named = &self.values.registry;
        let configured = registry::configured_address(properties).filter(|_| named.is_empty());
        named.iter().cloned().chain(configured).filter(|address| !address.is_empty()).collect()
    }

    /// Whether `-I` has a schema file to serve.
    pub fn has_file(&self) -> bool {
        let reader = self.consumer.reader_schema.as_ref();
        let reader = reader.filter(|_| self.consumer.reader_include.is_empty());
        let named = self.values.schema.iter().chain(&self.keys.key_schema).chain(reader);
        named.into_iter().any(|name| !is_subject(name))
    }

    pub fn has_subject(&self) -> bool {
        let named = [&self.values.schema, &self.keys.key_schema, &self.consumer.reader_schema];
        named.into_iter().flatten().any(|name| is_subject(name))
    }

    /// The choices for the side that the schema flags describe.
    pub fn choices(
        &self,
        task: Task,
        part: Part,
        properties: &Properties,
    ) -> anyhow::Result<Choices> {
        let flags = self.values;
        let registries = self.registries(properties);
        let registries = registries.iter().map(|address| registry::open(address, properties));
        let catalog = Catalog::new(registries.collect::<Result<_, _>>()?, flags.topic.clone());
        let mut choices = Choices::new(part, Arc::new(catalog));
        (choices.format, choices.prefix) = (flags.format, flags.prefix);
        choices.type_name.clone_from(&flags.type_name);
        // Where a registry is in use, a value without an ID is what its consumers fail on.
        let is_in_use =
            task == Task::Count || !flags.registry.is_empty() || properties.has_profile_registry();
        choices.expects_ids = is_in_use && part == Part::Value;
        if let Some(name) = flags.schema.as_ref().filter(|_| task != Task::Identify) {
            let spec = name.to_str().filter(|_| is_subject(name) && !choices.catalog.is_empty());
            choices.named = spec.map(|spec| choices.catalog.named(spec)).transpose()?;
            let named = choices.named.as_ref().map(|version| (*version.schema).clone());
            let schema = named.map_or_else(|| load(name, &flags.include, &choices), Ok)?;
            self.adopt(schema, &mut choices)?;
        }
        Ok(choices)
    }

    /// Every schema of `-s` and of `-r`. A configured registry serves only for want of both.
    pub fn library(&self, catalog: &Catalog) -> anyhow::Result<Library> {
        let SchemaFlags { schema, include, registry, topic, .. } = self.values;
        ensure!(topic.is_none(), "--topic would do nothing in this run: name a subject with -s");
        ensure!(
            schema.is_some() || !catalog.is_empty(),
            "name the schemas to try: a registry with -r, or a file or a folder with -s"
        );
        let mut library = Library::default();
        if let Some(name) = schema {
            check_includes(name, include)?;
            let (registry, exclude) = (catalog.first_registry(), Default::default());
            library.add_path(&Sides { include, registry, exclude }, name)?;
        }
        let is_beside = |name: &PathBuf| !registry.is_empty() && (name.exists() || is_in_git(name));
        if schema.as_ref().is_none_or(is_beside) {
            library.add_registries(catalog)?;
        }
        Ok(library)
    }

    /// Makes `schema` the one to use, with the type and the format that the flags choose.
    pub fn adopt(&self, mut schema: Schema, choices: &mut Choices) -> anyhow::Result<()> {
        if let Some(name) = &self.values.type_name {
            schema = schema.with_type(name)?;
        }
        if let Some(format) = self.values.format {
            schema = schema.with_format(format)?;
        }
        // Pulsar's own encodings never have a prefix, and any bytes could pass for one of them.
        let is_pulsars = matches!(schema.model, Model::Primitive(_) | Model::KeyValue { .. });
        if is_pulsars && choices.prefix == PrefixChoice::Auto {
            choices.prefix = PrefixChoice::None;
        }
        choices.schema = Some(schema);
        Ok(())
    }

    /// The choices for keys beside `values`, with which they share only the registries.
    pub fn key_choices(
        &self,
        task: Task,
        parts: Parts,
        values: &Choices,
    ) -> anyhow::Result<Choices> {
        let mut keys = Choices::new(Part::Key, values.catalog.clone());
        keys.schema = match (&self.keys.key_schema, &values.schema) {
            (Some(name), _) => Some(load(name, &self.values.include, values)?),
            (None, Some(shared)) if self.keys.key_type.is_some() => Some(shared.clone()),
            (None, Some(Schema { model: Model::KeyValue { sides, inline: false }, .. })) => {
                Some(sides[0].clone())
            }
            (None, _) => None,
        };
        if let Some(name) = &self.keys.key_type {
            let schema = keys.schema.context("--key-type needs --key-schema or --schema")?;
            (keys.schema, keys.type_name) = (Some(schema.with_type(name)?), Some(name.clone()));
        }
        if (task, parts) == (Task::Convert, Parts::Both) && keys.schema.is_none() {
            keys.format = values.format;
        }
        Ok(keys)
    }

    /// The consumer of `--reader-schema`. `values` gets its schema for want of the writer's.
    pub fn consumer(&self, values: &mut Choices) -> anyhow::Result<Option<Consumer>> {
        let ConsumerFlags { reader_schema, reader_type, reader_include } = self.consumer;
        let Some(name) = reader_schema else { return Ok(None) };
        let include = if reader_include.is_empty() { &self.values.include } else { reader_include };
        let mut schema = load(name, include, values)?;
        if let Some(format @ Format::Avro) = self.values.format {
            schema = schema.with_format(format)?;
        }
        if let Some(name) = reader_type {
            schema = schema.with_type(name)?;
        }
        match &schema {
            Schema { model: Model::Avro(_), format: Some(Format::Json), .. } => bail!(
                "--reader-schema cannot be a Pulsar JSON schema, which does not say what a \
                 consumer rejects; pass a JSON Schema"
            ),
            _ if values.schema.is_some() || !values.catalog.is_empty() => {}
            // Only Avro needs the writer's schema beside the reader's.
            Schema { model: Model::Avro(_), .. } => values.format = Some(Format::Avro),
            own => self.adopt(own.clone(), values)?,
        }
        Ok(Some(Consumer::new(schema, reader_type.is_some())))
    }
}

fn is_in_git(name: &Path) -> bool {
    name.to_str().is_some_and(|name| name.starts_with("git:"))
}

fn is_subject(name: &Path) -> bool {
    name.to_str().is_some_and(|name| name.contains('@')) && !is_in_git(name) && !name.exists()
}

fn check_includes(name: &Path, include: &[PathBuf]) -> anyhow::Result<()> {
    // A revision may have folders that the disk no longer has.
    for folder in include.iter().filter(|_| !is_in_git(name)) {
        ensure!(folder.is_dir(), "the import folder {} does not exist", folder.display());
    }
    Ok(())
}

fn load(name: &Path, include: &[PathBuf], choices: &Choices) -> anyhow::Result<Schema> {
    check_includes(name, include)?;
    let registry = choices.catalog.first_registry();
    let schema = Sides { include, registry, exclude: Default::default() }.schema(name)?;
    schema.warnings().iter().for_each(diagnostics::warning);
    if matches!(schema.model, Model::Protobuf(_) | Model::Thrift(_)) && schema.types().is_empty() {
        bail!("{} declares no type that a payload could have", name.display());
    }
    Ok(schema)
}

fn prefixes() -> impl TypedValueParser<Value = PrefixChoice> {
    let kinds = Kind::value_variants().iter().filter_map(Kind::to_possible_value);
    let names = ["auto", "none"].map(PossibleValue::new).into_iter().chain(kinds);
    PossibleValuesParser::new(names).map(|name| match Kind::from_str(&name, true) {
        Ok(kind) => PrefixChoice::Only(kind),
        Err(_) if name.eq_ignore_ascii_case("none") => PrefixChoice::None,
        Err(_) => PrefixChoice::Auto,
    })
}
