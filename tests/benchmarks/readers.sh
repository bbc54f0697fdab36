#!/usr/bin/env bash
# Each reader on a fresh town, with its speed-up over pandas; then the size of recorded scenarios.
# Usage: tests/benchmarks/readers.sh [ROWS [FORMAT...]]
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/support/timing.sh
source "$here/../support/timing.sh"
sizes=("${@:1:1}")
formats=("${@:2}")
((${#sizes[@]})) || sizes=(20000 2000000)
((${#formats[@]})) || formats=(csv csv.gz eth petrack mesa vadere sumo-csv sumo lammps jupedsim)

# Prints the seconds and MB that pandas takes to load a file, without starting Python. It is slow
# at XML, so there the peer is a bare parse by expat.
peer() {
    /usr/bin/python3 - "$1" <<'END'
import pandas, pyexpat, resource, sqlite3, sys, time
name = sys.argv[1]
separator = {"eth": "\t", "petrack": " ", "vadere": " ", "sumo-csv": ";"}.get(name, ",")
start = time.perf_counter()
if name == "sumo":
    pyexpat.ParserCreate().ParseFile(open(name, "rb"))
elif name == "jupedsim":
    pandas.read_sql("SELECT * FROM trajectory_data", sqlite3.connect(name))
elif name == "lammps":
    pandas.read_csv(name, sep=" ", comment="I", names=range(5))
else:
    pandas.read_csv(name, sep=separator, comment="#")
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
END
}

# Writes the file `csv` in another format, to a file of that name.
convert() {
    case $1 in
    csv) ;;
    csv.gz) gzip -1 <csv >csv.gz ;;
    jupedsim)
        sqlite3 jupedsim "CREATE TABLE metadata(key, value); CREATE TABLE geometry(wkt);
            INSERT INTO metadata VALUES ('version', '2'), ('fps', '25');
            CREATE TABLE trajectory_data(frame INTEGER, id INTEGER, pos_x REAL, pos_y REAL, weight INTEGER)" \
            '.import --csv --skip 1 csv trajectory_data'
        ;;
    *) awk -F, -v format="$1" -f "$here/formats.awk" csv >"$1" ;;
    esac
}

for size in "${sizes[@]}"; do
    agents=$((size < 2000000 ? size / 200 : 10000))
    awk -v seed="${SEED:-1}" -v houses=$((10 + agents / 100)) -v agents=$agents \
        -v seconds=$((size / agents / 25)) -f "$here/town.awk" >town.xml
    measure record town.xml -o town.csv
    mv town.csv csv
    rows=$(($(wc -l <csv) - 1))
    printf '\n%-18s %10s %8s %10s %8s %6s %10s\n' "$rows rows" 'ns a row' speed-up 'all cores' speed-up MB "peer's MB"
    for format in "${formats[@]}"; do
        convert "$format"
        measure info "$format" --json --jobs 1
        one_s=$wall_s
        measure info "$format" --json
        [[ $(jq .rows output) == "$rows" ]] || { echo "$format lost rows" >&2 && exit 1; }
        peer "$format" | awk -v name="$format" -v rows="$rows" -v one="$one_s" -v all="$wall_s" -v mb="$peak_mb" \
            '{ printf "%-18s %10.0f %8.2f %10.0f %8.2f %6d %10d\n", name, one / rows * 1e9, $1 / one,
                      all / rows * 1e9, $1 / all, mb, $2 }'
        [[ $format == csv ]] || rm "$format"
    done
    measure record csv -o town.trace --force
    "$(dirname "$CROWDCUT")/tests/bench_crowd" town.trace | awk '{ printf "%-18s %10.1f\n", ".trace", $(NF - 3) }'
done

printf '\nthe first 30 s as a .trace, in bytes a row\n'
for scenario in groups chaos evacuation corridor station; do
    measure record $scenario --duration 30 -o scenario.trace --force
    measure info scenario.trace --json
    echo "$scenario $(ratio "$(stat -c %s scenario.trace)" "$(jq .rows output)")"
done
