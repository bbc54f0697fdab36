#!/usr/bin/env bash
# What release 0.1.0 stored still opens whole. Never renew the files in version-1/.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
stored=$CROWDCUT_SOURCE_DIR/tests/end_to_end/version-1
cp -r "$stored" project

# Algorithms may improve, so of their runs only the setting and the movement must stay. The blocks of
# `static` leave no choice, so its numbers show that a source is still read and scored as it was.
same_runs() {
    local column
    for column in source partitioner level ranks sector_size view seed status checksum; do
        expect_equal "$column $(csv_column "$1/runs.csv" $column)" "$column $(csv_column "$2/runs.csv" $column)"
    done
    for column in $(head -n 1 "$2/runs.csv" | tr , ' '); do
        expect_equal "$column $(csv_column <(static_rows "$1/runs.csv") "$column")" \
            "$column $(csv_column <(static_rows "$2/runs.csv") "$column")"
    done
}
static_rows() { grep -E '^source,|,static[:,]' "$1"; }

# Later builds may add columns and members.
same_results() {
    same_runs "$1" "$stored/baseline"
    expect_equal "$(csv_column <(static_rows "$1/steps.csv") overhead)" \
        "$(csv_column <(static_rows "$stored/baseline/steps.csv") overhead)"
    jq -e --slurpfile old "$stored/baseline/manifest.json" \
        'contains($old[0] | {sources, settings, prices})' "$1/manifest.json" >/dev/null ||
        fail "$1 has other settings or prices"
}

# The study file names the cost profile.
expect_exit 0 "$CROWDCUT" compare --study project/study.json --out from-study
same_results from-study
[[ ! -e from-study/report.html ]] || fail "the study's no-plots was lost"
expect_output "tick (ms)" # from the profile's agent_us

expect_exit 0 "$CROWDCUT" compare --study project/baseline --no-plots --out from-results
same_results from-results
expect_exit 0 "$CROWDCUT" check project/baseline --update
expect_output "Of 4 cases"
same_results project/baseline

# --force knows which files are the earlier results, and so sets none aside.
cp -r "$stored/baseline" replaced
expect_exit 0 "$CROWDCUT" compare --study project/study.json --out replaced --force
expect_equal "$(ls replaced)" "$(ls from-study)"

# A 3-D dump was projected then, a stray position kept, and a table's frame was one tick. Such
# folders keep those defaults, also once they are updated.
for folder in compared swept tuned; do
    cp -r "project/traces/$folder"{,-static}
    static_rows "$stored/traces/$folder/runs.csv" >"project/traces/$folder-static/runs.csv"
    expect_exit 0 "$CROWDCUT" check "project/traces/$folder-static"
    grep -qE 'Of ([0-9]+) cases?: \1 unchanged' output || fail "$(cat output)"
    expect_exit 0 "$CROWDCUT" check "project/traces/$folder" --update
    expect_exit 0 "$CROWDCUT" check "project/traces/$folder"
    same_runs "project/traces/$folder" "$stored/traces/$folder"
    expect_equal "$(jq -cS '.prices | map_values(select(. > 0))' "project/traces/$folder/manifest.json")" \
        '{"halo":0.25,"migration":400}'
done
expect_exit 0 "$CROWDCUT" compare --study "$stored/traces/compared" --no-plots --out again
same_runs again "$stored/traces/compared"
expect_exit 0 "$CROWDCUT" compare "$stored/traces/fall.dump" -p static --no-plots --out afresh
expect_equal "$(jq '.source_details[0].world | length' afresh/manifest.json)" 6
