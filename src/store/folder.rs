//! Where dataset files lie, and how a start brings them in line with the catalog.
//!
//! The catalog may be older than the files, so that it does not name one proves nothing. A file is
//! removed only when it is a draft, which no upload was acknowledged with, or when the catalog
//! records that it was discarded. Any other is set aside, and comes back if a catalog names it.

use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub enum Stage {
    /// Its upload has not been acknowledged.
    Draft,
    Stored,
    SetAside,
}

impl Stage {
    fn folder_and_extension(self) -> (&'static str, &'static str) {
        match self {
            Self::Draft => ("datasets", "draft"),
            Self::Stored => ("datasets", "dataset"),
            Self::SetAside => ("set-aside", "dataset"),
        }
    }
}

/// The data folder.
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn holding(&self, stage: Stage) -> PathBuf {
        self.0.join(stage.folder_and_extension().0)
    }

    pub fn create(&self, stage: Stage) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(self.holding(stage))
    }

    pub fn path(&self, stage: Stage, version: u64) -> PathBuf {
        self.holding(stage).join(format!("{version}.{}", stage.folder_and_extension().1))
    }

    /// The versions that have a file at `stage`. A file with any other name is not Basketry's.
    pub fn versions(&self, stage: Stage) -> io::Result<Vec<u64>> {
        let version = |path: &Path| {
            path.file_stem()?.to_str()?.parse().ok().filter(|&version| self.path(stage, version) == path)
        };
        let entries = fs::read_dir(self.holding(stage))?;
        entries.filter_map(|entry| entry.map(|entry| version(&entry.path())).transpose()).collect()
    }

    /// Makes the stored files those that are `named`, as far as they exist, and logs each step.
    pub fn reconcile(&self, named: &HashSet<u64>, discarded: &HashSet<u64>) -> io::Result<()> {
        let stored = HashSet::from_iter(self.versions(Stage::Stored)?);
        for &version in named.difference(&stored) {
            match [Stage::Draft, Stage::SetAside]
                .into_iter()
                .find(|&stage| self.path(stage, version).exists())
            {
                Some(stage) => {
                    self.shift(version, stage, Stage::Stored, "restored a file that the catalog names")
                }
                None => {
                    let path = self.path(Stage::Stored, version);
                    tracing::error!(?path, "a file that the catalog names is missing");
                }
            }
        }
        for version in self.versions(Stage::Draft)?.into_iter().filter(|version| !named.contains(version)) {
            self.remove(version, Stage::Draft, "removed the file of an unfinished upload");
        }
        for &version in stored.difference(named) {
            if discarded.contains(&version) {
                self.remove(version, Stage::Stored, "removed the file of a replaced or deleted dataset");
            } else {
                self.shift(
                    version,
                    Stage::Stored,
                    Stage::SetAside,
                    "set aside a file that the catalog does not name",
                );
            }
        }
        Ok(())
    }

    // A step that fails, as on a full disk, leaves its file for the next start and does not stop this one.

    fn shift(&self, version: u64, from: Stage, to: Stage, message: &str) {
        let (path, target) = (self.path(from, version), self.path(to, version));
        let rename = || {
            if target.exists() { Err(ErrorKind::AlreadyExists.into()) } else { fs::rename(&path, &target) }
        };
        match self.create(to).and_then(|()| rename()) {
            Ok(()) => tracing::warn!(?path, to = ?target, "{message}"),
            Err(error) => tracing::error!(?path, to = ?target, %error, "a file could not be moved"),
        }
    }

    fn remove(&self, version: u64, stage: Stage, message: &str) {
        let path = self.path(stage, version);
        match fs::remove_file(&path) {
            Ok(()) => tracing::warn!(?path, "{message}"),
            Err(error) => tracing::error!(?path, %error, "a spare file could not be removed"),
        }
    }
}
