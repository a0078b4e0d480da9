//! What is particular to each schema language.

use serde_json::{Value, json};

use super::{brief, findings, harms, pair, proto3, record};
use crate::support::{Scratch, fixture};

/// The backward findings that are not safe must be these, and each break must have a witness.
#[track_caller]
fn finds(extension: &str, old: impl ToString, new: impl ToString, expected: &[&str]) {
    finds_in(&pair(extension, old, new), &format!("old.{extension} new.{extension}"), expected);
}

#[track_caller]
fn finds_in(scratch: &Scratch, args: &str, expected: &[&str]) {
    let mut report = scratch.diff(args);
    report["findings"].as_array_mut().unwrap().retain(|it| it["severity"] != "safe");
    assert_eq!(brief(&report), expected);
    let breaks = findings(&report).iter().filter(|it| it["severity"] == "breaking");
    assert_eq!(scratch.reproduces(&report), breaks.count(), "{report:#}");
}

#[test]
fn avro_units_zones_and_defaults() {
    let time = |name| record("R", "f", json!({"type": "long", "logicalType": name}));
    for other in ["local-timestamp-millis", "timestamp-nanos", "time-micros"] {
        finds("avsc", time("timestamp-millis"), time(other), &["unit-changed R.f"]);
    }
    let with = |ty, default| format!("schema R; record R {{ {ty} f = {default}; }}");
    finds("avdl", with("int", "1"), with("long", "2"), &["default-changed R.f"]);
    finds("avdl", with("double", "0"), with("double", "0.0"), &[]);
    finds("avdl", with("int", "1"), with("int?", "null"), &[]);
    let fallback = |symbol| format!("schema E; enum E {{ A, B }} = {symbol};");
    finds("avdl", fallback("A"), fallback("B"), &["default-changed E"]);
}

#[test]
fn an_avro_alias_that_takes_a_kept_field_breaks_when_it_comes_and_not_ever_after() {
    let copied = r#"schema R; record R { int id; int @aliases(["id"]) key; }"#;
    finds("avdl", "schema R; record R { int id; }", copied, &["alias-conflict R.key"]);
    finds("avdl", copied, copied, &[]);
}

#[test]
fn avro_idl_has_lines_and_compares_with_json() {
    let protocol =
        |ty| format!("protocol P {{\n  record A {{}}\n  record B {{\n    {ty} n;\n  }}\n}}");
    let scratch = pair("avdl", protocol("long"), protocol("int"));
    finds_in(&scratch, "old.avdl new.avdl", &["type-mismatch B.n"]);
    assert_eq!(findings(&scratch.diff("old.avdl new.avdl"))[0]["new"]["line"], 4);
    scratch.write("b.avsc", record("B", "n", json!("long")).to_string());
    finds_in(&scratch, "b.avsc new.avdl", &["type-mismatch B.n"]);
}

#[test]
fn thrift_typedefs_includes_implicit_ids_and_required_fields() {
    let with = |fields: &str| format!("struct S {{ {fields} }}");
    finds("thrift", with("i32 a, i32 b"), with("i32 a, i32 b, i32 c"), &[]);
    finds("thrift", with("i32 a, i32 b"), with("i32 c, i32 a, i32 b"), &["number-moved S.a"]);
    finds("thrift", with(""), with("1: required i32 a = 5"), &["required-field-missing S.a"]);
    finds("thrift", with("1: list<i8> a"), with("2: list<i8> a"), &["number-moved S.a"]);
    finds("thrift", "union S { 1: i32 a }", with("1: required i32 a"), &[]);
    let scratch = Scratch::new();
    for (side, ty) in [("old", "i32"), ("new", "i64")] {
        scratch.write(&format!("{side}/ids.thrift"), format!("typedef {ty} Id"));
        let main = format!("include \"ids.thrift\"\n{}", with("1: list<ids.Id> a"));
        scratch.write(&format!("{side}/main.thrift"), main);
    }
    finds_in(&scratch, "old/main.thrift new/main.thrift", &["type-mismatch S.a"]);
}

#[test]
fn imported_types_count_where_only_a_service_or_an_extension_uses_them() {
    let scratch = Scratch::new();
    for (side, bits) in [("old", 64), ("new", 32)] {
        let write = |name: &str, text: &str| scratch.write(&format!("{side}/{name}"), text);
        write("query.thrift", &format!("struct Query {{ 1: i{bits} n }}"));
        write(
            "rpc.thrift",
            "include \"query.thrift\" service S { void f(1: list<query.Query> q) }",
        );
        write("query.proto", &proto3(&format!("message Query {{ int{bits} n = 1; }}")));
        write(
            "rpc.proto",
            &proto3("import \"query.proto\"; service S { rpc F(Query) returns (Query); }"),
        );
        write("base.proto", "syntax = \"proto2\"; message Base { extensions 9; }");
        let extension = format!("extend Base {{ optional int{bits} n = 9; }}");
        write("more.proto", &format!("syntax = \"proto2\"; import \"base.proto\"; {extension}"));
    }
    finds_in(&scratch, "old/rpc.thrift new/rpc.thrift", &["type-mismatch Query.n"]);
    finds_in(&scratch, "old/rpc.proto new/rpc.proto", &["integer-range Query.n"]);
    finds_in(&scratch, "old/more.proto new/more.proto", &["integer-range Base.[n]"]);
}

#[test]
fn the_features_of_editions() {
    let schema = |feature: &str, values: &str| {
        format!(
            "edition = \"2023\"; option features.{feature}; enum E {{ A = 0; {values} }}
             message M {{ M next = 1; string text = 2; repeated int32 numbers = 3; E e = 4; }}"
        )
    };
    let with = |feature| schema(feature, "");
    let plain = with("enum_type = OPEN");
    finds("proto", &plain, with("repeated_field_encoding = EXPANDED"), &[]);
    finds("proto", &plain, with("field_presence = IMPLICIT"), &[]);
    finds("proto", &plain, with("message_encoding = DELIMITED"), &["type-mismatch M.next"]);
    finds("proto", with("utf8_validation = NONE"), &plain, &["bytes-to-text M.text"]);
    let required = plain.replace("= 2;", "= 2 [features.field_presence = LEGACY_REQUIRED];");
    finds("proto", &plain, required, &["required-field-missing M.text"]);
    for (kind, finding) in
        [("OPEN", "enum-value-unknown E.B"), ("CLOSED", "enum-value-refused E.B")]
    {
        let with = |values| schema(&format!("enum_type = {kind}"), values);
        finds("proto", with("B = 1;"), with("reserved 1;"), &[finding]);
    }
}

#[test]
fn a_descriptor_set_is_the_same_as_its_source() {
    let [set, source] = ["protobuf/edition.binpb", "protobuf/edition.proto"].map(fixture);
    let report = Scratch::new().diff(&format!("'{set}' '{source}' --mode full --rules data,json"));
    assert_eq!(brief(&report), [""; 0]);
}

#[test]
fn json_schema_where_the_registry_is_blind() {
    let text = json!({"type": "string", "default": ""});
    let object = |required| json!({"properties": {"a": text}, "required": required});
    let condition = |most| json!({"if": {"type": "string"}, "then": {"maxLength": most}});
    let by_pattern = |ty| json!({"patternProperties": {"^a": {"type": ty}}});
    for (old, new, finding) in [
        (object(json!([])), object(json!(["a"])), "required-field-missing #/properties/a"),
        (object(json!([])), object(json!(["b"])), "required-field-missing #/properties/b"),
        (
            json!({"maxLength": 2}),
            json!({"maxLength": 2, "type": "string"}),
            "type-mismatch #/type",
        ),
        (condition(2), condition(1), "constraint-tightened #/then/maxLength"),
        (by_pattern("number"), by_pattern("null"), "type-mismatch #/patternProperties/^a/type"),
    ] {
        let scratch = pair("json", old, new);
        assert_eq!(scratch.diff("old.json new.json --rules registry")["compatible"], true);
        finds_in(&scratch, "old.json new.json", &[finding]);
    }
}

#[test]
fn a_branch_that_is_gone_is_not_taken_for_a_change_to_one_that_stays() {
    let [integer, number] = ["integer", "number"].map(|ty| json!({"type": ty}));
    let (old, new) = (json!({"anyOf": [integer, number]}), json!({"anyOf": [integer]}));
    finds("json", old, new, &["union-branch-missing #/anyOf"]);
}

#[test]
fn lenient_changes_only_the_registrys_verdict() {
    let folder = fixture("rules/property-in-open-object");
    let passes = |flags: &str| {
        Scratch::new().diff(&format!("'{folder}/old.json' '{folder}/new.json' {flags}"))["compatible"]
            == true
    };
    let flags = ["--rules registry", "--rules registry --lenient", "--lenient"];
    assert_eq!(flags.map(passes), [false, true, true]);
}

#[test]
fn connect_schemas_and_connects_names_in_avro() {
    let envelope = std::fs::read_to_string(fixture("connect/order.json")).unwrap();
    let changed =
        |from, to, expected| finds("json", &envelope, envelope.replace(from, to), expected);
    changed("MicroTimestamp", "Timestamp", &["unit-changed Value.placed"]);
    changed(r#""scale": "2""#, r#""scale": "3""#, &["decimal-scale Value.price"]);
    changed(r#""optional": true"#, r#""optional": false"#, &["union-branch-missing Value.price"]);
    let row = |ty| json!({"type": "struct", "name": "R", "fields": [{"field": "f", "type": ty}]});
    finds("json", row("int16"), row("int32"), &[]);
    let report = pair("json", row("int32"), row("int16")).diff("old.json new.json");
    assert_eq!(brief(&report), ["integer-range R.f"]);

    let named = |name| record("R", "f", json!({"type": "long", "connect.name": name}));
    let millis = named("io.debezium.time.Timestamp");
    for other in ["io.debezium.time.MicroTimestamp", "io.debezium.time.MicroTime"] {
        finds("avsc", &millis, named(other), &["unit-changed R.f"]);
    }
}

#[test]
fn pulsars_schema_files() {
    let file = |name| std::fs::read_to_string(fixture(&format!("pulsar/schemas/{name}.json")));
    let changed = |name, from, to| {
        let old = file(name).unwrap();
        brief(&pair("json", &old, old.replace(from, to)).diff("old.json new.json"))
    };
    let avro = file("avro").unwrap();
    finds("json", &avro, avro.replace("string", "long"), &["type-mismatch User.name"]);
    assert_eq!(changed("json", "string", "long"), ["type-mismatch User.name"]);
    assert_eq!(changed("json", "JSON", "AVRO"), ["format-changed (root)"]);
    assert_eq!(changed("int64", "INT64", "INT32"), ["type-mismatch (root)"]);
    assert_eq!(changed("key-value-inline", "string", "long"), ["type-mismatch value:User.name"]);
    assert_eq!(changed("key-value-inline", "STRING", "INT32"), ["type-mismatch key:(root)"]);
    assert_eq!(changed("key-value-inline", "INLINE", "SEPARATED"), ["format-changed (root)"]);

    let scratch = Scratch::new();
    scratch.write("old.json", file("protobuf-native").unwrap());
    let user = "package shop; message User { string name = 1; bool age = 2; }";
    scratch.write("new.proto", proto3(user));
    finds_in(&scratch, "old.json new.proto", &["integer-range User.age"]);
    scratch.write("new.proto", proto3(&user.replace("User {", "Other {} message User {")));
    finds_in(&scratch, "old.json new.proto", &["integer-range User.age"]);
}

#[test]
fn a_type_narrows_the_comparison_to_what_it_holds() {
    let schema = |ty| proto3(&format!("message A {{}} message B {{ {ty} n = 1; }}"));
    let scratch = pair("proto", schema("int64"), schema("int32"));
    let passes =
        |name| scratch.diff(&format!("old.proto new.proto -t {name}"))["compatible"].take();
    assert_eq!(["A", "B"].map(passes), [true, false].map(Value::Bool));
}

#[test]
fn a_type_may_be_one_that_is_only_imported() {
    let scratch = Scratch::new();
    for (side, bits) in [("old", 64), ("new", 32)] {
        let write = |name: &str, text: &str| scratch.write(&format!("{side}/{name}"), text);
        write("c.proto", &proto3(&format!("message Order {{ int{bits} n = 1; }}")));
        write("private.proto", &proto3("import \"c.proto\";"));
        write("public.proto", &proto3("import public \"c.proto\";"));
        write(
            "c.thrift",
            &format!(
                "struct Order {{ 1: i{bits} n }} typedef list<i{bits}> Ids
                 service S {{ void f(1: i{bits} n) }}"
            ),
        );
        write("all.thrift", "include \"c.thrift\"");
    }
    finds_in(&scratch, "old/private.proto new/private.proto", &[]);
    finds_in(&scratch, "old/private.proto new/private.proto -t Order", &["integer-range Order.n"]);
    finds_in(&scratch, "old/public.proto new/public.proto", &["integer-range Order.n"]);
    for (name, path) in [("c.Order", "Order.n"), ("c.Ids", "c.Ids.value"), ("c.S", "S.f.n")] {
        let report = scratch.diff(&format!("old/all.thrift new/all.thrift -t {name}"));
        assert_eq!(brief(&report), [format!("type-mismatch {path}")]);
    }
}

#[test]
fn every_file_of_a_descriptor_set_is_compared() {
    use prost::Message as _;
    let scratch = Scratch::new();
    for (side, bits) in [("old", 64), ("new", 32)] {
        let sources = [
            ("a.proto", format!("package a; message Order {{ int{bits} n = 1; }}")),
            (
                "b.proto",
                "package b; import \"a.proto\"; message Order { string n = 1; }".to_owned(),
            ),
        ];
        let file = sources.map(|(name, text)| protox_parse::parse(name, &proto3(&text)).unwrap());
        let set = prost_types::FileDescriptorSet { file: file.into() };
        scratch.write(&format!("{side}/api.pb"), set.encode_to_vec());
    }
    finds_in(&scratch, "old new --rules data,registry", &["integer-range Order.n"]);
}

#[test]
fn one_field_can_break_in_two_ways() {
    let with = |ty| proto3(&format!("message A {{ {ty} m = 1; }}"));
    let report = pair("proto", with("map<int64, bytes>"), with("map<int32, string>"))
        .diff("old.proto new.proto");
    assert_eq!(brief(&report), ["integer-range A.m", "bytes-to-text A.m"]);
}

#[test]
fn well_known_types_mean_different_things() {
    let imports = ["timestamp", "duration", "wrappers"]
        .map(|it| format!("import \"google/protobuf/{it}.proto\";"));
    let with =
        |ty| proto3(&format!("{} message A {{ google.protobuf.{ty} t = 1; }}", imports.concat()));
    finds("proto", with("Timestamp"), with("Duration"), &["meaning-changed A.t"]);
    finds("proto", with("Int32Value"), with("Int64Value"), &[]);
}

#[test]
fn protojson_writes_only_64_bit_integers_as_strings() {
    let to_text = |ty| {
        harms(
            &pair("proto", super::order(ty), super::order("string"))
                .diff("old.proto new.proto --rules json"),
        )
    };
    assert_eq!(to_text("int64"), [""; 0]);
    assert_eq!(to_text("uint32"), ["json-form-changed Order.amount"]);
}

#[test]
fn every_type_of_an_avro_protocol_is_a_payload() {
    let with = |types: &str| format!("protocol P {{ record Order {{ long id; }} {types} }}");
    finds("avdl", with(""), with("record Envelope { Order order; }"), &[]);
    finds("avdl", with("enum E { A, B }"), with("enum E { A }"), &["enum-value-refused E.B"]);
    let renamed = pair("avdl", with(""), with("").replace("Order", "Sale"));
    assert_eq!(harms(&renamed.diff("old.avdl new.avdl")), ["name-mismatch Sale"]);
    let protocol = |ty| json!({"protocol": "P", "types": [record("R", "f", json!(ty))]});
    for extension in ["avpr", "json"] {
        let scratch = Scratch::new();
        scratch.write(&format!("old/p.{extension}"), protocol("long").to_string());
        scratch.write(&format!("new/p.{extension}"), protocol("int").to_string());
        finds_in(&scratch, "old new", &["type-mismatch R.f"]);
    }
}

#[test]
fn an_avro_attribute_is_no_break_and_is_shown() {
    let java = json!({"type": "string", "avro.java.string": "String"});
    let [old, new] = [json!("string"), java].map(|it| record("R", "f", json!(["null", it])));
    let report = pair("avsc", old, new).diff("old.avsc new.avsc --mode full --strict");
    assert_eq!((brief(&report), &report["compatible"]), (vec!["changed R.f".into()], &json!(true)));
    let change = findings(&report)[0]["change"].as_str().unwrap();
    assert!(change.starts_with(r#"avro.java.string added: "String""#), "{change}");
}

/// Thrift's generated readers, and Protobuf's, skip the value and then miss it.
#[test]
fn a_required_field_of_another_wire_type_is_refused_and_an_optional_one_skipped() {
    for (extension, schema, types) in [
        ("thrift", "struct S { 1: @ id }", ["i32", "i64"]),
        ("proto", "syntax = \"proto2\"; message S { @ id = 1; }", ["int32", "string"]),
    ] {
        for (label, fate) in [("required", "refuse"), ("optional", "skip")] {
            let [old, new] = types.map(|ty| schema.replace('@', &format!("{label} {ty}")));
            let report = pair(extension, old, new).diff("old.* new.*");
            let finding = &findings(&report)[0];
            assert!(finding["witness"]["outcome"].as_str().unwrap().contains(fate), "{finding}");
            assert_eq!(finding["message"].to_string().contains("refuse"), label == "required");
        }
    }
}

#[test]
fn avro_text_is_no_decimal() {
    let decimal = record(
        "R",
        "f",
        json!({"type": "bytes", "logicalType": "decimal", "precision": 10, "scale": 2}),
    );
    finds("avsc", record("R", "f", json!("string")), &decimal, &["unit-changed R.f"]);
    finds("avsc", record("R", "f", json!("bytes")), &decimal, &["meaning-changed R.f"]);
}

#[test]
fn an_avro_field_that_is_renamed_and_promoted_at_once() {
    let with = |field| format!("schema R; record R {{ long id; {field}; }}");
    finds("avdl", with("int qty"), with("long quantity = 0"), &["probable-rename R.quantity"]);
    finds("avdl", with("int qty"), with("boolean paid = false"), &[]);
}

#[test]
fn pulsars_json_has_no_aliases_and_no_promotion_to_bytes() {
    let under = |encoding: &str, field: &Value| {
        let [old, new] = [&json!({"name": "mail", "type": "string"}), field].map(|field| {
            let schema = json!({"type": "record", "name": "R", "fields": [field]});
            json!({"type": encoding, "schema": schema.to_string(), "properties": {}})
        });
        harms(&pair("json", old, new).diff("old.json new.json"))
    };
    for (field, finding) in [
        (
            json!({"name": "email", "aliases": ["mail"], "type": "string"}),
            "required-field-missing R.email",
        ),
        (json!({"name": "mail", "type": "bytes"}), "type-mismatch R.mail"),
    ] {
        assert_eq!(under("JSON", &field), [finding]);
        assert_eq!(under("AVRO", &field), [""; 0]);
    }
}
