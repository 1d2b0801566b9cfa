//! Runs the built program on a loopback port and talks to it.
//!
//! A test folder takes it in with `#[path = "../common/mod.rs"] mod common;`.
#![allow(dead_code, reason = "each test binary uses a part of it")]

use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use ureq::http::{HeaderMap, Request};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_basketry");
/// Only a test that has already failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// `basketry serve` on a folder of its own. Dropping it kills it.
pub struct Server {
    pub address: String,
    folder: TempDir,
    flags: Vec<String>,
    process: Child,
    log: Arc<Mutex<String>>,
    agent: ureq::Agent,
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), flags)
    }

    pub fn start_in(folder: TempDir, flags: &[&str]) -> Self {
        let (flags, log) = (flags.iter().map(|flag| flag.to_string()).collect::<Vec<_>>(), Arc::default());
        let (process, address) = launch(serve(folder.path()).args(&flags), &log);
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .allow_non_standard_methods(true)
            .proxy(None)
            .max_idle_connections(0)
            .timeout_global(Some(PATIENCE));
        Self { address, folder, flags, process, log, agent: config.build().into() }
    }

    /// Kills it, as a power cut would, and starts it again on the same folder.
    pub fn restart(&mut self) {
        self.restart_with(|_| ());
    }

    pub fn restart_with(&mut self, change: impl FnOnce(&mut Command)) {
        self.kill();
        let mut command = serve(self.folder());
        change(command.args(&self.flags));
        (self.process, self.address) = launch(&mut command, &self.log);
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Sends SIGTERM.
    pub fn ask_to_stop(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.pid())]).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn dataset_files(&self) -> Vec<PathBuf> {
        self.folder().join("datasets").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub fn try_call(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Answer, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let mut response = match method {
            "POST" | "PUT" => self.agent.run(request.body(body)?)?,
            _ => self.agent.run(request.body(())?)?,
        };
        let body = response.body_mut().with_config().limit(u64::MAX).read_to_vec()?;
        let text = String::from_utf8_lossy(&body).into_owned();
        Ok(Answer { status: response.status().as_u16(), headers: response.headers().clone(), text })
    }

    #[track_caller]
    pub fn call(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Answer {
        self.try_call(method, path, headers, body.as_ref()).unwrap()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Answer {
        self.call("GET", path, &[], "")
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Answer {
        self.call("POST", path, &[], body)
    }

    #[track_caller]
    pub fn put(&self, path: &str, body: impl AsRef<[u8]>) -> Answer {
        self.call("PUT", path, &[], body)
    }

    #[track_caller]
    pub fn delete(&self, path: &str) -> Answer {
        self.call("DELETE", path, &[], "")
    }

    /// Stores a dataset and returns its path.
    #[track_caller]
    pub fn upload(&self, id: &str, body: impl AsRef<[u8]>) -> String {
        let created = self.post(&format!("/v1/datasets?id={id}"), body);
        created.json(201);
        created.header("location").to_owned()
    }

    /// Submits a job and returns its path.
    #[track_caller]
    pub fn submit(&self, job: impl ToString) -> String {
        let accepted = self.post("/v1/jobs", job.to_string());
        accepted.json(202);
        accepted.header("location").to_owned()
    }

    /// The job at `path`, once it has ended.
    #[track_caller]
    pub fn ended(&self, path: &str) -> Value {
        self.get(&format!("{path}?wait=100")).json(200)
    }

    /// Every row of a paged answer.
    #[track_caller]
    pub fn rows(&self, path: &str) -> Vec<Value> {
        let page = self.get(path).json(200);
        let rest = page["next"].as_str().map(|next| self.rows(next)).unwrap_or_default();
        [page["data"].as_array().unwrap().clone(), rest].concat()
    }

    /// The value of one line of `/metrics`, such as `basketry_jobs{status="running"}`.
    #[track_caller]
    pub fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics").text;
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {name} in {text}")).parse().unwrap()
    }

    /// Sends the head of a request, and leaves the rest of the conversation to the caller.
    pub fn begin(&self, request_line: &str, headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
            .write_all(format!("{request_line} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n").as_bytes())
            .unwrap();
        stream
    }

    /// A line of `/proc/<pid>/status`, in bytes: `VmRSS` is the memory now, and `VmHWM` its peak.
    pub fn memory(&self, field: &str) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid())).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() << 10
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.log();
            log.lines().rev().take(10).for_each(|line| eprintln!("log, latest first: {line}"));
        }
    }
}

/// The command that serves `folder` on a free port.
pub fn serve(folder: &Path) -> Command {
    let mut command = Command::new(PROGRAM);
    command.arg("serve").env_clear().env("BASKETRY_LISTEN", "127.0.0.1:0").env("BASKETRY_DATA_DIR", folder);
    command
}

fn launch(command: &mut Command, log: &Arc<Mutex<String>>) -> (Child, String) {
    let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
    let (log, lines) = (log.clone(), BufReader::new(process.stderr.take().unwrap()).lines());
    let mut lines =
        lines.map_while(Result::ok).inspect(move |line| *log.lock().unwrap() += &format!("{line}\n"));
    let mut seen = Vec::new();
    let address = lines.find_map(|line| {
        seen.push(line.clone());
        Some(line.split_once("listening on http://")?.1.split([' ', '"', '/']).next()?.to_owned())
    });
    std::thread::spawn(|| lines.count());
    (process, address.unwrap_or_else(|| panic!("the service did not start: {seen:?}")))
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// Checks that this is a problem document, and returns its `detail`.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> String {
        let problem = self.json(status);
        assert_eq!(self.header("content-type"), "application/problem+json");
        assert!(problem["code"] == code && problem["status"] == status, "{problem}");
        problem["detail"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("no {name} header")).to_str().unwrap()
    }
}

/// Returns as soon as `condition` holds.
#[track_caller]
pub fn until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "the condition never held");
        std::thread::sleep(Duration::from_millis(5));
    }
}
