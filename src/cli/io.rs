//! The flags that say where records come from and where they go.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::records::{
    Codec, FileOptions, Form, Input, Measure, Origin, Output, OutputOptions, Watcher,
};
use crate::render::message;
use crate::system::Properties;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// A file, - for standard input (the default), or kafka://HOST:PORT/TOPIC
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// One payload, in hex
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["inputs", "base64"])]
    hex: Option<String>,

    /// One payload, in base64
    #[arg(long, value_name = "TEXT", conflicts_with = "inputs")]
    base64: Option<String>,

    /// How records lie in the input [default: raw, or container by its magic]
    #[arg(long, value_name = "FORM", value_parser = forms(|_| true), ignore_case = true)]
    read: Option<Form>,

    /// From a topic or a segment, also read transactions that aborted or are still open
    #[arg(long)]
    uncommitted: bool,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// A file, which appears whole or not at all, or kafka://HOST:PORT/TOPIC
    #[arg(short, long, value_name = "OUTPUT")]
    output: Option<PathBuf>,

    /// How to lay out the records
    #[arg(long, value_name = "FORM", value_parser = forms(Form::is_writable), ignore_case = true)]
    write: Option<Form>,

    /// How to compress a container's blocks [default: null]
    #[arg(long, value_name = "CODEC", ignore_case = true)]
    codec: Option<Codec>,
}

impl InputFlags {
    pub fn open(&self, _: &Properties, measure: Option<Measure>) -> anyhow::Result<Input> {
        let (origins, form, uncommitted) = (self.origins(), self.read, self.uncommitted);
        Ok(Input::files(FileOptions { origins, form, measure, uncommitted }, &Stderr)?)
    }

    /// Opens the input of a command that writes records, since `--group` ties the two together.
    pub fn open_for_copy(
        &self,
        properties: &Properties,
        measure: Option<Measure>,
        _: &OutputFlags,
    ) -> anyhow::Result<Input> {
        self.open(properties, measure)
    }

    fn origins(&self) -> Vec<Origin> {
        let named = self.inputs.iter().map(|path| match path.to_str() {
            Some("-") => Origin::Stdin,
            _ => Origin::File(path.clone()),
        });
        let inline = self.hex.clone().map(Origin::Hex).or(self.base64.clone().map(Origin::Base64));
        let origins: Vec<_> = named.chain(inline).collect();
        if origins.is_empty() { vec![Origin::Stdin] } else { origins }
    }
}

impl OutputFlags {
    pub fn create(
        &self,
        default: Form,
        _: &Properties,
        schema: Option<String>,
    ) -> anyhow::Result<Output> {
        let form = self.write.unwrap_or(default);
        anyhow::ensure!(
            self.codec.is_none() || form == Form::Container,
            "--codec needs --write container"
        );
        let codec = self.codec.unwrap_or_default();
        Ok(Output::create(OutputOptions { path: self.output.clone(), form, schema, codec })?)
    }

    /// The output for the records of `input`, whose form it follows and whose topic it may not be.
    pub fn create_for_copy(
        &self,
        input: &Input,
        properties: &Properties,
        container_schema: Option<String>,
    ) -> anyhow::Result<Output> {
        self.create(input.form().default_output(), properties, container_schema)
    }
}

struct Stderr;

impl Watcher for Stderr {
    fn warn(&self, text: &str) {
        message::warning(text);
    }
}

/// Takes every form, so that a read-only one gets its own message, but lists only those `shown`.
fn forms(shown: fn(Form) -> bool) -> impl TypedValueParser<Value = Form> {
    let value =
        |form: Form| PossibleValue::new(form.name()).help(form.summary()).hide(!shown(form));
    PossibleValuesParser::new(Form::ALL.map(value)).try_map(|name| {
        Form::ALL
            .into_iter()
            .find(|form| form.name().eq_ignore_ascii_case(&name))
            .ok_or("no such form")
    })
}
