#!/usr/bin/env bash
# Scores a LAMMPS job from a dump every 10 steps, and from one frame in a hundred of that.
# Usage: sparse.sh [JOB]
CROWDCUT_SOURCE_DIR=$(realpath "$(dirname "$0")/../..")
job=$(realpath "${1:-$CROWDCUT_SOURCE_DIR/tests/lammps/dam.lmp}")
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
# shellcheck source=tests/support/lammps.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/lammps.sh"

printf '%s\n' "$(job_setup "$job")" 'dump frames all custom 10 dump id x y z' 'run 6000' >in
expect_exit 0 "${MPI_RUN[@]}" 1 lmp -in in -nocite
expect_exit 0 "$CROWDCUT" record dump -o dense.trace
expect_exit 0 "$CROWDCUT" record dense.trace --every 100 -o sparse.trace

echo 'trace partitioner imbalance halo migrations'
for input in dense.trace sparse.trace 'sparse.trace --own-frames'; do
    # shellcheck disable=SC2086
    expect_exit 0 "$CROWDCUT" compare $input --interval 1000 --ranks 8 --no-plots --force --out out \
        -p lammps-shift,lammps-rcb,metis
    for column in partitioner imbalance halo migrations; do
        csv_column out/runs.csv $column >$column.txt
    done
    paste -d ' ' {partitioner,imbalance,halo,migrations}.txt | sed "s/^/${input// /} /"
done
