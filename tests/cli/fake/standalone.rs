//! The fake with Confluent's API as a program, for the Python tests and the benchmark. It prints
//! its URL, and serves until its standard input ends.

#[path = "mod.rs"]
pub mod fake;

use std::io;
use std::time::Duration;

use clap::Parser;
use fake::{Confluent, Manner, Server};

#[derive(Parser)]
struct Args {
    #[arg(long, default_value = "confluent")]
    manner: Manner,

    /// How long each request takes
    #[arg(long, default_value = "0")]
    delay_ms: u64,
}

fn main() {
    let Args { manner, delay_ms } = Args::parse();
    let server = Server::start(Confluent::new(manner));
    server.intercept(move |_, serve| {
        std::thread::sleep(Duration::from_millis(delay_ms));
        serve()
    });
    println!("{}", server.url);
    // Each line asks how many requests have come since the last.
    io::stdin().lines().for_each(|_| println!("{}", server.take_requests().len()));
}
