#!/usr/bin/env bash
# A sparse trace scores as a dense one of the same movement does.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

# A block that drifts by its own length in 1,000 steps, on ranks that own 40 of x each.
awk 'BEGIN {
    srand(1)
    print "step,id,x,y,rank"
    for (i = 0; i < 400; i++) { x[i] = 20 * rand(); y[i] = 20 * rand() }
    for (step = 0; step <= 3000; step += 10)
        for (i = 0; i < 400; i++)
            printf "%d,%d,%.3f,%.3f,%d\n", step, i, x[i] + step / 50, y[i], (x[i] + step / 50 >= 40)
}' >dense.csv
expect_exit 0 "$CROWDCUT" record dense.csv --view 1 --sector-size 1 --world 0,0,80,20 -o dense.trace
expect_exit 0 "$CROWDCUT" record dense.trace --every 100 -o sparse.trace
expect_exit 0 "$CROWDCUT" info sparse.trace --json
expect_equal "$(jq -c '[.frames, .rows, .ticks_per_frame]' output)" '[4,1600,1000]'

compare() {
    expect_exit 0 "$CROWDCUT" compare --ranks 2 --no-plots --jobs 1 --force "$@"
}

# expect_near COLUMN TOLERANCE FOLDER FOLDER
expect_near() {
    paste <(csv_column "$3/runs.csv" "$1") <(csv_column "$4/runs.csv" "$1") >pairs
    awk -v most="$2" '($1 - $2) ^ 2 > most ^ 2 { exit 1 }' pairs || fail "$1 differs: $(cat pairs)"
}

choices=zoltan-rcb:level=regions,lammps-shift:grid=2x1,kdtree
"$CROWDCUT" list | grep -q zoltan-rcb || choices=${choices#*,}
compare dense.trace -p "$choices" --interval 1000 --out dense
compare sparse.trace -p "$choices" --interval 1000 --out sparse
expect_output 'frames are added along straight lines'
expect_near imbalance 0.03 dense sparse
compare sparse.trace -p lammps-shift:grid=2x1 --interval 1000 --own-frames --out own
awk -v flat="$(csv_column own/runs.csv imbalance)" 'BEGIN { exit !(flat < 0.01) }' ||
    fail "its own frames alone should look balanced"
expect_equal "$(csv_column sparse/runs.csv checksum | sort -u)" "$(csv_column own/runs.csv checksum)"

# An interval may be shorter than the trace's.
compare dense.trace -p lammps-shift:grid=2x1,static:level=regions --interval 200 --out dense
compare sparse.trace -p lammps-shift:grid=2x1,static:level=regions --interval 200 --out sparse
expect_near imbalance 0.03 dense sparse
expect_near calls 0 dense sparse

compare sparse.trace -p kmeans --assignments --out listed
expect_equal "$(csv_column listed/assignments.csv frame | uniq -c | xargs)" '400 0 400 1 400 2 400 3'

# Recorded ranks are scored on own frames, whatever runs beside them.
compare sparse.trace -p given:level=agents/regions --own-frames --out own
compare sparse.trace -p given:level=agents,kmeans,given:level=regions --out mixed
expect_equal "$(sed 3d mixed/runs.csv)" "$(cat own/runs.csv)"
compare sparse.trace -p kmeans --out alone
expect_equal "$(sed -n 3p mixed/runs.csv)" "$(sed -n 2p alone/runs.csv)"

# Boxes last through the added frames only if the log shows that no call fell there.
awk -F, 'NR > 1 && $1 % 1000 == 0 {
    if ($2 == 0)
        print "ITEM: TIMESTEP\n" $1 "\nITEM: NUMBER OF ATOMS\n400\nITEM: BOX BOUNDS ff ff pp\n" \
              "0 80\n0 20\n-1 1\nITEM: ATOMS id x y proc"
    print $2 + 1, $3, $4, ($3 >= 10 + $1 / 50)
}' dense.csv >run.dump
for case in '100 0 0.1' '1000 0.5 1'; do
    read -r interval least most <<<"$case"
    printf '%s\n' 'LAMMPS (29 Sep 2021)' "fix b all balance $interval 1.0 rcb" \
        'dump d all custom 1000 run.dump id x y proc' '  ghost atom cutoff = 1' >log.lammps
    compare run.dump -p given:level=regions --out boxes
    csv_column boxes/runs.csv imbalance | awk "{ exit !(\$1 >= $least && \$1 < $most) }" ||
        fail "at an interval of $interval: $(cat output)"
done

# The winner is doubted only where migrations decide.
rivals=lammps-shift:grid=2x1:interval=100,static:level=regions
compare sparse.trace -p "$rivals" --costs halo=0,migration=400 --out close
expect_output 'The winner hangs on migrations'
compare sparse.trace -p "$rivals" --costs halo=0,migration=1 --out clear
! grep -q 'hangs on migrations' output || fail "migrations do not decide: $(cat output)"

for choice in lammps-shift:interval=200 kmeans given:level=agents; do
    expect_exit 0 "$CROWDCUT" live sparse.trace -p "$choice" --ranks 2 --no-plots --force --out live
    compare sparse.trace -p "$choice" --out replayed
    expect_near overhead 0 live replayed
done
