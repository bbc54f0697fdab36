#!/usr/bin/env bash
# Records the project's baseline anew, for every built-in partitioner at each of its levels.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
program=$(realpath "${CROWDCUT:-$here/../../build/crowdcut}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cd "$scratch"
"$program" compare chaos evacuation station -p all --agents 1500 --duration 80 --seeds 2 --no-plots
cp results/runs.csv "$here"
jq 'del(.workers) | .files = ["runs.csv"]' results/manifest.json >"$here/manifest.json"
