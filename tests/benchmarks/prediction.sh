#!/usr/bin/env bash
# Predicted tick times against measured ones, where communication is a large part of the tick. It
# calibrates, predicts with `compare` for scenarios that the fit has not seen, and then runs them.
# Usage: prediction.sh [tcp [RATE] | shared [RANKS]]
# With tcp, each of two ranks has its own host, in network namespaces that this script makes and that
# end with it. RATE, as 2gbit, limits their link. Each rank needs an idle core.
mode=${1:-tcp}
if [[ $mode == tcp && -z ${HAS_OWN_NETWORK:-} ]]; then
    if ((EUID != 0)); then
        echo "Skipped: only root can make the hosts."
        exit 0
    fi
    HAS_OWN_NETWORK=1 exec unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"

mpirun=(mpirun --allow-run-as-root --bind-to none --mca pml ob1)

make_hosts() {
    mount -t tmpfs none /run
    ip netns add 192.0.2.1
    ip netns add 192.0.2.2
    ip link add eth0 netns 192.0.2.1 type veth peer name eth0 netns 192.0.2.2
    for host in 192.0.2.1 192.0.2.2; do
        ip -n "$host" address add "$host/24" dev eth0
        ip -n "$host" link set lo up
        ip -n "$host" link set eth0 up
        [[ -z $1 ]] || tc -n "$host" qdisc add dev eth0 root tbf rate "$1" burst 64k latency 100ms
    done
    cat >remote <<'END'
host=$1
shift
exec ip netns exec "$host" unshare --uts sh -c "hostname host${host##*.}; $*"
END
    mpirun=(ip netns exec 192.0.2.1 "${mpirun[@]}" --mca plm_rsh_agent "sh $PWD/remote"
        --mca btl "self,tcp" --mca btl_tcp_if_include eth0 --mca oob_tcp_if_include eth0
        --host "192.0.2.1,192.0.2.2")
}

if [[ $mode == tcp ]]; then
    ranks=2
    make_hosts "${2:-}"
else
    ranks=${2:-2}
    mpirun+=(--mca btl "self,vader" --mca oob_tcp_if_include lo --host "localhost:$ranks")
fi

on_ranks() {
    "${mpirun[@]}" -n "$ranks" "$CROWDCUT" "$@" >output 2>&1 </dev/null || { cat output >&2 && exit 1; }
}

work_us=1
seconds=${SECONDS_A_RUN:-2}
agent=(--agent-work "$work_us" --halo-bytes "${HALO_BYTES:-4000}" --agent-bytes 16000 --sector-bytes 4000)
on_ranks calibrate "${agent[@]}" --duration "$seconds" -o costs.json
cat output

price() {
    awk -v key="\"$1\":" '$1 == key { print $2 + 0 }' costs.json
}

# Prints a line: scenario, partitioner, then the measured, predicted and load-only microseconds of a
# tick, and the share of it in which the busiest rank did not work on agents.
try() {
    local run=("$@" --agents $((2500 * ranks)) --duration "$seconds" --no-plots --force)
    measure compare "${run[@]}" --ranks "$ranks" --costs costs.json
    on_ranks live "${run[@]}" "${agent[@]}" --no-check --out live
    awk -F, -v name="$1 ${*: -1}" -v ticks=$((seconds * 25 - 1)) -v step_us="$(price agent_us)" \
        -v load_only_us="$(price load_only_agent_us)" -v work_us="$work_us" '
        FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        NR == FNR { predicted = step_us * $at["mean_load"] * (1 + $at["overhead"])
                    most = $at["load_max"]; next }
        { wall = 1e6 * ($at["agents_s"] + $at["synchronisation_s"] + $at["partitioning_s"])
          wall += 1e6 * ($at["migration_s"] + $at["waiting_s"] + $at["output_s"])
          if (wall / ticks > measured) measured = wall / ticks }
        END { print name, measured, predicted, load_only_us * most, 1 - work_us * most / measured }
    ' results/runs.csv live/ranks.csv
}

# A view of many sectors would add the time to find what agents see, which is no communication.
for world in "chaos --sector-size 25 --view 40" "station --sector-size 50 --view 100" \
    "strong --sector-size 350 --view 700" "groups --sector-size 50 --view 100"; do
    for partitioner in static kmeans peschlow metis:every=10 kmeans:level=agents lammps-rcb:every=10; do
        # shellcheck disable=SC2086 # The world is several words.
        try $world -p "$partitioner"
    done
done >trials

awk 'function report(what, error, n,    i, j, kept) {
         for (i = 2; i <= n; i++)
             for (j = i; j > 1 && error[j - 1] > error[j]; j--) {
                 kept = error[j]; error[j] = error[j - 1]; error[j - 1] = kept
             }
         printf "  %s: median error %.1f%%, worst %.1f%%\n", what,
             50 * (error[int((n + 1) / 2)] + error[int(n / 2) + 1]), 100 * error[n]
     }
     function size(x) { return x < 0 ? -x : x }
     BEGIN { printf "\n%-10s %-22s %8s %8s %10s %14s\n", "scenario", "partitioner", "tick ms", "error",
                 "load-only", "communication" }
     { printf "%-10s %-22s %8.2f %7.1f%% %9.1f%% %13.0f%%\n", $1, $2, $3 / 1e3, 100 * ($4 / $3 - 1),
           100 * ($5 / $3 - 1), 100 * $6
       world[NR] = $1; measured[NR] = $3; ours[NR] = $4; load_only[NR] = $5
       if ($6 >= 1 / 3) { our_error[++n] = size($4 / $3 - 1); load_error[n] = size($5 / $3 - 1) } }
     END { printf "In the %d runs where communication takes at least a third of the tick:\n", n
           report("crowdcut", our_error, n)
           report("the largest load alone", load_error, n)
           for (a = 1; a <= NR; a++)
               for (b = 1; b <= NR; b++)
                   if (world[a] == world[b] && measured[a] >= 1.1 * measured[b]) {
                       pairs++; right += ours[a] > ours[b]; load_right += load_only[a] > load_only[b]
                   }
           printf "Of %d pairs of partitioners that differ by 10%%, crowdcut ranks %d rightly, and the load alone %d.\n",
               pairs, right, load_right }' trials
