#!/usr/bin/env bash
# The project's own gate; docs/regression.md says how to accept new numbers.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

baseline=$CROWDCUT_SOURCE_DIR/reports/baseline
expect_exit 0 "$CROWDCUT" check "$baseline"

expect_exit 0 "$CROWDCUT" compare groups -p all --duration 0.04 --no-plots --out all
partitioners() { csv_column "$1/runs.csv" partitioner | sort -u; }
uncovered=$(comm -23 <(partitioners all) <(partitioners "$baseline"))
[[ -z $uncovered ]] || fail "the baseline lacks $uncovered; run reports/baseline/record.sh"
