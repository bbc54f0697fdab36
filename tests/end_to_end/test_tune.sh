#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
search=(tune station -p 'thesis,metis' --agents 300 --duration 20 --runs 24 --no-plots)

# The answer does not depend on the workers.
expect_exit 0 "$CROWDCUT" "${search[@]}" --jobs 1 --out one
advice=$(grep -v "Results are in" output)
expect_exit 0 "${MPI_RUN[@]}" 3 "$CROWDCUT" "${search[@]}" --out three </dev/null
expect_equal "$(grep -v "Results are in" output)" "$advice"
cmp one/search.csv three/search.csv
expect_equal "$(csv_column one/steps.csv seed | wc -l)" "$((20 * $(csv_column one/runs.csv seed | wc -l)))"

# It tries distinct settings on one seed, and confirms on others.
expect_equal "$(tail -n +2 one/search.csv | sort -u | wc -l)" 24
expect_equal "$(csv_column one/search.csv seed | sort -u)" 1
expect_equal "$(csv_column one/runs.csv seed | sort -u | xargs)" "2 3 4"
expect_equal "$(csv_column one/search.csv sector_size | sort -g | awk 'NR == 1 { print ($1 >= 5) }')" 1

# The options that it prints give the runs that it confirmed.
read -ra options <<<"$(grep -- '^ *-p ' <<<"$advice")"
expect_exit 0 "$CROWDCUT" compare station "${options[@]}" --agents 300 --duration 20 --seed 2 --no-plots
grep -qxF "$(tail -n 1 results/runs.csv)" one/runs.csv || fail "the pick's run is not in runs.csv"

expect_exit 0 "$CROWDCUT" record chaos --agents 300 --duration 12 -o chaos.csv
expect_exit 2 "$CROWDCUT" tune chaos.csv
expect_output "--view"
expect_exit 0 "$CROWDCUT" tune chaos.csv -p thesis --view 5 --level sectors --ranks 4,2 --runs 10 \
    --no-plots --out trace
expect_output "on the first 200 frames"
expect_output "efficiency"
expect_equal "$(csv_column trace/search.csv level | sort -u)" sectors

expect_exit 0 "$CROWDCUT" tune groups -p kmeans --duration 8 --seconds 0.001 --no-plots --out timed
expect_output "Searched 2 of"

# Small sectors win only while they are cheap. Across the cut lie 20 agents in 20 sectors of 5, or
# 100 in 4 of 25, so at the halo price 0.25 they cost the same where a sector costs 1.25.
awk 'BEGIN { print "frame,id,x,y"
             for (f = 0; f < 6; f++) for (i = 0; i < 400; i++)
                 print f "," i "," i % 20 * 5 + 2.5 "," int(i / 20) * 5 + 2.5 }' >lattice.csv
expect_exit 0 "$CROWDCUT" tune lattice.csv -p static --level sectors --ranks 2 --view 5 \
    --world 0,0,100,100 --sector-size 5,25 --no-plots --out lattice
expect_output "with sectors of 5 on 2 ranks"
grep -q '^sector .* below 1.25$' output || fail "the price of a sector has the wrong range: $(cat output)"

# Whatever the budget, no partitioner's defaults beat the pick. Here the crowd stands still for as
# long as the search looks, and then leaves one half of the world.
awk 'BEGIN { print "frame,id,x,y"
             for (f = 0; f < 30; f++) for (i = 0; i < 200; i++)
                 print f "," i "," (i % 20 + 0.5) * (f < 20 ? 5 : 2) "," int(i / 20) * 5 + 2 }' >late.csv
late=(late.csv --view 2 --ranks 4 --ticks-per-frame 50 --costs migration=1 --no-plots)
expect_exit 0 "$CROWDCUT" tune "${late[@]}" --level sectors --runs 1 --out late
picked=$(grep -o 'overhead is [0-9.]*[0-9]' output | grep -o '[0-9.]*$')
expect_exit 0 "$CROWDCUT" compare "${late[@]}" -p all:level=sectors --out defaults
csv_column defaults/runs.csv overhead | awk -v pick="$picked" '100 * $1 < pick - 0.05 { exit 1 }' ||
    fail "the pick has $picked%, and some defaults less"

# On a road network there is no sector size. Lingering is tried only where subscribing has a price.
expect_exit 0 "$CROWDCUT" benchmark city:agents=100:duration=60 -p static:level=sectors --against metis \
    --ranks 2 --seeds 1 --costs walksim --no-plots --store made --out roads
for price in 0 200; do
    expect_exit 0 "$CROWDCUT" tune made/city-*.trace -p static --level sectors --ranks 4 \
        --costs subscription=$price --no-plots --out roads-$price
    ! grep -q 'sector.size ' <(grep -v '[.]world' output) || fail "a sector size on roads: $(cat output)"
done
expect_equal "$(csv_column roads-0/search.csv partitioner | grep -c linger)" 0
expect_output "-p static:linger="

# Without a sound run there is no advice.
faulty=(--plugin "$CROWDCUT_BUILD_DIR/tests/plugin_faulty.so" --view 5 --no-plots --out failed)
expect_exit 1 "$CROWDCUT" tune chaos.csv -p faulty:fault=2:every=5:level=agents:trigger=0 "${faulty[@]}"
expect_output "every run failed"
[[ ! -e failed ]] || fail "a search that cannot succeed was kept for --resume"
