#!/usr/bin/env bash
# Roads, polygons and nested rooms as sectors.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

# scores SOURCE OPTION... prints the runs' counts.
scores() {
    expect_exit 0 "$CROWDCUT" compare "$@" --no-plots --force --out results --jobs 1
    for name in migrations imbalance halo subscribed cut pieces; do
        csv_column results/runs.csv $name
    done | xargs
}

refused() {
    expect_exit 1 "$CROWDCUT" info "$1" --sectors "$2"
    for words in "${@:3}"; do expect_output "$words"; done
}

# a leads to b through a junction, and back is the other direction of a. A person walks over the
# junction's walking area, and a car is teleported from b to back.
cat >line.net.xml <<'END'
<net>
  <location netOffset="-400000,-5800000" projParameter="+proj=utm +zone=33 +ellps=WGS84 +datum=WGS84"/>
  <edge id=":mid_0" function="internal"><lane id=":mid_0_0" shape="95,0 105,0"/></edge>
  <edge id=":mid_w0" function="walkingarea"><lane id=":mid_w0_0" shape="95,-3 105,-3"/></edge>
  <edge id="a" from="west" to="mid"><lane id="a_0" shape="0,0,7 95,0,7"/></edge>
  <edge id="b_1" from="mid" to="east"><lane id="b_1_0" shape="105,0 200,0"/></edge>
  <edge id="back" from="mid" to="west"><lane id="back_0" shape="95,3 0,3"/></edge>
  <connection from="a" to="b_1" via=":mid_0_0"/>
  <connection from="a" to=":mid_w0"/>
  <connection from=":mid_0" to="b_1"/>
  <connection from="back" to="a"/>
</net>
END
cat >line.xml <<'END'
<fcd-export>
  <timestep time="0">
    <vehicle id="car" x="90" y="2" lane="a_0"/>
    <person id="walker" x="80" y="-3" edge="a"/>
  </timestep>
  <timestep time="1">
    <vehicle id="car" x="104" y="0" lane=":mid_0_0"/>
    <person id="walker" x="104" y="-3" edge=":mid_w0"/>
  </timestep>
  <timestep time="2">
    <vehicle id="car" x="150" y="0" lane="b_1_0"/>
    <person id="walker" x="106" y="-3" edge="b_1"/>
  </timestep>
  <timestep time="3">
    <vehicle id="car" x="50" y="1" lane="back_0"/>
    <person id="walker" x="107" y="-3" edge="b_1"/>
  </timestep>
</fcd-export>
END
printf 'frame,sector,rank\n0,a,0\n0,b_1,1\n0,back,2\n' >owners.csv
given=(-p given:file=owners.csv --ranks 3 --view 3.5)
# Both stay with a inside the junction; the car is in a and back, although nearer to the other.
by_lanes=$(scores line.xml --sectors line.net.xml "${given[@]}")
expect_equal "$by_lanes" '3 1.625 0 0.416666666667 2 1'
gzip -k line.net.xml
expect_equal "$(scores line.xml --sectors line.net.xml.gz "${given[@]}")" "$by_lanes"

sed -E 's/ (lane|edge)="[^"]*"//' line.xml >unnamed.xml
[[ $(scores unnamed.xml --sectors line.net.xml "${given[@]}") != "$by_lanes" ]] || fail "lanes are ignored"
expect_output 'nearest road'

awk -F'"' 'BEGIN { print "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_lane;vehicle_edge" }
    /<timestep/ { time = $2 }
    /<vehicle/ { print time ";" $2 ";" $4 ";" $6 ";" $8 ";" }
    /<person/ { print time ";" $2 ";" $4 ";" $6 ";;" $8 }' line.xml >line.csv
expect_equal "$(scores line.csv --sectors line.net.xml "${given[@]}")" "$by_lanes"

# In frames that are added, the walker and the car keep to their roads.
awk '/<vehicle/ { for (i = 0; i < 30; i++) { twin = $0; sub(/car/, "car" i, twin); print twin } } 1' line.xml >many.xml
expect_equal "$(scores many.xml --sectors line.net.xml "${given[@]}" --ticks-per-frame 200 --verbatim | cut -d' ' -f1)" 63
expect_output 'frames are added'

# A plan goes home by the network's own ids, and scores there as it did.
planned=(line.xml --sectors line.net.xml --view 3.5 --ranks 2 --costs 'halo=0,migration=0,operation=0')
expect_exit 0 "$CROWDCUT" compare "${planned[@]}" -p planned:from=line.csv --assignments --no-plots --out plan
expect_equal "$(csv_column plan/partition.csv sector | xargs)" 'a b_1 back'
expect_equal "$(csv_column plan/partition.csv rank | sort -u | xargs)" '0 1'
expect_equal "$(scores "${planned[@]}" -p given:file=plan/partition.csv)" "$(scores "${planned[@]}" -p planned:from=line.csv)"

# A .trace keeps the lanes, and the sectors too.
expect_exit 0 "$CROWDCUT" record line.xml -o lanes.trace
expect_equal "$(scores lanes.trace --sectors line.net.xml "${given[@]}")" "$by_lanes"
expect_exit 0 "$CROWDCUT" record lanes.trace --sectors line.net.xml -o whole.trace
expect_equal "$(scores whole.trace "${given[@]}")" "$by_lanes"
expect_equal "$(scores whole.trace --sectors line.net.xml "${given[@]}")" "$by_lanes"
expect_equal "$(scores whole.trace --sectors none -p kmeans --view 2 --sector-size 10 --world 0,-10,200,10)" \
    "$(scores line.xml -p kmeans --view 2 --sector-size 10 --world 0,-10,200,10)"

# PROJ gives these degrees for 50,1.4 and 50,1.6, either side of the middle of a and back, and 150,0.
cat >degrees.xml <<'END'
<fcd-export>
  <timestep time="0"><vehicle id="car" x="13.53285506" y="52.34119704"/></timestep>
  <timestep time="1"><vehicle id="car" x="13.53285500" y="52.34119884"/></timestep>
  <timestep time="2"><vehicle id="car" x="13.53432284" y="52.34120268"/></timestep>
</fcd-export>
END
expect_equal "$(scores degrees.xml --unit deg --sectors line.net.xml "${given[@]}" | cut -d' ' -f1)" 2
sed 's/projParameter="[^"]*"/projParameter="!"/' line.net.xml >flat.net.xml
expect_exit 1 "$CROWDCUT" info degrees.xml --unit deg --sectors flat.net.xml
expect_output 'without --fcd-output.geo'

# Broken and foreign networks.
sed 's/b_1/c/g' line.net.xml >other.net.xml
refused line.xml other.net.xml "in frame 2 is on the edge 'b_1'" 'network that this run used'
sed -E 's/,(-?[03])/,50\1/g; s/50-3/497/g' line.net.xml >moved.net.xml
refused line.xml moved.net.xml '100% of the positions lie off the roads' 'in frame 0'
expect_exit 0 "$CROWDCUT" info line.xml --sectors moved.net.xml --verbatim
head -6 line.net.xml >cut.net.xml
refused line.xml cut.net.xml 'cut.net.xml: line 7' truncated
sed 's/105,0 200,0/105;0/' line.net.xml >shape.net.xml
refused line.xml shape.net.xml "line 6: a lane of 'b_1'"
sed 's/from="back"/from="gone"/' line.net.xml >loose.net.xml
refused line.xml loose.net.xml "line 11: this <connection> names the edge 'gone'"
refused line.xml line.xml 'a SUMO network has <net>'
refused line.xml owners.csv 'neither XML nor JSON'
expect_exit 2 "$CROWDCUT" compare line.xml --sectors line.net.xml -p kdtree:level=sectors
expect_output 'needs a grid'

# polygons "NAME X,Y X,Y ..."... prints GeoJSON.
polygons() {
    printf '%s\n' "$@" | awk 'BEGIN { printf "{\"type\": \"FeatureCollection\", \"features\": [" }
        { printf "%s{\"type\": \"Feature\", \"properties\": {\"name\": \"%s\"}, \"geometry\": ", (NR > 1 ? ",\n" : ""), $1
          printf "{\"type\": \"Polygon\", \"coordinates\": [["
          for (i = 2; i <= NF; i++) printf "[%s], ", $i
          printf "[%s]]]}}", $2 }
        END { print "]}" }'
}

# A grid given as polygons, or nested in a room, scores as the grid does. The wall lies along a border.
room() {
    echo "<scenario version='1' duration='8' sector-size='10' view='4'><area box='0 0 40 30'/>
        <wall box='20 0 20.5 25'/>$1<group count='60'><goal/></group></scenario>"
}
room '' >room.xml
cells=()
for y in 0 10 20; do for x in 0 10 20 30; do
    cells+=("c$x-$y $x,$y $((x + 10)),$y $((x + 10)),$((y + 10)) $x,$((y + 10))")
done; done
polygons "${cells[@]}" >grid.geojson
methods=(-p 'static:level=sectors,kmeans,qhull,peschlow,bisection,hybrid,metis,kmeans:level=agents' --ranks 3)
on_grid=$(scores room.xml "${methods[@]}")
expect_equal "$(scores room.xml --sectors grid.geojson "${methods[@]}")" "$on_grid"
room "<sector name='all' box='0 0 40 30'><sector name='hall' box='0 0 40 30' sector-size='10'/></sector>" >nested.xml
expect_equal "$(scores nested.xml "${methods[@]}")" "$on_grid"
expect_exit 0 "$CROWDCUT" record nested.xml -o nested.trace
expect_equal "$(scores nested.trace "${methods[@]}")" "$on_grid"

room "<sector name='wing' box='0 0 20 30'><sector name='kitchen' polygon='0 0, 9 0, 0 9'/></sector>" >wing.xml
expect_exit 0 "$CROWDCUT" compare wing.xml -p kmeans --ranks 2 --every 1000 --assignments --no-plots --out wing
expect_equal "$(csv_column wing/partition.csv sector | xargs)" 'wing/kitchen wing 2_0 3_0 2_1 3_1 2_2 3_2'
room "<sector name='a' box='0 0 20 30'/><sector name='b' box='15 0 40 30'/>" >twice.xml
expect_exit 1 "$CROWDCUT" info twice.xml
expect_output "twice.xml:2: 'a' and 'b' overlap"

# Broken and foreign polygons.
square='a 0,0 20,0 20,30 0,30'
for other in 'b 18,0 40,0 40,30 18,30' 'b 5,5 9,5 9,9' 'b 0,0 20,0 20,30 0,30' 'b -99,1 40,1 40,2 -99,2'; do
    polygons "$square" "$other" >overlap.geojson
    refused room.xml overlap.geojson 'overlap.geojson: near' overlap "'a'" "'b'"
done
polygons "$square" 'b 20,0 40,30 40,0 20,30' >bow.geojson
refused room.xml bow.geojson "near 30, 15: the outline of 'b' crosses itself"
polygons "$square" 'b 20,0 40,0' >thin.geojson
refused room.xml thin.geojson "feature 2 ('b'): a ring has 2 corners"
sed 's/Polygon/LineString/' grid.geojson >lines.geojson
refused room.xml lines.geojson "feature 1 ('c0-0'): its geometry is LineString"
head -c 400 grid.geojson >cut.geojson
refused room.xml cut.geojson 'line 3, column'
polygons 'far 100,100 120,100 120,120' >far.geojson
refused room.xml far.geojson 'lie off the polygons'
# Borders that miss each other by a millimetre still join.
polygons "$square" 'b 20.001,0 40,0 40,30 19.999,30 20,11' >drawn.geojson
expect_equal "$(scores room.xml --sectors drawn.geojson -p kmeans --ranks 2 | cut -d' ' -f5)" 1
