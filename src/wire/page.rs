//! Appending to a buffer in pieces of a few bytes.

/// Keeps zeros behind the end of a buffer, so that a piece costs one check of room, and may be
/// written with spare bytes behind it. The buffer is cut back when this is dropped.
pub struct Page<'a> {
    home: &'a mut Vec<u8>,
    /// Taken out of its home, which saves a load for each piece.
    bytes: Vec<u8>,
    end: usize,
    /// How many zeros to add beyond those that are needed.
    stride: usize,
}

impl<'a> Page<'a> {
    #[inline]
    pub fn new(home: &'a mut Vec<u8>, stride: usize) -> Self {
        let bytes = std::mem::take(home);
        Self { home, end: bytes.len(), bytes, stride }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.end
    }

    /// Lends `write` so many bytes, and keeps as many as it says.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill(&mut self, size: usize, write: impl FnOnce(&mut [u8]) -> usize) {
        loop {
            let end = self.end;
            match self.bytes.get_mut(end..end.wrapping_add(size)) {
                Some(room) => return self.end = end + write(room),
                None => self.grow(size),
            }
        }
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.bytes.resize(self.end + size + self.stride, 0);
    }

    /// Appends the first `count` of `bytes`. Copying all of a fixed size needs no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn extend_by_part(&mut self, bytes: &[u8], count: usize) {
        self.fill(bytes.len(), |room| {
            room.copy_from_slice(bytes);
            count
        });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn extend(&mut self, bytes: &[u8]) {
        self.extend_by_part(bytes, bytes.len());
    }

    pub fn repeat(&mut self, byte: u8, count: usize) {
        self.fill(count, |room| {
            room.fill(byte);
            count
        });
    }

    /// Removes the last byte, if it is this one.
    #[inline(always)]
    pub fn take_back(&mut self, byte: u8) {
        if self.bytes.get(self.end.wrapping_sub(1)) == Some(&byte) {
            self.end -= 1;
        }
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.end = self.end.min(length);
    }

    #[inline]
    pub fn since(&mut self, start: usize) -> &mut [u8] {
        &mut self.bytes[start..self.end]
    }
}

impl Drop for Page<'_> {
    #[inline]
    fn drop(&mut self) {
        self.bytes.truncate(self.end);
        std::mem::swap(self.home, &mut self.bytes);
    }
}
