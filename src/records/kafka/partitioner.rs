//! Where producers put a key.

/// The default of a client, and of those that are built on it.
#[derive(Clone, Copy)]
pub enum Partitioner {
    Java,
    Librdkafka,
}

impl Partitioner {
    /// Where nothing tells them apart, the first is taken.
    pub const ALL: [Self; 2] = [Self::Java, Self::Librdkafka];

    pub fn place(self, key: &[u8], partitions: i32) -> i32 {
        match self {
            Self::Java => partition_of_key(key, partitions),
            Self::Librdkafka => {
                let mut crc = flate2::Crc::new();
                crc.update(key);
                (crc.sum() % partitions.max(1) as u32) as i32
            }
        }
    }
}

/// Java's partition for `key`, in a topic that has so many.
#[inline]
pub fn partition_of_key(key: &[u8], partitions: i32) -> i32 {
    (murmur2(key) & i32::MAX as u32) as i32 % partitions.max(1)
}

/// MurmurHash2, with Kafka's seed.
fn murmur2(key: &[u8]) -> u32 {
    const M: u32 = 0x5bd1_e995;
    let (words, tail) = key.as_chunks::<4>();
    let mut hash = 0x9747_b28c ^ key.len() as u32;
    for &word in words {
        let word = u32::from_le_bytes(word).wrapping_mul(M);
        hash = hash.wrapping_mul(M) ^ (word ^ (word >> 24)).wrapping_mul(M);
    }
    if !tail.is_empty() {
        let rest = tail.iter().rfold(0, |rest, &byte| (rest << 8) | u32::from(byte));
        hash = (hash ^ rest).wrapping_mul(M);
    }
    hash = (hash ^ (hash >> 13)).wrapping_mul(M);
    hash ^ (hash >> 15)
}
