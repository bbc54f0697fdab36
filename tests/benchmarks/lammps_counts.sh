#!/usr/bin/env bash
# Sets crowdcut's counts against those of real LAMMPS runs: the jobs in tests/lammps, and any input
# scripts named as arguments. Each job meets each rank count with one of five choices in turn, or with
# ALL=1 all five. LAMMPS's runs stay in the folder KEEP, if that is set, and are then not repeated.
root=$(cd "$(dirname "$0")/../.." && pwd)
mapfile -t jobs < <(realpath "$root"/tests/lammps/*.lmp "$@")
runs=${KEEP:+$(realpath -m "$KEEP")}
CROWDCUT=${CROWDCUT:-$root/build/crowdcut}
source "$root/tests/support/script.sh"
source "$root/tests/support/lammps.sh"
runs=${runs:-$PWD}

RANKS=(2 3 6 8 12)
CHOICES=(static-0 shift-100 rcb-100 shift-500 rcb-500)

# Prints a row of errors for each way to predict the run.
check() {
    local job=$1 name=$2 ranks=$3 choice=$4 folder=$runs/$2/$3-$4 text all dumped predicted weights=()
    lammps_reference "$folder" "$job" "$ranks" "${choice%-*}" "${choice#*-}"
    job_has_weights "$job" && weights=(--columns weight=v_weight)
    text=$(<"$folder/choice") all=$(lammps_counted "$folder" "$SAMPLE_STEPS")
    dumped=$(lammps_counted "$folder" "$DUMP_STEPS")
    row() {
        predicted=$(lammps_predicted "$3" "$ranks" "${@:4}" "${weights[@]}")
        echo "$1 $name $ranks $choice $(lammps_errors "$2" "$predicted")"
    }
    row given "$dumped" "$folder/dump" "given:level=regions:ranks=$ranks" --own-frames
    row own "$dumped" "$folder/dump" "$text" --own-frames
    row other "$all" "$runs/$name/pilot/dump" "$text"
    row sparse "$all" sparse/dump "$text"
}

echo 'Errors in percent: dump, job, ranks, choice; largest load, mean and most ghosts, imbalance (points), migrations'
for j in "${!jobs[@]}"; do
    name=$(basename "${jobs[j]%.*}")
    lammps_reference "$runs/$name/pilot" "${jobs[j]}" 1 static 0
    mkdir -p sparse
    cp "$runs/$name/pilot/log" sparse
    awk '/^ITEM: TIMESTEP/ { kept = frame++ % 10 == 0 } kept' "$runs/$name/pilot/dump" >sparse/dump
    for r in "${!RANKS[@]}"; do
        for c in "${!CHOICES[@]}"; do
            [[ -z ${ALL:-} && $c != $(((r + j) % 5)) ]] && continue
            check "${jobs[j]}" "$name" "${RANKS[r]}" "${CHOICES[c]}"
        done
    done
done | tee errors

echo
echo 'Mean (worst) size of each error'
awk '{ n[$1]++; for (i = 5; i <= 9; i++) { e = $i < 0 ? -$i : $i; sum[$1, i] += e; if (e > worst[$1, i]) worst[$1, i] = e } }
     END { split("given own other sparse", dumps)
           for (d = 1; d <= 4; d++) { printf "%-7s", dumps[d]
               for (i = 5; i <= 9; i++) printf " %6.2f (%.2f)", sum[dumps[d], i] / n[dumps[d]], worst[dumps[d], i]
               print "" } }' errors
