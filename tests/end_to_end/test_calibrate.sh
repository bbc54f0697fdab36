#!/usr/bin/env bash
# calibrate finds the work that agents were given, and writes a profile that --costs takes.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

expect_exit 0 "$CROWDCUT" calibrate --ranks 2 --agent-work 20 --duration 0.6 -o mine.json
expect_output "The median error is"
jq -e '.agent_us > 16 and .agent_us < 40 and .prices.migration > 0 and .prices.call > 0' mine.json \
    >/dev/null || fail "unlikely prices: $(cat mine.json)"

expect_exit 0 "$CROWDCUT" compare groups --duration 1 -p kmeans --costs mine.json --no-plots
expect_equal "$(jq .prices results/manifest.json)" "$(jq .prices mine.json)"

expect_exit 1 "$CROWDCUT" calibrate -o mine.json
expect_output "--force"
expect_exit 2 "$CROWDCUT" calibrate --ranks 1
expect_exit 2 "$CROWDCUT" calibrate -p nonesuch
