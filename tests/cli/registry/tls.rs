//! A private CA, client certificates, and Java's keystores.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};

use super::{STOCK_JSON, decode, stocked};
use crate::fake::{Confluent, Response, Server};
use crate::support::Scratch;

/// A registry whose certificate is for `host`. The folder has `ca.pem`, `client.pem` and `client.key`.
fn secured(host: &str, wants_certificate: bool) -> (Server<Confluent>, Scratch) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(rcgen::DnType::CommonName, "a private CA");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let [(server, server_key), (client, client_key)] = [host, "client"].map(|name| {
        let (key, params) =
            (KeyPair::generate().unwrap(), CertificateParams::new([name.to_owned()]));
        (params.unwrap().signed_by(&key, &authority).unwrap(), key)
    });
    let scratch = Scratch::new();
    scratch
        .write("ca.pem", authority.pem())
        .write("client.pem", client.pem())
        .write("client.key", client_key.serialize_pem())
        .write("both.pem", client_key.serialize_pem() + &client.pem());

    let mut roots = RootCertStore::empty();
    roots.add(authority.der().clone()).unwrap();
    #[expect(deprecated, reason = "it is the provider that wirelens is built with")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ServerConfig::builder_with_provider(provider.clone());
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = if wants_certificate {
        config.with_client_cert_verifier(
            WebPkiClientVerifier::builder_with_provider(Arc::new(roots), provider).build().unwrap(),
        )
    } else {
        config.with_no_client_auth()
    };
    let config = config.with_single_cert(
        vec![server.der().clone()],
        server_key.serialize_der().try_into().unwrap(),
    );
    (Server::start_tls(stocked().state().clone(), config.unwrap()), scratch)
}

#[test]
fn a_private_ca_is_trusted_only_when_it_is_named() {
    let (registry, scratch) = secured("127.0.0.1", false);
    decode(&scratch, &registry.url).exits(2).says("ssl.ca.location");
    assert!(registry.take_requests().is_empty());
    for key in ["ssl.ca.location", "schema.registry.ssl.truststore.location"] {
        decode(&scratch, &format!("{} -X {key}=ca.pem", registry.url)).exits(0).shows(STOCK_JSON);
    }
}

#[test]
fn a_certificate_for_another_host_is_refused() {
    let (registry, scratch) = secured("other.invalid", false);
    let run = decode(&scratch, &format!("{} -X ssl.ca.location=ca.pem", registry.url));
    run.exits(2).says("not valid for name");
}

#[test]
fn a_client_certificate_comes_from_one_file_or_two() {
    let (registry, scratch) = secured("127.0.0.1", true);
    let with = |flags: &str| {
        decode(&scratch, &format!("{} -X ssl.ca.location=ca.pem {flags}", registry.url))
    };
    with("-X ssl.certificate.location=client.pem -X ssl.key.location=client.key").exits(0);
    with("-X ssl.keystore.location=both.pem").exits(0).shows(STOCK_JSON);
    with("-X ssl.certificate.location=client.pem")
        .exits(2)
        .says("its key in that file or in ssl.key.location");
    with("").exits(2).says("ssl.certificate.location");
}

#[test]
fn a_java_keystore_gets_the_commands_that_convert_it() {
    let (registry, scratch) = secured("127.0.0.1", false);
    scratch.write("store.jks", [0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 2]);
    for key in ["ssl.truststore.location", "ssl.keystore.location"] {
        let run = decode(&scratch, &format!("{} -X {key}=store.jks", registry.url)).exits(2);
        run.says(key).says("keytool -importkeystore");
        let for_brokers = format!("-X {key}=store.jks -X security.protocol=SSL");
        decode(&scratch, &format!("{} {for_brokers} -X ssl.ca.location=ca.pem", registry.url))
            .exits(0);
    }
}

#[test]
fn certificates_may_stand_in_the_file() {
    let (registry, scratch) = secured("127.0.0.1", true);
    let [ca, chain, key] = ["ca.pem", "client.pem", "client.key"]
        .map(|name| String::from_utf8(scratch.read(name)).unwrap().replace('\r', ""));
    let java =
        ["ssl.truststore.certificates", "ssl.keystore.certificate.chain", "ssl.keystore.key"];
    let kcat = ["ssl.ca.pem", "ssl.certificate.pem", "ssl.key.pem"];
    for (keys, line_break) in [(java, " \\\n  "), (kcat, "\\n")] {
        let pairs = keys.iter().zip([&ca, &chain, &key]);
        let lines =
            pairs.map(|(key, pem)| format!("{key}={}\n", pem.trim().replace('\n', line_break)));
        scratch.write("inline", lines.collect::<String>());
        decode(&scratch, &format!("{} -F inline", registry.url)).exits(0).shows(STOCK_JSON);
    }
}

#[cfg(feature = "keystores")]
#[test]
fn a_keystore_or_a_key_opens_with_its_password() {
    use openssl::{pkcs12::Pkcs12, pkey::PKey, symm::Cipher, x509::X509};

    let (registry, scratch) = secured("127.0.0.1", true);
    let key = PKey::private_key_from_pem(&scratch.read("client.key")).unwrap();
    let certificate = X509::from_pem(&scratch.read("client.pem")).unwrap();
    let store = Pkcs12::builder().pkey(&key).cert(&certificate).build2("pw").unwrap();
    let encrypted = key.private_key_to_pem_pkcs8_passphrase(Cipher::aes_256_cbc(), b"pw");
    scratch.write("store.p12", store.to_der().unwrap()).write("locked.key", encrypted.unwrap());
    for (flags, password) in [
        // The registry's own keystore does not go with the brokers' key.
        (
            "schema.registry.ssl.keystore.location=store.p12 -X ssl.key.location=none",
            "ssl.keystore.password",
        ),
        ("ssl.certificate.location=client.pem -X ssl.key.location=locked.key", "ssl.key.password"),
    ] {
        let line = format!("{} -X ssl.ca.location=ca.pem -X {flags} -X {password}", registry.url);
        decode(&scratch, &format!("{line}=pw")).exits(0).shows(STOCK_JSON);
        decode(&scratch, &format!("{line}=wrong")).exits(2).says(password);
    }
}

#[test]
fn a_redirect_does_not_lead_out_of_tls() {
    let ((registry, scratch), plain) = (secured("127.0.0.1", false), stocked());
    let location = format!("{}/schemas/ids/7", plain.url);
    registry.intercept(move |_, _| Response::text(307, "").header("location", &location));
    decode(&scratch, &format!("{} -X ssl.ca.location=ca.pem", registry.url))
        .exits(2)
        .says("HTTP 307");
    assert!(plain.take_requests().is_empty());
}
