//! From the flags of `wirelens copy` to one checked job.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{bail, ensure};

use super::flags::Args;
use super::sides::{self, Named};
use crate::cli::job::{Given, Parts};
use crate::cli::watcher::Stderr;
use crate::decode::{Criterion, Selector};
use crate::detect::{Choices, Detector, PrefixChoice};
use crate::prefix::{IdMap, Part};
use crate::records::{Cluster, Watcher};
use crate::registry::check_ends;
use crate::rewrite::OnError;
use crate::rewrite::copy::{CopyJob, Editor, Names, Scope};
use crate::schemas::Catalog;
use crate::system::paths::{Access, Paths};

/// With the target's schemas, if a registry is known that has them.
pub fn check(args: &Args, given: &Given) -> anyhow::Result<(CopyJob, Option<Arc<Catalog>>)> {
    let ([source, target], edits) = (sides::resolve(args)?, &args.edits);
    refuse_idle_flags(args, given, &source, &target)?;
    let (map, mut detectors, mut new_schemas) =
        (edits.id_map.as_deref().map(IdMap::load).transpose()?, Vec::new(), None);
    if let Some(map) = &map {
        let (old, new) = (source.catalog()?, target.catalog()?);
        check_ends(map, [&old, &new].map(|it| it.registries().first().copied()))?;
        let parts: &[Part] = match edits.part {
            Parts::Key => &[Part::Key],
            Parts::Value => &[Part::Value],
            Parts::Both => &[Part::Key, Part::Value],
        };
        for &part in parts {
            let mut choices = Choices::new(part, old.clone());
            choices.prefix = edits.prefix.map_or(PrefixChoice::Auto, PrefixChoice::Only);
            detectors.push(Detector::new(choices));
        }
        new_schemas = target.has_registry().then_some(new);
    }
    check_paths(args, &source, &target)?;
    let editor = Editor::new(map, detectors, Names::new(&edits.drop_header)?, edits.on_error)
        .within(scope(args, &source)?);
    let (source, target) = (source.open_source()?, target.open_target()?);
    target.as_cluster().filter(|_| args.apply).map_or(Ok(()), Cluster::permit_write)?;
    let mut job = CopyJob::new(source, target, editor, args.terms()?, watch)?;
    job.narrow()?;
    Ok((job, new_schemas))
}

fn scope(args: &Args, source: &Named) -> anyhow::Result<Scope> {
    let (filter, start) = (&args.filter, args.start.start());
    let criteria = filter.criteria()?;
    let is_unsteady = |it: &Criterion| matches!(it, Criterion::Where(it) if it.names("record"));
    ensure!(
        !criteria.iter().any(is_unsteady),
        ".record is not stable in a copy, which reads the source more than once; use .partition \
         and .offset"
    );
    let selector = (filter.has_criteria() || filter.max.is_some()).then(|| {
        let decoder = args.schema.decoder(
            &args.keys,
            source.address(),
            source.registry(),
            source.properties(),
        )?;
        anyhow::Ok(Selector::new(decoder, criteria, filter.max))
    });
    let group =
        start.iter().map(|it| (if it.takes_one { "at-group" } else { "from-group" }, &it.name));
    let flags: BTreeSet<_> = filter.spelt().chain(group).collect();
    let name = flags.iter().map(|(flag, text)| format!("\0{flag}\0{text}")).collect();
    Ok(Scope::new(selector.transpose()?, start, name))
}

pub fn watch(stage: &'static str) -> Arc<dyn Watcher> {
    Arc::new(Stderr::of(stage))
}

fn refuse_idle_flags(
    args: &Args,
    given: &Given,
    source: &Named,
    target: &Named,
) -> anyhow::Result<()> {
    let [reads_topics, writes_topics] = [source, target].map(|side| side.file().is_none());
    ensure!(
        reads_topics || writes_topics,
        "neither side is kafka://HOST:PORT; from file to file, use `wirelens prefix`"
    );
    let maps = args.edits.id_map.is_some();
    let decodes = given.has("where") || given.has("key");
    let [source_connects, target_connects] =
        [reads_topics || maps || decodes, writes_topics || maps];
    let target_shares = !given.has("target-config") && !given.has("target-property");
    let shares = source_connects && !given.has("source-config") || target_connects && target_shares;
    let needs: [(&[&str], _, _); 14] = [
        (&["from-group", "at-group"], reads_topics, "the source is a file"),
        (&["registry"], maps || decodes, "it needs --id-map, --where or --key"),
        (&["schema"], given.has("where") || given.has("key-type"), "it needs --where"),
        (&["key-schema", "key-type"], decodes, "it needs --where or --key"),
        (&["type"], given.has("schema"), "it names a type in the schema of -s"),
        (
            &["include"],
            given.has("schema") || given.has("key-schema"),
            "it needs a schema file in -s or --key-schema",
        ),
        (&["follow", "groups"], reads_topics && writes_topics, "one side is a file"),
        (
            &["create-topics", "group", "repartition", "keep-partitions"],
            writes_topics,
            "the target is a file",
        ),
        (
            &["allow-loss"],
            writes_topics || args.topics.allow_loss.iter().all(|it| it.may_befall_a_file()),
            "the target is a file",
        ),
        (&["source-config"], source_connects, "the source is a file"),
        (&["target-config", "target-property"], target_connects, "the target is a file"),
        (
            &["config", "property", "token-command"],
            shares,
            "each side is a file, or has its own properties",
        ),
        (&["target-registry"], source.has_registry(), "it also needs the source's registry in -r"),
        (&["rejects"], args.edits.on_error != OnError::Stop, "pass --on-error drop"),
    ];
    for (flags, _, why) in needs.into_iter().filter(|(_, is_met, _)| !is_met) {
        if let Some(flag) = flags.iter().find(|flag| given.has(flag)) {
            bail!("--{flag} would do nothing in this run: {why}");
        }
    }
    Ok(())
}

fn check_paths(args: &Args, source: &Named, target: &Named) -> anyhow::Result<()> {
    let mut paths = Paths::default();
    let access = if args.apply { Access::Write } else { Access::Read };
    paths.stdout();
    for (side, access, what) in
        [(source, Access::Input, "the source"), (target, access, "the target")]
    {
        let Some(path) = side.file() else { continue };
        ensure!(
            path != Path::new("-") && (path.is_file() || !path.exists()),
            "{what} is read more than once, so it must be a plain file; \
             for a pipe, use `wirelens prefix`"
        );
        paths.file(access, what, path);
    }
    args.edits.rejects.iter().for_each(|path| paths.file(access, "--rejects", path));
    Ok(paths.check()?)
}
