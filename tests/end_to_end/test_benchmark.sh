#!/usr/bin/env bash
# crowdcut benchmark: its figures are compare's, its peers are tuned, and sources keep their options.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

small=(--agents 300 --duration 40 --ranks 4)
expect_exit 0 "$CROWDCUT" benchmark chaos "${small[@]}" --seeds 2 --against kmeans,metis --out all
for text in "Level agents, against the best peer (walksim)" "Level sectors, against the best peer (heavy)" \
    "Level sectors, against the best of the thesis's" "median" "tick saved" "±"; do
    expect_output "$text"
done
grep -q '| chaos' all/tables.md || fail "tables.md lacks the table"
grep -q 'The share of the cases' all/report.html || fail "the report lacks the profile"
grep -q tabular all/tables.tex || fail "there is no LaTeX table"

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
    --against kmeans --no-plots --out level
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
    --seeds 1 -p kmeans --against metis --no-plots --out own
read -r _ _ overhead < <(rows own heavy kmeans)
expect_mean "$overhead" a:b.csv --view 9 --ticks-per-frame 5 --sector-size 20 --ranks 3 -p kmeans \
    --costs heavy

expect_exit 0 "$CROWDCUT" benchmark thesis:agents=100:duration=1 --ranks 2 --seeds 1 -p kmeans \
    --against static --no-plots --out five
expect_equal "$(csv_column five/cases.csv source | cut -d: -f1 | uniq | xargs)" "groups chaos evacuation corridor station"
expect_exit 0 "$CROWDCUT" check five

# The inputs that it makes itself, under three profiles, with a swept subject.
made=(dam:agents=200:duration=2 drops:agents=200:duration=1 city:agents=100:duration=30
    chaos:agents=200:duration=10:thin=25)
entry=("${made[@]}" --ranks 3 --seeds 1 --against 'static,kdtree' --no-plots --store kept)
expect_exit 0 "$CROWDCUT" benchmark "${entry[@]}" -p kmeans:level=sectors:every=1/5 --out first
expect_output "0 of the peers'"
expect_equal "$(csv_column first/cases.csv subject | sort -u | wc -l)" 2
expect_exit 0 "$CROWDCUT" check first

# The summary's mean and interval, from the cases: Student's t is 3.182 for four movements.
expected=$(awk -F, '$2 == "heavy" && $4 ~ /every=5/ { r = log($10); n++; sum += r; squares += r * r }
    END { mean = sum / n; margin = 3.1824 * sqrt((squares / n - mean ^ 2) / (n - 1))
          printf "%.2f %.2f to %.2f", exp(mean), exp(mean - margin), exp(mean + margin) }' first/cases.csv)
tr -d '|' <first/tables.md | tr -s ' ' | grep -qF "every=5 sectors heavy $expected" || fail "no $expected"

# A second entry makes only its own runs, and meets the same peers.
expect_exit 0 "$CROWDCUT" benchmark "${entry[@]}" -p metis --out second
grep -qE "^([0-9]+) of the peers' \1 runs" output || fail "peers ran again: $(tail -n 3 output)"
expect_equal "$(csv_column second/cases.csv peer_overhead | sort -u)" \
    "$(csv_column first/cases.csv peer_overhead | sort -u)"
expect_exit 0 "$CROWDCUT" benchmark "${entry[@]}" -p metis --seed 2 --out reseeded
expect_output "0 of the peers'"

# A suite is named with its version and its changes. Its peers run under LAMMPS's prices, and are
# repriced for the others.
expect_exit 0 "$CROWDCUT" benchmark quick --ranks 2 -p lammps-rcb --against static --no-plots --out suite
expect_output "quick-1, changed by"
read -r name overhead < <(awk -F, '$1 ~ /^corridor/ && $2 == "walksim" && $4 == "lammps-rcb" { print $1, $8 }' \
    suite/benchmark.csv)
expect_exit 0 "$CROWDCUT" benchmark "$name" --costs walksim --ranks 2 --seeds 1 -p lammps-rcb --against static \
    --no-plots --out direct
awk -v a="$overhead" -v b="$(csv_column direct/runs.csv overhead)" 'BEGIN { exit (a - b) ^ 2 > 1e-16 }' ||
    fail "repricing gave $overhead"

# Its folder is a gate.
gated=(chaos:agents=200:duration=10 --ranks 4 --seeds 1 -p bands --against kdtree --no-plots)
expect_exit 0 "$CROWDCUT" benchmark "${gated[@]}" --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_bands.so" --out gate
expect_exit 3 "$CROWDCUT" check gate --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_bands_skewed.so"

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
