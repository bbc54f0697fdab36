#!/usr/bin/env bash
# Live runs agree with replay for every partitioner at each of its levels. As a test, short runs take
# the scenarios and rank counts in turn. --long runs every scenario at full length, with the rank
# counts in turn, and --full every combination.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

scenarios=(groups chaos evacuation corridor station)
rank_counts=(2 4 8 1 3 16)
mapfile -t partitioners < <("$CROWDCUT" list |
    awk '/^  [a-z]/ { name = $1 } /^ +level=/ && name != "given" { print name ":" $1 }')
((${#partitioners[@]} >= 10)) || fail "too few partitioners: ${partitioners[*]}"

# The check has its own replay; this shows that the results are those of `compare` too.
expect_same_results() {
    expect_exit 0 "$CROWDCUT" compare "$@" --no-plots --out replay --force
    cmp live/runs.csv replay/runs.csv
    cmp live/steps.csv replay/steps.csv
}

for p in "${!partitioners[@]}"; do
    for s in "${!scenarios[@]}"; do
        for k in "${!rank_counts[@]}"; do
            run=("${scenarios[s]}" -p "${partitioners[p]}" --ranks "${rank_counts[k]}")
            case ${1:-} in
            --full) ;;
            --long) ((k == (p + s) % 6)) || continue ;;
            *)
                ((s == p % 5 && k == p % 6)) || continue
                run+=(--agents 1000 --duration 6 --every 15)
                ;;
            esac
            expect_exit 0 "$CROWDCUT" live "${run[@]}" --no-plots --out live --force
            expect_output "agrees with replay"
            (($#)) || grep -q "depends on which rank" output || expect_same_results "${run[@]}"
            echo "agrees: ${run[*]}"
        done
    done
done
