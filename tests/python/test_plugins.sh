#!/usr/bin/env bash
# Partitioners in Python, in the program's commands.
# shellcheck source=tests/support/python.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/python.sh"
examples=$CROWDCUT_SOURCE_DIR/examples
small=(corridor --agents 300 --duration 12 --ranks 3 --no-plots --force)

compare() {
    expect_exit "$1" "$CROWDCUT" compare "${small[@]}" --jobs 1 "${@:2}"
}

! ldd "$CROWDCUT" | grep -q python || fail "the program needs Python"

# The example gives the rows of the one in C.
cc -shared -fPIC -I"$CROWDCUT_SOURCE_DIR/partitioners" "$examples/strips.c" -o strips.so
compare 0 --plugin strips.so -p strips:rows=0/1:level=sectors/agents --out c
compare 0 --plugin "$examples/strips.py" -p strips:rows=0/1:level=sectors/agents --out python
cmp c/runs.csv python/runs.csv
compare 0 --plugin "$examples/power.py" -p power:level=agents --out power
awk -v found="$(csv_column power/runs.csv imbalance)" 'BEGIN { exit !(found < 0.15) }' ||
    fail "the power diagram does not balance: $(cat output)"

# At level regions, ranks are turned into boxes, or cuts are given.
cat >slabs.py <<'PY'
import numpy as np
level = ["agents", "regions", "sectors"]
params = {"turn": False}
def assign(call):
    return np.minimum(call.x // 100, call.ranks - 1)
PY
cat >planes.py <<'PY'
level = "regions"
def cut(call):
    assert len(call.cuts) == 2 and call.box.tolist() == [[0, 0], [2000, 400]]
    return [(0, 1, 2000 / 3), (0, 1, 4000 / 3)]
PY
compare 0 --plugin slabs.py --plugin planes.py --out boxes \
    -p slabs:level=regions/agents:every=1,planes,static:level=regions:grid=3x1
mapfile -t imbalances < <(csv_column boxes/runs.csv imbalance)
expect_equal "${imbalances[0]} ${imbalances[2]}" "${imbalances[1]} ${imbalances[3]}"

# Runs share neither globals nor random numbers, and arrays outlast their call.
cat >wanderer.py <<'PY'
import random
import numpy as np
level = "agents"
params = {"copy": 0}
kept = []
def assign(call):
    assert len(kept) == call.number == call.state.setdefault("calls", 0)
    assert all((x == copy).all() for x, copy in kept)
    call.state["calls"] += 1
    kept.append((call.x, call.x.copy()))
    return (np.random.randint(9, size=call.count) + call.rng.integers(9, size=call.count)
            + [random.randrange(9) for _ in call.id]) % call.ranks
PY
compare 0 --plugin wanderer.py -p wanderer:copy=0/1/2 --out three
compare 0 --plugin wanderer.py -p wanderer --out one
expect_equal "$(csv_column three/runs.csv halo | sort -u)" "$(csv_column one/runs.csv halo)"

# A policy is told the census, the prices, and what its intervals cost.
cat >learner.py <<'PY'
import sys
level = "sectors"
interval = 100
def assign(call):
    assert call.costs.migration == 400 and call.agents.sum() == 300
    assert call.number == 0 or call.recent.sum() == 3000
    assert len(call.sees.start) == call.count + 1 and call.sees.agents.sum() > 0
    assert (call.last is None) == (call.number == 0) == (len(call.arrivals.sector) == 0)
    if call.last:
        call.state.setdefault("seen", []).append(call.last)
    return (call.id + (int(call.last.halo_max) if call.last else 0)) % call.ranks
def stop(state):
    for last in state["seen"]:
        print("interval", last.ticks, int(last.migrations), f"{last.overhead:.9f}", file=sys.stderr)
PY
compare 0 --plugin learner.py -p learner --step 4 --out learnt
expect_equal "$(grep ^interval output)" "$(
    paste <(csv_column learnt/steps.csv migrations) <(csv_column learnt/steps.csv overhead) |
        awk 'NR < 3 { printf "interval 100.0 %d %.9f\n", $1, $2 }'
)"
expect_exit 0 "$CROWDCUT" live "${small[@]}" --plugin learner.py -p learner --out live
expect_equal "$(csv_column live/runs.csv overhead)" "$(csv_column learnt/runs.csv overhead)"

# An exception fails that run alone.
cat >faulty.py <<'PY'
import sys
level = "agents"
params = {"fault": 0}
def helper(call):
    return call.x[call.count]
def assign(call):
    call.state.setdefault("first", call)
    return [lambda: call.owner, lambda: helper(call), sys.exit, lambda: None,
            lambda: call.owner + 0.5, lambda: call.id + 2**32,
            lambda: call.state["first"].owner if call.number else call.x * 0][call.params["fault"]]()
PY
compare 1 --plugin faulty.py -p faulty:fault=0/1/2/3/4/5/6,metis --out faults
expect_equal "$(grep -c ,ok, faults/runs.csv)" 2
expect_output 'Traceback (most recent call last)'
expect_output 'return call.x[call.count]'
for said in 'IndexError' 'faulty.py, line 5, in helper' SystemExit 'returned None' 'whole numbers' \
    'ranks go from 0 to 2' 'this call is over'; do
    grep -qF "$said" faults/runs.csv || fail "no '$said' in: $(cat faults/runs.csv)"
done

refuses() {
    printf '%s\n' "$1" >bad.py
    compare 1 --plugin bad.py --out bad
    expect_output "$2"
}
refuses 'def assign(call:' 'SyntaxError'
refuses 'level = "cells"' "set it to 'sectors', 'agents' or 'regions'"
refuses 'level = "agents"' 'needs a function assign'
refuses 'import nowhere' "No module named 'nowhere'"
CROWDCUT_PYTHON=/nowhere/python compare 1 --plugin slabs.py --out bad
expect_output 'cannot be run'

# It imports from beside itself, and from the active virtual environment.
"$CROWDCUT_PYTHON" -m venv --without-pip --system-site-packages environment
echo 'rank = 1' >"$(echo environment/lib/python*/site-packages)/installed.py"
mkdir elsewhere
echo 'level = "agents"' >elsewhere/beside.py
printf '%s\n' 'from beside import level' 'import installed' \
    'def assign(call): return [installed.rank] * call.count' >elsewhere/mine.py
CROWDCUT_PYTHON='' VIRTUAL_ENV=$PWD/environment compare 0 --plugin elsewhere/mine.py -p mine --out own

# The other commands take it, and `check` catches a broken version.
cp "$examples/strips.py" .
expect_exit 0 "$CROWDCUT" list --plugin strips.py
expect_output 'strips of equal load'
expect_exit 0 "$CROWDCUT" tune "${small[@]}" --plugin strips.py -p strips --runs 4 --jobs 1 --out tuned
expect_exit 0 "$CROWDCUT" benchmark corridor --agents 100 --duration 2 --ranks 3 --seeds 1 \
    --plugin slabs.py --subject slabs:level=regions --against static --jobs 1 --out ranked
compare 0 --plugin strips.py -p strips --out gate
expect_exit 0 "$CROWDCUT" check gate --jobs 1
sed -i 's/load.sum() + 1/2 * load.sum()/' strips.py
expect_exit 3 "$CROWDCUT" check gate --jobs 1
