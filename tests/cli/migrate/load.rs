//! Long lists, throttling, and the bound on requests in flight.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use super::world::{World, estate, shop};
use crate::fake::seed::{confluent, record};
use crate::fake::{Glue, Manner, Response, Server};

#[test]
fn every_list_is_read_to_its_end_however_short_its_pages() {
    let world = World::to(estate(), Manner::Confluent);
    world.source.put("stock-value", 3, 22, record("Stock", &[])).soft_delete("stock-value", 3);
    (world.source.state().page, world.target.state().page) = (1, 1);
    world.migrate("--apply").exits(0);
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());
}

#[test]
fn apicurios_lists_are_read_past_an_empty_page_and_past_500_versions() {
    let world = World::to(confluent(Manner::Apicurio), Manner::Confluent);
    for n in 1..=502 {
        world.source.call("POST", "/subjects/long/versions", record(&format!("R{n}"), &[]));
    }
    world.source.intercept(|request, serve| match request.target.split_once('?') {
        // Two thousand artifacts that are no schemas come first.
        Some(("/subjects", query)) => {
            Response::text(200, if query.contains("offset=2000") { r#"["long"]"# } else { "[]" })
        }
        Some(("/subjects/long/versions", _)) => Response::json(200, Vec::from_iter(1..=500)),
        _ => serve(),
    });
    world.migrate("--allow-loss global").exits(0).shows("Plan: 502 versions");
}

#[test]
fn a_throttled_run_backs_off_and_finishes() {
    // More refusals in a row than a fault is retried for.
    let throttle = |refusal: Response| {
        let requests = AtomicUsize::new(0);
        move |_: &_, serve: &dyn Fn() -> Response| match requests.fetch_add(1, SeqCst) % 20 {
            3..8 => refusal.clone(),
            _ => serve(),
        }
    };
    let world = World::to(shop(), Manner::Confluent);
    world.source.intercept(throttle(Response::text(429, "")));
    world.target.intercept(throttle(Response::text(429, "")));
    world.migrate("--apply --concurrency 1").exits(0);
    assert_eq!(world.target.state().subjects(), world.source.state().subjects());

    let world = World::new(shop(), Server::start(Glue::default()));
    world.target.intercept(throttle(Glue::error("Throttling")));
    world.migrate("--ids remap --allow-loss deleted --apply --concurrency 1").exits(0);
}

#[test]
fn requests_run_side_by_side_within_the_bound() {
    let world = World::to(estate(), Manner::Confluent);
    let [now, most] = [(); 2].map(|()| Arc::new(AtomicUsize::new(0)));
    for server in [&world.source, &world.target] {
        let (now, most) = (now.clone(), most.clone());
        server.intercept(move |_, serve| {
            most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::sleep(Duration::from_millis(5));
            now.fetch_sub(1, SeqCst);
            serve()
        });
    }
    world.migrate("--apply --concurrency 3").exits(0);
    assert_eq!(most.load(SeqCst), 3);
}
