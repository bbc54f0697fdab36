#!/usr/bin/env bash
# Plans on one day of SUMO's traffic and scores on another, beside METIS. SUMO takes four minutes;
# TRAFFIC=FOLDER keeps its files for the next time.
traffic=$(realpath -m "${TRAFFIC:-.}")
SUMO_SEED=${SEED:-}
# shellcheck source=tests/support/sumo.sh
source "$(dirname "$0")/../support/sumo.sh"
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"
[[ -n ${TRAFFIC:-} ]] || traffic=$PWD

for network in town city map; do
    [[ -e $traffic/$network-2.xml.gz ]] || (mkdir -p "$traffic" && cd "$traffic" && "sumo_$network")
    for day in 1 2; do
        measure record "$traffic/$network-$day.xml.gz" --sectors "$traffic/$network.net.xml" --view 20 \
            -o $day.trace --force
    done
    for price in 400 20; do
        measure compare 2.trace --ranks 8,32 --seeds 3 --costs halo=0.25,migration=$price --no-plots \
            -p metis-network,metis-traffic:from=1.trace,planned:from=1.trace,planned:from=2.trace
        paste -d, results/{runs,timings}.csv | sed "s/^/$network,$price,/" >>all.csv
    done
done

awk -F, 'NR == 1 { for (i = NF; i > 0; i--) at[$i] = i }
    $3 == "source" { next }
    { key = sprintf("%-8s %5d %5d", $1, $2, $at["ranks"]); if (!(key in seen)) order[seen[key] = ++cases] = key
      overhead[key, $at["partitioner"]] += 100 * $at["overhead"] / 3
      if ($at["partitioner"] ~ /^planned/) { seconds += $at["partition_s"]; plans++ } }
    END { print "Overhead in % on the second day, as a mean of 3 seeds"
        print "network  price ranks  metis-network metis-traffic planned hindsight"
        for (c = 1; c <= cases; c++) {
            key = order[c]; bare = overhead[key, "metis-network"]; traffic = overhead[key, "metis-traffic:from=1.trace"]
            ours = overhead[key, "planned:from=1.trace"]; hindsight = overhead[key, "planned:from=2.trace"]
            printf "%s %14.1f %13.1f %7.1f %9.1f\n", key, bare, traffic, ours, hindsight
            over_bare += log(bare / ours); over_traffic += log(traffic / ours); ceiling += log(bare / hindsight)
            if (c == 1 || bare / ours < least) least = bare / ours
            if (c == 1 || ours / traffic > worst) worst = ours / traffic }
        printf "%.2f times less than metis-network, at least %.2f; with hindsight %.2f\n", exp(over_bare / cases), least, exp(ceiling / cases)
        printf "%.2f times less than metis-traffic; at worst %+.1f%% from it\n", exp(over_traffic / cases), 100 * (worst - 1)
        printf "%.1f s of processor time a plan\n", seconds / plans }' all.csv
