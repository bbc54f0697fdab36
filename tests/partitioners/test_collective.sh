#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

expect_exit 0 "${MPI_RUN[@]}" 3 "$CROWDCUT_BUILD_DIR/tests/on_ranks"
expect_output "choices agree"
