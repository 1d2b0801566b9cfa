//! What each request does, across the store, the registry and the pool. It knows nothing of HTTP.

mod answers;
mod datasets;
mod delivery;
mod jobs;
mod kept;
mod parts;
mod rendered;
mod search;
mod submission;

pub use answers::{FROM_ITEM, Question, VERSION};
pub use datasets::{DRY_RUN, ID, NewDataset, Outcome, Source, Upload, is_valid_id};
pub use delivery::{Chunks, Delivery};
pub use jobs::WAIT;
pub use kept::{UPLOAD, UploadInfo};
pub use parts::AcceptedPart;
pub use submission::job_params;

use crate::allocator::Allocator;
use crate::jobs::{Board, Cache, CacheUse, Lane, Pool, Terms};
use crate::registry::{IdleViews, Registry};
use crate::store::{Status, Store};
use basketry_base::budget::{Account, Budget, Reservation};
use basketry_base::error::Result;
use basketry_engine::analysis::Recommender;
use basketry_engine::results::Results;
use kept::KeptUploads;
use rendered::Rendered;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tokio::sync::watch;

pub struct Settings {
    pub data_dir: PathBuf,
    pub threads: usize,
    pub memory_limit: usize,
    pub max_upload: u64,
    pub time_limit: Duration,
    pub job_time_limit: Duration,
    pub keep_jobs: usize,
    /// What every path starts with: nothing, or a prefix like `/basketry`.
    pub base_path: String,
}

pub struct Service {
    settings: Settings,
    budget: Arc<Budget>,
    store: Arc<Store>,
    registry: Arc<Registry>,
    pool: Pool,
    board: Board,
    kept: KeptUploads,
    /// The budget holds its caches weakly.
    _idle_views: Arc<IdleViews>,
    answers: Arc<Cache<Rendered>>,
    results: Arc<Cache<Results>>,
    recommenders: Arc<Cache<Recommender>>,
    /// How many searches for itemsets or rules have begun.
    searches: Arc<AtomicU64>,
    stopping: watch::Sender<bool>,
}

/// The state of the service at one moment, for metrics.
pub struct Vitals {
    pub memory_used: usize,
    pub memory_limit: usize,
    pub datasets: usize,
    pub datasets_loaded: usize,
    pub searches: u64,
    /// For each lane, the work that is running and the work that is waiting.
    pub lanes: [(Lane, (usize, usize)); 3],
    pub jobs: [(Status, usize); 5],
    pub caches: [(&'static str, CacheUse); 3],
}

impl Service {
    /// Opens the data folder, and queues the jobs that the last stop interrupted.
    pub async fn open(settings: Settings) -> Result<Arc<Self>> {
        let budget = Budget::with_trim(settings.memory_limit, Allocator::trim);
        let store = Arc::new(Store::open(&settings.data_dir).await?);
        let registry = Registry::open(store.clone(), budget.clone(), &settings.base_path).await?;
        let pool = Pool::new(budget.clone(), settings.threads);
        // Under pressure they give way in this order. Results and recommenders keep their datasets loaded.
        let answers = Cache::new(&budget, &pool, Rendered::is_small);
        let idle_views = Arc::new(IdleViews(registry.clone()));
        budget.add_cache(Arc::<IdleViews>::downgrade(&idle_views));
        let results = Cache::new(&budget, &pool, |_| true);
        let recommenders = Cache::new(&budget, &pool, |_| true);
        budget.add_cache(Arc::<Registry>::downgrade(&registry));
        let service = Arc::new(Self {
            pool,
            board: Board::open(store.clone(), &registry, budget.clone(), settings.keep_jobs).await?,
            kept: KeptUploads::default(),
            searches: Arc::default(),
            stopping: watch::Sender::new(false),
            settings,
            budget,
            store,
            registry,
            answers,
            _idle_views: idle_views,
            results,
            recommenders,
        });
        for job in service.board.all().into_iter().filter(|job| !job.status().has_ended()) {
            tokio::spawn(service.clone().carry_out(job));
        }
        Ok(service)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Stops the jobs, for the next start to take up, and answers those who wait for them.
    pub fn stop(&self) {
        self.stopping.send_replace(true);
    }

    /// Returns once [`Self::stop`] has been called.
    pub async fn stopping(&self) {
        let _ = self.stopping.subscribe().wait_for(|&stopping| stopping).await;
    }

    pub async fn close(&self) -> Result<()> {
        self.store.catalog.checkpoint().await
    }

    pub fn vitals(&self) -> Vitals {
        let ((datasets, datasets_loaded), jobs) = (self.registry.sizes(), self.board.all());
        Vitals {
            memory_used: self.budget.used(),
            memory_limit: self.budget.limit(),
            datasets,
            datasets_loaded,
            searches: self.searches.load(Relaxed),
            lanes: Lane::ALL.map(|lane| (lane, self.pool.load(lane))),
            jobs: Status::ALL
                .map(|status| (status, jobs.iter().filter(|job| job.status() == status).count())),
            caches: [
                ("answers", self.answers.usage()),
                ("results", self.results.usage()),
                ("recommenders", self.recommenders.usage()),
            ],
        }
    }

    /// Memory for something that belongs to no piece of work.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        Account::new(&self.budget, 0).reserve(bytes)
    }

    fn request_terms(&self, beside: usize) -> Terms {
        Terms { lane: Lane::Request, time: self.settings.time_limit, beside }
    }
}
