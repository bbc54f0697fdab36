#!/usr/bin/env bash
# record and info, on scenarios and on other programs' files.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

facts() { "$CROWDCUT" info --json "$@" | jq -c '[.agents, .rows, .frames, .xmin, .xmax, .ymin, .ymax]'; }
world() { "$CROWDCUT" info --json "$@" | jq -c '[.world, .sectors, .view, .frame_dt_s]'; }

# A recording has its scenario's world and frames, in either format.
expect_exit 0 "$CROWDCUT" record station --agents 200 --duration 2 -o station.trace
expect_exit 0 "$CROWDCUT" record station --agents 200 --duration 2 -o station.csv
expect_equal "$(world station.trace)" '[[0,0,1000,1000],832,5,0.04]'
expect_equal "$(facts station.trace)" "$(facts station --agents 200 --duration 2)"
expect_equal "$(facts station.csv)" "$(facts station.trace)"
expect_exit 0 "$CROWDCUT" record station.trace -o again.csv
cmp station.csv again.csv
(($(stat -c %s station.trace) <= 3 * 200 * 50)) || fail "the .trace takes over 3 bytes a position"

# Nothing is overwritten unasked, and a failure leaves no file.
expect_exit 1 "$CROWDCUT" record groups --duration 1 -o station.csv
expect_output --force
head -c 300 station.trace >cut.trace
expect_exit 1 "$CROWDCUT" record cut.trace -o station.csv --force
expect_output truncated
cmp station.csv again.csv
expect_equal "$(find . -name '*partial*')" ''
expect_exit 2 "$CROWDCUT" record groups -o groups.txt
expect_exit 2 "$CROWDCUT" info staton
expect_output "did you mean 'station'?"

# Files of the first version of each format must always open.
fixture=$CROWDCUT_SOURCE_DIR/tests/scenarios/version-1.trace
expect_exit 0 "$CROWDCUT" record "$fixture" -o fixture.csv
expect_equal "$(cat fixture.csv)" "frame,id,x,y,weight,rank
0,7,1.000,2.000,1,0
0,'=a,15.500,3.000,4,1
1,7,1.250,2.000,1,0
1,'=a,15.000,3.000,4,1
2,7,1.500,2.000,2,1
2,9,2.000,18.000,1,
3,9,2.000,17.000,1,0"
expect_equal "$(world "$fixture")" '[[0,0,20,20],3,2,0.5]'
scenario=$CROWDCUT_SOURCE_DIR/tests/scenarios/version-1.xml
expect_equal "$(world "$scenario")" '[[0,0,90,40],52,3,0.04]'
expect_exit 0 "$CROWDCUT" compare "$scenario" -p static --no-plots --duration 0.04 --out released
expect_equal "$(csv_column released/runs.csv checksum)" x664b1a12517bb796

# Compressed files and standard input.
for packer in cat gzip zstd xz; do
    for file in station.csv station.trace; do
        $packer <$file >packed
        expect_equal "$(facts packed)" "$(facts station.csv)"
        expect_equal "$(facts - <packed)" "$(facts station.csv)"
    done
done
tr , '\t' <station.csv | iconv -t UTF-16 >unicode.txt
expect_equal "$(facts unicode.txt)" "$(facts station.csv)"
gzip <station.csv >packed
head -c $(($(stat -c %s packed) * 9 / 10)) packed >cut.gz
expect_exit 1 "$CROWDCUT" info cut.gz
expect_output truncated
expect_equal "$("$CROWDCUT" info cut.gz --allow-truncated --json | jq '.rows / .frames')" 200

# JuPedSim's geometry, and anyone's, decides which sectors exist.
corner='POLYGON ((0 0, 20 0, 20 10, 10 10, 10 20, 0 20, 0 0))'
sqlite3 run.sqlite "CREATE TABLE trajectory_data(id, frame, pos_y, pos_x);
    INSERT INTO trajectory_data VALUES (1, 1, 2, 1.5), (1, 0, 2, 1), (2, 1, 15, 3);
    CREATE TABLE metadata(key, value); INSERT INTO metadata VALUES ('version', '2'), ('fps', '12.5');
    CREATE TABLE geometry(wkt, hash); INSERT INTO geometry VALUES ('$corner', 1);"
expect_equal "$(facts run.sqlite)" '[2,3,2,1,3,2,15]'
expect_equal "$(gzip <run.sqlite | world - --sector-size 10 --view 1)" '[[0,0,20,20],3,1,0.08]'
echo "$corner" >corner.wkt
expect_equal "$(world fixture.csv --geometry corner.wkt --sector-size 10 --view 1)" \
    '[[0,0,20,20],3,1,null]'
sqlite3 run.sqlite "UPDATE metadata SET value = '4' WHERE key = 'version'"
expect_exit 1 "$CROWDCUT" info run.sqlite
expect_output 'version is 4'

# Input without end is refused, not swallowed.
endless() { printf '%s' "$1" && tr '\0' 7 </dev/zero; }
for start in '' $'frame,id,x,y\n0,1,' $'ITEM: TIMESTEP\n' '<fcd-export a="'; do
    expect_exit 1 timeout 60 "$CROWDCUT" info - < <(endless "$start")
    expect_output 'longer than the limit'
done

# replay NAME SOURCE OPTION... prints the columns of runs.csv that do not name things.
replay() {
    expect_exit 0 "$CROWDCUT" compare "${@:2}" --ranks 3 --no-plots --out "$1"
    for column in migrations imbalance halo subscribed overhead checksum; do
        csv_column "$1/runs.csv" $column
    done
}

# A .trace replays to its scenario's numbers.
replay live station --agents 200 --duration 2 -p kmeans,metis >expected
replay recorded station.trace -p kmeans,metis >found
cmp expected found

# So does a CSV, with its walls and the options that `record` prints.
expect_exit 0 "$CROWDCUT" record station -o walls.wkt
expect_exit 0 "$CROWDCUT" record station.trace -o station.csv --force
read -ra printed < <(sed -n 's/.*Replay it with //p' output)
replay table station.csv "${printed[@]}" --geometry walls.wkt -p kmeans,metis >found
cmp expected found

# That holds with empty frames at the start, in the middle and at the end.
cat >visits.xml <<'END'
<scenario version="1" duration="20" sector-size="2" view="1">
  <area box="0 0 10 10"/>
  <spawn time="1" every="9" waves="2">
    <group count="20" box="0 0 5 10"><exit box="5 0 10 10"/></group>
  </spawn>
</scenario>
END
expect_exit 0 "$CROWDCUT" record visits.xml -o visits.csv
read -ra printed < <(sed -n 's/.*Replay it with //p' output)
replay visits visits.xml -p kmeans >expected
replay sparse visits.csv "${printed[@]}" -p kmeans >found
cmp expected found

# `given` reproduces a run from its assignments, text ids and all.
sed -E '1!s/^([0-9]+),/\1,=walker /' station.csv >named.csv
replay first named.csv -p kmeans:level=agents --assignments --costs operation=0 >expected
replay second named.csv -p given:file=first/assignments.csv >found
cmp expected found

# Weights are load: ranks with 1 and 5 of 6 are 2/3 above the average.
printf 'frame,id,x,y,weight,rank\n0,1,0,0,1,0\n0,2,50,50,5,1\n' >weighted.csv
expect_exit 0 "$CROWDCUT" compare weighted.csv -p given --ranks 2 --no-plots --out weighted
expect_equal "$(csv_column weighted/runs.csv imbalance | cut -c 1-6)" 0.6666
