//! Opening PKCS#12 files and encrypted keys, with OpenSSL.

use std::sync::LazyLock;

use openssl::pkcs12::Pkcs12;
use openssl::pkey::PKey;
use openssl::provider::Provider;

use super::error::LoginError;

/// Java 8 and OpenSSL 1 encrypt with RC2, which OpenSSL now keeps apart.
static OLD_CIPHERS: LazyLock<Option<Provider>> =
    LazyLock::new(|| Provider::try_load(None, "legacy", true).ok());

/// The key and certificates of a PKCS#12 file, as PEM. `password` is a property and its value.
pub fn open(
    key: &'static str,
    file: &[u8],
    (password, secret): (&'static str, &str),
) -> Result<Vec<u8>, LoginError> {
    LazyLock::force(&OLD_CIPHERS);
    let store = Pkcs12::from_der(file);
    let store = store.map_err(|_| LoginError::Lacks { key, what: "certificate or key" })?;
    let blocks = || {
        let store = store.parse2(without_nul(secret)?).ok()?;
        let certificates = store.cert.into_iter().chain(store.ca.into_iter().flatten());
        let private = store.pkey.map(|private| private.private_key_to_pem_pkcs8());
        certificates.map(|it| it.to_pem()).chain(private).collect::<Result<Vec<_>, _>>().ok()
    };
    Ok(blocks().ok_or(LoginError::Password { key, password })?.concat())
}

pub fn decrypt(key: &'static str, pem: &str, secret: &str) -> Result<String, LoginError> {
    LazyLock::force(&OLD_CIPHERS);
    let plain = || {
        let secret = without_nul(secret)?.as_bytes();
        let private = PKey::private_key_from_pem_passphrase(pem.as_bytes(), secret).ok()?;
        String::from_utf8(private.private_key_to_pem_pkcs8().ok()?).ok()
    };
    plain().ok_or(LoginError::Password { key, password: "ssl.key.password" })
}

/// The bindings panic on one.
fn without_nul(secret: &str) -> Option<&str> {
    (!secret.contains('\0')).then_some(secret)
}
