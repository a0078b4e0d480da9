//! Credentials reach the registry, and nothing else.

use serde_json::json;

use super::{STOCK, STOCK_JSON, command, decode, stocked};
use crate::fake::{Confluent, Response, Server};
use crate::support::{Run, Scratch};

/// In every password and token here.
const SECRET: &str = "s3cret";
/// For the user `ann` and the password `s3cret/:@`.
const BASIC: &str = "Basic YW5uOnMzY3JldC86QA==";

fn guarded(authorization: &'static str) -> Server<Confluent> {
    let registry = stocked();
    registry.intercept(move |request, serve| match request.header("authorization") {
        Some(given) if given == authorization => serve(),
        _ => Response::json(401, json!({ "error_code": 401, "message": "Unauthorized" })),
    });
    registry
}

fn issuer(grant: Response) -> (Server<Confluent>, String) {
    let issuer = stocked();
    issuer.intercept(move |_, _| grant.clone());
    let properties = format!(
        "bearer.auth.issuer.endpoint.url={}/token\nbearer.auth.client.id=ann\n\
         bearer.auth.client.secret=s3cret/:@\nbearer.auth.scope=read all\n",
        issuer.url
    );
    (issuer, properties)
}

#[track_caller]
fn discreet(run: Run) -> Run {
    let all = format!("{}{}", run.text(), run.stderr);
    assert!(!all.contains(SECRET) && !all.contains(&BASIC[6..]), "{all}");
    run
}

#[test]
fn basic_credentials_come_under_the_names_that_users_have() {
    let (registry, scratch) = (guarded(BASIC), Scratch::new());
    scratch
        .write("java", "basic.auth.credentials.source=USER_INFO\nschema.registry.basic.auth.user.info=ann:s3cret/:@")
        .write("sasl", "basic.auth.credentials.source=SASL_INHERIT\nsasl.username=ann\nsasl.password=s3cret/:@");
    for flags in ["-X basic.auth.user.info=ann:s3cret/:@", "-F java", "-F sasl"] {
        decode(&scratch, &format!("{} {flags}", registry.url)).exits(0).shows(STOCK_JSON);
    }
    decode(&scratch, &registry.url.replace("//", "//ann:s3cret%2F:%40@")).exits(0);
    decode(&scratch, &registry.url).exits(2).says("no credentials were sent");
}

#[test]
fn the_brokers_login_is_inherited_from_jaas() {
    let (registry, scratch) = (guarded(BASIC), Scratch::new());
    let jaas =
        r#"sasl.jaas.config=a.PlainLoginModule required username\="ann" password="s3cret/\:@";"#;
    scratch.write("java", format!("basic.auth.credentials.source=SASL_INHERIT\n{jaas}"));
    decode(&scratch, &format!("{} -F java", registry.url)).exits(0).shows(STOCK_JSON);

    let registry = guarded("Bearer token");
    let (issuer, _) = issuer(Response::json(200, json!({ "access_token": "token" })));
    let oauth = format!(
        "bearer.auth.credentials.source=SASL_OAUTHBEARER_INHERIT\n\
         sasl.oauthbearer.token.endpoint.url={}\n\
         sasl.jaas.config=a.B required clientId=ann clientSecret='s3cret/:@';",
        issuer.url
    );
    decode(scratch.write("oauth", oauth), &format!("{} -F oauth", registry.url)).exits(0);
    assert_eq!(issuer.take_requests()[0].header("authorization"), Some(BASIC));
}

#[test]
fn a_flag_wins_over_a_file_and_that_over_the_environment() {
    let (registry, scratch) = (guarded(BASIC), Scratch::new());
    scratch.write("right", "basic.auth.user.info=ann:s3cret/:@");
    for variable in ["BASIC_AUTH_USER_INFO", "BEARER_AUTH_TOKEN"] {
        for (flags, code) in [("-F right", 0), ("-F right -X basic.auth.user.info=ann:wrong", 2)] {
            let mut command =
                command(&scratch, &format!("decode --hex {STOCK} -r {} {flags}", registry.url));
            Run::of(command.env(format!("SCHEMA_REGISTRY_{variable}"), "ann:wrong"), b"")
                .exits(code);
        }
    }
}

/// Runs `line` with two registries, `$A` and `$B`, and tells what each was asked with: nothing,
/// no credentials, or credentials.
fn logins(line: &str, variables: &[(&str, &str)]) -> [Option<bool>; 2] {
    let (registries, scratch) = ([stocked(), stocked()], Scratch::new());
    let fill =
        |text: &str| text.replace("$A", &registries[0].url).replace("$B", &registries[1].url);
    for (file, text) in [("a", "$A"), ("b", "$B"), ("unnamed", "")] {
        let address = if text.is_empty() { "" } else { "schema.registry.url=" };
        scratch.write(file, format!("{address}{}\nbasic.auth.user.info=ann:s3cret", fill(text)));
    }
    scratch.write("stock.avsc", r#"{"type":"record","name":"Stock","fields":[]}"#);
    let mut command = command(&scratch, &fill(line));
    for (name, value) in variables {
        command.env(format!("SCHEMA_REGISTRY_{name}"), fill(value));
    }
    discreet(Run::of(&mut command, b""));
    registries.map(|registry| {
        registry.take_requests().iter().map(|it| it.header("authorization").is_some()).max()
    })
}

#[test]
fn credentials_go_to_the_registry_that_came_with_them() {
    let (yes, no, token) = (Some(true), Some(false), ("BEARER_AUTH_TOKEN", "s3cret"));
    assert_eq!(logins("migrate $A $B -F a", &[]), [yes, no]);
    assert_eq!(logins("migrate $A $B -F b", &[]), [no, yes]);
    assert_eq!(logins("migrate $A $B --target-config a", &[]), [no, no]);
    assert_eq!(logins("migrate $A $B", &[("URL", "$B"), token]), [no, yes]);
    assert_eq!(logins("decode --hex 000000006302 -r $A -r $B -F b", &[]), [no, yes]);
    assert_eq!(logins("registry list -F a", &[("URL", "$B")]), [yes, None]);
    assert_eq!(logins("diff stock-value stock.avsc -F a", &[("URL", "$B")]), [yes, None]);
    assert_eq!(logins("registry list -F a -X schema.registry.url=$B", &[]), [None, no]);
    assert_eq!(logins("registry list -r $A", &[("URL", "$B"), token]), [no, None]);
}

#[test]
fn credentials_without_an_address_go_to_the_first_registry() {
    let (yes, no, token) = (Some(true), Some(false), ("BEARER_AUTH_TOKEN", "s3cret"));
    assert_eq!(logins("migrate $A $B -F unnamed", &[]), [yes, no]);
    assert_eq!(logins("migrate $A $B -X bearer.auth.token=s3cret", &[]), [yes, no]);
    assert_eq!(logins("migrate $A $B", &[token]), [yes, no]);
    assert_eq!(logins("migrate $A $B --source-config b", &[token]), [no, yes]);
    assert_eq!(logins("decode --hex 000000006302 -r $B -r $A", &[token]), [no, yes]);
    assert_eq!(logins("registry list -F unnamed", &[("URL", "$B")]), [None, yes]);
}

#[test]
fn a_refusal_says_which_credentials_were_held_back() {
    let (registry, scratch) = (guarded(BASIC), Scratch::new());
    scratch.write("prod", "schema.registry.url=http://127.0.0.1:1\nbearer.auth.token=s3cret");
    discreet(decode(&scratch, &format!("{} -F prod", registry.url)))
        .exits(2)
        .says("from prod go only to http://127.0.0.1:1 (its schema.registry.url)");
}

#[cfg(unix)]
#[test]
fn a_command_gives_the_token() {
    let (registry, scratch) = (guarded("Bearer s3cret"), Scratch::new());
    scratch.write("file", "bearer.auth.token.command=echo run >> runs; echo s3cret");
    scratch.run(&["registry", "list", "-r", &registry.url, "-F", "file"]).exits(0);
    assert_eq!(scratch.read("runs"), b"run\n");
    scratch
        .run(&["registry", "list", "-r", &registry.url, "--token-command", "true"])
        .exits(2)
        .says("bearer.auth.token.command");
}

#[test]
fn a_url_with_a_password_is_not_repeated_where_it_does_not_belong() {
    let scratch = Scratch::new();
    scratch.write("r.avsc", r#""int""#);
    for line in [
        "diff URL r.avsc --allow-new --report markdown",
        "diff r.avsc URL --report json",
        "decode URL",
        "decode --hex 00 -s URL",
        "decode --hex 00 -r . -F URL",
        "decode --hex 00 --format=URL",
        "registry show -r . URL",
        "registry list a URL",
        "migrate . . --rename URL",
        "migrate URL/x . --report json -X max.retries=0",
        "URL",
    ] {
        for url in ["http://ci:s3cret@127.0.0.1:1/subjects/a", "http://ci:s3cret/x@127.0.0.1:1"] {
            discreet(Run::of(&mut command(&scratch, &line.replace("URL", url)), b"")).exits(2);
        }
    }
}

#[test]
fn a_bearer_token_goes_with_confluent_clouds_headers() {
    let registry = guarded("Bearer s3cret");
    let flags = "-X bearer.auth.token=s3cret -X bearer.auth.logical.cluster=lsrc-1 -X bearer.auth.identity.pool.id=pool-2";
    decode(&Scratch::new(), &format!("{} {flags}", registry.url)).exits(0);
    let request = registry.take_requests().remove(0);
    let sent = ["target-sr-cluster", "confluent-identity-pool-id"].map(|name| request.header(name));
    assert_eq!(sent, [Some("lsrc-1"), Some("pool-2")]);
}

#[test]
fn an_oauth_token_is_fetched_once_and_again_when_it_runs_out() {
    for seconds in [json!(3600), json!("3600"), json!(0)] {
        let (registry, scratch) = (guarded("Bearer s3cret-token"), Scratch::new());
        let grant = json!({ "access_token": "s3cret-token", "expires_in": seconds });
        let (issuer, properties) = issuer(Response::json(200, grant));
        scratch.write("oauth", properties);
        scratch
            .run(&["registry", "list", "-r", &registry.url, "-F", "oauth"])
            .exits(0)
            .shows("stock-value");
        let (asked, requests) = (issuer.take_requests(), registry.take_requests().len());
        assert!(requests > 1);
        assert_eq!(asked.len(), if seconds == 0 { requests } else { 1 });
        assert_eq!(asked[0].body, "grant_type=client_credentials&scope=read+all");
        assert_eq!((&*asked[0].method, asked[0].header("authorization")), ("POST", Some(BASIC)));
    }
}

#[test]
fn an_issuers_refusal_is_told_without_any_secret() {
    let (registry, scratch) = (guarded("Bearer other"), Scratch::new());
    for (grant, said) in [
        (Response::json(401, json!({ "error": "invalid_client" })), "/token: invalid_client"),
        (Response::json(200, "s3cret-token"), "the reply has no access_token"),
        (Response::json(200, json!({ "access_token": "s3cret" })), "the OAuth token was rejected"),
        (Response::json(200, json!({ "access_token": "s3cret\n" })), "has a line break"),
    ] {
        let (_issuer, properties) = issuer(grant);
        scratch.write("oauth", properties);
        discreet(decode(&scratch, &format!("{} -F oauth", registry.url))).exits(2).says(said);
    }
}

#[test]
fn no_message_holds_a_secret() {
    let (registry, scratch) = (guarded("none fits"), Scratch::new());
    let (url, host) = (&registry.url, &registry.url[7..]);
    scratch.write("broken", "basic.auth.user.info ann s3cret");
    for flags in [
        format!("http://ann:s3cret@{host}"),
        format!("http://ann:s3cret/x@{host}"),
        format!("http://ann:1234#s3cret@{host}"),
        format!("ann:s3cret@{host}"),
        format!("htp://ann:s3cret@{host}"),
        format!("http://ann:s3cret@{host},http://ann:s3cret@{host}"),
        format!("apicurio+http://ann:s3cret@{host}"),
        format!("{url}?token=s3cret"),
        format!("{url} -X basic.auth.user.info=ann:s3cret/:@"),
        format!("{url} -X basic.auth.user.info=s3cret"),
        format!("{url} -X bearer.auth.token=s3cret"),
        format!("{url} -X s3cret"),
        format!("{url} -F broken"),
    ] {
        discreet(decode(&scratch, &flags)).exits(2);
    }
    let mut help = scratch.command(&["registry", "list", "--help"]);
    discreet(Run::of(help.env("SCHEMA_REGISTRY_URL", format!("http://ann:s3cret@{host}")), b""))
        .exits(0);
}

#[test]
fn a_migrations_report_and_journal_hold_no_secret() {
    let (source, target, scratch) = (guarded(BASIC), stocked(), Scratch::new());
    source.set_level("stock-value", "FULL");
    let [from, to] = [&source, &target].map(|it| it.url.replace("//", "//ann:s3cret%2F:%40@"));
    discreet(scratch.run(&["migrate", &from, &to, "--report", "json"])).exits(0).shows(&source.url);
    let journal = scratch.path("j.json");
    target.intercept(move |_, serve| if journal.exists() { Response::hang_up() } else { serve() });
    discreet(scratch.run(&[
        "migrate",
        &from,
        &to,
        "--apply",
        "--journal",
        "j.json",
        "-X",
        "max.retries=0",
    ]))
    .exits(2);
    assert!(!String::from_utf8(scratch.read("j.json")).unwrap().contains(SECRET));
}

#[test]
fn a_session_token_that_aws_repeats_is_not_printed() {
    let (glue, scratch) = (stocked(), Scratch::new());
    glue.intercept(|request, _| {
        let token = request.header("x-amz-security-token").unwrap();
        let message =
            format!("The signature does not match.\n\nPOST\n/\nx-amz-security-token:{token}");
        Response::json(400, json!({ "__type": "InvalidSignatureException", "message": message }))
    });
    let mut list = command(&scratch, "registry list -r glue://us-east-1/events");
    list.env("AWS_ENDPOINT_URL", &glue.url).env("AWS_SESSION_TOKEN", SECRET);
    discreet(Run::of(&mut list, b"")).exits(2).says("The signature does not match");
}

#[test]
fn credentials_follow_a_redirect_only_within_the_registry() {
    let (home, away, scratch) = (stocked(), stocked(), Scratch::new());
    let redirect = |to: String| Response::text(307, "").header("location", to);
    let flags = "-X bearer.auth.token=s3cret -X bearer.auth.logical.cluster=lsrc-1";
    let away_url = away.url.clone();
    home.intercept(move |request, serve| match request.target.split_at(5) {
        ("/near", rest) => redirect(rest.to_owned()),
        ("/away", rest) => redirect(format!("{away_url}{rest}")),
        ("/loop", _) => redirect(request.target.clone()),
        _ => serve(),
    });
    decode(&scratch, &format!("{}/near {flags}", home.url)).exits(0);
    assert_eq!(home.take_requests()[1].header("authorization"), Some("Bearer s3cret"));

    decode(&scratch, &format!("{}/away {flags}", home.url)).exits(0).shows(STOCK_JSON);
    let request = away.take_requests().remove(0);
    assert_eq!([request.header("authorization"), request.header("target-sr-cluster")], [None; 2]);

    away.intercept(|_, _| Response::text(401, ""));
    decode(&scratch, &format!("{}/away {flags}", home.url))
        .exits(2)
        .says("credentials never follow");
    decode(&scratch, &format!("{}/loop", home.url)).exits(2).says("too many redirects");
}
