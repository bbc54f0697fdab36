#!/usr/bin/env bash
# Files large enough to be read on several threads, and to be kept in the cache.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
export XDG_CACHE_HOME=$PWD/cache CROWDCUT_CACHE_MB=0

awk 'BEGIN { srand(1); print "frame,id,x,y,weight"
    for (f = 0; f < 70; f++) for (i = 1; i <= 1000; i++)
        printf "%d,%d,%.3f,%.2f,1\n", f, i, i + f / 50 + rand() / 10, 10 + i % 30 * 9 + rand() }' >rows.csv

# rows FILE OPTION... prints a checksum of the frames and positions.
rows() {
    expect_exit 0 "$CROWDCUT" record "$@" -o out.csv --force
    cut -d, -f1,3,4 out.csv | sort | cksum
}
expected=$(rows rows.csv --jobs 1)
for format in eth vadere sumo lammps; do
    awk -F, -v format=$format -f "$CROWDCUT_SOURCE_DIR/tests/benchmarks/formats.awk" rows.csv >$format
    expect_equal "$(rows $format --jobs 3)" "$expected"
done

# Lines that are not plain give the same, and a fault is found at its line.
sed '2~7s/,/ ,/; 3~11s/,1$/,"1"/; 5~13s/$/\n/' rows.csv | gzip -1 >mixed.csv.gz
expect_equal "$(rows mixed.csv.gz --jobs 3)" "$expected"
sed "3~7s/\"/'/g; 2000s/\$/\n<!--\n<person id=\"ghost\" x=\"1\" y=\"1\"\/>\n-->/; 5~11s/ x=/\n x=/" sumo >mixed.xml
expect_equal "$(rows mixed.xml --jobs 3)" "$expected"
tr -d '\n' <sumo >one-line.xml
expect_equal "$(rows one-line.xml --jobs 3)" "$expected"
# These bounds look like atoms, and the columns change halfway.
awk '/^ITEM: BOX/ { print "ITEM: BOX BOUNDS xy xz yz ff ff pp\n0 1000 0\n0 1000 0\n-1 1 0"; getline; getline; getline; next }
    /^ITEM: ATOMS/ { late = ++snapshots > 35; print "ITEM: ATOMS", late ? "id y x" : "id x y"; next }
    NF == 5 { print $1, $(3 + late), $(4 - late); next } 1' lammps >mixed.dump
expect_equal "$(rows mixed.dump --jobs 3)" "$expected"
for file in rows.csv sumo lammps; do
    sed '60000s/\./.x/' $file >faulty
    expect_exit 1 "$CROWDCUT" info faulty --jobs 3
    expect_output 'line 60000'
done
sed '30000s/,[0-9]*,/,1,/' rows.csv >twice.csv
expect_exit 1 "$CROWDCUT" info twice.csv --jobs 2
expect_output 'lines 29002 and 30000'
awk 'NF == 5 { $2 = $1 % 2 ? 0.8 : 1.5 } 1' lammps >weighted.dump
expect_exit 0 "$CROWDCUT" record weighted.dump --columns weight=type -o weights.csv
expect_equal "$(csv_column weights.csv weight | sort -u | xargs)" '0.8 1.5'
mkdir steps
awk '/TIMESTEP/ { close(file); file = "steps/dump." n++ } { print >file }' lammps
expect_equal "$(rows steps --jobs 2)" "$expected"
[[ ! -e cache ]] || fail "a limit of 0 made a cache"

unset CROWDCUT_CACHE_MB
entries() { find cache -name '*.import' | wc -l; }
fact() {
    expect_exit 0 "$CROWDCUT" info "${@:2}" --json
    sed -n '/^{/,/^}/p' output | jq ".$1"
}
for _ in 1 2 3; do "$CROWDCUT" info rows.csv >/dev/null 2>&1 & done
wait
expect_equal "$(entries)" 1

# An entry is used, since it is touched and not replaced, and serves other views too.
entry=$(echo cache/crowdcut/*)
touch -d '1 hour ago' "$entry"
ln "$entry" twin
expect_equal "$(rows rows.csv --view 3)" "$expected"
[[ $entry -ef twin && -n $(find twin -mmin -30) ]] || fail "the entry was not used"
printf X | dd of="$entry" bs=1 seek=999 conv=notrunc status=none
expect_equal "$(rows rows.csv)" "$expected"

# No change of the bytes, the options or a log goes unseen.
touch -r rows.csv stamp
printf 9 | dd of=rows.csv bs=1 seek=$(($(stat -c %s rows.csv) - 15)) conv=notrunc status=none
touch -r stamp rows.csv
[[ $(rows rows.csv) != "$expected" ]] || fail "a stale copy was used"
expect_equal "$(fact unit rows.csv --unit cm)" '"m"'
expect_equal "$(fact view_assumed lammps)" true
for cutoff in 7 8; do
    printf 'LAMMPS (1 Jan)\ndump 1 all atom 10 lammps\n  ghost atom cutoff = %s\n' $cutoff >log.lammps
    expect_equal "$(fact 'view + 0' lammps)" $cutoff
done

# The oldest entries go, and nothing else.
echo mine >cache/crowdcut/notes.txt
before=$(entries)
CROWDCUT_CACHE_MB=0.5 expect_exit 0 "$CROWDCUT" info eth
(($(entries) > 0 && $(entries) < before)) || fail "$(entries) entries are left of $before"
(($(cat cache/crowdcut/*.import | wc -c) <= 500000)) || fail "the cache is too large"
expect_equal "$(cat cache/crowdcut/notes.txt)" mine
XDG_CACHE_HOME=$PWD/rows.csv expect_exit 0 "$CROWDCUT" info eth
