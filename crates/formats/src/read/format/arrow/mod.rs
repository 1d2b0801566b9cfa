//! Arrow IPC: the file, also called Feather, and the stream. It is read a batch at a time.

mod cells;
mod messages;

pub use messages::{FILE_MAGIC, MESSAGE_MAGIC};

use super::columnar::{self, Assembler, ColumnSource};
use super::nesting::{Leaf, Nesting};
use super::{Format, Input, Scan, Source};
use crate::read::limits;
use crate::read::options::{Layout, Options};
use arrow_schema::DataType;
use basketry_base::budget::Reservation;
use basketry_base::error::{Error, Result};
use cells::{ArrayColumn, Descent};
use messages::Messages;

/// Where a field is in a batch.
struct Place {
    /// Its column, and then which child to take at each struct.
    path: Vec<usize>,
    is_uuid: bool,
}

pub struct Arrow {
    messages: Messages,
    nesting: Nesting,
    /// One for each field.
    places: Vec<Place>,
    max_bytes: u64,
    _memory: Reservation,
}

impl Arrow {
    pub fn open(input: Input, options: &mut Options) -> Result<Self> {
        let (file, account) = (input.seekable()?, input.work.account());
        let messages = Format::Arrow.guard(|| Messages::open(file, account))?;
        let mut found = Leaves { fields: Vec::new(), places: Vec::new(), memory: account.nothing() };
        for (column, field) in messages.schema.fields().iter().enumerate() {
            if !columnar::is_pandas_index(field.name(), options) {
                found.add(field, field.data_type(), field.name(), None, &[column])?;
            }
        }
        let nesting = Nesting::new(found.fields, input.member, options);
        Ok(Self {
            messages,
            nesting,
            places: found.places,
            max_bytes: input.max_bytes,
            _memory: found.memory,
        })
    }
}

impl Source for Arrow {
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
        let assembler = Assembler::new(&self.nesting, scan, self.max_bytes);
        let mut projection: Vec<_> = assembler.wanted().map(|field| self.places[field].path[0]).collect();
        projection.dedup();
        let (mut before, mut task) = (0, 0);
        Format::Arrow.guard(|| {
            self.messages.each_batch(&projection, self.max_bytes, scan.work, |batch| {
                let open = |field: usize| {
                    let Place { path, is_uuid } = &self.places[field];
                    let route = Descent {
                        children: &path[1..],
                        is_in_line: self.nesting.is_in_line[field],
                        is_uuid: *is_uuid,
                    };
                    let array = batch.column(projection.partition_point(|&column| column < path[0]));
                    Ok(Box::new(ArrayColumn::new(array, route)?) as Box<dyn ColumnSource>)
                };
                let mut columns = assembler.wanted().map(open).collect::<Result<Vec<_>>>()?;
                assembler.add(0, &mut columns, before, batch.num_rows())?;
                scan.sink.close(0, task)?;
                (before, task) = (before + batch.num_rows(), task + 1);
                Ok(!scan.sink.is_full())
            })
        })
    }
}

/// The fields of a schema, as they are found.
struct Leaves {
    fields: Vec<Leaf>,
    places: Vec<Place>,
    memory: Reservation,
}

impl Leaves {
    fn add(
        &mut self,
        about: &arrow_schema::Field,
        kind: &DataType,
        name: &str,
        list_len: Option<usize>,
        path: &[usize],
    ) -> Result<()> {
        self.memory.grow(4 * name.len() + 512)?;
        let (in_list, below) = (list_len.or(Some(name.len())), |child| [path, &[child]].concat());
        match kind {
            DataType::Dictionary(_, values) => self.add(about, values, name, list_len, path),
            DataType::RunEndEncoded(_, values) => self.add(values, values.data_type(), name, list_len, path),
            DataType::List(element) | DataType::LargeList(element) | DataType::FixedSizeList(element, _) => {
                self.add(element, element.data_type(), name, in_list, path)
            }
            DataType::Map(entry, _)
                if let DataType::Struct(parts) = entry.data_type()
                    && let [key, value] = &parts[..] =>
            {
                self.add(key, key.data_type(), &Leaf::child(name, "key"), in_list, &below(0))?;
                self.add(value, value.data_type(), &Leaf::child(name, "value"), in_list, &below(1))?;
                if value.data_type().is_numeric()
                    && let Some(field) = self.fields.last_mut()
                {
                    field.is_count = true;
                }
                Ok(())
            }
            DataType::Struct(children) => children.iter().enumerate().try_for_each(|(index, child)| {
                self.add(child, child.data_type(), &Leaf::child(name, child.name()), list_len, &below(index))
            }),
            _ => {
                self.fields.push(Leaf { name: name.to_owned(), list_len, is_count: false });
                let is_uuid = about.extension_type_name() == Some("arrow.uuid");
                self.places.push(Place { path: path.to_vec(), is_uuid });
                limits::check_columns(self.fields.len())
            }
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Arrow.damaged(cause)
}
