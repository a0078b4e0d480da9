use super::Expression;

fn outputs(text: &str, row: &str) -> Result<Vec<String>, String> {
    let (expression, mut found) = (Expression::new("--by", text).unwrap(), Vec::new());
    let keep = |json: &[u8]| found.push(String::from_utf8(json.to_vec()).unwrap());
    let outcome = expression.outputs(row.as_bytes(), keep);
    outcome.map(|()| found).map_err(|why| why.to_string().split("fails: ").skip(1).collect())
}

/// Behind a definition nothing is known of an expression, so it gets the whole row.
#[test]
fn an_expression_gives_the_same_on_the_parts_that_it_reaches_as_on_the_whole_row() {
    let rows = [
        r#"{"key":"k","value":{"a":{"b":1,"c":[{"b":2},3]},"s":"x\"a\":}","k":"s","n":null}}"#,
        r#"{"key":null,"value":{"z":{"a":{"b":7}},"a":{"b":1},"a":{"c":{"b":[]}},"s":"\\"}}"#,
        r#"{"key":{"a":1},"value":{"a":"text","s":4,"k":"a"}}"#,
        r#"{"key":1,"value":[{"a":1}]}"#,
        r#"{"key":1,"value":null}"#,
    ];
    let pieces = [
        ".",
        ".a",
        ".a.b",
        ".a?.b?",
        ".a.c[]",
        ".a.c[0].b",
        ".[.k]",
        ".a[.k]?",
        ".s",
        ".n.x",
        "1",
        "{a}",
        "{x: .a.b}",
        "[.s, .a.b]",
        "\"\\(.a.b)\"",
        "length",
        "keys",
        "select(.a.b == 1)",
        "if .s then .a end",
        "if .a.b then .s else .k end",
        "try .a.b catch .",
        ".n // .a",
        "(.a as $a | .s, $a)",
        "(.a as {b: $b} | $b)",
        "any(.a.c[]?; . == 3)",
        "(.a.b = 2)",
        "..",
        "(.a.b + .s)",
        "-.s",
        "has(\"n\")",
        "(reduce .a[] as $x (.s; . + 1))",
        "(.s and .a.b)",
    ];
    let pairs = pieces.iter().flat_map(|first| pieces.map(|second| (first, second)));
    let mut random = fastrand::Rng::with_seed(14);
    let piped = random.choose_multiple(pairs, 120).into_iter().map(|(a, b)| format!("{a} | {b}"));
    let texts = pieces.map(str::to_owned).into_iter().chain(piped);
    let paths = [".value.a.b", ".value.a.c.b", ".value.s", ".value.z", ".key", ".key.a"];
    for text in texts.map(|text| format!(".value | {text}")).chain(paths.map(str::to_owned)) {
        let [pruned, whole] = [&text, &format!("def f: .; {text}")]
            .map(|text| Expression::new("--by", text).unwrap());
        for row in rows {
            let [found, expected] = [&pruned, &whole].map(|expression| {
                let mut all = Vec::new();
                let outcome = expression.outputs(row.as_bytes(), |json| all.push(json.to_vec()));
                outcome.ok().map(|()| all)
            });
            assert_eq!(found, expected, "{text} on {row}");
        }
    }
}

#[test]
fn numbers_compare_with_all_their_digits() {
    let row = r#"{"value":{"id":9007199254740993,"big":18446744073709551615,"x":0.1,
        "sum":"12345678901234567890.01","small":"99.50","zip":"007"}}"#
        .replace(['\n', ' '], "");
    for (text, expected) in [
        (".id == 9007199254740993", true),
        (".id == 9007199254740992", false),
        (".id == 9007199254740992.0", false),
        (".id > 9007199254740992.5", true),
        (".big > 18446744073709551614", true),
        (".x == 0.10", true),
        (".x == 1e-1", true),
        (".x < 0.10000000000000000001", true),
        (".sum == 12345678901234567890.01", true),
        (".sum == 12345678901234567890.02", false),
        ("(.sum | tonumber) < 12345678901234567890.02", true),
        (".small > 100", false),
        (".small < .sum", true),
        (".small == 99.5", true),
        (".small == \"99.5\"", false),
        (".zip == 7", false),
        ("[.id] | map(select(. == 9007199254740992.0)) | length > 0", false),
        (".id | IN(1, 9007199254740993)", true),
    ] {
        let found = outputs(&format!(".value | {text}"), &row);
        assert_eq!(found, Ok(vec![expected.to_string()]), "{text}");
    }
}

#[test]
fn an_error_names_what_is_mistyped() {
    for (text, expected) in [
        (".value.a ==", "expected term at its end"),
        (".value.a == \"x", "expected closing quote at its end"),
        (".value.a && 1", "at character 10, found && 1"),
        (".value.a == paid", "there is no function paid; a string is \"paid\""),
        (".value.a | startwith(\"x\")", "no function startwith that takes 1 argument"),
        (".value.a == $x", "there is no variable $x"),
        (".customer.id == 1", "has no .customer; a field of the value is .value.customer"),
        (".value.a = 1", "to compare, write =="),
    ] {
        let error = Expression::new("--where", text).err().unwrap().to_string();
        assert!(error.starts_with(&format!("--where '{text}': ")), "{error}");
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(outputs("halt", "{}"), Err("it halts".to_owned()));
}
