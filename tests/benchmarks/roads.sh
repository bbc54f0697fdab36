#!/usr/bin/env bash
# A city of 100,000 roads and 50 million rows: the memory of a comparison, and replay's time for a row
# on the roads and on grids. The time of a run over one second is taken off, as the cost of starting.
# Usage: tests/benchmarks/roads.sh [JUNCTIONS_A_SIDE CARS SECONDS]
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"
side=${1:-159} cars=${2:-25000} seconds=${3:-2000}
city=$(dirname "$CROWDCUT")/tests/bench_city
rows=$((cars * seconds))

"$city" "$side" >city.net.xml
measure record - --view 50 -o city.trace < <("$city" "$side" "$cars" "$seconds")
echo "$(grep -c '<edge id="e' city.net.xml) roads, $rows rows"
echo "reading the XML: $cpu_s s of processor time, $peak_mb MB"

# per_row TITLE OPTION...
per_row() {
    local run=(compare city.trace -p metis:every=1000000 --ranks 8 --no-plots --jobs 1 "${@:2}")
    measure "${run[@]}" --duration 1
    local start_s=$cpu_s
    measure "${run[@]}"
    printf '%-32s %5s s to start %6.0f ns a row %5d MB\n' "$1" "$start_s" \
        "$(awk -v all="$cpu_s" -v start="$start_s" -v rows=$rows 'BEGIN { print (all - start) / rows * 1e9 }')" "$peak_mb"
}
per_row roads --sectors city.net.xml
per_row 'a grid of as many sectors' --sector-size 75
per_row 'the default grid'
