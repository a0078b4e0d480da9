//! Writing a container.

use std::io;

use super::codec::Codec;
use super::layout::{CODEC_KEY, Embedded, MAGIC, SCHEMA_KEY, SyncMarker};
use crate::format::{Diagnostic, Source, Style};
use crate::wire::{Cursor, Fault, Skim, varint};

/// As in Avro's Java library.
const BLOCK_SIZE: usize = 64_000;

pub struct ContainerWriter {
    embedded: Embedded,
    codec: Codec,
    sync: SyncMarker,
    block: Vec<u8>,
    records: i64,
}

impl ContainerWriter {
    /// Appends the header to `out`. The schema must stand alone.
    pub fn start(schema: &str, codec: Codec, out: &mut Vec<u8>) -> Result<Self, Diagnostic> {
        let embedded = Embedded::compile(&Source::new("the container's schema", schema))?;
        let sync = fastrand::u128(..).to_le_bytes();
        out.extend_from_slice(MAGIC);
        varint::write_zigzag(2, out);
        for text in [SCHEMA_KEY, &embedded.text, CODEC_KEY, codec.name()] {
            write_sized(text.as_bytes(), out);
        }
        out.push(0);
        out.extend_from_slice(&sync);
        Ok(Self { embedded, codec, sync, block: Vec::new(), records: 0 })
    }

    /// Refuses a record that the schema does not measure out, as it would spoil its whole block.
    pub fn add(&mut self, record: &[u8]) -> Result<(), Fault> {
        let mut cursor = Cursor::new(record);
        self.embedded.read(Style::Plain, &mut cursor, &mut Skim)?;
        cursor.finish()?;
        self.block.extend_from_slice(record);
        self.records += 1;
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.block.len() >= BLOCK_SIZE || self.records >= BLOCK_SIZE as i64
    }

    pub fn end_block(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        if self.records > 0 {
            self.codec.compress(&mut self.block)?;
            varint::write_zigzag(std::mem::take(&mut self.records), out);
            write_sized(&self.block, out);
            out.extend_from_slice(&self.sync);
            self.block.clear();
        }
        Ok(())
    }
}

fn write_sized(bytes: &[u8], out: &mut Vec<u8>) {
    varint::write_zigzag(bytes.len() as i64, out);
    out.extend_from_slice(bytes);
}
