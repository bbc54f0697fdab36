# shellcheck shell=bash
# Sourced after script.sh by the tests of live runs, which go to the folder `live`.

agree() {
    expect_exit 0 "$CROWDCUT" live "$@" --no-plots --out live --force
    expect_output "agrees with replay"
}

# The check has its own replay; this shows that the results are those of `compare` too.
equals_compare() {
    expect_exit 0 "$CROWDCUT" compare "$@" --no-plots --out replay --force
    cmp live/runs.csv replay/runs.csv
    cmp live/steps.csv replay/steps.csv
}

agree_with_compare() {
    agree "$@"
    mv output live-output
    equals_compare "$@"
    mv live-output output
}

# total COLUMN sums it over the ranks.
total() {
    csv_column live/ranks.csv "$1" | awk '{ sum += $1 } END { print sum }'
}

metric() {
    csv_column live/runs.csv "$1"
}

holds() {
    awk "BEGIN { exit !($1) }" || fail "not true: $1"
}
