#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

expect_exit 0 "$CROWDCUT" --version
expect_output "crowdcut "
for command in $("$CROWDCUT" --help | awk '/^  [a-z]+  / { print $1 }'); do
    expect_exit 0 "$CROWDCUT" "$command" --help
    expect_output "Usage: crowdcut $command"
done
expect_exit 0 "$CROWDCUT" list
expect_output evacuation
expect_output "threshold="

# refuses STATUS MESSAGE ARGUMENT...
refuses() {
    expect_exit "$1" "$CROWDCUT" "${@:3}"
    expect_output "$2"
}
refuses 2 "did you mean 'compare'" compair
refuses 2 "did you mean 'ranks'" compare --rnaks 4
refuses 2 "did you mean 'peschlow'" compare -p peshlow
refuses 2 "did you mean 'threshold'" compare -p qhull:treshold=1
refuses 2 "threshold is '-1'; choose a number from 0" compare -p qhull:threshold=-1
refuses 2 "works only at level=sectors" compare -p metis:level=agents
refuses 2 "--ranks is '0'; choose a whole number from 1 to 65536" compare --ranks 2,0
refuses 2 "--ranks is '2.5'" compare --ranks 2.5
refuses 2 "--view is 'nan'" compare --view nan
refuses 2 "did you mean 'heavy'" compare --costs hevy
refuses 2 "did you mean 'migration'" compare --costs migrations=1
refuses 2 "give four numbers" compare groups --world 0,0,1
refuses 2 "--assignments needs one run" compare groups --assignments
refuses 1 "choose larger sectors" compare groups --sector-size 0.01 --view 0.01
refuses 2 "--step is 'soon'" compare groups --step soon
refuses 2 "--timeout is '0'" compare groups --timeout 0
refuses 2 "--out is empty" compare groups --out ''
refuses 1 "no walkable ground" compare groups --world 1000,1000,1100,1100
refuses 2 "did you mean 'agents'" compare -p all:level=agent
refuses 2 "a comma starts the next one" compare -p qhull:threshold=0.1,0.2
refuses 2 "a comma starts the next one" compare -p qhull:threshold=0.1,every=5
hundred=$(seq -s / 100)
refuses 2 "shorten its sweeps" compare -p "all:every=$hundred:trigger=$hundred:rounds=$hundred"
refuses 2 "nothing to tune" tune groups -p given
refuses 2 "or larger sectors" tune groups -p kmeans --duration 1 --sector-size 10,0.001
refuses 1 "ABI version 3" compare --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_future.so"
refuses 1 "cannot load it" compare --plugin missing.so

printf '{"format": "crowdcut-study", "version": 1,\n "settings": {"rank": 4}}' >typo.json
refuses 1 "typo.json: unknown setting 'rank'; did you mean 'ranks'" compare --study typo.json
printf '{"format": "crowdcut-study",\n "version": 1,,}' >broken.json
refuses 1 "broken.json:2:" compare --study broken.json
echo '{"format": "crowdcut-study", "version": 2}' >newer.json
refuses 1 "use a newer crowdcut" compare --study newer.json
echo '{"format": "crowdcut-study", "version": 1.0, "sources": ["Groups"]}' >mistyped.json
refuses 2 "did you mean 'groups'" compare --study mistyped.json
echo '{"format": "crowdcut-study", "version": 1, "settings": {"out": "there"}}' >placed.json
refuses 1 "give --out on the command line" compare --study placed.json
refuses 1 '"agent_us" must be a number' compare \
    --costs <(echo '{"format": "crowdcut-costs", "version": 1, "agent_us": "20"}')

[[ ! -e results ]] || fail "a refused command left a results folder"
