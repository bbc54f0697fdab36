#!/usr/bin/env bash
# How well a single source keeps two cores busy.
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"

measure record station --duration 120 -o station.trace
for job in 'compare station --duration 240' 'compare station.trace' 'compare station.trace -p kmeans' \
    'tune station --duration 30 --runs 40' 'tune station.trace --runs 40'; do
    read -ra words <<<"$job --no-plots"
    measure "${words[@]}" --jobs 1
    one_s=$wall_s
    measure "${words[@]}" --jobs 2
    echo "$job: $wall_s s, $(ratio "$cpu_s" "$wall_s") cores busy, $(ratio "$one_s" "$wall_s") times as fast as on one"
done
