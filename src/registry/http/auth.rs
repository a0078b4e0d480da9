//! Which credentials the properties give a registry.

use std::sync::Arc;

use url::Url;

use super::bearer::{Bearer, COMMAND, ISSUER, TOKEN};
use super::credentials::{Credentials, Headers, basic};
use super::message::Request;
use super::options::Options;
use super::transport::{Failure, Transport};
use crate::login::LoginError;
use crate::login::jaas::Jaas;
use crate::login::pulsar::{Method, PARAMETERS_KEY};

const BEARER_SOURCE: &str = "bearer.auth.credentials.source";
const BASIC_SOURCE: &str = "basic.auth.credentials.source";
const USER_INFO: &str = "basic.auth.user.info";
const OTHER_PLUGIN: &str =
    "only tokens and certificates are built in; set bearer.auth.token.command";

#[derive(Clone, Copy)]
enum Kind {
    InheritedOAuth,
    OAuth,
    Command,
    Token,
    JavaClass,
    InheritedBasic,
    Basic,
    Pulsar,
}

/// The key that chooses each kind, with its value where that matters. Within a source of
/// properties, the first wins.
const KINDS: [(Kind, &str, Option<&str>); 8] = [
    (Kind::InheritedOAuth, BEARER_SOURCE, Some("SASL_OAUTHBEARER_INHERIT")),
    (Kind::OAuth, ISSUER, None),
    (Kind::Command, COMMAND, None),
    (Kind::Token, TOKEN, None),
    (Kind::JavaClass, BEARER_SOURCE, Some("CUSTOM")),
    (Kind::InheritedBasic, BASIC_SOURCE, Some("SASL_INHERIT")),
    (Kind::Basic, USER_INFO, None),
    (Kind::Pulsar, PARAMETERS_KEY, None),
];

/// The winning source chooses the kind, so that a variable's token does not beat a file's password.
pub fn configured(options: &Options) -> Result<Arc<dyn Credentials>, LoginError> {
    let given = KINDS.iter().filter_map(|&(kind, key, word)| {
        let found = options.find(key)?;
        word.is_none_or(|word| found.value.eq_ignore_ascii_case(word)).then_some((kind, found))
    });
    let Some((kind, found)) = given.min_by_key(|(_, found)| found.rank) else {
        return Ok(Arc::new(Basic(None)));
    };
    let jaas = || Jaas::parse(options.get("sasl.jaas.config").as_deref());
    Ok(match kind {
        Kind::InheritedOAuth => Arc::new(Bearer::of_issuer(options, Some(&jaas()?))?),
        Kind::OAuth => Arc::new(Bearer::of_issuer(options, None)?),
        Kind::Command => Arc::new(Bearer::of_command(found.value.to_owned(), options)),
        Kind::Token => Arc::new(Bearer::fixed(found.value, options)),
        Kind::JavaClass => {
            let advice = "wirelens runs no Java class; name a command that prints the token as \
                          bearer.auth.token.command";
            return Err(LoginError::unsupported(format!("{BEARER_SOURCE}=CUSTOM"), advice));
        }
        Kind::InheritedBasic => {
            let jaas = jaas()?;
            let [user, password] = ["sasl.username", "sasl.password"].map(|needs| {
                let by = format!("{BASIC_SOURCE}=SASL_INHERIT");
                options
                    .get(needs)
                    .or(jaas.property(needs))
                    .ok_or(LoginError::Incomplete { by, needs })
            });
            Arc::new(Basic(Some(format!("{}:{}", user?, password?))))
        }
        Kind::Basic if found.value.contains(':') => Arc::new(Basic(Some(found.value.to_owned()))),
        Kind::Basic => {
            return Err(LoginError::unsupported(USER_INFO, "it takes USER:PASSWORD"));
        }
        Kind::Pulsar => match Method::of(&options.0, OTHER_PLUGIN)? {
            Method::Anonymous | Method::Certificate => Arc::new(Basic(None)),
            Method::Token(token) => Arc::new(Bearer::fixed(&token, options)),
            Method::TokenFile(path) => Arc::new(Bearer::of_file(path, options)),
        },
    })
}

/// `USER:PASSWORD`, or nobody.
pub struct Basic(pub Option<String>);

impl Credentials for Basic {
    fn headers(&self, _: &Transport, _: &Url, _: &Request) -> Result<Headers, Failure> {
        Ok(self.0.as_deref().map(basic).into_iter().collect())
    }

    fn advice(&self) -> &'static str {
        match self.0 {
            Some(_) => "check the credentials, and what they are allowed to do",
            None => {
                "no credentials were sent: set basic.auth.user.info or bearer.auth.token with -X or -F"
            }
        }
    }
}
