#!/usr/bin/env bash
# Reading a CSV trace and a .trace, beside pandas.read_csv, and the size of recorded scenarios.
# Usage: tests/benchmarks/readers.sh [ROWS [SCENARIO_SECONDS]]. Each time is the best of three.
set -euo pipefail
rows=${1:-5000000}
duration=${2:-30}
crowdcut=${CROWDCUT:-build/crowdcut}
bench=$(dirname "$crowdcut")/tests/bench_readers
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

best() { for _ in 1 2 3; do "$@"; done | sort -g | head -n 1; }

# Prints seconds, CPU seconds and peak kB for the whole program, which also sorts, checks and writes a .trace.
import() {
    /usr/bin/python3 -I -S -c 'import os, sys, time
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[
    (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)' "$crowdcut" info "$scratch/walk.csv" "$@"
}

# The same for read_csv alone, without starting Python.
pandas() {
    /usr/bin/python3 -c 'import pandas, resource, sys, time
start, cpu = time.perf_counter(), time.process_time()
pandas.read_csv(sys.argv[1])
print(time.perf_counter() - start, time.process_time() - cpu,
      resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)' \
        "$scratch/walk.csv"
}

show() {
    awk -v name="$1" -v rows="$rows" -v peer="${peer%% *}" '{
        printf "%-22s %7.2f ns a row %6.1fx pandas", name, $1 / rows * 1e9, peer / $1
        print (NF > 1 ? sprintf(" %7.2f ns of CPU %6.0f MB", $2 / rows * 1e9, $3 / 1024) : "") }' <<<"$2"
}

"$bench" make "$rows" >"$scratch/walk.csv"
"$crowdcut" record "$scratch/walk.csv" -o "$scratch/walk.trace" >/dev/null
echo "$rows rows"
peer=$(best pandas)
show "pandas.read_csv" "$peer"
show "CSV, one core" "$(best import --jobs 1)"
show "CSV, all $(nproc) cores" "$(best import)"
show ".trace" "$(best "$bench" read "$scratch/walk.trace")"

echo "the first $duration s of each scenario as a .trace"
for scenario in groups chaos evacuation corridor station; do
    trace=$scratch/$scenario.trace
    "$crowdcut" record "$scenario" --duration "$duration" -o "$trace" >/dev/null
    awk -v name="$scenario" -v bytes="$(stat -c %s "$trace")" \
        -v rows="$("$crowdcut" info "$trace" --json | jq .rows)" \
        -v seconds="$(best "$bench" read "$trace")" 'BEGIN {
        printf "%-22s %7.2f ns a row %6.2f bytes a row\n", name, seconds / rows * 1e9, bytes / rows }'
done
