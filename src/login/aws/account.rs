//! AWS's own ways to find credentials, and its request signature.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use aws_config::profile::ProfileFileCredentialsProvider;
use aws_config::provider_config::ProviderConfig;
use aws_config::sts::AssumeRoleProvider;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_credential_types::provider::{ProvideCredentials as _, SharedCredentialsProvider};
use aws_sigv4::http_request::{
    SignableBody, SignableRequest, SigningInstructions, SigningSettings, sign,
};
use aws_sigv4::sign::v4::SigningParams;
use aws_smithy_http_client::tls::{Provider, rustls_provider::CryptoMode};
use tokio::runtime::Runtime;

use crate::login::error::LoginError;
use crate::login::jaas::Jaas;

pub(super) type Keys = aws_credential_types::Credentials;

/// Temporary keys are replaced when they have less than this left.
const SHORTEST_LIFE: Duration = Duration::from_secs(120);

pub struct Account {
    config: SdkConfig,
    provider: Option<SharedCredentialsProvider>,
    runtime: Runtime,
    keys: Mutex<Option<Keys>>,
}

/// What a signature covers.
pub struct Request<'a> {
    pub service: &'a str,
    pub method: &'a str,
    pub url: &'a str,
    pub headers: &'a [(&'static str, String)],
    pub body: &'a [u8],
}

impl Account {
    /// Reads AWS's environment and profile, but fetches no credentials yet.
    pub fn load(region: &str) -> Result<Self, LoginError> {
        Self::chosen_by(&Jaas::default(), Some(region))
    }

    /// With the options of AWS's Java library, which choose a profile or else a role.
    pub(super) fn chosen_by(jaas: &Jaas, region: Option<&str>) -> Result<Self, LoginError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| LoginError::AwsSigning(error.into()))?;
        let tls = Provider::Rustls(CryptoMode::Ring);
        let http = aws_smithy_http_client::Builder::new().tls_provider(tls).build_https();
        let mut loader = aws_config::defaults(BehaviorVersion::latest()).http_client(http.clone());
        if let Some(region) = region {
            loader = loader.region(Region::new(region.to_owned()));
        }
        let profile = jaas.get("awsProfileName");
        if let Some(profile) = profile {
            loader = loader.profile_name(profile);
        }
        let config = runtime.block_on(loader.load());
        let provider = match (profile, jaas.get("awsRoleArn")) {
            // The usual chain would let AWS_ACCESS_KEY_ID win over the profile.
            (Some(profile), _) => {
                let base = ProviderConfig::without_region().with_http_client(http);
                let base = base.with_region(config.region().cloned());
                let provider = ProfileFileCredentialsProvider::builder().configure(&base);
                Some(SharedCredentialsProvider::new(provider.profile_name(profile).build()))
            }
            (None, Some(role)) => Some(runtime.block_on(assume(role, jaas, &config))),
            (None, None) => config.credentials_provider(),
        };
        Ok(Self { config, provider, runtime, keys: Mutex::default() })
    }

    pub const fn config(&self) -> &SdkConfig {
        &self.config
    }

    /// The headers that sign `request`.
    pub fn sign(&self, request: &Request<'_>) -> Result<Vec<(String, String)>, LoginError> {
        let (keys, settings) = (self.keys()?, SigningSettings::default());
        let signed = signature(keys, self.region()?, SystemTime::now(), settings, request)?;
        Ok(signed.headers().map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }

    pub(super) fn region(&self) -> Result<&str, LoginError> {
        self.config.region().map(Region::as_ref).ok_or(LoginError::AwsRegion)
    }

    pub(super) fn keys(&self) -> Result<Keys, LoginError> {
        let mut current = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        let deadline = SystemTime::now() + SHORTEST_LIFE;
        if let Some(keys) = current.as_ref().filter(|k| k.expiry().is_none_or(|end| end > deadline))
        {
            return Ok(keys.clone());
        }
        let provider = self.provider.as_ref();
        let provider = provider.ok_or(LoginError::AwsCredentials { causes: String::new() })?;
        let keys = self.runtime.block_on(provider.provide_credentials()).map_err(|error| {
            LoginError::AwsCredentials { causes: format!("{:#}", anyhow::Error::new(error)) }
        })?;
        Ok(current.insert(keys).clone())
    }
}

async fn assume(role: &str, jaas: &Jaas, config: &SdkConfig) -> SharedCredentialsProvider {
    let mut builder = AssumeRoleProvider::builder(role).configure(config);
    // The Java library's default, which a role's policy may ask for.
    builder = builder.session_name(jaas.get("awsRoleSessionName").unwrap_or("aws-msk-iam-auth"));
    if let Some(id) = jaas.get("awsRoleExternalId") {
        builder = builder.external_id(id);
    }
    if let Some(region) = jaas.get("awsStsRegion") {
        builder = builder.region(Region::new(region.to_owned()));
    }
    let own_keys = jaas.get("awsRoleAccessKeyId").zip(jaas.get("awsRoleSecretAccessKey"));
    SharedCredentialsProvider::new(match own_keys {
        Some((id, secret)) => {
            let session = jaas.get("awsRoleSessionToken").map(str::to_owned);
            builder.build_from_provider(Keys::new(id, secret, session, None, "JAAS")).await
        }
        None => builder.build().await,
    })
}

pub(super) fn signature(
    keys: Keys,
    region: &str,
    time: SystemTime,
    settings: SigningSettings,
    request: &Request<'_>,
) -> Result<SigningInstructions, LoginError> {
    let signed = || {
        let identity = keys.into();
        let params = SigningParams::builder().identity(&identity).region(region);
        let params = params.name(request.service).time(time).settings(settings).build()?;
        let headers = request.headers.iter().map(|(name, value)| (*name, value.as_str()));
        let body = SignableBody::Bytes(request.body);
        let signable = SignableRequest::new(request.method, request.url, headers, body)?;
        Ok(sign(signable, &params.into())?.into_parts().0)
    };
    signed().map_err(LoginError::AwsSigning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_is_botocores() {
        let keys = Keys::new("id", "secret", None, None, "test");
        let new_year_2024 = SystemTime::UNIX_EPOCH + Duration::from_secs(1_704_067_200);
        let request = Request {
            service: "glue",
            method: "POST",
            url: "https://glue.us-east-1.amazonaws.com/",
            headers: &[
                ("content-type", "application/x-amz-json-1.1".to_owned()),
                ("x-amz-target", "AWSGlue.ListRegistries".to_owned()),
            ],
            body: b"{}",
        };
        let settings = SigningSettings::default();
        let signed = signature(keys, "us-east-1", new_year_2024, settings, &request).unwrap();
        let (_, value) = signed.headers().find(|(name, _)| *name == "authorization").unwrap();
        assert!(
            value.ends_with("7d5b34ac992d5b6894df98eecc5192fc16acb2299e24027585ab52224d499108")
        );
    }
}
