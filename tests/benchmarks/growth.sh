#!/usr/bin/env bash
# How the default comparison's processor time and memory grow with each dimension of the job.
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"

# job AGENTS SECONDS SECTOR_SIZE RANKS [OPTION...]
job() {
    measure compare sync --agents "$1" --duration "$2" --sector-size "$3" --ranks "$4" --view 5 \
        --jobs 1 "${@:5}"
}

tenfold() {
    job "${@:2}" --no-plots
    echo "10 times the $1: $(ratio "$cpu_s" "$base_s") times the time, $peak_mb MB"
}

job 40000 20 50 16 --no-plots
base_s=$cpu_s
echo "40,000 agents, 500 frames, 3,600 sectors, 16 ranks: $cpu_s s, $peak_mb MB"
tenfold agents 400000 20 50 16
tenfold frames 40000 200 50 16
tenfold sectors 40000 20 15.8 16
tenfold ranks 40000 20 50 160

job 1000000 4 6 1024
echo "1,000,000 agents, 100 frames, 250,000 sectors, 1,024 ranks: $wall_s s, $peak_mb MB," \
    "report of $(($(stat -c %s results/report.html) / 1000)) kB"
