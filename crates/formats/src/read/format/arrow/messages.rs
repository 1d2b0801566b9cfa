//! The messages of an Arrow file or stream. What each claims is reserved before the library decodes it.

use super::damaged;
use crate::read::limits;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{read_dictionary, read_record_batch};
use arrow_schema::SchemaRef;
use basketry_base::budget::{Account, Buffer, Reservation, Work};
use basketry_base::error::Result;
use flatbuffers::VerifierOptions;
use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

pub const FILE_MAGIC: &[u8] = b"ARROW1";
/// What each message starts with, and so a stream.
pub const MESSAGE_MAGIC: [u8; 4] = [0xFF; 4];

/// Decoded, a schema is up to this many times its size in the file.
const GROWTH: usize = 32;

enum MessageOrder {
    /// Messages follow each other from this position on.
    Stream(u64),
    /// A file's footer lists where they are.
    Listed(Buffer<u64>),
}

pub struct Messages {
    file: File,
    len: u64,
    order: MessageOrder,
    pub schema: SchemaRef,
    _memory: Reservation,
}

impl Messages {
    pub fn open(file: File, account: &Account) -> Result<Self> {
        let len = file.metadata().map_err(damaged)?.len();
        let read = |position, count| read(&file, len, position, count, account);
        let (schema, order, memory);
        if *read(0, FILE_MAGIC.len())? == *FILE_MAGIC {
            let end = len.saturating_sub(10);
            let tail = read(end, 10)?;
            let size = tail
                .first_chunk()
                .filter(|_| tail.ends_with(FILE_MAGIC))
                .map(|&size| u32::from_le_bytes(size));
            let size = size.ok_or_else(|| damaged("its end is missing"))?;
            let bytes = read(end.saturating_sub(size.into()), size as usize)?;
            memory = account.reserve(GROWTH * bytes.len())?;
            let footer = arrow_ipc::root_as_footer_with_opts(&verifier(&bytes), &bytes).map_err(damaged)?;
            let blocks = [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten();
            order =
                MessageOrder::Listed(Buffer::collect(account, blocks.map(|block| block.offset() as u64))?);
            schema = convert(footer.schema())?;
        } else {
            let (bytes, end) = metadata(&file, len, 0, account)?;
            memory = account.reserve(GROWTH * bytes.len())?;
            order = MessageOrder::Stream(end);
            schema = convert(message(&bytes)?.header_as_schema())?;
        }
        Ok(Self { file, len, order, schema, _memory: memory })
    }

    /// Calls `visit` with each batch, cut to the fields in `projection`, until it returns false.
    pub fn each_batch(
        &self,
        projection: &[usize],
        max_bytes: u64,
        work: &Work,
        mut visit: impl FnMut(&RecordBatch) -> Result<bool>,
    ) -> Result<()> {
        let account = work.account();
        let (mut dictionaries, mut held) =
            (HashMap::<i64, ArrayRef>::new(), HashMap::<i64, Reservation>::new());
        let (mut next, mut unpacked) =
            (if let MessageOrder::Stream(start) = self.order { start } else { 0 }, 0_u64);
        for index in 0.. {
            work.check()?;
            let position = match &self.order {
                MessageOrder::Listed(positions) if let Some(&position) = positions.get(index) => position,
                MessageOrder::Stream(_) if next < self.len => next,
                _ => break,
            };
            let (bytes, start) = metadata(&self.file, self.len, position, account)?;
            if bytes.is_empty() {
                // More would be another stream, whose rows must not be lost in silence.
                return if start == self.len {
                    Ok(())
                } else {
                    Err(damaged("more follows the stream's end"))
                };
            }
            let message = message(&bytes)?;
            let dictionary = message.header_as_dictionary_batch();
            let batch = dictionary.map_or(message.header_as_record_batch(), |dictionary| dictionary.data());
            let batch = batch.ok_or_else(|| damaged("a message is not a batch of rows"))?;
            let body = read(&self.file, self.len, start, message.bodyLength() as usize, account)?;
            next = start + body.len() as u64;
            let (size, copies) = measure(batch, &body)?;
            unpacked = unpacked.saturating_add(size.max(bytes.len()) as u64);
            limits::check_unpacked(unpacked, max_bytes)?;
            let needed = copies.saturating_add(body.len() + GROWTH * bytes.len());
            let body = arrow_buffer::Buffer::from_vec(body.into_vec());
            if let Some(dictionary) = dictionary {
                // An addition to a dictionary is copied together with all that it had.
                let mut memory =
                    account.reserve(needed.saturating_mul(1 + usize::from(dictionary.isDelta())))?;
                let before = held.get(&dictionary.id()).filter(|_| dictionary.isDelta());
                memory.grow(before.map_or(0, Reservation::bytes))?;
                read_dictionary(&body, dictionary, &self.schema, &mut dictionaries, &message.version())
                    .map_err(damaged)?;
                memory.shrink_to(needed + before.map_or(0, Reservation::bytes));
                held.insert(dictionary.id(), memory);
                continue;
            }
            let _memory = account.reserve(needed)?;
            let rows = read_record_batch(
                &body,
                batch,
                self.schema.clone(),
                &dictionaries,
                Some(projection),
                &message.version(),
            );
            if !visit(&rows.map_err(damaged)?)? {
                break;
            }
        }
        Ok(())
    }
}

/// A batch's size once it is unpacked, and the bytes that the library allocates for it.
fn measure(batch: arrow_ipc::RecordBatch, body: &[u8]) -> Result<(usize, usize)> {
    let malformed = || damaged("a batch's lengths are false");
    let (mut stored, mut size, mut copies) = (0_usize, 0_usize, 0_usize);
    for buffer in batch.buffers().into_iter().flatten() {
        let rest = body.get(buffer.offset() as usize..);
        let bytes = rest.and_then(|rest| rest.get(..buffer.length() as usize)).ok_or_else(malformed)?;
        let claimed =
            bytes.first_chunk().filter(|_| batch.compression().is_some()).map(|&len| i64::from_le_bytes(len));
        // -1 stands for a buffer that was not worth packing.
        let unpacked = claimed.and_then(|len| usize::try_from(len).ok());
        // A buffer is copied if its values are not aligned, and they are up to 16 bytes wide.
        let is_in_place = claimed.is_none() && buffer.offset() % 16 == 0;
        // A very large buffer is unpacked into room that doubles.
        let copied = unpacked.map_or(if is_in_place { 0 } else { bytes.len() }, |len| {
            len.saturating_mul(1 + usize::from(len > 1 << 24))
        });
        stored += bytes.len();
        size = size.saturating_add(unpacked.unwrap_or(bytes.len()));
        copies = copies.saturating_add(copied);
    }
    for node in batch.nodes().into_iter().flatten() {
        // Checking an array may take a bit for each of its values, even if it has no buffer.
        copies = copies.saturating_add(usize::try_from(node.length()).map_err(|_| malformed())? / 8);
    }
    if stored > body.len() || batch.length() < 0 { Err(malformed()) } else { Ok((size, copies)) }
}

/// The metadata of the message at `position`, and where its body starts.
fn metadata(file: &File, len: u64, position: u64, account: &Account) -> Result<(Buffer<u8>, u64)> {
    let [0xFF, 0xFF, 0xFF, 0xFF, a, b, c, d] = read(file, len, position, 8, account)?[..] else {
        return Err(damaged("a message is not where it should be"));
    };
    let bytes = read(file, len, position + 8, u32::from_le_bytes([a, b, c, d]) as usize, account)?;
    let end = position + 8 + bytes.len() as u64;
    Ok((bytes, end))
}

fn message(bytes: &[u8]) -> Result<arrow_ipc::Message<'_>> {
    arrow_ipc::root_as_message_with_opts(&verifier(bytes), bytes).map_err(damaged)
}

/// Parts of the metadata can be referred to many times over, and would be copied each time.
fn verifier(bytes: &[u8]) -> VerifierOptions {
    VerifierOptions {
        max_apparent_size: 8 * bytes.len(),
        max_tables: bytes.len() / 8 + 8,
        ..VerifierOptions::default()
    }
}

fn convert(schema: Option<arrow_ipc::Schema>) -> Result<SchemaRef> {
    let schema = schema.ok_or_else(|| damaged("it has no schema"))?;
    if !schema.endianness().equals_to_target_endianness() {
        return Err(damaged("it was written on a machine with another byte order"));
    }
    Ok(try_fb_to_schema(schema).map_err(damaged)?.into())
}

fn read(mut file: &File, len: u64, position: u64, count: usize, account: &Account) -> Result<Buffer<u8>> {
    if count as u64 > len.saturating_sub(position) {
        return Err(damaged("it is cut short"));
    }
    let mut bytes = Buffer::filled(account, 0, count)?;
    file.seek(SeekFrom::Start(position)).and_then(|_| file.read_exact(&mut bytes)).map_err(damaged)?;
    Ok(bytes)
}
