//! Schemas that share a cache share their imports, and nothing else.

use crate::format::protobuf::Schema;
use crate::format::{Bundle, Cache, Cached, Diagnostic, Source};

fn compile(cache: &Cache, name: &str, text: &str, common: &str) -> Result<Schema, Diagnostic> {
    let imports = Bundle([("c.proto".to_owned(), Source::new("c.proto", common))].into());
    Schema::compile(&Source::new(name, text), &Cached(&imports, cache))
}

const COMMON: &str = "message C { optional int32 n = 1; extensions 10 to 20; }";

#[test]
fn an_import_is_held_once_whether_it_came_as_a_root_or_not() {
    let cache = Cache::default();
    let user = "import 'c.proto'; message M { optional C c = 1; }";
    let schemas = [("c.proto", COMMON), ("a", user), ("b", user)]
        .map(|(name, text)| compile(&cache, name, text, COMMON).unwrap());
    let [first, others @ ..] = schemas.each_ref().map(|it| &it[it.find("C").unwrap()]);
    assert!(others.iter().all(|&other| std::ptr::eq(first, other)));
}

#[test]
fn one_schemas_extensions_imports_and_errors_do_not_reach_another() {
    let cache = Cache::default();
    let fields = |text: &str, common| {
        let schema = compile(&cache, "a", &format!("import 'c.proto'; {text}"), common)?;
        Ok::<_, Diagnostic>(schema[schema.find("C").unwrap()].fields.len())
    };
    assert_eq!(fields("extend C { optional int32 x = 10; }", COMMON), Ok(2));
    assert!(fields("message M { optional Gone g = 1; }", COMMON).is_err());
    assert_eq!(fields("", COMMON), Ok(1));
    assert_eq!(fields("", "message C {}"), Ok(0));
}
