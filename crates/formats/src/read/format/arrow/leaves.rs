//! The fields of a schema, however deep they lie in its structs, lists and maps.

use crate::read::format::columnar::is_pandas_index;
use crate::read::format::nesting::Leaf;
use crate::read::limits;
use crate::read::options::Options;
use arrow_schema::{DataType, Schema};
use basketry_base::budget::{Account, Reservation};
use basketry_base::error::Result;

/// Where a field is in a batch.
pub struct Place {
    /// Its column, and then which child to take at each struct.
    pub path: Vec<usize>,
    pub is_uuid: bool,
}

pub struct Leaves {
    pub fields: Vec<Leaf>,
    pub places: Vec<Place>,
    pub memory: Reservation,
}

impl Leaves {
    pub fn of(schema: &Schema, options: &Options, account: &Account) -> Result<Self> {
        let mut found = Self { fields: Vec::new(), places: Vec::new(), memory: account.nothing() };
        for (column, field) in schema.fields().iter().enumerate() {
            if !is_pandas_index(field.name(), options) {
                found.add(field, field.data_type(), field.name(), None, &[column])?;
            }
        }
        Ok(found)
    }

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
