//! Retries, timeouts, and the limit on a reply's size.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use super::{STOCK_JSON, decode, stocked};
use crate::fake::Response;
use crate::support::{Run, Scratch};

/// Decodes while the first `times` requests get `response`, and counts the requests.
fn despite(response: Response, times: usize, flags: &str) -> (Run, usize) {
    let (registry, requests) = (stocked(), AtomicUsize::new(0));
    registry.intercept(move |_, serve| {
        if requests.fetch_add(1, SeqCst) < times { response.clone() } else { serve() }
    });
    let run = decode(&Scratch::new(), &format!("{} {flags}", registry.url));
    (run, registry.take_requests().len())
}

#[test]
fn a_passing_fault_is_retried() {
    let statuses = [408, 429, 500, 502, 503, 504].map(|status| Response::text(status, ""));
    for fault in statuses.into_iter().chain([Response::hang_up()]) {
        despite(fault, 3, "").0.exits(0).shows(STOCK_JSON);
    }
}

#[test]
fn retries_are_bounded_and_a_refusal_gets_none() {
    for (status, flags, tries) in
        [(503, "", 4), (503, "-X max.retries=0", 1), (429, "", 11), (403, "", 1)]
    {
        let flags = format!("{flags} -X retries.max.wait.ms=1");
        let (run, requests) = despite(Response::text(status, ""), usize::MAX, &flags);
        run.exits(2).says(&format!("HTTP {status}"));
        assert_eq!(requests, tries);
    }
}

#[test]
fn retry_after_is_honoured_unless_it_is_too_long() {
    let asking = |seconds| Response::text(429, "").header("retry-after", seconds);
    let start = Instant::now();
    despite(asking("1"), 1, "").0.exits(0);
    assert!(start.elapsed() >= Duration::from_secs(1));
    despite(asking("3600"), 1, "").0.exits(2).says("the server asks to wait 3600 s");
}

#[test]
fn a_server_that_stalls_is_given_up() {
    let flags = "-X http.read.timeout.ms=200";
    despite(Response::stall_within(100), usize::MAX, flags).0.exits(2).says("http.read.timeout.ms");

    let (registry, (_until_the_end, never)) = (stocked(), mpsc::channel::<Response>());
    let never = Mutex::new(never);
    registry.intercept(move |_, _| never.lock().unwrap().recv().unwrap_or(Response::hang_up()));
    decode(&Scratch::new(), &format!("{} {flags}", registry.url)).exits(2).says("timed out");
}

#[test]
fn a_server_that_is_gone_is_named() {
    let registry = stocked();
    registry.intercept(|_, _| Response::hang_up());
    let run = decode(&Scratch::new(), &registry.url).exits(2);
    run.says(&registry.url).says("that the registry is running");
}

#[test]
fn a_reply_past_the_limit_is_refused_whether_or_not_it_says_its_size() {
    for (response, flags) in
        [(Response::stall_within(1 << 40), ""), (Response::endless(), "--limit reply-size=1M")]
    {
        let (run, requests) = despite(response, usize::MAX, flags);
        run.exits(2).says("reply-size");
        assert_eq!(requests, 1);
    }
}

#[test]
fn a_setting_that_is_no_number_is_named() {
    despite(Response::hang_up(), 0, "-X max.retries=many")
        .0
        .exits(2)
        .says("max.retries takes a whole number");
}

#[test]
fn of_a_list_of_urls_the_first_that_is_up_answers() {
    let (failing, sound, scratch) = (stocked(), stocked(), Scratch::new());
    failing.intercept(|_, _| Response::text(503, ""));
    let urls = format!("http://127.0.0.1:1, {},{}/", failing.url, sound.url);
    scratch
        .write("file", format!("schema.registry.url={urls}\nbearer.auth.token=t\nmax.retries=0"));
    scratch.run(&["registry", "list", "-F", "file"]).exits(0).shows("stock-value");
    assert_eq!(failing.take_requests().len(), 1);
    let requests = sound.take_requests();
    assert!(requests.len() > 1);
    assert!(requests.iter().all(|request| request.header("authorization") == Some("Bearer t")));
    decode(&scratch, &format!("{}/a,{}/b", failing.url, sound.url)).exits(2).says("the same path");
}
