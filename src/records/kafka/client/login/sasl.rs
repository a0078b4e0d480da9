//! The SASL mechanism, and what each needs.

use strum::EnumString;

use super::oauth;
use super::pairs::Pairs;
use super::tokens::{Origin, Tokens};
use crate::login::LoginError;
use crate::login::aws::Msk;
use crate::login::jaas::Jaas;
use crate::system::feature::MissingFeature;

const MECHANISM: &str = "sasl.mechanism";
const PROTOCOL: &str = "security.protocol";

#[derive(Clone, Copy, EnumString)]
#[strum(ascii_case_insensitive)]
enum Mechanism {
    #[strum(serialize = "PLAIN", serialize = "SCRAM-SHA-256", serialize = "SCRAM-SHA-512")]
    Password,
    OAuthBearer,
    #[strum(serialize = "AWS_MSK_IAM")]
    MskIam,
    Gssapi,
}

pub struct Sasl {
    pub tokens: Option<Tokens>,
    /// What to check if the login fails.
    pub settings: &'static str,
}

impl Sasl {
    /// `None` if the protocol has no SASL.
    pub fn translate(
        given: &mut Pairs,
        jaas: &Jaas,
        brokers: &[String],
    ) -> Result<Option<Self>, LoginError> {
        let command = given.get("token.command").filter(|line| !line.is_empty()).cloned();
        if command.is_some() {
            given.entry(PROTOCOL.to_owned()).or_insert_with(|| "SASL_SSL".to_owned());
        }
        let has_sasl = given.get(PROTOCOL).is_some_and(|it| it.to_uppercase().starts_with("SASL"));
        match command {
            Some(_) if !has_sasl => {
                let (by, needs) = ("--token-command".to_owned(), "security.protocol=SASL_SSL");
                return Err(LoginError::Incomplete { by, needs });
            }
            Some(line) => {
                let settings = "the token that --token-command prints";
                return Self::with_tokens(given, jaas, Origin::Command(line), settings).map(Some);
            }
            None if !has_sasl => return Ok(None),
            None => {}
        }
        for (key, value) in jaas.properties() {
            given.entry(key.to_owned()).or_insert_with(|| value.to_owned());
        }
        let name = given.entry(MECHANISM.to_owned()).or_insert_with(|| "GSSAPI".to_owned());
        name.make_ascii_uppercase();
        let known =
            "expected PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER, AWS_MSK_IAM or GSSAPI";
        let mechanism = name.parse().map_err(|_| LoginError::unsupported(MECHANISM, known))?;
        let is_for_msk = given.values().any(|value| value.starts_with("software.amazon.msk."));
        let mut with_msk = || {
            let origin = Origin::Msk(Msk::new(brokers, jaas)?.into());
            Self::with_tokens(given, jaas, origin, "the AWS credentials, their region and policy")
        };
        Ok(Some(match mechanism {
            // MSK takes both mechanisms on one port, and librdkafka has only this one.
            Mechanism::MskIam => with_msk()?,
            Mechanism::OAuthBearer if is_for_msk => with_msk()?,
            Mechanism::OAuthBearer => match oauth::translate(given, jaas)? {
                Some(origin) => Self::with_tokens(given, jaas, origin, "the OAuth token")?,
                None => Self { tokens: None, settings: oauth::SETTINGS },
            },
            Mechanism::Password => Self::with_password(given, jaas)?,
            Mechanism::Gssapi => Self::with_kerberos(given, jaas)?,
        }))
    }

    fn with_tokens(
        given: &mut Pairs,
        jaas: &Jaas,
        origin: Origin,
        settings: &'static str,
    ) -> Result<Self, LoginError> {
        if let Some((key, _)) = oauth::extensions(given, jaas) {
            let advice = "the Kafka client sends extensions only with a token that it gets from \
                          an http(s) sasl.oauthbearer.token.endpoint.url";
            return Err(LoginError::unsupported(key, advice));
        }
        given.insert(MECHANISM.to_owned(), "OAUTHBEARER".to_owned());
        given.remove("sasl.oauthbearer.method");
        Ok(Self { tokens: Some(Tokens::new(origin)?), settings })
    }

    fn with_password(given: &Pairs, jaas: &Jaas) -> Result<Self, LoginError> {
        if jaas.get("tokenauth").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
            let advice = "the Kafka client has no delegation tokens; log in as a SCRAM user";
            return Err(LoginError::unsupported("tokenauth in sasl.jaas.config", advice));
        }
        if !given.contains_key("sasl.username") || !given.contains_key("sasl.password") {
            let by = format!("{MECHANISM}={}", given[MECHANISM]);
            let needs = "sasl.username and sasl.password, or both in sasl.jaas.config";
            return Err(LoginError::Incomplete { by, needs });
        }
        Ok(Self { tokens: None, settings: "sasl.mechanism, sasl.username and sasl.password" })
    }

    fn with_kerberos(given: &mut Pairs, jaas: &Jaas) -> Result<Self, LoginError> {
        if !cfg!(feature = "kerberos") {
            let advice = format!("{}, or name another mechanism", MissingFeature::KERBEROS);
            return Err(LoginError::unsupported("sasl.mechanism=GSSAPI, the default,", advice));
        }
        // Without a keytab, Java uses the user's own ticket, and librdkafka's kinit would fail.
        if jaas.get("useTicketCache").is_some() && !given.contains_key("sasl.kerberos.keytab") {
            given.insert("sasl.kerberos.min.time.before.relogin".to_owned(), "0".to_owned());
        }
        Ok(Self { tokens: None, settings: "the ticket, and the sasl.kerberos.* settings" })
    }
}
