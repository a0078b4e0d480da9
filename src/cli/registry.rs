//! `wirelens registry`

use anyhow::Context as _;
use clap::ArgGroup;

use super::flags::{ClientFlags, Outcome, Report};
use crate::prefix::SchemaId;
use crate::registry::{self, Registry};
use crate::render;
use crate::system::diagnostics;

/// Look into a registry
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens registry list -r http://localhost:8081
  wirelens registry list -r http://localhost:8081 orders-value --deleted
  wirelens registry show -r http://localhost:8081 orders-value@3
  wirelens registry show -r glue://eu-west-1/events --id 00112233-4455-4677-8899-aabbccddeeff")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the subjects, or the versions of one
    List {
        subject: Option<String>,

        /// Include what is soft-deleted
        #[arg(long)]
        deleted: bool,

        #[command(flatten)]
        common: Common,
    },
    /// Print one schema, with where it is registered and what it refers to
    #[command(group = ArgGroup::new("schema").args(["subject", "id"]).required(true))]
    Show {
        /// Without a version, the latest
        #[arg(value_name = "SUBJECT[@VERSION]")]
        subject: Option<String>,

        /// The schema with this ID or GUID
        #[arg(long)]
        id: Option<SchemaId>,

        /// Print only the schema's text, to save as a file
        #[arg(long, conflicts_with = "report")]
        raw: bool,

        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
struct Common {
    /// http(s)://…, apicurio+http(s)://…, glue://REGION/REGISTRY,
    /// pulsar+http(s)://HOST/TENANT/NAMESPACE, or a folder
    /// [default: schema.registry.url, or SCHEMA_REGISTRY_URL]
    #[arg(short, long, value_name = "ADDRESS")]
    registry: Option<String>,

    #[arg(long, default_value = "text")]
    report: Report,

    #[command(flatten)]
    client: ClientFlags,
}

pub fn run(Args { action }: Args) -> anyhow::Result<Outcome> {
    let (Action::List { common, .. } | Action::Show { common, .. }) = &action;
    let properties = common.client.load()?;
    let address = common.registry.clone().or_else(|| registry::configured_address(&properties));
    let address = address.context("name the registry with -r or SCHEMA_REGISTRY_URL")?;
    let registry: &dyn Registry = &*registry::open(&address, &properties)?;
    let printer = render::registry::Printer { is_json: common.report == Report::Json };
    let missing = match &action {
        Action::List { subject: None, deleted, .. } => {
            return Ok(printer
                .subjects(&registry.subjects_here(*deleted)?)
                .map(|()| Outcome::Fine)?);
        }
        Action::List { subject: Some(subject), deleted, .. } => {
            let versions = registry.versions(&registry.qualify(subject), *deleted)?;
            if !versions.is_empty() {
                return Ok(printer.versions(&versions).map(|()| Outcome::Fine)?);
            }
            format!("subject {subject}")
        }
        Action::Show { subject, id, raw, .. } => {
            let name = subject.as_deref().unwrap_or_default();
            match id
                .map_or_else(|| registry.describe_version(name), |id| registry.describe_id(id))?
            {
                Some(it) if *raw => return Ok(printer.raw(&it).map(|()| Outcome::Fine)?),
                Some(it) => return Ok(printer.schema(&it).map(|()| Outcome::Fine)?),
                None => id.map_or(name.to_owned(), |id| format!("schema with the ID {id}")),
            }
        }
    };
    let advice = "`wirelens registry list --deleted` shows its subjects";
    diagnostics::error(format_args!("{} has no {missing}; {advice}", registry.address()));
    Ok(Outcome::Finding)
}
