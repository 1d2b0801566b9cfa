//! Sixty-four clients upload, replace, delete, change parts and products, mine, start explosive searches and cancel them, all at once.
//!
//! `cargo test --release --test service soak -- --ignored --nocapture` runs it for five minutes under
//! a memory limit of 512 MiB. `SOAK_SECONDS` and `SOAK_MIB` change those.

use crate::common::{Answer, Server, until};
use crate::{endless, endless_job};
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const CLIENTS: u64 = 64;
const MIB: usize = 1 << 20;
/// Each upload is a few rows of these items, repeated, plus an item that names its seed.
const ITEMS: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];
const ROWS: usize = 50;

#[test]
#[ignore = "takes five minutes"]
fn soak() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |value| value.parse::<usize>().unwrap());
    let (seconds, limit) = (setting("SOAK_SECONDS", 300) as u64, setting("SOAK_MIB", 512) * MIB);
    let limits = ["--time-limit", "10", "--job-time-limit", "20"];
    let server = Server::start(&[&limits[..], &["--memory-limit", &limit.to_string()]].concat());
    let open_files = || std::fs::read_dir(format!("/proc/{}/fd", server.pid())).unwrap().count();
    let files_at_start = open_files();
    server.upload("endless", endless());

    let (end, tally) = (Instant::now() + Duration::from_secs(seconds), Mutex::default());
    let mut reserved = 0;
    std::thread::scope(|scope| {
        for seed in 0..CLIENTS {
            let mut client = Client { server: &server, random: Rng::with_seed(seed), tally: &tally };
            scope.spawn(move || {
                while Instant::now() < end {
                    client.act()
                }
            });
        }
        while Instant::now() < end {
            reserved = reserved.max(server.metric("basketry_memory_reserved_bytes") as usize);
            std::thread::sleep(Duration::from_millis(100));
        }
    });

    let datasets = server.rows("/v1/datasets");
    let files = |dataset: &Value| {
        dataset["parts"].as_u64().unwrap() as usize + usize::from(dataset["products"].is_object())
    };
    until(|| server.dataset_files().len() == datasets.iter().map(files).sum::<usize>());
    for dataset in datasets {
        assert_eq!(server.delete(&format!("/v1/datasets/{}", dataset["id"].as_str().unwrap())).status, 204);
    }
    until(|| server.metric("basketry_memory_reserved_bytes") == 0.0);
    until(|| server.dataset_files().is_empty() && open_files() == files_at_start);
    let (tally, peak, left) = (tally.into_inner().unwrap(), server.memory("VmHWM"), server.memory("VmRSS"));
    println!("{tally:#?}\npeak memory {} MiB; {} MiB once everything is deleted", peak / MIB, left / MIB);
    println!("at most {} MiB was seen reserved", reserved / MIB);
    assert!(tally["checked answers"] > 0 && tally["checked parts"] > 0 && !server.log().contains("ERROR"));
    assert!(peak <= limit + 64 * MIB && left <= 128 * MIB);
}

struct Client<'a> {
    server: &'a Server,
    random: Rng,
    tally: &'a Mutex<BTreeMap<String, usize>>,
}

impl Client<'_> {
    fn act(&mut self) {
        let id = format!("d{}", self.random.u32(..48));
        let dataset = format!("/v1/datasets/{id}");
        match self.random.u32(..100) {
            0..8 => self.change_parts(),
            8..25 => {
                let body = upload(self.random.u64(..));
                self.send("PUT", &dataset, &body);
            }
            25..28 => _ = self.send("DELETE", &dataset, ""),
            28..65 => self.check_page(&format!("{dataset}/itemsets?min_support=10%25&limit=1000")),
            65..75 => self.check_stream(&format!("{dataset}/itemsets?min_support=0.1&format=ndjson")),
            75..85 => self.run_job(json!({"dataset": id, "min_support": 0.1})),
            85..91 => _ = self.send("GET", &format!("{dataset}/recommendations?item=a"), ""),
            91..94 => self.abandon_job(),
            94..97 => drop(self.server.begin(&format!("GET {}", self.explosive()), "")),
            _ => {
                let search = self.explosive();
                self.send("GET", &search, "");
            }
        }
    }

    /// Each part is two transactions with one item, and the table names the item that all of them have.
    fn change_parts(&mut self) {
        let (dataset, part) = (format!("/v1/datasets/parts{}", self.random.u32(..2)), self.random.u32(..100));
        self.send("PUT", &format!("{dataset}/parts/first"), r#"[["all", "first"], ["all", "first"]]"#);
        let (own, products) = (format!("{dataset}/parts/p{part}"), format!("{dataset}/products"));
        match self.random.u32(..10) {
            0 => self.send("DELETE", &own, ""),
            1 => self.send("DELETE", &products, ""),
            2 => self.send("PUT", &format!("{products}?name_column=title"), "key,title\nall,every\n"),
            _ => self.send("PUT", &own, &json!([["all", &own], ["all", &own]]).to_string()),
        };
        if let Some(page) = self.send("GET", &format!("{dataset}/items?limit=1000"), "") {
            let counts = Vec::from_iter(
                page.json(200)["data"].as_array().unwrap().iter().map(|row| row["count"].clone()),
            );
            assert!(
                counts[0] == 2 * (counts.len() - 1) && counts[1..].iter().all(|count| count == 2),
                "{counts:?}"
            );
            self.count("checked parts".to_owned());
        }
    }

    fn explosive(&mut self) -> String {
        let route =
            ["itemsets?kind=frequent", "itemsets?kind=closed", "rules?sort=lift"][self.random.usize(..3)];
        format!("/v1/datasets/endless/{route}&min_count={}", self.random.u32(2..400))
    }

    fn run_job(&self, job: Value) {
        let Some(job) = self.send("POST", "/v1/jobs", &job.to_string()) else { return };
        let path = job.header("location");
        if self.send("GET", &format!("{path}?wait=5"), "").is_some() {
            self.check_page(&format!("{path}/results?limit=1000"));
        }
    }

    fn abandon_job(&mut self) {
        let Some(job) = self.send("POST", "/v1/jobs", &endless_job().to_string()) else { return };
        let (path, seconds) = (job.header("location"), self.random.u32(..2));
        self.send("GET", &format!("{path}?wait={seconds}"), "");
        let (method, end) = if self.random.bool() { ("POST", "/cancel") } else { ("DELETE", "") };
        assert!(self.send(method, &format!("{path}{end}"), "").is_some());
    }

    fn check_page(&self, path: &str) {
        self.send("GET", path, "").inspect(|page| self.check(page.json(200)["data"].as_array().unwrap()));
    }

    fn check_stream(&self, path: &str) {
        let Some(stream) = self.send("GET", path, "") else { return };
        self.check(&stream.text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<_>>());
    }

    /// Whichever upload the itemsets came from, they must be all of its itemsets and no others.
    fn check(&self, itemsets: &[Value]) {
        let parse =
            |row: &Value| serde_json::from_value::<(Vec<String>, usize)>(json!([row["items"], row["count"]]));
        let found: BTreeMap<_, _> = itemsets.iter().map(|row| parse(row).unwrap()).collect();
        let seed = found.keys().flatten().find_map(|item| item.strip_prefix("seed")?.parse().ok()).unwrap();
        assert!(found.len() == itemsets.len() && found == frequent(seed), "a wrong answer for seed {seed}");
        self.count("checked answers".to_owned());
    }

    /// The answer, unless it is one of the refusals that this crowd can rightly cause.
    fn send(&self, method: &str, path: &str, body: &str) -> Option<Answer> {
        let answer = self.server.call(method, path, &[], body);
        if answer.status < 300 {
            self.count(format!("{method} {}", answer.status));
            return Some(answer);
        }
        let code = answer.json(answer.status)["code"].as_str().unwrap().to_owned();
        let fair = ["busy", "not_found", "no_results", "stale_version", "time_limit", "too_many_results"];
        assert!(fair.contains(&code.as_str()), "{method} {path}: {}", answer.text);
        self.count(format!("{method} {} {code}", answer.status));
        None
    }

    fn count(&self, what: String) {
        *self.tally.lock().unwrap().entry(what).or_default() += 1;
    }
}

/// The rows of an upload, a bit for each item, and how often they repeat. One in sixteen is large.
fn rows(seed: u64) -> ([u8; ROWS], usize) {
    let mut random = Rng::with_seed(seed);
    let repeats = if seed.is_multiple_of(16) { 10_000 } else { random.usize(1..200) };
    (std::array::from_fn(|_| random.u8(..)), repeats)
}

fn names(bits: u8) -> impl Iterator<Item = String> {
    (0..ITEMS.len()).filter(move |item| bits >> item & 1 == 1).map(|item| ITEMS[item].to_owned())
}

fn upload(seed: u64) -> String {
    let (rows, repeats) = rows(seed);
    let line =
        |bits| json!(names(bits).chain([format!("seed{seed}")]).collect::<Vec<_>>()).to_string() + "\n";
    rows.map(line).concat().repeat(repeats)
}

/// The itemsets of an upload at a support of 10%, by brute force.
fn frequent(seed: u64) -> BTreeMap<Vec<String>, usize> {
    let ((rows, repeats), mut itemsets) = (rows(seed), BTreeMap::new());
    for bits in 0..=u8::MAX {
        let count = rows.iter().filter(|&row| row & bits == bits).count();
        if count * 10 >= ROWS {
            itemsets.insert(names(bits).collect::<Vec<_>>(), count * repeats);
            itemsets.insert(names(bits).chain([format!("seed{seed}")]).collect(), count * repeats);
        }
    }
    itemsets.remove(&Vec::new());
    itemsets
}
