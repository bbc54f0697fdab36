#!/usr/bin/env bash
# A short dam in real LAMMPS under each decomposition, against what crowdcut makes of its dump.
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
source "$CROWDCUT_SOURCE_DIR/tests/support/lammps.sh"

# Off the lattice, so that no plane of atoms lies on a cut.
sed 's/steps index 2000/steps index 600/; s/^mass .*/&\ndisplace_atoms all random 0.03 0.03 0 7 units box/' \
    "$CROWDCUT_SOURCE_DIR/tests/lammps/dam.lmp" >dam.lmp

# Migrations are few here, and LAMMPS moves atoms only when it rebuilds its lists.
# expect_within ERRORS PERCENT PERCENT_OF_MIGRATIONS
expect_within() {
    awk -v most="$2" -v migrations="$3" '{ for (i = 1; i <= 5; i++) if ($i ^ 2 > (i < 5 ? most : migrations) ^ 2) exit 1 }' <<<"$1" ||
        fail "$style on $ranks ranks is off by $1 (load, mean and most ghosts, imbalance, migrations)"
}

for run in static:2 shift:3 rcb:3; do
    style=${run%:*} ranks=${run#*:}
    lammps_reference "$style" "$PWD/dam.lmp" "$ranks" "$style" 100
    counted=$(lammps_counted "$style" "$DUMP_STEPS")
    predicted=$(lammps_predicted "$style/dump" "$ranks" "$(<"$style/choice")" --own-frames)
    expect_within "$(lammps_errors "$counted" "$predicted")" 1 10
    predicted=$(lammps_predicted "$style/dump" "$ranks" "given:level=regions:ranks=$ranks" --own-frames)
    expect_within "$(lammps_errors "$counted" "$predicted")" 1 10
done

# The check can fail: another choice does not fit that run.
predicted=$(lammps_predicted rcb/dump 3 static:level=regions --own-frames)
if (expect_within "$(lammps_errors "$counted" "$predicted")" 1 10) 2>/dev/null; then
    fail "static passes for rcb"
fi
