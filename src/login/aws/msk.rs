//! MSK's IAM login. Its OAUTHBEARER token is a signed URL.

use std::time::{Duration, SystemTime};

use aws_sigv4::http_request::{SignatureLocation, SigningSettings};
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use url::form_urlencoded;

use super::account::{Account, Request, signature};
use crate::login::error::LoginError;
use crate::login::jaas::Jaas;
use crate::login::token::Token;

const LIFE: Duration = Duration::from_secs(900);

pub struct Msk(Account);

impl Msk {
    pub fn new(brokers: &[String], jaas: &Jaas) -> Result<Self, LoginError> {
        let region = brokers.iter().find_map(|broker| region_of(broker));
        let account = Account::chosen_by(jaas, region)?;
        account.region()?;
        Ok(Self(account))
    }

    pub fn token(&self) -> Result<Token, LoginError> {
        let (keys, region, now) = (self.0.keys()?, self.0.region()?, SystemTime::now());
        // A token is worth nothing once the keys that signed it have run out.
        let expires = keys.expiry().map_or(now + LIFE, |end| end.min(now + LIFE));
        let url = format!("https://kafka.{region}.amazonaws.com/?Action=kafka-cluster%3AConnect");
        let mut settings = SigningSettings::default();
        settings.signature_location = SignatureLocation::QueryParams;
        settings.expires_in = Some(LIFE);
        let request =
            Request { service: "kafka-cluster", method: "GET", url: &url, headers: &[], body: &[] };
        let signed = signature(keys, region, now, settings, &request)?;
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(signed.params())
            .append_pair("User-Agent", concat!("wirelens/", env!("CARGO_PKG_VERSION")))
            .finish();
        Ok(Token { value: URL_SAFE_NO_PAD.encode(format!("{url}&{query}")), expires })
    }
}

/// From a name such as `b-1.shop.abc123.c2.kafka.eu-west-1.amazonaws.com:9098`.
fn region_of(broker: &str) -> Option<&str> {
    let (before, _) = broker.split_once(".amazonaws.com").or(broker.split_once(".api.aws"))?;
    let region = before.rsplit('.').next()?;
    (region.contains('-') && region.ends_with(|c: char| c.is_ascii_digit())).then_some(region)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_brokers_name_tells_its_region() {
        for (broker, region) in [
            ("b-1.shop.abc123.c2.kafka.eu-west-1.amazonaws.com:9098", Some("eu-west-1")),
            ("boot-a.c1.kafka-serverless.cn-north-1.amazonaws.com.cn:9098", Some("cn-north-1")),
            ("kafka-1.example.com:9098", None),
        ] {
            assert_eq!(region_of(broker), region);
        }
    }
}
