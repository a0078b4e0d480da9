//! The OAUTHBEARER tokens that librdkafka cannot get by itself.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use rdkafka::client::OAuthToken;

use crate::login::aws::Msk;
use crate::login::{LoginError, Token};

pub enum Origin {
    Command(String),
    /// Which another program keeps fresh.
    File(PathBuf),
    /// Strimzi's `oauth.access.token`.
    Fixed(String),
    Msk(Box<Msk>),
}

/// One token serves all clients of a cluster.
pub struct Tokens {
    origin: Origin,
    /// The last token, and when to replace it.
    current: Mutex<(Token, SystemTime)>,
}

impl Tokens {
    pub fn new(origin: Origin) -> Result<Self, LoginError> {
        Ok(Self { current: Mutex::new(origin.fetch()?), origin })
    }

    pub fn next(&self) -> Result<OAuthToken, LoginError> {
        let mut current = self.current();
        if current.1 <= SystemTime::now() {
            *current = self.origin.fetch()?;
        }
        let Token { value, expires } = &current.0;
        Ok(OAuthToken {
            token: value.clone(),
            // Only for librdkafka's log: the broker reads the name from the token.
            principal_name: "wirelens".to_owned(),
            lifetime_ms: expires.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64,
        })
    }

    pub fn last(&self) -> String {
        self.current().0.value.clone()
    }

    fn current(&self) -> MutexGuard<'_, (Token, SystemTime)> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Origin {
    fn fetch(&self) -> Result<(Token, SystemTime), LoginError> {
        let token = match self {
            Self::Command(line) => Token::from_command("--token-command", line)?,
            Self::File(path) => {
                let key = "sasl.oauthbearer.token.endpoint.url";
                let unreadable =
                    |error| LoginError::Unreadable { key, path: path.display().to_string(), error };
                Token::from_text(key, &std::fs::read(path).map_err(unreadable)?)?
            }
            Self::Fixed(token) => Token::from_text("oauth.access.token", token.as_bytes())?,
            Self::Msk(msk) => msk.token()?,
        };
        let renewal = token.renewal();
        Ok((token, renewal))
    }
}
