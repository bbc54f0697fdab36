# shellcheck shell=bash
# Sourced by benchmark scripts: times the program in a scratch folder.
set -euo pipefail

CROWDCUT=$(realpath "${CROWDCUT:-build/crowdcut}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CROWDCUT_CACHE_MB=0

# measure ARGUMENT... sets wall_s, cpu_s, and peak_mb for the largest of its processes.
measure() {
    rm -rf results*
    local start=$EPOCHREALTIME
    /usr/bin/time -o usage -f '%U %S %M' "$CROWDCUT" "$@" >output 2>&1 || { cat output >&2 && exit 1; }
    # shellcheck disable=SC2034
    read -r wall_s cpu_s peak_mb < <(awk -v start="$start" -v end="$EPOCHREALTIME" \
        '{ printf "%.3f %.2f %.0f\n", end - start, $1 + $2, $3 / 1024 }' usage)
}

ratio() {
    awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f", a / b }'
}
