#!/usr/bin/env bash
# Real ticks with lookahead and with the best peer of its level, tuned in replay at calibrated prices.
# Then its distributed calls beside those of Zoltan's parallel RCB. RANKS needs as many idle cores.
set -euo pipefail
CROWDCUT=$(realpath "${CROWDCUT:-build/crowdcut}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

ranks=${RANKS:-2}
agent=(--ranks "$ranks" --agent-work 0.5 --agent-bytes 20000 --halo-bytes 1000)
crowd=(--agents $((250 * ranks)) --duration "${DURATION:-120}")

quietly() {
    "$CROWDCUT" "$@" >output 2>&1 || { cat output >&2 && exit 1; }
}

# live_s PHASES SOURCE PARTITIONER prints the slowest rank's seconds in the phases that match.
live_s() {
    quietly live "$2" -p "$3" "${crowd[@]}" "${agent[@]}" --costs prices.json --no-check --no-plots --force --out live
    awk -F, -v phases="^($1)_s\$" 'NR == 1 { for (i = 1; i <= NF; i++) counts[i] = $i ~ phases; next }
        { sum = 0; for (i = 1; i <= NF; i++) sum += counts[i] * $i; if (sum > most) most = sum }
        END { print most }' live/ranks.csv
}

race() {
    awk -v name="$2 $3 against $4" -v ours="$(live_s "$1" "$2" "$3")" -v theirs="$(live_s "$1" "$2" "$4")" \
        'BEGIN { printf "%-100s %7.3f s %7.3f s  ratio %.2f\n", name, ours, theirs, ours / theirs }'
}

quietly calibrate "${agent[@]}" -p zoltan-rcb -o prices.json
tr -d ' \n' <prices.json | cut -c 1-500
echo
for source in chaos evacuation station; do
    quietly benchmark "$source" "${crowd[@]}" --ranks "$ranks" --seeds 1 --costs prices.json \
        --against static,zoltan-rcb,zoltan-hsfc,lammps-rcb,lammps-shift --no-plots --force -o tuned
    while read -r subject peer; do
        race 'agents|synchronisation|partitioning|migration|waiting' "$source" "$subject" "$peer"
    done < <(awk -F, '$6 == "all" { print $4, $8 }' tuned/cases.csv)
done
echo 'Partitioning alone:'
race partitioning evacuation lookahead:level=regions zoltan-rcb:level=regions:every=10
