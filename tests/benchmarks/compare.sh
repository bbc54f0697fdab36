#!/usr/bin/env bash
# The default comparison, the share of its plots and report, and what runs and workers share.
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"

# The share is a small difference of two times, so each is the best of three.
bare_s=9999 full_s=9999
for _ in 1 2 3; do
    measure compare --no-plots
    bare_s=$(printf '%s\n' "$bare_s" "$wall_s" | sort -g | head -1)
    measure compare
    full_s=$(printf '%s\n' "$full_s" "$wall_s" | sort -g | head -1)
done
echo "default comparison: $full_s s, $(ratio "$cpu_s" "$wall_s") cores busy, $peak_mb MB"
awk -v bare="$bare_s" -v full="$full_s" -v bytes="$(stat -c %s results/report.html)" \
    'BEGIN { printf "its plots and its report of %.1f MB: %.0f%% of that\n", bytes / 1e6, 100 * (1 - bare / full) }'

measure compare corridor -p peschlow --no-plots
one_s=$wall_s
measure compare corridor -p thesis --no-plots
echo "corridor, the thesis's five: $wall_s s, $(ratio "$wall_s" "$one_s") times peschlow alone, $peak_mb MB"

study=(compare chaos station -p 'thesis,metis,lookahead' --ranks '4,8' --seeds 8 --duration 60 --no-plots)
measure "${study[@]}" --jobs 1
one_s=$wall_s
measure "${study[@]}" --jobs 2
echo "224 runs: $wall_s s on 2 workers, $(ratio "$one_s" "$wall_s") times as fast as on 1"
