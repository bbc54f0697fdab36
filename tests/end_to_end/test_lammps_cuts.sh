#!/usr/bin/env bash
# LAMMPS takes planned's lines unedited, and then owns its atoms as partition.csv says.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
# shellcheck source=tests/support/lammps.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/lammps.sh"
quick=(--view 2.8 --own-frames --no-plots --jobs 1)

{ echo 'variable steps index 200' && cat "$CROWDCUT_SOURCE_DIR/tests/lammps/dam.lmp"; } >job.lmp
lammps_sample pilot job.lmp 1 '' ''
expect_exit 0 "$CROWDCUT" compare pilot/dump -p 'planned:from=pilot/dump:grid=2x*' --ranks 4 --assignments "${quick[@]}" --out plan
lammps_sample real job.lmp 4 "include $PWD/plan/before-box.lmp" "include $PWD/plan/before-run.lmp"

# LAMMPS moves atoms between ranks only when it rebuilds its neighbour lists, so a few lag behind.
expect_exit 0 "$CROWDCUT" compare real/dump -p given:level=agents,given:file=plan/partition.csv "${quick[@]}" --out scored
csv_column scored/runs.csv imbalance | xargs | awk '{ exit !($1 < 0.15 && ($1 - $2)^2 < 0.01^2) }' ||
    fail "$(csv_column scored/runs.csv imbalance)"
