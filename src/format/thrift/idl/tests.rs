//! What the IDL compiles to. Ids and numbers are those that Apache's compiler gives.

use proptest::prelude::*;
use serde_json::json;

use crate::format::thrift::schema::{Requiredness, Schema, Struct, Type};
use crate::format::{Bundle, Diagnostic, Source, TypeId};
use crate::system::threads;
use crate::testing::seeded;

const EVERYTHING: &str = r#"# all of the grammar
cpp_include "<list>"
namespace * shop.events (a = "b")
namespace py.twisted shop
/** doc */ /***/ /* a * b */
typedef list<i32 (x = "y")> cpp_type "std::list" (valueless) Numbers (z = "1");
typedef map cpp_type "m" <string, set<Colour>> Index,
senum Legacy { "a", 'b' }
enum Colour { RED = -0x10, GREEN (note = "g"); BLUE = +7, TEAL = 7 } (final)
const i32 SEVEN = Colour.BLUE;
const list<double> RATES = [1, -2.5e-3; .5]
struct Point xsd_all { 1: byte x xsd_optional xsd_nillable xsd_attrs { 1: i32 a }, 2: Point & next }
struct All {
  1: Numbers numbers = [SEVEN, 0b11]
  2: Index index = {'it\'s': [Colour.GREEN, 7]}
  3: list<double> rates = RATES
  4: Point service = {"x": 1}
  5: binary raw = "hi"
  6: uuid id = "{00112233-4455-6677-8899-AABBCCDDEEFF}"
  7: bool on = true (a = "b", c)
  8: map<Point, Legacy> names = {{"x": 2}: "two"}
}
exception Oops {}
service Base { async void old() }
service Shop extends Base { i32 (a = "b") count(1: All all = {}) throws (1: Oops oops) (c = "d"); }
"#;

fn compile_with(text: &str, files: &[(&str, &str)]) -> Result<Schema, Diagnostic> {
    let files = files.iter().map(|&(name, text)| (name.to_owned(), Source::new(name, text)));
    Schema::compile(&Source::new("a.thrift", text), &Bundle(files.collect()))
}

fn compile(text: &str) -> Schema {
    compile_with(text, &[]).unwrap()
}

fn error(text: &str) -> String {
    compile_with(text, &[]).unwrap_err().to_string()
}

fn named(schema: &Schema, name: &str) -> TypeId {
    *schema.declared().iter().find(|&&id| schema.type_name(id) == name).unwrap()
}

fn body<'s>(schema: &'s Schema, name: &str) -> &'s Struct {
    schema.as_struct(named(schema, name)).unwrap()
}

#[test]
fn defaults_are_evaluated_to_plain_json() {
    let schema = compile(EVERYTHING);
    assert_eq!(schema.warnings(), []);
    let defaults: Vec<_> = body(&schema, "All").fields.iter().map(|it| &it.default).collect();
    let expected = json!([
        [7, 3], {"it's": ["GREEN", "BLUE"]}, [1.0, -0.0025, 0.5], {"x": 1}, "aGk=",
        "00112233-4455-6677-8899-aabbccddeeff", true, [[{"x": 2}, "two"]],
    ]);
    assert_eq!(json!(defaults), expected);
}

#[test]
fn enums_count_on_and_services_inherit() {
    let schema = compile(EVERYTHING);
    let Type::Enum(colour) = schema.get(named(&schema, "Colour")) else { panic!() };
    assert_eq!(colour.by_name("GREEN").unwrap().number, -15);
    let functions: Vec<_> = schema.functions(named(&schema, "Shop")).collect();
    assert_eq!([functions[0].oneway, functions[1].oneway], [false, true]);
    let outcomes = schema.as_struct(functions[0].result).unwrap().fields.iter();
    let outcomes: Vec<_> = outcomes.map(|it| (it.id, it.name.as_str())).collect();
    assert_eq!(outcomes, [(0, "success"), (1, "oops")]);
    let roots: Vec<_> = schema.types().into_iter().map(|id| schema.type_name(id)).collect();
    assert_eq!(roots, ["Numbers", "Index", "Point", "All", "Oops", "Base", "Shop"]);
}

#[test]
fn fields_without_a_positive_id_count_down() {
    let schema = compile("union U { required i8 a; 5: i8 b; 0: i8 c; -3: i8 d }");
    let fields = &body(&schema, "U").fields;
    let ids: Vec<_> = fields.iter().map(|it| (it.name.as_str(), it.id, it.implicit_id)).collect();
    assert_eq!(ids, [("d", -3, true), ("c", -2, true), ("a", -1, true), ("b", 5, false)]);
    assert!(fields.iter().all(|it| it.requiredness == Requiredness::Optional));
    assert!(matches!(schema.warnings(), [only] if only.message.contains("in place of 0")));
}

#[test]
fn the_default_type_is_the_only_struct_that_no_other_uses() {
    for (text, expected) in [
        ("struct A { 1: optional A next }", Some("A")),
        ("struct A {} typedef list<A> L struct B { 1: map<i8, L> a } exception E {}", Some("B")),
        ("exception E {}", Some("E")),
        ("struct A {} struct B {}", None),
        ("enum E {}", None),
    ] {
        let schema = compile(text);
        assert_eq!(schema.default_type().map(|id| schema.type_name(id)), expected, "{text}");
    }
}

#[test]
fn includes_are_named_by_their_stem_and_may_form_a_circle() {
    let main = "include 'lib/b.thrift' struct A { 1: b.Id id = b.FIRST, 2: b.B b }";
    let b = "include 'a.thrift'\r\ntypedef string uuid typedef uuid Id const Id FIRST = 'x'\r\n\
             struct B { 1: optional a.A a }";
    let schema =
        compile_with(main, &[("lib/b.thrift", &format!("\u{feff}{b}")), ("a.thrift", main)]);
    let schema = schema.unwrap();
    let id = &body(&schema, "A").fields[0];
    assert_eq!((schema.type_name(id.type_id), &id.default), ("string", &Some(json!("x"))));
    assert_eq!(schema.location(named(&schema, "b.B")).to_string(), "lib/b.thrift:3");
}

#[test]
fn an_error_names_its_line_and_cause() {
    assert_eq!(
        error("struct A {\n  1 i32 a\n}"),
        "a.thrift:2: expected `:`, found `i32`\n    1 i32 a\n      ^"
    );
    for (text, cause) in [
        ("struct A { 1: Gone a }", "there is no type named Gone"),
        ("include 'b.thrift' struct A { 1: b.B a }", "cannot find \"b.thrift\""),
        ("service S {} struct A { 1: S s }", "there is no type named S"),
        ("struct A { 1: i8 a, 1: i8 b }", "b has the id 1, as a does"),
        ("struct A { 1: i8 a, 2: i8 a }", "a is declared twice"),
        ("struct A {} enum A {}", "A is declared twice"),
        ("struct A { 32768: i8 a }", "more than 16 bits"),
        ("enum E { A = 2147483647, B }", "B needs more than 32 bits"),
        ("typedef A B typedef B A", "refers to itself"),
        ("service A extends B {} service B extends A {}", "extends itself"),
        ("struct A { 1: i8 a", "this `{` is never closed"),
        ("/* struct A {}", "this comment is never closed"),
        ("const string S = 'a\n'", "not closed on its line"),
    ] {
        assert!(error(text).contains(cause), "{}", error(text));
    }
}

#[test]
fn a_default_that_cannot_be_evaluated_is_a_warning() {
    let doubling = (0..40).map(|n| format!("const T C{n} = [C{0}, C{0}]\n", n + 1));
    for (text, cause) in [
        ("struct A { 1: i8 a = 300 }".to_owned(), "expected a value of i8"),
        ("const i8 C = C struct A { 1: i8 a = C }".to_owned(), "schema-nesting"),
        (
            doubling.collect::<String>()
                + "typedef list<T> T const T C40 = [] struct A { 1: T a = C0 }",
            "expand too far",
        ),
    ] {
        let schema = threads::builder().spawn(move || compile(&text)).unwrap().join().unwrap();
        assert!(schema.warnings()[0].message.contains(cause), "{}", schema.warnings()[0]);
    }
}

#[test]
fn depth_is_limited_and_length_is_not() {
    let test = || {
        for opener in ["typedef ", "const T C = "] {
            let nested = if opener == "typedef " { "list<" } else { "[" }.repeat(100_000);
            assert!(error(&format!("{opener}{nested}")).contains("schema-nesting"));
        }
        let link = |n| format!("typedef T{0} T{n} struct S{n} {{ 1: S{0} s, 2: T0 t }}\n", n + 1);
        let chain = compile(
            &((0..5_000).map(link).collect::<String>() + "typedef i8 T5000 struct S5000 {}"),
        );
        assert_eq!(chain.type_name(body(&chain, "S0").fields[1].type_id), "i8");

        let file = |n| (format!("{n}.thrift"), format!("include '{}.thrift'", n + 1));
        let files: Vec<_> = (0..200).map(file).collect();
        let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
        let refusal = compile_with("include '0.thrift'", &files).unwrap_err();
        assert!(refusal.message.contains("import-depth"));
    };
    threads::builder().spawn(test).unwrap().join().unwrap();
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_text_compiles_or_is_refused_at_one_of_its_lines(
        start in 0..EVERYTHING.len(),
        length in 0..20_usize,
        insert in "[-+.0e'\"\\\\/*<>{}é]{0,3}",
    ) {
        let mut text = EVERYTHING.to_owned();
        text.replace_range(start..(start + length).min(text.len()), &insert);
        if let Err(refusal) = compile_with(&text, &[]) {
            prop_assert!((1..=text.split('\n').count()).contains(&(refusal.location.line as usize)));
        }
    }
}
