//! AWS's own ways to find credentials and the endpoint, and its request signature.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_credential_types::provider::ProvideCredentials as _;
use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use aws_smithy_http_client::tls::{Provider, rustls_provider::CryptoMode};
use tokio::runtime::Runtime;
use url::Url;

use crate::registry::error::{RegistryError, Result, with_causes};
use crate::registry::http::{Credentials, Failure, Headers, Http, Request, Transport};
use crate::system::Properties;

type Keys = aws_credential_types::Credentials;

/// Temporary keys are replaced when they have less than this left.
const SHORTEST_LIFE: Duration = Duration::from_secs(120);

/// Reads AWS's environment and profile, but fetches no credentials yet.
pub fn connect(region: &str, properties: &Properties) -> Result<Http> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| RegistryError::failed("the AWS client", error))?;
    let client =
        aws_smithy_http_client::Builder::new().tls_provider(Provider::Rustls(CryptoMode::Ring));
    let loader = aws_config::defaults(BehaviorVersion::latest())
        .region(Region::new(region.to_owned()))
        .http_client(client.build_https());
    let config = runtime.block_on(loader.load());
    let endpoint = endpoint(region, &config)?;
    let signer = Signer { region: region.to_owned(), config, runtime, keys: Mutex::default() };
    Http::with_credentials(endpoint, properties, Box::new(signer))
}

fn endpoint(region: &str, config: &SdkConfig) -> Result<Url> {
    let domain = if region.starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
    let endpoint = (std::env::var("AWS_ENDPOINT_URL_GLUE").ok().filter(|url| !url.is_empty()))
        .or_else(|| config.endpoint_url().map(str::to_owned))
        .unwrap_or_else(|| format!("https://glue.{region}.{domain}"));
    let is_plain = |url: &Url| url.scheme().starts_with("http") && url.password().is_none();
    Url::parse(&endpoint).ok().filter(is_plain).ok_or_else(|| {
        RegistryError::Setup("AWS_ENDPOINT_URL takes a URL such as https://HOST:PORT".to_owned())
    })
}

struct Signer {
    region: String,
    config: SdkConfig,
    runtime: Runtime,
    keys: Mutex<Option<Keys>>,
}

impl Signer {
    fn keys(&self) -> Result<Keys> {
        let mut current = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        let deadline = SystemTime::now() + SHORTEST_LIFE;
        if let Some(keys) = current.as_ref().filter(|k| k.expiry().is_none_or(|end| end > deadline))
        {
            return Ok(keys.clone());
        }
        let missing = |why: String| {
            let advice = "set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";
            RegistryError::Setup(format!("found no AWS credentials; {advice}\n{why}"))
        };
        let provider = self.config.credentials_provider().ok_or_else(|| missing(String::new()))?;
        let keys = self.runtime.block_on(provider.provide_credentials());
        Ok(current.insert(keys.map_err(|error| missing(with_causes(&error)))?).clone())
    }
}

impl Credentials for Signer {
    fn headers(
        &self,
        _: &Transport,
        url: &Url,
        request: &Request,
    ) -> std::result::Result<Headers, Failure> {
        let signed = signature(self.keys()?, &self.region, SystemTime::now(), url, request);
        Ok(signed.map_err(|error| RegistryError::failed("signing a request to Glue", error))?)
    }

    fn advice(&self) -> &'static str {
        "check the AWS credentials, and that their policy allows this"
    }
}

fn signature(
    keys: Keys,
    region: &str,
    time: SystemTime,
    url: &Url,
    request: &Request,
) -> std::result::Result<Headers, Box<dyn std::error::Error>> {
    let identity = keys.into();
    let params = SigningParams::builder().identity(&identity).region(region).name("glue");
    let params = params.time(time).settings(SigningSettings::default()).build()?;
    let headers = request.headers.iter().map(|(name, value)| (*name, value.as_str()));
    let body = SignableBody::Bytes(&request.body);
    let signable = SignableRequest::new(request.method.as_str(), url.as_str(), headers, body)?;
    let (instructions, _) = sign(signable, &params.into())?.into_parts();
    Ok(instructions.headers().map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signature_is_botocores() {
        let keys = Keys::new("id", "secret", None, None, "test");
        let new_year_2024 = SystemTime::UNIX_EPOCH + Duration::from_secs(1_704_067_200);
        let url = Url::parse("https://glue.us-east-1.amazonaws.com/").unwrap();
        let request = Request::post("/", &serde_json::json!({}))
            .header("content-type", "application/x-amz-json-1.1")
            .header("x-amz-target", "AWSGlue.ListRegistries");
        let headers = signature(keys, "us-east-1", new_year_2024, &url, &request).unwrap();
        let (_, value) = headers.iter().find(|(name, _)| name == "authorization").unwrap();
        assert!(
            value.ends_with("7d5b34ac992d5b6894df98eecc5192fc16acb2299e24027585ab52224d499108")
        );
    }
}
