//! Files of records to JSON Lines, by the quickest way that each library offers.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::{env, fs};

use prost_reflect::prost::decode_length_delimiter;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde::de::{DeserializeSeed, Deserializer, Error as _};
use serde_avro_fast::object_container_file_encoding::Reader;

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let args: Vec<_> = env::args().skip(1).collect();
    let mut out = BufWriter::with_capacity(128 << 10, io::stdout().lock());
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["avro", container] => avro(&fs::read(container)?, &mut out)?,
        ["protobuf", descriptors, name, delimited] => {
            protobuf(&fs::read(descriptors)?, name, &fs::read(delimited)?, &mut out)?;
        }
        _ => return Err("usage: peers avro FILE | peers protobuf SET TYPE FILE".into()),
    }
    Ok(out.flush()?)
}

fn avro(container: &[u8], out: &mut impl Write) -> Outcome {
    let mut reader = Reader::from_slice(container)?;
    while reader.deserialize_seed_next(Transcode(&mut *out))?.is_some() {
        out.write_all(b"\n")?;
    }
    Ok(())
}

struct Transcode<W>(W);

impl<'de, W: Write> DeserializeSeed<'de> for Transcode<W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, record: D) -> Result<(), D::Error> {
        let json = &mut serde_json::Serializer::new(self.0);
        serde_transcode::transcode(record, json).map_err(D::Error::custom)
    }
}

fn protobuf(descriptors: &[u8], name: &str, mut rest: &[u8], out: &mut impl Write) -> Outcome {
    let pool = DescriptorPool::decode(descriptors)?;
    let root = pool.get_message_by_name(name).ok_or("no such message")?;
    while !rest.is_empty() {
        let length = decode_length_delimiter(&mut rest)?;
        let payload = rest.split_off(..length).ok_or("the last record is cut")?;
        serde_json::to_writer(&mut *out, &DynamicMessage::decode(root.clone(), payload)?)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
