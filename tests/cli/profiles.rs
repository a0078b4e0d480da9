//! The file of profiles, and `@PROFILE` as a registry.

use serde_json::json;

use crate::fake::seed::{confluent, record};
use crate::fake::{Confluent, Manner, Server};
use crate::support::{Run, Scratch};

/// Where the platform keeps it, below the home that [`Scratch`] sets.
pub const CONFIG: &str = if cfg!(target_os = "macos") {
    "Library/Application Support/wirelens/config.toml"
} else {
    ".config/wirelens/config.toml"
};

const DECODE: [&str; 4] = ["decode", "--hex", "000000000702", "-r"];
/// For `ann:s3cret`.
const ANN: &str = "Basic YW5uOnMzY3JldA==";

/// Makes `registry`, in which `events-value` has the ID 1.
pub fn registry_folder(scratch: &Scratch) {
    let schema = r#"{"type":"record","name":"Event","fields":[{"name":"n","type":"int"}]}"#;
    scratch.write("schemas/events-value.avsc", schema);
    scratch.run(&["registry", "push", "schemas", "-r", "registry", "--apply"]).exits(0);
}

fn stocked() -> Server<Confluent> {
    let registry = confluent(Manner::Confluent);
    registry.put("stock-value", 1, 7, record("Stock", &["int"]));
    registry
}

fn decode(scratch: &Scratch, registry: &str) -> Run {
    scratch.run(&[&DECODE[..], &[registry]].concat())
}

/// The logins that it has been asked with.
fn logins(registry: &Server<Confluent>) -> Vec<Option<String>> {
    let requests = registry.take_requests();
    let mut logins: Vec<_> =
        requests.iter().map(|it| it.header("authorization").map(Into::into)).collect();
    logins.dedup();
    logins
}

#[test]
fn a_profile_is_a_registry_for_every_command() {
    let (prod, staging, scratch) = (stocked(), confluent(Manner::Confluent), Scratch::new());
    let profile = |name, url| format!("[profiles.{name}]\nregistry = {url:?}\n");
    scratch.write(CONFIG, profile("prod", &prod.url) + &profile("staging", &staging.url));
    assert_eq!(decode(&scratch, "@prod").exits(0).json(), json!({"a": 1}));
    let schema = scratch.run(&["registry", "show", "-r", "@prod", "stock-value", "--raw"]).exits(0);
    scratch.write("stock.avsc", schema.stdout);
    scratch.run(&["diff", "-r", "@prod", "stock-value", "stock.avsc"]).exits(0);
    scratch.run(&["migrate", "@prod", "@staging", "--apply"]).exits(0);
    scratch.run(&["registry", "list", "-r", "@staging"]).exits(0).shows("stock-value");
}

#[test]
fn credentials_stay_with_their_profile_whatever_the_environment_says() {
    let (prod, other, scratch) = (stocked(), stocked(), Scratch::new());
    scratch.write("prod.properties", "basic.auth.user.info=ann:s3cret");
    let own = "properties = '~/prod.properties'";
    scratch.write(CONFIG, format!("[profiles.prod]\nregistry = {:?}\n{own}", prod.url));
    for args in [["migrate", "@prod", &other.url], ["migrate", &other.url, "@prod"]] {
        let mut command = scratch.command(&args);
        Run::of(command.env("SCHEMA_REGISTRY_BEARER_AUTH_TOKEN", "mine"), b"").exits(0);
        assert_eq!(logins(&prod), [Some(ANN.to_owned())]);
        assert_eq!(logins(&other), [Some("Bearer mine".to_owned())]);
    }
    decode(&scratch, &prod.url).exits(0);
    assert_eq!(logins(&prod), [None]);

    let elsewhere = format!("basic.auth.user.info=ann:s3cret\nschema.registry.url={}", other.url);
    decode(scratch.write("prod.properties", elsewhere), "@prod").exits(0);
    assert_eq!(logins(&prod), [None]);
}

#[test]
fn nothing_is_written_to_a_read_only_registry_by_any_name() {
    let (prod, scratch) = (confluent(Manner::Confluent), Scratch::new());
    registry_folder(&scratch);
    scratch.write("prod.properties", format!("schema.registry.url={}", prod.url));
    let text = format!(
        "[profiles.prod]\nproperties = '~/prod.properties'\nread-only = true\n\
         [profiles.backup]\nregistry = '~/backup'\nread-only = true\n\
         [profiles.admin]\nregistry = {:?}\nread-only = false",
        prod.url
    );
    scratch.write(CONFIG, text);
    let spelt = format!("{}/", prod.url.replace("127.0.0.1", "localhost"));
    for target in ["@prod", &prod.url, &spelt, "@backup", "./backup/"] {
        scratch.run(&["migrate", "registry", target]).exits(0);
        scratch.run(&["migrate", "registry", target, "--apply"]).exits(2).says("read-only");
        scratch
            .run(&["registry", "push", "schemas", "-r", target, "--apply"])
            .exits(2)
            .says("read-only");
    }
    assert_eq!(prod.take_writes(), [""; 0]);
    assert!(!scratch.path("backup").exists());
    scratch.run(&["migrate", "registry", "@admin", "--apply"]).exits(0);
    scratch.run(&["migrate", "registry", "@prod", "--verify"]).exits(0);
}

#[test]
fn the_file_is_read_as_users_save_it() {
    let scratch = Scratch::new();
    registry_folder(&scratch);
    let text = "\u{feff}# Ours\r\n\r\n[profiles.prod]\r\nregistry = \"../registry\"\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let mut command =
            scratch.write("my/own.toml", bytes).command(&["registry", "list", "-r", "@prod"]);
        Run::of(command.env("WIRELENS_CONFIG", "~/my/own.toml"), b"")
            .exits(0)
            .shows("events-value");
    }
}

#[test]
fn a_slip_is_named() {
    let scratch = Scratch::new();
    decode(&scratch, "@prod").exits(2).says("no profile prod").says("config.toml has none");
    for (text, error) in [
        ("[profile.prod]", "config.toml:1: unknown field `profile`"),
        ("[profiles.prod]\nread_only = true", "config.toml:2: unknown field `read_only`"),
        ("[profiles.prod]\npassword = 's3cret'", "unknown field `password`"),
        ("[profiles.prod]\nregistry = http://ann:s3cret@a", "config.toml:2"),
        ("[profiles.prod]\nbrokers = 'ann:s3cret@a:9092'", "without credentials"),
        ("[profiles.prod.topics.a]\nshema = 'a.proto'", "unknown field `shema`"),
        ("[profiles.prod.topics.'a[']", "a["),
        ("[profiles.prod]\nbrokers = ['a:9092']", "the profile prod has no registry"),
        ("[profiles.prod]\nproperties = '~/gone.properties'", "gone.properties"),
        ("[profiles.production]", "has production"),
    ] {
        let run = decode(scratch.write(CONFIG, text), "@prod").exits(2).says(error);
        assert!(!run.stderr.contains("s3cret"), "{}", run.stderr);
    }
    let mut command = scratch.command(&["profiles"]);
    Run::of(command.env("WIRELENS_CONFIG", "gone.toml"), b"").exits(2).says("gone.toml");
}

#[test]
fn profiles_are_listed_without_their_passwords() {
    let scratch = Scratch::new();
    let text = "[profiles.prod]\nbrokers = ['a:1', 'b:2']\nread-only = true\n\
                [profiles.dev]\nregistry = 'http://ann:s3cret@c'";
    let expected = "PROFILE  BROKERS  REGISTRY      READ-ONLY\n\
                    @dev     -        http://***@c  no\n\
                    @prod    a:1,b:2  -             yes\n";
    assert_eq!(scratch.write(CONFIG, text).run(&["profiles"]).exits(0).text(), expected);
    let report = scratch.run(&["profiles", "--report", "json"]).exits(0).json();
    let prod = json!({"name": "prod", "brokers": "a:1,b:2", "registry": null, "read_only": true});
    assert_eq!(report["profiles"][1], prod);
    assert_eq!(scratch.run(&["profiles", "--names"]).exits(0).text(), "@dev\n@prod\n");
}
