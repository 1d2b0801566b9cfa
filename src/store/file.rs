//! One immutable file: a header, the [`codec`]'s bytes, and a CRC-32 of both.

use super::lists::{Decoder, Encoder};
use super::{codec, disk_error, failpoint, sync_folder};
use basketry_base::budget::{Account, Work};
use basketry_base::error::{Code, Result};
use crc32fast::Hasher;
use parking_lot::Mutex;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};

/// A file starts with this, and then the number of its format.
const MAGIC: [u8; 8] = *b"BASKETRY";
const BUFFER_BYTES: usize = 64 << 10;
/// How much is written before the disk is set to work on it.
const SYNC_BYTES: usize = 2 << 20;

pub struct StoredFile {
    path: Mutex<PathBuf>,
    kept: AtomicBool,
}

impl StoredFile {
    pub(super) fn existing(path: PathBuf) -> Self {
        Self { path: path.into(), kept: AtomicBool::new(true) }
    }

    pub(super) fn create(
        path: PathBuf,
        work: &Work,
        encode: impl FnOnce(&mut Encoder) -> Result<()>,
    ) -> Result<Self> {
        let file = failpoint::reach("create").and_then(|()| File::create_new(&path)).map_err(disk_error)?;
        let created = Self { path: path.clone().into(), kept: AtomicBool::new(false) };
        write(&file, folder_of(&path), work, encode)?;
        Ok(created)
    }

    /// The new name, in the same folder, is on disk when this returns.
    pub(super) fn rename(&self, name: PathBuf) -> io::Result<()> {
        failpoint::reach("rename")?;
        let mut path = self.path.lock();
        fs::rename(&*path, &name)?;
        *path = name;
        sync_folder(folder_of(&path))
    }

    /// Says whether the file stays when this is dropped. Until then it can be read either way, so a
    /// request that began on an old version can finish on it.
    pub fn keep(&self, kept: bool) {
        self.kept.store(kept, Relaxed);
    }

    pub(super) fn is_kept(&self) -> bool {
        self.kept.load(Relaxed)
    }

    /// Checks the file, and has `decode` read it into `account`, given its format. An error says `what` it holds.
    pub(super) fn read<T>(
        &self,
        what: impl FnOnce() -> String,
        account: &Account,
        work: &Work,
        decode: impl FnOnce(u32, &mut Decoder) -> Result<T>,
    ) -> Result<T> {
        let path = self.path.lock().clone();
        let load = || {
            let mut input = BufReader::with_capacity(BUFFER_BYTES, File::open(&path).map_err(disk_error)?);
            verify(&mut input, work)?;
            input.rewind().map_err(disk_error)?;
            let mut input = Decoder::new(&mut input, account, work);
            match (input.bytes()?, u32::from_le_bytes(input.bytes()?)) {
                (MAGIC, format @ 1..=codec::FORMAT) => decode(format, &mut input),
                _ => Err(codec::too_new()),
            }
        };
        load().map_err(|error| match error.code() {
            Code::Internal => Code::Internal
                .because(format!("The stored file of {} is unreadable. {error}", what()))
                .hint(format!(
                    "Upload it again with PUT, or restore {:?} from a backup.",
                    path.file_name().unwrap_or_default()
                )),
            _ => error,
        })
    }
}

impl Drop for StoredFile {
    fn drop(&mut self) {
        let path = self.path.lock();
        if !self.is_kept()
            && let Err(error) = failpoint::reach("remove").and_then(|()| fs::remove_file(&*path))
        {
            tracing::warn!(path = ?*path, %error, "a spare file stays until the next start");
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().expect("the file is in a folder")
}

/// A second thread syncs what is written so far, so that the last sync has little left to wait for.
fn write(
    file: &File,
    folder: &Path,
    work: &Work,
    encode: impl FnOnce(&mut Encoder) -> Result<()>,
) -> Result<()> {
    let (nudge, nudges) = sync_channel(1);
    std::thread::scope(|scope| {
        let syncer = scope.spawn(move || {
            failpoint::reach("sync-folder")?;
            sync_folder(folder)?;
            nudges.iter().try_for_each(|()| file.sync_data())
        });
        let sink = SummedFile { file, checksum: Hasher::new(), unsynced: 0, nudge };
        let mut output = BufWriter::with_capacity(BUFFER_BYTES, sink);
        let mut encoder = Encoder::new(&mut output, work);
        encoder.bytes(&[&MAGIC[..], &codec::FORMAT.to_le_bytes()].concat())?;
        encode(&mut encoder)?;
        output.into_inner().map_err(io::Error::from).and_then(SummedFile::finish).map_err(disk_error)?;
        syncer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(disk_error)
    })
}

struct SummedFile<'a> {
    file: &'a File,
    checksum: Hasher,
    unsynced: usize,
    nudge: SyncSender<()>,
}

impl SummedFile<'_> {
    fn finish(mut self) -> io::Result<()> {
        self.file.write_all(&self.checksum.finalize().to_le_bytes())?;
        failpoint::reach("sync")?;
        self.file.sync_data()
    }
}

impl Write for SummedFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        failpoint::reach("write")?;
        let written = self.file.write(bytes)?;
        self.checksum.update(&bytes[..written]);
        self.unsynced += written;
        if self.unsynced >= SYNC_BYTES && self.nudge.try_send(()).is_ok() {
            self.unsynced = 0;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Checks the whole file first, so that no length in a damaged one is ever believed.
fn verify(input: &mut BufReader<File>, work: &Work) -> Result<()> {
    /// The CRC-32 of any bytes followed by their own CRC-32.
    const RESIDUE: u32 = 0x2144_df1c;
    let mut checksum = Hasher::new();
    while let bytes @ [_, ..] = input.fill_buf().map_err(disk_error)? {
        work.check()?;
        checksum.update(bytes);
        let len = bytes.len();
        input.consume(len);
    }
    if checksum.finalize() != RESIDUE {
        return Err(Code::Internal.because("It is damaged: its checksum does not match"));
    }
    Ok(())
}
