//! The next version of a dataset, for each kind of change. All of this blocks, and none of it touches the catalog.

use super::Registry;
use super::turn::{Current, Turn};
use super::whole::Whole;
use crate::store::{Contents, DatasetInfo, DatasetRecord, PartRecord, ProductsRecord, Stored, now};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::{Dataset, Duplicates, Period, ProductTable, SentPart};
use basketry_engine::view::Views;
use basketry_formats::read::{FixedReading, ProductReading, Reading, Report, unlisted_products};
use jiff::Timestamp;
use std::sync::Arc;

/// A day's part for over fifty years. Each is a file, and a few hundred bytes that stay in memory.
const MOST_PARTS: usize = 20_000;

/// A version whose files are on disk, but not yet in the catalog. Dropping it leaves no trace.
pub struct Draft {
    pub version: u64,
    pub contents: Contents,
    pub(super) record: DatasetRecord,
    pub(super) views: Arc<Views>,
}

/// What a version says of itself that does not follow from its transactions.
struct Origin {
    created_at: Timestamp,
    report: Report,
    fixed: Option<FixedReading>,
}

impl From<DatasetRecord> for Origin {
    fn from(DatasetRecord { created_at, report, fixed, .. }: DatasetRecord) -> Self {
        Self { created_at, report, fixed }
    }
}

impl Registry {
    /// Describes what was read, and stores nothing.
    pub fn describe(
        &self,
        id: &str,
        Reading { dataset, report }: Reading,
        work: &Work,
    ) -> Result<DatasetInfo> {
        let origin = Origin { created_at: now(), report, fixed: None };
        let mut draft =
            Draft::new(self.new_version(), Contents::default(), dataset.into(), None, origin, work)?;
        draft.record.parts = 1;
        Ok(draft.record.into_info(id.to_owned(), draft.version))
    }

    /// A dataset whose only part is `reading`. It keeps the table of products of any that it replaces.
    pub fn draft_dataset(&self, turn: &Turn, part: &str, reading: Reading, work: &Work) -> Result<Draft> {
        let (version, Reading { dataset, report }) = (self.new_version(), reading);
        let part = self.write_part(version, part, version, Duplicates::Refuse, &dataset, work)?;
        let origin = Origin { created_at: part.record.created_at, report, fixed: None };
        let products = turn.old.as_ref().and_then(|old| old.entry.contents.products.clone());
        let contents = Contents { parts: vec![part], products };
        let table = contents.table(&turn.id, work)?;
        Draft::new(version, contents, dataset.into(), table, origin, work)
    }

    /// Adds or replaces the part `name`, and says how it was read. `read` is given the reading that the first part
    /// fixed, and the number of transactions so far.
    pub fn draft_part(
        &self,
        old: &Current,
        name: &str,
        duplicates: Duplicates,
        read: impl FnOnce(&mut FixedReading, usize) -> Result<Reading>,
        work: &Work,
    ) -> Result<(Draft, Report)> {
        let (mut contents, mut record) = (old.entry.contents.clone(), old.record()?);
        let replaced = contents.position(name);
        if replaced.is_none() && contents.parts.len() >= MOST_PARTS {
            let error = Code::TooLarge.because(format!("A dataset has at most {MOST_PARTS} parts"));
            return Err(error.hint("Delete old parts, or send longer periods."));
        }
        let mut fixed = match record.fixed.take() {
            Some(fixed) => fixed,
            None => FixedReading::new(&record.report, &*old.entry.transactions(work)?)?,
        };
        let Reading { dataset, report } = read(&mut fixed, record.size.transactions)?;
        record.fixed = Some(fixed);

        let version = self.new_version();
        let position = replaced.map_or(version, |at| contents.parts[at].record.position);
        let part = self.write_part(version, name, position, duplicates, &dataset, work)?;
        let whole = if let Some(at) = replaced {
            drop(dataset);
            contents.parts[at] = part;
            if at == 0 {
                record.report.notes.clone_from(&report.notes);
            }
            self.read_whole(old, &contents, (duplicates == Duplicates::Refuse).then_some(version), work)?
        } else {
            contents.parts.push(part);
            let (earlier, sent) =
                (old.entry.transactions(work)?, SentPart { dataset: &dataset, sent: version, duplicates });
            Dataset::merge(&[SentPart::merged(&earlier), sent], work)?
        };
        let table = contents.table(&old.entry.id, work)?;
        Ok((Draft::new(version, contents, whole.into(), table, record.into(), work)?, report))
    }

    pub fn draft_without_part(&self, old: &Current, name: &str, work: &Work) -> Result<Draft> {
        let (id, mut contents, mut record) = (&old.entry.id, old.entry.contents.clone(), old.record()?);
        let at = contents.position(name).ok_or_else(|| {
            let error = Code::NotFound.because(format!("Dataset {id:?} has no part {name:?}"));
            error.hint(format!("GET {}/{id}/parts lists them.", self.path))
        })?;
        if contents.parts.len() == 1 {
            let error =
                Code::InvalidParameter.because(format!("{name:?} is the only part of dataset {id:?}"));
            return Err(error.hint(format!("Delete the dataset, with DELETE {}/{id}.", self.path)));
        }
        contents.parts.remove(at);
        if at == 0 {
            record.report.notes.clear();
        }
        let (whole, table) = (self.read_whole(old, &contents, None, work)?, contents.table(id, work)?);
        Draft::new(self.new_version(), contents, whole.into(), table, record.into(), work)
    }

    /// Gives a dataset the table of products that `read` finds for its transactions.
    pub fn draft_products(
        &self,
        old: &Current,
        read: impl FnOnce(&Dataset) -> Result<ProductReading>,
        work: &Work,
    ) -> Result<Draft> {
        let (dataset, version) = (old.entry.transactions(work)?, self.new_version());
        let ProductReading { table, key_column, name_column, notes } = read(&dataset)?;
        let record = ProductsRecord { listed: table.keys.len(), key_column, name_column, notes };
        let products = Some(self.store.write_products(version, record, &table, work)?);
        let contents = Contents { products, ..old.entry.contents.clone() };
        Draft::new(version, contents, dataset, Some(table), old.record()?.into(), work)
    }

    pub fn draft_without_products(&self, old: &Current, work: &Work) -> Result<Draft> {
        let mut contents = old.entry.contents.clone();
        contents.products.take().ok_or_else(|| {
            Code::NotFound.because(format!("Dataset {:?} has no table of products", old.entry.id))
        })?;
        Draft::new(
            self.new_version(),
            contents,
            old.entry.transactions(work)?,
            None,
            old.record()?.into(),
            work,
        )
    }

    fn write_part(
        &self,
        version: u64,
        name: &str,
        position: u64,
        duplicates: Duplicates,
        part: &Dataset,
        work: &Work,
    ) -> Result<Arc<Stored<PartRecord>>> {
        let record = PartRecord {
            name: name.to_owned(),
            position,
            replaces: duplicates == Duplicates::Replace,
            transactions: part.rows.len(),
            time: Period::of(part).map(Into::into),
            created_at: now(),
            item_column: None,
        };
        self.store.write_part(version, record, part, work)
    }

    fn read_whole(
        &self,
        old: &Current,
        contents: &Contents,
        exclusive: Option<u64>,
        work: &Work,
    ) -> Result<Dataset> {
        Ok(Whole::read(&old.entry.id, contents, exclusive, &self.store.snapshots, work.account(), work)?
            .dataset)
    }
}

impl Draft {
    fn new(
        version: u64,
        contents: Contents,
        dataset: Arc<Dataset>,
        table: Option<ProductTable>,
        Origin { created_at, mut report, fixed }: Origin,
        work: &Work,
    ) -> Result<Self> {
        if dataset.rows.is_empty() {
            let error = Code::EmptyDataset.because("The dataset would be left with only empty parts");
            return Err(error.hint("Delete the dataset, or first send a part with transactions."));
        }
        let mut products = contents.products.as_ref().map(|stored| stored.record.clone());
        if let (Some(products), Some(table)) = (&mut products, &table) {
            products.notes.extend(unlisted_products(table, &dataset));
        }
        let views = Views::new(dataset, table.as_ref(), work)?;
        report.follow(views.dataset(), views.item_level());
        let (size, parts) = (views.overview(work)?.into(), contents.parts.len());
        let record = DatasetRecord { created_at, size, parts, report, fixed, products };
        Ok(Self { version, contents, record, views })
    }
}
