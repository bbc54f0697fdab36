#!/usr/bin/env bash
# LAMMPS's loop times on 2 idle cores, beside what crowdcut predicts and advises.
# Usage: lammps_times.sh [preset|JOB]...
# `preset` measures the prices of the cost profile `lammps`. A JOB is an input script, as lammps.sh
# describes, and may be followed by :STEPS. Each time is the least of REPEATS runs. KEEP names a
# folder for the logs; runs that it holds are not made again.
here=$(realpath "$(dirname "$0")")
CROWDCUT=$(realpath "${CROWDCUT:-build/crowdcut}")
kept=${KEEP:+$(realpath -m "$KEEP")} parts=()
(($#)) || set -- preset "$here"/../lammps/{dam,column,drop,impact}.lmp
for part in "$@"; do
    [[ $part == preset || $part == /* ]] && parts+=("$part") || parts+=("$PWD/$part")
done
# shellcheck source=tests/support/script.sh
source "$here/../support/script.sh"
# shellcheck source=tests/support/lammps.sh
source "$here/../support/lammps.sh"
kept=${kept:-$PWD} REPEATS=${REPEATS:-3}

# run_lammps LOG BEFORE_BOX BEFORE_RUN runs $job for $steps steps, with $variables.
run_lammps() {
    [[ ! -f $1 ]] || return 0
    { lammps_script "$job" "$2" "$3" && echo "run $steps"; } >in
    for _ in 1 2; do # again if another program took a core; waiting counts as little use
        "${MPI_RUN[@]}" 2 lmp -in in -log log -screen none -nocite "${variables[@]}" </dev/null ||
            fail "LAMMPS failed: $(tail -n 3 log)"
        ((steps == 0)) || awk '/CPU use/ { use = $1 + 0 } /^Pair +\|/ { exit use < 85 * (0.3 + 0.7 * $5 / $7) }' log && break
    done
    mv log "$1"
}

# fastest NAME prints the least loop time without output of NAME.*.log, and that log.
fastest() {
    awk '/^Loop time/ { time[FILENAME] = $4 } /^Output +\|/ { time[FILENAME] -= $5 }
         END { for (name in time) print time[name], name }' "$1".*.log | sort -g | sed -n 1p
}

# pilot NAME INTERVAL runs the job as it comes, with a dump, and again with rcb.
pilot() {
    local round
    for round in $(seq "$REPEATS"); do
        run_lammps "$1-plain.$round.log" '' "dump frames all custom 100 $1.dump id x y z"
        run_lammps "$1-rcb.$round.log" '' $'comm_style tiled\n'"fix cut all balance $2 0.9 rcb"
    done
    pilots=("$(fastest "$1-plain" | cut -d ' ' -f 2)" "$(fastest "$1-rcb" | cut -d ' ' -f 2)")
}

# Moves the cut of 32,000 atoms to and fro, 400 times, and prints the seconds that it took.
time_moves() {
    local start=$EPOCHREALTIME
    job=$here/liquid.lmp steps=0 variables=(-var cells 20)
    run_lammps "moves-$1.log" 'processors 2 1 1' "$(for _ in $(seq 200); do printf 'balance 0.9 x %s\n' 0.25 "$1"; done)"
    awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }'
}

part_preset() {
    local liquid cells cutoff files=()
    # A liquid at rest hardly migrates, so that price is timed on its own.
    [[ -f migration_us ]] ||
        awk -v moving="$(time_moves 0.75)" -v still="$(time_moves 0.25)" \
            'BEGIN { print 1e6 * (moving - still) / (400 * 16000 / 2) }' >migration_us
    echo "a migration takes $(cat migration_us) µs"
    for liquid in "10 2.5 1000" "10 3.5 500" "16 1.5 600" "16 2.5 300"; do
        read -r cells cutoff steps <<<"$liquid"
        job=$here/liquid.lmp variables=(-var cells "$cells" -var cutoff "$cutoff")
        pilot "$cells-$cutoff" 10
        files+=("$cells-$cutoff.dump" "${pilots[@]}")
    done
    "$CROWDCUT" calibrate "${files[@]}" --force 2>notes || fail "$(cat notes)"
}

# Prints a line for each choice: crowdcut's name for it, and LAMMPS's lines before the box and run.
sweep() {
    local axes=xyz grid interval
    grep -qE '^dimension\s+2' "$job" && axes=xy
    for grid in "2 1 1" "1 2 1" "1 1 2"; do
        [[ $axes == xyz || $grid == *1 ]] || continue
        echo "static:grid=${grid// /x}|processors $grid|"
        echo "lammps-shift:grid=${grid// /x}:interval=200:trigger=0.05:stop=0.02|processors $grid|fix cut all balance 200 1.05 shift $axes 20 1.02"
    done
    for interval in 20 500; do
        echo "lammps-rcb:interval=$interval:trigger=0.05|comm_style tiled|fix cut all balance $interval 1.05 rcb"
    done
}

# predict COSTS LIST prints, for each choice, the predicted seconds and the largest load.
predict() {
    expect_exit 0 "$CROWDCUT" compare pilot.dump --ranks 2 --costs "$1" -p "$2" --no-plots --force --out predicted
    paste <(csv_column predicted/runs.csv mean_work) <(csv_column predicted/runs.csv overhead) \
        <(csv_column predicted/runs.csv load_max) |
        awk -v steps="$steps" -v us="$(jq .agent_us "$1")" '{ print 1e-6 * us * $1 * (1 + $2) * steps, $3 }'
}

# busiest_pairs NAME BEFORE_BOX BEFORE_RUN prints the mean of the most pairs that one of 8 ranks has.
# The samples fall between the steps on which LAMMPS balances.
busiest_pairs() {
    if [[ ! -f $1.log ]]; then
        { lammps_script "$job" "$2" "$3" && echo "run 0" &&
            for _ in $(seq $((steps / 70))); do echo "run 70 pre no post yes"; done; } >in
        "${MPI_RUN[@]}" 8 lmp -in in -log log -screen none -nocite </dev/null || fail "$(tail -n 3 log)"
        mv log "$1.log"
    fi
    awk '/^Neighs:/ { sum += $4; count++ } END { print sum / count }' "$1.log"
}

# Reads errors, and prints their median and the worst, in percent.
summarise() {
    awk '{ print 100 * ($1 < 0 ? -$1 : $1) }' | sort -g | awk '{ error[NR] = $1 }
        END { printf "%.1f%% (worst %.1f%%)", (error[int((NR + 1) / 2)] + error[int(NR / 2) + 1]) / 2, error[NR] }'
}

part_job() {
    local round name before_box before_run names
    job=${1%:[0-9]*} steps=2000 variables=()
    [[ $1 == "$job" ]] || steps=${1##*:}
    pilot pilot 100
    if [[ ! -d advice ]]; then
        expect_exit 0 "$CROWDCUT" calibrate pilot.dump "${pilots[0]}" -o one.json --force
        expect_exit 0 "$CROWDCUT" calibrate pilot.dump "${pilots[@]}" -o two.json --force
        expect_exit 0 "$CROWDCUT" tune pilot.dump --ranks 2,8 --costs two.json --no-plots --out advice
    fi
    for round in $(seq "$REPEATS"); do
        run_lammps "advice.$round.log" 'include advice/before-box-2.lmp' 'include advice/before-run-2.lmp'
        while IFS='|' read -r name before_box before_run; do
            run_lammps "$name.$round.log" "$before_box" "$before_run"
        done < <(sweep)
    done

    # The default grid is the pilot's own, so it is no unseen choice. Its row comes first.
    local usual
    usual=static:grid=$(awk '/MPI processor grid/ { print $1 "x" $3 "x" $5; exit }' "${pilots[0]}")
    mapfile -t names < <(echo "$usual" && sweep | cut -d '|' -f 1 | grep -vxF "$usual")
    for name in "${names[@]}"; do
        echo "$name $(fastest "$name" | cut -d ' ' -f 1)"
    done | paste -d ' ' - <(predict one.json "$(IFS=, && echo "${names[*]}")") >first
    predict two.json "$(IFS=, && echo "${names[*]}")" | paste -d ' ' first - |
        awk -v pilot="$(fastest pilot-plain | cut -d ' ' -f 1)" \
            'NR == 1 { load = $4 } { print $1, $2, $3 / $2 - 1, $5 / $2 - 1, pilot * $4 / load / $2 - 1 }' >errors
    echo "$(basename "$job"), $steps steps. Errors of ${#names[@]} choices but the first:"
    for name in "3 from one log" "4 from two logs" "5 from atom counts alone"; do
        echo "  ${name#* }: $(tail -n +2 errors | cut -d ' ' -f "${name%% *}" | summarise)"
    done
    echo "  advice: $(grep -hv '^#' advice/before-{box,run}-2.lmp | paste -sd ';')"
    awk -v advised="$(fastest advice | cut -d ' ' -f 1)" \
        'NR == 1 { usual = $2 } NR == 1 || $2 < best { best = $2; name = $1 }
         END { printf "  it takes %.3f s: %+.1f%% on the best of the sweep (%s), and %.2f times as fast as the defaults\n",
               advised, 100 * (advised / best - 1), name, usual / advised }' errors
    awk -v usual="$(busiest_pairs eight-plain '' '')" \
        -v advised="$(busiest_pairs eight-advised 'include advice/before-box-8.lmp' 'include advice/before-run-8.lmp')" \
        'BEGIN { printf "  on 8 ranks, the busiest has %.2f times fewer pairs\n", usual / advised }'
}

for part in "${parts[@]}"; do
    folder=$kept/$(basename "${part%:[0-9]*}")
    mkdir -p "$folder" && cd "$folder"
    if [[ $part == preset ]]; then part_preset; else part_job "$part"; fi
done
