#!/usr/bin/env bash
# Installs into a scratch prefix, and uses what is there as an outsider would.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

# A sanitised library needs the sanitizers in every program that links it.
flags=(-Wall -Wextra -Werror)
if grep -q '^CROWDCUT_SANITIZE:BOOL=ON' "$CROWDCUT_BUILD_DIR/CMakeCache.txt"; then
    flags+=("-fsanitize=address,undefined")
    export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 # Open MPI leaks from modules that it unloads
fi

expect_exit 0 cmake --install "$CROWDCUT_BUILD_DIR" --prefix "$PWD/first"
mv first prefix # nothing may remember where it was put
prefix=$PWD/prefix
library=$(find "$prefix" -name libcrowdcut.so)
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=${library%/*}/pkgconfig
cp -r "$prefix/share/doc/crowdcut/examples" .

# The library exports the headers' functions and nothing else.
declared=$(cat "$prefix"/include/crowdcut*.h | tr '\n' ' ' | grep -oP 'CROWDCUT_API [\w *]+?\Kcrowdcut_\w+(?=\()')
expect_equal "$(nm -D --defined-only "$library" | awk '{ print $3 }' | sort)" "$(sort <<<"$declared")"

read -ra link <<<"$(pkg-config --cflags --libs crowdcut)"
read -ra include <<<"$(pkg-config --cflags crowdcut)"
mkdir by_pkg_config
expect_exit 0 mpicc "${flags[@]}" examples/particles.c -o by_pkg_config/particles "${link[@]}" -lm
expect_exit 0 cc "${flags[@]}" -shared -fPIC examples/strips.c -o by_pkg_config/strips.so "${include[@]}"
expect_exit 0 cmake -S examples -B by_cmake -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="${flags[*]}"
expect_exit 0 cmake --build by_cmake

for way in by_pkg_config by_cmake; do
    expect_exit 0 "${MPI_RUN[@]}" 2 "$way/particles" lammps-rcb:every=10 1000 30
    expect_output 'tick   30: at most 50'

    expect_exit 0 crowdcut compare corridor --agents 2000 --duration 2 --no-plots --out "$way/out" \
        --plugin "$way/strips.so" -p strips:rows=1,strips:level=agents
    expect_equal "$(csv_column "$way/out/runs.csv" status | xargs)" "ok ok"
done

# The halo is whole at every level, so the particles end in the same places as on one rank.
expect_exit 0 "${MPI_RUN[@]}" 1 by_cmake/particles static 1000 30
checksum=$(awk 'END { print $NF }' output)
for partitioner in lammps-shift metis kmeans:level=agents; do
    expect_exit 0 "${MPI_RUN[@]}" 3 by_cmake/particles "$partitioner:every=10" 1000 30
    expect_output "checksum $checksum"
done
expect_exit 0 crowdcut live corridor --agents 600 --duration 2 --ranks 3 --no-plots --out slabs \
    --plugin by_cmake/slabs.so -p slabs:every=5
expect_output "agrees with replay"
awk -v imbalance="$(csv_column slabs/runs.csv imbalance)" 'BEGIN { exit !(imbalance < 0.1) }'

# The examples of the release with ABI 1 need only be rebuilt.
released=$CROWDCUT_SOURCE_DIR/tests/end_to_end/version-1/examples
expect_exit 0 mpicc "${flags[@]}" "$released/particles.c" -o released_particles "${link[@]}"
expect_exit 0 "${MPI_RUN[@]}" 2 ./released_particles metis:every=1
expect_output 'tick    0: rank 0 had 20000 of 20000 particles'
awk '$2 == "1000:" { ok = $6 > 9000 && $6 < 11000 && $8 == 20000 } END { exit !ok }' output ||
    fail "the particles are not shared evenly: $(cat output)"
expect_exit 0 cc "${flags[@]}" -shared -fPIC "$released/strips.c" -o released_strips.so "${include[@]}"
expect_exit 0 crowdcut compare corridor --agents 2000 --duration 2 --no-plots --out released \
    --plugin ./released_strips.so -p strips:rows=1,strips:level=agents
cmp released/runs.csv by_cmake/out/runs.csv
sed 's/= CROWDCUT_ABI_VERSION/= 1/' "$released/strips.c" >stale.c
expect_exit 0 cc -shared -fPIC stale.c -o stale.so "${include[@]}"
expect_exit 1 crowdcut compare corridor --plugin ./stale.so -p strips --out stale
expect_output "rebuild it"

cat >user.cpp <<'CPP'
#include <crowdcut.h>
int main()
{
    crowdcut_config config{};
    config.partitioner = "static";
    config.ranks = 2;
    config.world.x1 = config.world.sector_size = config.world.view = 10;
    config.world.y1 = 20;
    const double x[] = {5}, y[] = {15};
    crowdcut_agents agents{};
    agents.count = 1, agents.x = x, agents.y = y;
    crowdcut_partitioner *partitioner = nullptr;
    crowdcut_assignment result{};
    const bool is_right = !crowdcut_partitioner_create(&config, &partitioner, nullptr) &&
                          !crowdcut_partitioner_assign(partitioner, &agents, &result, nullptr) &&
                          result.rank[0] == 1;
    crowdcut_partitioner_destroy(partitioner);
    return !is_right;
}
CPP
expect_exit 0 c++ -std=c++11 -Wpedantic "${flags[@]}" user.cpp -o user "${link[@]}"
expect_exit 0 ./user

expect_exit 0 crowdcut compare --duration 2 --out main
expect_equal "$(csv_column main/runs.csv status | sort -u)" ok
expect_equal "$(csv_column main/runs.csv source | sort -u | wc -l)" 5

expect_exit 0 cat "$prefix/share/man/man1/crowdcut.1"
expect_output '.SH "CROWDCUT COMPARE"'
expect_output '\-\-partitioners'

# shellcheck source=cmake/package/completion.bash
source "$prefix/share/bash-completion/completions/crowdcut"
completions() {
    COMP_WORDS=(crowdcut "$@") COMP_CWORD=$#
    _crowdcut crowdcut "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}
expect_equal "$(completions comp)" compare
expect_equal "$(completions compare --ran)" --ranks
expect_equal "$(completions compare evac)" evacuation
expect_equal "$(completions compare -p metis,pesch)" metis,peschlow

expect_exit 0 cpack --config "$CROWDCUT_BUILD_DIR/CPackConfig.cmake" -B package
expect_exit 0 dpkg-deb --field package/crowdcut_*.deb Depends
for needed in libmetis libgsl libopenmpi gnuplot openmpi-bin; do
    expect_output "$needed"
done
expect_exit 0 dpkg-deb --extract package/crowdcut_*.deb unpacked
expect_exit 0 unpacked/usr/bin/crowdcut info groups --duration 1
