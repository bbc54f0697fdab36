#!/usr/bin/env bash
# A partition goes home as partition.csv and comes back through given.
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
    for column in level ranks migrations halo overhead; do
        expect_equal "$partitioner $(csv_column back/runs.csv $column)" "$partitioner $(csv_column made/runs.csv $column)"
    done
done
expect_equal "$(head -n 1 made/partition.csv) $(csv_column back/runs.csv calls)" "frame,sector,rank,x0,y0,x1,y1 1"
expect_exit 1 "$CROWDCUT" compare other.csv -p given:file=made/partition.csv --view 1 --sector-size 4 --no-plots
expect_output "give --sector-size 2"
