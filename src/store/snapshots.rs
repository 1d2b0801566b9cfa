//! A dataset's first parts, merged into one file, which loads far sooner than they do. It is only a cache.

use super::codec;
use super::contents::Stored;
use super::file::StoredFile;
use super::lists::Decoder;
use super::records::PartRecord;
use basketry_base::budget::{Account, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::Dataset;
use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::Arc;

type Parts = [Arc<Stored<PartRecord>>];

/// The folder of snapshots, with at most one for each dataset.
#[derive(Clone)]
pub struct Snapshots(pub(super) PathBuf);

impl Snapshots {
    fn path(&self, id: &str) -> PathBuf {
        self.0.join(format!("{id}.snapshot"))
    }

    /// Removes those that are unfinished, or of none of the datasets `ids`.
    pub(super) fn tidy<'a>(&self, ids: impl Iterator<Item = &'a str>) {
        let wanted: HashSet<_> = ids.map(|id| self.path(id)).collect();
        for path in fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if !wanted.contains(&path) && path.extension().is_some_and(|it| it == "snapshot" || it == "draft")
            {
                let _ = fs::remove_file(path);
            }
        }
    }

    pub fn remove(&self, id: &str) {
        let _ = fs::remove_file(self.path(id));
    }

    /// The first of `parts` as one, and how many those are. A snapshot that is of other parts, or damaged, is removed.
    pub fn read(
        &self,
        id: &str,
        parts: &Parts,
        account: &Account,
        work: &Work,
    ) -> Result<Option<(Dataset, usize)>> {
        let decode = |format, input: &mut Decoder| {
            let numbers = input.wide()?;
            if !parts.iter().take(numbers.len()).map(|part| part.number as i64).eq(numbers.iter().copied()) {
                return Ok(None);
            }
            Ok(Some((codec::decode_dataset(format, input)?, numbers.len())))
        };
        match StoredFile::existing(self.path(id)).read(String::new, account, work, decode) {
            Err(error) if error.code() != Code::Internal => Err(error),
            Ok(Some(snapshot)) => Ok(Some(snapshot)),
            _ => {
                self.remove(id);
                Ok(None)
            }
        }
    }

    /// Stores `whole`, the merged `parts`, on a thread of its own. Nothing depends on its success.
    pub fn renew(&self, id: &str, parts: &Parts, whole: Arc<Dataset>) {
        let (snapshots, id, parts) = (self.clone(), id.to_owned(), parts.to_vec());
        std::thread::spawn(move || {
            if let Err(error) = snapshots.write(&id, &parts, &whole) {
                tracing::warn!(dataset = id, %error, "no snapshot was written, so the next load is slower");
            }
            // What was deleted meanwhile must not live on here.
            if !parts.iter().all(|part| part.file.is_kept()) {
                snapshots.remove(&id);
            }
        });
    }

    fn write(&self, id: &str, parts: &Parts, whole: &Dataset) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let draft = self.0.join(format!("{}.draft", fastrand::u64(..)));
        let file = StoredFile::create(draft, &Work::unlimited(1), |out| {
            out.wide(parts, |part| part.number as i64)?;
            codec::encode_dataset(whole, out)
        });
        let file = file.map_err(io::Error::other)?;
        file.rename(self.path(id)).map(|()| file.keep(true))
    }
}
