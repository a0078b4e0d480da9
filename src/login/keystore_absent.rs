//! What stands in for OpenSSL in a build without it.

use super::error::LoginError;

pub fn open(key: &'static str, _: &[u8], _: (&'static str, &str)) -> Result<Vec<u8>, LoginError> {
    let advice = "this build reads only PEM; convert PKCS#12 with \
                  `openssl pkcs12 -in store.p12 -nodes -out store.pem`";
    Err(LoginError::unsupported(key, advice))
}

pub fn decrypt(key: &'static str, _: &str, _: &str) -> Result<String, LoginError> {
    let advice = "this build reads no encrypted key; decrypt it with \
                  `openssl pkey -in KEY -out plain.key`";
    Err(LoginError::unsupported(key, advice))
}
