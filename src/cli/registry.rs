//! `wirelens registry`

use anyhow::{Context as _, ensure};
use clap::ArgGroup;

use super::flags::{ClientFlags, Outcome, Report};
use super::job::Given;
use super::push::{self, PushFlags};
use crate::prefix::SchemaId;
use crate::registry::{self, Gap, Registry};
use crate::render;
use crate::system::diagnostics;

/// Browse a registry, or register a folder's schemas
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wirelens registry list -r http://localhost:8081
  wirelens registry list -r http://localhost:8081 orders-value --deleted
  wirelens registry show -r http://localhost:8081 orders-value@3
  wirelens registry show -r glue://eu-west-1/events --id 00112233-4455-4677-8899-aabbccddeeff
  wirelens registry push -r http://localhost:8081 schemas --apply")]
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
    /// Register a folder's schemas, each after those that it refers to
    Push {
        #[command(flatten)]
        flags: PushFlags,

        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
struct Common {
    /// http(s)://…, apicurio+http(s)://…, glue://REGION/REGISTRY,
    /// pulsar+http(s)://HOST/TENANT/NAMESPACE, a folder, or @PROFILE
    /// [default: schema.registry.url, or SCHEMA_REGISTRY_URL]
    #[arg(short, long, value_name = "ADDRESS")]
    registry: Option<String>,

    /// Report format
    #[arg(long, default_value = "text")]
    report: Report,

    #[command(flatten)]
    client: ClientFlags,
}

impl Common {
    /// One that `is_written` may be a folder that is not there yet.
    fn open(&self, given: &Given, is_written: bool) -> anyhow::Result<Box<dyn Registry>> {
        ensure!(
            !given.has("token-command"),
            "--token-command would do nothing in this run: it is for brokers; a registry takes \
             -X bearer.auth.token.command=COMMAND"
        );
        let properties = self.client.load()?;
        let address = self.registry.clone().or_else(|| registry::configured_address(&properties));
        let address = address.context("name the registry with -r or SCHEMA_REGISTRY_URL")?;
        let open = if is_written { registry::open_target } else { registry::open };
        let registry = open(&address, &properties)?;
        for flag in ["config", "property"] {
            let is_idle = given.has(flag) && self.registry.is_some() && registry.is_local();
            ensure!(!is_idle, "--{flag} would do nothing in this run: the registry is a folder");
        }
        Ok(registry)
    }
}

pub fn run(Args { action }: Args, given: &Given) -> anyhow::Result<Outcome> {
    let (Action::List { common, .. } | Action::Show { common, .. } | Action::Push { common, .. }) =
        &action;
    let registry: &dyn Registry = &*common.open(given, matches!(action, Action::Push { .. }))?;
    let printer = render::registry::Printer { is_json: common.report == Report::Json };
    let missing = match &action {
        Action::Push { flags, .. } => return push::run(flags, registry, common.report),
        Action::List { subject: None, deleted, .. } => {
            let listing = registry.subjects_here(*deleted)?;
            printer.subjects(&listing.names)?;
            for Gap { subject, why } in &listing.gaps {
                let subject = subject.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
                diagnostics::warning(format_args!("the list lacks{subject}: {why}"));
            }
            return Ok(Outcome::Fine);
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
