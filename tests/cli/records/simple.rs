//! The forms that hold payloads and nothing else.

use std::io::Write as _;

use super::{COPY, RICARDO, RICARDO_JSON, convert, salvage, unhex};
use crate::support::{Scratch, fixture};

const TWO: &str = "0000000001ff0a\n00000000010d\n";

#[test]
fn each_form_is_laid_out_as_its_specification_says() {
    let forms = [
        ("base64", b"AAAAAAH/Cg==\nAAAAAAEN\n".to_vec()),
        ("len32", unhex("00000007 0000000001ff0a 00000006 00000000010d")),
        ("delimited", unhex("07 0000000001ff0a 06 00000000010d")),
        ("grpc", unhex("00 00000007 0000000001ff0a 00 00000006 00000000010d")),
    ];
    for (form, bytes) in forms {
        assert_eq!(convert("hex", form, TWO).exits(0).stdout, bytes, "{form}");
        assert_eq!(convert(form, "hex", bytes).exits(0).text(), TWO, "{form}");
    }
}

#[test]
fn a_tombstone_and_an_empty_payload_stay_apart() {
    let lines = "-\n\"\"\n";
    assert_eq!(convert("hex", "len32", lines).exits(0).stdout, unhex("ffffffff 00000000"));
    for form in ["base64", "len32", "records"] {
        let written = convert("hex", form, lines).exits(0).stdout;
        assert_eq!(convert(form, "hex", written).exits(0).text(), lines, "{form}");
    }
}

#[test]
fn a_form_refuses_what_it_would_lose() {
    for form in ["raw", "delimited", "grpc", "concat"] {
        convert("hex", form, "-\n").exits(2).says("no way to write a tombstone");
    }
    convert("hex", "concat", "\"\"\n").exits(2).says("would vanish");
    assert_eq!(convert("hex", "raw", TWO).exits(2).says("len32").stdout, b"");
    convert("hex", "kcat", TWO).exits(2).says("use --write records");
}

#[test]
fn hex_is_read_as_people_paste_it() {
    let spellings = [
        "00000000010AfF",
        "  00 00 00 00 01 0a ff\t",
        "00:00:00:00:01:0a:ff",
        "0x00, 0x00, 0x00, 0x00, 0x01, 0x0a, 0xff,",
        "[0x0, 0x0, 0x0, 0x0, 0x1, 0xa, 0xff]",
        "0X00000000010aff",
        r"\x00\x00\x00\x00\x01\x0a\xff",
        "\"00000000010aff\"",
    ];
    for end in ["\n", "\r\n", "\r", "\n\n \n"] {
        let run = convert("hex", "hex", format!("\u{feff}{}", spellings.join(end))).exits(0);
        assert_eq!(run.text(), "00000000010aff\n".repeat(spellings.len()));
    }
}

#[test]
fn a_literal_of_bytes_is_read_as_python_reads_it() {
    let read = |text: &str| convert("hex", "hex", text.replace('@', r"\x00\x00\x00\x00\x01"));
    for (text, body) in [
        (r"b'@\x042024'", "0432303234"),
        (r#"bytearray(b"@ ,:\n\r\t\\'")"#, "202c3a0a0d095c27"),
        (r"\x00 \x00 \x00 \x00 \x01 \x20", "20"),
        (r"\x00000000012024", "2024"),
    ] {
        assert_eq!(read(text).exits(0).text(), format!("0000000001{body}\n"), "{text}");
    }
    for text in [r"@\x042024", r"@ \x05", r"@:\x00", r"@\n", r"20@"] {
        read(text).exits(1).says("put it in b'…'");
    }
    read("b'000000000102'").exits(1).says("hexlify");
}

#[test]
fn wrapped_lines_are_one_payload_where_only_that_reads() {
    use base64::Engine as _;

    let text = "0".repeat(150);
    let payload = [&[0xac, 0x02], text.as_bytes()].concat();
    let base64 = base64::engine::general_purpose::STANDARD.encode(&payload);
    let scratch = Scratch::new();
    scratch.write("text.avsc", r#""string""#);
    let decode = |form, input| scratch.pipe(&["decode", "-s", "text.avsc", "--read", form], input);
    for (form, whole, width, end) in [
        ("base64", &base64, 76, "\n"),
        ("base64", &base64, 76, " \r"),
        ("base64", &base64, 64, "\r\n"),
        ("hex", &hex::encode(&payload), 60, "\n"),
    ] {
        let lines = whole.as_bytes().chunks(width).map(|line| [line, end.as_bytes()].concat());
        let twice = lines.collect::<Vec<_>>().concat().repeat(2);
        let run = decode(form, twice).exits(0).says(&format!("wrapped at {width}"));
        assert_eq!(run.json_lines(), [&*text; 2], "{form}");
    }
    let records = format!("3a{}\n0261\n", "61".repeat(29));
    let run = decode("hex", records.into_bytes()).exits(0);
    assert_eq!((run.json_lines().len(), &*run.stderr), (2, ""));
}

#[test]
fn a_bad_line_is_placed_and_costs_no_other() {
    let run = salvage("hex", "0000000001aa\r\n\r\n00000g\r\n000\r\n0000000001bb").exits(1);
    let run = run.says("record 2 (line 3): expected hex, found 'g' in column 6");
    let run = run.says("record 3 (line 4): an odd number of hex digits");
    assert_eq!(run.text(), "0000000001aa\n0000000001bb\n");
    salvage("base64", "AAAA*AEN\n").exits(1).says("found '*' as character 5");
    salvage("hex", b"\xff\xfe0\x000\x00").exits(1).says("UTF-16");
}

#[test]
fn base64_is_read_in_either_alphabet_and_without_padding() {
    let run = convert("base64", "hex", "AAAAAAH/+w==\nAAAAAAH_-w\n").exits(0);
    assert_eq!(run.text(), "0000000001fffb\n".repeat(2));
}

#[test]
fn a_hexdump_that_could_be_misread_is_refused() {
    let first = "00000000: 0000 0000 0161 6263 6465 6667 6869 6a6b  .....abcdefghijk\n";
    let cases = [
        (format!("{first}00000020: 6c                                       l\n"), "is missing"),
        (format!("{first}*\n"), "its length is unknown"),
        ("0000000 0000 0000 6101\n0000006\n".to_owned(), "little-endian"),
        (format!("0000000{}\n*\n0000060\n", " 00".repeat(16)), "od -v"),
    ];
    for (dump, cause) in cases {
        assert_eq!(salvage("hexdump", dump).exits(1).says(cause).text(), "");
    }
}

#[test]
fn a_cut_dump_keeps_its_whole_records_and_says_where_it_ends() {
    for form in ["len32", "delimited", "grpc"] {
        let whole = convert("hex", form, TWO).stdout;
        let second = convert("hex", form, "0000000001ff0a").stdout.len();
        for end in second + 1..whole.len() {
            let run = salvage(form, &whole[..end]).exits(1);
            let run = run.says(&format!("record 2 (byte {second}): the input ends"));
            assert_eq!(run.text(), "0000000001ff0a\n");
        }
    }
}

#[test]
fn a_length_past_the_limit_is_refused_without_waiting_for_its_bytes() {
    let two_to_the_40th = unhex("80 80 80 80 80 20 00");
    salvage("delimited", two_to_the_40th).exits(1).says("--limit record-size");
    let args = ["decode", "--read", "len32", "--limit", "record-size=8"];
    Scratch::new().pipe(&args, unhex("00000009 7b202020202020207d")).exits(1).says("record-size");
}

#[test]
fn grpc_frames_may_be_compressed_and_end_in_trailers() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&unhex("0000000001aa")).unwrap();
    let message = gzip.finish().unwrap();
    let frames = [&[1, 0, 0, 0, message.len() as u8], &*message, b"\x80\0\0\0\x0dgrpc-status:0"];
    assert_eq!(convert("grpc", "hex", frames.concat()).exits(0).text(), "0000000001aa\n");
}

#[test]
fn concat_is_cut_by_the_schema() {
    let (scratch, schema) = (Scratch::new(), fixture("person.avsc"));
    let args = ["decode", "--read", "concat", "-s", &schema];
    let run = scratch.pipe(&args, [RICARDO, RICARDO, &RICARDO[..5]].concat()).exits(1);
    assert_eq!(run.says("record 3 (byte 38)").text(), format!("{RICARDO_JSON}\n").repeat(2));
    scratch.pipe(&args[..3], RICARDO).exits(2).says("needs a schema");
}

#[test]
fn every_input_is_unwrapped() {
    let scratch = Scratch::new();
    scratch.write("one", "eyJhIjoxfQ==");
    let run = scratch.run(&["decode", "--unwrap", "base64", "one", "one"]).exits(0);
    assert_eq!(run.text(), "{\"a\":1}\n".repeat(2));
}

#[test]
fn records_are_numbered_across_inputs() {
    let scratch = Scratch::new();
    scratch.write("a", "7b7d\n").write("empty", "").write("b", "5b5d\nzz\n");
    let run = scratch.run(&["decode", "-f", "json", "--read", "hex", "a", "empty", "b"]).exits(1);
    assert_eq!(run.says("b, record 3 (line 2)").text(), "{}\n[]\n");
}

#[test]
fn json_values_may_span_lines_and_a_broken_one_costs_no_other() {
    let text = "{\n  \"a\": 1\n}\r\n12 [2]\n{\"cut\": tr\n\"last\"";
    let run = Scratch::new().pipe(&["decode", "-f", "json", "--read", "json"], text).exits(1);
    assert_eq!(run.says("record 4 (line 5)").text(), "{\"a\":1}\n12\n[2]\n\"last\"\n");
}

#[test]
fn a_mistyped_input_is_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    scratch.write("a", TWO);
    let run = scratch.run(&[&COPY[..], &["--read", "hex", "a", "typo"]].concat());
    assert_eq!(run.exits(2).says("cannot read typo").text(), "");
}
