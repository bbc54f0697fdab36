#!/usr/bin/env bash
# lookahead's own time beside Zoltan's RCB called every 10 ticks, its growth, and a live race.
# Usage: lookahead.sh [time|growth|live]...
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"

# Prints each run's seconds in the partitioner.
partition_s() {
    measure compare "$@" --no-plots
    awk -F, 'NR > 1 { printf "%s ", $NF } END { print "" }' results/timings.csv
}

part_time() {
    printf '%-12s %6s %12s %9s %6s\n' source ranks 'lookahead s' 'zoltan s' ratio
    for source in groups chaos evacuation corridor station; do
        partition_s "$source" --ranks 8,32 -p lookahead,zoltan-rcb:level=agents:every=10 |
            awk -v source="$source" '{ print source, 8, $1, $2; print source, 32, $3, $4 }'
    done | awk '{ printf "%-12s %6d %12.2f %9.2f %6.2f\n", $1, $2, $3, $4, $3 / $4
                  ours += $3; theirs += $4 }
            END { printf "%-19s %12.2f %9.2f %6.2f\n", "in all", ours, theirs, ours / theirs }'
}

# Everybody walks to a random goal, which mixes the ranks as much as walkers can.
part_growth() {
    printf '%-9s %6s %12s %23s\n' agents ranks 'lookahead s' 'ns an agent and second'
    for ranks in 16 128 1024; do
        local agents=$((ranks * 1000000 / 1024)) side
        side=$(awk -v agents=$agents 'BEGIN { print int(sqrt(20 * agents)) }')
        echo "<scenario version='1' duration='20' sector-size='25'> <area box='0 0 $side $side'/>
              <group count='$agents'> <goal/> </group> </scenario>" >square.xml
        partition_s square.xml --ranks $ranks -p lookahead |
            awk -v n=$agents -v k=$ranks '{ printf "%-9d %6d %12.2f %23.0f\n", n, k, $1, $1 / n / 20e-9 }'
    done
}

# The benchmark picks the peer under this machine's prices. The sides take turns; the best counts.
part_live() {
    local agent=(--ranks 2 --agent-work 2 --agent-bytes 20000)
    local crowd=(evacuation --agents 1000 --duration 240) peer
    measure calibrate "${agent[@]}" -p lookahead -o prices.json
    measure benchmark "${crowd[@]}" --ranks 2 --seeds 1 --costs prices.json
    peer=$(awk '$1 == "evacuation" { print $NF; exit }' output)
    for side in lookahead "$peer" lookahead "$peer"; do
        measure live "${crowd[@]}" "${agent[@]}" --costs prices.json -p "$side" --no-check --no-plots
        echo "$side $wall_s"
    done | awk -v peer="$peer" '!($1 in best) || $2 < best[$1] { best[$1] = $2 }
        END { printf "live: lookahead %.2f s, %s %.2f s, ratio %.3f\n", best["lookahead"], peer,
                     best[peer], best["lookahead"] / best[peer] }'
}

(($#)) || set -- time growth live
for part in "$@"; do
    "part_$part"
done
