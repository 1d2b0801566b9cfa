use crate::common::{Server, until};
use crate::{SMALL, endless, endless_job};
use serde_json::{Value, json};

const RUNNING: &str = r#"basketry_pool_running{lane="job"}"#;

#[test]
fn a_job_gives_what_the_get_gives_from_one_search() {
    let server = Server::start(&[]);
    let dataset = server.upload("d", SMALL);
    let job = server.submit(json!({"dataset": "d", "kind": "rules", "min_support": "50%", "include": ["q"]}));
    let ended = server.ended(&job);
    assert!(ended["status"] == "succeeded" && ended["total"] == 2 && ended["progress"] == 1.0, "{ended}");
    assert_eq!(ended["parameters"], json!({"min_support": "50%", "include": ["q"]}));
    let rules = server.rows(&format!("{dataset}/rules?include=q&min_support=50%25"));
    assert_eq!(server.rows(&format!("{job}/results?limit=1")), rules);
    assert_eq!(server.metric(r#"basketry_cache_misses_total{cache="results"}"#), 1.0);
    assert_eq!(server.post(&format!("{job}/cancel"), "").json(200), ended);
}

#[test]
fn a_number_keeps_every_digit_even_across_a_restart() {
    let mut server = Server::start(&[]);
    server.upload("d", r#"[["p"], ["q"], ["q"], ["q"]]"#);
    for (threshold, total) in [("0.25", 2), ("0.25000000000000000001", 1)] {
        let job = server.submit(format!(r#"{{"dataset": "d", "min_support": {threshold}}}"#));
        assert_eq!(server.ended(&job)["total"], total);
        server.restart();
        assert!(server.get(&job).text.contains(&format!(r#""min_support":{threshold}}}"#)));
        assert_eq!(server.rows(&format!("{job}/results")).len(), total);
    }
}

#[test]
fn a_bad_job_is_refused_at_once_and_its_fault_named() {
    let server = Server::start(&[]);
    server.upload("d", SMALL);
    let faults = [
        ("[]", "JSON object"),
        ("{}", "`dataset`"),
        (r#"{"dataset": "d", "min_suport": null}"#, "`min_suport`"),
        (r#"{"dataset": "d", "min_count": 1, "min_count": 2}"#, "more than once"),
        (r#"{"dataset": "d", "min_count": [1]}"#, "`min_count`"),
        (r#"{"dataset": "d", "include": [["p"]]}"#, "`include`"),
        (r#"{"dataset": "d", "min_confidence": 0.5}"#, "`min_confidence`"),
        (r#"{"dataset": "d", "sort": "lift"}"#, "`sort`"),
    ];
    for (body, fault) in faults {
        let detail = server.post("/v1/jobs", body).problem(400, "invalid_parameter");
        assert!(detail.contains(fault), "{body}: {detail}");
    }
    server.post("/v1/jobs", r#"{"dataset": "e"}"#).problem(404, "not_found");
    server.post("/v1/jobs", r#"{"dataset": "d", "include": ["z"]}"#).problem(422, "unknown_item");
    server.post("/v1/jobs", " ".repeat(100_000)).problem(413, "too_large");
    assert!(server.rows("/v1/jobs").is_empty());
}

#[test]
fn canceling_or_deleting_a_job_or_its_dataset_stops_the_work() {
    let server = Server::start(&[]);
    let dataset = server.upload("endless", endless());
    let stops: [&dyn Fn(&str); 3] = [
        &|job| {
            assert_eq!(server.post(&format!("{job}/cancel"), "").json(200)["status"], "canceled");
            server.get(&format!("{job}/results")).problem(409, "no_results");
        },
        &|job| assert_eq!(server.delete(job).status, 204),
        &|_| assert_eq!(server.delete(&dataset).status, 204),
    ];
    for stop in stops {
        let job = server.submit(endless_job());
        until(|| server.metric(RUNNING) == 1.0);
        stop(&job);
        until(|| server.metric(RUNNING) == 0.0);
    }
    until(|| server.metric("basketry_memory_reserved_bytes") == 0.0);
}

#[test]
fn a_job_that_runs_out_of_time_holds_the_problem() {
    let server = Server::start(&["--job-time-limit", "0.05"]);
    server.upload("endless", endless());
    let failed = server.ended(&server.submit(endless_job()));
    assert!(failed["status"] == "failed" && failed["error"]["status"] == 422, "{failed}");
    assert_eq!(failed["error"]["code"], "time_limit");
}

#[test]
fn a_small_job_passes_big_ones_and_a_full_queue_still_takes_cancel() {
    let server = Server::start(&["--threads", "1"]);
    let (_, small) = (server.upload("endless", endless()), server.upload("small", SMALL));
    // Equal jobs would share one slot.
    let big = |number: usize| {
        server.submit(json!({"dataset": "endless", "kind": "maximal", "min_count": 2 + number}))
    };
    let mut jobs: Vec<_> = (0..4).map(big).collect();
    until(|| server.metric(RUNNING) == 4.0 && server.metric(r#"basketry_jobs{status="running"}"#) == 4.0);
    jobs.push(big(4));
    assert_eq!(server.ended(&server.submit(json!({"dataset": "small"})))["total"], 3);
    assert_eq!(server.get(&jobs[4]).json(200)["status"], "queued");

    jobs.extend((5..128).map(|_| big(5)));
    let refused = server.post("/v1/jobs", endless_job().to_string());
    refused.problem(503, "busy");
    assert_eq!(refused.header("retry-after"), "1");
    assert_eq!(server.rows(&format!("{small}/rules?min_count=1")).len(), 2);
    server.post(&format!("{}/cancel", jobs[0]), "").json(200);
    until(|| server.get(&jobs[4]).json(200)["status"] == "running");
    server.submit(endless_job());
}

#[test]
fn only_the_latest_ended_jobs_are_kept() {
    let mut server = Server::start(&["--keep-jobs", "2"]);
    server.upload("d", SMALL);
    let ended: Vec<Value> = (0..4).map(|_| server.ended(&server.submit(json!({"dataset": "d"})))).collect();
    let latest = [ended[3].clone(), ended[2].clone()];
    assert_eq!(server.rows("/v1/jobs?limit=1"), latest);
    server.restart();
    assert_eq!(server.rows("/v1/jobs"), latest);
}
