//! Flags and results that several commands share.

use std::path::PathBuf;

use crate::system::{Properties, PropertiesError};
use crate::wire::ByteSpelling;

/// How a command that did its job ended. An error, which exits 2, is one that could not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Exit 0.
    Fine,
    /// Exit 1: a bad payload, an incompatible schema, a conflict, a mismatch.
    Finding,
}

impl Outcome {
    pub const fn fine_if(fine: bool) -> Self {
        if fine { Self::Fine } else { Self::Finding }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Report {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct BytesFlag {
    /// How plain JSON encodes bytes
    #[arg(long, value_name = "SPELLING", default_value = "base64", ignore_case = true)]
    pub bytes: ByteSpelling,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct ClientFlags {
    /// A file of client properties, such as kcat.conf or client.properties
    #[arg(short = 'F', long = "config", value_name = "FILE")]
    file: Option<PathBuf>,

    /// One client property; it overrides -F, which overrides the environment
    #[arg(short = 'X', long = "property", value_name = "KEY=VALUE")]
    properties: Vec<String>,

    /// Log in to the brokers with the OAuth token that this shell command prints; it is run again
    /// before the token expires
    #[arg(long, value_name = "COMMAND")]
    token_command: Option<String>,
}

impl ClientFlags {
    pub fn load(&self) -> Result<Properties, PropertiesError> {
        let command = self.token_command.iter().map(|line| format!("token.command={line}"));
        let flags: Vec<_> = self.properties.iter().cloned().chain(command).collect();
        Properties::load(self.file.as_deref(), &flags)
    }
}
