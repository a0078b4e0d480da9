//! CAs and a client's certificate, from librdkafka's properties or Java's, as plain PEM.

use std::path::Path;

use pem::Pem;

use super::error::LoginError;
use super::keystore;

/// In each list, the first key that is set counts.
pub const TRUST_KEYS: [&str; 4] =
    ["ssl.ca.location", "ssl.ca.pem", "ssl.truststore.certificates", "ssl.truststore.location"];
pub const CERTIFICATE_KEYS: [&str; 4] = [
    "ssl.certificate.location",
    "ssl.certificate.pem",
    "ssl.keystore.certificate.chain",
    "ssl.keystore.location",
];
const PRIVATE_KEYS: [&str; 3] = ["ssl.key.location", "ssl.key.pem", "ssl.keystore.key"];

/// JKS and JCEKS.
const JAVA_MAGIC: [&[u8]; 2] = [b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce"];

/// The value of a property, if it is not empty.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct Identity {
    /// The client's own certificate first.
    pub chain: String,
    /// Not encrypted.
    pub key: String,
}

/// The CAs to trust, if any are named.
pub fn trust(get: Lookup<'_>) -> Result<Option<String>, LoginError> {
    // `probe` is librdkafka's word for the system's own.
    let Some((key, value)) = first_set(&TRUST_KEYS, get).filter(|(_, path)| path != "probe") else {
        return Ok(None);
    };
    certificates(key, &blocks(key, &value, "ssl.truststore.password", get)?).map(Some)
}

pub fn identity(get: Lookup<'_>) -> Result<Option<Identity>, LoginError> {
    let Some((mut key, value)) = first_set(&CERTIFICATE_KEYS, get) else {
        return Ok(None);
    };
    let mut found = blocks(key, &value, "ssl.keystore.password", get)?;
    let chain = certificates(key, &found)?;
    if let Some((apart, value)) = first_set(&PRIVATE_KEYS, get) {
        (key, found) = (apart, blocks(apart, &value, "ssl.keystore.password", get)?);
    }
    let Some(private) = found.iter().find(|block| block.tag().ends_with("PRIVATE KEY")) else {
        let needs = "its key in that file or in ssl.key.location";
        return Err(LoginError::Incomplete { by: format!("the certificate for {key}"), needs });
    };
    let is_encrypted =
        private.tag().starts_with("ENCRYPTED") || private.headers().get("Proc-Type").is_some();
    let mut private = pem::encode(private);
    if is_encrypted {
        let password = get("ssl.key.password").or_else(|| get("ssl.keystore.password"));
        private = keystore::decrypt(key, &private, &password.unwrap_or_default())?;
    }
    Ok(Some(Identity { chain, key: private }))
}

fn first_set(keys: &[&'static str], get: Lookup<'_>) -> Option<(&'static str, String)> {
    keys.iter().find_map(|&key| Some((key, get(key)?)))
}

fn certificates(key: &'static str, blocks: &[Pem]) -> Result<String, LoginError> {
    let certificates = blocks.iter().filter(|block| block.tag().ends_with("CERTIFICATE"));
    let text: String = certificates.map(pem::encode).collect();
    if text.is_empty() { Err(LoginError::Lacks { key, what: "certificate" }) } else { Ok(text) }
}

/// What the property holds or names. A PKCS#12 file opens with the property `password`.
fn blocks(
    key: &'static str,
    value: &str,
    password: &'static str,
    get: Lookup<'_>,
) -> Result<Vec<Pem>, LoginError> {
    let parse = |text: &[u8]| {
        pem::parse_many(text).map_err(|_| LoginError::Lacks { key, what: "certificate or key" })
    };
    if !key.ends_with(".location") {
        // kcat's file and a shell have no other way to write a line break.
        return parse(value.replace("\\n", "\n").as_bytes());
    }
    if value.contains("-----BEGIN ") {
        return Err(LoginError::unsupported(key, "expected a file's name, not its content"));
    }
    let path = value.to_owned();
    let bytes = match read(Path::new(value)) {
        Err(error) => return Err(LoginError::Unreadable { key, path, error }),
        Ok(bytes) if JAVA_MAGIC.iter().any(|magic| bytes.starts_with(magic)) => {
            return Err(LoginError::Jks { key, path });
        }
        Ok(bytes) => bytes,
    };
    match parse(&bytes)? {
        blocks if blocks.is_empty() => {
            parse(&keystore::open(key, &bytes, (password, &get(password).unwrap_or_default()))?)
        }
        blocks => Ok(blocks),
    }
}

/// A file, or all of a folder's, as OpenSSL keeps CAs.
fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    if !path.is_dir() {
        return std::fs::read(path);
    }
    let files = std::fs::read_dir(path)?.filter_map(|file| std::fs::read(file.ok()?.path()).ok());
    Ok(files.flatten().collect())
}
