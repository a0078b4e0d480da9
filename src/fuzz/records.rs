//! Record forms, and all that a record then meets: prefixes, detection, diagnosis and the views.

use std::sync::LazyLock;

use strum::VariantArray as _;

use super::{choices, compile, fixture};
use crate::decode::{
    Change, Connector, Counter, Decoder, Grouping, Heading, Listing, Placeholder, View,
};
use crate::detect::Detector;
use crate::format::{Format, Schema, Style};
use crate::prefix::{IdMap, Kind, Part, Placement, SchemaId};
use crate::records::{
    Batch, BrokenInput, Clues, Codec, Entries, FileOptions, Form, Input, MessageId, Origin, Output,
    OutputOptions, Record, WantedMessages, Wrapper,
};
use crate::render::annotation::{JsonView, TextOptions, TextView, View as _};
use crate::render::{census, changes};
use crate::rewrite::{
    Conversion, Copier, GuardedOutput, KeepList, OnError, Redactor, Rewrite, Triage,
};

/// With none as a fourth choice.
static SCHEMAS: LazyLock<[Schema; 3]> = LazyLock::new(|| {
    ["person.avsc", "protobuf/legacy.proto", "person.thrift"].map(|name| compile(&fixture(name)))
});

/// The input as a pipe would give it, `step` bytes a read.
fn open(form: Form, reader: &Detector, bytes: &[u8], step: usize) -> Option<Input> {
    let origins = vec![Origin::Pieces(bytes.chunks(step).map(Vec::from).collect())];
    let clues = Clues { measure: reader.measure(), is_sound: None };
    let options = FileOptions { origins, form: Some(form), clues, uncommitted: false };
    Input::files(options).ok()
}

fn batches(input: Option<Input>) -> Vec<Batch> {
    input.map_or(Vec::new(), |mut input| {
        std::iter::from_fn(|| input.next_batch().unwrap()).take(64).collect()
    })
}

pub fn check(choice: usize, bytes: &[u8]) {
    let (form, schema) = (
        Form::VARIANTS[choice % Form::VARIANTS.len()],
        SCHEMAS.get(choice / Form::VARIANTS.len() % 4),
    );
    let bytes =
        &if form == Form::Segment && choice < 192 { with_checksums(bytes) } else { bytes.to_vec() };
    if form == Form::Pulsar {
        deliver(bytes);
    }
    let mut values = choices(Part::Value, schema);
    if form == Form::Concat && schema.is_none() {
        values.format =
            Some(if choice < 128 { Format::ThriftCompact } else { Format::ThriftBinary });
    }
    let decoder = Decoder {
        values: Detector::new(values),
        keys: Detector::new(choices(Part::Key, None)),
        style: Style::Plain,
        consumer: None,
        is_unwrapped: false,
    };
    let connector = Connector { placeholder: Placeholder::new("?"), replica_identity: None };
    let print = |change: &Change<'_>, out: &mut Vec<u8>| {
        changes::text(change, false, &mut Vec::new()).unwrap();
        out.extend(format!("{}\n", changes::json(change)).bytes());
    };
    let view = match choice {
        ..128 => View::Meta { keeps_bad: true },
        _ => View::Changes(connector, Box::new(print)),
    };
    let read = |step| open(form, &decoder.values, bytes, step);
    let whole = batches(read(usize::MAX));
    let trickled = batches(read(bytes.len() / 50 + 1));
    // `concat` looks for a prefix only in what has come, so as not to hold live input back.
    let mut damage = whole.iter().chain(&trickled).flat_map(Batch::iter).filter_map(Result::err);
    let suspects_a_prefix = damage.any(|it| it.cause.contains("may have a schema-ID prefix"));
    if whole.len() < 64 && trickled.len() < 64 && !suspects_a_prefix {
        assert_eq!(contents(&whole), contents(&trickled), "records depend on the size of a read");
    }
    whole
        .iter()
        .filter(|batch| batch.iter().len() < 100)
        .take(2)
        .for_each(|batch| inspect(&decoder, &view, batch));
    if let Some(mut wrapped) = read(usize::MAX) {
        wrapped.unwrap_values(&[Wrapper::ALL[bytes.len() % Wrapper::ALL.len()]]);
        let records = |batches: &[Batch]| batches.iter().map(|it| it.iter().len()).sum::<usize>();
        assert_eq!(records(&batches(Some(wrapped))), records(&whole), "unwrapping loses records");
    }
    if let (Form::Container | Form::Concat, Some(mut drafting)) = (form, read(usize::MAX)) {
        drafting.want_drafts();
        let lines = |batch: &Batch| decoder.decode(&View::Values, batch).lines;
        for (drafted, plain) in batches(Some(drafting)).iter().zip(&whole).take(2) {
            assert_eq!(lines(drafted), lines(plain), "a draft differs from its record's reading");
        }
    }
    if let (Some(heading), Some(mut input)) = (Heading::of_framing(form), read(usize::MAX)) {
        let (mut view, mut end) =
            (TextView::new(std::io::sink(), TextOptions { bits: false, unfolded: true }), 0);
        view.open(&heading, None).unwrap();
        while let Ok(frame) = decoder.values.next_frame(&mut input) {
            let Some(frame) = frame else { return assert_eq!(end, bytes.len()) };
            assert!(frame.trace.tiles() && frame.offset == end as u64, "the frames do not tile");
            view.part(frame.offset, &frame.trace).unwrap();
            end += frame.trace.bytes.len();
        }
    }
}

/// As a broker would: a frame twice, so that a chunk meets another of its message.
fn deliver(frame: &[u8]) {
    let wanted = WantedMessages { since: None, until: None, message: None };
    let mut entries = Entries::new("t".into(), wanted);
    for id in ["1:1", "1:2"] {
        entries.open(MessageId::parse(id).unwrap(), frame, &mut Vec::new());
    }
    entries.finish();
}

/// Each record with its place, and the place of each damage.
fn contents(batches: &[Batch]) -> Vec<String> {
    let describe = |record| match record {
        Ok(Record { place, meta, key, value }) => format!("{place} {meta:?} {key:?} {value:?}"),
        Err(damage) => BrokenInput::place(damage).to_string(),
    };
    batches.iter().flat_map(Batch::iter).map(describe).collect()
}

fn inspect(decoder: &Decoder, view: &View, batch: &Batch) {
    let decoded = decoder.decode(view, batch);
    for line in str::from_utf8(&decoded.lines).unwrap().lines() {
        assert!(serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok(), "not JSON: {line}");
    }
    let grouping = Some(Grouping::Version("/a/0".parse().unwrap()));
    let counter = Counter { decoder: decoder.clone(), grouping, listing: Listing::All };
    if let Ok(found) = counter.count(batch) {
        census::text(&mut std::io::sink(), &census::Findings::of(&found)).unwrap();
    }
    reframe(&decoder.values, batch);
    let reader = decoder.values.prepare(batch);
    let keep = &KeepList::new(Vec::new(), false);
    let redactor = Redactor { keys: &decoder.keys, values: &decoder.values, keep };
    for record in batch.iter().flatten().take(4) {
        if let Ok(redacted) = redactor.redact(&record) {
            let (old, new) = (record.key, redacted.over(&record).key);
            assert_eq!(new.is_some(), old.is_some(), "redacting adds or removes a key");
        }
        let Ok(annotation) = decoder.annotate(&reader, &record) else { continue };
        assert!(annotation.trace.tiles(), "the spans do not tile");
        let (mut text, bits) = (Vec::new(), annotation.trace.bytes.len() % 2 == 0);
        TextView::new(&mut text, TextOptions { bits, unfolded: false })
            .whole(&annotation, None)
            .unwrap();
        let text = anstream::adapter::strip_str(str::from_utf8(&text).unwrap()).to_string();
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "unescaped: {text:?}");
        JsonView::new(std::io::sink()).whole(&annotation, None).unwrap();
    }
}

fn reframe(reader: &Detector, batch: &Batch) {
    let rewrite = |to, placement| {
        let mut map = IdMap::default();
        map.insert(SchemaId::Number(1), SchemaId::Number(2), None).unwrap();
        Conversion::Rewrite(Rewrite::new(Some(map), Some(to), placement))
    };
    let jobs = [
        Conversion::Strip,
        rewrite(Kind::Cloudera, None),
        rewrite(Kind::Apicurio, Some(Placement::Header)),
    ];
    for job in jobs {
        let (path, form) = (Some("/dev/null".into()), Form::Records);
        let output =
            Output::create(OutputOptions { path, form, schema: None, codec: Codec::Null }).unwrap();
        let (detectors, out) = (std::slice::from_ref(reader), GuardedOutput::new(output));
        let triage = Triage::new(Some(&job), OnError::Drop, None);
        drop(Copier { out, triage }.copy(batch, job.apply_to_all(detectors, batch)));
    }
}

/// A segment whose batches pass their checksums, which no mutation would by chance.
fn with_checksums(segment: &[u8]) -> Vec<u8> {
    let mut segment = segment.to_vec();
    let mut rest = &mut segment[..];
    while let Some(&[.., a, b, c, d]) = rest.first_chunk::<12>()
        && let size @ 21.. = 12 + u32::from_be_bytes([a, b, c, d]) as usize
        && let Some((batch, after)) = std::mem::take(&mut rest).split_at_mut_checked(size)
    {
        let checksum = crc32c::crc32c(&batch[21..]);
        batch[17..21].copy_from_slice(&checksum.to_be_bytes());
        rest = after;
    }
    segment
}

pub fn seeds() -> Vec<(usize, Vec<u8>)> {
    let file = |name| fixture(name).bytes.to_vec();
    let (avro, log) = (b"\x06Ada\x02\x1c\0", file("records/00000000000000000000.log"));
    let stored = file("records/people.pulsar");
    let sent = [
        &(stored.len() as u32 + 6).to_be_bytes(),
        &b"\0\0\0\x08\x08\x06\x32\x04\x08\0\x10\0"[..],
        &stored[6..],
    ];
    let header = b"Obj\x01\x02\x16avro.schema\x1c[\"null\",\"int\"]\0";
    let mut seeds = vec![
        (Form::Hex, file("people.hex")),
        (Form::Base64, b"AAAAAAEGQWRhAAA=\r\n-\n\"\"".to_vec()),
        (Form::Hexdump, b"00000000: 0641 6461  .Ada\n*\n00000008: 0000       ..\n".to_vec()),
        (Form::Hexdump, b"00000000  08 96 01  |...|\n00000003\n".to_vec()),
        (Form::Len32, [b"\xff\xff\xff\xff\0\0\0\x07", &avro[..]].concat()),
        (Form::Delimited, [b"\0\x07", &avro[..]].concat()),
        (Form::Grpc, b"\0\0\0\0\x02\x20\x01\x01\0\0\0\x04\x02\x04\x20\x01".to_vec()),
        (Form::Concat, avro.repeat(2)),
        // Its first byte alone is an empty list in Thrift's compact protocol.
        (Form::Concat, b"\x0c\0\x05\0\0".to_vec()),
        (Form::Concat, b"\x82\x21\0\x03get\x1c\0\0".repeat(2)),
        (Form::Concat, b"\x80\x01\0\x01\0\0\0\x01f\0\0\0\0\0".repeat(2)),
        (Form::Concat, b"\x25\xd8\x04\x3c\0\0".repeat(2)),
        (Form::Json, [file("person.json"), file("connect/order.json")].concat()),
        (Form::Container, file("records/people.avro")),
        (Form::Container, [&header[..], &[7; 16], b"\x04\x06\0\x02\x02", &[7; 16]].concat()),
        (Form::Records, file("records/people-v1.jsonl")),
        (
            Form::Records,
            br#"{"headers":[{"key":"__value_schema_id","value":"AAAAAAEA"}],"value":"IAE="}"#
                .to_vec(),
        ),
        (Form::Kcat, file("records/people.kcat")),
        (Form::Lambda, file("records/people-lambda.json")),
        (Form::Segment, log.repeat(2)),
        (Form::Pulsar, stored.repeat(2)),
        (Form::Pulsar, sent.concat()),
        // This makes reads of 7 bytes, one of which ends with the frame.
        (Form::Pulsar, [&stored[..], &[b'x'; 200]].concat()),
    ];
    let (guid, azure) = ([0x44; 16], b"0123456789abcdef0123456789abcdef");
    let prefixes: [&[&[u8]]; 8] = [
        &[],
        &[b"\0\0\0\0\x01"],
        &[b"\0\0\0\0\0\0\0\0\x01"],
        &[b"\x01", &guid],
        &[b"\x03\0", &guid],
        &[b"\xc3\x01", &guid[..8]],
        &[b"\0\0\0\0", azure],
        &[b"\x2cavro/binary+", azure],
    ];
    let bodies: [&[u8]; 4] = [
        avro,
        b"\x02\x02\x20\x01",
        b"\x18\x01a\0",
        br#"{"op":"u","before":{"a":1},"after":{"a":2}}"#,
    ];
    for prefix in prefixes.map(<[_]>::concat) {
        seeds.extend(bodies.map(|body| (Form::Raw, [&prefix, body].concat())));
    }
    seeds.push((
        Form::Raw,
        [b"\x03\x05", &guid[..], b"\x78\x9c\x63\xc9\xc8\x04\0\x01\x48\0\xd6"].concat(),
    ));
    let with_each_schema = |(form, bytes): (Form, Vec<u8>)| {
        let index = Form::VARIANTS.iter().position(|&listed| listed == form).unwrap();
        [0, 1, 2, 3].map(|schema| (index + schema * Form::VARIANTS.len(), bytes.clone()))
    };
    seeds.into_iter().flat_map(with_each_schema).collect()
}
