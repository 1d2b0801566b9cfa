//! Arrow: batches in memory, or the IPC file, also called Feather, and the stream. Those are read a batch at a time.

mod cells;
mod leaves;
mod messages;

pub use messages::{FILE_MAGIC, MESSAGE_MAGIC};

use super::columnar::{self, Assembler, ColumnSource};
use super::nesting::Nesting;
use super::{Format, Input, Scan, Source};
use crate::read::options::{Layout, Options};
use arrow_array::RecordBatch;
use arrow_schema::Schema;
use basketry_base::budget::{Account, Reservation};
use basketry_base::error::{Error, Result};
use cells::{ArrayColumn, Descent};
use leaves::{Leaves, Place};
use messages::Messages;
use std::ops::Range;

/// About how many cells a worker takes at a time.
const TASK_CELLS: usize = 1 << 18;

enum BatchSupply<'a> {
    File(Messages),
    /// At least one, for its schema.
    Memory(&'a [RecordBatch]),
}

impl BatchSupply<'_> {
    fn schema(&self) -> &Schema {
        match self {
            Self::File(messages) => &messages.schema,
            Self::Memory(batches) => batches[0].schema_ref(),
        }
    }
}

/// How many records and tasks a scan has been through.
#[derive(Default)]
struct Passed {
    records: usize,
    tasks: usize,
}

pub struct Arrow<'a> {
    supply: BatchSupply<'a>,
    nesting: Nesting,
    /// One for each field.
    places: Vec<Place>,
    max_bytes: u64,
    _memory: Reservation,
}

impl<'a> Arrow<'a> {
    pub fn open(input: Input, options: &mut Options) -> Result<Self> {
        let (file, account) = (input.seekable()?, input.work.account());
        let messages = Format::Arrow.guard(|| Messages::open(file, account))?;
        Self::new(BatchSupply::File(messages), input.member, input.max_bytes, options, account)
    }

    pub fn in_memory(batches: &'a [RecordBatch], options: &mut Options, account: &Account) -> Result<Self> {
        Self::new(BatchSupply::Memory(batches), 0, u64::MAX, options, account)
    }

    fn new(
        supply: BatchSupply<'a>,
        member: usize,
        max_bytes: u64,
        options: &mut Options,
        account: &Account,
    ) -> Result<Self> {
        let found = Leaves::of(supply.schema(), options, account)?;
        let nesting = Nesting::new(found.fields, member, options);
        Ok(Self { supply, nesting, places: found.places, max_bytes, _memory: found.memory })
    }

    /// Reads `batches` on every thread. `find` says where they have each column of the schema.
    fn read(
        &self,
        batches: &[RecordBatch],
        find: impl Fn(usize) -> usize + Sync,
        assembler: &Assembler,
        passed: &mut Passed,
    ) -> Result<()> {
        let size = (TASK_CELLS / self.places.len().max(1)).clamp(columnar::MOST_ROWS, 1 << 15);
        let mut tasks = Vec::new();
        for batch in batches {
            let task = |first: usize| (batch, passed.records, first..batch.num_rows().min(first + size));
            tasks.extend((0..batch.num_rows()).step_by(size).map(task));
            passed.records += batch.num_rows();
        }
        let read = |(batch, before, rows): &(&RecordBatch, usize, Range<usize>), worker| {
            let open = |field: usize| {
                let Place { path, is_uuid } = &self.places[field];
                let is_in_line = self.nesting.is_in_line[field];
                let route = Descent { children: &path[1..], is_in_line, is_uuid: *is_uuid };
                let column = ArrayColumn::new(batch.column(find(path[0])), route, rows.start)?;
                Ok(Box::new(column) as Box<dyn ColumnSource>)
            };
            let mut columns = assembler.wanted().map(open).collect::<Result<Vec<_>>>()?;
            assembler.add(worker, &mut columns, before + rows.start, rows.len())
        };
        assembler.share(Format::Arrow, passed.tasks, &tasks, read)?;
        passed.tasks += tasks.len();
        Ok(())
    }
}

impl Source for Arrow<'_> {
    fn names(&self) -> Option<Vec<String>> {
        Some(self.nesting.names.clone())
    }

    fn position_column(&self) -> Option<usize> {
        self.nesting.position_column
    }

    fn layout(&self) -> Option<Layout> {
        self.nesting.layout()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let (assembler, mut passed) =
            (Assembler::new(&self.nesting, scan, self.max_bytes), Passed::default());
        let messages = match &self.supply {
            BatchSupply::Memory(batches) => return self.read(batches, |at| at, &assembler, &mut passed),
            BatchSupply::File(messages) => messages,
        };
        let mut projection: Vec<_> = assembler.wanted().map(|field| self.places[field].path[0]).collect();
        projection.dedup();
        let find = |column| projection.partition_point(|&wanted| wanted < column);
        Format::Arrow.guard(|| {
            messages.each_batch(&projection, self.max_bytes, scan.work, |batch| {
                self.read(std::slice::from_ref(batch), find, &assembler, &mut passed)?;
                Ok(!scan.sink.is_full())
            })
        })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Arrow.damaged(cause)
}
