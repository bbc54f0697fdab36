#!/usr/bin/env bash
# Live runs agree with replay for every partitioner at each of its levels. As a test, short runs take
# the scenarios and rank counts in turn. --long runs every scenario at full length, with the rank
# counts in turn, and --full every combination.
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/script.sh
source "$here/../support/script.sh"
# shellcheck source=tests/support/live.sh
source "$here/../support/live.sh"

scenarios=(groups chaos evacuation corridor station)
rank_counts=(2 4 8 1 3 16)
mapfile -t partitioners < <("$CROWDCUT" list |
    awk '/^  [a-z]/ { name = $1 } /^ +level=/ && name != "given" { print name ":" $1 }')
((${#partitioners[@]} >= 10)) || fail "too few partitioners: ${partitioners[*]}"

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
            if [[ ${run[2]} =~ ^(planned|metis-traffic): ]]; then
                expect_exit 0 "$CROWDCUT" record "${scenarios[s]}" --agents 300 --duration 2 --seed 2 \
                    -o pilot.trace --force
                run[2]+=:from=pilot.trace
            fi
            agree "${run[@]}"
            (($#)) || grep -q "depends on which rank" output || equals_compare "${run[@]}"
            echo "agrees: ${run[*]}"
        done
    done
done
