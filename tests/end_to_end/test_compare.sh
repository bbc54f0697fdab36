#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
small=(--agents 400 --duration 12 --no-plots)

# The default comparison, shortened, is the same on any number of cores.
expect_exit 0 "$CROWDCUT" compare "${small[@]}" --jobs 1
expect_output "Results are in results."
expect_exit 0 "$CROWDCUT" compare "${small[@]}" --jobs 2
expect_output "Results are in results-2."
cmp results/runs.csv results-2/runs.csv
cmp results/steps.csv results-2/steps.csv
expect_equal "$(csv_column results/runs.csv source | uniq | xargs)" "groups chaos evacuation corridor station"
expect_equal "$(csv_column results/runs.csv status | sort -u)" ok
expect_equal "$(grep -c '^chaos,kmeans,' results/steps.csv)" 12
expect_equal "$(find results -name ".*")" ""

# Each partitioner gives the same alone and among all the others.
expect_exit 0 "$CROWDCUT" compare station -p all --every 50 "${small[@]}" --jobs 1 --out together
for partitioner in $(csv_column together/runs.csv partitioner); do
    expect_exit 0 "$CROWDCUT" compare station -p "$partitioner" --every 50 "${small[@]}" --out alone --force
    expect_equal "$(tail -n 1 alone/runs.csv)" "$(grep "^station,$partitioner," together/runs.csv)"
done

# A recording replays to the numbers of its scenario, on other sectors too.
expect_exit 0 "$CROWDCUT" record station --agents 400 --duration 12 -o station.trace
sweep=(-p 'thesis,metis,kmeans:level=agents' --sector-size '25,10' --view '5,30' --no-plots)
expect_exit 0 "$CROWDCUT" compare station.trace "${sweep[@]}" --out replayed
expect_exit 0 "$CROWDCUT" compare station "${sweep[@]}" --agents 400 --duration 12 --out direct
expect_equal "$(cut -d, -f2- replayed/runs.csv)" "$(cut -d, -f2- direct/runs.csv)"
expect_equal "$(csv_column direct/runs.csv status | wc -l)" 28

# Lists multiply, and a partitioner's own `every` wins over --every.
expect_exit 0 "$CROWDCUT" compare groups -p qhull:threshold=0.05/0.2,kmeans:every=7 --ranks 2,4 \
    --every 10,20 --seeds 2 --seed 5 "${small[@]}" --out swept
expect_equal "$(csv_column swept/runs.csv partitioner | sort | uniq -c | xargs)" \
    "4 kmeans:every=7 8 qhull:threshold=0.05 8 qhull:threshold=0.2"
expect_equal "$(csv_column swept/runs.csv seed | sort -u | xargs)" "5 6"
expect_exit 0 "$CROWDCUT" compare groups -p thesis --ranks 2,4 --seeds 3 "${small[@]}" --dry-run
expect_output "30 runs; about "

# Blanks in a list do no harm, and each member of a set takes only the levels that it has.
expect_exit 0 "$CROWDCUT" compare groups -p 'thesis : level = agents / sectors : every = 5/9, ' \
    "${small[@]}" --step 100 --out levels
expect_equal "$(csv_column levels/runs.csv level | sort | uniq -c | xargs)" "2 agents 10 sectors"
expect_equal "$(csv_column levels/steps.csv level | wc -l)" 12

# One rank costs nothing, and everyone on one spot leaves all but one rank idle.
expect_exit 0 "$CROWDCUT" compare chaos -p all --ranks 1 "${small[@]}" --out one
expect_equal "$(csv_column one/runs.csv overhead | sort -u)" 0
{
    echo frame,id,x,y
    for frame in 0 1 2; do for id in 1 2 3 4 5 6; do echo "$frame,$id,3,3"; done; done
} >spot.csv
expect_exit 0 "$CROWDCUT" compare spot.csv -p all:level=sectors --ranks 5 --world 0,0,20,20 \
    --sector-size 10 --view 1 --no-plots --out spot
expect_equal "$(csv_column spot/runs.csv imbalance | sort -u)" 4
expect_equal "$(csv_column spot/runs.csv halo | sort -u)" 0

# Assignments replay through `given` to the same counts. Its calls do no work, so they are free.
expect_exit 0 "$CROWDCUT" compare station.trace -p kmeans:level=agents --assignments --no-plots --out chosen
expect_exit 0 "$CROWDCUT" compare station.trace -p given:file=chosen/assignments.csv --no-plots --out again
for column in migrations imbalance halo overhead_{halo,migration}; do
    expect_equal "$(csv_column again/runs.csv "$column")" "$(csv_column chosen/runs.csv "$column")"
done

# Prices in microseconds are divided by the agent's.
expect_exit 0 "$CROWDCUT" compare station.trace -p kmeans:level=agents --no-plots --out priced \
    --costs agent=25,halo=6.25,migration=10000
cmp priced/runs.csv chosen/runs.csv

# A study file's paths are its own, and a manifest reruns wherever its folder has moved.
mkdir project
mv station.trace project
cat >project/study.json <<'JSON'
{"format": "crowdcut-study", "version": 1, "sources": ["station.trace"],
 "settings": {"partitioners": ["kmeans", "metis"], "ranks": [2, 4], "no-plots": true}}
JSON
expect_exit 0 "$CROWDCUT" compare --study project/study.json --out project/first
expect_equal "$(csv_column project/first/runs.csv ranks | xargs)" "2 2 4 4"
mv project moved
expect_exit 0 "$CROWDCUT" compare --study moved/first/manifest.json --no-plots --out second
cmp moved/first/runs.csv second/runs.csv
expect_exit 0 "$CROWDCUT" compare --study moved/first --ranks 3 --no-plots --out third
expect_equal "$(csv_column third/runs.csv ranks | xargs)" "3 3"
