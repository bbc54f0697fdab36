#!/usr/bin/env bash
# The live engine on 2 ranks beside LAMMPS, its halo traffic, and its ranks' memory.
# Usage: live.sh [lammps|sync|memory|evenness]...
lammps_input=$(realpath "$(dirname "$0")/live.lammps")
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"

live() {
    measure live "$@" --no-check --no-plots
}

# over_ranks sum|max PATTERN combines the ranks' totals of the columns whose names match.
over_ranks() {
    awk -F, -v how="$1" -v pattern="^($2)\$" '
        NR == 1 { for (i = 1; i <= NF; i++) wanted[i] = $i ~ pattern; next }
        { own = 0; for (i = 1; i <= NF; i++) own += wanted[i] * $i
          all = how == "sum" ? all + own : own > all ? own : all }
        END { printf "%.6f\n", all }' results/ranks.csv
}

# Million force evaluations a second, leaving out each program's start. Agents steer on 2 ticks in
# 5, and LAMMPS on each.
our_speed() {
    live corridor.xml --ranks 2 -p "$1:every=10:trigger=0.05"
    ratio "$((agents * (ticks - 1) * 2 / 5))e-6" \
        "$(over_ranks max '(agents|synchronisation|partitioning|migration|waiting|output)_s')"
}

lammps_speed() {
    mpirun --allow-run-as-root --oversubscribe --bind-to none --host localhost:2 -n 2 \
        --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 \
        lmp -log none -in "$lammps_input" -var agents "$agents" -var depth "$depth" \
        -var width "$width" -var length $((depth + 1680)) -var ticks "$ticks" </dev/null |
        awk '/^Loop time/ { printf "%.2f", $9 * $12 / $4 / 1e6; found = 1 } END { exit !found }'
}

best_of() {
    sort -g "$1" | tail -n 1
}

# race NAME AGENTS DEPTH WIDTH TICKS. The sides take turns, and each one's best counts.
race() {
    agents=$2 depth=$3 width=$4 ticks=$5
    cat >corridor.xml <<END
<scenario version="1" duration="$((ticks / 25))" sector-size="20" view="5">
  <area box="0 0 $((depth + 1680)) $width"/>
  <group count="$agents" box="0 0 $depth $width" speed="2"> <goal by="1680 0"/> </group>
</scenario>
END
    rm -f ./*.speeds
    for _ in $(seq "${REPEATS:-3}"); do
        { lammps_speed && echo; } >>lammps.speeds
        for level in sectors agents; do
            { our_speed "zoltan-rcb:level=$level" && echo; } >>"$level.speeds"
        done
    done
    echo "$1: LAMMPS does $(best_of lammps.speeds) million force evaluations a second"
    for level in sectors agents; do
        echo "  level $level: $(best_of "$level.speeds") million," \
            "$(ratio "$(best_of "$level.speeds")" "$(best_of lammps.speeds)") times as many"
    done
}

bench_lammps() {
    race corridor 25000 320 400 1500
    race "ten times the size" 250000 1012 1265 200
    race "ten times as dense" 25000 101 127 500
}

# Megabytes of halo a tick.
halo_of() {
    live sync --agents "$1" --sync "$2" --duration "$3" --ranks 8 -p kmeans
    ratio "$(over_ranks sum halo_bytes)" "$(($3 * 25))e6"
}

bench_sync() {
    local crowd partial full
    for crowd in 300000 500000; do
        partial=$(halo_of "$crowd" partial 20)
        full=$(halo_of "$crowd" full 4)
        echo "sync, $crowd agents on 8 ranks: $partial MB of halo a tick with partial," \
            "$full MB with full, $(ratio "$full" "$partial") times as much"
    done
}

bench_memory() {
    local ranks
    for ranks in 1 2 4 8 16; do
        live sync --agents 2000000 --duration 0.5 --ranks "$ranks" -p static
        echo "2,000,000 agents on $ranks ranks: the largest takes" \
            "$(ratio "$(over_ranks max peak_memory_bytes)" 1e6) MB"
    done
}

column_of() {
    awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) c = i; next }
                          { print $c }' results/ranks.csv
}

most_over_median() {
    sort -g | awk '{ v[NR] = $1 } END { median = (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2
                                        printf "%.2f (%.3g MB)", v[NR] / median, median / 1e6 }'
}

# The first placing of the agents is alike on all ranks and would hide the calls, so it is taken off.
evenness_of() {
    live "$@" --ranks 16 --duration 0.04
    column_of partitioning_bytes >first
    live "$@" --ranks 16 --duration 0.48
    printf '  %-11s %-34s memory %s, partitioning bytes %s\n' "$1" "$3" \
        "$(column_of peak_memory_bytes | most_over_median)" \
        "$(column_of partitioning_bytes | paste - first | awk '{ print $1 - $2 }' | most_over_median)"
}

# The last method gathers by nature.
bench_evenness() {
    local crowd=(--agents "${AGENTS:-1000000}") method
    echo "${crowd[1]} agents on 16 ranks, with 3 calls; the largest rank over the median (and that median):"
    measure record sync "${crowd[@]}" --duration 0.48 -o sync.trace
    evenness_of sync.trace -p lammps-rcb:every=5
    for method in lammps-shift lammps-rcb zoltan-rcb:level={regions,agents} \
        zoltan-{rib,hsfc}:level=agents kmeans:level={sectors,agents}; do
        evenness_of sync -p "$method:every=5" "${crowd[@]}"
    done
}

parts=("$@")
((${#parts[@]})) || parts=(lammps sync memory evenness)
for part in "${parts[@]}"; do
    "bench_$part"
done
