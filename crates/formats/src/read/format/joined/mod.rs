//! The files of a zip archive as one source. Only the first stays open, and the others are unpacked in turn.

mod heading;

use super::archive::unlike;
use super::input::Members;
use super::{BlockSink, Format, Input, Scan, Source};
use crate::read::block::Block;
use crate::read::limits;
use crate::read::options::{Layout, Options};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::{Error, Result};
use basketry_engine::page::Note;
use heading::Heading;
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

    /// Scans a later file from where its data starts, with its columns in the first file's order.
    fn scan_member(&mut self, member: usize, headings: &[Heading], scan: &Scan) -> Result<()> {
        let name = self.members.name(member).to_owned();
        let first = self.members.name(0).to_owned();
        let in_file = |error| in_file(&name, error);
        let input = self.members.open(member, &self.options, self.max_bytes, self.work).map_err(in_file)?;
        let format = Format::of(&input, &self.options).map_err(in_file)?;
        if format != self.format {
            return Err(unlike(&first, &name, "are in different formats"));
        }
        let mut source = format.open(input, &mut self.options.clone()).map_err(in_file)?;
        let account = scan.work.account();
        let mut matched = None;
        for heading in headings {
            let own = match source.names() {
                Some(names) => Some(Heading::of_names(&names, account)?).filter(|own| own.is_like(heading)),
                None => heading.find_in(&mut *source, scan).map_err(in_file)?,
            };
            matched = matched.or(own.map(|own| (heading, own)));
        }
        let (skip, places) = match matched {
            Some((heading, own)) => (own.skip, heading.places_of(&own, account)?),
            None if headings.is_empty() && source.names().is_none() => (0, Buffer::new(account)),
            // A sample does not know yet whether there is a header, and does without this file.
            None if scan.wanted.is_none() && self.first.names().is_none() => return Ok(()),
            None => return Err(unlike(&first, &name, "have different columns")),
        };
        if places.is_empty() {
            return source.scan(&Scan { skip, ..*scan }).map_err(in_file);
        }
        let wanted = Buffer::collect(account, places.iter().map(|&place| scan.wants(place as usize)))?;
        let sink = &Reordered { sink: scan.sink, places: &places, account };
        let wanted = scan.wanted.map(|_| &*wanted);
        source.scan(&Scan { skip, wanted, sink, ..*scan }).map_err(in_file)
    }
}

impl Source for Joined<'_> {
    fn names(&self) -> Option<Vec<String>> {
        self.first.names()
    }

    fn position_column(&self) -> Option<usize> {
        self.first.position_column()
    }

    fn layout(&self) -> Option<Layout> {
        self.first.layout()
    }

    fn has_utilities(&self) -> bool {
        self.first.has_utilities()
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
        let headings = match self.first.names() {
            Some(names) => vec![Heading::of_names(&names, scan.work.account())?],
            None => Heading::candidates(&mut *self.first, scan)
                .map_err(|error| in_file(self.members.name(0), error))?,
        };
        let (before, tasks, unpacked) = Default::default();
        let sink = Renumbered { sink: scan.sink, before, tasks, unpacked, max_bytes: self.max_bytes };
        let scan = &Scan { sink: &sink, ..*scan };
        self.first.scan(scan).map_err(|error| in_file(self.members.name(0), error))?;
        for member in (1..self.members.len()).take_while(|_| !sink.is_full()) {
            sink.before.store(sink.tasks.load(Relaxed), Relaxed);
            self.scan_member(member, &headings, scan)?;
        }
        Ok(())
    }
}

fn in_file(name: &str, error: Error) -> Error {
    let named = error.code().because(format!("In {name:.200?}: {}", error.detail()));
    error.advice().into_iter().fold(named, Error::hint)
}

/// Moves each cell from its column to that column's place.
struct Reordered<'a> {
    sink: &'a dyn BlockSink,
    places: &'a [u32],
    account: &'a Account,
}

impl BlockSink for Reordered<'_> {
    fn add(&self, worker: usize, block: &Block) -> Result<()> {
        self.sink.add(worker, &block.reordered(self.places, self.account)?)
    }

    fn close(&self, worker: usize, task: usize) -> Result<()> {
        self.sink.close(worker, task)
    }

    fn is_full(&self) -> bool {
        self.sink.is_full()
    }
}

/// Numbers each file's tasks on from those of the files before, and limits the size of all together.
struct Renumbered<'a> {
    sink: &'a dyn BlockSink,
    before: AtomicUsize,
    tasks: AtomicUsize,
    unpacked: AtomicU64,
    max_bytes: u64,
}

impl BlockSink for Renumbered<'_> {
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
