//! Uploads that are kept for a while, so that a large file can be read several times and sent once.

use super::Service;
use super::datasets::{Received, new_id};
use crate::store::Spool;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::params::{Param, Shape};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::{AbortHandle, block_in_place};

pub const UPLOAD: Param =
    Param::new("upload", Shape::Text, "The id of a kept upload, which is read in place of a body.");

const MOST_KEPT: usize = 8;
const LIFETIME: Duration = Duration::from_secs(30 * 60);

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Upload")]
pub struct UploadInfo {
    /// What `upload` takes.
    pub id: String,
    pub bytes: u64,
}

/// The oldest first.
#[derive(Default)]
pub(super) struct KeptUploads(Mutex<VecDeque<Kept>>);

struct Kept {
    id: String,
    bytes: u64,
    body: Arc<Received>,
    charset: Option<String>,
    expiry: AbortHandle,
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.expiry.abort();
    }
}

impl KeptUploads {
    /// The body of an upload, and the charset that it declared.
    pub fn get(&self, id: &str) -> Result<(Arc<Received>, Option<String>)> {
        let all = self.0.lock();
        let kept = all.iter().find(|kept| kept.id == id).ok_or_else(|| not_kept(id))?;
        Ok((kept.body.clone(), kept.charset.clone()))
    }

    /// Adds an upload, and takes out the oldest until the rest have at most `most_bytes` together.
    fn add(&self, kept: Kept, most_bytes: u64) -> Vec<Kept> {
        let (mut all, mut displaced) = (self.0.lock(), Vec::new());
        all.push_back(kept);
        while all.len() > MOST_KEPT || all.iter().map(|kept| kept.bytes).sum::<u64>() > most_bytes {
            displaced.extend(all.pop_front());
        }
        displaced
    }

    fn take(&self, id: &str) -> Option<Kept> {
        let mut all = self.0.lock();
        let at = all.iter().position(|kept| kept.id == id)?;
        all.remove(at)
    }
}

impl Service {
    pub fn spool(&self) -> Result<Spool> {
        self.store.spool(self.settings.max_upload)
    }

    pub fn keep_upload(self: &Arc<Self>, spool: Spool, charset: Option<String>) -> UploadInfo {
        let (id, bytes) = (new_id(), spool.bytes());
        let (service, expiring) = (Arc::downgrade(self), id.clone());
        let expiry = tokio::spawn(async move {
            tokio::time::sleep(LIFETIME).await;
            service.upgrade().map(|service| service.delete_upload(&expiring))
        });
        let body = Arc::new(Received::new(spool));
        let kept = Kept { id: id.clone(), bytes, body, charset, expiry: expiry.abort_handle() };
        // Freeing gigabytes of disk takes a while.
        block_in_place(|| drop(self.kept.add(kept, self.settings.max_upload)));
        UploadInfo { id, bytes }
    }

    /// A request that is reading it goes on to its end.
    pub fn delete_upload(&self, id: &str) -> Result<()> {
        block_in_place(|| self.kept.take(id).map(drop).ok_or_else(|| not_kept(id)))
    }
}

fn not_kept(id: &str) -> Error {
    Code::NotFound
        .because(format!("There is no `upload` {id:?}"))
        .hint("Send the file again. It is kept for 30 minutes, and gives way to newer ones.")
        .with("upload", id)
}
