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

# Set-up: towns of about 2,500, 10,000 and 40,000 corners, in which a few agents take a few steps.
for houses in 440 1750 7000; do
    awk -v seed="${SEED:-1}" -v houses=$houses -v agents=100 -v seconds=1 \
        -f "$here/town.awk" >$houses-houses
    "$bench" $houses-houses | awk '{ print $1, "opens in", $6, "s" }'
done
