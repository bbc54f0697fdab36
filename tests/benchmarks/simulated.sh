#!/usr/bin/env bash
# examples/particles.c on a cluster that SimGrid simulates, with 2,000 particles a rank: how a call's
# time and the largest rank's memory grow, and how well replay predicts the tick. The prices come from
# a run on one rank and from the network. Computation counts at the time that it takes here.
# Usage: simulated.sh [RANKS...]. $PARTITIONERS lists those to try, and $PROGRAM keeps the build.
root=$PWD
# shellcheck source=tests/support/timing.sh
source tests/support/timing.sh
sizes=("$@")
((${#sizes[@]})) || sizes=(16 64 256 1024)
read -ra partitioners <<<"${PARTITIONERS:-lammps-rcb lammps-shift static:level=regions}"
export EVERY=4
ticks=8 each=2000 latency_us=1 gigabytes_s=12.5

PROGRAM=${PROGRAM:-$PWD/particles}
if [[ ! -e $PROGRAM ]]; then
    mapfile -t sources < <(find "$root/partitioners" -name '*.c' | grep -vE '/peers/(scotch|zoltan)')
    wrapped=(malloc calloc aligned_alloc realloc free crowdcut_partitioner_{assign,destroy})
    cc -shared -fPIC -fvisibility=protected -I/usr/include/smpi -std=c11 -O3 -fno-trapping-math \
        -fopenmp-simd -ffp-contract=off -fno-math-errno -D_GNU_SOURCE \
        -DSMPI_NO_OVERRIDE_MALLOC '-DCROWDCUT_VERSION=""' -I"$root" -I"$root/partitioners" \
        "$root/examples/particles.c" "$root/tests/benchmarks/simulated/probe.c" "${sources[@]}" \
        "${wrapped[@]/#/-Wl,--wrap=}" -lsimgrid -lmetis -lm -o "$PROGRAM"
fi
cat >cluster.xml <<END
<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node" suffix="" radical="0-1023" speed="1Gf"
           bw="${gigabytes_s}GBps" lat="$(ratio "$latency_us" 2)us" sharing_policy="SPLITDUPLEX"/>
</platform>
END

# simulate RANKS PARTITIONER PARTICLES sets tick_s, call_s and bytes.
simulate() {
    smpirun -np "$1" -platform cluster.xml --cfg=smpi/host-speed:1Gf --cfg=network/model:CM02 \
        --cfg=network/TCP-gamma:0 --cfg=smpi/coll-selector:mpich --cfg=smpi/cpu-threshold:0 \
        --cfg=contexts/stack-size:1024 "$PROGRAM" "$2:every=$EVERY" "$3" "$ticks" >simulation 2>&1 ||
        { tail simulation >&2 && exit 1; }
    read -r _ tick_s call_s bytes < <(grep ^measured simulation)
}

simulate 1 static:level=regions "$each"
agent_us=$(awk -v tick="$tick_s" -v each="$each" 'BEGIN { print 1e6 * tick / each }')
# A copy has 40 bytes, and is handled about as often as an own particle outside the force loop.
copy_us=$(awk -v agent="$agent_us" -v speed="$gigabytes_s" 'BEGIN { print agent / 10 + 0.04 / speed }')
costs=agent=$agent_us,halo=$copy_us,migration=$copy_us,message=$latency_us,operation=0.001
echo "prices in microseconds: $costs"

printf '%-22s %6s %9s %9s %9s %10s %10s\n' partitioner ranks call_ms memory_MB tick_ms replay_err load_err
for ranks in "${sizes[@]}"; do
    TRACE=trace.csv simulate 1 static:level=regions $((each * ranks))
    side=$(awk -v n=$((each * ranks)) 'BEGIN { c = int(sqrt(n)); print 2 * (c + (c * c < n)) }')
    measure compare trace.csv --world "0,0,$side,$side" --view 3 --ticks-per-frame 1 --ranks "$ranks" \
        --every "$EVERY" -p "$(IFS=, && echo "${partitioners[*]}")" --costs "$costs" --no-plots
    for partitioner in "${partitioners[@]}"; do
        simulate "$ranks" "$partitioner" $((each * ranks))
        awk -F, -v name="$partitioner" -v agent="$agent_us" -v tick="$tick_s" -v call="$call_s" -v bytes="$bytes" '
            NR == 1 { for (i = 1; i <= NF; i++) c[$i] = i }
            $c["partitioner"] == name {
                ideal = 1e-6 * agent * $c["mean_work"]
                printf "%-22s %6d %9.3f %9.2f %9.3f %+9.1f%% %+9.1f%%\n", name, $c["ranks"], 1e3 * call,
                    bytes / 1e6, 1e3 * tick, 100 * (ideal * (1 + $c["overhead"]) / tick - 1),
                    100 * (ideal * (1 + $c["imbalance"]) / tick - 1) }' results/runs.csv
    done
done
