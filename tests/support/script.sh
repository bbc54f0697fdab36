# shellcheck shell=bash
# Sourced by test scripts: runs them in a scratch folder, and stops at the first failure.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CROWDCUT_CACHE_MB=0
export XDG_CACHE_HOME=$scratch/.cache

fail() {
    echo "FAILED at ${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# expect_exit STATUS COMMAND... leaves what the command printed in the file `output`.
expect_exit() {
    local expected=$1 status=0
    shift
    "$@" >output 2>&1 || status=$?
    [[ $status == "$expected" ]] || fail "exit $status, not $expected, from $*: $(cat output)"
}

expect_output() {
    grep -qF -- "$1" output || fail "no '$1' in: $(cat output)"
}

expect_equal() {
    [[ $1 == "$2" ]] || fail "'$1' is not '$2'"
}

# await COMMAND... repeats it until it succeeds.
await() {
    for _ in {1..1200}; do
        "$@" && return
        sleep 0.05
    done
    fail "gave up waiting for $*"
}

# csv_column FILE NAME prints one column of a CSV file without quoted commas.
csv_column() {
    awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) c = i; next }
                          { print $c } END { exit !c }' "$1"
}

# Followed by a process count and a command, runs it on this machine's shared memory.
# shellcheck disable=SC2034
MPI_RUN=(mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1
    --mca btl 'self,vader' --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 -n)
