//! A bearer token, and when it runs out.

use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::Value;

use super::error::LoginError;

/// Assumed of a token that does not say how long it lasts.
const DEFAULT_LIFE: Duration = Duration::from_secs(300);

pub struct Token {
    pub value: String,
    pub expires: SystemTime,
}

impl Token {
    /// From an issuer's reply, as in RFC 6749, section 5.1.
    pub fn from_grant(json: &[u8]) -> Option<Self> {
        let grant: Value = serde_json::from_slice(json).ok()?;
        let mut token = Self::new(grant["access_token"].as_str()?);
        // Some issuers write the seconds as a string.
        if let Ok(seconds) = grant["expires_in"].to_string().trim_matches('"').parse::<u32>() {
            token.expires = SystemTime::now() + Duration::from_secs(seconds.into());
        }
        Some(token)
    }

    /// From a token or a grant, which the setting `key` led to.
    pub fn from_text(key: &'static str, text: &[u8]) -> Result<Self, LoginError> {
        let alone = || {
            let text = str::from_utf8(text).ok()?.trim_start_matches('\u{feff}').trim();
            let text = text.strip_prefix("Bearer ").unwrap_or(text);
            (!text.starts_with('{')).then(|| Self::new(text))
        };
        let is_token = |it: &Self| {
            !it.value.is_empty() && it.value.bytes().all(|byte| byte.is_ascii_graphic())
        };
        let token = Self::from_grant(text).or_else(alone).filter(is_token);
        let token = token.ok_or(LoginError::NoToken { key })?;
        if token.expires > SystemTime::now() { Ok(token) } else { Err(LoginError::Expired { key }) }
    }

    /// Runs `command` in the shell. It may talk to the user on standard error, but standard input
    /// may hold the records.
    pub fn from_command(key: &'static str, command: &str) -> Result<Self, LoginError> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut shell = Command::new(shell);
        let output = shell.args([flag, command]).stdin(Stdio::null()).stderr(Stdio::inherit());
        let output = output.output().map_err(|error| LoginError::CommandNotRun { key, error })?;
        if !output.status.success() {
            return Err(LoginError::CommandFailed { key, status: output.status });
        }
        Self::from_text(key, &output.stdout)
    }

    /// Halfway through the rest of its life, which is before librdkafka asks for the next.
    pub fn renewal(&self) -> SystemTime {
        let now = SystemTime::now();
        now + self.expires.duration_since(now).unwrap_or_default() / 2
    }

    fn new(value: &str) -> Self {
        let expires = jwt_expiry(value).unwrap_or_else(|| SystemTime::now() + DEFAULT_LIFE);
        Self { value: value.to_owned(), expires }
    }
}

fn jwt_expiry(token: &str) -> Option<SystemTime> {
    let claims = URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    let seconds = serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()?;
    UNIX_EPOCH.checked_add(Duration::from_secs((seconds as u32).into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jwt(exp: u64) -> String {
        format!("e30.{}.", URL_SAFE_NO_PAD.encode(format!(r#"{{"exp":{exp}}}"#)))
    }

    #[test]
    fn a_jwt_lasts_as_long_as_it_says() {
        let token = Token::from_text("k", format!("{}\r\n", jwt(4_000_000_000)).as_bytes());
        assert_eq!(token.unwrap().expires, UNIX_EPOCH + Duration::from_secs(4_000_000_000));
        let old = Token::from_text("k", jwt(1).as_bytes());
        assert!(matches!(old, Err(LoginError::Expired { .. })));
    }

    #[test]
    fn other_output_is_not_sent_as_a_token() {
        for text in ["", "Please log in", "a\nb", r#"{"token":"a"}"#] {
            let token = Token::from_text("k", text.as_bytes());
            assert!(matches!(token, Err(LoginError::NoToken { .. })), "{text}");
        }
    }
}
