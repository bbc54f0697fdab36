#!/usr/bin/env bash
# Live runs agree with replay for every partitioner at each of its levels. As a test, the short runs
# take the scenarios and rank counts in turn. With --full, every combination runs at full length.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

scenarios=(groups chaos evacuation corridor station)
rank_counts=(2 4 8 1 3 16)
mapfile -t partitioners < <("$CROWDCUT" list |
    awk '/^  [a-z]/ { name = $1 } /^ +level=/ && name != "given" { print name ":" $1 }')
((${#partitioners[@]} >= 10)) || fail "too few partitioners: ${partitioners[*]}"

agree() {
    expect_exit 0 "$CROWDCUT" live "$@" --no-plots --out live --force
    expect_output "agrees with replay"
    echo "agrees: $*"
}

for i in "${!partitioners[@]}"; do
    if [[ ${1:-} == --full ]]; then
        for scenario in "${scenarios[@]}"; do
            for ranks in "${rank_counts[@]}"; do
                agree "$scenario" -p "${partitioners[i]}" --ranks "$ranks"
            done
        done
        continue
    fi
    run=("${scenarios[i % 5]}" -p "${partitioners[i]}" --ranks "${rank_counts[i % 6]}"
        --agents 1000 --duration 6 --every 15)
    agree "${run[@]}"
    # The check has its own replay; this shows that the results are those of `compare` too.
    expect_exit 0 "$CROWDCUT" compare "${run[@]}" --no-plots --out replay --force
    cmp live/runs.csv replay/runs.csv
    cmp live/steps.csv replay/steps.csv
done
