//! The files of a zip archive as one source. Only the first stays open, and the others are unpacked in turn.

use super::archive::unlike;
use super::input::Members;
use super::{Format, Input, Scan, Sink, Source};
use crate::read::block::Block;
use crate::read::limits;
use crate::read::options::{Layout, Options};
use basketry_base::budget::Work;
use basketry_base::error::{Error, Result};
use basketry_engine::page::Note;
use parking_lot::Mutex;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

pub struct Joined<'a> {
    first: Box<dyn Source + 'a>,
    format: Format,
    members: Members,
    /// What each file is opened with.
    options: Options,
    max_bytes: u64,
    work: &'a Work,
}

impl<'a> Joined<'a> {
    pub fn open(format: Format, input: Input<'a>, members: Members, options: &mut Options) -> Result<Self> {
        let (given, max_bytes, work) = (options.clone(), input.max_bytes, input.work);
        let first = format.open(input, options)?;
        // Each workbook has its own names for its sheets.
        options.sheet.clone_from(&given.sheet);
        Ok(Self { first, format, members, options: given, max_bytes, work })
    }

    /// Scans a later file, from where its data starts. A file with another header is an error.
    fn scan_member(&mut self, member: usize, heading: Option<Heading>, scan: &Scan) -> Result<()> {
        let name = self.members.name(member).to_owned();
        let first = self.members.name(0).to_owned();
        let in_file = |error| in_file(&name, error);
        let input = self.members.open(member, &self.options, self.max_bytes, self.work).map_err(in_file)?;
        let format = Format::of(&input, &self.options).map_err(in_file)?;
        if format != self.format {
            return Err(unlike(&first, &name, "are in different formats"));
        }
        let mut source = format.open(input, &mut self.options.clone()).map_err(in_file)?;
        let differ = || Err(unlike(&first, &name, "have different columns"));
        if source.names() != self.first.names() {
            return differ();
        }
        let skip = match heading {
            None => 0,
            Some(heading) => match Heading::find(&mut *source, scan, Some(heading)).map_err(in_file)? {
                Some(same) => same.position + 1,
                // The sample does not know yet whether there is a header, and does without this file.
                None if scan.wanted.is_none() => return Ok(()),
                None => return differ(),
            },
        };
        source.scan(&Scan { skip, ..*scan }).map_err(in_file)
    }
}

impl Source for Joined<'_> {
    fn names(&self) -> Option<Vec<String>> {
        self.first.names()
    }

    fn layout(&self) -> Option<Layout> {
        self.first.layout()
    }

    fn notes(&self) -> Vec<Note> {
        let (count, name) = (self.members.len(), |member| self.members.name(member));
        let message = format!(
            "The archive's {count} files were read as one, from {:.200?} to {:.200?}.",
            name(0),
            name(count - 1)
        );
        self.first.notes().into_iter().chain([Note::new("files_joined", message)]).collect()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let is_named = self.first.names().is_some();
        let heading = if is_named { None } else { Heading::find(&mut *self.first, scan, None)? };
        let (before, tasks, unpacked) = Default::default();
        let sink = Renumbered { sink: scan.sink, before, tasks, unpacked, max_bytes: self.max_bytes };
        let scan = &Scan { sink: &sink, ..*scan };
        self.first.scan(scan).map_err(|error| in_file(self.members.name(0), error))?;
        for member in (1..self.members.len()).take_while(|_| !sink.is_full()) {
            sink.before.store(sink.tasks.load(Relaxed), Relaxed);
            self.scan_member(member, heading, scan)?;
        }
        Ok(())
    }
}

fn in_file(name: &str, error: Error) -> Error {
    let named = error.code().because(format!("In {name:.200?}: {}", error.detail()));
    error.advice().into_iter().fold(named, Error::hint)
}

/// The row after which each file's data starts: the first file's header.
#[derive(Clone, Copy)]
struct Heading {
    hash: u64,
    position: usize,
}

impl Heading {
    /// How many more lines than in the first file may come before the header.
    const SLACK: usize = 32;

    /// Finds the row that is `like` the first file's. In that file itself, it is the last row that `scan`
    /// skips, or the first that it reads if it is only a sample, which starts with the header.
    fn find(source: &mut dyn Source, scan: &Scan, like: Option<Self>) -> Result<Option<Self>> {
        let is_sample = scan.wanted.is_none();
        let (skip, end) = match like {
            Some(first) => (0, first.position + Self::SLACK),
            None if is_sample => (scan.skip, scan.skip + Self::SLACK),
            None => (0, scan.skip),
        };
        let sink = Mutex::new(Search {
            like,
            stops_at_first: is_sample || like.is_some(),
            end,
            found: None,
            is_done: false,
        });
        source.scan(&Scan {
            skip,
            wanted: None,
            is_positional: true,
            threads: 1,
            sink: &sink,
            work: scan.work,
        })?;
        Ok(sink.into_inner().found)
    }
}

struct Search {
    like: Option<Heading>,
    stops_at_first: bool,
    /// The position at which the search ends.
    end: usize,
    found: Option<Heading>,
    is_done: bool,
}

impl Sink for Mutex<Search> {
    fn add(&self, _worker: usize, block: &Block) -> Result<()> {
        let search = &mut *self.lock();
        for row in block.rows().filter(|row| !row.is_blank()) {
            let position = row.position();
            search.is_done |= position >= search.end;
            if search.is_done {
                break;
            }
            let mut hasher = DefaultHasher::new();
            for (column, cell) in row.filled().filter(|(_, cell)| !cell.is_blank()) {
                (column, cell.bytes().trim_ascii().to_ascii_lowercase()).hash(&mut hasher);
            }
            if search.like.is_none_or(|like| like.hash == hasher.finish()) {
                search.found = Some(Heading { hash: hasher.finish(), position });
                search.is_done = search.stops_at_first;
            }
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.lock().is_done
    }
}

/// Numbers each file's tasks on from those of the files before, and limits the size of all together.
struct Renumbered<'a> {
    sink: &'a dyn Sink,
    before: AtomicUsize,
    tasks: AtomicUsize,
    unpacked: AtomicU64,
    max_bytes: u64,
}

impl Sink for Renumbered<'_> {
    fn add(&self, worker: usize, block: &Block) -> Result<()> {
        let size = block.size();
        limits::check_unpacked(self.unpacked.fetch_add(size, Relaxed) + size, self.max_bytes)?;
        self.sink.add(worker, block)
    }

    fn close(&self, worker: usize, task: usize) -> Result<()> {
        self.tasks.fetch_add(1, Relaxed);
        self.sink.close(worker, self.before.load(Relaxed) + task)
    }

    fn is_full(&self) -> bool {
        self.sink.is_full()
    }
}
