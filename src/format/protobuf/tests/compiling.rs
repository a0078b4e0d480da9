//! Schemas in every form, their errors, and the indexes that prefixes use.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use prost::Message as _;
use prost_types::FileDescriptorSet;

use super::support::{EDITION, LEGACY, MODERN, Subject, bytes, compile, nest};
use crate::format::protobuf::{Kind, Label, Presence, Schema};
use crate::format::{Style, TypeId};

fn proto3(text: &str, imports: &[(&str, &str)]) -> Schema {
    compile(format!("syntax = 'proto3';\n{text}"), imports).unwrap()
}

fn error(text: impl AsRef<[u8]>, imports: &[(&str, &str)]) -> String {
    compile(text, imports).unwrap_err().to_string()
}

fn names(schema: &Schema, ids: impl IntoIterator<Item = TypeId>) -> Vec<&str> {
    ids.into_iter().map(|id| schema.type_name(id)).collect()
}

#[test]
fn the_model_has_lines_labels_defaults_and_reservations() {
    let reading = &EDITION.schema[EDITION.root];
    let offset = reading.field(2).unwrap();
    assert_eq!((reading.location.line, offset.location.line), (23, 25));
    assert_eq!((offset.label, offset.presence), (None, Presence::Explicit));
    assert_eq!(offset.default.as_deref(), Some("-1"));
    assert_eq!(reading.reserved.numbers, [20..=29]);
    assert_eq!(reading.reserved.names, ["old_name", "older_name"]);

    let event = &MODERN.schema[MODERN.root];
    let labels: Vec<_> = event.fields.iter().take(5).map(|field| field.label).collect();
    assert_eq!(
        labels,
        [None, Some(Label::Optional), Some(Label::Repeated), Some(Label::Repeated), None]
    );
    assert_eq!((event.oneofs.len(), event.field(2).unwrap().oneof), (1, None));
}

#[test]
fn an_error_shows_the_users_own_text_also_in_an_edition() {
    assert_eq!(
        error("edition = '2023';\nmessage A { int32 a = 1; B b = 2; }", &[]),
        "root:2: name 'B' is not defined\n    message A { int32 a = 1; B b = 2; }\n                             ^"
    );
    for (text, wanted) in [
        ("edition = '2099';", "root:1: edition '2099' is not supported"),
        (
            "edition = '2023';\nmessage A { optional int32 a = 1; }",
            "root:2: editions have no `optional`",
        ),
        (
            "edition = '2023';\noption features.enum_type = AJAR;",
            "root:2: features.enum_type cannot be",
        ),
        ("syntax = 'proto3';\nenum E { A = 1; }", "root:2: E is an open enum"),
        ("message A {\n optional int32 a = 1\n}", "root:3: expected ';'"),
        (
            "\nimport 'gone.proto';",
            "root:2: cannot find the import \"gone.proto\"; name the folder",
        ),
        (&format!("option (a) = {}", "{ a ".repeat(100_000)), "root:1: more than 200 levels"),
        (&format!("option {}b = 1;", "(a).".repeat(100_000)), "root:1: more than 200 levels"),
    ] {
        assert!(error(text, &[]).starts_with(wanted), "{}", error(text, &[]));
    }
}

#[test]
fn a_descriptor_of_an_unknown_edition_or_a_cut_one_is_refused() {
    let file = [&b"\x0a\x01a\x62\x08editions"[..], &bytes("70ea07")].concat();
    assert!(
        error(STANDARD.encode(&file), &[]).contains("edition number 1002 of a is not supported")
    );
    assert!(
        error(b"\x0a\x20\x0a\x01a\x12", &[]).contains("neither .proto text nor a whole descriptor")
    );
}

#[test]
fn a_descriptors_package_may_not_nest_without_end() {
    let file = [&b"\x0a\x01a"[..], &nest(0x12, 1, "a.".repeat(100_000).as_bytes())].concat();
    assert!(error(nest(0x0a, 1, &file), &[]).contains("more than 200 levels"));
}

#[test]
fn imports_may_be_public_in_a_chain_but_not_circular_or_too_deep() {
    let chain = [
        ("a.proto", "import public 'b.proto';"),
        ("b.proto", "import public 'c.proto';"),
        ("c.proto", "message C {}"),
    ];
    let schema = proto3("import 'a.proto'; message M { C c = 1; }", &chain);
    assert_eq!(names(&schema, schema.types().to_vec()), ["M", "C"]);

    let circle = [("a.proto", "import 'b.proto';"), ("b.proto", "import 'a.proto';")];
    assert!(
        error("import 'a.proto';", &circle).contains("a.proto imports b.proto imports a.proto")
    );

    let deep: Vec<_> = (0..150).map(|n| (format!("{n}"), format!("import '{}';", n + 1))).collect();
    let deep: Vec<_> = deep.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert!(error("import '0';", &deep).contains("levels of imports"));
}

#[test]
fn options_do_not_stand_in_the_way() {
    let text = "import 'validate/validate.proto'; option no_such_option = 1;
        message M { string a = 1 [(validate.rules).string = {min_len: 1}]; }";
    assert!(proto3(text, &[]).warnings()[0].message.contains("validate/validate.proto"));
    let needed = "import 'gone.proto'; option (x) = 1; message M { optional Gone g = 1; }";
    assert!(error(needed, &[]).contains("cannot find the import"));
}

#[test]
fn of_the_missing_imports_those_that_may_have_the_type_are_blamed() {
    let lacking = |name| {
        let imports = "import 'checks/options.proto'; import 'acme/money.proto';";
        error(format!("{imports} message M {{ optional {name} a = 1 [(checks.on) = true]; }}"), &[])
    };
    assert!(lacking("acme.Money").contains(r#"the import "acme/money.proto";"#));
    assert!(lacking("Coin").contains(r#""checks/options.proto" or "acme/money.proto";"#));
}

#[test]
fn what_protoc_takes_is_taken() {
    for text in [
        &b"// Gr\xf6\xdfe\nmessage M {} /* \xff */"[..],
        b"message M { optional double a = 1 [(low) = -inf, (odd) = -nan, default = -inf]; }",
        b"message M { extensions 5, 100 [declaration = { number: 100 }, (low) = -inf]; }",
        b"edition = '2023'; message M { extensions 100 [verification = UNVERIFIED]; int32 a = 1; }",
        b"import 'metadata/metadata.proto'; import 'additionalTypes/decimal.proto';
          message M { optional additionalTypes.Decimal d = 1 [(metadata.metadata_key) = 'scale']; }",
        b"package a.b; message M { optional int32 M = 1; optional M m = 2; optional b.M n = 3; }",
    ] {
        compile(text, &[]).unwrap();
    }
    let default = b"message M { optional string s = 1 [default = '\xf6']; }";
    assert!(error(default, &[]).contains("not UTF-8"));
}

#[test]
fn what_protoc_refuses_is_refused() {
    let imports = [("c.proto", "message C { extensions 5; }"), ("d.proto", "message C {}")];
    for (text, wanted) in [
        ("message M {} enum M { A = 0; }", "'M' is defined twice"),
        ("enum E { A = 0; } enum F { A = 0; }", "'A' is defined twice"),
        ("message M { optional bool a = 1; optional bool b = 1; }", "'1' is already used"),
        ("message M { optional bool a = 19000; }", "number"),
        ("message M { reserved 1; optional bool a = 1; }", "which is reserved"),
        ("message M { extensions 1; optional bool a = 1; }", "set aside for extensions"),
        ("enum E { A = 0; B = 0; }", "allow_alias"),
        ("enum E { reserved 1; A = 1; }", "which is reserved"),
        ("enum E { A = 0; } message M { optional E e = 1 [default = B]; }", "invalid default"),
        ("enum E { A = 0; } service S { rpc R(E) returns (E); }", "'E' is not a message"),
        ("message A { message B {} } message M { message A {} optional A.B b = 1; }", "'M.A.B'"),
        ("import 'c.proto'; message C {}", "already defined in c.proto"),
        ("import 'c.proto'; extend C { optional bool b = 6; }", "no extension range for 6"),
        ("import 'c.proto'; import 'd.proto'; message M { optional C c = 1; }", "both in c.proto"),
    ] {
        assert!(error(text, &imports).contains(wanted), "{}", error(text, &imports));
    }
}

#[test]
fn a_bom_and_clashing_json_names_are_taken() {
    let subject =
        Subject::of("\u{feff}message M {\r\n optional int32 a_b = 1; optional int32 aB = 2; }");
    assert_eq!(subject.spec("0801 1002"), r#"{"a_b":1,"aB":2}"#);
    assert!(subject.schema.descriptor().is_ok());
}

#[test]
fn registries_built_in_imports_need_no_file() {
    let schema = proto3(
        "import 'confluent/meta.proto'; import 'confluent/type/decimal.proto';
         message M { confluent.type.Decimal d = 1 [(confluent.field_meta) = {doc: 'Price'}]; }",
        &[],
    );
    let field = schema.descriptor().unwrap().messages().next().unwrap().get_field(1).unwrap();
    assert!(field.options().to_string().contains("Price"));
}

#[test]
fn descriptors_in_binary_and_in_base64_read_as_their_source_does() {
    let file = LEGACY.schema.descriptor().unwrap().file_descriptor_proto().clone();
    let set = FileDescriptorSet { file: vec![file.clone()] }.encode_to_vec();
    let payload = bytes("1b08031c 2a0101 320408011001 a2060178");
    for source in [set, (STANDARD.encode(file.encode_to_vec()) + "\n").into_bytes()] {
        assert_eq!(
            Subject::of(source).decode(Style::Plain, &payload),
            LEGACY.decode(Style::Plain, &payload)
        );
    }
}

#[test]
fn the_default_type_is_the_one_that_no_other_uses() {
    let default = |text| {
        let schema = proto3(text, &[]);
        schema.default_type().map(|id| schema.type_name(id).to_owned())
    };
    assert_eq!(default("message A { A a = 1; }").as_deref(), Some("A"));
    assert_eq!(default("message A {} message B { map<int32, A> a = 1; }").as_deref(), Some("B"));
    assert_eq!(default("message A { message N {} } message B { A.N n = 1; }"), None);
    assert_eq!(default("message A { B b = 1; } message B { A a = 1; }"), None);
}

#[test]
fn a_long_chain_of_types_compiles() {
    let chain: String =
        (0..5_000).map(|n| format!("message M{n} {{ M{} m = 1; }}\n", n + 1)).collect();
    let schema = proto3(&(chain + "message M5000 {}"), &[]);
    assert_eq!(names(&schema, schema.default_type()), ["M0"]);
}

const ORDERS: &str = "syntax = 'proto3'; package p;
    message Order { map<string, string> tags = 1; enum Kind { K = 0; } message Line {} message Tax {} }
    message Audit {}";

#[test]
fn confluents_indexes_count_written_blocks_first() {
    let reexport = compile("import public 'o.proto';", &[("o.proto", ORDERS)]).unwrap();
    for schema in [compile(ORDERS, &[]).unwrap(), reexport] {
        let at = |path: &[u32]| names(&schema, schema.message_at(path));
        assert_eq!(at(&[1]), ["p.Audit"]);
        assert_eq!(at(&[0, 0]), ["p.Order.Line"]);
        assert_eq!(at(&[0, 1]), ["p.Order.Tax", "p.Order.Line"]);
        assert_eq!(at(&[0, 2]), ["p.Order.Tax"]);
        assert!(at(&[2]).is_empty() && at(&[]).is_empty());
        let path = |name| schema.message_path(schema.find(name).unwrap());
        assert_eq!(path("p.Order.Tax"), Some(vec![0, 1]));
        assert_eq!(path("p.Audit"), Some(vec![1]));
        assert_eq!(path("p.Order.TagsEntry"), None);
    }
}

#[test]
fn a_written_map_entry_is_a_map_and_is_counted() {
    let schema = proto3(
        "message M { repeated TagsEntry tags = 1; message Line {} message Tax {}
           message TagsEntry { option map_entry = true; string key = 1; string value = 2; }
           message Last {} }",
        &[],
    );
    let tags = &schema[TypeId(0)].fields[0];
    assert!(tags.presence == Presence::Map && matches!(tags.kind, Kind::Message(_)));
    assert_eq!(schema.message_path(schema.find("M.Last").unwrap()), Some(vec![0, 3]));
    assert_eq!(names(&schema, schema.message_at(&[0, 2])), ["M.Last"]);
}

#[test]
fn glue_sorts_by_full_name_and_apicurio_names_a_top_level_message() {
    let schema = compile(ORDERS, &[]).unwrap();
    assert_eq!(
        names(&schema, (0..9).filter_map(|index| schema.glue_message(index))),
        ["p.Audit", "p.Order", "p.Order.Line", "p.Order.TagsEntry", "p.Order.Tax"]
    );
    assert_eq!(schema.glue_index(schema.find("p.Order").unwrap()), Some(1));
    assert_eq!(names(&schema, schema.top_level_message("Audit")), ["p.Audit"]);
    assert_eq!(schema.top_level_message("Line"), None);
}
