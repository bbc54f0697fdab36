#!/usr/bin/env bash
# The crowd model in the set-ups of pedestrian experiments. With JUELICH=FOLDER, which holds
# juelich_bottleneck*, juelich_corridor* and juelich_bidirectional*, also the recordings themselves.
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/support/timing.sh
source "$here/../support/timing.sh"
bench=$(dirname "$CROWDCUT")/tests/bench_flow

# simulate NAME BODY LINE BOX
simulate() {
    echo "<scenario version='1' duration='${DURATION:-600}'>$2</scenario>" >"$1"
    "$bench" "./$1" "$3" "$4" "${SEED:-1}"
    local recording
    for recording in "${JUELICH:-.}/juelich_$1"*; do
        [[ -f $recording ]] || continue
        "$CROWDCUT" record "$recording" --force -o "$1-recorded.trace" >/dev/null 2>&1
        "$bench" "$1-recorded.trace" "$3" "$4"
    done
}

simulate bottleneck "<area polygon='-2.8 6.7, -2.8 0, -0.4 0, -0.25 -0.15, -0.25 -1.1, -3 -1.1, -3 -4,
    3 -4, 3 -1.1, 0.25 -1.1, 0.25 -0.15, 0.4 0, 2.8 0, 2.8 6.7'/>
    <group count='75' box='-2.8 0 2.8 6'><exit box='-3 -4 3 -2'/></group>" \
    '-0.25 -0.5 0.25 -0.5' '-1 0.3 1 2.3'
# The corridors get the recordings' rates of arrival.
simulate corridor "<area box='-10 0 10 5'/><spawn every='0.47' waves='148'>
    <agent box='8 0 10 5'><exit box='-10 0 -9 5'/></agent></spawn>" '0 0 0 5' '-2 0 2 5'
simulate bidirectional "<area box='-10 0 10 4'/><spawn every='0.5' waves='220'>
    <agent box='7 0 9 4'><exit box='-10 0 -9.5 4'/></agent>
    <agent box='-9 0 -7 4'><exit box='9.5 0 10 4'/></agent></spawn>" '0 0 0 4' '-2 0 2 4'

for width in 1 2 2.5 5 10; do
    half=$(awk "BEGIN { print $width / 2 }")
    count=$(awk "BEGIN { print 200 * $width }")
    for length in 0.2 4; do
        simulate "door-$width-long-$length" "<area box='-20 -9 20 30'/>
            <wall box='-20 -$length -$half 0'/><wall box='$half -$length 20 0'/>
            <group count='$count' box='-20 0 20 30'><exit box='-20 -9 20 -7'/></group>" \
            "-$half 0 $half 0" '-1 0.3 1 2.3'
    done
done

# A corridor of 6 m that starts evenly filled, watched before its front and back thin out.
for density in 0.5 1 2 3 4; do
    DURATION=20 simulate "density-$density" "<area box='0 0 300 6'/><group box='0 0 200 6' speed='normal(1.34, 0.1)'
        count='$(awk "BEGIN { print 1200 * $density }")'><exit box='299 0 300 6'/></group>" \
        '100 0 100 6' '80 0 120 6'
done

"$bench" evacuation '485 0 515 0' '485 0 515 5'
"$bench" station '125 240 225 240' '173 1.5 177 5.5'
