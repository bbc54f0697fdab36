#!/usr/bin/env bash
# The crowd model alone: the built-in scenarios, ten times the agents, and fresh towns.
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/support/timing.sh
source "$here/../support/timing.sh"
bench=$(dirname "$CROWDCUT")/tests/bench_crowd

{
    "$bench"
    "$bench" sync 500000
    for houses in 10 100 1000; do
        awk -v seed="${SEED:-1}" -v houses=$houses -v agents=10000 -v seconds=120 \
            -f "$here/town.awk" >$houses-houses
        "$bench" $houses-houses
    done
} | awk '{ line[NR] = $0; ns[NR] = $(NF - 3) }
         $1 == "sync" && !base { base = ns[NR] }
         END { for (i = 1; i <= NR; i++) printf "%s %6.2f times sync\n", line[i], ns[i] / base }'
