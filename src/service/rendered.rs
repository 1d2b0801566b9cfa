//! Answers as the bytes that are sent.

use basketry_base::budget::Reservation;
use basketry_base::error::Result;
use bytes::Bytes;
use serde::Serialize;
use std::io;
use std::sync::Arc;

/// The body of an answer. It counts against the budget until its last byte has left.
pub(super) struct Rendered {
    bytes: Vec<u8>,
    _memory: Reservation,
}

impl Rendered {
    pub fn new(mut bytes: Vec<u8>, mut memory: Reservation) -> Result<Self> {
        bytes.shrink_to_fit();
        memory.resize(bytes.len())?;
        Ok(Self { bytes, _memory: memory })
    }

    /// It is measured first, so that its memory is reserved before it is taken.
    pub fn json(value: &impl Serialize, mut memory: Reservation) -> Result<Self> {
        let mut length = Length(0);
        serde_json::to_writer(&mut length, value).expect("answers have only text keys");
        memory.resize(length.0)?;
        let mut bytes = Vec::with_capacity(length.0);
        serde_json::to_writer(&mut bytes, value).expect("it has just been written once");
        Self::new(bytes, memory)
    }

    /// Larger ones are pages of a bulk download, which nobody asks for twice.
    pub fn is_small(&self) -> bool {
        self.bytes.len() <= 256 << 10
    }

    pub fn share(self: Arc<Self>) -> Bytes {
        struct Shared(Arc<Rendered>);
        impl AsRef<[u8]> for Shared {
            fn as_ref(&self) -> &[u8] {
                &self.0.bytes
            }
        }
        Bytes::from_owner(Shared(self))
    }
}

impl AsRef<[u8]> for Rendered {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

struct Length(usize);

impl io::Write for Length {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
