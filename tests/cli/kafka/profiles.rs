//! `@PROFILE` as a topic and as a cluster, `topics` and `skip`.

use rdkafka::consumer::{CommitMode, Consumer as _};
use rdkafka::{Offset, TopicPartitionList};
use serde_json::json;

use super::cluster::{Cluster, Event, TOPIC, events};
use crate::profiles::{CONFIG, registry_folder};
use crate::support::{Run, Scratch, fixture};

fn user_of(cluster: &Cluster, rest: &str) -> Scratch {
    let (scratch, brokers) = (Scratch::new(), cluster.mock.bootstrap_servers());
    scratch.write(CONFIG, format!("[profiles.prod]\nbrokers = {brokers:?}\n{rest}"));
    scratch
}

fn commit(cluster: &Cluster, group: &str, partition: i32, offset: i64) {
    let mut list = TopicPartitionList::new();
    list.add_partition_offset(TOPIC, partition, Offset::Offset(offset)).unwrap();
    cluster.consumer(group).commit(&list, CommitMode::Sync).unwrap();
}

fn with_value(value: &[u8]) -> [Event; 1] {
    [Event { value: Some(value.to_vec()), ..events(0..1, 1, 1).remove(0) }]
}

#[test]
fn a_topic_is_read_and_written_with_its_profiles_registry() {
    let cluster = Cluster::new(1);
    let scratch = user_of(&cluster, "registry = '~/registry'");
    registry_folder(&scratch);
    let run = |args: &[&str], stdin: &str| {
        let mut command = scratch.command(args);
        Run::of(command.env("SCHEMA_REGISTRY_URL", "http://127.0.0.1:1"), stdin.as_bytes())
    };
    run(&["encode", "-s", "events-value@1", "-o", "@prod/events"], r#"{"n":3}"#).exits(0);
    assert_eq!(cluster.contents()[0].value.as_deref(), Some(&[0, 0, 0, 0, 1, 6][..]));
    assert_eq!(run(&["decode", "@prod/events"], "").exits(0).json(), json!({"n": 3}));
    run(&["annotate", "@prod/events/0@0"], "").exits(0).shows("Avro · Event");
    run(&["scan", "@prod/events"], "").exits(0).shows("events-value");
    run(&["decode", "@prod/events/0@9"], "").exits(2).says("@prod/events: there is no offset 9");
    run(&["decode", "@prd/events"], "").exits(2).says("no profile prd").says("has prod");
}

#[test]
fn a_topic_without_a_registry_has_its_schema_in_the_profile() {
    let cluster = Cluster::with(1, &with_value(&[8, 7]));
    let scratch = user_of(&cluster, "[profiles.prod.topics.'ev*']\nschema='~/a.proto'\ntype='B'");
    scratch.write("a.proto", "syntax='proto3'; message A {int32 a=1;} message B {int32 b=1;}");
    assert_eq!(scratch.run(&["decode", "@prod/events"]).exits(0).json(), json!({"b": 7}));
    assert_eq!(
        scratch.run(&["decode", "@prod/events", "-t", "A"]).exits(0).json(),
        json!({"a": 7})
    );
    scratch.run(&["decode", "@prod/events", "-s", &fixture("person.avsc")]).exits(1);
    scratch.pipe(&["encode", "-o", "@prod/events"], r#"{"b":9}"#).exits(0);
    assert_eq!(cluster.contents()[1].value.as_deref(), Some(&[8, 9][..]));
}

#[test]
fn nothing_is_written_to_a_read_only_cluster_by_any_name() {
    let (prod, other) =
        (Cluster::with(1, &events(0..2, 1, 1)), Cluster::with(1, &events(5..6, 1, 1)));
    commit(&prod, "billing", 0, 0);
    let brokers = prod.mock.bootstrap_servers();
    let more = format!("read-only = true\n[profiles.alias]\nbrokers = {brokers:?}");
    let scratch = user_of(
        &prod,
        &format!("{more}\n[profiles.admin]\nbrokers = {brokers:?}\nread-only = false"),
    );
    let by_name = format!("kafka://{}", brokers.replace("127.0.0.1", "LOCALHOST"));
    // The broker advertises another spelling than this one.
    let by_alias = format!("kafka://{}", brokers.replace("127.0.0.1", "127.1"));
    for cluster in ["@prod", "@alias", &by_name, &by_alias] {
        let (topic, new) = (format!("{cluster}/events"), format!("{cluster}/new"));
        for args in [
            &["encode", "-f", "json", "-o", &topic][..],
            &["prefix", "rewrite", "--id", "1=2", "--hex", "00000000017b7d", "-o", &topic],
            &["prefix", "rewrite", "--id", "1=2", &other.address, "-o", &topic],
            &["copy", &other.address, &topic, "--append", "--apply"],
            &["copy", &other.address, &new, "--create-topics", "--apply"],
            &["skip", &format!("{topic}/0@0"), "--group", "billing", "--apply"],
        ] {
            scratch.pipe(args, "{}").exits(2).says("read-only");
        }
    }
    scratch.run(&["copy", &other.address, "@prod", "--append"]).exits(1).says("read-only");
    assert_eq!((prod.contents(), prod.committed("billing")), (events(0..2, 1, 1), 0));
    scratch.run(&["copy", "@prod/events", "backup.jsonl", "--apply"]).exits(0);
    scratch.pipe(&["encode", "-f", "json", "-o", "@admin/events"], "{}").exits(0);
    assert_eq!(prod.contents().len(), 3);
}

#[test]
fn a_file_of_profiles_that_cannot_be_read_stops_writes_only() {
    let cluster = Cluster::with(1, &events(0..1, 1, 1));
    let scratch = user_of(&cluster, "readonly = true");
    scratch.run(&["decode", &cluster.address]).exits(0);
    let args = ["encode", "-f", "json", "-o", &cluster.address];
    scratch.pipe(&args, "{}").exits(2).says("config.toml:3: unknown field `readonly`");
    assert_eq!(cluster.contents().len(), 1);
}

#[test]
fn a_profiles_properties_reach_its_own_cluster_only() {
    let (prod, other) = (Cluster::with(1, &events(0..1, 1, 1)), Cluster::new(1));
    let scratch = user_of(&prod, "properties = '~/prod.properties'");
    // Each client that gets this says that it ignores it.
    scratch.write("prod.properties", "only.for.prod=1");
    let strip = ["prefix", "strip", "@prod/events/0@0", "-f", "json", "-o", &other.address];
    let run = scratch.run(&strip).exits(0);
    assert_eq!(run.stderr.matches("only.for.prod").count(), 1, "{}", run.stderr);
    assert_eq!(other.contents().len(), 1);
    assert_eq!(scratch.run(&["decode", &prod.address]).exits(0).stderr, "");
}

#[test]
fn topics_of_a_glob_need_one_schema() {
    let cluster = Cluster::with(1, &with_value(&[8, 7]));
    cluster.mock.create_topic("audit", 1, 1).unwrap();
    let scratch = user_of(&cluster, "[profiles.prod.topics.events]\nschema = '~/a.proto'");
    scratch.write("a.proto", "syntax='proto3'; message A {int32 a=1;}");
    assert_eq!(scratch.run(&["decode", "@prod/ev*"]).exits(0).json(), json!({"a": 7}));
    scratch.run(&["decode", "@prod/*"]).exits(2).says("audit and events different schemas");
    let copy = ["copy", "@prod/events", "a.jsonl", "--where", ".value.a == 7", "--apply"];
    scratch.run(&copy).exits(0);
    assert!(!scratch.read("a.jsonl").is_empty());
}

#[test]
fn kcats_file_is_read_when_nothing_else_is_given() {
    let cluster = Cluster::with(1, &events(0..1, 1, 1));
    let (scratch, brokers) = (user_of(&cluster, ""), cluster.mock.bootstrap_servers());
    scratch.write("kcat.conf", format!("bootstrap.servers={brokers}")).write("empty.conf", "");
    scratch.write("bad.conf", "security.protocol=nonsense");
    let run = |file, args: &[&str]| Run::of(scratch.command(args).env("KCAT_CONFIG", file), b"");
    run("kcat.conf", &["decode", "kafka:///events"]).exits(0).shows(r#"{"n":0}"#);
    run("bad.conf", &["decode", &cluster.address]).exits(2).says("security.protocol");
    run("bad.conf", &["decode", &cluster.address, "-F", "empty.conf"]).exits(0);
    run("bad.conf", &["decode", "@prod/events"]).exits(0);
    run("gone.conf", &["decode", &cluster.address]).exits(2).says("KCAT_CONFIG").says("gone.conf");
    run("gone.conf", &["decode", "--hex", "7b7d"]).exits(0);
}

#[test]
fn topics_are_listed_with_sizes_subjects_and_lag() {
    let cluster = Cluster::with(2, &events(0..7, 2, 1));
    cluster.mock.create_topic("audit", 1, 1).unwrap();
    commit(&cluster, "billing", 0, 1);
    let scratch = user_of(&cluster, "registry = '~/registry'");
    registry_folder(&scratch);
    let expected = "TOPIC   PARTITIONS  OFFSETS  SUBJECTS\n\
                    audit   1           0        -\n\
                    events  2           7        events-value\n";
    assert_eq!(scratch.run(&["topics", "@prod"]).exits(0).text(), expected);
    let report = scratch.run(&["topics", "@prod", "a*", "--report", "json"]).exits(0).json();
    let partitions = json!([{"partition": 0, "start": 0, "end": 0}]);
    let audit = json!({"topic": "audit", "offsets": 0, "subjects": [], "partitions": partitions});
    assert_eq!(report, json!({"topics": [audit]}));

    let lag = ["topics", "@prod", "--group", "billing"];
    scratch.run(&lag).exits(0).shows("billing has a lag of 3, and no commit in 1 partition");
    let report = scratch.run(&[&lag[..], &["--report", "json"]].concat()).exits(0).json();
    let expected = json!([
        {"partition": 0, "start": 0, "end": 4, "committed": 1, "lag": 3},
        {"partition": 1, "start": 0, "end": 3, "committed": null, "lag": null},
    ]);
    assert_eq!((&report["lag"], &report["topics"][0]["partitions"]), (&json!(3), &expected));
    scratch.run(&["topics", "@prod", "--group", "biling"]).exits(2).says("group biling");
    scratch.run(&["topics", "@prod", "order*"]).exits(2).says("no topic order*");
}

#[test]
fn a_group_skips_its_next_record_and_no_other() {
    let cluster = Cluster::with(1, &events(0..5, 1, 1));
    commit(&cluster, "billing", 0, 2);
    let scratch = user_of(&cluster, "");
    let skip = |offset: i64, group: &str, more: &[&str]| {
        let position = format!("@prod/events/0@{offset}");
        scratch.run(&[&["skip", &position, "--group", group], more].concat())
    };
    skip(2, "billing", &[]).exits(0).shows("from offset 2 to offset 3");
    skip(3, "billing", &["--apply"]).exits(1).says("yet to read events/0@2");
    skip(2, "biling", &["--apply"]).exits(2).says("group biling");
    skip(7, "billing", &["--apply"]).exits(2);
    assert_eq!((cluster.committed("billing"), cluster.committed("biling")), (2, 0));
    let report = skip(2, "billing", &["--apply", "--report", "json"]).exits(0).json();
    assert_eq!((&report["applied"], &report["to"]), (&json!(true), &json!(3)));
    skip(2, "billing", &["--apply"]).exits(0).shows("already");
    assert_eq!(cluster.committed("billing"), 3);
}

#[test]
fn an_offset_beyond_the_end_hides_no_lag_and_what_was_not_checked_is_not_called_sound() {
    let cluster = Cluster::with(2, &events(0..7, 2, 1));
    commit(&cluster, "billing", 0, 1);
    commit(&cluster, "billing", 1, 500);
    let scratch = user_of(&cluster, "");
    let run = scratch.run(&["topics", "@prod", "--group", "billing"]).exits(0);
    run.says("past the end offset, 3").shows("lag of 3, an offset beyond the end in 1 partition");

    let scan = ["scan", "@prod/events", "--from-group", "billing"];
    scratch.run(&scan).shows("not read: the offset is beyond the end");
    let run = scratch.run(&[&scan[..], &["--key", "nobody"]].concat());
    assert!(!run.shows("no record was selected").text().contains("no bad record"));
    let report = scratch.run(&[&scan[..], &["--report", "json"]].concat()).json();
    let partitions = report["partitions"].as_array().unwrap().iter();
    let found: Vec<_> = partitions.map(|it| json!([it["lag"], it["records"]])).collect();
    assert_eq!(found, [json!([3, 3]), json!([null, 0])]);
}
