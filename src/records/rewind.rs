//! Reading files a second time.

use std::fs::File;
use std::io::{Seek as _, SeekFrom};

use super::error::InputError;
use super::files::FileOptions;
use super::origin::Origin;
use crate::system::Location;

pub struct Rewind {
    options: FileOptions,
    /// The file behind standard input, and where in it the first reading began.
    stdin: Option<(File, u64)>,
}

impl Rewind {
    /// Call before anything is read. `None` if an input is a pipe or the like.
    pub fn mark(options: &FileOptions) -> Option<Self> {
        let mut stdin = None;
        for origin in &options.origins {
            if *origin == Origin::Stdin {
                let mut file = Location::STDIN.standard_stream()?.ok()?;
                let start = file.stream_position().ok()?;
                stdin = Some(file.metadata().ok()?.is_file().then_some((file, start))?);
            } else if origin.is_live() {
                return None;
            }
        }
        Some(Self { options: options.clone(), stdin })
    }

    /// Call once all has been read.
    pub fn into_start(self) -> Result<FileOptions, InputError> {
        if let Some((mut file, start)) = self.stdin {
            file.seek(SeekFrom::Start(start)).map_err(|why| Origin::Stdin.unreadable(why))?;
        }
        Ok(self.options)
    }
}
