#!/usr/bin/env bash
# What `live` does beyond the matrix: traces, the modes, other launchers, pictures, and refusals.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"
# shellcheck source=tests/support/live.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/live.sh"

small=(--agents 600 --duration 4)

# The worked example of docs/model.md, on a trace.
printf '%s\n' frame,id,x,y,rank 0,1,2,5,0 0,2,9,5,0 0,3,15,5,1 0,4,25,5,1 \
    1,1,2,5,0 1,2,11,5,1 1,3,15,5,1 1,4,25,5,1 >example.csv
agree example.csv -p given --ranks 2 --world 0,0,30,10 --sector-size 10 --view 2
expect_equal "$(metric migrations) $(metric imbalance) $(metric halo)" "1 0.25 1"
expect_equal "$(total halo_bytes) $(total migration_messages)" "16 1"
expect_equal "$(csv_column live/steps.csv migrations | xargs)" "0 1"
expect_output "milliseconds by rank"
expect_equal "$(awk '$1 == "0" { print ($2 > 0), $7, $8 }' output)" "1 0.01 0.02"

# Agents that come, go, return, jump and change their weight, with an empty stretch.
awk 'BEGIN { srand(7); print "frame,id,x,y,weight"
    for (f = 0; f < 60; f++) for (i = 0; i < 200; i++) {
        if (f == 0 || rand() < 0.03) { x[i] = 100 * rand(); y[i] = 60 * rand() }
        x[i] += 2 * rand() - 0.5; y[i] += 2 * rand() - 1
        if ((f < 30 || f > 33) && rand() < 0.9)
            printf "%d,a%d,%.2f,%.2f,%d\n", f, i, x[i], y[i], 1 + (i + int(f / 9)) % 5 } }' >wild.csv
world=(--world "0,0,100,60" --sector-size 5)
agree wild.csv -p metis:every=4:trigger=0.15 --ranks 3 "${world[@]}" --view 12 --periodic xy
holds "$(metric calls) > 1 && $(metric calls) < 14"
agree - -p kmeans:level=agents:every=3:trigger=0.3 --ranks 4 "${world[@]}" --view 3 \
    --agent-bytes 100 <wild.csv
holds "$(metric calls) > 1 && $(metric migrations) > 0"

# Waves of weighted newcomers, through a plug-in.
cat >waves.xml <<'END'
<scenario version="1" duration="12" sector-size="5" view="2">
  <area box="0 0 40 20"/>
  <spawn every="1" waves="8">
    <group count="20" box="0 0 8 20" speed="3" weight="1..4"> <exit box="22 0 26 20"/> </group>
  </spawn>
</scenario>
END
agree waves.xml --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_bands.so" --ranks 3
expect_equal "$(metric partitioner)" bands
agree waves.xml -p kmeans:level=agents --ranks 3

# A result that depends on where the agents are is checked against the ranks' record of it.
for level in agents regions; do
    run=(wild.csv --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_local.so" -p "local:level=$level:every=4"
        --ranks 3 "${world[@]}" --view 3)
    expect_exit 0 "$CROWDCUT" compare "${run[@]}" --no-plots --out replay --force
    agree "${run[@]}"
    expect_output "depends on which rank"
    holds "$(metric migrations) != $(csv_column replay/runs.csv migrations)"
done
expect_exit 1 "$CROWDCUT" check live
expect_output "replay cannot repeat"

# Wider subscriptions send more, and move the crowd alike. Full sends everybody to everybody.
for level in sectors agents; do
    previous=0
    for mode in partial neighbours full; do
        agree evacuation "${small[@]}" -p "kmeans:level=$level" --ranks 4 --sync "$mode"
        holds "$(total halo_bytes) > $previous"
        previous=$(total halo_bytes)
    done
    expect_equal "$(metric halo) $(total halo_messages)" "$((600 * 3)) $((100 * 4 * 3))"
done

# Replay has no halo to set against that of full synchronisation.
expect_exit 0 "$CROWDCUT" check live --update
expect_output "--sync is not replay's"
expect_output "1 unchanged"
expect_equal "$(jq .settings.sync live/manifest.json)" null

# Two halves of 50 by 50 sectors: the neighbours are one line of them, whoever stands there.
agree groups --duration 1 -p static --ranks 2 --sync neighbours
expect_equal "$(metric subscribed)" 50

# Groups that never meet have nothing to say to each other.
agree groups --duration 4 -p kmeans:level=agents --ranks 2
expect_equal "$(total halo_messages)" 0

# Costly and large agents.
agree chaos "${small[@]}" -p metis:every=10 --ranks 2 --agent-work 3 --agent-bytes 1000
holds "$(metric migrations) > 0 && $(total migration_bytes) == 1000 * $(metric migrations)"
holds "$(total agents_cpu_s) >= 3e-6 * 600 * 99"

OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo \
    agree chaos "${small[@]}" -p metis:every=10 --ranks 4

# Under mpirun, with the report, and pictures that the check compares with replay's.
mpirun=("${MPI_RUN[@]}" 3)
pictures=(station "${small[@]}" --frames pictures --frames-every 60)
expect_exit 0 "${mpirun[@]}" "$CROWDCUT" live "${pictures[@]}" --out joined
expect_output "subscriptions, pictures"
expect_equal "$(csv_column joined/ranks.csv rank | xargs)" "0 1 2"
expect_equal "$(ls pictures)" "$(printf 'frame-%07d.png\n' 0 60)"
grep -q "agrees with replay" joined/report.html || fail "no verdict in the report"
grep -q "time went, after frame 0" joined/report.html || fail "no chart of the ranks in the report"
expect_exit 2 "${mpirun[@]}" "$CROWDCUT" live groups --ranks 4 --out refused
expect_output "3 processes were started"
expect_exit 1 "$CROWDCUT" live "${pictures[@]}" --out refused
expect_output "holds pictures already"
expect_exit 2 "$CROWDCUT" live "${pictures[@]}" --view 1 --force --out refused
expect_equal "$(ls pictures)" "$(printf 'frame-%07d.png\n' 0 60)"
agree "${pictures[@]}" --frames-every 70 -p kmeans:level=agents --ranks 2
expect_equal "$(ls pictures)" "$(printf 'frame-%07d.png\n' 0 70)"

expect_exit 0 "$CROWDCUT" live groups --duration 1 --ranks $(($(nproc) + 1)) --no-check --no-plots
expect_output "not checked"
expect_output "wall times mean little"

refuses() {
    expect_exit 2 "$CROWDCUT" live groups --out refused "${@:2}"
    expect_output "$1"
    [[ ! -e refused ]] || fail "a folder was left by ${*:2}"
}
refuses "give --view 2 or more" --view 1.9
refuses "reaches past the neighbours" --sync neighbours --view 11
refuses "wherever it can walk" --world 0,0,100,100
refuses "neighbours" --sync neighbors
refuses "ask for 2" -p kmeans,metis
refuses "at most" --ranks 4096
refuses "lower --agent-bytes" --agents 1000000 --agent-bytes 16000000
