#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
study=(compare chaos station -p 'kmeans,hybrid,metis:every=20' --ranks '2,5' --seeds 4 --agents 500
    --duration 20 --no-plots)

same_results() {
    local file
    for file in runs.csv steps.csv summary.csv; do
        cmp "whole/$file" "$1/$file"
    done
    [[ ! -e $1/.unfinished ]] || fail "$1 is unfinished"
}

start_ms=$(date +%s%3N)
expect_exit 0 "$CROWDCUT" "${study[@]}" --out whole
length_ms=$(($(date +%s%3N) - start_ms))

# interrupt SIGNAL FOLDER [PROCESSES] starts or resumes the study, and ends it at a random moment.
interrupt() {
    local moment_ms=$((20 + RANDOM % length_ms))
    local program=("$CROWDCUT" "${study[@]}" --out "$2" --resume)
    if (($# > 2)); then
        moment_ms=$((moment_ms + 300))
        program=("${MPI_RUN[@]}" "$3" "${program[@]}")
    fi
    timeout --foreground -s "$1" "${moment_ms}e-3" "${program[@]}" >/dev/null 2>&1 </dev/null || true
    [[ ! -e $2/runs.csv ]] || cmp whole/runs.csv "$2/runs.csv"
    flock "$2" true # waits for a process that is still dying
}

RANDOM=1
for signal in KILL INT TERM; do
    mkdir "$signal"
    for _ in 1 2 3; do interrupt "$signal" "$signal"; done
    expect_exit 0 "$CROWDCUT" "${study[@]}" --out "$signal" --resume
    same_results "$signal"
done

for processes in 1 2 5; do
    expect_exit 0 "${MPI_RUN[@]}" "$processes" "$CROWDCUT" "${study[@]}" --out "mpi-$processes" </dev/null
    same_results "mpi-$processes"
    mkdir "broken-$processes"
    interrupt TERM "broken-$processes" "$processes"
    expect_exit 0 "${MPI_RUN[@]}" "$processes" "$CROWDCUT" "${study[@]}" --out "broken-$processes" \
        --resume </dev/null
    same_results "broken-$processes"
done

# A limit on file sizes stands in for a full disk. It lets the runs through, but not steps.csv.
short_of_space() (
    trap '' XFSZ
    ulimit -f 32
    exec "$CROWDCUT" "$@"
)
expect_exit 1 short_of_space "${study[@]}" --out full
expect_output "--resume"
expect_equal "$(ls full)" ""
expect_exit 1 "$CROWDCUT" "${study[@]}" --out full
expect_output "interrupted study"
expect_exit 1 "$CROWDCUT" "${study[@]}" --view 7 --out full --resume
expect_output "begun with another --view"
expect_exit 0 "$CROWDCUT" compare --out full --resume --no-plots
same_results full

expect_exit 0 "$CROWDCUT" record groups --duration 4 -o moves.trace
expect_exit 0 "$CROWDCUT" compare moves.trace -p kmeans --no-plots --out changed
expect_exit 0 "$CROWDCUT" record chaos --duration 1 -o moves.trace --force
expect_exit 1 "$CROWDCUT" compare moves.trace -p kmeans --no-plots --out changed --resume
expect_output "another content of moves.trace"

# most_workers OPTION... counts those that run side by side, with 50 MB of memory.
most_workers() {
    (ulimit -m 50000 && exec "$CROWDCUT" compare groups --duration 4 --seeds 2 --timeout 0.5 --no-plots \
        --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_faulty.so" -p faulty:fault=4 "$@" &>/dev/null) &
    while kill -0 $! 2>/dev/null; do
        pgrep --count --parent $! || true
        sleep 0.05
    done | sort -n | tail -n 1
}
expect_equal "$(most_workers)" 1
expect_equal "$(most_workers --jobs 2)" 2

# Runs that fail in any way keep their rows and reasons, and the others are unharmed.
faulty=(compare groups --duration 4 --no-plots --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_faulty.so")
expect_exit 0 "$CROWDCUT" "${faulty[@]}" -p kmeans,faulty:fault=0,metis --out sound
expect_exit 1 "$CROWDCUT" "${faulty[@]}" -p kmeans,faulty:fault=0/1/2/3/4/5,metis --timeout 2 --out faulty
expect_equal "$(grep -v failed: faulty/runs.csv)" "$(cat sound/runs.csv)"
for reason in 'fault=1.*the rank 8 in frame 10' 'fault=2.*not today' 'fault=3.*crashed (Aborted)' \
    'fault=4.*outlasted the timeout of 2 s' 'fault=5.*crashed (ended'; do
    grep -q "$reason" faulty/runs.csv || fail "no $reason in $(cat faulty/runs.csv)"
done
expect_exit 1 "${MPI_RUN[@]}" 3 "$CROWDCUT" "${faulty[@]}" -p kmeans,faulty:fault=0/1/2/3/4/5,metis \
    --timeout 2 --out faulty-mpi </dev/null
cmp faulty/runs.csv faulty-mpi/runs.csv
