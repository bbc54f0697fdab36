#!/usr/bin/env bash
# Runs the unit tests beside it on the package in the build folder.
# shellcheck source=tests/support/python.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/python.sh"

python -m unittest discover -s "$CROWDCUT_SOURCE_DIR/tests/python"
expect_exit 0 python "$CROWDCUT_SOURCE_DIR/examples/flock.py"
expect_output 'step 200: birds by rank'
for choice in lammps-rcb:every=1 metis:every=1 strips:level=agents:every=1; do
    expect_exit 0 "${MPI_RUN[@]}" 3 "${PYTHON[@]}" -m mpi4py \
        "$CROWDCUT_SOURCE_DIR/tests/python/on_ranks.py" "$choice"
done
