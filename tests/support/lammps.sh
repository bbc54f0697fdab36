# shellcheck shell=bash
# Runs LAMMPS jobs under a chosen decomposition, and reads what LAMMPS counted. Needs script.sh.
#
# A job is any input script. Everything from its first `dump` or `run` on is replaced, as is its
# `processors` line. It lasts `variable steps`, or else 2000 steps. An atom-style `variable weight`
# gives the atoms' weights.

SAMPLE_STEPS=10 DUMP_STEPS=50

job_setup() {
    sed -E '/^\s*(dump|run)\s/,$d; /^\s*processors\s/d' "$1"
}

job_has_weights() {
    grep -qE '^\s*variable\s+weight\s+atom' "$1"
}

# lammps_script JOB BEFORE_BOX BEFORE_RUN prints the job with these lines, up to its `run`.
lammps_script() {
    printf '%s\n' "$2" "$(job_setup "$1")" 'variable steps index 2000' "$3"
}

# lammps_sample FOLDER JOB RANKS BEFORE_BOX BEFORE_RUN leaves in FOLDER the `dump`, and in `samples`
# a line for every tenth step: the step, the largest and mean load, and the most and mean ghosts.
lammps_sample() {
    local folder=$1 job=$2 ranks=$3 weight=1 columns='id x y z proc' rank loads=()
    job_has_weights "$job" && weight=v_weight columns+=' v_weight'
    mkdir -p "$folder"
    {
        lammps_script "$job" "$4" "$5"
        echo 'compute rank all property/atom proc'
        for ((rank = 0; rank < ranks; rank++)); do
            echo "variable load$rank atom $weight*(c_rank==$rank)"
            loads+=("v_load$rank")
        done
        cat <<END
compute loads all reduce sum ${loads[*]} c_rank
fix loads all ave/time $SAMPLE_STEPS 1 $SAMPLE_STEPS c_loads[*] file loads format " %.10g"
dump frames all custom $DUMP_STEPS dump $columns
run 0
variable sample loop \$(v_steps/$SAMPLE_STEPS)
label again
run $SAMPLE_STEPS pre no post yes
next sample
jump SELF again
END
    } >"$folder/in"
    (cd "$folder" && "${MPI_RUN[@]}" "$ranks" lmp -in in -log log -screen none -nocite </dev/null) ||
        fail "LAMMPS failed in $folder: $(tail -n 3 "$folder/log")"
    paste -d ' ' \
        <(awk '!/^#/ { most = sum = 0
                       for (i = 2; i < NF; i++) { sum += $i; if ($i > most) most = $i }
                       print $1, most, sum / (NF - 2) }' "$folder/loads") \
        <(awk '/^Nghost:/ { print $4, $2 }' "$folder/log") >"$folder/samples"
}

# lammps_choice JOB STYLE INTERVAL prints two lines: what asks LAMMPS for static, shift or rcb, with
# semicolons between commands, and what asks crowdcut for the same.
lammps_choice() {
    local axes=xyz weight=
    grep -qE '^\s*dimension\s+2' "$1" && axes=xy
    job_has_weights "$1" && weight='weight var weight'
    case $2 in
    static) printf '%s\n' '' static:level=regions ;;
    shift) printf '%s\n' "fix balance all balance $3 1.1 shift $axes 20 1.02 $weight" \
        "lammps-shift:interval=$3:trigger=0.1:stop=0.02" ;;
    rcb) printf '%s\n' "comm_style tiled;fix balance all balance $3 1.05 rcb $weight" \
        "lammps-rcb:interval=$3:trigger=0.05" ;;
    esac
}

# lammps_reference FOLDER JOB RANKS STYLE INTERVAL samples that choice, unless FOLDER has it already.
lammps_reference() {
    local lines
    mapfile -t lines < <(lammps_choice "$2" "$4" "$5")
    [[ -s $1/samples ]] || lammps_sample "$1" "$2" "$3" '' "${lines[0]//;/$'\n'}"
    echo "${lines[1]}" >"$1/choice"
}

# lammps_counted FOLDER STEPS prints the means of the samples at multiples of STEPS: the largest load,
# the mean and most ghosts, and the imbalance. Then come the changes of rank from dump to dump.
lammps_counted() {
    awk -v steps="$2" '$1 % steps == 0 { n++; most += $2; mean += $3; most_ghosts += $4; ghosts += $5 }
        END { printf "%f %f %f %f ", most / n, ghosts / n, most_ghosts / n, most / mean - 1 }' "$1/samples"
    awk '/^ITEM/ { atoms = $2 == "ATOMS"; frame += atoms; next }
         atoms { moved += seen[$1] == frame - 1 && frame > 1 && rank[$1] != $5; seen[$1] = frame; rank[$1] = $5 }
         END { print moved + 0 }' "$1/dump"
}

# lammps_predicted DUMP RANKS CHOICE [OPTION...] prints the same from crowdcut.
lammps_predicted() {
    local column
    expect_exit 0 "$CROWDCUT" compare "$1" --ranks "$2" -p "$3" "${@:4}" --no-plots --jobs 1 --force --out predicted
    for column in load_max halo halo_max imbalance migrations; do
        csv_column predicted/runs.csv "$column" | head -n 1
    done | paste -sd ' ' | awk -v ranks="$2" '{ $2 /= ranks; print }'
}

# lammps_errors COUNTED PREDICTED prints the differences in percent, that of the imbalance in points.
lammps_errors() {
    awk '{ for (i = 1; i <= 5; i++) printf "%.2f%s", 100 * ($(i + 5) - $i) / (i == 4 || !$i ? 1 : $i), i < 5 ? " " : "\n" }' <<<"$1 $2"
}
