//! What is settled before any broker answers. `tests/stack` logs in to a real one.

use super::cluster::{Cluster, events};
use crate::fake::seed::confluent;
use crate::fake::{Manner, Response};
use crate::support::{Run, Scratch};

const SASL: &str = "security.protocol=SASL_PLAINTEXT\n";
const OAUTH: &str = "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=OAUTHBEARER\n";

fn scan(file: &str, flags: &[&str]) -> Run {
    let scratch = Scratch::new();
    scratch.write("client", file).write("store.jks", [0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 2]);
    let run = scratch.run(&[&["scan", "kafka://127.0.0.1:1/t", "-F", "client"], flags].concat());
    assert!(!run.stderr.contains("s3cret"), "{}", run.stderr);
    run.exits(2)
}

#[test]
fn what_cannot_be_used_is_named_before_any_connection() {
    let jaas = |options| format!("sasl.jaas.config=a.Module required {options};\n");
    let scram = format!("{SASL}sasl.mechanism=SCRAM-SHA-256\n");
    for (file, named) in [
        (OAUTH.to_owned(), "sasl.oauthbearer.token.endpoint.url, or --token-command"),
        (format!("{OAUTH}sasl.login.callback.handler.class=a.B"), "handler.class=a.B"),
        (format!("{OAUTH}{}", jaas("oauth.refresh.token='s3cret'")), "oauth.refresh.token"),
        (format!("{OAUTH}token.command=true\n{}", jaas("extension_a=b")), "extension_*"),
        (format!("{SASL}sasl.mechanism=AWS_MSK_IAM"), "AWS_REGION"),
        (format!("{SASL}sasl.mechanism=NTLM"), "sasl.mechanism cannot be used"),
        (format!("{scram}sasl.password=s3cret"), "sasl.username"),
        (format!("{scram}{}", jaas("password='s3cret")), "sasl.jaas.config is written"),
        (format!("{scram}{}", jaas("username=a password=s3cret tokenauth=true")), "tokenauth"),
        (format!("config.providers=env\n{}", jaas("password='${env:P}'")), "config.providers"),
        ("security.protocol=SSL\nssl.truststore.location=store.jks".to_owned(), "keytool"),
        ("security.protocol=SSL\nssl.keystore.location=none".to_owned(), "ssl.keystore.location"),
        #[cfg(not(feature = "kerberos"))]
        (SASL.to_owned(), "--features kerberos"),
    ] {
        assert!(!scan(&file, &[]).says(named).stderr.contains("cannot reach"));
    }
}

#[cfg(unix)]
#[test]
fn a_token_command_that_gives_no_token_is_blamed() {
    scan("", &["--token-command", "echo s3cret; exit 3"])
        .says("--token-command: the command failed");
    scan("", &["--token-command", "echo not s3cret"]).says("--token-command gave no token");
    scan("security.protocol=SSL", &["--token-command", "echo s3cret"]).says("SASL_SSL");
}

#[test]
fn msk_takes_the_profile_that_jaas_names_over_the_variables() {
    let file = format!(
        "{SASL}sasl.mechanism=AWS_MSK_IAM\nsasl.jaas.config=a.B required awsProfileName=absent;"
    );
    let scratch = Scratch::new();
    scratch.write("client", file).write(".aws/config", "[profile absent]\nregion=eu-west-1\n");
    let run = scratch.run(&["scan", "kafka://127.0.0.1:1/t", "-F", "client"]);
    run.exits(2).says("found no AWS credentials");
}

#[test]
fn msk_assumes_the_role_that_jaas_names() {
    let (sts, scratch) = (confluent(Manner::Confluent), Scratch::new());
    sts.intercept(|_, _| {
        let keys = "<AccessKeyId>role</AccessKeyId><SecretAccessKey>dummy</SecretAccessKey>\
                    <SessionToken>dummy</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration>";
        let result = format!("<AssumeRoleResult><Credentials>{keys}</Credentials></AssumeRoleResult>");
        Response::text(200, format!("<AssumeRoleResponse>{result}</AssumeRoleResponse>"))
    });
    let role = "awsRoleArn='arn:aws:iam::1:role/r' awsRoleExternalId=outside";
    scratch.write(
        "client",
        format!("{SASL}sasl.mechanism=AWS_MSK_IAM\nsasl.jaas.config=a.B required {role};"),
    );
    let mut scan = scratch.command(&["scan", "kafka://127.0.0.1:1/t", "-F", "client"]);
    scan.env("AWS_ENDPOINT_URL", &sts.url).env("AWS_REGION", "eu-west-1");
    Run::of(&mut scan, b"").exits(2).says("cannot reach a broker");
    let [request] = &sts.take_requests()[..] else { panic!("one set of keys serves the run") };
    for part in ["Action=AssumeRole", "role%2Fr", "ExternalId=outside"] {
        assert!(request.body.contains(part), "{}", request.body);
    }
}

/// The mock takes no login, so a client that is given one cannot use it.
#[test]
fn a_files_login_goes_only_to_the_cluster_that_it_names() {
    let (source, target) = (Cluster::with(1, &events(0..3, 1, 1)), Cluster::new(1));
    let login = format!("{SASL}sasl.mechanism=PLAIN\nsasl.username=ann\nsasl.password=s3cret\n");
    let scratch = Scratch::new();
    scratch.write("client", format!("bootstrap.servers=127.0.0.1:2\n{login}"));
    let copy = ["prefix", "rewrite", "--id", "1=2", &source.address, "-o", &target.address];
    scratch.run(&[&copy[..], &["-F", "client"]].concat()).exits(0);
    scan(&format!("bootstrap.servers=127.0.0.1:2\n{login}"), &[])
        .says("from client go only to kafka://127.0.0.1:2 (its bootstrap.servers)");
}
