//! Glue's endpoint, and its requests signed with the user's AWS credentials.

use aws_config::SdkConfig;
use aws_types::service_config::ServiceConfigKey;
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

/// The one that a variable or the profile sets for Glue or for all services, or else AWS's own.
fn endpoint(region: &str, config: &SdkConfig) -> Result<Url> {
    let key = ServiceConfigKey::builder().service_id("Glue").env("AWS_ENDPOINT_URL");
    let key = key.profile("endpoint_url").build().ok();
    let configured = key.and_then(|key| config.service_config()?.load_config(key));
    let endpoint = configured.filter(|url| !url.is_empty());
    let endpoint =
        endpoint.or_else(|| config.endpoint_url().map(str::to_owned)).unwrap_or_else(|| {
            let service = if config.use_fips() == Some(true) { "glue-fips" } else { "glue" };
            let domain = match (region.starts_with("cn-"), config.use_dual_stack() == Some(true)) {
                (false, false) => "amazonaws.com",
                (false, true) => "api.aws",
                (true, false) => "amazonaws.com.cn",
                (true, true) => "api.amazonwebservices.com.cn",
            };
            format!("https://{service}.{region}.{domain}")
        });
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_is_the_one_that_botocore_chooses() {
        let host = |region, fips, dual_stack| {
            let config = SdkConfig::builder().use_fips(fips).use_dual_stack(dual_stack).build();
            endpoint(region, &config).unwrap().host_str().unwrap().to_owned()
        };
        assert_eq!(host("us-east-1", false, false), "glue.us-east-1.amazonaws.com");
        assert_eq!(host("us-gov-west-1", true, false), "glue-fips.us-gov-west-1.amazonaws.com");
        assert_eq!(host("us-east-1", true, true), "glue-fips.us-east-1.api.aws");
        assert_eq!(host("cn-north-1", false, false), "glue.cn-north-1.amazonaws.com.cn");
    }
}
