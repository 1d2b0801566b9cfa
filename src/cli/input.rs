//! The files that a command reads.

use basketry_base::budget::Work;
use basketry_base::error::{Code, Result, printable};
use basketry_engine::dataset::{DUPLICATES, Duplicates};
use basketry_engine::page::Note;
use basketry_engine::params::{Param, Params};
use basketry_engine::view::Views;
use basketry_formats::read::{self, Data, Options, ProductColumns, READING_PARAMS, Reading};
use clap::Args;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Args)]
pub struct Input {
    /// The data; `-` is standard input. Several files are parts, and the first fixes how all are read
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A table with a row for each product, whose columns become levels
    #[arg(long, value_name = "FILE")]
    products: Option<PathBuf>,
}

/// The parameters that say how to read the files.
pub fn params() -> Vec<Param> {
    [READING_PARAMS, &[DUPLICATES], ProductColumns::PARAMS].concat()
}

impl Input {
    /// The files' names, as a workbook lists them with the rest of the request.
    pub fn sources(&self) -> Params {
        let files = self.files.iter().map(|path| ("file", path));
        let all = files.chain(self.products.iter().map(|path| ("products", path)));
        all.map(|(name, path)| (name, path.display().to_string())).collect()
    }

    /// Reads the files, and prints their notes.
    pub fn read(&self, params: &Params, work: &Work) -> Result<Arc<Views>> {
        let options = Options::new(params)?;
        if let (None, Some(param)) =
            (&self.products, ProductColumns::PARAMS.iter().find(|param| params.has(param)))
        {
            return Err(param.invalid("applies only with `--products`"));
        }
        if self.files.iter().chain(&self.products).filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Code::InvalidParameter.because("Only one file can be `-`, the standard input"));
        }
        let parts = self.files.iter().map(|path| Ok((format!("{path:?}"), open(path)?)));
        let Reading { dataset, report } = read::read_parts(parts, &options, Duplicates::new(params), work)?;
        print(report.notes);
        let Some(path) = &self.products else { return Views::new(dataset, None, work) };
        let columns = ProductColumns::new(params);
        let products = read::read_products(
            Data::File(&open(path)?),
            &Options::default(),
            &columns,
            &dataset,
            u64::MAX,
            work,
        )
        .map_err(|error| error.within(&format!("{path:?}")))?;
        print(products.notes.into_iter().chain(read::unlisted_products(&products.table, &dataset)));
        Views::new(dataset, Some(&products.table), work)
    }
}

fn print(notes: impl IntoIterator<Item = Note>) {
    notes.into_iter().for_each(|note| eprintln!("note: {}", printable(&note.message)));
}

fn open(path: &Path) -> Result<File> {
    seekable(path).map_err(|error| Code::UnreadableData.because(format!("Cannot read {path:?}: {error}")))
}

/// The readers need to seek, so a pipe is copied to a file first.
fn seekable(path: &Path) -> io::Result<File> {
    let mut source: Box<dyn io::Read> = match path {
        _ if path == "-" => Box::new(io::stdin().lock()),
        _ if path.is_file() => return File::open(path),
        _ => Box::new(File::open(path)?),
    };
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut source, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}
