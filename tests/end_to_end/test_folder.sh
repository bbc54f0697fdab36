#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
tiny=(groups --agents 40 --duration 1 --no-plots)
study=(compare "${tiny[@]}" -p kmeans --assignments)
expect_exit 0 "$CROWDCUT" "${study[@]}" --out whole

# Results are replaced only on request, and the user's own files stay.
cp -r whole old
echo mine >old/notes.txt
expect_exit 1 "$CROWDCUT" compare "${tiny[@]}" --out old
expect_output "--force"
cmp whole/runs.csv old/runs.csv
expect_exit 0 "$CROWDCUT" compare "${tiny[@]}" -p metis --out old --force
[[ -f old/notes.txt && ! -e old/assignments.csv ]] || fail "$(ls old)"

# So do those that have the name of a result, and results that are the command's input.
mkdir -p project/tables.md
echo mine | tee project/{runs.csv,manifest.json,tables.md/draft,.finished} >/dev/null
expect_exit 0 "$CROWDCUT" "${study[@]}" --out project --force
expect_equal "$(cat project/{runs.csv.~1~,manifest.json.~1~,tables.md.~1~/draft,.finished} | xargs)" \
    "mine mine mine mine"
expect_exit 0 "$CROWDCUT" compare "${tiny[@]}" -p given:file=project/assignments.csv --out project --force
cmp whole/assignments.csv project/assignments.csv

# An input that a result would replace is refused before the first run.
mkdir inputs
expect_exit 0 "$CROWDCUT" record groups --duration 1 -o walk.csv
cp walk.csv inputs/runs.csv
expect_exit 1 "$CROWDCUT" compare inputs/runs.csv -p static --no-plots --out ./inputs/ --force
expect_output "is an input of this command"
expect_equal "$(ls -A inputs)" runs.csv
cmp walk.csv inputs/runs.csv
expect_exit 1 "$CROWDCUT" compare "${tiny[@]}" -p given:file=project/assignments.csv --assignments --out project --force
expect_output "assignments.csv in project is an input"

# Commands that start together get a folder each.
started=()
for _ in 1 2 3 4; do
    "$CROWDCUT" "${study[@]}" >/dev/null &
    started+=($!)
done
for each in "${started[@]}"; do wait "$each"; done
cmp whole/runs.csv results-4/runs.csv

# cut_short STEP ARGUMENT... fails if the command ended before that change to the files.
cut_short() {
    ! CUT_SHORT_AT=$1 LD_PRELOAD=$CROWDCUT_BUILD_DIR/tests/libcut_short.so \
        ASAN_OPTIONS=verify_asan_link_order=0 "$CROWDCUT" "${@:2}" >/dev/null
} 2>/dev/null

# survives_kills WHOLE ARGUMENT... replaces old results, and is killed at each step in turn.
survives_kills() {
    local step=0
    while rm -rf cut && cp -r old cut && cut_short $((++step)) "${@:2}" --out cut --force; do
        [[ -e cut/.unfinished/manifest.json ]] || ! cmp -s {old,cut}/manifest.json || continue
        expect_exit 0 "$CROWDCUT" "${@:2}" --out cut --resume
        expect_equal "$(find cut -mindepth 1 ! -name notes.txt -printf '%P\n' | sort)" "$(ls "$1")"
        diff -r -x timings.csv -x manifest.json -x 'tables.*' -x notes.txt "$1" cut
    done
    ((step > 15)) || fail "only $step steps"
}
survives_kills whole "${study[@]}"
search=(tune "${tiny[@]}" -p metis --runs 2 --seeds 1)
expect_exit 0 "$CROWDCUT" "${search[@]}" --out tuned
survives_kills tuned "${search[@]}"

# Interrupted work outlasts a refused command, and is not mixed with that of another build.
faulty=(compare "${tiny[@]}" --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_faulty.so" -p faulty:fault=4)
"$CROWDCUT" "${faulty[@]}" --assignments --timeout 3 --out hung 2>/dev/null &
until [[ -e hung/.unfinished/staging/assignments.csv ]]; do sleep 0.02; done
kill $!
wait $! || true
expect_exit 2 "$CROWDCUT" compare groups -p kmaens --out hung --force
cat "$CROWDCUT" - <<<longer >rebuilt
chmod +x rebuilt
expect_exit 1 ./rebuilt compare --resume --out hung
expect_output "another build"

# A bare --resume recalls --timeout and --no-plots, and a failed run leaves no half of a file.
expect_exit 1 "$CROWDCUT" compare --resume --out hung
expect_output "outlasted the timeout"
[[ ! -e hung/report.html && ! -e hung/assignments.csv ]] || fail "$(ls hung)"

# A plug-in that is rebuilt during a study stops it, and the first one lets it go on.
cp "$CROWDCUT_BUILD_DIR/tests/plugin_faulty.so" mine.so
own=(compare "${tiny[@]}" --plugin mine.so -p faulty:fault=4 --seeds 2 --timeout 1 --jobs 1 --out rebuilding)
"$CROWDCUT" "${own[@]}" >output 2>&1 &
until [[ -e rebuilding/.unfinished/manifest.json ]]; do sleep 0.02; done
touch mine.so
wait $! && fail "the study went on"
expect_output "mine.so changed while the study ran"
expect_exit 1 "$CROWDCUT" "${own[@]}" --resume
expect_equal "$(csv_column rebuilding/runs.csv seed | xargs)" "1 2"

# A signal while a trace is being read leaves nothing behind.
mkfifo slow
mkdir temporary recorded
jq '.sources = ["../slow"]' whole/manifest.json >recorded/manifest.json
sed 's/^groups,/..\/slow,/' whole/runs.csv >recorded/runs.csv
for command in 'compare slow --dry-run' 'compare slow --out early' 'tune slow --out early' \
    'check recorded' 'check recorded --update' 'record slow -o temporary/early.trace'; do
    # shellcheck disable=SC2086
    TMPDIR=temporary "$CROWDCUT" $command 2>/dev/null &
    exec 3>slow
    kill $!
    wait $! || true
    exec 3>&-
    [[ ! -e early && ! -e recorded/.unfinished && -z $(ls -A temporary) ]] || fail "$command left files"
done

# What a killed `live` leaves neither takes up a folder's name nor hides a study from --resume.
mkdir killed && cd killed
mkdir -p results/.unfinished/live-1 named/.unfinished/live-1
flock results "$CROWDCUT" "${study[@]}" >output # as if that run still lived
expect_output "Results are in results-2."
expect_exit 0 "$CROWDCUT" "${study[@]}"
expect_output "Results are in results."
expect_exit 0 "$CROWDCUT" "${study[@]}" --out named
expect_equal "$(find . -name '.?*')" ""
mkdir -p results-3/.unfinished results-4/.unfinished/live-1
mv results/manifest.json results-3/.unfinished
expect_exit 0 "$CROWDCUT" "${study[@]}" --resume
expect_output "Results are in results-3."
