//! What `annotate`, `decode` and `scan` say.

use std::io::Write as _;

use serde_json::{Value, json};

use super::*;

fn members(list: &Value, member: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[member].clone()).collect()
}

#[test]
fn json_among_a_registrys_records_is_bad_wherever_it_stands() {
    let (scratch, poison) = (scratch(), hex::encode(r#"{"id":8,"who":"Kim"}"#));
    for dump in [format!("{PREFIXED_KIM} {poison}"), format!("{poison} {poison} {PREFIXED_KIM}")] {
        on_hex(&scratch, "scan -r reg", &dump).exits(1).shows("no schema ID, unlike other records");
    }
    let dump = format!("- {PREFIXED_KIM} {poison}");
    on_hex(&scratch, "decode -r reg", &dump).exits(1).says("Read it with -f json");
    on_hex(&scratch, "decode -r reg -f json", &dump).exits(0).shows(r#""id":8"#);
    on_hex(&scratch, "scan -r reg", &poison).exits(0);
    on_hex(&scratch, "decode -r reg", &poison).exits(0);
}

#[test]
fn a_registry_leaves_no_room_for_a_guess() {
    let scratch = scratch();
    let run = on_hex(&scratch, "decode -r reg", &format!("08071203616263 {PREFIXED_KIM}"));
    let run = run.exits(1).says("record 1").says("Pass -f protobuf");
    assert_eq!(run.json(), json!({"id": 7, "who": "Kim"}));
    let scan = on_hex(&scratch, "scan -r reg", &format!("{KIM} {KIM}")).exits(1).shows("2 bad");
    assert!(!scan.text().contains("unlike"), "{}", scan.text());
}

#[test]
fn a_schema_beside_a_registry_is_used_or_refused() {
    let (scratch, second) = (scratch(), format!("{PREFIXED_KIM}06617070"));
    let wanted = json!({"id": 7, "who": "Kim", "why": "app"});
    on_hex(&scratch, "decode -r reg", &second).exits(1).says("pass -s pay-value@2");
    assert_eq!(on_hex(&scratch, "decode -r reg -s pay-value@2", &second).exits(0).json(), wanted);
    let run = on_hex(&scratch, "decode -r reg -s reg/pay2.avsc", &second).exits(0);
    assert_eq!(run.says("consumers will fail").json(), wanted);
    on_hex(&scratch, "scan -r reg -s reg/pay2.avsc", &second).exits(1).shows("in doubt");
    for command in ["decode", "scan", "annotate"] {
        let run = |file, dump| on_hex(&scratch, &format!("{command} -r reg -s reg/{file}"), dump);
        run("pay2.avsc", PREFIXED_KIM)
            .exits(2)
            .says("-s was not used")
            .says("version 1 of pay-value");
        assert_eq!(run("pay.avsc", PREFIXED_KIM).exits(0).stderr, "");
        assert_eq!(run("count.proto", "0000000005000807").exits(0).stderr, "");
        assert_eq!(run("city.avsc", "00000000010e064b696d 084f736c6f").exits(0).stderr, "");
    }
    on_hex(&scratch, "decode -r reg -s pay-value@1", &second[10..]).exits(1).says("pay-value@2");
}

#[test]
fn text_is_printed_as_text() {
    let dump = format!("{} {}", hex::encode("error"), hex::encode("inventory"));
    let run = on_hex(&scratch(), "decode", &dump).exits(0);
    assert_eq!((run.text(), &*run.stderr), ("\"error\"\n\"inventory\"\n", ""));
}

#[test]
fn a_tie_is_settled_the_same_way_however_the_input_arrives() {
    let scratch = scratch();
    scratch.write("fixed.avsc", r#"[{"type":"fixed","name":"F","size":5},"null"]"#);
    scratch.write("tie", "000000000102\n").write("clear", "0000000001000102030405\n");
    let run = scratch.run(&words("decode -s fixed.avsc --read hex tie clear")).exits(0);
    assert_eq!(run.says("--prefix none").json_lines(), [json!(null), json!("AQIDBAU=")]);
}

#[test]
fn a_container_in_a_record_gives_its_rows() {
    let scratch = scratch();
    for codec in ["null", "deflate"] {
        let encode = format!("encode -s reg/city.avsc --write container --codec {codec}");
        let file = scratch.pipe(&words(&encode), r#"{"city":"Oslo"} {"city":"Lima"}"#).exits(0);
        let value = hex::encode(file.stdout);
        let rows = on_hex(&scratch, "decode", &value).exits(0).json();
        assert_eq!(rows, json!([{"city": "Oslo"}, {"city": "Lima"}]));
        on_hex(&scratch, "annotate", &value).exits(0).shows("\"Lima\"");
        on_hex(&scratch, "scan", &value[..value.len() - 2]).exits(1).shows("1 bad");
    }
}

#[test]
fn a_wrapped_value_gets_a_hint_that_reads_it() {
    let (scratch, plain) = (scratch(), hex::decode(PREFIXED_KIM).unwrap());
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let spring = [&b"\xff\x01\x0bcontentType\0\0\0\x06\"avro\""[..], &plain].concat();
    for (value, layers) in [
        (STANDARD.encode(&plain).into_bytes(), "base64"),
        (PREFIXED_KIM.into(), "hex"),
        (gzip(&plain), "gzip"),
        ([&plain[..5], &gzip(&plain[5..])].concat(), "gzip"),
        (STANDARD.encode(gzip(&plain)).into_bytes(), "base64,gzip"),
        (spring.clone(), "spring"),
    ] {
        let dump = format!("{PREFIXED_KIM} {}", hex::encode(value));
        on_hex(&scratch, "decode -r reg", &dump).exits(1).says(&format!("Pass --unwrap {layers}."));
        let read = on_hex(&scratch, &format!("decode -r reg --unwrap {layers}"), &dump).exits(0);
        assert_eq!(read.json_lines(), vec![json!({"id": 7, "who": "Kim"}); 2]);
    }
    let read = on_hex(&scratch, "decode -r reg --meta --unwrap spring", &hex::encode(spring));
    assert_eq!(read.json()["headers"], json!([{"key": "contentType", "value": "avro"}]));
}

#[test]
fn no_hint_leads_to_a_type_that_only_swallows_the_bytes() {
    let scratch = scratch();
    let text = r#"syntax = "proto3"; message Batch { repeated Item items = 1; }
        message Item { bytes id = 1; string name = 2; }"#;
    scratch.write("b.proto", text);
    let run =
        on_hex(&scratch, "annotate -s b.proto -t Batch --report json", "0a0a0a020102120470ff6e67");
    assert_eq!(run.exits(1).json()["hints"], json!([]));
}

#[test]
fn whole_avro_is_not_called_cut() {
    let record = hex::encode("H0c7e5a52-3d14-4b6f-9a27-5e8d10c4f3b9\x08left\x18parcel-south");
    for command in ["decode", "decode -r reg"] {
        let run = on_hex(&scratch(), command, &record).exits(1).says("with -s");
        assert!(!run.stderr.contains("truncated"), "{}", run.stderr);
    }
}

#[test]
fn a_guess_of_few_fields_does_not_hide_that_many_were_read_before_a_cut() {
    let scratch = Scratch::new();
    let fields: String = (1..=10).map(|n| format!("{n}: i32 f{n}, ")).collect();
    scratch.write("s.thrift", format!("struct S {{ {fields} 11: string s }}"));
    // Compact, and cut in its string. To Protobuf it is a fixed32, and 21 bytes of field 2.
    let record = ["150215021512", &"1502".repeat(7), "1809616263646566"].concat();
    let run = on_hex(&scratch, "decode -s s.thrift", &record).exits(1);
    run.says("hint (truncated)");
}

#[test]
fn a_damaged_number_is_told_by_every_command() {
    let scratch = scratch();
    for (command, text) in [("annotate", "doubt:"), ("scan", "in doubt: 1 record")] {
        on_hex(&scratch, &format!("{command} -s reg/pay.avsc"), "efbfbd0100").exits(0).shows(text);
    }
    on_hex(&scratch, "decode -s reg/pay.avsc", "efbfbd0100").exits(0).says("ef bf bd");
}

#[test]
fn what_cannot_be_seen_is_escaped() {
    let run = on_hex(&scratch(), "annotate -s reg/count.proto", "120741e2808b42c2a0").exits(0);
    run.shows(r#""A\u{200b}B\u{a0}""#);
}

#[test]
fn scan_keeps_unlike_faults_apart() {
    let dump = format!("{PREFIXED_KIM} {PREFIXED_KIM}ffff {KIM} {PREFIXED_KIM}ff");
    let report = on_hex(&scratch(), "scan -r reg --report json", &dump).exits(1).json();
    assert_eq!(members(&report["bad"], "count"), json!([2, 1]));
}

#[test]
fn scan_tells_one_fault_in_many_map_keys_once() {
    let scratch = scratch();
    let stock = json!({"type": "object", "additionalProperties": {"type": "integer"}});
    scratch.write("s.json", json!({"type": "object", "properties": {"stock": stock}}).to_string());
    let line = |n| format!("{}\n", json!({"stock": {format!("sku{n}"): format!("x{n}")}}));
    let dump: String = (0..5000).map(line).collect();
    let report = scratch.pipe(&words("scan -s s.json --read json --report json"), dump).json();
    assert_eq!(members(&report["bad"], "path"), json!(["stock.*"]));
    assert_eq!(members(&report["bad"], "count"), json!([5000]));
    assert_eq!(report["bad"][0]["first"]["record"], 1);
}

#[test]
fn a_windowed_key_is_shown_as_key_and_window() {
    let start = "0000018bcfe56800";
    for (key, wanted) in
        [("0000000003084f736c6f", json!({"city": "Oslo"})), ("4b696d", json!("Kim"))]
    {
        let record =
            json!({"key": base64(&format!("{key}{start}")), "value": base64(PREFIXED_KIM)});
        let line = on_records(&scratch(), "decode -r reg --meta", &[record]).exits(0).json();
        assert_eq!(
            (&line["key"], &line["window"]),
            (&wanted, &json!({"start": 1_700_000_000_000_i64}))
        );
    }
}

#[test]
fn a_schema_that_only_meets_containers_is_refused() {
    let scratch = scratch();
    let encode = "encode -s reg/city.avsc --write container -o city.avro";
    scratch.pipe(&words(encode), r#"{"city":"Oslo"}"#).exits(0);
    scratch.write("kim.bin", hex::decode(KIM).unwrap());
    let decode = |inputs| scratch.run(&words(&format!("decode -s reg/pay.avsc {inputs}")));
    decode("city.avro city.avro").exits(2).says("--reader-schema");
    let mixed = decode("kim.bin city.avro").exits(0);
    assert_eq!((mixed.json_lines().len(), &*mixed.stderr), (2, ""));
}

#[test]
fn prefixed_values_back_to_back_are_never_read_as_bare() {
    let scratch = scratch();
    scratch
        .write("n.avsc", r#""int""#)
        .write("dump", hex::decode("000000000202".repeat(2)).unwrap());
    let decode =
        |flags| scratch.run(&words(&format!("decode -s n.avsc --read concat dump {flags}")));
    assert_eq!(decode("").exits(1).says("--prefix confluent").text(), "");
    assert_eq!(decode("--prefix confluent").exits(0).text(), "1\n1\n");
    assert_eq!(decode("--prefix none").exits(0).json_lines().len(), 12);

    // A string of 1 MiB, of which a pipe's first read has only the start.
    scratch.write("s.avsc", r#"["null","string"]"#);
    let large = [hex::decode("00000000010280808001").unwrap(), vec![b'x'; 1 << 20]].concat();
    let piped = scratch.pipe(&words("decode -s s.avsc --read concat"), large.repeat(2));
    assert_eq!(piped.exits(1).says("--prefix confluent").text(), "");

    // Bare, it is short. With a prefix, it would start a string that is over the limit.
    scratch.write("ints.avsc", r#"["int","string"]"#);
    let line = words("decode -s ints.avsc --read concat --limit record-size=1000");
    let bare = scratch.pipe(&line, hex::decode("00000002000280808001").unwrap());
    assert!(bare.exits(1).text().starts_with("0\n1\n1\n"));
}

/// In compact, the header of a struct in field 1 is also that of a list of one struct.
#[test]
fn a_struct_in_an_unknown_field_is_no_list_wherever_a_read_ends() {
    let scratch = Scratch::new();
    // Seven bytes, so that the reads of a large file end in every place of a record.
    let dump = hex::decode("1c260200460e00").unwrap().repeat(300_000);
    scratch.write("e.thrift", "struct E { 2: optional i64 amount; 5: optional i64 fee }");
    let run = scratch.write("dump", dump).run(&words("decode -s e.thrift --read concat dump"));
    assert!(run.exits(0).text() == "{\"#1\":{\"#2\":1},\"fee\":7}\n".repeat(300_000));
}

/// The first field is not UTF-8, and the second is cut short.
#[test]
fn of_two_faults_the_first_is_named_whatever_record_came_before() {
    let scratch = Scratch::new();
    scratch.write("m.proto", r#"syntax = "proto3"; message M { string a = 1; string b = 2; }"#);
    let run = on_hex(&scratch, "decode -s m.proto", "0a01ff120561 0a01ff120561 0a0161").exits(1);
    let run = run.says("(line 1): offset 2, a: expected UTF-8 text");
    assert_eq!(
        run.says("(line 2): offset 2, a: expected UTF-8 text").json(),
        json!({"a": "a", "b": ""})
    );
}

/// In compact, 28 is also the header of a list of one struct, and 44 that of a list of two.
#[test]
fn thrift_behind_lengths_is_not_read_as_lists_back_to_back() {
    let scratch = Scratch::new();
    scratch.write("e.thrift", "struct E { 1: string a } typedef list<E> Es");
    let behind = |first: u8, size: u8| {
        [vec![first, 0x18, size - 3], vec![b'x'; usize::from(size - 3)], vec![0]].concat()
    };
    let decode = |flags: &str, values: &[(u8, u8)]| {
        let dump: Vec<_> = values.iter().flat_map(|&(first, size)| behind(first, size)).collect();
        scratch.write("dump", dump).run(&words(&format!("decode --read concat dump {flags}")))
    };
    for flags in ["-s e.thrift -t E", "-f thrift-compact"] {
        for values in [&[(28, 28)][..], &[(28, 28); 9], &[(28, 28), (9, 9)], &[(44, 44); 2]] {
            assert_eq!(decode(flags, values).exits(1).says("--read delimited").text(), "");
        }
    }
    let list = |length| json!([{"a": "x".repeat(length)}]);
    let lists = decode("-s e.thrift -t E", &[(28, 28), (28, 9), (28, 28)]).exits(0);
    assert_eq!(lists.json_lines(), [list(25), list(6), list(25)]);
    assert_eq!(decode("-s e.thrift -t Es", &[(28, 28)]).exits(0).json(), list(25));
}

/// Three empty structs and the header of an i32 in field 1 are also the length 21.
#[test]
fn an_empty_struct_among_others_starts_no_frame() {
    let scratch = Scratch::new();
    scratch.write("s.thrift", "struct S { 1: i32 a, 2: string s, 4: i64 l, 5: byte y }");
    let decode = |protocol, hex: &str| {
        let line = format!("decode -s s.thrift --read concat --prefix none -f thrift-{protocol}");
        scratch.pipe(&words(&line), hex::decode(hex).unwrap())
    };
    let five = format!("000000 154600 2810{}00", "78".repeat(16)).replace(' ', "");
    let expected =
        [json!({}), json!({}), json!({}), json!({"a": 35}), json!({"s": "x".repeat(16)})];
    assert_eq!(decode("compact", &five).exits(0).json_lines(), expected);
    assert_eq!(decode("compact", &format!("154600{five}")).exits(0).json_lines()[1..], expected);
    assert_eq!(decode("compact", &five[6..]).exits(0).json_lines(), expected[3..]);
    // From the second value on, these are also a frame around an old message.
    let old = "0300050100000b00020000000778787878787878030005000000";
    assert_eq!(
        decode("binary", old).exits(0).json_lines(),
        [json!({"y": 1}), json!({}), json!({"s": "xxxxxxx", "y": 0}), json!({})]
    );
    // Structs in frames of 21 bytes, which bare would be an i32 and an unknown field.
    let framed = format!("000000152812{}00", "78".repeat(18));
    for count in [1, 2, 9] {
        let run = decode("compact", &framed.repeat(count));
        assert_eq!(run.exits(1).says("--read len32").text(), "");
    }
}

/// Compact's string `YZa` in field 300 is also binary's i32 in field -10236.
#[test]
fn thrift_that_reads_in_both_protocols_has_the_protocol_of_the_other_records() {
    let scratch = Scratch::new();
    scratch.write("old.thrift", "struct S { 4: i32 i }");
    let either = "08d80403595a6100";
    for (plain, expected) in
        [("450200", json!({"#300": "YZa"})), ("0800040000000100", json!({"#-10236": 0x0359_5a61}))]
    {
        let values = ["00", plain, either];
        let concat = hex::decode(values.concat()).unwrap();
        for (form, input) in [("concat", concat), ("hex", values.join("\n").into_bytes())] {
            let line = format!("decode -s old.thrift --prefix none --read {form}");
            let lines = scratch.pipe(&words(&line), input).exits(0).json_lines();
            assert_eq!(lines, [json!({}), json!({"i": 1}), expected.clone()], "{form}");
        }
    }
}

#[test]
fn lengths_are_noticed_before_values_of_which_the_schema_knows_nothing() {
    let scratch = Scratch::new();
    scratch.write("old.thrift", "struct S { 1: bool b, 4: i32 i }");
    for (hex, advice) in [("000000050300023d00", "--read len32"), ("052300990100", "delimited")] {
        let run =
            scratch.pipe(&words("decode -s old.thrift --read concat"), hex::decode(hex).unwrap());
        assert_eq!(run.exits(1).says(advice).text(), "");
    }
}

/// A file is read 256 KiB at a time. Each first value is a byte longer, and so moves that place.
#[test]
fn thrift_back_to_back_is_whole_wherever_a_read_ends() {
    let scratch = Scratch::new();
    scratch.write("s.thrift", "struct S { 1: string s } service Shop { void get(1: S a) }");
    let call = r#"{"type":"call","seqid":0,"method":"get","arguments":{"a":{}}}"#;
    let first_call = |flag, length: usize| {
        let text = "78".repeat(length);
        match flag {
            "compact" => format!("82210003676574 1c18{length:02x}{text}0000"),
            _ => format!("800100010000000367657400000000 0c00010b0001{length:08x}{text}0000"),
        }
    };
    let check = |flags: &str, first: &dyn Fn(usize) -> String, value: &str, expected: &str| {
        let value = hex::decode(value.replace(' ', "")).unwrap();
        let count = (256 << 10) / value.len() + 2;
        for length in 0..value.len().min(10) {
            let first = hex::decode(first(length).replace(' ', "")).unwrap();
            scratch.write("dump", [first, value.repeat(count)].concat());
            let run = scratch.run(&words(&format!("decode --read concat {flags} dump"))).exits(0);
            let expected: serde_json::Value = expected.parse().unwrap();
            assert!(run.json_lines()[1..] == vec![expected; count], "{flags}, {length}");
        }
    };
    let (compact, binary) = (|n| first_call("compact", n), |n| first_call("binary", n));
    check("-s s.thrift", &compact, "82210003676574 1c0000", call);
    check("-s s.thrift --prefix none", &compact, "0000000a 82210003676574 1c0000", call);
    check("-s s.thrift", &binary, "800100010000000367657400000000 0c00010000", call);
    // Its first four bytes are a list of two numbers.
    let first = |length| format!("18{length:02x}{}00", "78".repeat(length));
    check("-f thrift-compact", &first, "25d8043c0000", r##"{"#2":300,"#5":{}}"##);
}

#[test]
fn the_start_of_a_message_is_no_struct() {
    let line = words("decode -f thrift-compact --read concat --prefix none");
    for torn in ["00", "000000", "822100"] {
        let dump = hex::decode(format!("822100036765741c0000{torn}")).unwrap();
        let run = Scratch::new().pipe(&line, dump).exits(1).says("a message's header");
        assert_eq!(run.json_lines().len(), 1);
    }
}

/// A block of Snappy is its size, and here one literal behind its length less one, times four.
#[test]
fn snappy_without_a_magic_is_opened_behind_a_prefix_or_reported() {
    let scratch = scratch();
    let decode = |records| on_hex(&scratch, "decode -r reg --unwrap snappy", records);
    assert_eq!(decode("000000000102040400").exits(0).json(), json!({"id": 2, "who": ""}));
    assert_eq!(decode("00000000050002040807").exits(0).json(), json!({"n": 7, "note": ""}));
    // Cut short, this reads as a Count.
    let cut = on_hex(&scratch, "decode -s reg/count.proto --unwrap snappy", "081c08fac3ed04");
    assert_eq!(cut.exits(1).says("is not whole snappy").text(), "");
}

#[test]
fn thrift_back_to_back_keeps_the_protocol_that_it_began_with() {
    let scratch = Scratch::new();
    // In compact, the second is an unknown field 20. In binary it would swallow the third.
    let dump = hex::decode(["150200", "06288a0100", "00", "150400"].concat()).unwrap();
    scratch.write("e.thrift", "struct E { 1: optional i32 a }").write("dump", dump);
    let values = scratch.run(&words("decode -s e.thrift --read concat dump")).exits(0).json_lines();
    assert_eq!(values, [json!({"a": 1}), json!({"#20": 69}), json!({}), json!({"a": 2})]);
}
