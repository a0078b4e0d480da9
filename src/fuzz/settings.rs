//! What users type or keep in files, other than schemas.

use std::path::Path;

use super::fixture;
use crate::compat::{Policy, Waivers};
use crate::decode::{Expression, HeaderPattern, KeyPattern};
use crate::login::Token;
use crate::login::jaas::Jaas;
use crate::prefix::IdMap;
use crate::records::{TopicAddress, parse_time};
use crate::rewrite::Keep;
use crate::system::Properties;
use crate::system::profiles::Profiles;

/// A parser of a file, which also gets its text, and a seed for it.
type Parser = (fn(&Path, &str), &'static str);

const PARSERS: [Parser; 11] = [
    (id_map, "old;new\r\n1;2\r\n"),
    (|file, _| drop(Properties::load(Some(file), &[])), "# c\na.b = c \\\n d\\u00e9\n"),
    (|file, _| drop(Waivers::default().load(file)), "{}"),
    (
        |file, _| drop(Policy::load(file.parent().unwrap())),
        "[diff]\npath = \"s\"\nagainst = \"git:a...b\"\nmode = \"full\"\nallow = [\"renamed\"]\n\
         [subjects]\na-value = \"a.avsc\"",
    ),
    (
        |file, text| drop(Profiles::parse(text, file.into())),
        "[profiles.prod]\nbrokers = \"a:1\"\nregistry = \"http://u:p@b\"\nread-only = true\n\
         [profiles.prod.topics.\"o*\"]\nschema = \"o.proto\"",
    ),
    (|_, text| drop(Jaas::parse(Some(text))), r#"M required /* c */ a="b\"" c=d; // e"#),
    (
        |_, text| drop(Token::from_text("token", text.as_bytes())),
        r#"{"access_token": "e30.eyJleHAiOjQwMDAwMDAwMDB9.", "expires_in": "60"}"#,
    ),
    (|_, text| drop(TopicAddress::parse(text)), "kafka://a:1,[::1]:2/orders/2@7879"),
    (|_, text| drop(TopicAddress::parse(text)), "pulsar+ssl://a:1/t/n/orders@1:2:-1:3"),
    (
        |_, text| drop(Expression::new("--where", text)),
        r#".value.a[0]["b"]? >= 1.5 and (.key | IN("x", "y\(.offset)"))"#,
    ),
    (flag_value, "2024-01-02T03:04:05+01:00"),
];

pub fn check(choice: usize, bytes: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(Policy::FILE);
    std::fs::write(&file, bytes).unwrap();
    PARSERS[choice % PARSERS.len()].0(&file, &String::from_utf8_lossy(bytes));
}

/// A map that is printed reads back.
fn id_map(file: &Path, _: &str) {
    if let Ok(text) = IdMap::load(file).map(|map| map.to_json()) {
        std::fs::write(file, &text).unwrap();
        assert_eq!(IdMap::load(file).unwrap().to_json(), text);
    }
}

fn flag_value(_: &Path, text: &str) {
    drop((parse_time(text), text.parse::<Keep>(), KeyPattern::new(text), HeaderPattern::new(text)));
}

pub fn seeds() -> Vec<(usize, Vec<u8>)> {
    let files = [(0, "id-map-v1.json"), (2, "waivers-v1.json"), (2, "waivers-v2.json")];
    let files = files.map(|(choice, name)| (choice, fixture(name).bytes.to_vec()));
    PARSERS.iter().map(|(_, seed)| seed.as_bytes().to_vec()).enumerate().chain(files).collect()
}
