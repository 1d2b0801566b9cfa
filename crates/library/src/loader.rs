//! The ways in for data.

use crate::baskets::Baskets;
use crate::limits::Limits;
use arrow_array::RecordBatchReader;
use basketry_base::budget::{Budget, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::{Dataset, Duplicates};
use basketry_engine::params::Params;
use basketry_formats::read::{self, Data, KeptStream, Options, READING_PARAMS, Reading, Report};
use std::borrow::Borrow;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

/// Makes [`Baskets`] from a file or bytes in any format and layout, from Arrow, or from lists of names.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    options: Options,
    duplicates: Duplicates,
    limits: Limits,
}

impl Loader {
    /// Overrides what would be guessed about the data.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// They hold for reading, and for every question after it.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// What to do with a transaction id that several parts have. By default that is an error.
    #[must_use]
    pub fn duplicates(self, duplicates: Duplicates) -> Self {
        Self { duplicates, ..self }
    }

    pub fn path(self, path: impl AsRef<Path>) -> Result<Baskets> {
        self.paths([path])
    }

    /// Reads several files as the parts of one dataset. The first fixes how all are read.
    pub fn paths(self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Baskets> {
        self.parts(paths.into_iter().map(|path| {
            let name = format!("{:?}", path.as_ref());
            let unreadable = |error| Code::UnreadableData.because(format!("Cannot read {name}: {error}"));
            let file = File::open(path).map_err(unreadable)?;
            Ok((name, file))
        }))
    }

    /// The same for files that are open.
    pub fn files<'a>(self, files: impl IntoIterator<Item = &'a File>) -> Result<Baskets> {
        self.parts(files.into_iter().zip(1..).map(|(file, number)| Ok((format!("Part {number}"), file))))
    }

    fn parts<F: Borrow<File>>(self, parts: impl Iterator<Item = Result<(String, F)>>) -> Result<Baskets> {
        let duplicates = self.duplicates;
        self.read(|options, work| read::read_parts(parts, options, duplicates, work))
    }

    /// The readers work on files, so the bytes are copied to a temporary one.
    pub fn bytes(self, bytes: &[u8]) -> Result<Baskets> {
        let copy = || -> io::Result<File> {
            let mut file = tempfile::tempfile()?;
            file.write_all(bytes).and_then(|()| file.rewind()).map(|()| file)
        };
        self.file(
            &copy()
                .map_err(|error| Code::Internal.because(format!("Cannot write a temporary file: {error}")))?,
        )
    }

    pub fn file(self, file: &File) -> Result<Baskets> {
        self.files([file])
    }

    /// Reads a table in any layout, as its Arrow file would be read.
    pub fn arrow(self, stream: impl RecordBatchReader) -> Result<Baskets> {
        self.read(|options, work| {
            read::read(Data::Arrow(&KeptStream::new(stream, work)?), options, u64::MAX, work)
        })
    }

    /// A transaction for each list of names.
    pub fn rows(self, rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>) -> Result<Baskets> {
        self.load(|_, work| Ok((Dataset::from_rows(rows, work)?, None)))
    }

    fn read(self, read: impl FnOnce(&Options, &Work) -> Result<Reading>) -> Result<Baskets> {
        self.load(|options, work| read(options, work).map(|reading| (reading.dataset, Some(reading.report))))
    }

    fn load(
        self,
        read: impl FnOnce(&Options, &Work) -> Result<(Dataset, Option<Report>)>,
    ) -> Result<Baskets> {
        let budget = Budget::new(self.limits.memory.unwrap_or(isize::MAX as usize));
        let work = self.limits.work(&budget, 0);
        let (dataset, report) = read(&self.options, &work)?;
        Baskets::new(dataset, report, self.limits, budget, &work)
    }
}

impl Baskets {
    /// Reads a file, guessing all about it and with no limits. [`Self::loader`] has the other ways.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::loader().path(path)
    }

    pub fn loader() -> Loader {
        Loader::default()
    }

    /// Reads a file in any format and layout. The reading `parameters`, as the HTTP interface takes them, override
    /// what is guessed.
    pub fn read(file: &File, parameters: &[(&str, &str)]) -> Result<Self> {
        let params: Params = parameters.iter().copied().collect();
        params.check(&[READING_PARAMS])?;
        Self::loader().options(Options::new(&params)?).file(file)
    }
}
