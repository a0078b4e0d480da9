//! A fake registry as a program, for the Python tests and the benchmark. It prints its URL,
//! and serves until its standard input ends.

#[path = "mod.rs"]
pub mod fake;

use std::io;
use std::time::Duration;

use clap::Parser;
use fake::{Confluent, Manner, Pulsar, Server, Service};

#[derive(Parser)]
struct Args {
    #[arg(long, default_value = "confluent")]
    manner: Manner,

    /// Serve Pulsar's admin API in place of Confluent's
    #[arg(long, conflicts_with = "manner")]
    pulsar: bool,

    /// How long each request takes
    #[arg(long, default_value = "0")]
    delay_ms: u64,
}

fn main() {
    let Args { manner, pulsar, delay_ms } = Args::parse();
    if pulsar {
        run(Pulsar { has_topic_policies: true, ..Pulsar::default() }, delay_ms);
    } else {
        run(Confluent::new(manner), delay_ms);
    }
}

fn run(service: impl Service, delay_ms: u64) {
    let server = Server::start(service);
    server.intercept(move |_, serve| {
        std::thread::sleep(Duration::from_millis(delay_ms));
        serve()
    });
    println!("{}", server.url);
    // Each line asks how many requests have come since the last.
    io::stdin().lines().for_each(|_| println!("{}", server.take_requests().len()));
}
