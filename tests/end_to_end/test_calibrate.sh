#!/usr/bin/env bash
# calibrate finds the work that agents were given, and writes a profile that --costs takes.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

expect_exit 0 "$CROWDCUT" calibrate --ranks 2 --agent-work 20 --duration 0.6 -o mine.json
expect_output "From the largest load alone"
jq -e '.agent_us > 16 and .agent_us < 40 and .prices.migration > 0 and .prices.operation > 0' mine.json \
    >/dev/null || fail "unlikely prices: $(cat mine.json)"

# Under mpirun, where large halo agents and sectors make their prices rise.
expect_exit 0 "${MPI_RUN[@]}" 2 "$CROWDCUT" calibrate --agent-work 20 --halo-bytes 20000 \
    --sector-bytes 50000 --duration 0.4 -o large.json
for price in halo subscription handover; do
    jq -e --arg price "$price" '.agent_us * .prices[$price] > 0.5' large.json >/dev/null ||
        fail "too low a $price price: $(cat large.json)"
done
expect_exit 2 "${MPI_RUN[@]}" 2 "$CROWDCUT" calibrate --ranks 3
expect_output "2 processes were started"

expect_exit 0 "$CROWDCUT" compare groups --duration 1 -p kmeans --costs mine.json --no-plots
expect_equal "$(jq .prices results/manifest.json)" "$(jq .prices mine.json)"

expect_exit 1 "$CROWDCUT" calibrate -o mine.json
expect_output "--force"
expect_exit 2 "$CROWDCUT" calibrate --ranks 1
expect_exit 2 "$CROWDCUT" calibrate -p nonesuch
