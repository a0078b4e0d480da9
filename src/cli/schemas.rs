//! The flags that say what a payload is: schema, format, registries and prefix.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, bail};
use clap::ValueEnum as _;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::decode::{Consumer, Decoder, View};
use crate::detect::{Choices, Detector, PrefixChoice};
use crate::format::{Format, Model, Schema, Style};
use crate::prefix::{Kind, Part};
use crate::registry;
use crate::schemas::{Catalog, Sides};
use crate::system::{Properties, diagnostics};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct SchemaFlags {
    /// .avsc, .avdl, .proto, a descriptor set, .thrift, JSON Schema, a Connect or Pulsar schema;
    /// also as git:REV:PATH, or with -r, SUBJECT@VERSION
    #[arg(short, long, value_name = "FILE")]
    schema: Option<PathBuf>,

    /// Where imports and named types are found, besides the schema's own folder
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,

    /// The root type, in full or by an unambiguous short name
    #[arg(short = 't', long = "type", value_name = "NAME")]
    type_name: Option<String>,

    /// The payload's format [default: from the schema or the bytes]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// A registry that has the writers' schemas; repeat it for a topic that mixes prefixes
    /// [default: schema.registry.url, or SCHEMA_REGISTRY_URL]
    #[arg(short, long, value_name = "ADDRESS")]
    registry: Vec<String>,

    /// The kind of schema-ID prefix
    #[arg(long, value_name = "KIND", default_value = "auto", value_parser = prefixes(), ignore_case = true)]
    pub prefix: PrefixChoice,

    /// The Pulsar topic whose schema versions the records carry
    #[arg(long, value_name = "NAME")]
    topic: Option<String>,
}

/// For the commands that read keys too.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct KeyFlags {
    /// The keys' schema, where no registry has it
    #[arg(long, value_name = "FILE")]
    key_schema: Option<PathBuf>,

    /// The keys' root type, in --key-schema or else in --schema
    #[arg(long, value_name = "NAME")]
    key_type: Option<String>,
}

/// For the commands that turn records into JSON.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Schema")]
pub struct ConsumerFlags {
    /// Read as a consumer with this schema would: Avro's defaults, promotions and aliases apply
    #[arg(long, value_name = "FILE")]
    reader_schema: Option<PathBuf>,

    /// The root type in --reader-schema [default: the writer's namesake, or the schema's own root]
    #[arg(long, value_name = "NAME", requires = "reader_schema")]
    reader_type: Option<String>,

    /// Where the imports and named types of --reader-schema are found [default: as for -I]
    #[arg(long, value_name = "DIR", requires = "reader_schema")]
    reader_include: Vec<PathBuf>,
}

impl SchemaFlags {
    /// The choices for values, and for `--part key` where the command reads nothing else.
    pub fn choices(&self, part: Part, properties: &Properties) -> anyhow::Result<Choices> {
        let configured = registry::configured_address(properties);
        let addresses =
            self.registry.iter().chain(configured.iter().filter(|_| self.registry.is_empty()));
        let addresses = addresses.filter(|address| !address.is_empty());
        let registries = addresses.map(|address| registry::open(address, properties));
        let catalog = Catalog::new(registries.collect::<Result<_, _>>()?, self.topic.clone());
        let mut choices = Choices::new(part, Arc::new(catalog));
        (choices.format, choices.prefix) = (self.format, self.prefix);
        choices.type_name.clone_from(&self.type_name);
        match &self.schema {
            Some(path) => self.adopt(self.load(path, &choices)?, &mut choices)?,
            None if self.type_name.is_some() && choices.catalog.is_empty() => {
                bail!("--type names a type in a schema; pass the schema with -s")
            }
            None => {}
        }
        Ok(choices)
    }

    /// Makes `schema` the one to use, with the type and the format that the flags choose.
    pub fn adopt(&self, mut schema: Schema, choices: &mut Choices) -> anyhow::Result<()> {
        if let Some(name) = &self.type_name {
            schema = schema.with_type(name)?;
        }
        if let Some(format) = self.format {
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
    pub fn key_choices(&self, flags: &KeyFlags, values: &Choices) -> anyhow::Result<Choices> {
        let mut keys = Choices::new(Part::Key, values.catalog.clone());
        keys.schema = match (&flags.key_schema, &values.schema) {
            (Some(path), _) => Some(self.load(path, values)?),
            (None, Some(shared)) if flags.key_type.is_some() => Some(shared.clone()),
            (None, Some(Schema { model: Model::KeyValue { sides, inline: false }, .. })) => {
                Some(sides[0].clone())
            }
            (None, _) => None,
        };
        if let Some(name) = &flags.key_type {
            let schema = keys.schema.context("--key-type needs --key-schema or --schema")?;
            (keys.schema, keys.type_name) = (Some(schema.with_type(name)?), Some(name.clone()));
        }
        Ok(keys)
    }

    /// A decoder of plain values, for the command to adjust.
    pub fn decoder(
        &self,
        part: Part,
        keys: &KeyFlags,
        flags: &ConsumerFlags,
        properties: &Properties,
    ) -> anyhow::Result<Decoder> {
        let mut values = self.choices(part, properties)?;
        let reader = match flags.reader_include.is_empty() {
            true => self,
            false => &Self { include: flags.reader_include.clone(), ..self.clone() },
        };
        let mut consumer =
            flags.reader_schema.as_ref().map(|path| reader.load(path, &values)).transpose()?;
        if let Some(format @ Format::Avro) = self.format {
            consumer = consumer.map(|schema| schema.with_format(format)).transpose()?;
        }
        if let Some(name) = &flags.reader_type {
            consumer = consumer.map(|schema| schema.with_type(name)).transpose()?;
        }
        match &consumer {
            Some(Schema { model: Model::Avro(_), format: Some(Format::Json), .. }) => {
                bail!(
                    "a Pulsar JSON schema does not say what a consumer refuses; pass a JSON Schema"
                )
            }
            _ if values.schema.is_some() || !values.catalog.is_empty() => {}
            // Only Avro needs the writer's schema beside the reader's.
            Some(Schema { model: Model::Avro(_), .. }) => values.format = Some(Format::Avro),
            Some(own) => self.adopt(own.clone(), &mut values)?,
            None => {}
        }
        Ok(Decoder {
            keys: Detector::new(self.key_choices(keys, &values)?),
            values: Detector::new(values),
            style: Style::Plain,
            consumer: consumer.map(|schema| Consumer::new(schema, flags.reader_type.is_some())),
            view: View::Values,
            versions: None,
        })
    }

    fn load(&self, path: &Path, choices: &Choices) -> anyhow::Result<Schema> {
        let registry = choices.catalog.first_registry();
        let sides = Sides { include: &self.include, registry, exclude: Default::default() };
        let schema = sides.schema(path)?;
        schema.warnings().iter().for_each(diagnostics::warning);
        if matches!(schema.model, Model::Protobuf(_) | Model::Thrift(_))
            && schema.types().is_empty()
        {
            bail!("{} declares no type that a payload could have", path.display());
        }
        Ok(schema)
    }
}

/// Prints what the readers have had to warn of since the last call.
pub fn say_warnings<'r>(readers: impl IntoIterator<Item = &'r Detector>) {
    readers.into_iter().flat_map(Detector::take_warnings).for_each(diagnostics::warning);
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
