//! `--bits`: a byte's bits, split where their meaning changes.

use crate::wire::Coding;

/// The bits of the byte at `index` of a token, or `None` if its bits mean nothing apart.
pub fn split(coding: Coding, index: usize, byte: u8) -> Option<String> {
    let is_only_byte = index == 0 && byte < 0x80;
    let cuts: &[usize] = match (coding, index) {
        (Coding::Bytes | Coding::Json, _) => return None,
        (Coding::Nibbles, _) => &[4],
        (Coding::ProtobufTag, 0) if is_only_byte => &[5],
        (Coding::ProtobufTag, 0) => &[5, 1],
        (Coding::Zigzag, 0) => &[7, 1],
        (Coding::Varint | Coding::Zigzag | Coding::ProtobufTag, _) => &[1],
    };
    let mut bits = format!("{byte:08b}");
    cuts.iter().for_each(|&cut| bits.insert(cut, ' '));
    Some(bits)
}
