#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

# Open MPI leaks a few strings from modules that it unloads. The library formats none that way.
if [[ ${LSAN_OPTIONS:-} =~ suppressions=([^:]*) ]]; then
    { cat "${BASH_REMATCH[1]}" && echo leak:__vasprintf_internal; } >leaks.supp
    export LSAN_OPTIONS=suppressions=$PWD/leaks.supp:print_suppressions=0
fi

expect_exit 0 "${MPI_RUN[@]}" 3 "$CROWDCUT_BUILD_DIR/tests/on_ranks"
expect_output "choices agree"
