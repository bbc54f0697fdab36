#!/usr/bin/env bash
# The commands as users call them.
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"

measure compare
echo "default comparison: $wall_s s, $(ratio "$cpu_s" "$wall_s") cores busy, $peak_mb MB"

measure compare corridor -p peschlow --no-plots
one_s=$wall_s
measure compare corridor -p thesis --no-plots
echo "corridor, the thesis's five: $wall_s s, $(ratio "$wall_s" "$one_s") times peschlow alone, $peak_mb MB"

study=(compare chaos station -p 'thesis,metis,lookahead' --ranks '4,8' --seeds 8 --duration 60 --no-plots)
measure "${study[@]}" --jobs 1
one_s=$wall_s
measure "${study[@]}" --jobs 2
echo "224 runs: $wall_s s on 2 workers, $(ratio "$one_s" "$wall_s") times as fast as on 1"

measure record station --duration 60 -o station.trace
echo "record station --duration 60: $wall_s s"
measure tune station.trace --runs 40 --no-plots
echo "tune of that trace, 40 runs: $wall_s s"
measure compare station.trace --no-plots --out baseline
echo "compare of it: $wall_s s"
for words in "check baseline" "info station.trace" "live station.trace -p kmeans --ranks 2 --no-plots" list --help; do
    read -ra command <<<"$words"
    measure "${command[@]}"
    echo "$words: $wall_s s"
done
