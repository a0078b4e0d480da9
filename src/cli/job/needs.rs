//! What each flag needs of a run to have any effect. Without that, it is refused.

use super::given::Given;
use super::task::{Parts, Task};
use crate::records::Form;

/// What the flags say of a run as a whole.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub given: &'a Given,
    pub task: Task,
    pub parts: Parts,
    pub adds_prefix: bool,
    pub reads_topic: bool,
    pub reads_pulsar: bool,
    pub reads_one_pulsar_message: bool,
    pub writes_topic: bool,
    /// A topic counts as `Records`.
    pub reads: Form,
    /// `None` if the output is no records, or if its form follows an input not yet seen.
    pub writes: Option<Form>,
    /// Every input is known to be a container.
    pub reads_containers: bool,
    pub has_registry: bool,
    /// A registry that is no folder.
    pub has_registry_server: bool,
    pub has_schema_file: bool,
    pub has_subject: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("--{flag} would do nothing in this run: {why}")]
pub struct IdleFlag {
    flag: &'static str,
    why: &'static str,
}

struct Need {
    flags: &'static [&'static str],
    is_met: fn(&Run<'_>) -> bool,
    why: &'static str,
}

const OWN_SCHEMA: &str = "a container's records have no prefix, and are read with its own schema; \
                          to read them as a consumer with another schema would, use decode \
                          --reader-schema";

const NEEDS: &[Need] = &[
    Need {
        flags: &[
            "partition",
            "offset",
            "from-offset",
            "to-offset",
            "since",
            "until",
            "last",
            "count",
            "from-group",
            "at-group",
            "follow",
        ],
        is_met: |run| run.reads_topic,
        why: "it needs a kafka:// input",
    },
    Need {
        flags: &[
            "offset",
            "from-offset",
            "to-offset",
            "last",
            "uncommitted",
            "group",
            "from-group",
            "at-group",
        ],
        is_met: |run| !run.reads_pulsar,
        why: "Pulsar has no offsets, groups or isolation levels; choose messages with --since, \
              --until and --count, or with TOPIC@MESSAGE_ID",
    },
    Need {
        flags: &["partition", "since", "until", "follow"],
        is_met: |run| !run.reads_one_pulsar_message,
        why: "the address names one message",
    },
    Need {
        flags: &["group"],
        is_met: |run| run.task == Task::Convert && run.reads_topic && run.writes_topic,
        why: "it is for a copy from one kafka:// topic to another, named with -o",
    },
    Need {
        flags: &[
            "partition",
            "offset",
            "from-offset",
            "to-offset",
            "since",
            "until",
            "last",
            "count",
            "from-group",
            "at-group",
            "unwrap",
        ],
        is_met: |run| !run.given.has("group"),
        why: "--group copies the whole topic from its committed offsets, and combines only with \
              --follow",
    },
    Need {
        flags: &["offset", "from-offset", "last"],
        is_met: |run| !run.given.has("from-group") && !run.given.has("at-group"),
        why: "each partition starts at the group's committed offset",
    },
    Need {
        flags: &["to-offset", "since", "until"],
        is_met: |run| !run.given.has("at-group"),
        why: "--at-group names one record of each partition",
    },
    Need {
        flags: &["key"],
        is_met: |run| run.reads.keeps_metadata(),
        why: "the input's form has no keys; use the records form or a topic",
    },
    Need {
        flags: &["header"],
        is_met: |run| run.reads.keeps_metadata() || run.given.has("unwrap"),
        why: "the input's form has no headers; use the records form or a topic",
    },
    Need {
        flags: &["key", "header", "where", "max"],
        is_met: |run| !run.given.has("record"),
        why: "--record names one record already",
    },
    Need {
        flags: &["part"],
        is_met: |run| run.parts != Parts::Key || !run.given.has("by"),
        why: "--by sees both the key and the value; give the keys' schema with --key-schema",
    },
    Need {
        flags: &["bytes"],
        is_met: |run| run.given.value("json") != "spec",
        why: "--json spec has its own encoding of bytes",
    },
    Need {
        flags: &["bytes"],
        is_met: |run| {
            let sees_json =
                ["by", "where", "key", "version-from"].iter().any(|it| run.given.has(it));
            run.task != Task::Count || sees_json
        },
        why: "in scan, it only affects --by and --where",
    },
    Need {
        flags: &["uncommitted"],
        is_met: |run| run.reads_topic || run.reads == Form::Segment,
        why: "only a kafka:// input and --read segment show transactions",
    },
    Need {
        flags: &["unwrap"],
        is_met: |run| !run.reads_containers && run.reads != Form::Json,
        why: "a container's rows and JSON values are not wrapped",
    },
    Need {
        flags: &["read"],
        is_met: |run| !run.reads_topic || run.given.value("read") == "records",
        why: "it is for files; leave it out for a topic",
    },
    Need {
        flags: &["write"],
        is_met: |run| !run.writes_topic || run.given.value("write") == "records",
        why: "it is for files; leave it out for a topic",
    },
    Need {
        flags: &["codec"],
        is_met: |run| run.writes.is_none_or(|form| form == Form::Container),
        why: "it needs --write container",
    },
    Need {
        flags: &["target-config", "target-property", "append", "allow-loss", "repartition"],
        is_met: |run| run.writes_topic,
        why: "it needs -o kafka://…",
    },
    Need {
        flags: &["allow-loss"],
        is_met: |run| match run.given.value("allow-loss") {
            "dropped" | "continuity" => run.task == Task::Convert && run.reads_topic,
            loss => loss == "timestamps",
        },
        why: "it checks for no such loss, as `wirelens copy` does",
    },
    Need {
        flags: &["config", "property"],
        is_met: |run| {
            let has_own = run.given.has("target-config") || run.given.has("target-property");
            run.reads_topic || run.has_registry_server || (run.writes_topic && !has_own)
        },
        why: "this run connects to no broker or registry",
    },
    Need {
        flags: &["include"],
        is_met: |run| run.has_schema_file,
        why: "it finds the imports of a schema file; pass one with -s",
    },
    Need {
        flags: &["type"],
        is_met: |run| run.given.has("schema") || run.has_schema_file || run.has_registry,
        why: "it names a type in a schema; pass the schema with -s",
    },
    Need {
        flags: &["topic"],
        is_met: |run| run.has_registry,
        why: "it is for looking up schemas in a registry; name one with -r",
    },
    Need {
        flags: &["registry"],
        is_met: |run| {
            let has_id = run.given.has("id") || run.given.value("prefix") == "single-object";
            run.task != Task::Encode || run.restores_rows() || has_id || run.has_subject
        },
        why: "the records would get no schema ID; pass --id, or -s SUBJECT@VERSION",
    },
    Need {
        flags: &["schema", "type", "topic"],
        is_met: |run| !run.shows_containers(),
        why: OWN_SCHEMA,
    },
    Need {
        flags: &["registry"],
        is_met: |run| !run.shows_containers() || run.has_subject,
        why: OWN_SCHEMA,
    },
    Need {
        flags: &["format"],
        is_met: |run| !run.shows_containers() || run.given.value("format") == "avro",
        why: "a container holds Avro",
    },
    Need {
        flags: &["prefix"],
        is_met: |run| !run.shows_containers() || !run.names_a_prefix(),
        why: "a container's records have no prefix",
    },
    Need {
        flags: &["prefix"],
        is_met: |run| {
            let to = run.given.value("to");
            !run.adds_prefix
                || !run.names_a_prefix()
                || ["", run.given.value("prefix")].contains(&to)
        },
        why: "--to names the kind of prefix to write",
    },
    Need {
        flags: &["prefix"],
        is_met: |run| {
            run.task != Task::Convert || run.adds_prefix || run.given.value("prefix") != "none"
        },
        why: "records without a prefix have none to strip or rewrite",
    },
    Need {
        flags: &["part"],
        is_met: |run| run.parts == Parts::Value || run.reads.keeps_metadata(),
        why: "it asks for keys, and the input's form has none; use the records form or a topic",
    },
    Need {
        flags: &["part"],
        is_met: |run| run.parts == Parts::Value || run.writes.is_none_or(Form::keeps_metadata),
        why: "it asks for keys, and the output's form has none; use the records form or a topic",
    },
    Need {
        flags: &["key-schema", "key-type"],
        is_met: |run| run.task != Task::Convert || run.parts == Parts::Both,
        why: "it needs --part both; with --part key, -s and -t describe the keys",
    },
    Need {
        flags: &["key-schema", "key-type"],
        is_met: |run| run.parts == Parts::Both,
        why: "with --part, only that part is read, and -s and -t describe it",
    },
    Need {
        flags: &["key-schema", "key-type"],
        is_met: |run| run.reads.keeps_metadata() || run.restores_rows(),
        why: "the input's form has no keys; use the records form or a topic",
    },
    Need {
        flags: &["version-from"],
        is_met: |run| {
            run.reads.keeps_metadata() || !run.given.value("version-from").starts_with("header:")
        },
        why: "the input's form has no headers; use the records form or a topic",
    },
    Need {
        flags: &["bits", "full"],
        is_met: |run| run.given.value("report") != "json",
        why: "it only affects the text report",
    },
    Need {
        flags: &["meta"],
        is_met: |run| !run.restores_rows() || run.writes.is_none_or(Form::keeps_metadata),
        why: "the output's form has no keys or headers; use the records form or a topic",
    },
    Need {
        flags: &["prefix"],
        is_met: |run| {
            !run.restores_rows() || run.names_a_prefix() && (run.given.has("id") || run.has_subject)
        },
        why: "each row names its own prefix, unless --id replaces that",
    },
    Need {
        flags: &["keep-partitions"],
        is_met: |run| run.writes_topic,
        why: "it needs -o kafka://…",
    },
    Need {
        flags: &["rejects"],
        is_met: |run| matches!(run.given.value("on-error"), "keep" | "drop"),
        why: "it needs --on-error keep or drop",
    },
];

impl Run<'_> {
    pub fn refuse_idle_flags(&self) -> Result<(), IdleFlag> {
        let idle = NEEDS.iter().find_map(|&Need { flags, is_met, why }| {
            let &flag = flags.iter().find(|flag| self.given.has(flag))?;
            (!is_met(self)).then_some(IdleFlag { flag, why })
        });
        idle.map_or(Ok(()), Err)
    }

    fn shows_containers(&self) -> bool {
        self.reads_containers && matches!(self.task, Task::Show | Task::Count)
    }

    fn restores_rows(&self) -> bool {
        (self.task, self.parts) == (Task::Encode, Parts::Both)
    }

    fn names_a_prefix(&self) -> bool {
        !matches!(self.given.value("prefix"), "" | "auto" | "none")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::{Command, CommandFactory as _};

    use super::NEEDS;

    /// The flags that have an effect on any run that clap lets them into.
    const NEED_NOTHING: &[&str] = &[
        "around-fault",
        "base64",
        "by",
        "changes",
        "dry-run",
        "depth",
        "keep-bad",
        "list",
        "expect-version",
        "hex",
        "id",
        "id-map",
        "json",
        "keep",
        "keep-names",
        "null",
        "on-error",
        "output",
        "path",
        "place",
        "placeholder",
        "replica-identity",
        "reader-include",
        "reader-schema",
        "reader-type",
        "record",
        "report",
        "select-version",
        "to",
        "token-command",
    ];

    fn flags(command: &Command) -> Vec<&str> {
        let own = command.get_arguments().filter_map(clap::Arg::get_long);
        own.chain(command.get_subcommands().flat_map(flags)).collect()
    }

    #[test]
    fn every_flag_of_a_job_says_what_it_needs() {
        let cli = crate::cli::Cli::command();
        let jobs = cli.get_subcommands().map(flags).filter(|flags| flags.contains(&"hex"));
        let judged = NEEDS.iter().flat_map(|need| need.flags).chain(NEED_NOTHING);
        assert_eq!(jobs.flatten().collect::<BTreeSet<_>>(), judged.copied().collect());
    }
}
