//! Whatever goes wrong, at whichever write, the same command leads to the same target.

use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, Mutex};

use super::world::{Fake, ID_MAP, World, shop};
use crate::fake::seed::{confluent, record};
use crate::fake::{Apicurio, Confluent, Glue, Manner, Pulsar, Request, Response, Server};
use crate::support::{Run, fixture, signal};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// `kill -9`.
    Kill,
    Interrupt,
    /// One write fails, and the client tries again.
    Hiccup,
    /// One write fails, and the client gives up.
    Failure,
    /// Every request fails from then on.
    Outage,
}

/// Each fault comes with whether the write that it strikes is stored all the same. These are the
/// ones that each kind of registry meets in its own way.
const STORED: [(Fault, bool); 3] =
    [(Fault::Kill, true), (Fault::Hiccup, true), (Fault::Failure, true)];
const OTHERS: [(Fault, bool); 5] = [
    (Fault::Kill, false),
    (Fault::Hiccup, false),
    (Fault::Failure, false),
    (Fault::Interrupt, true),
    (Fault::Outage, true),
];

/// Applies, with the fault at the write of this number, counted from 1. Returns the exit code
/// and the messages.
fn strike<T: Fake>(
    world: &World<Confluent, T>,
    flags: &str,
    (fault, is_stored): (Fault, bool),
    at: usize,
) -> (Option<i32>, String) {
    let retries = usize::from(fault == Fault::Hiccup);
    let patience = format!("-X retries.wait.ms=1 -X max.retries={retries}");
    let mut command = world.command(&format!("migrate SOURCE TARGET {flags} {patience}"));
    let (writes, slot) = (AtomicUsize::new(0), Arc::new(Mutex::new(None::<Child>)));
    let running = slot.clone();
    world.target.intercept(move |request, serve| {
        let earlier = writes.fetch_add(request.is_write().into(), SeqCst);
        if fault == Fault::Outage && earlier >= at {
            return Response::hang_up();
        }
        if !request.is_write() || earlier + 1 != at {
            return serve();
        }
        let served = is_stored.then(serve);
        let mut running = running.lock().unwrap();
        match fault {
            Fault::Kill => running.as_mut().unwrap().kill().unwrap(),
            Fault::Interrupt => {
                signal(running.as_ref().unwrap(), "INT");
                return served.unwrap();
            }
            Fault::Hiccup | Fault::Failure | Fault::Outage => {}
        }
        Response::text(503, "")
    });
    let stderr = {
        let mut slot = slot.lock().unwrap();
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        slot.insert(child).stderr.take().unwrap()
    };
    let said = std::io::read_to_string(stderr).unwrap();
    let status = slot.lock().unwrap().as_mut().unwrap().wait().unwrap();
    world.target.intercept(|_, serve| serve());
    (status.code(), said)
}

/// `is_at_rest` says whether the target's modes and levels are fit for its clients.
fn converges<T: Fake>(
    faults: &[(Fault, bool)],
    target: impl Fn() -> Server<T>,
    flags: &str,
    is_at_rest: fn(&T) -> bool,
) {
    let flags = &format!("{flags} --exclude returns-value --apply --concurrency 1");
    let outcome = |world: &World<Confluent, T>| {
        // The rest of the map names the servers, whose ports differ.
        let map = world.scratch.path(ID_MAP).exists().then(|| world.id_map());
        let journals = world.files().iter().filter(|name| name.contains("journal")).count();
        (world.target.state().picture(), map, journals)
    };
    let undisturbed = World::new(shop(), target());
    undisturbed.migrate(flags).exits(0);
    let (writes, wanted) = (undisturbed.target.take_writes(), outcome(&undisturbed));
    assert!(writes.len() > 6 && is_at_rest(&undisturbed.target.state()));
    for &fault in faults {
        for (write, at) in writes.iter().zip(1..) {
            let world = World::new(shop(), target());
            let (code, said) = strike(&world, flags, fault, at);
            let case = format!("{fault:?} at write {at}, {write}: exit {code:?}, {said}");
            let codes: &[_] = match fault.0 {
                Fault::Kill => &[None],
                // The signal may come too late to stop anything.
                Fault::Interrupt => &[Some(130), Some(0)],
                Fault::Hiccup => &[Some(0)],
                Fault::Failure | Fault::Outage => &[Some(2)],
            };
            assert!(codes.contains(&code), "{case}");
            if matches!(fault.0, Fault::Interrupt | Fault::Failure) {
                assert!(is_at_rest(&world.target.state()) && outcome(&world).2 == 0, "{case}");
            }
            if fault.0 != Fault::Hiccup {
                let again = world.migrate(flags);
                assert_eq!(again.code, 0, "{case}\n{}{}", again.text(), again.stderr);
            }
            assert_eq!(outcome(&world), wanted, "{case}");
        }
    }
}

/// With a mode and a level of its own to come back to, and a version to destroy.
fn lived_in(manner: Manner) -> Server<Confluent> {
    let target = confluent(manner);
    target.put("address", 1, 1, record("Old", &[])).soft_delete("address", 1);
    target.set_mode("orders-value", "READWRITE").set_level("stock-value", "BACKWARD");
    target
}

fn is_as_lived_in(target: &Confluent) -> bool {
    let subjects = target.subjects();
    subjects.iter().all(|(name, subject)| {
        subject.mode.as_deref() == (name == "orders-value").then_some("READWRITE")
            && target.store.level(name) != "NONE"
    }) && subjects.contains_key("orders-value")
}

#[test]
fn confluent_with_ids_kept_converges() {
    converges(&STORED, || lived_in(Manner::Confluent), "", is_as_lived_in);
}

#[test]
fn confluent_converges_after_lost_writes_ctrl_c_and_an_outage() {
    converges(&OTHERS, || lived_in(Manner::Confluent), "", is_as_lived_in);
}

#[test]
fn an_older_confluent_converges() {
    converges(&STORED, || lived_in(Manner::Community), "--allow-loss guids", is_as_lived_in);
}

#[test]
fn karapace_converges() {
    let is_checked =
        |it: &Confluent| it.subjects().keys().all(|name| it.store.level(name) != "NONE");
    converges(&STORED, || confluent(Manner::Karapace), "--ids remap", is_checked);
}

#[test]
fn glue_converges() {
    let is_checked = |it: &Glue| it.schemas.values().all(|schema| schema.compatibility != "NONE");
    converges(
        &STORED,
        || Server::start(Glue::default()),
        "--ids remap --allow-loss deleted",
        is_checked,
    );
}

#[test]
fn apicurio_converges() {
    let strict = || {
        let rule = serde_json::json!({ "config": "FULL" });
        let server = Server::start(Apicurio::default());
        server.state().rules.insert("admin".to_owned(), rule);
        server
    };
    converges(&STORED, strict, "--ids remap --allow-loss global", |it| {
        it.rules.values().all(|rule| rule["config"] != "NONE")
    });
}

#[test]
fn pulsar_converges() {
    let broker = || Server::start(Pulsar { has_topic_policies: true, ..Pulsar::default() });
    let is_checked = |it: &Pulsar| it.strategies.values().all(|level| level != "ALWAYS_COMPATIBLE");
    converges(&STORED, broker, "--ids remap --allow-loss deleted,global", is_checked);
}

#[test]
fn ctrl_c_stops_concurrent_writes_and_puts_the_modes_back() {
    let world = World::empty();
    (1..=200)
        .for_each(|n| _ = world.source.put(&format!("s{n}"), 1, n, record(&format!("R{n}"), &[])));
    let (code, said) = strike(&world, "--apply", (Fault::Interrupt, true), 20);
    assert_eq!(code, Some(130));
    assert!(said.contains("run the same command again"));
    let subjects = world.target.state().subjects();
    assert!(subjects.len() < 200 && subjects.values().all(|subject| subject.mode.is_none()));
}

#[test]
fn modes_that_cannot_be_put_back_stay_in_the_journal() {
    let world = World::to(shop(), Manner::Confluent);
    let (_, said) = strike(&world, "--apply --journal j.json", (Fault::Outage, true), 1);
    assert!(said.contains("They are saved in j.json"));
    world.target.take_requests();
    world.migrate("--journal j.json").exits(0).says("j.json shows an unfinished run");
    assert_eq!(world.target.take_writes(), [""; 0]);
}

/// Runs `second` while `first` waits for the reply to its first request that has `route` in it.
fn overlap(
    world: &World,
    server: &Server<Confluent>,
    route: &'static str,
    lines: [&str; 2],
) -> [Run; 2] {
    let (meeting, seen) = (Arc::new(Barrier::new(2)), AtomicUsize::new(0));
    let held = meeting.clone();
    server.intercept(move |request: &Request, serve| {
        if request.target.contains(route) && seen.fetch_add(1, SeqCst) == 0 {
            held.wait();
            held.wait();
        }
        serve()
    });
    let [first, second] = lines.map(|line| format!("migrate SOURCE {line} --apply"));
    std::thread::scope(|scope| {
        let first = scope.spawn(|| world.run(&first));
        meeting.wait();
        let second = world.run(&second);
        meeting.wait();
        [first.join().unwrap(), second]
    })
}

#[test]
fn a_second_run_does_not_undo_one_that_is_going_on() {
    for route in ["/config/", "force=true"] {
        let world = World::to(shop(), Manner::Confluent);
        let [first, second] = overlap(&world, &world.target, route, ["TARGET"; 2]);
        first.exits(0);
        second.exits(2).says("another migration to this target is running");
    }
}

#[test]
fn overlapping_runs_lose_nothing_of_a_map_or_a_folder() {
    let world = World::to(shop(), Manner::Karapace);
    let lines = ["TARGET --ids remap", "TARGET --ids remap --journal other.json"];
    let [first, second] = overlap(&world, &world.source, "/config/", lines);
    first.exits(0);
    second.exits(2).says("another migration with this ID map is running");
    assert_eq!(world.files(), [ID_MAP]);

    let lines = ["backup --subject stock-value", "backup --subject address --journal other.json"];
    let [first, second] = overlap(&world, &world.source, "/config/", lines);
    first.exits(2).says("another migration has changed it");
    second.exits(0);
    assert_eq!(world.run("registry list -r backup").exits(0).text(), "SUBJECT\naddress\n");
}

#[test]
fn version_1_of_the_journal_opens() {
    let world = World::empty();
    for name in ["orders-value", "stock-value"] {
        world.target.set_mode(name, "IMPORT").set_level(name, "NONE");
    }
    let journal = std::fs::read_to_string(fixture("registry/journal-v1.json")).unwrap();
    let apply = |journal: &str| {
        world.scratch.write("j.json", journal);
        world.migrate("--apply --journal j.json")
    };
    apply(&journal).exits(2).says("the journal of a migration to http://localhost:8081");
    let journal = journal.replace("http://localhost:8081", &world.target.url);
    apply(&journal.replace("\"version\": 1", "\"version\": 2")).exits(2).says("upgrade");
    apply(&journal).exits(0).says("restored the modes");
    let subjects = world.target.state().subjects();
    assert_eq!(Vec::from_iter(subjects.keys()), ["orders-value"]);
    assert_eq!(subjects["orders-value"].mode.as_deref(), Some("READONLY"));
    assert_eq!(subjects["orders-value"].config["compatibilityLevel"], "FULL");
}
