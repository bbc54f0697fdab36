#!/usr/bin/env bash
# A build without Scotch and Zoltan works, links neither, and says what is missing.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

echo "#define SCOTCH_VERSION 6" >scotch.h
expect_exit 0 cmake -S "$CROWDCUT_SOURCE_DIR" -B build -DCMAKE_BUILD_TYPE=Plain \
    -DSCOTCH_INCLUDE_DIR="$PWD" -DCROWDCUT_ZOLTAN=OFF
expect_output 'older than version 7'
expect_output 'Leaving out ZOLTAN, which needs libtrilinos-zoltan-dev'
expect_exit 0 cmake --build build --parallel 2
expect_equal "$(ldd build/libcrowdcut.so | grep -oE 'lib(metis|scotch|trilinos)' | uniq)" libmetis

expect_exit 0 build/crowdcut list
expect_equal "$(awk '/not in this build/ { print $1 }' output | xargs)" \
    "scotch zoltan-rcb zoltan-rib zoltan-hsfc zoltan-phg"

compare=(build/crowdcut compare groups --duration 1 --no-plots)
expect_exit 0 "${compare[@]}" -p all --out all
expect_exit 2 "${compare[@]}" -p zoltan-rcb --out zoltan
expect_output 'install libtrilinos-zoltan-dev'
expect_exit 2 "${compare[@]}" -p scotch --out scotch
expect_output 'install libscotch-dev'
expect_exit 0 "${compare[@]}" --out default
