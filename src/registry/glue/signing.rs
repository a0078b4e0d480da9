//! Glue's endpoint, and its requests signed with the user's AWS credentials.

use aws_config::SdkConfig;
use url::Url;

use crate::login::aws::{self, Account};
use crate::registry::error::{RegistryError, Result};
use crate::registry::http::{
    Credentials, Failure, Headers, Http, Request, Transport, cannot_log_in,
};
use crate::system::Properties;

/// Reads AWS's environment and profile, but fetches no credentials yet.
pub fn connect(region: &str, properties: &Properties) -> Result<Http> {
    let settings = &properties.without_credentials(Vec::new());
    let account = Account::load(region).map_err(cannot_log_in)?;
    Http::with_credentials(endpoint(region, account.config())?, settings, Box::new(account))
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

impl Credentials for Account {
    fn headers(
        &self,
        _: &Transport,
        url: &Url,
        request: &Request,
    ) -> std::result::Result<Headers, Failure> {
        let Request { method, headers, body, .. } = request;
        let (method, url) = (method.as_str(), url.as_str());
        let signed = self.sign(&aws::Request { service: "glue", method, url, headers, body });
        Ok(signed.map_err(cannot_log_in)?)
    }

    fn advice(&self) -> &'static str {
        "check the AWS credentials, and that their policy allows this"
    }
}
