#!/usr/bin/env bash
# report.html works in a browser, and its plots can be redrawn from the files beside them.
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/script.sh
source "$here/../support/script.sh"

# shellcheck disable=SC2016 # The backquotes must reach the program as they are.
name='="it'\''s" `touch ran` <script>ran=1<!-- &#x.csv'
"$CROWDCUT" record chaos --agents 300 --duration 20 -o "$name" >/dev/null
expect_exit 0 "$CROWDCUT" compare "$name" station --agents 300 --duration 20 --frame-dt 0.04 --seeds 3 \
    -p kmeans,bisection,kmeans:level=agents --pdf --animate --out first
expect_output 'view radius is assumed'

mv first moved
xmllint --noout --nonet moved/plots/*.svg
[[ -z $(find . -name ran) ]] || fail "a source's name ran as a command"
expect_equal "$(head -c 6 moved/plots/station-animation.gif)" GIF89a
expect_equal "$(head -c 4 moved/plots/station-maps.pdf)" %PDF
for plot in station-overhead station-halo station-maps overall-profile; do
    mv "moved/plots/$plot.png" drawn.png
    (cd moved/plots && gnuplot -e "format='png'" "$plot.gp")
    cmp drawn.png "moved/plots/$plot.png"
done

# Agent 1 leaves, agent 2 walks on, and agent 3 arrives.
printf '%s\n' frame,id,x,y 0,1,10,90 0,2,10,10 1,2,50,20 2,2,80,60 2,3,30,30 >walk.csv
expect_exit 0 "$CROWDCUT" compare walk.csv -p kmeans,static:level=regions:grid=8x1x1 --world 0,0,100,100 \
    --sector-size 10 --out walk

# Rank 0 owns the lower half of a cube.
printf '%s\n' frame,id,x,y,z 0,1,80,60,30 0,2,20,20,90 1,1,80,60,30 1,2,20,20,90 >cube.csv
expect_exit 0 "$CROWDCUT" compare cube.csv -p static:level=regions:grid=1x1x2 --ranks 2 --dimensions 3 \
    --world 0,0,0,100,100,100 --view 1 --out cube

# Two rooms with an agent each, and a yard in the western one.
room() { echo '{"type": "Feature", "geometry": {"type": "Polygon", "coordinates": ['"$1"']}}'; }
echo '{"type": "FeatureCollection", "features": [' \
    "$(room '[[0,0],[50,0],[50,100],[0,100],[0,0]], [[20,60],[30,60],[30,70],[20,70],[20,60]]')," \
    "$(room '[[50,0],[100,0],[100,100],[50,100],[50,0]]')]}" >rooms.geojson
expect_exit 0 "$CROWDCUT" compare cube.csv --dimensions 2 --sectors rooms.geojson -p kmeans --ranks 2 \
    --view 1 --out rooms

# More runs than are filmed at first, with the best intervals last.
expect_exit 0 "$CROWDCUT" compare station --agents 200 --duration 10 --ranks 4,8,16 \
    -p static,kmeans,peschlow,kmeans:level=agents --every 1,2,3,4,5,6,7,8,50,100 --out sweep

# The page needs nothing beside it. Selenium is installed for Debian's own Python.
cp moved/report.html alone.html
/usr/bin/python3 "$here/browse_report.py" alone.html "$name" {walk,sweep,cube,rooms}/report.html
