# shellcheck shell=bash
# Sourced by scripts that need SUMO's traffic. Each sumo_NAME writes NAME.net.xml, and two days on it
# as NAME-1.xml.gz and NAME-2.xml.gz, which differ only by their random seed. SUMO_SEED gives other days.
export SUMO_HOME=${SUMO_HOME:-/usr/share/sumo}
SUMO_SEED=${SUMO_SEED:-}

# sumo_trips NETWORK SEED FILE OPTION... draws random trips.
sumo_trips() {
    python3 "$SUMO_HOME/tools/randomTrips.py" -n "$1.net.xml" --seed "$SUMO_SEED$2" -o "$3" --length \
        --trip-attributes 'departLane="best" departPos="random"' "${@:4}" >/dev/null
}

# sumo_day NETWORK DAY SECONDS TRIPS
sumo_day() {
    sumo --xml-validation never --xml-validation.net never --xml-validation.routes never \
        -n "$1.net.xml" -r "$4" --seed "$SUMO_SEED$2" --end "$3" --ignore-route-errors --time-to-teleport 120 \
        --fcd-output "$1-$2.xml.gz" --fcd-output.attributes x,y,lane --precision 1 --no-step-log \
        --no-warnings >/dev/null
}

# A town that grew without a plan, with even demand.
sumo_town() {
    netgenerate --xml-validation never --rand --rand.iterations 600 --rand.min-distance 100 \
        --rand.max-distance 230 --default.lanenumber 2 --tls.guess --seed 11 -o town.net.xml >/dev/null 2>&1
    for day in 1 2; do
        sumo_trips town $day trips.xml --end 600 --period 0.18 --min-distance 500
        sumo_day town $day 900 trips.xml
    done
}

# A grid of 20 by 20 junctions. On top of light traffic everywhere, a rush hour leads from all over
# to the offices in one quarter.
sumo_city() {
    netgenerate --xml-validation never --grid --grid.number 20 --grid.length 160 \
        --default.lanenumber 2 --tls.guess -o city.net.xml >/dev/null 2>&1
    {
        echo '<edgedata><interval begin="0" end="10000">'
        grep -oE '<edge id="[L-Q]1[1-6][A-T][0-9]+"' city.net.xml | sed 's|$| value="1"/>|'
        echo '</interval></edgedata>'
    } >offices.dst.xml
    for day in 1 2; do
        sumo_trips city $day trips.xml --end 900 --period 0.7 --min-distance 500
        sumo_trips city 1$day rush.xml --begin 250 --end 550 --period 0.2 --prefix rush \
            --weights-prefix offices
        sumo_day city $day 1100 trips.xml,rush.xml
    done
}

# A part of Berlin from OpenStreetMap, which comes with SUMO's games.
sumo_map() {
    cp "$SUMO_HOME/tools/game/DRT/osm.net.xml" map.net.xml
    for day in 1 2; do
        sumo_trips map $day trips.xml --end 800 --period 0.8 --min-distance 400 --fringe-factor 5 \
            --vehicle-class passenger
        sumo_day map $day 1000 trips.xml
    done
}
