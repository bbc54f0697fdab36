#!/usr/bin/env bash
# The live check catches lost agents, and a job that fails or is stopped leaves nothing behind.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

lossy=("$CROWDCUT_BUILD_DIR/tests/crowdcut_lossy" live corridor --agents 2000 --duration 4
    -p metis:every=1 --ranks 2 --no-plots --force)
LOSE=halo expect_exit 3 "${lossy[@]}"
expect_output "first at tick 19, rank 0: the halo is"
LOSE=migrant expect_exit 3 "${lossy[@]}"
expect_output "rank 0: the load is"
# Under full synchronisation the halo is not compared, but losses still show in the load.
LOSE=migrant expect_exit 3 "${lossy[@]}" --sync full

faulty=("$CROWDCUT" live groups --ranks 3 --duration 2 --no-plots --out "$PWD/failed"
    --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_faulty.so")
fails_with() {
    expect_exit 1 "${faulty[@]}" -p "faulty:fault=$1"
    expect_output "$2"
    [[ ! -e failed ]] || fail "fault $1 left $(find failed)"
}
fails_with 1 "ranks go from 0 to 2"
fails_with 2 "faulty: not today"
fails_with 3 "a rank was ended by a signal (Aborted)"
fails_with 5 "the ranks failed"

descendants() {
    local child
    for child in $(pgrep -P "$1"); do
        echo "$child"
        descendants "$child"
    done
}

is_alive() {
    [[ $(ps -o state= -p "$1") == [^Z] ]]
}

has_begun() {
    [[ -n $(find stopped -name log -size +0 2>/dev/null) ]]
}

have_ended() {
    local pid
    for pid in "$@"; do
        ! is_alive "$pid" || return 1
    done
}

# stop SIGNAL first|second|last COMMAND... signals one process of a long run, and sets $status.
stop() {
    set -m # else the shell has background jobs ignore SIGINT
    "${@:3}" live groups --duration 100000 --agent-work 1 --no-plots --out stopped >output 2>&1 &
    set +m
    await has_begun
    local family
    mapfile -t family < <(echo $! && descendants $!)
    ((${#family[@]} >= 4)) || fail "the job is only ${family[*]}"
    ss -Hltunp | { grep -E "pid=($(IFS='|' && echo "${family[*]}"))," || true; } |
        awk '{ sub(/:[0-9]+$/, "", $5); print $5 }' | grep -vxF '[::1]' | sort -u >listeners
    local -A victim=([first]=${family[0]} [second]=${family[1]} [last]=${family[-1]})
    kill -s "$1" "${victim[$2]}"
    await have_ended "${family[@]}"
    status=0
    wait "${family[0]}" || status=$?
}

left_nothing() {
    expect_equal "$status" "$1"
    expect_output "$2"
    [[ ! -e stopped ]] || fail "it left $(find stopped)"
}

stop INT first "$CROWDCUT"
left_nothing 130 "interrupted"
expect_equal "$(cat listeners)" 127.0.0.1
OMPI_MCA_btl=tcp,self stop KILL last "$CROWDCUT"
left_nothing 1 "a rank was ended by a signal (Killed)"
expect_equal "$(cat listeners)" 127.0.0.1
stop KILL second "$CROWDCUT"
left_nothing 1 "mpirun was ended"

# The user's own mpirun may kill the other ranks before they have tidied up, but no results show.
stop KILL last "${MPI_RUN[@]}" 3 "$CROWDCUT"
expect_equal "$status" 137
expect_output "exited on signal 9"
[[ ! -e stopped ]] || expect_equal "$(ls stopped)" ""
rm -rf stopped

# A launcher that is killed outright cannot tidy up, but its ranks end and it shows no results.
stop KILL first "$CROWDCUT"
expect_equal "$(ls stopped)" ""
