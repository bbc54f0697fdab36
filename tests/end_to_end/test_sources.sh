#!/usr/bin/env bash
# What every command does with a source: series, notes, recorded ranks and assumed values.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
quick=(--no-plots --jobs 1)
distinct() { csv_column "$1/runs.csv" "$2" | sort -u | xargs; }

# One dump a step, made on 4 ranks, is one trace for every command.
mkdir steps
awk '/TIMESTEP/ { file = "steps/dump." n++ * 200 } { print >file }' \
    "$CROWDCUT_SOURCE_DIR/tests/end_to_end/version-1/traces/fall.dump"
expect_exit 0 "$CROWDCUT" info steps/dump.*
grep -qE '^frames +8$' output || fail "$(cat output)"
expect_exit 0 "$CROWDCUT" compare steps/dump.* --view 1.5 -p static,kmeans "${quick[@]}" --out listed
expect_exit 0 "$CROWDCUT" compare steps --view 1.5 -p static,kmeans "${quick[@]}" --out whole
expect_equal "$(csv_column listed/runs.csv overhead)" "$(csv_column whole/runs.csv overhead)"
jq -n '{format: "crowdcut-study", version: 1, sources: $ARGS.positional}' --args steps/* >study.json
mkdir elsewhere && cd elsewhere
expect_exit 0 "$CROWDCUT" compare --study ../study.json --view 1.5 -p static,kmeans "${quick[@]}"
expect_equal "$(csv_column results/runs.csv overhead)" "$(csv_column ../whole/runs.csv overhead)"
expect_exit 0 "$CROWDCUT" check ../listed
cd ..
cp -r steps kept
sed -i '$ s/[0-9]$/&1/' steps/dump.600
"$CROWDCUT" check listed >output || true
expect_output "has changed"
rm -r steps && mv kept steps

# Each command prints the notes, once.
for command in 'compare -p static --no-plots' 'compare -p static --dry-run' 'record -o notes.trace' \
    'tune -p static --runs 1 --no-plots' 'benchmark -p kmeans --against static --ranks 2 --seeds 1' info; do
    # shellcheck disable=SC2086
    expect_exit 0 "$CROWDCUT" $command steps --view 1.5 --jobs 1
    expect_equal "$command: $(grep -c '^note: the unit of length' output)" "$command: 1"
done

# One of its files alone shows no movement, and four sectors cannot fill six ranks.
expect_exit 0 "$CROWDCUT" compare steps/dump.0 --view 1.5 "${quick[@]}"
expect_output "No verdict on dump.0"
expect_equal "$(grep -c 'has the lowest' output)" 0
expect_exit 0 "$CROWDCUT" compare groups --duration 1 --sector-size 250 -p metis --ranks 6 "${quick[@]}"
grep -qE "^Ranks without agents.*metis [2-5]" output || fail "$(cat output)"

# The program's own ranks set the count, and join the default comparison.
expect_exit 0 "$CROWDCUT" compare steps --view 1.5 "${quick[@]}" --out default
expect_equal "$(distinct default ranks)" 4
[[ $(distinct default partitioner) == *given*static* ]] || fail "$(distinct default partitioner)"
expect_exit 0 "$CROWDCUT" compare steps --view 1.5 --ranks 2 "${quick[@]}" --out fewer
[[ $(distinct fewer partitioner) != *given* ]] || fail "given ran on 2 ranks"
expect_exit 2 "$CROWDCUT" compare steps -p given --ranks 16
expect_output "add :ranks=16 to given"
expect_exit 0 "$CROWDCUT" compare steps -p given:ranks=16 --ranks 16 "${quick[@]}"
expect_exit 0 "$CROWDCUT" compare steps -p kmeans:level=agents --ranks 3 --assignments "${quick[@]}" --out three
expect_exit 0 "$CROWDCUT" compare steps -p given:file=three/assignments.csv "${quick[@]}" --out replayed
expect_equal "$(distinct replayed ranks)" 3

# A crowd walks from one half into the other. With many ticks a frame, that migration is cheaper than
# the halo of a cut along its way.
awk 'BEGIN { print "frame,id,x,y"; for (f = 0; f < 60; f++) for (i = 0; i < 100; i++)
    print f "," i "," i % 10 + f * 0.5 "," int(i / 10) }' >walk.csv
rivals=(compare walk.csv --ranks 2 --sector-size 1 --view 0.6 -p 'static,kmeans:every=1' "${quick[@]}")
expect_exit 0 "$CROWDCUT" "${rivals[@]}" --costs halo=20,migration=200 --out hanging
expect_output "The winner hangs on the assumed step of 1 tick a frame. With 10, static beats kmeans"
expect_exit 0 "$CROWDCUT" "${rivals[@]}" --costs halo=20,migration=200 --ticks-per-frame 1 --out told
expect_equal "$(grep -c hangs output)" 0
cmp hanging/runs.csv told/runs.csv
expect_exit 0 "$CROWDCUT" "${rivals[@]}" --costs halo=0,migration=60
expect_equal "$(grep -c hangs output)" 0

# --interval and --linger stand in for the keys of those names, also for check.
paced=(compare walk.csv --ranks 2 --sector-size 1 --view 0.6 --ticks-per-frame 4 --costs sector=1 "${quick[@]}")
expect_exit 0 "$CROWDCUT" "${paced[@]}" -p kmeans,metis:every=3:linger=0 --interval 10,11 --linger 20 --out paced
expect_output kmeans:interval=11
expect_equal "$(csv_column paced/runs.csv interval | paste -sd,) $(csv_column paced/runs.csv linger | xargs)" "10,11, 20 20 0"
expect_exit 0 "$CROWDCUT" "${paced[@]}" -p kmeans:interval=10/11:linger=20,metis:every=3 --out keyed
expect_equal "$(csv_column paced/runs.csv overhead)" "$(csv_column keyed/runs.csv overhead)"
expect_exit 0 "$CROWDCUT" check paced
expect_output "3 unchanged"
expect_exit 0 "$CROWDCUT" compare --resume --out paced
expect_exit 1 "$CROWDCUT" "${paced[@]}" -p kmeans,metis:every=3:linger=0 --interval 10,11 --out paced --resume
expect_output "another --linger"
expect_exit 2 "$CROWDCUT" "${paced[@]}" --interval 10 --every 2

# A plug-in for the plane stays out of sets on a 3-D trace, and is refused by name.
flat=(compare steps --view 1.5 --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_bands.so" "${quick[@]}")
expect_exit 0 "$CROWDCUT" "${flat[@]}" -p all --out deep
[[ $(distinct deep partitioner) != *bands* ]] || fail "bands ran in 3-D"
expect_exit 2 "$CROWDCUT" "${flat[@]}" -p static,bands
expect_output "only in two dimensions"
