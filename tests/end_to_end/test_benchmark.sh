#!/usr/bin/env bash
# crowdcut benchmark: its figures are compare's, its peers are tuned, and sources keep their options.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

small=(--agents 600 --duration 40 --ranks 4)
expect_exit 0 "$CROWDCUT" benchmark chaos "${small[@]}" --seeds 2 --against kmeans,metis --out all
for text in "Level agents, against the best peer (walksim)" "Level sectors, against the best peer (heavy)" \
    "Level sectors, against the best of the thesis's" "median" "tick saved"; do
    expect_output "$text"
done
grep -q '| chaos' all/tables.md || fail "tables.md lacks the table"

# rows FOLDER COSTS PARTITIONER prints every, seeds and overhead, the lowest overhead first.
rows() {
    awk -F, -v costs="$2" -v name="$3" '$2 == costs && $4 ~ "^" name "(:every=[0-9]+)?$" { print $5, $6, $8 }' \
        "$1/benchmark.csv" | sort -gk3
}

# expect_mean VALUE ARGUMENT... checks a figure against compare's mean overhead.
expect_mean() {
    expect_exit 0 "$CROWDCUT" compare "${@:2}" --no-plots --force --out plain
    csv_column plain/runs.csv overhead |
        awk -v value="$1" '{ sum += $1 } END { exit (sum / NR - value) ^ 2 > 1e-16 }' ||
        fail "$1 is not the mean of $(csv_column plain/runs.csv overhead)"
}

for costs in walksim heavy; do
    read -r _ seeds overhead < <(rows all "$costs" lookahead)
    expect_equal "$seeds" 2
    expect_mean "$overhead" chaos "${small[@]}" --seeds 2 -p lookahead --costs "$costs"
done

# Each peer runs at its default, on every frame and never again.
for peer in metis/500 kmeans/10 kmeans:level=agents/10; do
    for every in "${peer#*/}" 1 1000; do
        rows all walksim "${peer%/*}" | grep -q "^$every " || fail "$peer did not run at every=$every"
    done
done

# Only like meets like: metis has no level agents, and kmeans is taken to the subject's.
grep -A4 "Level agents" all/tables.md | grep -q metis && fail "a sector peer met level agents"
expect_exit 0 "$CROWDCUT" benchmark chaos --agents 200 --duration 4 --ranks 2 --seeds 1 -p takahashi \
    --against kmeans --out level
expect_equal "$(csv_column level/benchmark.csv level | sort -u)" agents
expect_exit 2 "$CROWDCUT" benchmark chaos -p takahashi --against metis --out bad
expect_output "the subject's level, agents"

# A peer runs once for both profiles, and is repriced.
read -r every seeds overhead < <(rows all heavy metis)
expect_mean "$overhead" chaos "${small[@]}" --seeds "$seeds" -p "metis:every=$every" --costs heavy

# The peer that is named has run at every interval: 1, 2, 5, 10, ..., 500 and never.
best=$(awk -F' *[|] *' '$2 == "chaos" { sub(/:every.*/, "", $8); print $8; exit }' all/tables.md)
expect_equal "$(rows all walksim "$best" | cut -d' ' -f1 | sort -u | wc -l)" 10

expect_exit 0 "$CROWDCUT" record chaos --agents 300 --duration 8 -o a:b.csv
expect_exit 0 "$CROWDCUT" benchmark a:b.csv:view=9:ticks-per-frame=5 --sector-size 20 --ranks 3 \
    --seeds 1 -p kmeans --against metis --out own
read -r _ _ overhead < <(rows own heavy kmeans)
expect_mean "$overhead" a:b.csv --view 9 --ticks-per-frame 5 --sector-size 20 --ranks 3 -p kmeans \
    --costs heavy

expect_exit 0 "$CROWDCUT" benchmark thesis:agents=100:duration=1 --ranks 2 --seeds 1 -p kmeans \
    --against static --out five
expect_equal "$(csv_column five/benchmark.csv source | uniq | xargs)" "groups chaos evacuation corridor station"
expect_exit 1 "$CROWDCUT" check five
expect_output "it has no runs.csv"

expect_exit 2 "$CROWDCUT" benchmark chaos:veiw=3 --out bad
expect_output "view"
for list in --view=2,5 --sector-size=10,20; do
    expect_exit 2 "$CROWDCUT" benchmark chaos "$list" --out bad
    expect_output "benchmark takes one value"
done
expect_exit 2 "$CROWDCUT" benchmark chaos --against lookahead --out bad
expect_exit 2 "$CROWDCUT" benchmark chaos -p nobody --out bad
expect_exit 1 "$CROWDCUT" benchmark chaos missing.csv --out bad
[[ ! -e bad ]] || fail "a refused benchmark left a folder"
