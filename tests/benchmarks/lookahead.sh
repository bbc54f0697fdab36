#!/usr/bin/env bash
# lookahead's time in the partitioner, beside that of Zoltan's RCB called every 10 ticks, and how it
# grows with agents and ranks. Further sources, with their options, may be given as one argument each.
set -euo pipefail
crowdcut=${CROWDCUT:-build/crowdcut}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints the seconds in the partitioner.
seconds() {
    "$crowdcut" compare "$@" --no-plots --force --out "$scratch/results" >/dev/null
    awk -F, 'NR > 1 { printf "%s ", $NF }' "$scratch/results/timings.csv"
}

printf '%-24s %6s %12s %10s %7s\n' source ranks 'lookahead s' 'zoltan s' ratio
for source in groups chaos evacuation corridor station "$@"; do
    read -ra words <<<"$source"
    every=$([[ -f ${words[0]} ]] && echo 1 || echo 10)
    read -r ours_8 zoltan_8 ours_32 zoltan_32 <<<"$(seconds "${words[@]}" --ranks 8,32 \
        -p "lookahead,zoltan-rcb:level=agents:every=$every")"
    echo "$(basename "${words[0]}") 8 $ours_8 $zoltan_8"
    echo "$(basename "${words[0]}") 32 $ours_32 $zoltan_32"
done | awk '{ printf "%-24.24s %6d %12.2f %10.2f %7.2f\n", $1, $2, $3, $4, $3 / $4
              ours += $3; theirs += $4; logarithms += log($3 / $4) }
        END { printf "%-31s %12.2f %10.2f %7.2f\n", "in all", ours, theirs, ours / theirs
              printf "%-55s %7.2f\n", "geometric mean", exp(logarithms / NR) }'

printf '\n%-9s %6s %12s %26s\n' agents ranks 'lookahead s' 'ns an agent and second'
for ranks in 16 128 1024; do
    agents=$((ranks * 1000000 / 1024))
    side=$(awk "BEGIN { print int(sqrt($agents * 20)) }")
    cat >"$scratch/square.xml" <<END
<scenario version="1" duration="20" sector-size="25">
  <area box="0 0 $side $side"/> <group count="$agents"> <goal/> </group>
</scenario>
END
    seconds "$scratch/square.xml" --ranks "$ranks" -p lookahead |
        awk -v n="$agents" -v k="$ranks" '{ printf "%-9d %6d %12.2f %26.0f\n", n, k, $1, $1 / n / 20e-9 }'
done
