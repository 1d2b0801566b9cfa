//! Prometheus metrics. Requests are recorded as they end; the rest is read when it is asked for.

use crate::service::Vitals;
use axum::http::{Method, StatusCode};
use metrics::{
    counter, describe_counter, describe_gauge, describe_histogram, gauge, histogram, with_local_recorder,
};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusRecorder};
use std::time::Duration;

const LATENCY_BUCKETS: &[f64] = &[0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 15.0, 60.0];

pub struct Metrics(PrometheusRecorder);

impl Metrics {
    pub fn new() -> Self {
        let builder = PrometheusBuilder::new().set_buckets(LATENCY_BUCKETS).expect("there are buckets");
        let recorder = builder.build_recorder();
        with_local_recorder(&recorder, describe);
        let handle = recorder.handle();
        // Each latency is held until this sorts it into its bucket.
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(Duration::from_secs(1)).await;
                handle.run_upkeep();
            }
        });
        Self(recorder)
    }

    pub fn record(&self, method: &Method, route: &str, status: StatusCode, elapsed: Duration) {
        // A label that clients could choose freely would grow without bound.
        let known = ["GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS"];
        let method = known.into_iter().find(|known| method == known).unwrap_or("other");
        let (route, status) = (route.to_owned(), status.as_str().to_owned());
        with_local_recorder(&self.0, || {
            histogram!("basketry_request_duration_seconds", "method" => method, "route" => route.clone())
                .record(elapsed);
            counter!("basketry_requests_total", "method" => method, "route" => route, "status" => status)
                .increment(1);
        });
    }

    pub fn render(&self, vitals: Vitals) -> String {
        with_local_recorder(&self.0, || {
            gauge!("basketry_memory_reserved_bytes").set(vitals.memory_used as f64);
            gauge!("basketry_memory_limit_bytes").set(vitals.memory_limit as f64);
            gauge!("basketry_datasets").set(vitals.datasets as f64);
            gauge!("basketry_datasets_loaded").set(vitals.datasets_loaded as f64);
            counter!("basketry_searches_total").absolute(vitals.searches);
            for (lane, (running, waiting)) in vitals.lanes {
                let lane = [("lane", format!("{lane:?}").to_lowercase())];
                gauge!("basketry_pool_running", &lane).set(running as f64);
                gauge!("basketry_pool_queued", &lane).set(waiting as f64);
            }
            for (status, jobs) in vitals.jobs {
                gauge!("basketry_jobs", "status" => status.name()).set(jobs as f64);
            }
            for (cache, usage) in vitals.caches {
                gauge!("basketry_cache_entries", "cache" => cache).set(usage.entries as f64);
                counter!("basketry_cache_hits_total", "cache" => cache).absolute(usage.hits);
                counter!("basketry_cache_misses_total", "cache" => cache).absolute(usage.misses);
            }
        });
        self.0.handle().render()
    }
}

fn describe() {
    describe_counter!("basketry_requests_total", "Requests answered.");
    describe_histogram!("basketry_request_duration_seconds", "The time until an answer began.");
    describe_gauge!("basketry_memory_reserved_bytes", "Memory that is reserved, caches included.");
    describe_gauge!("basketry_memory_limit_bytes", "The memory limit.");
    describe_gauge!("basketry_datasets", "Datasets that are stored.");
    describe_gauge!("basketry_datasets_loaded", "Datasets that are in memory.");
    describe_counter!("basketry_searches_total", "Searches begun for itemsets or rules.");
    describe_gauge!("basketry_pool_running", "Work that has a slot.");
    describe_gauge!("basketry_pool_queued", "Work that waits for a slot.");
    describe_gauge!("basketry_jobs", "Jobs that exist.");
    describe_gauge!("basketry_cache_entries", "Values that a cache holds.");
    describe_counter!("basketry_cache_hits_total", "Look-ups that found their value.");
    describe_counter!("basketry_cache_misses_total", "Look-ups that did not find their value.");
}
