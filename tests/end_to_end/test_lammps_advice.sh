#!/usr/bin/env bash
# From a real LAMMPS run's dump and log to prices, and to advice that LAMMPS runs unedited.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

# A heap of 300 atoms slides along the floor of a wide tank. Those on the left count double.
mkdir advice
touch advice/before-{box,run}.lmp
cat >job.lmp <<'END'
units lj
dimension 2
boundary f f p
include ${advice}/before-box.lmp
region tank block 0 100 0 40 -0.5 0.5
create_box 1 tank
lattice hex 0.8
region heap block 1 26 1 16 -0.5 0.5 units box
create_atoms 1 region heap
mass 1 1
velocity all create 0.5 11 loop geom
velocity all set 6 0 0 sum yes units box
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
neigh_modify delay 0
fix move all nve
fix walls all wall/reflect xlo EDGE xhi EDGE ylo EDGE yhi EDGE
fix plane all enforce2d
variable cost atom 1+(id%20<8)
dump frames all custom 50 ${name}.dump id x y proc v_cost
include ${advice}/before-run.lmp
run 400
END

# lammps NAME RANKS ADVICE_FOLDER
lammps() {
    expect_exit 0 "${MPI_RUN[@]}" "$2" lmp -in job.lmp -log "$1.log" -nocite -var name "$1" \
        -var advice "$3" </dev/null
}

# The largest share of the atoms that a rank has at the end, in percent.
largest_share() {
    awk '/^Loop time/ { atoms = $12 } /^Nlocal:/ { print int(100 * $4 / atoms) }' "$1.log"
}

lammps plain 3 advice
(($(largest_share plain) > 50)) || fail "the job is balanced as it comes"

# A dump implies LAMMPS: its level, its balancers and its prices. Each can be overridden.
expect_exit 0 "$CROWDCUT" compare plain.dump --no-plots --out implied
expect_equal "$(csv_column implied/runs.csv partitioner | xargs)" "given static lammps-shift lammps-rcb"
expect_equal "$(csv_column implied/runs.csv level | sort -u)" regions
grep -q '"costs": "lammps"' implied/manifest.json || fail "the prices are not LAMMPS's"
expect_exit 0 "$CROWDCUT" check implied
expect_exit 0 "$CROWDCUT" compare plain.dump -p static,kmeans --costs halo=3 --no-plots --out own
expect_equal "$(csv_column own/runs.csv level | xargs)" "regions sectors"
[[ $(csv_column own/runs.csv pairs | sort -u) ]] || fail "a typed price dropped LAMMPS's others"
expect_exit 0 "$CROWDCUT" compare plain.dump -p static --simulator any --no-plots --out any
expect_equal "$(csv_column any/runs.csv level)$(csv_column any/runs.csv pairs)" sectors
expect_exit 0 "$CROWDCUT" compare groups --duration 2 --simulator walksim --no-plots --out walksim
expect_equal "$(csv_column walksim/runs.csv partitioner | xargs)" "kmeans qhull peschlow bisection hybrid"

# The advice runs, and balances. With several counts, each has its files.
expect_exit 0 "$CROWDCUT" tune plain.dump --ranks 2,3 --costs lammps,message=0 --no-plots --out tuned
expect_output "for LAMMPS's"
cmp tuned/before-run{,-3}.lmp
expect_exit 0 "$CROWDCUT" check tuned
lammps tuned 3 tuned
(($(largest_share tuned) < 42)) || fail "the advice left $(largest_share tuned)% on one rank"

expect_exit 0 "$CROWDCUT" tune plain.dump --ranks 3 --brick --interval 100 --columns weight=v_cost \
    --no-plots --out brick
expect_equal "$(csv_column brick/search.csv partitioner | cut -d: -f1 | sort -u | xargs)" "lammps-shift static"
grep -q '^fix crowdcut all balance 100 .* shift . .* weight var' brick/before-run.lmp ||
    fail "no weighted shift in $(cat brick/before-run.lmp)"
lammps brick 3 brick
expect_exit 0 "$CROWDCUT" tune plain.dump -p lammps-rcb:interval=1e9:trigger=0.1 --ranks 3 --no-plots --out once
expect_equal "$(tail -n 2 once/before-run.lmp | xargs)" "comm_style tiled balance 1.1 rcb"
lammps once 3 once
expect_exit 2 "$CROWDCUT" tune groups --brick
mkdir -p alone/far && cp plain.dump alone/far
expect_exit 2 "$CROWDCUT" tune alone/far/plain.dump
expect_output "cutoff plus the skin"

# retime LOG FACTOR gives the log times that do not depend on this machine's load.
retime() {
    awk -v factor="$2" '/^Loop time/ { $4 = 0.02 * factor } /CPU use/ { $1 = "99%" }
        /^(Pair|Neigh|Comm|Output) +\|/ { $3 = $5 = $7 = ($1 == "Output" ? 0 : 0.003 * factor) } 1' "$1"
}

# The prices give a log's loop time back, and a machine half as fast doubles only the unit.
for factor in 1 2; do
    retime plain.log $factor >timed.log
    expect_exit 0 "$CROWDCUT" calibrate plain.dump timed.log -o $factor.json
    awk -v loop="0.0$((2 * factor))" '$1 == "timed.log" { seen = $3 == loop && ($4 / loop - 1) ^ 2 < 0.01 }
        END { exit !seen }' output || fail "the fit misses the loop time: $(cat output)"
done
paste <(grep -A9 '"agent_us' 1.json) <(grep -A9 '"agent_us' 2.json) | tr -d , |
    awk '$2 + 0 > 0 { if (($4 / $2 - (NR == 1 ? 2 : 1)) ^ 2 > 1e-12) exit 1 }' || fail "prices do not scale"
expect_exit 0 "$CROWDCUT" compare plain.dump --costs 1.json --no-plots --out priced
[[ $(csv_column priced/runs.csv pairs | sort -u) ]] || fail "pairs have no price"

# Half the CPU use is a shared core in a balanced run, and may be mere waiting in one that is not.
for most in 0.003/1 0.009/0; do
    retime plain.log 1 | sed -E "s/^99%/50%/; s/^Pair .*/Pair | 0 | 0.003 | ${most%/*} |/" >half.log
    expect_exit 0 "$CROWDCUT" calibrate plain.dump half.log -o half.json --force
    expect_equal "$(grep -c 'shared cores' output)" "${most#*/}"
done

# A costly potential leaves nothing to price but pairs.
retime plain.log 1 | sed -E 's/^Pair .*/Pair | 0.05 | 0.05 | 0.05 |/; s/^Neigh .*/Neigh | 0 | 0.0005 | 0 |/' >costly.log
expect_exit 0 "$CROWDCUT" calibrate plain.dump costly.log -o costly.json
jq -e '.prices.rebuild < 1' costly.json >/dev/null || fail "a rebuild is priced as in a cheap liquid"

# Another run's log is replayed on the same dump, or if it cannot be, on its own.
expect_exit 0 "$CROWDCUT" calibrate plain.dump plain.log tuned.log once.dump once.log -o several.json
expect_output "static:level=regions:grid=3x1x1"
expect_output "given:level=regions"
expect_exit 2 "$CROWDCUT" calibrate plain.log -o bad.json
head -n 40 plain.log >cut.log
expect_exit 1 "$CROWDCUT" calibrate plain.dump cut.log -o bad.json
expect_output "a job that finished"
sed 's/for 400 steps/for 9000 steps/' plain.log >long.log
expect_exit 1 "$CROWDCUT" calibrate plain.dump long.log -o bad.json
expect_output "the same steps"
[[ ! -e bad.json ]] || fail "a refused calibration left a file"
