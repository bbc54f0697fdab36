#!/usr/bin/env bash
# crowdcut benchmark: its figures are compare's, its peers are tuned, and sources keep their options.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

small=(--agents 600 --duration 40 --ranks 4)
expect_exit 0 "$CROWDCUT" benchmark chaos "${small[@]}" --seeds 2 --against kmeans,metis --out all
for text in "the best peer (walksim)" "the best peer (heavy)" "the best sector peer" "thesis's five"; do
    expect_output "$text"
done
grep -q '| chaos' all/tables.md || fail "tables.md lacks the table"

# rows FOLDER COSTS PARTITIONER prints every, seeds and overhead, the lowest overhead first.
rows() {
    awk -F, -v costs="$2" -v name="$3" '$2 == costs && $4 == name { print $5, $6, $8 }' \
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
    (($(rows all "$costs" metis | wc -l) >= 4)) || fail "metis ran at fewer than four intervals"
done

# A peer runs once for both profiles, and is repriced.
read -r every seeds overhead < <(rows all heavy metis)
expect_mean "$overhead" chaos "${small[@]}" --seeds "$seeds" -p "metis:every=$every" --costs heavy

# Where migrations are free, the best interval lies below those that are tried first.
expect_exit 0 "$CROWDCUT" benchmark chaos --agents 600 --duration 120 --ranks 4 --seeds 1 \
    -p static --against kmeans:level=agents --costs migration=0 --out free
read -r every _ < <(rows free migration=0 kmeans:level=agents)
((every < 50)) || fail "the search stopped at every=$every"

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
