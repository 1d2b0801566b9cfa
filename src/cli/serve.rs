//! `basketry serve`.

use super::logging;
use super::resources::{Resources, size_from};
use crate::http::{self, Access};
use crate::service::{Service, Settings, is_valid_id};
use axum::http::{HeaderValue, Uri};
use basketry_base::error::{Code, Error, Result};
use bytesize::ByteSize;
use clap::builder::BoolishValueParser;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tracing::level_filters::LevelFilter;

/// Run the HTTP service
#[derive(Args)]
struct Flags {
    /// Address and port. Any other than loopback needs --api-key or --no-auth
    #[arg(long, env = "BASKETRY_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    #[arg(value_parser = address)]
    listen: SocketAddr,
    /// A prefix for every route, link and page, like `/basketry`
    #[arg(long, env = "BASKETRY_BASE_PATH", value_name = "PATH", value_parser = base_path)]
    base_path: Option<String>,
    /// Where datasets and jobs are kept
    #[arg(long, env = "BASKETRY_DATA_DIR", value_name = "FOLDER", default_value = "./basketry-data")]
    data_dir: PathBuf,
    #[command(flatten)]
    resources: Resources,
    /// The largest upload, after unpacking
    #[arg(long, env = "BASKETRY_MAX_UPLOAD", value_name = "SIZE", default_value = "4GiB")]
    #[arg(value_parser = size_from(ByteSize::kib(1)))]
    max_upload: ByteSize,
    /// Time for a request's search
    #[arg(long, env = "BASKETRY_TIME_LIMIT", value_name = "SECONDS", default_value = "60")]
    #[arg(value_parser = seconds)]
    time_limit: Duration,
    /// Time for a job's search
    #[arg(long, env = "BASKETRY_JOB_TIME_LIMIT", value_name = "SECONDS", default_value = "3600")]
    #[arg(value_parser = seconds)]
    job_time_limit: Duration,
    /// Time after which a client that sends or takes nothing is dropped
    #[arg(long, env = "BASKETRY_CLIENT_TIMEOUT", value_name = "SECONDS", default_value = "30")]
    #[arg(value_parser = seconds)]
    client_timeout: Duration,
    /// Ended jobs to keep
    #[arg(long, env = "BASKETRY_KEEP_JOBS", value_name = "COUNT", default_value = "1000")]
    keep_jobs: NonZeroUsize,
    /// The key that allows everything, sent as `Authorization: Bearer KEY`
    #[arg(long, env = "BASKETRY_API_KEY", value_name = "KEY", hide_env_values = true)]
    api_key: Option<String>,
    /// A key that allows only GET
    #[arg(long, env = "BASKETRY_READ_KEY", value_name = "KEY", hide_env_values = true)]
    read_key: Option<String>,
    /// A dataset whose recommendations anyone may ask for, with no key; may repeat
    #[arg(long, env = "BASKETRY_PUBLIC_DATASET", value_name = "ID", value_delimiter = ',')]
    #[arg(value_parser = dataset_id)]
    public_dataset: Vec<String>,
    /// Listen beyond loopback without a key
    #[arg(long, env = "BASKETRY_NO_AUTH", value_parser = BoolishValueParser::new())]
    no_auth: bool,
    /// A site whose pages may call the service, like `https://shop.example`; may repeat
    #[arg(long, env = "BASKETRY_CORS_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    #[arg(value_parser = origin)]
    cors_origin: Vec<HeaderValue>,
    /// A name besides loopback ones that a service without a key answers to; may repeat
    #[arg(long, env = "BASKETRY_ALLOW_HOST", value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// How the log is written
    #[arg(long, env = "BASKETRY_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: logging::Format,
    /// The least that is logged: off, error, warn, info (each request), debug or trace
    #[arg(long, env = "BASKETRY_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: LevelFilter,
}

pub fn command() -> Command {
    Flags::augment_args(Command::new("serve"))
}

pub fn run(arguments: &ArgMatches) -> Result<()> {
    let flags = Flags::from_arg_matches(arguments).expect("clap has checked the flags");
    let (access, settings) = (flags.access()?, flags.settings()?);
    logging::start(flags.log_format, flags.log_level);
    // What a reader unpacks is as large and as private as the data, so it belongs on the same disk.
    tempfile::env::override_temp_dir(&flags.data_dir).expect("nothing has set it before");
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "the limit on open files could not be raised");
    }
    let runtime = tokio::runtime::Runtime::new().map_err(cannot("start its threads"))?;
    let outcome = runtime.block_on(serve(&flags, access, settings));
    // Dropping what is still in progress cancels its work, which then needs a moment to notice.
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}

async fn serve(flags: &Flags, access: Access, settings: Settings) -> Result<()> {
    let listen = |kind| signal(kind).map_err(cannot("listen for signals"));
    let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    // With this signal handled, a limit on file size fails the write, as a full disk does, and not the process.
    let _file_too_large = listen(SignalKind::from_raw(libc::SIGXFSZ))?;

    let listener = bind(flags.listen).map_err(cannot(&format!("listen on {}", flags.listen)))?;
    let address = listener.local_addr().map_err(cannot("find its address"))?;
    let memory_limit = ByteSize(settings.memory_limit as u64).to_string();
    let service = Service::open(settings).await?;
    tracing::info!(data_dir = ?flags.data_dir, memory_limit, "listening on http://{address}{}", service.settings().base_path);
    let server = tokio::spawn(http::serve(listener, service.clone(), access, flags.client_timeout));
    tokio::select! { _ = interrupt.recv() => (), _ = terminate.recv() => () }
    tracing::info!("stopping");
    service.stop();
    server.await.map_err(|_| Error::panicked())?;
    service.close().await
}

/// The usual backlog of 128 would make a burst of clients wait a second to try again.
fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(1024)
}

impl Flags {
    fn access(&self) -> Result<Access> {
        let refuse = |detail: &str, hint| Err(Code::InvalidParameter.because(detail).hint(hint));
        let is_sendable = |key: &String| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        if !self.api_key.iter().chain(&self.read_key).all(is_sendable) {
            return refuse(
                "A key must be printable ASCII with no spaces, and not empty",
                "Try `openssl rand -hex 24`.",
            );
        }
        if self.api_key.is_some() && self.api_key == self.read_key {
            return refuse(
                "--read-key is the same as --api-key, so it would allow everything",
                "Choose another.",
            );
        }
        let is_local = self.listen.ip().is_loopback();
        if !is_local && self.api_key.is_none() && !self.no_auth {
            let detail =
                format!("On {}, anyone who can reach the service could read and delete data", self.listen);
            return refuse(&detail, "Set --api-key, or --no-auth if something else guards the service.");
        }
        let has_key = self.api_key.is_some() || self.read_key.is_some();
        if !has_key && !self.public_dataset.is_empty() {
            return refuse(
                "--public-dataset needs a key for the rest: without one, its visitors could read and delete all data",
                "Set --api-key.",
            );
        }
        Ok(Access {
            public_datasets: self.public_dataset.clone(),
            api_key: self.api_key.clone(),
            read_key: self.read_key.clone(),
            origins: self.cors_origin.clone(),
            hosts: (!has_key && (is_local || !self.allow_host.is_empty())).then(|| self.allow_host.clone()),
        })
    }

    fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            data_dir: self.data_dir.clone(),
            threads: self.resources.threads(),
            memory_limit: self.resources.memory_limit()?,
            max_upload: self.max_upload.0,
            time_limit: self.time_limit,
            job_time_limit: self.job_time_limit,
            keep_jobs: self.keep_jobs.get(),
            base_path: self.base_path.clone().unwrap_or_default(),
        })
    }
}

fn cannot(what: &str) -> impl Fn(io::Error) -> Error {
    move |error| Code::Internal.because(format!("The service cannot {what}: {error}"))
}

fn address(text: &str) -> io::Result<SocketAddr> {
    text.to_socket_addrs()?.next().ok_or_else(|| io::ErrorKind::AddrNotAvailable.into())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds above 0")
}

fn dataset_id(text: &str) -> Result<String, &'static str> {
    let id = text.trim();
    is_valid_id(id).then(|| id.to_owned()).ok_or("expected a dataset's id, like shop")
}

/// With no slash at its end. Its characters need no escaping in a URL, a header or a page.
fn base_path(text: &str) -> Result<String, &'static str> {
    let is_plain = |step: &str| {
        !matches!(step, "" | "." | "..")
            && step.chars().all(|c| c.is_ascii_alphanumeric() || "._~-".contains(c))
    };
    let path = text.trim_end_matches('/');
    let is_path =
        path.is_empty() || path.strip_prefix('/').is_some_and(|steps| steps.split('/').all(is_plain));
    is_path.then(|| path.to_owned()).ok_or("expected a path like /basketry, of letters, digits and . _ ~ -")
}

/// As a browser would send it: in lower case, and without its scheme's default port.
fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let default_port = if origin.starts_with("https:") { ":443" } else { ":80" };
    let origin = origin.strip_suffix(default_port).unwrap_or(&origin);
    let is_origin = |uri: Uri| uri.scheme().is_some() && uri.path() == "/" && uri.query().is_none();
    let header = origin.parse().ok().filter(|_| !origin.contains('*') && origin.parse().is_ok_and(is_origin));
    header.ok_or("expected one site's scheme and host, like https://shop.example")
}
