//! Standard output that turns into the user's pager once a report outgrows the terminal.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};

pub struct Pager {
    /// `None` once it has been tried.
    command: Option<Command>,
    running: Option<Child>,
    /// What has been written since the last flush, and how many more lines would fit the screen.
    held: Vec<u8>,
    room: usize,
    height: usize,
}

impl Pager {
    /// `None` if standard output is no terminal, or `PAGER` is empty.
    pub fn for_stdout() -> Option<Self> {
        let height = terminal_size::terminal_size_of(io::stdout())?.1.0.into();
        let line = std::env::var("PAGER").unwrap_or_else(|_| "less".to_owned());
        let mut command = command(&line)?;
        // Show colours, and leave the report on the screen.
        command.env("LESS", std::env::var_os("LESS").unwrap_or("FRX".into())).stdin(Stdio::piped());
        Some(Self { command: Some(command), running: None, held: Vec::new(), room: height, height })
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let held = std::mem::take(&mut self.held);
        match self.running.as_mut().and_then(|pager| pager.stdin.as_mut()) {
            Some(pager) => pager.write_all(&held),
            None => io::stdout().write_all(&held).and_then(|()| io::stdout().flush()),
        }
    }
}

/// Only what needs a shell gets one, as a shell would hide that the program is not there.
fn command(line: &str) -> Option<Command> {
    let is_plain = |c: char| c.is_alphanumeric() || " /._+-".contains(c);
    let words = match line.chars().all(is_plain) || cfg!(windows) {
        true => line.split_whitespace().collect(),
        false => vec!["sh", "-c", line],
    };
    let mut command = Command::new(words.first()?);
    command.args(&words[1..]);
    Some(command)
}

impl Write for Pager {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.extend_from_slice(bytes);
        self.room = self.room.saturating_sub(memchr::memchr_iter(b'\n', bytes).count());
        if self.room == 0 {
            if let Some(mut command) = self.command.take() {
                self.running = command.spawn().ok();
            }
            self.pass_on()?;
        }
        Ok(bytes.len())
    }

    /// Ends a report. One that fits the screen is shown at once.
    fn flush(&mut self) -> io::Result<()> {
        self.room = self.height;
        self.pass_on()
    }
}

impl Drop for Pager {
    fn drop(&mut self) {
        let _ = self.pass_on();
        // Waiting closes its input first.
        let _ = self.running.as_mut().map(Child::wait);
    }
}
