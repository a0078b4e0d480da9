//! The methods of services, and what they carry.

use serde_json::{Value, json};

use super::{findings, harms, pair, proto3};

#[test]
fn a_protobuf_request_or_response_is_judged_as_a_payload() {
    let changed = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|it| {
            proto3(&format!(
                "package shop; message ByName {{ string id = 1; }} message ByText {{ string id = 1; }}
                 message ByNumber {{ int64 id = 1; }} service Orders {{ rpc Get{it}; }}"
            ))
        });
        let scratch = pair("proto", old, new);
        let report = scratch.diff("old.proto new.proto");
        (harms(&report).join(", "), scratch.reproduces(&report))
    };
    let get = "(ByName) returns (ByName)";
    for (other, finding, witnesses) in [
        ("(ByNumber) returns (ByName)", "type-mismatch Orders.Get.request.id", 1),
        ("(ByName) returns (ByNumber)", "type-mismatch Orders.Get.response.id", 1),
        ("(ByText) returns (ByText)", "", 0),
        ("(stream ByName) returns (ByName)", "call-changed Orders.Get", 0),
        ("(ByName) returns (stream ByName)", "call-changed Orders.Get", 0),
    ] {
        assert_eq!(changed(get, other), (finding.to_owned(), witnesses));
        assert_eq!(changed(other, get), (finding.to_owned(), witnesses));
    }
}

#[test]
fn the_arguments_and_results_of_thrift_methods() {
    let changed = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|it| {
            format!(
                "struct A {{ 1: i32 n }} struct B {{ 1: i64 n }} exception E {{}} service Bank {{ {it} }}"
            )
        });
        harms(&pair("thrift", old, new).diff("old.thrift new.thrift")).join(", ")
    };
    let pay = "void pay(1: i64 src, 2: i64 dst)";
    for (old, new, finding) in [
        (pay, "void pay(1: i64 dst, 2: i64 src)", "number-moved Bank.pay.src"),
        (pay, "void pay(1: i64 src, 2: i64 dst, 3: bool now)", ""),
        ("void f()", "void f(1: required i32 n)", "required-field-missing Bank.f.n"),
        ("void f(1: A a)", "void f(1: B a)", "type-mismatch Bank.f.a.n"),
        ("list<string> f()", "map<string, i32> f()", "type-mismatch Bank.f.success"),
        ("A f()", "B f()", "type-mismatch Bank.f.success.n"),
        ("void f()", "i32 f()", "call-changed Bank.f"),
        ("i32 f()", "void f()", "call-changed Bank.f"),
        ("void f()", "oneway void f()", "call-changed Bank.f"),
        ("void f()", "void f() throws (1: E e)", "service-changed Bank.f"),
        ("void f()", "", "service-changed Bank.f"),
    ] {
        assert_eq!(changed(old, new), finding, "{old} became {new}");
    }
}

#[test]
fn the_messages_of_an_avro_protocol() {
    let changed = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|it| {
            format!("@namespace(\"shop\") protocol P {{\n record A {{ int n; }} error E {{}}\n {it};\n}}")
        });
        let report = pair("avdl", old, new).diff("old.avdl new.avdl");
        let is_placed = |it: &Value| it["old"]["line"] == 3 || it["new"]["line"] == 3;
        assert!(findings(&report).iter().all(is_placed), "{report:#}");
        harms(&report).join(", ")
    };
    for (old, new, finding) in [
        ("A get(long id)", "A get(int id)", "type-mismatch get.id"),
        ("A get(int id)", "A get(long id, int n = 0)", ""),
        ("A get()", "A get(A a)", "required-field-missing get.a"),
        ("A get()", "array<A> get()", "type-mismatch get.response"),
        ("A get() throws E", "A get()", "union-branch-missing get.errors"),
        ("void put()", "void put() oneway", "call-changed put"),
        ("void put()", "void post()", "service-changed put"),
    ] {
        assert_eq!(changed(old, new), finding, "{old} became {new}");
    }
    let [old, new] = ["long", "int"].map(|ty| {
        json!({"protocol": "P", "types": [], "messages": {"get": {"request": [], "response": ty}}})
    });
    assert_eq!(harms(&pair("avpr", old, new).diff("old.* new.*")), ["type-mismatch get.response"]);
}
