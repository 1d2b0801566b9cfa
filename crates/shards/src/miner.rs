//! One shard: it gathers its rows, checks that the data has not changed, and mines its branches.

use crate::baskets::Checksum;
use crate::dealer::branches_of;
use crate::job::Job;
use crate::partition::Partitioner;
use crate::rules::KeyedItemsets;
use crate::spool::RowSpool;
use crate::step::{Step, column};
use arrow_array::{BinaryArray, Int32Array, Int64Array, RecordBatch};
use basketry_base::error::{Code, Result};
use basketry_engine::query::Kind;
use basketry_formats::write::{ArrowSink, BatchOutlet};
use basketry_mining::Sink;
use std::path::PathBuf;
use std::sync::Arc;

struct ShardMiner {
    job: Arc<Job>,
    shards: usize,
    folder: PathBuf,
    /// From the first batch on, which says which shard this is.
    gathered: Option<(usize, RowSpool)>,
    checksum: Checksum,
}

impl Job {
    /// Takes all that the [routers](Self::router) sent to one shard, which must be at least one row. It gives the
    /// results or, for rules, what [`Self::rule_maker`] needs. Rows that do not fit in memory go to `folder`.
    pub fn miner(self: Arc<Self>, shards: usize, folder: PathBuf) -> impl Step {
        ShardMiner { job: self, shards, folder, gathered: None, checksum: Checksum::default() }
    }
}

impl Step for ShardMiner {
    fn add(&mut self, batch: &RecordBatch, _: BatchOutlet) -> Result<()> {
        let (shards, packs): (&Int32Array, &BinaryArray) = (column(batch, "shard")?, column(batch, "rows")?);
        column::<Int64Array>(batch, "checksum")?.iter().flatten().for_each(|more| self.checksum.add(more));
        for (&shard, pack) in shards.values().iter().zip(packs) {
            let work = &self.job.work;
            let (own, rows) = match &mut self.gathered {
                Some(gathered) => gathered,
                none => none.insert((
                    shard as usize,
                    RowSpool::new(Partitioner::room(work) / 4, &self.folder, work)?,
                )),
            };
            if *own != shard as usize {
                return Err(Code::Internal.because("One task was given the rows of two shards"));
            }
            rows.add(pack.unwrap_or_default())?;
        }
        Ok(())
    }

    fn finish(&mut self, outlet: BatchOutlet) -> Result<()> {
        let Some((shard, rows)) = self.gathered.take() else { return Ok(()) };
        let job = &*self.job;
        if self.checksum != job.checksum {
            return Err(Code::StaleVersion.because("The data changed between two readings of it").hint(
                "Mine data that stays as it is: cache a random sample, or write it to a table, and read one version.",
            ));
        }
        if job.plan.kind() == Kind::Rules {
            let mut sink = KeyedItemsets::new(job, outlet);
            self.mine(shard, rows, &mut sink)?;
            return sink.flush();
        }
        let mut sink = ArrowSink::new(job.plan.kind(), &job.names, job.transactions, outlet, &job.work);
        self.mine(shard, rows, &mut sink)?;
        sink.flush()
    }
}

impl ShardMiner {
    fn mine(&self, shard: usize, rows: RowSpool, sink: &mut dyn Sink) -> Result<()> {
        let root = self.job.root((shard == 0).then_some(&mut *sink))?;
        let Some(root) = root.filter(|root| shard < root.candidates() as usize) else { return Ok(()) };
        let branches = branches_of(shard, self.shards, 0..root.candidates());
        Partitioner { folder: &self.folder, sink, work: &self.job.work }.mine(&root, &branches, rows)
    }
}
