#!/usr/bin/env bash
# No command gives a confident answer on one frame, an assumed tick or an assumed rank count.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
quick=(--no-plots --jobs 1 --sector-size 1 --view 0.6)
opens_with() { [[ $(grep -v '^note:' output | tr -s '\n ' ' ') == "$1"* ]] || fail "$(cat output)"; }

# walk FRAMES FIRST_RANK: a crowd on 4 ranks walks from one half into the other.
walk() {
    awk -v frames="$1" -v first="$2" 'BEGIN { print "frame,id,x,y,rank"
        for (f = 0; f < frames; f++) for (i = 0; i < 100; i++)
            print f "," i "," i % 10 + f * 0.5 "," int(i / 10) "," first + int(i / 25) }'
}
walk 1 0 >still.csv
walk 60 0 >walk.csv
walk 60 1 >from1.csv

benchmark=(benchmark -p kmeans:every=1 --against static --ranks 2 --seeds 1 --store store "${quick[@]}")
expect_exit 1 "$CROWDCUT" "${benchmark[@]}" still.csv
expect_output "has a single frame"

# With many ticks a frame, the migration is cheaper than the halo of a cut along the crowd's way.
expect_exit 0 "$CROWDCUT" "${benchmark[@]}" walk.csv --costs halo=20,migration=200
opens_with "The winner hangs on the assumed step of 1 tick a frame. With 10, static beats kmeans"
expect_exit 0 "$CROWDCUT" "${benchmark[@]}" walk.csv --costs halo=20,migration=200 --ticks-per-frame 1
opens_with "kmeans:every=1 on the sources given"

# Both keep moving agents, which costs more than a second rank gains unless frames have many ticks.
tune=(tune stir.csv -p 'kmeans:every=1,bisection:every=1' --level sectors --ranks 2 --runs 2 "${quick[@]}")
awk 'BEGIN { print "frame,id,x,y"; for (f = 0; f < 20; f++) for (i = 0; i < 100; i++)
    print f "," i "," (i * 7 + f * (i % 3 + 1)) % 10 "," (int(i / 10) + f * (i % 2)) % 10 }' >stir.csv
expect_exit 0 "$CROWDCUT" "${tune[@]}" --costs halo=0,migration=20
opens_with "Whether more ranks pay rests on the assumed step of 1 tick a frame. With 10, 2 ranks are faster"
expect_output "stay on one rank"
expect_exit 0 "$CROWDCUT" "${tune[@]}" --costs halo=0,migration=20 --ticks-per-frame 10
opens_with "If your ranks own cells or roads, with the agents in them (level sectors): use"

# Ranks 1 to 4 may be four or five. The advice gives the numbers of ranks 0 to 3.
given=("${quick[@]}" --ticks-per-frame 1)
expect_exit 0 "$CROWDCUT" compare walk.csv -p given "${given[@]}" --out from0
opens_with "walk.csv on 4 ranks"
expect_equal "$(grep -c "is assumed" output)" 0
for command in 'compare -p given' 'tune -p static --runs 1'; do
    # shellcheck disable=SC2086
    expect_exit 0 "$CROWDCUT" $command from1.csv "${given[@]}"
    expect_output "The count of 5 ranks is assumed"
    expect_output "--ranks 4"
done
cut -d, -f1,2,5 from1.csv >ranks.csv
for way in 'given --ranks 4' given:first=1 'given:file=ranks.csv --ranks 4'; do
    # shellcheck disable=SC2086
    expect_exit 0 "$CROWDCUT" compare from1.csv -p $way "${given[@]}" --out from1 --force
    opens_with "from1.csv on 4 ranks"
    expect_equal "$(csv_column from1/runs.csv overhead)" "$(csv_column from0/runs.csv overhead)"
done
expect_exit 0 "$CROWDCUT" check from1
expect_exit 2 "$CROWDCUT" compare walk.csv -p given --ranks 3 "${given[@]}"
expect_output "add 4 to --ranks"
expect_exit 0 "$CROWDCUT" compare walk.csv -p given --ranks 3,4 "${given[@]}"
