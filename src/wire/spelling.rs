//! How plain JSON spells bytes. Like a limit, it is set once for the process, before any schema is
//! read, so that no reader and no writer has to pass it on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

static IS_HEX: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ByteSpelling {
    Base64,
    Hex,
}

impl ByteSpelling {
    #[inline]
    pub fn chosen() -> Self {
        if IS_HEX.load(Relaxed) { Self::Hex } else { Self::Base64 }
    }

    pub fn choose(self) {
        IS_HEX.store(self == Self::Hex, Relaxed);
    }

    pub fn spell(self, bytes: &[u8]) -> String {
        match self {
            Self::Base64 => STANDARD.encode(bytes),
            Self::Hex => hex::encode(bytes),
        }
    }
}
