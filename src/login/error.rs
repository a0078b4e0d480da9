//! Why a login cannot be set up. Each message names the setting, and none holds a secret.

use std::io;
use std::process::ExitStatus;

#[derive(Debug, thiserror::Error)]
pub enum LoginError {
    #[error("{by} also needs {needs}")]
    Incomplete { by: String, needs: &'static str },
    #[error("{setting} cannot be used: {advice}")]
    Unsupported { setting: String, advice: String },
    #[error("sasl.jaas.config is written MODULE required NAME=\"VALUE\" …;")]
    Jaas,
    #[error("{key}: cannot read {path}: {error}")]
    Unreadable { key: &'static str, path: String, error: io::Error },
    #[error(
        "{key}: {path} is in Java's own format. Convert it as below, and name store.p12 instead\n\
         keytool -importkeystore -srckeystore STORE -destkeystore store.p12 -deststoretype PKCS12"
    )]
    Jks { key: &'static str, path: String },
    #[error("{key} holds no {what} in PEM or PKCS#12")]
    Lacks { key: &'static str, what: &'static str },
    #[error("{key} is encrypted, and {password} is missing or does not open it")]
    Password { key: &'static str, password: &'static str },
    #[error("{key}: the command cannot be run: {error}")]
    CommandNotRun { key: &'static str, error: io::Error },
    #[error("{key}: the command failed ({status})")]
    CommandFailed { key: &'static str, status: ExitStatus },
    #[error("{key} gave no token; expected one alone on a line, or JSON with access_token")]
    NoToken { key: &'static str },
    #[error("{key} gave a token that has expired")]
    Expired { key: &'static str },
    #[error(
        "found no AWS credentials; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and \
         AWS_SECRET_ACCESS_KEY\n{causes}"
    )]
    AwsCredentials { causes: String },
    #[error("the brokers' host names have no AWS region; set AWS_REGION")]
    AwsRegion,
    #[error("cannot sign with the AWS credentials: {0}")]
    AwsSigning(Box<dyn std::error::Error + Send + Sync>),
}

impl LoginError {
    pub fn unsupported(setting: impl Into<String>, advice: impl Into<String>) -> Self {
        Self::Unsupported { setting: setting.into(), advice: advice.into() }
    }
}
