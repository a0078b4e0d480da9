//! A copy that is cut short or shared. The mock keeps no transaction's offsets, so it is at least once.

use std::fs::File;
use std::process::Child;

use super::cluster::{BROKER, Cluster, Event, events};
use crate::support::{Scratch, eventually, signal};

const GROUP: &str = "move";
const PARTITIONS: i32 = 4;

struct Migration {
    source: Cluster,
    target: Cluster,
    scratch: Scratch,
}

/// A running copier, which a failed test does not leave behind.
struct Copier(Child);

impl Migration {
    fn of(events: &[Event]) -> Self {
        let (source, target) = (Cluster::with(PARTITIONS, events), Cluster::new(PARTITIONS));
        Self { source, target, scratch: Scratch::new() }
    }

    /// Its messages go to the file `log`.
    fn start(&self, log: &str, flags: &[&str]) -> Copier {
        let mut command = self.scratch.command(&["prefix", "rewrite", "--id", "1=2"]);
        command.args([&self.source.address, "-o", &self.target.address, "--group", GROUP]);
        command.args(["--target-property", "session.timeout.ms=4000"]);
        command.args(["--target-property", "heartbeat.interval.ms=200"]);
        command.args(flags).stderr(File::create(self.scratch.path(log)).unwrap());
        Copier(command.spawn().unwrap())
    }

    fn log(&self, name: &str) -> String {
        String::from_utf8(self.scratch.read(name)).unwrap()
    }

    #[track_caller]
    fn await_commit(&self, records: i64) {
        eventually("all is committed", || self.target.copied(GROUP) == records);
    }

    #[track_caller]
    fn assert_copied_at_least_once(&self, records: i32) {
        let mut copied = self.target.contents();
        copied.sort();
        copied.dedup();
        assert!(copied == events(0..records, PARTITIONS, 2), "{} of {records}", copied.len());
    }
}

impl Copier {
    #[track_caller]
    fn code(&mut self) -> Option<i32> {
        eventually("the copier ends", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Copier {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_second_run_copies_only_what_is_new() {
    let migration = Migration::of(&events(0..200, PARTITIONS, 1));
    assert_eq!(migration.start("log", &[]).code(), Some(0));
    assert_eq!(migration.start("log", &[]).code(), Some(0));
    migration.source.produce(&events(200..202, PARTITIONS, 1));
    assert_eq!(migration.start("log", &[]).code(), Some(0));
    assert_eq!(migration.target.contents(), events(0..202, PARTITIONS, 2));
}

#[test]
fn a_copier_that_is_killed_with_records_on_their_way_loses_none() {
    let migration = Migration::of(&events(0..200, PARTITIONS, 1));
    let copier = migration.start("log", &["--follow"]);
    migration.await_commit(200);
    migration.target.mock.broker_down(BROKER).unwrap();
    migration.source.produce(&events(200..400, PARTITIONS, 1));
    eventually("it waits", || migration.log("log").contains("waiting for acknowledgements"));
    drop(copier);
    migration.target.mock.broker_up(BROKER).unwrap();
    assert_eq!(migration.target.copied(GROUP), 200);
    assert_eq!(migration.start("log", &[]).code(), Some(0));
    migration.assert_copied_at_least_once(400);
}

#[test]
fn a_copier_outlasts_the_loss_of_either_broker() {
    let migration = Migration::of(&events(0..200, PARTITIONS, 1));
    let (source, target) = (&migration.source, &migration.target);
    let mut copier = migration.start("log", &["--follow"]);
    migration.await_commit(200);
    source.mock.broker_down(BROKER).unwrap();
    eventually("it retries", || migration.log("log").contains("retrying"));
    // Only now is the commit known to be answered. Before, the copier would wait for that instead.
    target.mock.broker_down(BROKER).unwrap();
    source.mock.broker_up(BROKER).unwrap();
    source.produce(&events(200..400, PARTITIONS, 1));
    eventually("it waits", || migration.log("log").contains("waiting for acknowledgements"));
    target.mock.broker_up(BROKER).unwrap();
    migration.await_commit(400);
    signal(&copier.0, "INT");
    assert_eq!(copier.code(), Some(0), "{}", migration.log("log"));
    migration.assert_copied_at_least_once(400);
}

#[test]
fn two_copiers_share_the_work() {
    let migration = Migration::of(&[]);
    let mut copiers = ["a", "b"].map(|log| {
        let rejects = format!("{log}.rejects");
        migration.start(log, &["--follow", "--on-error", "drop", "--rejects", &rejects])
    });
    // Each round puts a bad record in every partition, whose copier then names it.
    let mut records = 0;
    eventually("both have had records", || {
        let strays = events(0..PARTITIONS, PARTITIONS, 9);
        migration.source.produce(&[events(records..records + 40, PARTITIONS, 1), strays].concat());
        records += 40;
        migration.await_commit((records / 40 * (40 + PARTITIONS)).into());
        ["a", "b"].iter().all(|log| migration.log(log).contains("not in the map"))
    });
    for copier in &mut copiers {
        signal(&copier.0, "INT");
        assert_eq!(copier.code(), Some(1));
    }
    migration.assert_copied_at_least_once(records);
}

#[test]
fn a_bad_record_is_committed_only_once_it_is_in_the_rejects() {
    let mut all = events(0..3, 1, 1);
    all[1].value = Some(b"stray".to_vec());
    let migration = Migration::of(&all);
    assert_eq!(migration.start("log", &[]).code(), Some(1));
    assert!(migration.target.copied(GROUP) <= 1);
    assert_eq!(migration.start("log", &["--on-error", "drop"]).code(), Some(2));
    assert!(migration.log("log").contains("--rejects"));

    let mut copier =
        migration.start("log", &["--follow", "--on-error", "drop", "--rejects", "bad"]);
    migration.await_commit(3);
    signal(&copier.0, "KILL");
    assert_eq!(copier.code(), None);
    assert!(migration.log("bad").contains("c3RyYXk="));

    // The next run must not wipe out what only this file now has.
    migration.source.produce(&events(3..4, 1, 9));
    assert_eq!(migration.start("log", &["--on-error", "drop", "--rejects", "bad"]).code(), Some(1));
    assert_eq!(migration.log("bad").split_whitespace().count(), 2);
}
