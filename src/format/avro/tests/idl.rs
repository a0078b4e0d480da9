//! IDL: its types, its imports, and the lines that errors and locations carry.

use super::support::{compile_files, decode, root, type_names};
use crate::format::Style;
use crate::format::avro::Kind;

const ORDER: &str = "\u{feff}/* Größe: record Fake { */\r
@namespace(\"shop\") protocol Shop {
  import idl \"common.avdl\";
  import schema \"money.avsc\";
  record Order {
    Status status = \"NEW\";
    @java-class(\"x\")
    array<Money> `error`;
    timestamp_ms? at = null;
  }
}";
const COMMON: &str =
    "namespace shop;\nimport idl \"order.avdl\";\nenum Status {\n  NEW,\n  PAID\n}";
const MONEY: &str = r#"// Cents.
{"type": "record", "name": "shop.Money", "fields": [
  {"name": "cents", "type": "long"}]}"#;

#[test]
fn a_protocol_compiles_with_its_imports_and_their_lines() {
    let files = [("order.avdl", ORDER), ("common.avdl", COMMON), ("money.avsc", MONEY)];
    let schema = compile_files(&files).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(type_names(&schema), ["shop.Order", "shop.Status", "shop.Money"]);
    let json = r#"{"status":"PAID","error":[{"cents":2}],"at":"1970-01-01T00:00:00.001Z"}"#;
    assert_eq!(decode(&schema, Style::Plain, &[2, 2, 4, 0, 2, 2]).unwrap(), json);
    let mut places = Vec::new();
    for node in schema.types().into_iter().map(|id| &schema[id]) {
        places.push(&node.location);
        places.extend(node.symbols().iter().map(|symbol| &symbol.location));
        if let Kind::Record(fields) = &node.kind {
            places.extend(fields.iter().map(|field| &field.location));
        }
    }
    let places = places.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    let expected = "order.avdl:5 order.avdl:6 order.avdl:8 order.avdl:9 \
                    common.avdl:3 common.avdl:4 common.avdl:5 money.avsc:2 money.avsc:3";
    assert_eq!(places, expected);
}

#[test]
fn the_schema_statement_names_the_main_type() {
    let text = "schema array<B>;\nrecord A {}\nrecord B { int n; }";
    let schema = compile_files(&[("a.AVDL", text)]).unwrap();
    assert_eq!((schema.type_name(root(&schema)), type_names(&schema)), ("array", vec!["A", "B"]));
    assert_eq!(
        compile_files(&[("a.avdl", "record A {} record B {}")]).unwrap().default_type(),
        None
    );
}

#[test]
fn an_error_is_told_of_the_real_file() {
    let importer = "protocol P {\n  import idl \"b.avdl\";\n}";
    let deep = format!("record B {{ {}", "array<".repeat(100_000));
    for (text, start, shown) in [
        (
            "// é\nrecord B {\n  strng name;\n}",
            "b.avdl:3: Undefined name: strng",
            "strng name;\n    ^",
        ),
        ("record B {\n  int a\n  int b;\n}", "b.avdl:3: ", "int b;"),
        ("\nimport idl \"c.avdl\";", "b.avdl:2: cannot find \"c.avdl\"", "import idl"),
        (&deep, "b.avdl:1: more than 200 levels", "array<"),
    ] {
        let error =
            compile_files(&[("a.avdl", importer), ("b.avdl", text)]).unwrap_err().to_string();
        assert!(error.starts_with(start) && error.contains(shown), "{error}");
    }
}

#[test]
fn a_long_chain_of_types_is_not_nesting() {
    let text: String =
        (0..2000).map(|n| format!("record T{n} {{ T{}? next; }}", (n + 1) % 2000)).collect();
    assert_eq!(compile_files(&[("a.avdl", &text)]).unwrap().types().len(), 2000);
}
