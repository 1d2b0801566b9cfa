#!/bin/sh
# Holds the service to its spec with generated requests: no 500, and no answer that breaks the schema.
# Usage: tests/schemathesis.sh [PROGRAM], with schemathesis installed from PyPI.
set -eu
program=$(realpath "${1:-target/release/basketry}")
config=$(realpath "$(dirname "$0")/schemathesis.toml")
folder=$(mktemp -d)
cd "$folder"

"$program" serve --listen 127.0.0.1:0 --memory-limit 512MiB --time-limit 2 --job-time-limit 2 2>log &
server=$!
trap 'kill $server; wait $server; rm -rf "$folder"' EXIT
until url=$(grep -o 'http://[0-9.:]*' log); do
    kill -0 $server
    sleep 0.1
done

# Real data and a real job, so that requests get past "not found".
curl -fsS "$url/example.csv" | curl -fsS -o /dev/null --data-binary @- "$url/v1/datasets?id=groceries"
JOB=$(curl -fsS -d '{"dataset": "groceries", "kind": "rules"}' "$url/v1/jobs" | cut -d '"' -f 4)
export JOB
schemathesis --config-file "$config" run "$url/openapi.yaml"
