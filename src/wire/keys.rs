//! Noticing, mostly without allocation, that a map may hold a key twice.

/// What makes two members of one struct or map the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

impl Identity<'_> {
    #[inline]
    pub fn of_field(id: i16) -> Self {
        Self::Number(id as u64)
    }

    /// A weak hash will do: a collision costs only a second reading.
    #[inline(always)]
    fn fingerprint(self) -> u64 {
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let bytes = match self {
            Self::Number(number) => return number,
            Self::Bytes(bytes) => bytes,
        };
        let length = mix(0, bytes.len() as u64);
        let Some(last) = bytes.last_chunk() else {
            return bytes.iter().map(|&byte| u64::from(byte)).fold(length, mix);
        };
        let mix_quad = |hash, &quad| mix(hash, u32::from_le_bytes(quad).into());
        let mut hash = mix_quad(length, last);
        for quad in bytes[..bytes.len() - 1].as_chunks().0 {
            hash = mix_quad(hash, quad);
        }
        hash
    }
}

/// Watches the keys of one map.
#[derive(Default)]
pub struct KeyWatch {
    /// Each of these is compared with the others as it comes.
    first: [u64; 16],
    count: usize,
    has_repeat: bool,
    /// The rest, which are sorted in the end.
    spilled: Vec<u64>,
}

impl KeyWatch {
    #[inline(always)]
    pub fn add(&mut self, key: Identity<'_>) {
        let fingerprint = key.fingerprint();
        if self.count < self.first.len() {
            self.has_repeat |= self.first[..self.count].contains(&fingerprint);
            self.first[self.count] = fingerprint;
            self.count += 1;
        } else {
            self.spilled.push(fingerprint);
        }
    }

    #[inline]
    pub fn may_repeat(&mut self) -> bool {
        if self.spilled.is_empty() {
            return self.has_repeat;
        }
        self.spilled.extend(self.first);
        self.spilled.sort_unstable();
        self.spilled.windows(2).any(|pair| pair[0] == pair[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_noticed_wherever_it_lies() {
        let keys: Vec<_> = (0..40).map(|n| format!("{n:0width$}", width = n / 2)).collect();
        let may_repeat = |keys: &[String], more: Option<&String>| {
            let mut watch = KeyWatch::default();
            keys.iter().chain(more).for_each(|key| watch.add(Identity::Bytes(key.as_bytes())));
            watch.may_repeat()
        };
        for keys in (0..keys.len()).map(|count| &keys[..count]) {
            assert!(!may_repeat(keys, None));
            assert!(keys.iter().all(|again| may_repeat(keys, Some(again))));
        }
    }
}
