#!/usr/bin/env bash
# Fuzzes the readers of traces and scenarios under ASan and UBSan, in build-fuzz/.
# Needs clang and libomp-dev.
# Usage: tests/fuzz/readers.sh [SECONDS [READER...]]
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-120}
readers=("${@:2}")
((${#readers[@]})) || readers=(csv lammps sumo jupedsim assignments trace scenario)
fixture=$PWD/tests/scenarios/version-1.trace

CC=clang cmake -S . -B build-fuzz -DCROWDCUT_TESTS=ON -DCROWDCUT_SANITIZE=ON \
    -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link -DCROWDCUT_FUZZ=ON >/dev/null
cmake --build build-fuzz --target fuzz_readers fuzz_scenario >/dev/null
cd build-fuzz

seed() {
    mkdir -p "corpus/$1"
    printf '%b' "$2" >"corpus/$1/seed-$(cksum <<<"$2" | cut -d ' ' -f 1)"
}
seed csv 'Title\nframe;t;id;x [cm];y;weight;rank\n;s;;cm;cm;;\n0;0;a;1,5;2;1;0\n1;0:01;"b";nan;3;2;1\n'
seed csv '# framerate: 25 fps\n# coordinates in m\n# id frame x/m y/m z/m\n1 0 1 2 3\n1 1 1.5 2 3\n'
seed csv '0 1 0 0\n0 2 8 8\n6 1 0.5 0\n6 2 8 7.5\n'
seed csv 'timestep_time;vehicle_id;vehicle_x;vehicle_y;person_id;person_x;person_y\n0;a;1;2;;;\n0;;;;a;3;4\n'
seed csv '\xff\xfet\x00,\x00i\x00d\x00,\x00x\x00,\x00y\x00\n\x00'
seed csv 'Step,AgentID,pos\n0,1,"(1.5, 2)"\n'
seed csv '[run number],[step],[(list who xcor ycor)] of turtles\n1,0,[[1 2 3] [2 4 5]]\n'
seed csv 'tick,id,species,x,y\n(-),,,(m),(m)\na,0,[1 2],0,[1 2],[3 4]\nb,0,[1],1,[5],[6]\n'
seed csv '1\nLattice="9 0 0 1 9 0 0 0 1" Properties=species:S:1:pos:R:3 pbc="T T F" Time=1\nC 1 2 3\n'
seed csv 'time,id,lon,lat\n0,1,13.5,52.4\n1,1,13.6,52.5\n'
seed csv 'pedestrianId simTime endTime-PID1 startX startY endX endY\n1 0 1 0 0 1 1\n1 2 3 1 1 2 2\n'
snapshot='ITEM: TIMESTEP\n5\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS'
seed lammps "ITEM: UNITS\nsi\nITEM: TIME\n1\n$snapshot pp ff pp\n0 9\n0 9\n0 1\nITEM: ATOMS id proc x y\n1 0 2 3
${snapshot/5/7} xy xz yz pp pp pp\n0 9 1\n0 9 0\n0 1 0\nITEM: ATOMS id xs ys zs\n1 0.5 0.5 0\n"
seed lammps "$snapshot abc origin pp pp pp\n6 8 0 1\n-4 3 0 2\n0 1 1 0\nITEM: ATOMS id x y z\n1 2 3 0\n"
seed sumo '<!-- <configuration><fcd-output.geo value="true"/> --><fcd-export><timestep time="0:01">
<vehicle id="a" x="1" y="2"/><person id="a" x="1.5" y="2"/></timestep><timestep time="2"/></fcd-export>'
seed assignments 'frame,id,rank\n0,a,1\n1,7,0\n'
seed scenario '<scenario version="1"><area wkt="POLYGON((0 0,9 0,4 7,0 0))"/><wall line="4 0,4 3" width="0.3"/>
<spawn time="0..0.1" every="0.04" waves="2"><agent at="3 1" speed="normal(1,0.2)"><goal by="3 0"/><restart/></agent></spawn>
<group count="2*ranks" layout="rows" polygon="0 0,9 0,4 2"><goal/><exit at="4 5"/></group></scenario>'
cp ../scenarios/builtin/*.xml ../examples/*.xml corpus/scenario
mkdir -p corpus/jupedsim corpus/trace
rm -f corpus/jupedsim/seed
sqlite3 corpus/jupedsim/seed "PRAGMA page_size = 512;
    CREATE TABLE trajectory_data(frame, id, pos_x, pos_y); INSERT INTO trajectory_data VALUES (0, 1, 2.5, 1);
    CREATE TABLE metadata(key, value); INSERT INTO metadata VALUES ('version', '2'), ('fps', '25');
    CREATE TABLE geometry(wkt); INSERT INTO geometry VALUES ('POLYGON ((0 0, 9 0, 9 9, 0 0))');"

# The fixture's three chunks, unpacked, as readers.c takes them.
offset=12
for chunk in frames labels summary; do
    size=$(od -An -tu8 -j $offset -N 8 "$fixture")
    dd if="$fixture" bs=1 skip=$((offset + 16)) count=$((size)) status=none | zstd -dqfo $chunk
    offset=$((offset + 16 + size))
done
{
    cat frames && printf '\f\0\f' && cat labels && printf '\f\0\f'
    jq -c 'del(.labels_offset)' summary | cut -c 2-
} >corpus/trace/seed

for reader in "${readers[@]}"; do
    target=readers
    [[ $reader != scenario ]] || target=scenario
    FUZZ_FORMAT=$reader "tests/fuzz_$target" "corpus/$reader" -max_total_time="$seconds" -timeout=20 \
        -max_len=4096 -len_control=0 -artifact_prefix="$reader-" >"$reader.log" 2>&1 || {
        tail -n 60 "$reader.log"
        exit 1
    }
    echo "$reader: $(tail -n 1 "$reader.log")"
done
