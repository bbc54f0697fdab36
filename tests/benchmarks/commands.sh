#!/usr/bin/env bash
# Each command on a small and a large fresh town, beside the time that its crowd takes to move.
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/support/timing.sh
source "$here/../support/timing.sh"

timed() {
    measure "$@"
    base_s=${base_s:-$wall_s}
    printf '%8.3f s %8.2f times the first %5d MB  %s\n' "$wall_s" "$(ratio "$wall_s" "$base_s")" "$peak_mb" "$*"
}

for agents in 200 10000; do
    printf '\n%d agents for 30 s\n' $agents
    awk -v seed="${SEED:-1}" -v houses=$((10 + agents / 100)) -v agents=$agents -v seconds=30 \
        -f "$here/town.awk" >town.xml
    base_s=
    timed info town.xml
    timed record town.xml -o town.trace --force
    timed info town.trace
    timed compare town.trace --no-plots -o baseline --force
    timed compare town.trace
    timed compare town.trace -p all --no-plots
    timed check baseline
    timed tune town.trace --runs 40 --no-plots
    timed benchmark town.trace --against metis,kmeans --ranks 8 --costs walksim --seeds 1
    timed live town.xml -p kmeans --ranks 2 --no-plots
    timed live town.trace -p kmeans --ranks 2 --no-plots
done

printf '\nwithout a source\n'
base_s=
timed --help
timed list
timed calibrate --duration 0.4 --force
timed reproduce --quick --part replay --duration 10
