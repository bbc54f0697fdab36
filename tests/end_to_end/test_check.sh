#!/usr/bin/env bash
# crowdcut check, as a plug-in's developer meets it.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

plugins=$CROWDCUT_BUILD_DIR/tests
check() { "$CROWDCUT" check "$@"; }
fingerprint() { (cd "$1" && find . -type f -print0 | sort -z | xargs -0 cksum); }

# scale_column FOLDER NAME FACTOR edits a baseline, as if it had measured something else.
scale_column() {
    awk -F, -v OFS=, -v name="$2" -v factor="$3" -v CONVFMT=%.12g '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) c = i }
        NR > 1 { $c *= factor } { print }' "$1/runs.csv" >edited.csv
    mv edited.csv "$1/runs.csv"
}
fresh_copy() { rm -rf project/copy && cp -r project/base project/copy; }

mkdir project
cp "$plugins/plugin_bands.so" project/bands.so
(
    cd project
    "$CROWDCUT" record chaos --agents 400 --duration 20 -o ./=walk.trace
    "$CROWDCUT" compare evacuation '=walk.trace' --agents 400 --duration 20 --seeds 2 --ranks 4 \
        -p kmeans,bands --plugin bands.so --no-plots --out base
) >/dev/null

# An unchanged baseline passes from anywhere, after a move too, and is left alone.
mv project moved && expect_exit 0 check moved/base && mv moved project
expect_output "Of 4 cases: 4 unchanged"
original=$(fingerprint project/base)

# A worsened partitioner fails the gate, and only its cases do.
expect_exit 3 check project/base --plugin "$plugins/plugin_bands_skewed.so" \
    --junit ci/check.xml --markdown ci/check.md
grep -qE '^evacuation +bands on 4 ranks, every 10 +imbalance .* WORSE' output || fail "$(cat output)"
expect_output "2 worse, 2 unchanged"
expect_equal "$(xmllint --xpath 'count(//testcase)' ci/check.xml)" 4
expect_equal "$(xmllint --xpath 'count(//testcase[@classname="=walk.trace"]/failure)' ci/check.xml)" 1
grep -q '^| evacuation | bands .* | imbalance | .* | WORSE |$' ci/check.md || fail "$(cat ci/check.md)"
expect_exit 0 check project/base --plugin "$plugins/plugin_bands_skewed.so" --tolerance all=off
expect_output "2 moved within tolerance"

# A changed default shows in the metrics, and is named.
expect_exit 3 check project/base --plugin "$plugins/plugin_bands_lazy.so"
expect_output "the interval is now 250"
expect_output "2 worse, 2 unchanged"

# A failed run fails the gate, and cannot become the baseline.
expect_exit 3 check project/base --plugin "$plugins/plugin_bands_broken.so" --update --junit ci/check.xml
expect_output "this build is <broken>"
xmllint --noout ci/check.xml
expect_exit 1 check project/base --plugin bands.so
expect_equal "$(fingerprint project/base)" "$original"

# The limit is 2%, and a tolerance loosens one metric alone.
fresh_copy && scale_column project/copy halo 0.985
expect_exit 0 check project/copy
expect_output "+1.52%"
scale_column project/copy halo 0.98
expect_exit 3 check project/copy
expect_exit 3 check project/copy --tolerance overhead=5%
expect_exit 0 check project/copy --tolerance halo=5%
expect_exit 2 check project/copy --tolerance halo=5
expect_exit 2 check project/copy --tolerance hallo=5%

fresh_copy && sed -i 's/,kmeans,/,retired,/' project/copy/runs.csv
expect_exit 3 check project/copy
expect_output "2 missing, 2 unchanged"

fresh_copy && jq '.settings.duration = "19" | .versions.gsl = "0.1"' project/base/manifest.json \
    >project/copy/manifest.json
expect_exit 3 check project/copy
expect_output "evacuation cannot be compared"
expect_output "The version of gsl was 0.1"

# As a spreadsheet saves it.
fresh_copy
{ printf '\xef\xbb\xbfOur baseline;;\r\n;;\r\n' && sed -E \
    '1y/abcdefghijklmnopqrstuvwxyz/ABCDEFGHIJKLMNOPQRSTUVWXYZ/; s/,/;/g; s/(;[0-9]+)\./\1,/g; s/$/\r/' \
    project/base/runs.csv; } >project/copy/runs.csv
expect_exit 0 check project/copy
expect_output "4 unchanged"

head -c -20 project/base/runs.csv >project/copy/runs.csv
expect_exit 1 check project/copy
expect_output "runs.csv, row 9"
jq '.version = 99' project/base/manifest.json >project/copy/manifest.json
expect_exit 1 check project/copy
expect_output "use a newer crowdcut"
expect_exit 1 check project
expect_output "no results folder"

# --update gives what a new comparison would, and adds no files.
cp "$plugins/plugin_bands_skewed.so" project/bands.so
rm project/base/steps.csv
files=$(ls -A project/base)
expect_exit 0 check project/base --update
expect_output "The file bands.so has changed"
expect_output "The check passes"
expect_equal "$(ls -A project/base)" "$files"
expect_exit 0 check project/base
expect_output "4 unchanged"
expect_exit 0 "$CROWDCUT" compare --study project/base --no-plots --out anew
cmp anew/runs.csv project/base/runs.csv
cmp anew/summary.csv project/base/summary.csv
