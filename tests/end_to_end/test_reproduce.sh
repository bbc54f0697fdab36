#!/usr/bin/env bash
# crowdcut reproduce, on crowds small enough for a test.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

replay=(reproduce --part replay --agents 200 --duration 8 --seeds 2 --no-plots)
expect_exit 0 "$CROWDCUT" "${replay[@]}" --out alone
expect_output "Of 11 findings"
expect_output "no longer the thesis's"
grep -q 'factor of 3 of the thesis.$' output || fail "it names dozens of cells"
expect_equal "$(csv_column alone/runs.csv status | grep -c ok)" $((5 * 5 * 3 * 2))
expect_equal "$(wc -l <alone/steps.csv)" $((1 + 8 * 5 * 5 * 3 * 2))

# A cell is the mean of the runs on 8 ranks, in the thesis's unit, over the thesis's figure.
expected=$(paste <(csv_column alone/runs.csv halo) <(tail -n +2 alone/runs.csv) |
    awk '$2 ~ /^chaos,qhull,sectors,8,/ { sum += $1 } END { printf "%.6g", 0.4 * sum / 2 / 1833 }')
expect_equal "$(awk -F, '/^chaos,qhull,updates,/ { printf "%.6g", $7 }' alone/thesis.csv)" "$expected"

expect_exit 0 "$CROWDCUT" check alone
expect_output "75 unchanged"

expect_exit 0 "${MPI_RUN[@]}" 3 "$CROWDCUT" "${replay[@]}" --out shared
cmp alone/runs.csv shared/runs.csv
cmp alone/findings.csv shared/findings.csv

# Killed among the live runs, it keeps the finished ones and makes the rest.
has_second_run() { [[ -e live/.unfinished/1.trial ]] && ! cmp -s live/.unfinished/{0,1}.trial; }
interrupt_after_second_run() {
    "$CROWDCUT" reproduce "$@" --out live >/dev/null &
    await has_second_run
    kill -TERM $!
    ! wait $! || fail "it was not interrupted"
}
interrupt_after_second_run --quick --part sync,scaling --agents 500 --duration 0.4 --seeds 1
# A run that is made again has other timings. The second's file now holds the wrong run.
cp live/.unfinished/0.trial first.trial
cp live/.unfinished/{0,1}.trial
interrupt_after_second_run --resume
cmp first.trial live/.unfinished/0.trial
expect_exit 1 "$CROWDCUT" reproduce --quick --resume --out live
expect_exit 0 "$CROWDCUT" reproduce --resume --out live
expect_output "ms / K of shared work"
expect_equal "$(wc -l <live/live.csv)" $((1 + 12 + 10))
expect_equal "$(cut -d, -f1,5 live/live.csv | sed -n 2,3p | xargs)" "partial,10 full,10"
for plot in sync-time sync-bytes {strong,weak}-scaling-phases scaling-{speed-up,efficiency}; do
    [[ -s live/plots/$plot.svg ]] || fail "no plot $plot"
done
grep -q 'Partial synchronisation sends over 10× less' live/report.html || fail "no verdicts"

expect_exit 2 "$CROWDCUT" reproduce --part scalling
expect_output "scaling"
