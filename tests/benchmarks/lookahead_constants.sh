#!/usr/bin/env bash
# How much each of lookahead's constants matters: the change in overhead + 0.01 when it is halved and
# doubled. Builds a copy of the program that reads them from the environment, in BUILD if that is set.
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/tests/support/script.sh"
copy=${BUILD:-$PWD/copy}
constants=partitioners/algorithms/lookahead/constants.h

mkdir -p "$copy"
git -C "$root" ls-files -z | tar -C "$root" --null -T - -cf - | tar -C "$copy" -xf -
sed -E '1i #include <stdlib.h>
        s/^static const float (\w+) = ([^;]+);/__attribute__((unused)) static float \1; __attribute__((constructor)) static void read_\1(void) { \1 = getenv("\1") ? (float)atof(getenv("\1")) : \2; }/' \
    "$root/$constants" >"$copy/$constants"
cmake -S "$copy" -B "$copy/build" -DCROWDCUT_TESTS=OFF >/dev/null
cmake --build "$copy/build" --target crowdcut >/dev/null
crowdcut=$copy/build/crowdcut

for scenario in chaos evacuation station; do
    expect_exit 0 "$crowdcut" record "$scenario" --agents 800 --duration 240 --every 100 --sector-size 10 -o "$scenario.trace"
done

# The mean of log(overhead + 0.01) at a level.
score() {
    local out=out-$BASHPID
    "$crowdcut" compare ./*.trace -p "lookahead:level=$1" --ranks 8 --own-frames --no-plots --jobs 1 --force --out "$out" &>/dev/null
    csv_column "$out/runs.csv" overhead | awk '{ sum += log($1 + 0.01) } END { print sum / NR }'
}

declare -A usual
for level in agents sectors regions; do
    usual[$level]=$(score $level)
done

try() {
    local name=$1 value=$2 level factor tried
    case $(grep -rlw "$name" "$root/${constants%/*}" --include='*.c' | paste -sd ' ') in
    */regions/*) level=regions ;;
    */flows.c | */sectors.c) level=sectors ;;
    *) level=agents ;;
    esac
    [[ $name =~ SECTORS|METIS|WATCH_STAY ]] && level=sectors
    printf '%-18s %-8s' "$name" "$level"
    for factor in 0.5 2; do
        tried=$(awk -v v="$value" -v f=$factor 'BEGIN { print (v < 1 && v * f >= 1 ? (v + 1) / 2 : v * f) }')
        awk -v a="$(export "$name=$tried" && score $level)" -v b="${usual[$level]}" 'BEGIN { printf " %+6.1f%%", 100 * (exp(a - b) - 1) }'
    done
    echo
}

while read -r name value; do
    (($(jobs -r | wc -l) < ${JOBS:-2})) || wait -n
    try "$name" "$value" >"$name.row" &
done < <(sed -nE 's/^static const float (\w+) = ([0-9.]+).*/\1 \2/p' "$root/$constants")
wait
cat ./*.row
