#!/usr/bin/env bash
# A partition goes home as partition.csv and comes back through given; planned makes one from a pilot.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
quick=(--no-plots --jobs 1 --view 1 --sector-size 2 --ticks-per-frame 1)
overheads() { csv_column "$1/runs.csv" overhead | xargs; }

# Four rings of walkers, which are not where an even grid of ranks expects them, and come one by one.
day() {
    awk -v seed="$1" 'BEGIN { srand(seed); print "frame,id,x,y"
        for (i = 0; i < 200; i++) { radius[i] = 1 + 3 * rand(); angle[i] = 6.28 * rand() }
        for (f = 0; f < 60; f++) for (i = 0; i < 200 && i <= 40 * f; i++)
            printf "%d,%d,%.2f,%.2f\n", f, i, 5 + 12 * (i % 4) + (i % 4 == 3) * 30 + radius[i] * cos(angle[i] + f / 10),
                5 + radius[i] * sin(angle[i] + f / 10) }'
}
day 1 >pilot.csv
day 2 >other.csv

# What is written scores as the run that wrote it.
for partitioner in metis:every=5 lammps-rcb:every=7 static; do
    expect_exit 0 "$CROWDCUT" compare other.csv -p $partitioner --ranks 5 --assignments "${quick[@]}" --out made --force
    expect_exit 0 "$CROWDCUT" compare other.csv -p given:file=made/partition.csv "${quick[@]}" --out back --force
    for column in level ranks migrations halo imbalance; do
        expect_equal "$partitioner $(csv_column back/runs.csv $column)" "$partitioner $(csv_column made/runs.csv $column)"
    done
done
expect_equal "$(head -n 1 made/partition.csv) $(csv_column back/runs.csv calls)" "frame,sector,rank,x0,y0,x1,y1 1"
expect_exit 1 "$CROWDCUT" compare other.csv -p given:file=made/partition.csv --view 1 --sector-size 4 --no-plots
expect_output "give --sector-size 2"

# A rank for each ring leaves only the imbalance of the first frame's single walker.
plans=planned:from=pilot.csv,planned:from=pilot.csv:level=regions
expect_exit 0 "$CROWDCUT" compare other.csv -p $plans,metis-traffic:from=pilot.csv,metis-network --ranks 4 "${quick[@]}" --out plans
expect_equal "$(csv_column plans/runs.csv migrations | head -n 3 | xargs)" "0 0 0"
overheads plans | awk '{ exit !($1 < 0.01 && $2 < 0.01 && $4 > 0.3) }' || fail "$(overheads plans)"
expect_equal "$(csv_column plans/runs.csv hindsight | sort -u | wc -l) $(grep -ci hindsight output)" "1 0"
expect_exit 0 "$CROWDCUT" check plans
expect_exit 0 "$CROWDCUT" live other.csv -p planned:from=pilot.csv --ranks 2 "${quick[@]}"

# The rings are 12, 12 and 42 apart in a box of 80, and LAMMPS is told to cut between them.
expect_exit 0 "$CROWDCUT" compare other.csv -p planned:from=pilot.csv:level=regions --ranks 4 --world 0,0,80,10 \
    --assignments "${quick[@]}" --out bricks
expect_equal "$(tail -n 1 bricks/before-box.lmp)" "processors 4 1 1"
awk '/^balance 0.0 x / { ok = NF == 6 && (80 * $4 - 11)^2 < 4 && (80 * $5 - 23)^2 < 4 && (80 * $6 - 50)^2 < 289 }
     END { exit !ok }' bricks/before-run.lmp || fail "$(cat bricks/before-run.lmp)"

# On its own pilot, under any name, it does not compete.
expect_exit 0 "$CROWDCUT" record pilot.csv -o copy.trace
expect_exit 0 "$CROWDCUT" compare copy.trace -p planned:from=pilot.csv,static,metis-network --ranks 4 "${quick[@]}"
expect_output hindsight
expect_equal "$(grep -c 'planned.* has the lowest' output)" 0
expect_exit 2 "$CROWDCUT" compare other.csv -p planned
expect_output "planned:from=TRACE"
expect_exit 2 "$CROWDCUT" compare other.csv -p planned:from=groups
expect_output "crowdcut record"
