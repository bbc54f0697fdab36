#!/usr/bin/env bash
# The processor time of scoring one more choice, beside that of LAMMPS running the job on one rank
# with a dump every 100 steps. Then with ten times the atoms, and ten times the ranks.
root=$(cd "$(dirname "$0")/../.." && pwd)
job=$(realpath "${1:-$root/tests/lammps/column.lmp}")
CROWDCUT=${CROWDCUT:-$root/build/crowdcut}
source "$root/tests/support/script.sh"
source "$root/tests/support/lammps.sh"

cpu_s() {
    local TIMEFORMAT='%U %S'
    { time "$@" >output 2>&1; } 2>&1 | awk '{ print $1 + $2 }'
}

# one_more_s TRACE RANKS PARTITIONER: the difference between 21 choices and one, which differ in a
# trigger that is always passed.
one_more_s() {
    local compare=("$CROWDCUT" compare "$1" --ranks "$2" --view "$view" --costs lammps --own-frames --no-plots --jobs 1 --force --out scored -p)
    awk -v one="$(cpu_s "${compare[@]}" "$3")" -v many="$(cpu_s "${compare[@]}" "$3:trigger=$(seq -s / 0 0.000001 0.00002)")" \
        'BEGIN { print (many - one) / 20 }'
}

lammps_script "$job" '' $'dump frames all custom 100 dump id x y z\nrun ${steps}' >in
lammps_s=$(cpu_s "${MPI_RUN[@]}" 1 lmp -in in -log log -nocite)
view=$(awk '/ghost atom cutoff/ { print $NF; exit }' log) # an assumed one would cost further runs
# Ten boxes side by side along x.
awk '/^ITEM/ { item = $2; row = 0; print; next }
     item == "NUMBER" { print 10 * (atoms = $1); next }
     item == "BOX" && !row++ { width = $2 - $1; print $1, $1 + 10 * width; next }
     item == "ATOMS" { for (c = 0; c < 10; c++) print $1 + c * atoms, $2 + c * width, $3, $4; next }
     { print }' dump >wide.dump
expect_exit 0 "$CROWDCUT" record dump -o one.trace
expect_exit 0 "$CROWDCUT" record wide.dump -o ten.trace

echo "LAMMPS: $lammps_s s"
for choice in lammps-shift lammps-rcb; do
    awk -v name=$choice -v lammps="$lammps_s" -v usual="$(one_more_s one.trace 8 $choice)" \
        -v atoms="$(one_more_s ten.trace 8 $choice)" -v ranks="$(one_more_s one.trace 80 $choice)" \
        'BEGIN { printf "%-12s %.4f s, 1/%.0f of LAMMPS; ten times the atoms %.1fx, the ranks %.1fx\n", name, usual, lammps / usual, atoms / usual, ranks / usual }'
done
